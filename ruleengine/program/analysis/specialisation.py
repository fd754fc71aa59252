"""What a loop's turn may run, given the faces that its item can have.

This is conditional constant propagation, through calls. In `use(c) for c in hand if c.is_loot`,
a branch or a trigger that is only for other cards never runs.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection

from ruleengine.program.analysis.call_graph import calls_in
from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.dataflow import FixedPoint, reachable
from ruleengine.program.analysis.effects import Footprint, Site
from ruleengine.program.analysis.faces import value_for_face
from ruleengine.program.analysis.value_flow import ValueFlow, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins


class SpecialisedLoop:
    """`whole` is all that a turn may do for any item, and `head` is the loop's `Next`."""

    def __init__(
        self, flow: ValueFlow, head: Site, whole: Footprint, faces: Collection[int]
    ) -> None:
        assert isinstance(head.step, ins.Next)
        self._flow, self._routines, self._faces = flow, flow.program.routines, faces
        self._routine, self._slot = head.routine, head.step.slot
        self._own = whole.sites[: head.step.target - head.at - 1]
        self._calls: defaultdict[int, list[tuple[int, ins.Invoke | ex.Call]]] = defaultdict(list)
        for site in whole.sites:
            for call in calls_in(site.step):
                self._calls[call.routine].append((site.routine, call))
        self._differs: FixedPoint[tuple[int, int], bool] = FixedPoint(self._may_differ, False)
        self._idle = self._idle_triggers()

    def footprint(self, follow: Callable[[int], bool]) -> Footprint:
        """Like `Effects.of_code` for the loop's body, without what none of the faces can reach."""

        def callees(sites: Collection[Site]) -> list[int]:
            called = (call.routine for site in sites for call in calls_in(site.step))
            return [number for number in called if follow(number) and number not in self._idle]

        routines = reachable(callees(self._own), lambda number: callees(self._sites(number)))
        return Footprint((*self._own, *(site for n in routines for site in self._sites(n))))

    def _sites(self, routine: int) -> list[Site]:
        graph = self._flow.graph(routine)

        def onward(at: int) -> Collection[int]:
            step = graph.code[at] if at < graph.exit else None
            if isinstance(step, ins.JumpUnless) and self._is_false(routine, step.condition):
                return [step.target]
            return graph.successors[at]

        reached = sorted(reachable([0], onward))
        return [Site(routine, at, graph.code[at]) for at in reached if at < graph.exit]

    def _idle_triggers(self) -> set[int]:
        """The routines of each trigger whose `when` is false for all the faces."""
        routines: defaultdict[object, list[int]] = defaultdict(list)
        for number in self._calls:
            routine = self._routines[number]
            if routine.kind in ("trigger", "trigger_test") and routine.origin.trigger:
                routines[routine.origin.row, routine.origin.trigger].append(number)
        idle: set[int] = set()
        for numbers in routines.values():
            tests = [n for n in numbers if self._routines[n].kind == "trigger_test"]
            if tests and all(self._is_false(n, self._routines[n].formula) for n in tests):
                idle.update(numbers)
        return idle

    def _is_false(self, routine: int, test: ex.Expr | None) -> bool:
        slots = {part.slot for part in ex.walk(test) if isinstance(part, ex.Local)}
        return test is not None and any(
            all(value_for_face(self._flow.program, test, slot, face) == 0 for face in self._faces)
            for slot in slots
            if not self._differs[routine, slot]
        )

    def _may_differ(self, local: tuple[int, int]) -> bool:
        """Whether the local may hold anything but the loop's item."""
        routine, slot = local
        graph = self._flow.graph(routine)
        writers = graph.writers(slot)
        if routine == self._routine:
            return slot != self._slot or len(writers) > 1 or routine in self._calls
        if writers == [ENTRY]:
            given = [(caller, call.arguments[slot]) for caller, call in self._calls[routine]]
        elif len(writers) == 1 and isinstance(setter := graph.code[writers[0]], ins.SetLocal):
            given = [(routine, setter.value)]
        else:
            return True
        return not all(
            isinstance(name := unwrapped(value), ex.Local) and not self._differs[owner, name.slot]
            for owner, value in given
        )
