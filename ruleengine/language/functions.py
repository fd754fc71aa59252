"""Functions and phases: one routine for each set of argument types that they are called with."""

from __future__ import annotations

import re
from dataclasses import replace

from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.document.nodes import Node, Scalar
from ruleengine.language import calls, endings, expressions, statements, steps, triggers
from ruleengine.language.body import Body
from ruleengine.language.catalog import (
    Catalog,
    Function,
    Instance,
    Pending,
    Reported,
    TableDraft,
    Typed,
    check_name,
)
from ruleengine.language.coercion import coerce, row_of
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RoutineKind, RowRef
from ruleengine.program.ir.values import Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_steps

_SIGNATURE = re.compile(r"\s*([^\s()]+)\s*(?:\(([^()]*)\))?\s*")
_PASSES = 4


def signature(key: Scalar) -> tuple[str, tuple[str, ...]]:
    match = _SIGNATURE.fullmatch(key.text)
    if match is None:
        raise error(key.place, f"cannot read `{key.text}`", "write it like `gain(p, amount)`")
    listed = (match[2] or "").strip()
    parameters = tuple(part.strip() for part in listed.split(",")) if listed else ()
    for name in (match[1], *parameters):
        check_name(name, key.place)
    if len(set(parameters)) < len(parameters):
        raise error(key.place, f"`{match[1]}` gives two of its values the same name")
    return match[1], parameters


def declare(catalog: Catalog) -> None:
    for section, what in (("functions", "function"), ("phases", "phase")):
        for key, node in catalog.section(section):
            with catalog.reporting(key.text.split("(")[0].strip()):
                name, parameters = signature(key)
                catalog.declare(name, what, key.place)
                is_phase = what == "phase"
                catalog.functions[name] = Function(
                    name,
                    key.place,
                    parameters,
                    node,
                    is_phase,
                    is_phase,
                    event=name,
                    kind="phase" if is_phase else "function",
                )


def call(
    body: Body,
    function: Function,
    arguments: list[Typed],
    place: Place,
    needs_value: bool = True,
    at: sx.Span | None = None,
) -> Typed | None:
    found = instance(body.catalog, function, tuple(a.type for a in arguments), place)
    exprs = tuple(argument.expr for argument in arguments)
    if needs_value and found.is_open:
        found.was_needed = True
    is_unknown = not found.is_known if found.is_open else found.is_draft and not found.returns
    if needs_value and is_unknown:
        body.catalog.postponed += 1
        raise Pending
    if needs_value and found.has_faults:
        raise Reported
    if found.returns and found.is_pure and (needs_value or not found.is_open):
        if not needs_value and at is not None:
            raise calls.unused_value(at)
        return Typed(ex.Call(found.routine, exprs, place, found.returns), found.returns)
    result = body.slot(found.returns) if needs_value and found.returns else None
    body.emit(ins.Invoke(body.origin(place, "action"), found.routine, exprs, result))
    if function.is_phase:
        endings.check_invariants(body, function.name)
    return Typed(body.read(result), found.returns) if result is not None and found.returns else None


def instance(catalog: Catalog, function: Function, types: tuple[Type, ...], at: Place) -> Instance:
    if found := catalog.instances.get((function, types)):
        return found
    found = catalog.instances[function, types] = Instance(len(catalog.routines))
    catalog.routines.append(None)
    made, faults, postponed = len(catalog.instances), len(catalog.diagnostics), catalog.postponed
    # A function that uses its own result is checked again until that result's type is steady.
    for _ in range(_PASSES):
        found.was_needed, catalog.postponed = False, postponed
        routine = _build(catalog, function, types)
        found.is_draft = catalog.postponed > postponed
        result = (routine.returns, routine.is_pure)
        if not found.was_needed or (found.is_known and result == (found.returns, found.is_pure)):
            break
        found.returns, found.is_pure = result
        found.is_known = True
        while len(catalog.instances) > made:
            catalog.instances.popitem()
        del catalog.routines[found.routine + 1 :], catalog.diagnostics[faults:]
    else:
        with catalog.reporting():
            raise error(function.place, f"cannot tell what `{function.name}` gives back")
    found.returns, found.is_pure = result
    found.is_open = False
    catalog.routines[found.routine] = routine
    for index, fault in enumerate(catalog.diagnostics[faults:], faults):
        found.has_faults |= fault.severity == "error"
        if types and not fault.hint and str(fault.message).startswith("expected"):
            catalog.diagnostics[index] = replace(fault, hint=f"the call is at {at}")
    return found


