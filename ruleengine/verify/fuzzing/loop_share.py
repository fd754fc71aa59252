"""Gives the search for combos and stalemates its share of a run."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.native.fuzzing.search import Reason
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.fuzzing.budget import Budget, Timer
from ruleengine.verify.fuzzing.executor import Execution, FuzzInput
from ruleengine.verify.loops.repeating import LIMITS
from ruleengine.verify.loops.search import LoopSearch

_SHARE_ALONE, _SHARE_BESIDE_C = 0.3, 0.1
"""Of the interpreter's time. Under a budget of games, the first is a share of its answers."""
_SHARE_TO_SHORTEN = 0.12
_LAST_ANSWERS = 200


class LoopShare:
    """`make` is given the test for whether a find may no longer be shortened."""

    def __init__(
        self, make: Callable[[Callable[[], bool]], LoopSearch], budget: Budget, timer: Timer
    ) -> None:
        self._search, self._budget, self._timer = make(self._is_late), budget, timer
        self._seconds = self._began = 0.0

    def _is_late(self) -> bool:
        """A stalemate does not end the run, so shortening one must leave time for the rest."""
        if self._timer.ends_shrinking():
            return True
        most = _SHARE_TO_SHORTEN * self._budget.seconds
        return self._budget.games is None and self._timer.elapsed() - self._began > most

    @property
    def combos(self) -> list[Finding]:
        return [found for found in self._search.findings if found.is_error]

    @property
    def stalemates(self) -> list[Finding]:
        return [found for found in self._search.findings if not found.is_error]

    def examine(self, execution: Execution, start: FuzzInput) -> None:
        """Looks into a lap that C hands over, or a game that ran into one of the engine's limits.

        A combo that doubles a number ends in an overflow, and the combo is the fault.
        """
        plan, self._began = execution.plan, self._timer.last_read
        if execution.fault is not None and execution.fault.message.code in LIMITS:
            self._search.examine(plan, len(plan.picks) - _LAST_ANSWERS)
        elif start.find is not None and start.find.reason is Reason.LOOP:
            self._search.examine(plan, start.find.first)

    def take_turn(self, answers: int, is_beside_c: bool) -> None:
        """Plays until it has caught up with the fuzzer, which has given so many answers."""
        search, timer = self._search, self._timer
        if self._budget.games is not None:
            while search.answers < _SHARE_ALONE * answers and not self.combos:
                search.play()
            return
        share = _SHARE_BESIDE_C if is_beside_c else _SHARE_ALONE
        while self._seconds < share * timer.last_read and not (self.combos or timer.ends_search()):
            self._began = timer.elapsed()
            search.play()
            self._seconds += timer.elapsed() - self._began
