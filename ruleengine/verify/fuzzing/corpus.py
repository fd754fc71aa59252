"""The fuzzer's corpus: the games in which something new happened, and mutations of them."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from random import Random

from ruleengine.verify.counterexamples.plans import cut
from ruleengine.verify.fuzzing.executor import Execution, FuzzInput, branch_off, with_another_answer
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.policies import Policy

_ENTRIES_PER_GAME = 4


@dataclass
class _Entry:
    execution: Execution
    answers: int
    """How many had been given when the new thing had happened."""
    uses: int = 0


class Corpus:
    def __init__(self, feedback: Feedback, random: Random) -> None:
        self._feedback, self._random = feedback, random
        self._all: list[_Entry] = []
        self._near_misses: dict[Hashable, _Entry] = {}

    def __bool__(self) -> bool:
        return bool(self._all)

    def add(self, execution: Execution) -> None:
        self._all += [_Entry(execution, at) for at in execution.news[-_ENTRIES_PER_GAME:]]
        for site, _, at in execution.approaches:
            self._near_misses[site] = _Entry(execution, at)

    def mutate(self, policy: Policy) -> FuzzInput:
        """An input made from one entry: cut at or before its news, or with one answer or a few
        draws changed.
        """
        random, entry = self._random, self._choose()
        entry.uses += 1
        plan, how = entry.execution.plan, random.random()
        if how < 0.7:
            back = 0 if how < 0.3 else int(random.expovariate(random.choice((1, 0.2)))) + 1
            return branch_off(entry.execution, max(0, entry.answers - back), policy)
        plan = cut(plan, entry.answers)
        if plan.picks and (how > 0.88 or not plan.chance):
            at = random.randrange(entry.answers)
            return with_another_answer(entry.execution, at, entry.answers, policy)
        draws = list(plan.chance)
        dropped = random.choices(draws, k=random.choice((1, 1, 2, 4))) if draws else []
        kept = {draw: outcome for draw, outcome in plan.chance.items() if draw not in dropped}
        return FuzzInput(replace(plan, chance=kept), policy)

    def _choose(self) -> _Entry:
        """Tournament selection of the least used entry, so that new entries are tried first."""
        random, pool = self._random, self._all
        if random.random() < 0.5:
            is_open = self._feedback.is_one_sided
            self._near_misses = {s: entry for s, entry in self._near_misses.items() if is_open(s)}
            pool = list(self._near_misses.values()) or pool
        elif random.random() < 0.5:
            pool = pool[-20:]
        return min(random.choices(pool, k=3), key=lambda entry: entry.uses)
