"""Refuses what simultaneous players may not do: change or draw from anything shared.

What only shows in play, such as moving a piece that turns out to be another's, is a fault then.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.diagnostics import Diagnostic
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at

_HINT = "each player may change only their own things here; do the rest after the `together`"


def check_together(program: Program) -> Iterator[Diagnostic]:
    routines = program.routines
    for routine in routines:
        for start, fork in enumerate(routine.code):
            if isinstance(fork, ins.Fork):
                yield from _check_block(
                    program, routines, routine.code[start + 1 : fork.target], fork
                )


def _check_block(
    program: Program,
    routines: Sequence[ins.Routine],
    block: Sequence[ins.Instruction],
    fork: ins.Fork,
) -> Iterator[Diagnostic]:
    faults = [
        (step.place, "changes a name that was made outside it")
        for step in block
        if isinstance(step, ins.SetLocal) and step.slot <= fork.slot
    ]
    pending, visited = list(block), set()
    moves = {n for n, routine in enumerate(routines) if routine.kind == "move_event"}
    while pending:
        step = pending.pop()
        if isinstance(step, ins.Invoke) and step.routine in moves:
            piece, _, zone, _ = step.arguments  # A move that goes by way of its triggers.
            step = ins.Move(step.origin, piece, zone)
        if isinstance(step, ins.Invoke) and not step.waits_for_join and step.routine not in visited:
            visited.add(step.routine)
            pending += routines[step.routine].code
        elif fault := _fault(program, step):
            faults.append((step.place, fault))
    for place, fault in faults:
        message = f"this step {fault}, inside the `together` at line {fork.place.line}"
        yield Diagnostic(place, message, _HINT)


def _fault(program: Program, step: ins.Instruction) -> str | None:
    match step:
        case ins.Roll() | ins.Shuffle():
            return "draws on chance"
        case ins.End():
            return "ends the game"
        case ins.Fork():
            return "starts another `together`"
        case ins.Store():
            variable = program.variables[step.variable]
            if variable.name and _is_shared(variable, step.address):
                return f"changes `{variable.name}`, which is not the player's own"
        case ins.Move():
            piece = step.piece.value if isinstance(step.piece, ex.Need) else step.piece
            for zone in (step.zone, piece.zone if isinstance(piece, ex.Top) else None):
                family = family_at(program.zones, zone) if zone else None
                if zone and family and _is_shared(family, zone):
                    return f"changes `{family.name}`, which is not the player's own"
    return None


def _is_shared(family: Family, address: ex.Expr) -> bool:
    if not isinstance(address, ex.Address):
        return True
    for axis, term in zip(family.axes, address.terms, strict=True):
        if axis.type.base == "player":
            return isinstance(term, ex.Arithmetic | ex.Load | ex.Const)
    return all(axis.type.base != "piece" for axis in family.axes)
