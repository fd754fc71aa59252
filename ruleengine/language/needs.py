"""Works out a game's `Needs` from its lowered steps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator

from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.reserve import Creation
from ruleengine.language.symbols.needs import Needs
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, Type


def of(context: Context, lowered: Callable[[], Program]) -> Needs:
    """Those that it was given, and any more. Only a game with no fault has a program to ask."""
    given, found = context.needs, context.found
    triggers = context.symbols.triggers
    found.modifiers_recur = given.modifiers_recur or any(
        instance.was_needed
        and function.event in triggers
        and any(trigger.syntax.timing == "modify" for trigger in triggers[function.event])
        for (function, _), instance in context.instances.items()
    )
    found.temporary = given.temporary | found.temporary
    found.has_targets = context.has_targets or (found.has_targets and context.report.has_errors)
    if context.has_targets:
        found.targets |= {**dict(_target_inputs(context)), **given.targets}
    if given.destroyed:
        found.destroyed |= given.destroyed
        found.created, found.created_in_secret = given.created, given.created_in_secret
        found.secret_creations = given.secret_creations
    elif context.report.has_errors or (found.has_targets, found.targets) != (
        given.has_targets,
        given.targets,
    ):
        found.destroyed = set()
    elif found.destroyed:
        _find_creations(context, lowered(), found)
    return found


def _target_inputs(context: Context) -> Iterator[tuple[tuple[str, int], int]]:
    given: dict[tuple[str, int], set[Type]] = defaultdict(set)
    for function, types in context.instances:
        for position, type_ in enumerate(types if function.name else ()):
            if type_.base in ("piece", "player", "target") and not type_.is_list:
                given[function.name, position].add(type_.sure)
    for key, types_given in given.items():
        kinds = {type_.table for type_ in types_given if type_.base != "player"}
        if len(kinds) == 1 and any(type_.base != "piece" for type_ in types_given):
            yield key, kinds.pop()


def _find_creations(context: Context, program: Program, found: Needs) -> None:
    flow = ValueFlow(program)
    secrets, secret_rows = Secrets(program, flow), []
    for (function, _), instance in context.instances.items():
        if not isinstance(function, Creation):
            continue
        for routine, at, call in flow.calls.callers(instance.routine):
            row, zone = (Use(routine, at, argument) for argument in call.arguments[:2])
            rows = set(_rows(flow, row, len(program.tables[function.table].ids)))
            own = context.symbols.tables[function.table].copies
            made = rows - {NONE} | {n for n, copies in enumerate(own) if copies and NONE in rows}
            found.created |= {(function.table, each) for each in made}
            may_hide = secrets.locations.of(zone) & secrets.locations.hidden
            if may_hide and (secrets.is_secret(row) or secrets.decides_step(routine, at)):
                found.secret_creations.add(function.place)
                secret_rows.append((function.table, rows))
    found.created_in_secret = {
        (kind, row)
        for table, rows in secret_rows
        for kind, row in found.created
        if kind == table and (row in rows or NONE in rows)
    }


def _rows(flow: ValueFlow, id_: Use, count: int) -> Iterator[int]:
    """The rows that an id may name. `NONE` stands for the row of any piece that exists."""
    program = flow.program
    for use in reachable([id_], flow.inputs):
        match node := use.node:
            case ex.Face() | ex.Lookup(index=ex.Face()) if _is_own_row(program, node, count):
                yield NONE
            case ex.Const() | ex.Lookup():
                cells = program.arrays[node.array] if isinstance(node, ex.Lookup) else [node.value]
                listed = (cell if isinstance(cell, tuple) else (cell,) for cell in cells)
                yield from (row for rows in listed for row in rows if row != NONE)
            case ex.Load():
                yield from program.variables[node.variable].redraw
            case _ if not any(True for _ in flow.inputs(use)) and not isinstance(node, ex.Local):
                yield from range(count)


def _is_own_row(program: Program, node: ex.Expr, count: int) -> bool:
    own = tuple(range(count)) * program.players
    return not isinstance(node, ex.Lookup) or program.arrays[node.array] == own
