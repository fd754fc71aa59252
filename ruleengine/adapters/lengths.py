"""A bound on the moves in one game, from its loops alone: each question, times their turns."""

from __future__ import annotations

from math import inf, prod
from typing import NamedTuple

from ruleengine.adapters.codes import bounds
from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.intervals import Intervals
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_WIDE_MOVES = 11
"""One begins the number, and one gives each digit."""


class _Loop(NamedTuple):
    first: int
    last: int
    turns: float


def most_moves(program: Program, intervals: Intervals) -> float:
    """Infinite if a question is in a recursion, or in any loop but `for` and `repeat: N`."""
    known: dict[int, float] = {}
    asking = _asking_routines(program)

    def in_routine(number: int) -> float:
        if number not in known:
            known[number], total = inf, 0.0
            loops = _loops(program, intervals, number)
            for at, step in enumerate(program.routines[number].code):
                if isinstance(step, ins.Ask):
                    moves: float = _WIDE_MOVES if step.is_wide else 1
                elif isinstance(step, ins.Invoke) and step.routine in asking:
                    moves = in_routine(step.routine)
                else:
                    continue
                total += moves * prod(loop.turns for loop in loops if loop.first <= at <= loop.last)
            known[number] = total
        return known[number]

    try:
        return in_routine(program.main)
    except RecursionError:  # Hundreds of phases, each calling the next.
        return inf


def _asking_routines(program: Program) -> set[int]:
    found: set[int] = set()
    while more := {
        number
        for number, routine in enumerate(program.routines)
        if number not in found
        for step in routine.code
        if isinstance(step, ins.Ask) or (isinstance(step, ins.Invoke) and step.routine in found)
    }:
        found |= more
    return found


def _turns(program: Program, intervals: Intervals, number: int, first: int, last: int) -> float:
    routine = program.routines[number]
    code = routine.code

    def setters(slot: int) -> list[int]:
        return [at for at, step in enumerate(code) if slot in written_slots(step)]

    match code[first : first + 2]:
        case ins.Next() as head, _ if head.target > last:
            if not any(first < at <= last for at in setters(head.cursor)):
                items = ex.Local(head.items, routine.locals[head.items])
                return bounds(intervals, items, number).length
        case (
            ins.JumpUnless(
                condition=ex.Compare(op=">", left=ex.Local() as left, right=ex.Const(value=0))
            ) as head,
            ins.SetLocal(value=ex.Arithmetic(op="-", right=ex.Const(value=1)) as less) as count,
        ) if head.target > last and less.left == left and count.slot == left.slot:
            others = [at for at in setters(left.slot) if at != first + 1]
            start = code[others[0]] if len(others) == 1 and others[0] < first else None
            # A loop that the designer counts down may start from an input, or skip its setter.
            if isinstance(start, ins.SetLocal) and start.place == count.place:
                return bounds(intervals, start.value, number).high
    return inf


def _loops(program: Program, intervals: Intervals, routine: int) -> list[_Loop]:
    code = program.routines[routine].code
    ends = {to: at for at, step in enumerate(code) for to in ins.targets(step) if to <= at}
    found = [
        _Loop(first, last, max(_turns(program, intervals, routine, first, last), 1))
        for first, last in ends.items()
    ]
    if any(a.first < b.first <= a.last < b.last for a in found for b in found):
        return [_Loop(0, len(code), inf)]
    forks = ((at, step) for at, step in enumerate(code) if isinstance(step, ins.Fork))
    return found + [_Loop(at, step.target - 1, program.players) for at, step in forks]
