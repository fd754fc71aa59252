"""Nobody can tell that another seat has begun to pick a set, so a sample starts that seat again."""

from __future__ import annotations

from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.position import Position
from ruleengine.program.analysis import set_steps


def forget_picks(machine: Machine, position: Position, seat: int) -> None:
    """If another seat is part of the way through an answer, goes back to its question."""
    if position.answers is None or position.asked == seat:
        return
    if not machine.questions[position.pc].step.continues:
        return
    number = machine.routine_at[position.pc]
    routine, entry = machine.program.routines[number], machine.entries[number]
    for slot in set_steps.unfinished_slots(routine, position.pc - entry):
        position.frame[slot] = () if routine.locals[slot].is_list else 0
    position.pc = machine.question(entry + set_steps.opening(routine, position.pc - entry)).pc
