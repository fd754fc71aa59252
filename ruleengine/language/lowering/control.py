"""Control flow: branches, loops and simultaneous play."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ruleengine.diagnostics import Place
from ruleengine.language.builders.routine import Loop
from ruleengine.language.lowering import facts, nested, temporary
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_list, coerce, negate
from ruleengine.language.reading import fault_of
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER, PLAYER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st


def group(body: Body, step: st.Do) -> None:
    body.steps(step.body)


def _test(body: Body, node: sx.Syntax) -> ex.Expr:
    with body.in_header():
        return body.condition(node)


def _recovered_test(body: Body, node: sx.Syntax) -> ex.Expr:
    """A faulty condition is reported here, so that the steps it governs are still checked."""
    with body.report.recovering():
        return _test(body, node)
    return ex.TRUE


def _clause(each: st.Each) -> sx.Clause:
    if isinstance(each, sx.InvalidExpression):
        raise fault_of(each)
    return each


def branch(body: Body, step: st.If) -> None:
    done = body.label()
    test = _test if step.is_inline else _recovered_test
    for arm in step.arms:
        with body.inside_step(arm), ExitStack() as stack:
            if arm.test is not None:
                stack.enter_context(body.when(test(body, arm.test), arm.test_place, "if"))
            if not step.is_inline:
                stack.enter_context(body.scope())
            body.steps(arm.body)
            if arm is not step.arms[-1]:
                body.emit(ins.Jump(body.origin(arm.test_place), done))
    body.mark(done)


def for_each(body: Body, step: st.For) -> None:
    """Loops over the list as it is at the start, testing each item when its turn comes."""
    each = _clause(step.each)
    with body.in_header():
        source = body.value(each.source)
        if not source.type.nested:
            source = as_list(body, source, each.source.at)
    name, place, start = each.name.name, each.at.place, len(body.code)
    with body.scope(), nested.each(body, source, name, place) as loop, body.inside(loop):
        item, first = body.scopes[-1][name], len(body.code)
        _filter(body, each, loop)
        body.steps(step.body)
        at_once = item and facts.for_all(source.expr, item.expr, body.code[first:], loop)
    if at_once:
        body.code[start:] = [at_once]


def _filter(body: Body, each: sx.Clause, loop: Loop) -> None:
    if each.condition is not None:
        test = _test(body, each.condition)
        body.emit(ins.JumpUnless(body.origin(each.at.place, "filter"), test, loop.again))


def while_true(body: Body, step: st.While) -> None:
    loop, place = Loop(body.label(), body.label()), step.place_of("while")
    body.mark(loop.again)
    test = _recovered_test(body, step.test)
    body.emit(ins.JumpUnless(body.origin(place, "loop"), test, loop.done))
    _loop_body(body, step.body, loop, place)


def repeat(body: Body, step: st.Repeat) -> None:
    loop, place, left = Loop(body.label(), body.label()), step.place_of("repeat"), None
    if step.times is not None:
        with body.report.recovering(), body.in_header():
            left = body.store(Typed(body.expect(step.times, NUMBER), NUMBER), place)
    body.mark(loop.again)
    if left is not None:
        origin = body.origin(place)
        body.emit(ins.JumpUnless(origin, ex.Compare(">", left, ex.Const(0)), loop.done))
        body.emit(ins.SetLocal(origin, left.slot, ex.Arithmetic("-", left, ex.Const(1), place)))
    _until(body, step, loop)
    _loop_body(body, step.body, loop, place)


def _until(body: Body, step: st.Repeat | st.Turns, loop: Loop) -> None:
    if step.until is not None:
        goes_on = negate(_recovered_test(body, step.until))
        body.emit(ins.JumpUnless(body.origin(step.place_of("until"), "loop"), goes_on, loop.done))


def _loop_body(body: Body, block: st.Block, loop: Loop, place: Place) -> None:
    with body.inside(loop), body.scope():
        body.steps(block)
    body.code += [ins.Jump(body.origin(place), loop.again), loop.done]


@contextmanager
def rounds(body: Body, step: st.Turns | st.React) -> Iterator[tuple[Lowered, ins.Instruction]]:
    """Goes round a list until a whole lap is idle.

    Gives the item whose turn it is, and the instruction that says this turn was not idle.
    """
    each = _clause(step.each)
    place, loop = each.at.place, Loop(body.label(), body.label())
    origin, zero = body.origin(place), ex.Const(0)
    with body.in_header():
        source = body.items(each.source)
    listed = body.store(source, place)
    cursor, idle = (body.store(typed(zero), place) for _ in range(2))
    lap, advance = body.label(), body.label()
    body.code += [ins.Jump(origin, loop.again), lap]
    body.code += [ins.SetLocal(origin, cursor.slot, zero), ins.Jump(origin, advance), loop.again]
    if isinstance(step, st.Turns):
        _until(body, step, loop)
    body.emit(ins.JumpUnless(origin, ex.Compare("<", idle, ex.Length(listed)), loop.done))
    with body.scope(), body.inside(loop):
        slot = body.bind(each.name.name, source.type.item)
        body.code += [advance, ins.Next(origin, listed.slot, cursor.slot, slot, lap)]
        body.emit(ins.SetLocal(origin, idle.slot, ex.Arithmetic("+", idle, ex.Const(1), place)))
        _filter(body, each, loop)
        item = Lowered(each.name.at, each.name, typed(body.read(slot)))
        yield item, ins.SetLocal(origin, idle.slot, zero)
    body.code += [ins.Jump(origin, loop.again), loop.done]


def turns(body: Body, step: st.Turns) -> None:
    with rounds(body, step) as (_, busy):
        body.emit(busy)
        with temporary.one_turn(body, step.place):
            body.steps(step.body)


def together(body: Body, step: st.Together) -> None:
    each = _clause(step.each)
    place, join = each.at.place, body.label()
    with body.in_header():
        listed = body.value(sx.Comprehension(each.at, each.name, (each,)))
    players = coerce(body, listed, PLAYER.listed, each.source.at)
    with body.scope(), body.inside(None):
        slot = body.bind(each.name.name, PLAYER)
        body.emit(ins.Fork(body.action(place), players.expr, slot, join))
        body.steps(step.body)
    body.code += [join, ins.Join(body.origin(place))]
