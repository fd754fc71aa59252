"""The games in which something new happened, and new games made from them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from random import Random

from ruleengine.verify.plans import cut
from ruleengine.verify.search.probes import Novelty
from ruleengine.verify.search.scouting import Start, Trip, branch_off, with_another_answer
from ruleengine.verify.search.styles import Style

_LEADS_PER_GAME = 4


@dataclass
class _Lead:
    trip: Trip
    answers: int
    """How many had been given when the new thing had happened."""
    uses: int = 0


class Leads:
    def __init__(self, novelty: Novelty, random: Random) -> None:
        self._novelty, self._random = novelty, random
        self._all: list[_Lead] = []
        self._near_misses: dict[Hashable, _Lead] = {}

    def __bool__(self) -> bool:
        return bool(self._all)

    def add(self, trip: Trip) -> None:
        self._all += [_Lead(trip, at) for at in trip.news[-_LEADS_PER_GAME:]]
        for site, _, at in trip.approaches:
            self._near_misses[site] = _Lead(trip, at)

    def follow(self, style: Style) -> Start:
        """The start of a game: a lead's, cut at or before its news, or with one thing changed."""
        random, lead = self._random, self._choose()
        lead.uses += 1
        plan, how = lead.trip.plan, random.random()
        if how < 0.7:
            back = 0 if how < 0.3 else int(random.expovariate(random.choice((1, 0.2)))) + 1
            return branch_off(lead.trip, max(0, lead.answers - back), style)
        plan = cut(plan, lead.answers)
        if plan.picks and (how > 0.88 or not plan.chance):
            at = random.randrange(lead.answers)
            return with_another_answer(lead.trip, at, lead.answers, style)
        draws = list(plan.chance)
        dropped = random.choices(draws, k=random.choice((1, 1, 2, 4))) if draws else []
        kept = {draw: outcome for draw, outcome in plan.chance.items() if draw not in dropped}
        return Start(replace(plan, chance=kept), style)

    def _choose(self) -> _Lead:
        """The least used of a few, so that fresh leads get their turn first."""
        random, pool = self._random, self._all
        if random.random() < 0.5:
            is_open = self._novelty.is_one_sided
            self._near_misses = {s: lead for s, lead in self._near_misses.items() if is_open(s)}
            pool = list(self._near_misses.values()) or pool
        elif random.random() < 0.5:
            pool = pool[-20:]
        return min(random.choices(pool, k=3), key=lambda lead: lead.uses)
