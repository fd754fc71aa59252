"""Steps forwards and backwards through a whole program, into calls and out of them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ruleengine.program.analysis.call_graph import CallSite
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.locations import Locations, Zones
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

CONTROL = (*ins.PURE_INSTRUCTIONS, ins.Invoke)
"""The instructions that do nothing that can be seen."""
_DEEPEST_CALL = 4


class Point(NamedTuple):
    routine: int
    at: int
    callers: tuple[tuple[int, int], ...] = ()
    """The calls that the walk has entered."""

    def moved(self, at: int) -> Point:
        return Point(self.routine, at, self.callers)


class Paths:
    def __init__(self, flow: ValueFlow, locations: Locations) -> None:
        self.flow, self.program, self._locations = flow, flow.program, locations

    def step(self, point: Point) -> ins.Instruction:
        return self.program.routines[point.routine].code[point.at]

    def zones(self, point: Point, node: ex.Expr) -> Zones:
        """The zones that it may name, or in which its pieces may lie."""
        return self._locations.of(Use(point.routine, point.at, node))

    def move(self, step: ins.Instruction) -> ins.Move | None:
        """The move that the step is sure to make before anything else happens."""
        move = move_made(self.program, step)
        if move and isinstance(step, ins.Invoke):
            sites = self.flow.effects.of_routine(step.routine).sites
            triggers = (site.step.origin.trigger for site in sites)
            return None if any(t and t.timing != "after" for t in triggers) else move
        return move

    def enters(self, step: ins.Instruction) -> bool:
        """Whether it calls a routine that has steps."""
        return isinstance(step, ins.Invoke) and not self.program.routines[step.routine].is_pure

    def is_too_deep(self, point: Point) -> bool:
        """Whether it is a call that `after` will not enter, so that anything may come next."""
        return len(point.callers) >= _DEEPEST_CALL and self.enters(self.step(point))

    def after(self, point: Point) -> list[Point]:
        """The instructions that may run next. Leaving the first routine, it tries every caller."""
        routine, at, callers = point
        match step := self.step(point):
            case ins.Invoke() if self.enters(step):
                entry = Point(step.routine, 0, (*callers, (routine, at)))
                return [] if self.is_too_deep(point) else [entry]
            case ins.Return() if callers:
                return [Point(callers[-1][0], callers[-1][1] + 1, callers[:-1])]
            case ins.Return():
                return [Point(s.routine, s.at + 1) for s in self._callers(routine)]
        return [point.moved(n) for n in self.flow.graph(routine).successors[at]]

    def _callers(self, routine: int) -> list[CallSite]:
        """Nobody sees the steps of a try, so no walk leaves a routine by way of one."""
        sites = self.flow.calls.callers(routine)
        return [site for site in sites if not self.program.routines[site.routine].is_trial]

    def before(self, routine: int, at: int, may_leave: bool) -> Iterator[tuple[int, int]]:
        """The instructions that may run just before. With `may_leave`, those of callers too."""

        def callers(point: tuple[int, int]) -> Iterator[tuple[int, int]]:
            if may_leave and point[1] == 0:
                yield from ((site.routine, site.at) for site in self._callers(point[0]))

        for number, position in reachable([(routine, at)], callers):
            earlier = self.flow.graph(number).before(position)
            yield from ((number, each) for each in earlier if each != ENTRY)

    @cached_property
    def in_together(self) -> set[tuple[int, int]]:
        """The instructions that may run inside a `together`, or at its join."""
        return {
            (site.routine, site.at)
            for number, routine in enumerate(self.program.routines)
            for at, step in enumerate(routine.code)
            if type(step) is ins.Fork
            for site in self.flow.effects.of_code(number, range(at + 1, step.target)).sites
        }
