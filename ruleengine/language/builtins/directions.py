"""Built-in functions of directions, and of a grid's sides and neighbours."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.i18n import joined, msg, problem, quoted
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.geometry.lattices import lattice_of, moved
from ruleengine.language.lowering import directions, evaluation, places
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import coerce, mismatch
from ruleengine.language.symbols.entries import Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import COMPASS
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import NUMBER
from ruleengine.syntax.expressions import Span, Syntax

_WAYS = len(COMPASS)


def _one_direction(body: Body, node: Syntax) -> Typed:
    found = directions.read(body, node)
    if found.type.is_list:
        raise mismatch(body.context, node.at, found.type, msg("one direction"))
    return found


@built_in("opposite(direction)")
def _opposite(body: Body, at: Span, direction: Syntax) -> Typed:
    way = _one_direction(body, direction)
    others = ((n + _WAYS // 2) % _WAYS for n in range(_WAYS))
    return Typed(places.lookup(body, others, way.type, (way.expr, _WAYS)), way.type)


@built_in("turned(direction, turns, board?)")
def _turned(
    body: Body, at: Span, direction: Syntax, turns: Syntax, board: Syntax | None = None
) -> Typed:
    way, lattices = _one_direction(body, direction), directions.lattices(body.context)
    if board:
        lattices = [
            places.read(body, board, msg("a grid"), lattice_of, True, may_grow=True).lattice
        ]
    if len(lattices) != 1:
        message = problem("which-board", "it is not clear on which grid this turns")
        raise error(at.place, message, msg("name it, as in `turned(north, 1, cells)`"))
    sides, number = len(lattices[0].sides), body.expect(turns, NUMBER)
    results = (COMPASS.index(lattices[0].turned(w, n)) for w in COMPASS for n in range(sides))
    within: ex.Expr = ex.Arithmetic("%", number, ex.Const(sides), at.place)
    if isinstance(number, ex.Const):
        within = ex.Const(evaluation.evaluate(body.context, within, at.place))
    found = places.lookup(body, results, way.type, (way.expr, _WAYS), (within, sides))
    return Typed(found, way.type)


@built_in("jumps(place, far, aside)")
def _jumps(body: Body, at: Span, place: Syntax, far: Syntax, aside: Syntax) -> Typed:
    start = places.on_grid(body, place)
    a, b = (
        evaluation.evaluate(body.context, body.expect(n, NUMBER), n.at.place) for n in (far, aside)
    )
    assert isinstance(a, int) and isinstance(b, int)
    if min(a, b) < 0 or a + b == 0:
        message = problem("out-of-range", "a jump has two lengths from 0 up, and not both are 0")
        raise error(at.place, message, msg("a knight's is `jumps(place, 2, 1)`"))
    spots, offsets, type_ = start.spots, start.lattice.jumps(a, b), start.table.row_type.listed
    landings = ((moved(spot, offset) for offset in offsets) for spot in spots)
    found = [tuple(sorted(spots[to] for to in each if to in spots)) for each in landings]
    return places.unless_none(
        body,
        start.value,
        lambda row: places.lookup(body, found, type_, (row, len(found))),
        ex.Const((), type_),
    )


@built_in("side(places, direction)")
def _side(body: Body, at: Span, listed: Syntax, direction: Syntax) -> Typed:
    given = places.read(body, listed, msg("the cells of a grid"), lattice_of, is_list=True)
    way, sides = _one_direction(body, direction).expr, given.table.board_sides
    if isinstance(way, ex.Const) and not any(way.value in mine for mine in sides):
        known = quoted(COMPASS[n] for n in sorted(set[int]().union(*sides)))
        raise error(
            direction.at.place,
            problem("no-such-side", "this board has no side `{name}`", name=direction.at.text),
            msg("its sides are {sides}", sides=joined(known)) if known else None,
        )
    source = coerce(body, given.value, given.value.type.sure, listed.at)
    if isinstance(source.expr, ex.Const) and isinstance(rows := source.expr.value, tuple):
        each_side = (tuple(row for row in rows if n in sides[row]) for n in range(_WAYS))
        return Typed(places.lookup(body, each_side, source.type, (way, _WAYS)), source.type)
    each = body.local(source.type.item)
    own = places.lookup(body, sides, way.type.listed, (each, len(sides)))
    test = contains(own, way)
    return Typed(ex.Fold("list", source.expr, each.slot, test, each, at.place), source.type)


@built_in("border(places)")
def _border(body: Body, at: Span, listed: Syntax) -> Typed:
    wanted = msg("the places of a grid or a track")
    given = places.read(body, listed, wanted, lambda board: board.kind != "map", is_list=True)
    source = coerce(body, given.value, given.value.type.sure, listed.at)
    flags = given.table.offered["on_border"]
    if isinstance(source.expr, ex.Const) and isinstance(rows := source.expr.value, tuple):
        return literal(tuple(row for row in rows if flags.values[row]), source.type)
    each = body.local(source.type.item)
    test = places.lookup(body, flags.values, flags.type, (each, len(flags.values)))
    return Typed(ex.Fold("list", source.expr, each.slot, test, each, at.place), source.type)
