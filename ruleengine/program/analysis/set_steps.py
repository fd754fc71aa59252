"""Finds the instructions through which an answer that holds a set is given."""

from __future__ import annotations

from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.ir import instructions as ins


def opening(routine: ins.Routine, at: int) -> int:
    """The position of the question that the `Ask` at `at` continues."""
    while not isinstance(step := routine.code[at], ins.Ask) or step.continues:
        at -= 1
    return at


def unfinished_slots(routine: ins.Routine, at: int) -> set[int]:
    """The locals that tell anything of the answer so far, at an `Ask` that continues one."""
    slots: set[int] = set()
    for number, step in enumerate(routine.code[opening(routine, at) :], opening(routine, at)):
        if number > at and isinstance(step, ins.Say):
            break
        slots.update(written_slots(step))
    return slots
