"""What each `Search` does. `native/codegen/searches.py` writes the twin.

Both meet the places in the same order, so a rule that fails for one of them fails in both.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import repeat
from typing import Any

from ruleengine.engine import faults
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, Value
from ruleengine.program.limits import LARGEST_NUMBER, LIST_LENGTH

Places = tuple[int, ...]
Rule = Callable[..., Any]
"""A part of a search, as a function of the search's `scope` and then a place."""


class Searcher:
    """One `Search` of a program, with its rules as functions."""

    def __init__(
        self,
        node: ex.Search,
        links: Rule,
        condition: Rule | None,
        cost: Rule | None,
        link_costs: Rule | None,
    ) -> None:
        self._node, self._links, self._condition = node, links, condition
        self._cost, self._link_costs = cost, link_costs

    def group(self, scope: tuple[Any, ...], starts: Places, *_: Value) -> Places:
        return tuple(sorted(self._flood(scope, starts, set())))

    def groups(self, scope: tuple[Any, ...], starts: Places, *_: Value) -> Places:
        met: set[int] = set()
        found: list[int] = []
        for start in starts:
            if start not in met and (group := sorted(self._flood(scope, (start,), met))):
                found += (*group, NONE)
        if len(found) > LIST_LENGTH:
            raise faults.too_long(self._node.place)
        return tuple(found)

    def joined(self, scope: tuple[Any, ...], starts: Places, goals: Places, _: int) -> bool:
        return not set(goals).isdisjoint(self._flood(scope, starts, set()))

    def reach(self, scope: tuple[Any, ...], starts: Places, _: Places, limit: int) -> Places:
        found = {place for _, place in self._nearest_first(scope, starts, limit, {})}
        return tuple(sorted(found.difference(starts)))

    def distance(self, scope: tuple[Any, ...], starts: Places, goals: Places, limit: int) -> int:
        found = self._nearest_first(scope, starts, limit, {})
        return next((distance for distance, place in found if place in goals), NONE)

    def path(self, scope: tuple[Any, ...], starts: Places, goals: Places, limit: int) -> Places:
        came_from: dict[int, int] = {}
        found = self._nearest_first(scope, starts, limit, came_from)
        place, path = next((place for _, place in found if place in goals), NONE), []
        while place != NONE:
            path.append(place)
            place = came_from.get(place, NONE)
        return tuple(reversed(path))

    def _flood(self, scope: tuple[Any, ...], starts: Places, met: set[int]) -> Iterator[int]:
        """The places that pass, and that are linked to a start by others that do."""
        size, links, condition = self._node.size, self._links, self._condition
        waiting: list[int] = []
        near: Iterable[int] = starts
        while True:
            for place in near:
                if place not in met and 0 <= place < size:
                    met.add(place)
                    waiting.append(place)
            if not waiting:
                return
            here, near = waiting.pop(), ()
            if condition is None or condition(*scope, here):
                yield here
                near = links(*scope, here)

    def _nearest_first(
        self, scope: tuple[Any, ...], starts: Places, limit: int, came_from: dict[int, int]
    ) -> Iterator[tuple[int, int]]:
        """Dijkstra's algorithm: each distance up to `limit`, with its place.

        Of equally near places, the first is the lowest if there are costs, and otherwise the one
        that was met first.
        """
        size, has_costs = self._node.size, self._node.has_costs
        best = {start: 0 for start in starts if 0 <= start < size}
        tolls: dict[int, int | None] = {}
        heap = sorted((0, start if has_costs else n, start) for n, start in enumerate(best))
        while heap:
            distance, _, here = heappop(heap)
            if distance > best[here]:
                continue
            yield distance, here
            if distance >= limit and not has_costs:
                continue
            near = self._links(*scope, here)
            fares = self._link_costs(*scope, here) if self._link_costs else repeat(0)
            for place, fare in zip(near, fares, strict=False):
                if not 0 <= place < size or best.get(place, distance + 1) <= distance:
                    continue
                if place not in tolls:
                    tolls[place] = self._toll(scope, place)
                if (toll := tolls[place]) is None:
                    continue
                total = distance + toll + self._not_negative(fare)
                if total > LARGEST_NUMBER:
                    raise faults.overflow(self._node.place)
                if total <= limit and total < best.get(place, total + 1):
                    heappush(heap, (total, place if has_costs else len(best), place))
                    best[place], came_from[place] = total, here

    def _toll(self, scope: tuple[Any, ...], place: int) -> int | None:
        """What it costs to enter a place, if it may be entered."""
        if self._condition is not None and not self._condition(*scope, place):
            return None
        if self._cost is None:
            return 0 if self._link_costs else 1
        return self._not_negative(self._cost(*scope, place))

    def _not_negative(self, cost: int) -> int:
        if cost < 0:
            raise faults.negative_cost(self._node.place, cost)
        return cost
