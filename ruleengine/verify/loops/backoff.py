"""Keeps passes, and laps that a counter bounds, from using up the search.

The more often a lap has been judged in vain, the less often it is judged again. It is never ruled
out, since the same answers may be a loop in another position.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from ruleengine.verify.loops.judging import Verdict
from ruleengine.verify.loops.laps import Lap, drivers

_PATIENCE = 400
"""When this many answers have been wasted on a kind of lap, it is tried half as often."""
_KNOWN = 50
"""A lap that proved to be a known loop counts as so many that proved to be none."""


class Backoff:
    """A `trend` says which counters a lap raises and lowers."""

    def __init__(self) -> None:
        self._tries: Counter[Hashable] = Counter()
        self._wasted: Counter[Hashable] = Counter()
        self._known: set[Hashable] = set()

    def doubt(self, lap: Lap, trend: Hashable) -> float:
        """The lap is worth judging one time in so many."""
        same, alike, broadly = _kinds(lap, trend)
        waste = self._wasted[alike] + self._wasted[broadly] / 5
        return (1 + self._tries[same]) * (1 + waste / _PATIENCE)

    def last_verdict(self, lap: Lap, trend: Hashable) -> Verdict:
        return "known" if _kinds(lap, trend)[0] in self._known else "no loop"

    def note(self, lap: Lap, trend: Hashable, verdict: Verdict, answers: int) -> None:
        same, alike, broadly = _kinds(lap, trend)
        self._tries[same] += 1 if verdict == "no loop" else _KNOWN
        if verdict != "no loop":
            self._known.add(same)
        if verdict != "new":
            self._wasted.update({alike: answers, broadly: answers})


def _kinds(lap: Lap, trend: Hashable) -> tuple[Hashable, Hashable, Hashable]:
    """By its answers, by their kinds, and only by whether several players give them."""
    return (
        (frozenset(step[1:] for step in lap), trend),
        (frozenset(step[1:3] for step in lap), trend, "kinds"),
        (len(drivers(lap)) > 1, trend),
    )
