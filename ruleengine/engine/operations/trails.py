"""The longest trail: the `Kernel` called `trail`. `native/trails.h` is the twin, step for step."""

from __future__ import annotations

from ruleengine.diagnostics import Place
from ruleengine.engine import faults
from ruleengine.i18n import msg, problem
from ruleengine.program.limits import LARGEST_NUMBER, TRAIL_LINKS, TRAIL_SEARCH_STEPS


def longest(place: Place, links: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """The length, as a list of one, and the work to charge."""
    count = len(links) // 4
    if count > TRAIL_LINKS:
        message = problem(
            "too-many-links",
            "the longest trail is found among at most {limit} links, but here there are {count}",
            limit=TRAIL_LINKS,
            count=count,
        )
        raise faults.Fault(place, message, msg("look at the links of one player at a time"))
    if (least := min(links[2::4], default=0)) < 0:
        raise faults.negative_cost(place, least)
    if sum(links[2::4]) > LARGEST_NUMBER:
        raise faults.overflow(place)
    trails = _Trails(place, links)
    return (trails.longest(),), count + trails.steps


class _Trails:
    """A depth-first search. Link `n` has the ends `2 * n` and `2 * n + 1`."""

    def __init__(self, place: Place, links: tuple[int, ...]) -> None:
        self._place, self._lengths, self._is_one_way = place, links[2::4], links[3::4]
        places = [links[4 * (end // 2) + end % 2] for end in range(len(links) // 2)]
        self._junction = [end if at < 0 else places.index(at) for end, at in enumerate(places)]
        """For each end, the first end at the same place."""
        self._ends: list[list[int]] = [[] for _ in places]
        for end, junction in enumerate(self._junction):
            self._ends[junction].append(end)
        self._is_used = [False] * len(self._lengths)
        self._best = self._bound = self.steps = 0

    def longest(self) -> int:
        met: set[int] = set()
        for first in self._junction:
            if first not in met:
                met.add(first)
                network = [first]
                for junction in network:
                    for end in self._ends[junction]:
                        if (other := self._junction[end ^ 1]) not in met:
                            met.add(other)
                            network.append(other)
                self._search(network)
        return self._best

    def _search(self, network: list[int]) -> None:
        """By Euler's theorem, a trail leaves out a link for each two odd junctions but its own.

        So with two at most it takes in every link, and otherwise a longest one starts at one.
        """
        links = [end // 2 for junction in network for end in self._ends[junction] if end % 2]
        lengths = [self._lengths[link] for link in links]
        odd = [junction for junction in network if len(self._ends[junction]) % 2]
        is_directed = any(self._is_one_way[link] for link in links)
        self._bound = sum(lengths) - max(0, len(odd) // 2 - 1) * min(lengths)
        if len(odd) <= 2 and not is_directed:
            self._best = max(self._best, self._bound)
        for start in network if is_directed else odd:
            self._extend(start, 0)

    def _extend(self, junction: int, length: int) -> None:
        self._best = max(self._best, length)
        for end in self._ends[junction]:
            link = end // 2
            if self._best >= self._bound:
                return
            if self._is_used[link] or (end % 2 and self._is_one_way[link]):
                continue
            self.steps += 1
            if self.steps > TRAIL_SEARCH_STEPS:
                message = problem(
                    "too-many-trails",
                    "there are too many trails to compare: the search stops after {limit:,} steps",
                    limit=TRAIL_SEARCH_STEPS,
                )
                hint = msg("look at the links of one player at a time")
                raise faults.Fault(self._place, message, hint)
            self._is_used[link] = True
            self._extend(self._junction[end ^ 1], length + self._lengths[link])
            self._is_used[link] = False
