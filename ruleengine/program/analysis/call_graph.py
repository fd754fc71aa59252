"""Which routine calls which, from a step (`Invoke`) or inside an expression (`Call`)."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node


class CallSite(NamedTuple):
    routine: int
    """The caller."""
    at: int
    call: ins.Invoke | ex.Call


def calls_in(step: Node) -> list[ins.Invoke | ex.Call]:
    """The calls that an instruction or an expression makes itself."""
    parts = step.expressions if isinstance(step, ins.Located) else ex.walk(step)
    inner = [part for part in parts if type(part) is ex.Call]
    return [*inner, step] if isinstance(step, ins.Invoke) else [*inner]


class CallGraph:
    """Looks at a routine only when asked, as most of a large game is never needed."""

    def __init__(self, program: Program) -> None:
        self._routines = program.routines
        self._sites: dict[int, list[CallSite]] = {}

    def sites(self, routine: int) -> list[CallSite]:
        """The calls that the routine makes."""
        if routine not in self._sites:
            calls = self._routines[routine].calls
            self._sites[routine] = [CallSite(routine, at, call) for at, call in calls]
        return self._sites[routine]

    def callees(self, routine: int) -> list[int]:
        return [call.routine for _, call in self._routines[routine].calls]

    def callers(self, routine: int) -> list[CallSite]:
        """Every call of the routine. Only a pure one needs a search through expressions."""
        is_pure = self._routines[routine].is_pure
        return (self._all_calls if is_pure else self._invokes).get(routine, [])

    def closure(
        self, routines: Iterable[int], follow: Callable[[int], bool] = lambda _: True
    ) -> list[int]:
        """These routines and all that they may call, entering only those that `follow` accepts."""
        return reachable(filter(follow, routines), lambda n: filter(follow, self.callees(n)))

    @cached_property
    def _invokes(self) -> dict[int, list[CallSite]]:
        return _by_callee(
            CallSite(number, at, step)
            for number, routine in enumerate(self._routines)
            for at, step in enumerate(routine.code)
            if type(step) is ins.Invoke
        )

    @cached_property
    def _all_calls(self) -> dict[int, list[CallSite]]:
        return _by_callee(site for n in range(len(self._routines)) for site in self.sites(n))


def _by_callee(sites: Iterable[CallSite]) -> dict[int, list[CallSite]]:
    found = defaultdict(list)
    for site in sites:
        found[site.call.routine].append(site)
    return found
