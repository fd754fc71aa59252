"""Hill climbing on branch distance, to make a comparison give the result that it never has.

The distance is the difference between the two sides, such as a divisor and 0. For each distance, a
target keeps the game that reached it in the fewest answers (a Pareto front), and the search plays
on from one of those. An early approach leaves more of the game in which to get nearer.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from ruleengine.verify.counterexamples.plans import Plan
from ruleengine.verify.fuzzing.executor import Execution, FuzzInput, branch_off, with_another_answer
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.policies import BiasedPolicy, Policy

_PATIENCE = 12
"""After this many games with no gain, a target gets half its share."""
_FATAL_SHARE = 3
_MOST_GAINS = 5


class _Approach(NamedTuple):
    execution: Execution
    answers: int
    policy: Policy | None


@dataclass
class _Target:
    """A comparison that has had only one result, and the best approaches to the other."""

    share: int
    routes: dict[int, dict[int, _Approach]] = field(default_factory=dict)
    """By player count, and then by distance."""
    nearest: int | None = None
    gains: int = 0
    stale: int = 0

    @property
    def weight(self) -> float:
        """Its share of the inputs. It grows with past gains, and falls while none are made."""
        return self.share * (min(self.gains, _MOST_GAINS) - 0.8) ** 2 / (1 + self.stale / _PATIENCE)

    def add(self, gap: int, new: _Approach) -> None:
        if self.nearest is None or gap < self.nearest:
            self.nearest, self.gains, self.stale = gap, self.gains + 1, 0
        route = self.routes.setdefault(new.execution.plan.setup.players, {})
        if any(g <= gap and old.answers < new.answers for g, old in route.items()):
            return
        for beaten in [g for g, old in route.items() if g >= gap and old.answers >= new.answers]:
            del route[beaten]
        route[gap] = new


class DistanceSearch:
    def __init__(self, feedback: Feedback, random: Random) -> None:
        self._feedback, self._random = feedback, random
        self._open: dict[Hashable, _Target] = {}

    def add(self, execution: Execution, policy: Policy | None) -> None:
        for site, gap, answers in execution.approaches:
            share = _FATAL_SHARE if site in self._feedback.fatal else 1
            gains = _MOST_GAINS if site in self._feedback.told else 0
            target = self._open.setdefault(site, _Target(share, gains=gains))
            target.add(gap, _Approach(execution, answers, policy))

    def next_input(self, policy: Policy, fresh: Plan) -> FuzzInput | None:
        """An input aimed at one target, or `None` if every comparison has gone both ways.

        It mostly plays on with the biases that made the approach, and otherwise by `policy`. Now
        and then it starts over with `fresh`, whose set-up may have an easier route.
        """
        random, is_open = self._random, self._feedback.is_one_sided
        self._open = {site: target for site, target in self._open.items() if is_open(site)}
        if not self._open:
            return None
        [site] = random.choices(list(self._open), [c.weight for c in self._open.values()])
        target = self._open[site]
        target.stale += 1
        routes = list(target.routes.values())
        route = min(random.choices(routes, k=3), key=min)
        gaps = sorted(route)
        execution, answers, habits = route[gaps[int(random.random() ** 1.5 * len(gaps))]]
        if isinstance(habits, BiasedPolicy) and random.random() < 0.75:
            policy = habits.varied()
        how = random.random()
        if how < 0.15:
            return FuzzInput(fresh, policy, watched=site)
        # Each order of size is as likely, from one answer back to the whole game.
        earlier = max(0, answers - int((answers + 1) ** random.random()))
        if how < 0.45 and answers:
            return with_another_answer(execution, random.randrange(answers), answers, policy, site)
        is_stuck = answers == len(execution.plan.picks) and execution.is_over
        return branch_off(execution, earlier if how < 0.75 or is_stuck else answers, policy, site)
