"""What a pure routine reads, and whether its result is worth remembering.

Rules call the same function again and again, and a designer should not have to name its result.
"""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple, TypeAlias

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.limits import CALL_DEPTH

Reader: TypeAlias = ex.Load | ex.Contents | ex.Top | ex.Where


class Reads(NamedTuple):
    readers: frozenset[Reader]
    """Each expression that looks at the position, in the routine or in those that it calls."""
    has_loop: bool
    height: int

    @property
    def variables(self) -> set[int]:
        return {part.variable for part in self.readers if isinstance(part, ex.Load)}

    @property
    def kinds(self) -> set[int]:
        """The kinds of piece whose zones it looks at."""
        return {part.table for part in self.readers if not isinstance(part, ex.Load)}


class Reading:
    """Looks at a routine only when asked, as most of a large game is never played."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._known: dict[int, Reads | None] = {}

    def of(self, number: int, depth: int = 0) -> Reads | None:
        """`None` if it may recur, or call too deeply."""
        if depth > CALL_DEPTH:
            return None
        if number not in self._known:
            self._known[number] = None
            own = [part for step in self._program.routines[number].code for part in ex.walk(step)]
            found = [self.of(p.routine, depth + 1) for p in own if isinstance(p, ex.Call)]
            if len(called := [each for each in found if each]) == len(found):
                readers = frozenset(part for part in own if isinstance(part, Reader))
                self._known[number] = Reads(
                    readers.union(*(each.readers for each in called)),
                    any(isinstance(p, ex.Fold) for p in own) or any(c.has_loop for c in called),
                    1 + max((each.height for each in called), default=0),
                )
        return self._known[number]

    def if_worth_remembering(self, number: int) -> Reads | None:
        """For a routine with a loop, no recursion and at most one simple argument."""
        routine = self._program.routines[number]
        parameters = routine.locals[: routine.parameters]
        if len(parameters) > 1 or any(type_.is_list for type_ in parameters):
            return None
        reads = self.of(number)
        return reads if reads and reads.has_loop else None


def worth_remembering(program: Program) -> dict[int, Reads]:
    """Every such routine that has several callers."""
    parts = (part for routine in program.routines for s in routine.code for part in ex.walk(s))
    callers, reading = Counter(p.routine for p in parts if isinstance(p, ex.Call)), Reading(program)
    found = ((n, reading.if_worth_remembering(n)) for n, count in callers.items() if count > 1)
    return {number: reads for number, reads in found if reads}
