"""Changes that last until the end of a phase, such as `c.attack += 2 until end of turn`.

They are kept apart from the value itself, in variables that views leave out, so a phase's end only
has to clear those. A value is read as: the latest `=`, or else its own; plus all that was added;
times all that it was multiplied by.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce

from ruleengine.diagnostics import Place
from ruleengine.i18n import problem
from ruleengine.language.builders.routine import Code, Loop
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.symbols.entries import Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Temporary
from ruleengine.program.ir.values import NONE, Type

TURN = "turn"
"""With no phase of this name, it means one turn of a `turns` loop."""

Terms = Sequence[ex.Expr]


def neutral(family: Family) -> ex.Const:
    """What one of these variables holds while nothing is changed."""
    assert family.temporary is not None
    if family.temporary.part == "=":
        return ex.Const(() if family.type.is_list else NONE, family.type)
    return ex.Const(int(family.temporary.part == "*"))


def parts(body: Body, owner: Type | None, name: str, terms: Terms) -> dict[Temporary, ex.Load]:
    """Each variable that holds a temporary change to one value."""
    found = {}
    for index in body.symbols.temporary.get((owner, name), ()):
        family = body.program.variables[index]
        assert family.temporary is not None
        found[family.temporary] = ex.Load(index, family.address(terms), family.type)
    return found


def applied(body: Body, owner: Type | None, name: str, terms: Terms, own: Typed) -> ex.Expr:
    """The value with its temporary changes. `terms` may be worked out several times."""
    held, value, place = parts(body, owner, name, terms), own.expr, body.place
    for key, order in held.items():
        if key.part == "order":
            chosen: ex.Expr = held[key._replace(part="=")]
            if not own.type.optional and not own.type.is_list:
                missing = problem("none-value", "`{text}` is none here", text=name)
                chosen = ex.Need(chosen, missing, place)
            rivals = {k: v for k, v in held.items() if k != key}
            value = ex.Either(ex.Compare(">", order, _latest(rivals, place)), chosen, value)
    for op in "+*":
        for amount in (load for key, load in held.items() if key.part == op):
            value = ex.Arithmetic(op, value, amount, place)
    return value


def _latest(held: dict[Temporary, ex.Load], place: Place) -> ex.Expr:
    orders: list[ex.Expr] = [load for key, load in held.items() if key.part == "order"]
    return reduce(lambda a, b: ex.Arithmetic("max", a, b, place), orders or [ex.Const(0)])


def change(
    body: Body, held: dict[Temporary, ex.Load], key: Temporary, value: ex.Expr, place: Place
) -> None:
    load, origin = held[key], body.action(place)
    if key.part != "=":
        value = ex.Arithmetic(key.part, load, value, place)
    body.emit(ins.Store(origin, load.variable, load.address, value))
    if key.part == "=":
        order = held[key._replace(part="order")]
        later = ex.Arithmetic("+", _latest(held, place), ex.Const(1), place)
        body.emit(ins.Store(origin, order.variable, order.address, later))


def cancel(body: Body, held: dict[Temporary, ex.Load], place: Place) -> None:
    for load in held.values():
        empty = neutral(body.program.variables[load.variable])
        body.emit(ins.Store(body.origin(place), load.variable, load.address, empty, True))


def clear(body: Body, variable: int) -> None:
    """Ends the changes that one variable holds, in all of its slots."""
    family = body.program.variables[variable]
    with ExitStack() as loops:
        terms = [body.local(axis.type) for axis in family.axes]
        for axis, term in zip(family.axes, terms, strict=True):
            every = literal(tuple(axis.values), axis.type.listed)
            loops.enter_context(body.each(every, term.slot, family.place))
        origin = body.origin(family.place)
        body.emit(ins.Store(origin, variable, family.address(terms), neutral(family), True))


def end_phase(body: Body, phase: str, place: Place) -> None:
    """Ends all that lasts until the end of the phase, if anything does."""
    variables = [
        index
        for listed in body.symbols.temporary.values()
        for index in listed
        if (key := body.program.variables[index].temporary) and key.phase == phase
    ]

    def build(inner: Body) -> None:
        for variable in variables:
            clear(inner, variable)

    if variables:
        name = f"end of {phase}"
        function = body.context.generated(name, lambda: Generated(name, place, (), build=build))
        routine = body.context.instance(function, ()).routine
        body.emit(ins.Invoke(body.origin(place), routine, (), waits_for_join=True))


def end_at_exits(body: Body, phase: str, start: int, place: Place) -> None:
    """Ends the phase at each `return` in the code from `start` on, and where that code stops."""
    with body.aside() as ending:
        end_phase(body, phase, place)
    if not ending:
        return
    code: Code = []
    for step in body.code[start:]:
        if isinstance(step, ins.Return):
            if step.value is not None:
                result = body.local(step.value.type)
                code.append(ins.SetLocal(body.origin(place), result.slot, step.value))
                step = ins.Return(step.origin, result)
            code += ending
        code.append(step)
    body.code[start:] = [*code, *ending]


@contextmanager
def one_turn(body: Body, place: Place) -> Iterator[None]:
    """Around the steps of a `turns` loop, however they are left."""
    turn = body.symbols.functions.get(TURN)
    lasts = any(change.phase == TURN for change in body.context.needs.temporary)
    if not lasts or (turn and turn.is_phase):
        yield
        return
    outer, inner, start = body.loops[-1], Loop(body.label(), body.label()), len(body.code)
    assert outer is not None
    with body.inside(inner):
        yield
    body.mark(inner.again)
    end_at_exits(body, TURN, start, place)
    body.code += [ins.Jump(body.origin(place), outer.again), inner.done]
    end_phase(body, TURN, place)
    body.emit(ins.Jump(body.origin(place), outer.done))
