"""Helpers for the functions that the language makes: readers, rules, and code columns."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Node, Scalar
from ruleengine.i18n import problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import target_values
from ruleengine.language.lowering.body import Body, Context, Generated
from ruleengine.language.lowering.coercion import as_list, coerce, mismatch, row_of
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import Event, Function, Inputs, TableSymbol, Typed
from ruleengine.language.symbols.needs import RESULT
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.origins import RoutineKind, RowRef
from ruleengine.program.ir.values import Type, join
from ruleengine.syntax import expressions as sx


def give(body: Body, result: Typed, at: sx.Span) -> None:
    """Returns a value, and widens the routine's result type to hold it."""
    if body.returns and body.returns.is_amount:
        result = coerce(body, result, body.returns, at)
    elif body.returns and body.returns.is_list and not result.type.nested:
        result = as_list(body, result, at)
    if (kind := body.context.needs.targets.get((body.name, RESULT))) is not None:
        if result.type.base == "player":
            result = coerce(body, result, replace(result.type, base="target", table=kind), at)
    elif body.returns and (target := target_values.common_type(body, [body.returns, result.type])):
        body.context.found.targets[body.name, RESULT] = target.table
    type_ = join(body.returns or result.type, result.type)
    if type_ is None:
        assert body.returns is not None
        raise mismatch(body.context, at, result.type, body.returns)
    body.returns = type_
    body.emit(ins.Return(body.action(at.place), result.expr))


def rule(context: Context, function: Function, *types: Type) -> int:
    """The routine of a function that the engine calls, which may only read the game."""
    found = context.instance(function, types)
    if found.has_faults or found.returns is None:
        raise Reported
    return found.routine


def reader(
    name: str, node: Node, wanted: Type | None, *parameters: str, kind: RoutineKind
) -> Function:
    """A function that gives the value of one expression."""

    def build(body: Body) -> None:
        syntax = read_expression(node)
        give(body, body.stepless(syntax, wanted), syntax.at)

    return Generated(name, node.place, parameters, build=build, kind=kind)


def code_column(
    table: TableSymbol, name: str, place: Place, inputs: Inputs, default: Node
) -> Function:
    """A function whose body each row may give. The default says whether it has a value."""
    parameters = ("this", *inputs.names)
    usual = Function(name, place, parameters, default, defaults=inputs.defaults, kind="field")
    own: dict[int, Function] = {}

    def build(body: Body) -> None:
        this = body.parameters[0].expr
        types = tuple(parameter.type for parameter in body.parameters)
        default_instance = body.context.instance(usual, types)
        returns = default_instance.returns
        for number, row in enumerate(table.rows):
            if (cell := row.cells.get(name)) and number not in own:
                label = f"{table.ids[number]}.{name}"
                own[number] = Function(
                    label,
                    cell.place,
                    parameters,
                    cell,
                    defaults=inputs.defaults,
                    is_action=not returns,
                    kind="field",
                    row=RowRef(table.name, table.ids[number]),
                )
        arms = {function: body.label() for function in (usual, *own.values())}
        if own:
            row_number = (
                row_of(body.context, this, table.index) if types[0].base == "piece" else this
            )
            targets = tuple(arms[own.get(number, usual)] for number in range(len(table.ids)))
            body.emit(ins.Switch(body.origin(place), row_number, targets))
        for function, label_of_arm in arms.items():
            body.mark(label_of_arm)
            with body.report.recovering():
                forward(body, function, body.parameters, returns)
            if default_instance.has_faults and returns is None:
                raise Reported  # Nothing tells whether the rows should give a value.

    event = Event("call", name)
    return Generated(name, place, parameters, defaults=inputs.defaults, build=build, event=event)


def forward(body: Body, function: Function, arguments: list[Typed], returns: Type | None) -> None:
    """Ends the routine with a call, giving back its value if there should be one."""
    result = body.call(function, arguments, function.place, needs_value=returns is not None)
    if returns is None:
        body.emit(ins.Return(body.origin(function.place)))
        return
    source = function.source if isinstance(function.source, Scalar) else None
    written = source or Scalar(function.name, function.place)
    at = sx.Span(written, 0, len(written.text))
    if result is None:
        raise error(
            at.place,
            problem(
                "type-mismatch",
                "expected {type}, but this gives no value",
                type=body.symbols.describe(returns),
            ),
        )
    give(body, coerce(body, result, returns.maybe if result.type.optional else returns, at), at)
