"""Lowers each function once for each tuple of argument types that it is called with.

A recursive function's result type is found by iterating to a fixed point.
"""

from __future__ import annotations

import dataclasses
import itertools

from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error
from ruleengine.i18n import Message, msg, problem
from ruleengine.language.errors import Pending, Reported
from ruleengine.language.lowering import calls, endings, functions, temporary, triggers, trying
from ruleengine.language.lowering.body import Body, Context, Generated, Instance
from ruleengine.language.lowering.coercion import TYPE_MISMATCH
from ruleengine.language.symbols.entries import Function, Typed, typed
from ruleengine.language.symbols.table import UNTYPED_NOUNS
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RoutineKind
from ruleengine.program.ir.values import Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st

_PASSES = 4
_NEEDS_A_TYPE = ("cannot-be-none", "untyped-value", "untyped-argument")


def call(
    body: Body,
    function: Function,
    arguments: list[Typed],
    place: Place,
    needs_value: bool = True,
    at: sx.Span | None = None,
) -> Typed | None:
    faults = len(body.report.diagnostics)
    found = body.context.instance(function, tuple(argument.type for argument in arguments))
    if found.has_faults and arguments:
        _name_the_call(body.report.diagnostics, faults, at)
    exprs = tuple(argument.expr for argument in arguments)
    if found.lacks_types:
        raise _untyped_argument(body, function, arguments, place)
    if needs_value and found.is_open:
        found.was_needed = True
    is_unknown = not found.is_known if found.is_open else found.is_draft and not found.returns
    if needs_value and is_unknown:
        body.context.postponed += 1
        raise Pending
    if needs_value and found.has_faults:
        raise Reported
    if found.returns and found.is_pure and (needs_value or not found.is_open):
        if not needs_value and at is not None and not found.has_faults:
            raise calls.unused_value(at)
        return typed(ex.Call(found.routine, exprs, place, found.returns))
    if body.tries_calls and needs_value and found.returns and at is not None:
        return trying.of_call(body, function, arguments, place)
    result = body.local(found.returns) if needs_value and found.returns else None
    is_own_work = at is not None or (function.event is not None and function.event.kind == "move")
    origin = body.action(place) if is_own_work else body.origin(place)
    body.emit(ins.Invoke(origin, found.routine, exprs, result.slot if result else None))
    if function.is_phase:
        endings.check_invariants(body, function.name)
    return typed(result) if result else None


def _name_the_call(diagnostics: list[Diagnostic], start: int, at: sx.Span | None) -> None:
    """A wrong type inside a function may be the fault of the call that gave it its values."""
    for index, fault in enumerate(diagnostics[start:], start):
        if at is not None and fault.code == TYPE_MISMATCH and not fault.hint:
            hint = msg("the call is at {place}", place=at.place)
            diagnostics[index] = dataclasses.replace(fault, hint=hint)


def _untyped_argument(
    body: Body, function: Function, arguments: list[Typed], place: Place
) -> DefinitionError:
    index, type_ = next((i, a.type) for i, a in enumerate(arguments) if a.type.base == "unknown")
    kinds = [table.name for table in body.symbols.tables if table.is_kind]
    parameter = function.parameters[index] if index < len(function.parameters) else ""
    kind = parameter if body.symbols.type_called(parameter) else next(iter(kinds), "player")
    example = f"list of {kind}" if type_.is_list else f"no {kind}"
    message = problem(
        "untyped-argument",
        "`{name}` needs to know what its `{parameter}` is, but this call gives {type}",
        name=function.name,
        parameter=parameter,
        type=body.symbols.describe(type_),
    )
    return error(place, message, msg("say what is missing, as in `{example}`", example=example))


def instantiate(context: Context, function: Function, types: tuple[Type, ...]) -> Instance:
    program, report, instances = context.program, context.report, context.instances
    found = instances[function, types] = Instance(program.add_routine(None))
    made, postponed = len(instances), context.postponed
    faults, failures = len(report.diagnostics), report.failures
    for _ in range(_PASSES):
        found.was_needed, context.postponed = False, postponed
        routine = _build(context, function, types)
        found.is_draft = context.postponed > postponed
        result = (routine.returns, routine.is_pure)
        if not found.was_needed or (found.is_known and result == (found.returns, found.is_pure)):
            break
        found.returns, found.is_pure = result
        found.is_known = True
        while len(instances) > made:
            instances.popitem()
        del program.routines[found.routine + 1 :], report.diagnostics[faults:]
        report.failures = failures
    else:
        with report.recovering():
            raise error(
                function.place,
                problem(
                    "unknown-result-type",
                    "cannot tell what `{name}` gives back",
                    name=function.name,
                ),
            )
    found.returns, found.is_pure = result
    found.is_open, found.has_faults = False, report.failures > failures
    program.routines[found.routine] = routine
    if found.has_faults and any(type_.base == "unknown" for type_ in types):
        own = [fault for fault in report.diagnostics[faults:] if not _is_for_want_of_a_type(fault)]
        found.lacks_types = faults + len(own) < len(report.diagnostics)
        report.diagnostics[faults:] = own
    return found


def _is_for_want_of_a_type(fault: Diagnostic) -> bool:
    values = fault.message.arguments.values() if isinstance(fault.message, Message) else ()
    return fault.code in _NEEDS_A_TYPE or any(value in UNTYPED_NOUNS for value in values)


def _build(context: Context, function: Function, types: tuple[Type, ...]) -> ins.Routine:
    event = function.event if function.event in context.symbols.triggers else None
    kind: RoutineKind = function.kind
    if event is not None:
        kind = "move_event" if event.kind == "move" else "event"
    body = context.body(function.name, function.place, kind)
    body.row, body.trigger = function.row, function.trigger
    for name, type_ in itertools.zip_longest(function.parameters, types):
        # An optional input never hides a name of the game, so adding one breaks no rule.
        is_hidden = name in function.defaults and context.symbols.place_of(name)
        body.parameter(None if is_hidden else name, type_)
    body.optional_inputs = {name for name in function.defaults if body.scope_of(name)}
    with context.report.recovering():
        if event is not None:
            triggers.wrap(body, function, event)
        elif isinstance(function, Generated):
            function.build(body)
        elif function.source is not None:
            tree = context.parser.block(function.source)
            if function.is_action or not _lower_as_value(body, tree):
                body.steps(tree)
        if function.is_phase:
            temporary.end_at_exits(body, function.name, 0, function.place)
        if body.returns and body.bare_return:
            raise error(
                body.bare_return,
                problem(
                    "missing-return", "`{name}` must give a value here too", name=function.name
                ),
            )
    return body.finish(function.is_phase)


def _lower_as_value(body: Body, tree: st.Block) -> bool:
    """A body that is one expression with a value gives that value back."""
    written = tree.value(body.symbols.words)
    if written is None:
        return False
    with body.in_step(tree.steps[0].place, heading=written.at.text):
        try:
            with body.aside() as code:
                result = body.value(written)
        except calls.NoValue:
            return False
        body.code += code
        functions.give(body, result, written.at)
    return True
