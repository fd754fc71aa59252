"""What the steps of a `try` may do, and which of them cannot be taken back.

The program may have other faults, and so be incomplete.
"""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import Diagnostic
from ruleengine.i18n import Message, Problem, msg, problem
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def tried_steps(program: Program, routine: int) -> list[ins.Instruction]:
    """The routine's steps, and those of all that it invokes. An inner try undoes its own."""
    routines = program.routines

    def invoked(number: int) -> Iterator[int]:
        steps = routines[number].code
        return (s.routine for s in steps if type(s) is ins.Invoke and s.routine < len(routines))

    starts = [routine] if routine < len(routines) else []
    return [step for number in reachable(starts, invoked) for step in routines[number].code]


def may_end(program: Program, routine: int) -> bool:
    return any(type(step) is ins.End for step in tried_steps(program, routine))


def check_trials(program: Program) -> Iterator[Diagnostic]:
    """An error at each try whose steps ask, draw on chance, or end before they give its value."""
    for number, routine in enumerate(program.routines):
        if routine.is_trial and (found := next(_faults(program, number), None)):
            yield Diagnostic(routine.place, *found)


def _faults(program: Program, number: int) -> Iterator[tuple[Problem, Message]]:
    apart = msg("put the steps that change the game in a function of their own, and try that")
    for step in tried_steps(program, number):
        if isinstance(step, ins.Ask | ins.Fork):
            text = problem(
                "tries-a-question",
                "this cannot be tried, because the step at {place} asks a player",
                place=step.place,
            )
            yield text, apart
        elif isinstance(step, ins.Roll | ins.Shuffle):
            text = problem(
                "tries-chance",
                "this cannot be tried, because the step at {place} rolls or shuffles",
                place=step.place,
            )
            yield text, apart
    for step in program.routines[number].code:
        inside = [step]
        if isinstance(step, ins.Invoke) and step.result is not None:
            inside = tried_steps(program, step.routine)
        for ending in (each for each in inside if isinstance(each, ins.End)):
            text = problem(
                "tries-an-ending",
                "this cannot be tried, because the step at {place} ends the game before there is"
                " a value",
                place=ending.place,
            )
            yield (
                text,
                msg("write the step and then the value, as in `try(place(p, c), is_safe(p))`"),
            )
