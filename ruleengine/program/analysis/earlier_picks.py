"""The unseen pieces that were picked by their place, and still lie there at a later question."""

from __future__ import annotations

from ruleengine.program.analysis.control_flow import ControlFlow, written_slots
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_MAY_MOVE = (ins.Move, ins.Shuffle, ins.Invoke, ins.Fork, ins.Join)


def earlier_picks(program: Program, step: ins.Ask) -> list[ex.Expr]:
    """The locals that hold such a piece on every way to the question.

    Only kinds that a player holds without seeing count, and only picks that everyone saw.
    """
    kinds = {zone.type.table for zone in program.zones if zone.seen_by == "others"}
    if not kinds:
        return []
    routine, at = next(
        (routine, at)
        for routine in program.routines
        for at, each in enumerate(routine.code)
        if each is step
    )
    flow = ControlFlow(routine)
    slots = (
        slot
        for slot, type_ in enumerate(routine.locals)
        if type_.base == "piece" and not type_.is_list and type_.table in kinds
    )
    return [ex.Local(slot, routine.locals[slot]) for slot in slots if _is_picked(flow, slot, at)]


def _is_picked(flow: ControlFlow, slot: int, question: int) -> bool:
    """Whether every way back from the question comes to an open pick before anything moves."""
    reached = [question]
    for at in reached:
        if at == 0:
            return False
        for earlier in flow.predecessors[at]:
            step = flow.code[earlier]
            if isinstance(step, ins.Ask) and slot in written_slots(step):
                ways = [branch for branch in step.branches if branch.target == at]
                picks = all(any(f.slot == slot for f in b.fields) and not b.is_step for b in ways)
                if step.secret or step.look or not picks:
                    return False
            elif isinstance(step, _MAY_MOVE) or slot in written_slots(step):
                return False
            elif earlier not in reached:
                reached.append(earlier)
    return True
