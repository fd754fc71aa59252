"""Built-in functions of what joins two places: the routes of a map, and the edges of a grid."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import places
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import sure
from ruleengine.language.lowering.places import Places
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import NONE, Value
from ruleengine.syntax.expressions import Span, Syntax


def _joining(
    body: Body, op: ex.FoldOp, start: Places, own: Column, ends: Column, nodes: Sequence[Syntax]
) -> Typed:
    """Those of the first place's `own` links whose other end is the second place."""
    type_, size = start.table.row_type, len(start.rows)
    first = sure(start.value, nodes[0].at)
    second = Typed(body.expect(nodes[1], type_), type_)

    def search(a: Typed, b: Typed) -> ex.Expr:
        link = body.local(own.type.item)
        both = places.lookup(body, ends.values, ends.type, (link, len(ends.values)))
        reaches = contains(both, b.expr)
        test = ex.Logic("and", ex.Compare("!=", a.expr, b.expr), reaches)
        links = places.lookup(body, own.values, own.type, (a.expr, size))
        return ex.Fold(op, links, link.slot, test, link, nodes[0].at.place)

    return typed(body.once(first, lambda a: body.once(second, lambda b: search(a, b))))


@built_in("routes_between(start, end)")
def _routes_between(body: Body, at: Span, start: Syntax, end: Syntax) -> Typed:
    wanted = msg("a place of a map that has `routes`")
    given = places.read(body, start, wanted, lambda b: b.part == "places" and "routes" in b.tables)
    ends = body.symbols.tables[given.board.tables["routes"]].offered["ends"]
    return _joining(body, "list", given, given.table.offered["routes"], ends, (start, end))


@built_in("edge_between(first, second)")
def _edge_between(body: Body, at: Span, first: Syntax, second: Syntax) -> Typed:
    wanted = msg("a cell or a corner of a grid that has `edges`")
    given = places.read(body, first, wanted, lambda b: b.part != "edges" and "edges" in b.tables)
    edges = body.symbols.tables[given.board.tables["edges"]]
    ends = edges.offered["ends" if given.board.part == "corners" else "places"]
    return _joining(body, "first", given, given.table.offered["edges"], ends, (first, second))


@built_in("other_end(route, end)")
def _other_end(body: Body, at: Span, route: Syntax, end: Syntax) -> Typed:
    wanted = msg("a route, or an edge of a grid that has `corners`")
    given = places.read(body, route, wanted, lambda board: board.ends)
    type_ = given.table.offered["ends"].type.item
    known = Typed(body.expect(end, type_), type_)

    def other(link: Typed, near: Typed) -> ex.Expr:
        columns: list[Sequence[Value]] = list(zip(*given.board.ends, strict=True))
        a, b = (places.lookup(body, each, type_, (link.expr, len(each))) for each in columns)
        back = ex.Either(ex.Compare("==", near.expr, b), a, ex.Const(NONE, type_.maybe))
        message = problem("not-an-end", "`{text}` is not one of its ends", text=end.at.text)
        return ex.Need(ex.Either(ex.Compare("==", near.expr, a), b, back), message, at.place)

    link = sure(given.value, route.at)
    return Typed(body.once(link, lambda r: body.once(known, lambda n: other(r, n))), type_)