def _build(catalog: Catalog, function: Function, types: tuple[Type, ...]) -> ins.Routine:
    body = Body(catalog, function.name, function.place, function.kind)
    body.row, body.trigger = function.row, function.trigger
    if function.event in catalog.triggers:
        body.kind = "move_event" if function.event.startswith("move ") else "event"
    for name, type_ in zip(function.parameters, types, strict=True):
        body.parameter(name, type_)
    with catalog.reporting():
        if function.event in catalog.triggers:
            triggers.wrap(body, function)
        elif callable(function.source):
            function.source(body)
        elif function.is_action or not _lower_as_value(body, function.source):
            steps.lower(body, function.source)
        if body.returns and body.bare_return:
            raise error(body.bare_return, f"`{function.name}` must give a value here too")
    return body.finish(function.is_phase)


def _lower_as_value(body: Body, source: Node) -> bool:
    """A body that is one expression with a value gives that value back."""
    if not isinstance(source, Scalar):
        return False
    first, *rest = parse_steps(source)
    if rest or statements.is_plainly_a_step(body, first):
        return False
    try:
        with body.aside() as code:
            result = expressions.value(body, first)
    except calls.NoValue:
        return False
    body.code += code
    statements.give(body, result, first.at)
    return True


def rule(catalog: Catalog, function: Function, *types: Type) -> int:
    """The routine of a function that the engine calls, which may only read the game."""
    found = instance(catalog, function, types, function.place)
    if found.has_faults or found.returns is None:
        raise Reported
    return found.routine


def reader(
    name: str, node: Node, wanted: Type | None, *parameters: str, kind: RoutineKind
) -> Function:
    """A function that gives the value of one expression."""

    def build(body: Body) -> None:
        syntax = expressions.read(node)
        statements.give(body, expressions.stepless(body, syntax, wanted), syntax.at)

    return Function(name, node.place, parameters, build, kind=kind)


def check_unreached(catalog: Catalog, function: Function) -> None:
    """Finds what faults it can in a function that nothing calls."""
    if not function.parameters:
        instance(catalog, function, (), function.place)
    elif isinstance(function.source, Scalar):
        try:
            parse_steps(function.source)
        except DefinitionError as fault:
            catalog.diagnostics.extend(fault.diagnostics)


def code_column(
    table: TableDraft, name: str, place: Place, parameters: tuple[str, ...], default: Node
) -> Function:
    """A function whose body each row may give. The default says whether it has a value."""
    parameters = ("this", *parameters)
    usual = Function(name, place, parameters, default, kind="field")
    own: dict[int, Function] = {}

    def build(body: Body) -> None:
        this = body.parameters[0].expr
        types = tuple(parameter.type for parameter in body.parameters)
        returns = instance(body.catalog, usual, types, place).returns
        for number, row in enumerate(table.rows):
            if (cell := row.cells.get(name)) and number not in own:
                label = f"{table.ids[number]}.{name}"
                own[number] = Function(
                    label,
                    cell.place,
                    parameters,
                    cell,
                    is_action=not returns,
                    kind="field",
                    row=RowRef(table.name, table.ids[number]),
                )
        arms = {function: body.label() for function in (usual, *own.values())}
        if own:
            row_number = (
                row_of(body.catalog, this, table.index) if types[0].base == "piece" else this
            )
            targets = tuple(arms[own.get(number, usual)] for number in range(len(table.ids)))
            body.emit(ins.Switch(body.origin(place), row_number, targets))
        for function, label_of_arm in arms.items():
            body.mark(label_of_arm)
            with body.catalog.reporting():
                forward(body, function, body.parameters, returns)

    return Function(name, place, parameters, build, event=name)


def forward(body: Body, function: Function, arguments: list[Typed], returns: Type | None) -> None:
    """Ends the routine with a call, giving back its value if there should be one."""
    result = call(body, function, arguments, function.place, needs_value=returns is not None)
    if returns is None:
        body.emit(ins.Return(body.origin(function.place)))
        return
    source = function.source if isinstance(function.source, Scalar) else None
    written = source or Scalar(function.name, function.place)
    at = sx.Span(written, 0, len(written.text))
    if result is None:
        raise error(at.place, f"expected {body.catalog.describe(returns)}, but this gives no value")
    statements.give(
        body, coerce(body, result, returns.maybe if result.type.optional else returns, at), at
    )
