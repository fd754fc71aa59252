"""The fuzzer's feedback: the branches, values and branch distances that have been seen."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable
from typing import Any

from ruleengine.program.ir.values import NONE, Value

_EXACT_BITS = 5
_TELLINGS = 3
"""Narration of something hidden is new until it has told this many different things."""
_LARGEST_TABLE = 20_000


class Feedback:
    """What has been seen at each probe (a site), over all the programs of one game.

    `count` grows with each new feature, so a game found something new if it is higher afterwards.
    """

    def __init__(self) -> None:
        self._seen: set[Hashable] = set()
        self._gaps: dict[Hashable, int] = {}
        self.count = 0
        self.ways = 0
        """How many of the news were branches or answers, not values."""
        self.nearer: dict[Hashable, int] = {}
        """Comparisons that have just come closer to their other result, and how close.

        That is closer than ever or, for the one that is watched, than so far in this game.
        """
        self.fatal: set[Hashable] = set()
        """Comparisons whose other result is a fault."""
        self.conditions: dict[Hashable, Hashable] = {}
        """For a comparison, the branch that it helps to decide."""
        self.told: dict[Hashable, set[Hashable]] = {}
        """For narration that reads something hidden, what it has told."""
        self._watched: Hashable = None
        self._watched_gap = math.inf
        self._tables: dict[Hashable, list[ProbeTable]] = {}

    def table(self, site: Hashable, notice: Callable[[Any], Any]) -> ProbeTable:
        """A table for one probe, which calls `notice` for each key that it has not seen."""
        made = ProbeTable(notice, lambda: site != self._watched)
        self._tables.setdefault(site, []).append(made)
        return made

    def watch(self, site: Hashable) -> None:
        """Call before each game. Even known values at that site will be noticed in it."""
        self._watched, self._watched_gap = site, math.inf
        self.nearer.clear()
        for table in self._tables.get(site, ()):
            table.clear()

    def value(self, site: Hashable, value: Value) -> None:
        """Notes a number or a list's length. Large numbers fall into logarithmic buckets."""
        number = len(value) if isinstance(value, tuple) else value
        dropped = max(0, number.bit_length() - _EXACT_BITS)
        self._add((site, dropped, number >> dropped))

    def way(self, site: Hashable, way: Hashable) -> None:
        """Notes which way a branch went, or which answer was given."""
        self.ways += self._add((site, way))

    def comparison(self, site: Hashable, result: bool, gap: int) -> None:
        """Notes a comparison's result, and its branch distance: the gap between its sides."""
        self._add((site, result))
        self.value(site, gap)
        if abs(gap) < self._gaps.get(site, abs(NONE)) and self.is_one_sided(site):
            self._gaps[site] = abs(gap)
            self.count += 1
            self.nearer[site] = abs(gap)
        if site == self._watched and abs(gap) < self._watched_gap:
            self._watched_gap = self.nearer[site] = abs(gap)

    def never_zero(self, site: Hashable, value: int) -> None:
        """Notes a number that causes a fault if it reaches 0."""
        self.fatal.add(site)
        self.comparison(site, value == 0, value)

    def telling(self, site: Hashable, told: Hashable) -> None:
        """Notes what some narration told of a secret.

        The first few different things are all new, since the first game to get here may have had no
        other secret that could have been told.
        """
        known = self.told.setdefault(site, set())
        if len(known) < _TELLINGS and (told not in known or site == self._watched):
            known.add(told)
            self.way(site, (told,))
            self.nearer[site] = 0

    def is_one_sided(self, site: Hashable) -> bool:
        """Whether the comparison, or the condition it is part of, has not yet gone both ways."""
        if site in self.told:
            return len(self.told[site]) < 2
        sites = (site, self.conditions.get(site, site))
        return any((each, way) not in self._seen for each in sites for way in (True, False))

    def _add(self, feature: Hashable) -> bool:
        if feature in self._seen:
            return False
        self._seen.add(feature)
        self.count += 1
        return True


class ProbeTable(dict[Any, Any]):
    """Stands in for a constant array, and works each missing entry out by calling `notice`."""

    def __init__(self, notice: Callable[[Any], Any], may_keep: Callable[[], bool]) -> None:
        self._notice, self._may_keep = notice, may_keep

    def __missing__(self, key: Any) -> Any:
        if len(self) > _LARGEST_TABLE:
            self.clear()
        result = self._notice(key)
        if self._may_keep():
            self[key] = result
        return result
