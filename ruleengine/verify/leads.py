"""The games in which something new happened, and new games made from them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from ruleengine.verify.plans import Pick, Plan
from ruleengine.verify.probes import Novelty
from ruleengine.verify.scouting import Trip

_LEADS_PER_GAME = 4


@dataclass
class _Lead:
    plan: Plan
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
        self._all += [_Lead(trip.plan, at) for at in trip.news[-_LEADS_PER_GAME:]]
        for site, at in trip.nearer.items():
            self._near_misses[site] = _Lead(trip.plan, at)

    def follow(self) -> Plan:
        """The start of a game: a lead's, cut at or before its news, or with one thing changed."""
        random, lead = self._random, self._choose()
        lead.uses += 1
        plan, how = lead.plan, random.random()
        if how < 0.7:
            back = 0 if how < 0.3 else int(random.expovariate(random.choice((1, 0.2)))) + 1
            return _cut(plan, max(0, lead.answers - back))
        plan = _cut(plan, lead.answers)
        if plan.chance and (how < 0.88 or not plan.picks):
            dropped = random.choices(list(plan.chance), k=random.choice((1, 1, 2, 4)))
            return replace(plan, chance={d: o for d, o in plan.chance.items() if d not in dropped})
        picks = list(plan.picks)
        if picks:
            picks[random.randrange(len(picks))] = Pick(random.getrandbits(16))
        return replace(plan, picks=picks)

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


def _cut(plan: Plan, answers: int) -> Plan:
    draws = plan.marks[answers] if answers < len(plan.marks) else len(plan.chance)
    return Plan(
        plan.setup, plan.seed, plan.picks[:answers], dict(islice(plan.chance.items(), draws))
    )
