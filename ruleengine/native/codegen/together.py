"""What the C writer needs to know of each `together`: what runs inside it, and what it touches."""

from __future__ import annotations

from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program, family_at

_SHARED_STEPS = (ins.Invoke, ins.Roll, ins.Shuffle, ins.End, ins.Fork, ins.Return)


class Togethers:
    def __init__(self, program: Program) -> None:
        self._program = program
        self._forks = {
            (number, inside): at
            for number, routine in enumerate(program.routines)
            for at, step in enumerate(routine.code)
            if isinstance(step, ins.Fork)
            for inside in range(at + 1, step.target + 1)
        }
        steps = [program.routines[number].code[at] for number, at in self._forks]
        self._called = set(
            reachable(_run_at_once(steps), lambda n: _run_at_once([*program.routines[n].code]))
        )
        self._separate: dict[tuple[int, int], bool] = {}

    def may_hold(self, routine: int, at: int) -> bool:
        """Whether that instruction can run inside a `together`."""
        return (routine, at) in self._forks or routine in self._called

    def is_separate(self, routine: int, at: int) -> bool:
        """Whether it is written inside a `together` in which no seat can notice another's steps.

        Those seats can simply run one after another, with nothing undone.
        """
        if (fork := self._forks.get((routine, at))) is None:
            return False
        if (routine, fork) not in self._separate:
            self._separate[routine, fork] = self._keeps_seats_apart(routine, fork)
        return self._separate[routine, fork]

    def _keeps_seats_apart(self, routine: int, at: int) -> bool:
        program, code = self._program, self._program.routines[routine].code
        fork = code[at]
        assert isinstance(fork, ins.Fork)
        body = code[at + 1 : fork.target]
        stores = [step for step in body if isinstance(step, ins.Store)]
        moves = [step for step in body if isinstance(step, ins.Move)]
        stored, moved = {s.variable for s in stores}, {m.zone.type.table for m in moves}

        def is_own(family: Family | None, address: ex.Expr) -> bool:
            if family is None or not family.name or not isinstance(address, ex.Address):
                return False
            return family.axes[0].type.base == "player" and ex.is_local(address.terms[0], fork.slot)

        def reads_a_change(part: ex.Expr) -> bool:
            if isinstance(part, ex.Load):
                return part.variable in stored
            return isinstance(part, ex.Contents | ex.Top | ex.Where) and part.table in moved

        def reads_its_own(part: ex.Expr) -> bool:
            if isinstance(part, ex.Load):
                return is_own(program.variables[part.variable], part.address)
            if isinstance(part, ex.Contents | ex.Top):
                return is_own(family_at(program.zones, part.zone), part.zone)
            return False

        if any(isinstance(step, _SHARED_STEPS) for step in body):
            return False
        parts, effects = [part for step in body for part in step.expressions], Effects(program)
        called = [effects.of_routine(part.routine) for part in parts if isinstance(part, ex.Call)]
        return (
            all(is_own(program.variables[step.variable], step.address) for step in stores)
            and all(is_own(family_at(program.zones, step.zone), step.zone) for step in moves)
            and all(map(reads_its_own, filter(reads_a_change, parts)))
            and not any(reads_a_change(part) for each in called for part in each.readers)
        )


def _run_at_once(steps: list[ins.Instruction]) -> list[int]:
    return [s.routine for s in steps if isinstance(s, ins.Invoke) and not s.waits_for_join]
