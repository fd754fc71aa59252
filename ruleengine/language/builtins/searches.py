"""Built-in functions that follow a board's links: groups, distances and trails."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.geometry.distances import all_distances
from ruleengine.language.lowering import trails
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_list, coerce, is_listlike, mismatch, sure
from ruleengine.language.lowering.places import lookup
from ruleengine.language.lowering.ways import Ways
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.expressions import Span, Syntax

_MOST_TABULATED = 200
"""Places. On a board with no more, a plain distance is looked up."""


def _places(body: Body, node: Syntax, wanted: Type | None = None) -> Typed:
    """One place or several, as a list. An id that a board shares with another table is a place."""
    hint = wanted
    if hint is None and isinstance(node, sx.Name):
        tables = (body.symbols.tables[index] for index in body.symbols.words.get(node.name, ()))
        hint = next((table.row_type for table in tables if table.board), None)
    found = body.value(node, hint)
    is_list = is_listlike(body.context, found.type)
    found = as_list(body, found, node.at) if is_list else sure(found, node.at)
    if found.type.base == "piece":
        advice = msg("for the place where a piece lies, write `host(piece)`")
        raise mismatch(body.context, node.at, found.type, msg("a place"), advice)
    if wanted and found.type.item.sure != wanted:
        found = coerce(body, found, wanted.listed if is_list else wanted, node.at)
    if found.type.base not in ("row", "number"):
        raise mismatch(body.context, node.at, found.type, msg("a place"))
    if is_list:
        return found
    if isinstance(found.expr, ex.Const) and isinstance(found.expr.value, int):
        return literal((found.expr.value,), found.type.listed)
    return Typed(ex.MakeList((found.expr,)), found.type.listed)


def _search(
    op: ex.SearchOp,
    at: Span,
    ways: Ways,
    starts: Typed,
    goals: Typed | None = None,
    limit: ex.Expr | None = None,
    is_mutual: bool = False,
) -> Typed:
    body, places = ways.body, starts.type.item.sure
    here = body.local(places)
    steps, fares = ways.steps(here, is_mutual), None
    links = steps.source
    if steps.test is not None or steps.there is not steps.item:
        links = ex.Fold("list", links, steps.item.slot, steps.test, steps.there, at.place)
    if steps.cost:
        again = ways.steps(here, is_mutual)
        assert again.cost
        fares = ex.Fold("list", again.source, again.item.slot, again.test, again.cost(), at.place)
    types = {"joined": BOOL, "distance": NUMBER.maybe, "groups": places.nest}
    search = ex.Search(
        op,
        ways.size(places),
        starts.expr,
        here.slot,
        links,
        ways.allows(here),
        ways.cost(here),
        fares,
        goals.expr if goals else None,
        limit,
        place=at.place,
        type=types.get(op, places.listed),
    )
    return ways.around(search, search.type)


def _spelt_out(body: Body, node: Syntax, places: Type | None) -> Syntax:
    """The bare name of a function of one place stands for its test, its cost or its links."""
    if not isinstance(node, sx.Name) or places is None or places.base != "row":
        return node
    function = body.symbols.functions.get(node.name)
    if not function or function.required != 1 or body.scope_of(node.name) is not None:
        return node
    at, each = node.at, sx.Name(node.at, function.parameters[0])
    one = Lowered(at, node, typed(body.local(places)))
    every = Lowered(at, node, literal(tuple(body.symbols.every(places)), places.listed))
    call = sx.Call(at, node, (each,))
    if body.stepless(sx.Call(at, node, (one,))).type.base == "bool":
        return sx.Comprehension(at, each, (sx.Clause(at, each, every, call),))
    return sx.Comprehension(at, call, (sx.Clause(at, each, every, None),))


def _ways(body: Body, at: Span, nodes: Sequence[Syntax], places: Type | None) -> Ways:
    return Ways(body, at, [_spelt_out(body, node, places) for node in nodes], places)


def _distances(body: Body, places: Type) -> Sequence[Sequence[int]] | None:
    """Between every two places, if they are those of a small board that does not change."""
    board = body.symbols.tables[places.table].board if places.base == "row" else None
    is_small = board is not None and 0 < len(board.links) <= _MOST_TABULATED
    return all_distances(board.links) if board and is_small else None


def _only(listed: Typed) -> ex.Expr | None:
    """The place, if the list was written as one place."""
    match listed.expr:
        case ex.Const((int() as place,)) if place != NONE:
            return ex.Const(place, listed.type.item)
        case ex.MakeList((one,)) if not listed.type.optional:
            return one
    return None


def _within(body: Body, at: Span, starts: Typed, limit: ex.Expr, ways: Ways) -> Typed:
    start, places = _only(starts), starts.type.item.sure
    steps = limit.value if isinstance(limit, ex.Const) else None
    if start and isinstance(steps, int) and not ways.all and (table := _distances(body, places)):
        near = (tuple(n for n, far in enumerate(row) if 0 < far <= steps) for row in table)
        return Typed(lookup(body, near, places.listed, (start, len(table))), places.listed)
    return _search("reach", at, ways, starts, limit=limit)


def _without_costs(body: Body, at: Span, nodes: Sequence[Syntax], hint: Type | None) -> Ways:
    ways = _ways(body, at, nodes, hint)
    for way in ways.all:
        if way.has_cost:
            message = problem("unused-cost", "this gives a cost, but here nothing is measured")
            raise error(way.at.place, message, msg("write only `x in places if test`"))
    return ways


@built_in("group(place, ways?, ...)")
def _group(body: Body, at: Span, start: Syntax, *nodes: Syntax) -> Typed:
    if sx.as_clause(start) or isinstance(start, sx.Comprehension):
        message = problem("missing-start", "`group` needs a place to start from")
        raise error(start.at.place, message, msg("for all the groups, write `groups(...)`"))
    starts = _places(body, start)
    ways = _without_costs(body, at, nodes, starts.type.item.sure)
    return _search("group", at, ways, starts, is_mutual=True)


@built_in("groups(places, ways?, ...)")
def _groups(body: Body, at: Span, *nodes: Syntax) -> Typed:
    ways = _without_costs(body, at, nodes, None)
    places = ways.all[0].type
    starts = literal(tuple(range(ways.size(places))), places.listed)
    return _search("groups", at, ways, starts, is_mutual=True)


@built_in("joined(place, other, ways?, ...)")
def _joined(body: Body, at: Span, start: Syntax, goal: Syntax, *nodes: Syntax) -> Typed:
    starts = _places(body, start)
    places = starts.type.item.sure
    goals = _places(body, goal, places)
    return _search("joined", at, _without_costs(body, at, nodes, places), starts, goals)


@built_in("around(places, ways?, ...)")
def _around(body: Body, at: Span, start: Syntax, *nodes: Syntax) -> Typed:
    starts = _places(body, start)
    ways = _without_costs(body, at, nodes, starts.type.item.sure)
    return _within(body, at, starts, ex.Const(1), ways)


@built_in("reach(place, steps, ways?, ...)")
def _reach(body: Body, at: Span, start: Syntax, steps: Syntax, *nodes: Syntax) -> Typed:
    if sx.as_clause(steps) or isinstance(steps, sx.Comprehension):
        message = problem("missing-limit", "`reach` needs the number of steps first")
        raise error(steps.at.place, message, msg("for any number of steps, write `group(...)`"))
    starts, limit = _places(body, start), body.expect(steps, NUMBER)
    return _within(body, at, starts, limit, _ways(body, at, nodes, starts.type.item.sure))


def _measuring(name: str, op: ex.SearchOp) -> None:
    @built_in(f"{name}(place, other, ways?, ...)")
    def lower(body: Body, at: Span, start: Syntax, goal: Syntax, *nodes: Syntax) -> Typed:
        starts = _places(body, start)
        places = starts.type.item.sure
        goals = _places(body, goal, places)
        first, last = _only(starts), _only(goals)
        if (
            op == "distance"
            and first
            and last
            and not nodes
            and (table := _distances(body, places))
        ):
            axes = (first, len(table)), (last, len(table))
            return Typed(lookup(body, chain(*table), NUMBER.maybe, *axes), NUMBER.maybe)
        return _search(op, at, _ways(body, at, nodes, places), starts, goals)


_measuring("distance", "distance")
_measuring("shortest_path", "path")


@built_in("longest_trail(links, ways?, ...)")
def _longest_trail(body: Body, at: Span, *nodes: Syntax) -> Typed:
    ways = Ways(body, at, nodes)
    found = ex.Kernel("trail", (trails.links(ways, at),), at.place)
    each = body.local(NUMBER)
    return ways.around(ex.Fold("sum", found, each.slot, None, each, at.place), NUMBER)
