"""Climbs towards the result that a comparison has never had, such as a divisor of 0.

For each distance from that result, a climb keeps the game that got there in the fewest answers,
and plays on from one of those. An early foothold leaves more of the game in which to go further.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ruleengine.verify.plans import Plan
from ruleengine.verify.search.probes import Novelty
from ruleengine.verify.search.scouting import Start, Trip, branch_off, with_another_answer
from ruleengine.verify.search.styles import Habits, Style

_PATIENCE = 12
"""After this many games with no gain, a climb gets half its share."""
_FATAL_SHARE = 3
_MOST_GAINS = 5


class _Foothold(NamedTuple):
    trip: Trip
    answers: int
    style: Style | None


@dataclass
class _Climb:
    share: int
    routes: dict[int, dict[int, _Foothold]] = field(default_factory=dict)
    """By player count, and then by distance."""
    nearest: int | None = None
    gains: int = 0
    stale: int = 0

    @property
    def weight(self) -> float:
        """A distance that has never changed is unlikely to."""
        return self.share * (min(self.gains, _MOST_GAINS) - 0.8) ** 2 / (1 + self.stale / _PATIENCE)

    def add(self, gap: int, new: _Foothold) -> None:
        if self.nearest is None or gap < self.nearest:
            self.nearest, self.gains, self.stale = gap, self.gains + 1, 0
        route = self.routes.setdefault(new.trip.plan.setup.players, {})
        if any(g <= gap and old.answers < new.answers for g, old in route.items()):
            return
        for beaten in [g for g, old in route.items() if g >= gap and old.answers >= new.answers]:
            del route[beaten]
        route[gap] = new


class Climbs:
    def __init__(self, novelty: Novelty, random: Random) -> None:
        self._novelty, self._random = novelty, random
        self._open: dict[Hashable, _Climb] = {}

    def add(self, trip: Trip, style: Style | None) -> None:
        for site, gap, answers in trip.approaches:
            share = _FATAL_SHARE if site in self._novelty.fatal else 1
            gains = _MOST_GAINS if site in self._novelty.told else 0
            climb = self._open.setdefault(site, _Climb(share, gains=gains))
            climb.add(gap, _Foothold(trip, answers, style))

    def follow(self, style: Style, fresh: Plan) -> Start | None:
        """Mostly plays on with the habits that reached the foothold, and otherwise in `style`.

        Now and then it starts over with `fresh`, whose set-up may have an easier route.
        """
        random, is_open = self._random, self._novelty.is_one_sided
        self._open = {site: climb for site, climb in self._open.items() if is_open(site)}
        if not self._open:
            return None
        [site] = random.choices(list(self._open), [c.weight for c in self._open.values()])
        climb = self._open[site]
        climb.stale += 1
        routes = list(climb.routes.values())
        route = min(random.choices(routes, k=3), key=min)
        gaps = sorted(route)
        trip, answers, habits = route[gaps[int(random.random() ** 1.5 * len(gaps))]]
        if isinstance(habits, Habits) and random.random() < 0.75:
            style = habits.varied()
        how = random.random()
        if how < 0.15:
            return Start(fresh, style, watched=site)
        # Each order of size is as likely, from one answer back to the whole game.
        earlier = max(0, answers - int((answers + 1) ** random.random()))
        if how < 0.45 and answers:
            return with_another_answer(trip, random.randrange(answers), answers, style, site)
        is_stuck = answers == len(trip.plan.picks) and trip.is_over
        return branch_off(trip, earlier if how < 0.75 or is_stuck else answers, style, site)
