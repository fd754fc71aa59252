"""Built-in functions that count along a track or a loop."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ruleengine.i18n import msg
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import places
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import sure
from ruleengine.language.lowering.places import Places
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.syntax.expressions import Span, Syntax


def _track(body: Body, node: Syntax) -> Places:
    hint = msg("on a grid, write `step(place, direction)`")
    wanted = msg("a space of a track or a loop")
    return places.read(body, node, wanted, lambda board: board.kind == "track", hint=hint)


def _number(space: ex.Expr) -> ex.Expr:
    """From 1."""
    return ex.Address(1, (space,), (1,), 1)


def _space(body: Body, track: Places, number: ex.Expr, at: Span) -> ex.Expr:
    """The space with that number. A loop goes round, and a track has none beyond its ends."""
    rows, type_ = tuple(track.rows), track.table.row_type
    if not track.board.is_loop:
        return ex.Item(ex.Const(rows, type_.listed), number)
    index = ex.Arithmetic("%", number, ex.Const(len(rows)), at.place)
    return places.lookup(body, (rows[-1], *rows[:-1]), type_, (index, len(rows)))


def _moving(op: str) -> Callable[..., Typed]:
    def lower(body: Body, at: Span, space: Syntax, steps: Syntax | None = None) -> Typed:
        track = _track(body, space)
        count = body.expect(steps, NUMBER) if steps else ex.Const(1)

        def use(row: ex.Expr) -> ex.Expr:
            return _space(body, track, ex.Arithmetic(op, _number(row), count, at.place), at)

        if track.board.is_loop and not track.value.type.optional:
            return Typed(use(track.value.expr), track.table.row_type)
        return places.unless_none(
            body, track.value, use, ex.Const(NONE, track.table.row_type.maybe)
        )

    return lower


built_in("ahead(space, steps?)")(_moving("+"))
built_in("behind(space, steps?)")(_moving("-"))


def _walk(
    body: Body, track: Places, start: ex.Expr, count: ex.Expr, skipped: int, at: Span
) -> Typed:
    """The spaces that so many steps enter, but for the last `skipped`. Below 0 they go back."""
    type_, size = track.table.row_type, len(track.rows)
    calculate = partial(ex.Arithmetic, place=at.place)

    def going(op: str, number: ex.Expr, steps: ex.Expr) -> ex.Expr:
        steps = calculate("-", steps, ex.Const(skipped)) if skipped else steps
        if not track.board.is_loop:
            room = (ex.Const(size), number) if op == "+" else (number, ex.Const(1))
            steps = calculate("min", steps, calculate("-", *room))
        step = body.local(NUMBER)
        index = calculate("%", calculate(op, number, step), ex.Const(size))
        space = places.lookup(body, (size - 1, *range(size - 1)), type_, (index, size))
        taken = ex.Range(ex.Const(1), steps, at.place)
        return ex.Fold("list", taken, step.slot, None, space, at.place)

    def either_way(number: Typed, steps: Typed) -> ex.Expr:
        forth = going("+", number.expr, steps.expr)
        back = going("-", number.expr, calculate("-", ex.Const(0), steps.expr))
        return ex.Either(ex.Compare(">=", steps.expr, ex.Const(0)), forth, back)

    first, steps = Typed(_number(start), NUMBER), Typed(count, NUMBER)
    return Typed(body.once(first, lambda n: body.once(steps, partial(either_way, n))), type_.listed)


@built_in("passed(space, steps)")
def _passed(body: Body, at: Span, space: Syntax, steps: Syntax) -> Typed:
    track = _track(body, space)
    return _walk(body, track, sure(track.value, space.at).expr, body.expect(steps, NUMBER), 0, at)


def _steps_to(track: Places, start: ex.Expr, end: ex.Expr, at: Span) -> ex.Expr:
    less = ex.Arithmetic("-", ex.Const(0), _number(start), at.place)
    apart = ex.Arithmetic("+", less, _number(end), at.place)
    size = ex.Const(len(track.rows))
    return ex.Arithmetic("%", apart, size, at.place) if track.board.is_loop else apart


@built_in("steps_to(start, end)")
def _steps(body: Body, at: Span, start: Syntax, end: Syntax) -> Typed:
    track = _track(body, start)
    first, last = sure(track.value, start.at).expr, body.expect(end, track.table.row_type)
    return Typed(_steps_to(track, first, last, at), NUMBER)


def between(body: Body, track: Places, start: ex.Expr, end: ex.Expr, at: Span) -> Typed:
    def walked(first: Typed) -> ex.Expr:
        return _walk(body, track, first.expr, _steps_to(track, first.expr, end, at), 1, at).expr

    type_ = track.table.row_type
    return Typed(body.once(Typed(start, type_), walked), type_.listed)
