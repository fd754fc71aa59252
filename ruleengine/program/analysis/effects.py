"""What a routine or a stretch of code reads and writes, through calls, recursion included."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from ruleengine.program.analysis.call_graph import CallGraph, calls_in
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.limits import CALL_DEPTH

Reader: TypeAlias = ex.Load | ex.Contents | ex.Top | ex.Where


class Site(NamedTuple):
    """An instruction, with its routine and its position there."""

    routine: int
    at: int
    step: ins.Instruction


@dataclass(frozen=True)
class Footprint:
    """All that some code may do."""

    sites: tuple[Site, ...]
    """Its own instructions, and then those of every routine that it may call."""

    @cached_property
    def readers(self) -> tuple[Reader, ...]:
        """Each expression that looks at a variable or a zone, once."""
        parts = (part for site in self.sites for part in ex.walk(site.step))
        return tuple(dict.fromkeys(part for part in parts if isinstance(part, Reader)))

    @property
    def variables_read(self) -> set[int]:
        return {part.variable for part in self.readers if isinstance(part, ex.Load)}

    @property
    def variables_written(self) -> set[int]:
        return {site.step.variable for site in self.sites if isinstance(site.step, ins.Store)}

    @property
    def asks(self) -> bool:
        return any(isinstance(site.step, ins.Ask) for site in self.sites)


class Effects:
    def __init__(self, program: Program, calls: CallGraph | None = None) -> None:
        self._routines, self._calls = program.routines, calls or CallGraph(program)

    def of_routine(self, routine: int) -> Footprint:
        return Footprint(self._sites(self._calls.closure([routine])))

    def of_code(
        self, routine: int, stretch: Iterable[int], follow: Callable[[int], bool] = lambda _: True
    ) -> Footprint:
        """For the instructions at those positions. Only callees that `follow` accepts count."""
        own = tuple(Site(routine, at, self._routines[routine].code[at]) for at in stretch)
        called = (call.routine for site in own for call in calls_in(site.step))
        return Footprint(own + self._sites(self._calls.closure(called, follow)))

    def readers(self, node: object) -> list[Reader]:
        """What one instruction or expression looks at, itself or in the routines that it calls."""
        called = self._calls.closure(call.routine for call in calls_in(node))
        own = [part for part in ex.walk(node) if isinstance(part, Reader)]
        return list(dict.fromkeys([*own, *Footprint(self._sites(called)).readers]))

    def _sites(self, routines: Iterable[int]) -> tuple[Site, ...]:
        return tuple(Site(n, *each) for n in routines for each in enumerate(self._routines[n].code))


class Reads(NamedTuple):
    """What memoisation must know of a pure routine."""

    readers: frozenset[Reader]
    has_loop: bool
    height: int
    """How many calls deep it goes, counting itself."""

    @property
    def variables(self) -> set[int]:
        return {part.variable for part in self.readers if isinstance(part, ex.Load)}

    @property
    def kinds(self) -> set[int]:
        """The kinds of piece whose zones it looks at."""
        return {part.table for part in self.readers if not isinstance(part, ex.Load)}


class Reading:
    """The effects of pure routines, to decide which results to memoise."""

    def __init__(self, program: Program) -> None:
        self._program, self.calls = program, CallGraph(program)
        self._effects = Effects(program, self.calls)
        self._heights: FixedPoint[int, int] = FixedPoint(self._height, 1)
        self._known: dict[int, Reads] = {}

    def of(self, number: int) -> Reads | None:
        """`None` if it may recur, or call too deeply."""
        if (height := self._heights[number]) > CALL_DEPTH:
            return None
        if number not in self._known:
            footprint = self._effects.of_routine(number)
            parts = (part for site in footprint.sites for part in ex.walk(site.step))
            has_loop = any(isinstance(part, ex.Fold) for part in parts)
            self._known[number] = Reads(frozenset(footprint.readers), has_loop, height)
        return self._known[number]

    def if_worth_remembering(self, number: int) -> Reads | None:
        """For a routine with a loop, no recursion and at most one argument, which is no list."""
        routine = self._program.routines[number]
        parameters = routine.locals[: routine.parameters]
        if len(parameters) > 1 or any(type_.is_list for type_ in parameters):
            return None
        reads = self.of(number)
        return reads if reads and reads.has_loop else None

    def _height(self, number: int) -> int:
        below = (self._heights[callee] for callee in self.calls.callees(number))
        return min(CALL_DEPTH, max(below, default=0)) + 1


def worth_remembering(program: Program) -> dict[int, Reads]:
    """Every routine that is worth memoising and is called from several expressions."""
    reading = Reading(program)
    sites = (site for n in range(len(program.routines)) for site in reading.calls.sites(n))
    callers = Counter(site.call.routine for site in sites if isinstance(site.call, ex.Call))
    found = ((n, reading.if_worth_remembering(n)) for n, count in callers.items() if count > 1)
    return {number: reads for number, reads in found if reads}
