"""Refuses what simultaneous players may not do: change or draw from anything shared.

What only shows in play, such as moving a piece that turns out to be another's, is a fault then.
"""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.diagnostics import Diagnostic
from ruleengine.language.catalog import Catalog
from ruleengine.program import expressions as ex
from ruleengine.program import instructions as ins
from ruleengine.program.model import Family, family_at

_HINT = "each player may change only their own things here; do the rest after the `together`"


def check(catalog: Catalog, routines: Sequence[ins.Routine]) -> None:
    for routine in routines:
        for start, fork in enumerate(routine.code):
            if isinstance(fork, ins.Fork):
                _check_block(catalog, routines, routine.code[start + 1 : fork.target], fork)


def _check_block(
    catalog: Catalog,
    routines: Sequence[ins.Routine],
    block: Sequence[ins.Instruction],
    fork: ins.Fork,
) -> None:
    faults = [
        (step.place, "changes a name that was made outside it")
        for step in block
        if isinstance(step, ins.SetLocal) and step.slot <= fork.slot
    ]
    pending, visited = list(block), set()
    moves = {found.routine for (f, _), found in catalog.instances.items() if f.event[:5] == "move "}
    while pending:
        step = pending.pop()
        if isinstance(step, ins.Invoke) and step.routine in moves:
            piece, _, zone, _ = step.arguments  # A move that goes by way of its triggers.
            step = ins.Move(step.place, piece, zone)
        if isinstance(step, ins.Invoke) and not step.waits_for_join and step.routine not in visited:
            visited.add(step.routine)
            pending += routines[step.routine].code
        elif fault := _fault(catalog, step):
            faults.append((step.place, fault))
    for place, fault in faults:
        message = f"this step {fault}, inside the `together` at line {fork.place.line}"
        catalog.diagnostics.append(Diagnostic(place, message, _HINT))


def _fault(catalog: Catalog, step: ins.Instruction) -> str | None:
    match step:
        case ins.Roll() | ins.Shuffle():
            return "draws on chance"
        case ins.End():
            return "ends the game"
        case ins.Fork():
            return "starts another `together`"
        case ins.Store():
            variable = catalog.variables[step.variable]
            if variable.name and _is_shared(variable, step.address):
                return f"changes `{variable.name}`, which is not the player's own"
        case ins.Move():
            piece = step.piece.value if isinstance(step.piece, ex.Need) else step.piece
            for zone in (step.zone, piece.zone if isinstance(piece, ex.Top) else None):
                family = family_at(catalog.zones, zone) if zone else None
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
