"""Which steps to test for leaks next. One that reads something hidden gets more of the tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ruleengine.diagnostics import Place
from ruleengine.program import instructions as ins
from ruleengine.program.model import Program
from ruleengine.verify.failures import read_by
from ruleengine.verify.plans import Plan
from ruleengine.verify.playthrough import Playthrough

_TELLING = (ins.Say, ins.Ask, ins.Store, ins.Move, ins.End, ins.JumpUnless)
_ANSWERS_PAST_AIM = 4


class Aims:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._aimed: Counter[Place] = Counter()
        self._shares: dict[tuple[Place, type], int] = {}
        self._share_at: dict[Place, int] = {}
        self._examples: dict[Place, list[Plan]] = {}

    def neglected_plan(self) -> Plan | None:
        """A game that stops soon after a step which has had few twins for its share."""
        if not self._examples:
            return None
        examples = self._examples[min(self._examples, key=self._attention)]
        return min(self._random.choices(examples, k=2), key=lambda plan: len(plan.picks))

    def rounds(self, run: Playthrough, count: int, only_new: bool) -> Iterator[int]:
        """Each holds the most neglected step. With `only_new`, a suspect one that had no twin."""
        rounds = self._rounds_by_place(run)
        places = self._random.sample(list(rounds), len(rounds))
        for _ in range(count if places else 0):
            place = min(places, key=self._attention)
            if only_new and (self._aimed[place] > 1 or self._share_at[place] == 1):
                return
            self._aimed[place] += 1
            yield min(self._random.choices(rounds[place], k=2))

    def _attention(self, place: Place) -> float:
        return (self._aimed[place] + 1) / self._share_at[place]

    def _rounds_by_place(self, run: Playthrough) -> dict[Place, list[int]]:
        machine, by_pc = run.stage.game.machine, dict[int, list[int]]()
        for number, each in enumerate(run.rounds):
            for pc in dict.fromkeys(run.trace[each.start : each.end]):
                by_pc.setdefault(pc, []).append(number)
        rounds: dict[Place, list[int]] = {}
        for pc, numbers in by_pc.items():
            if isinstance(step := machine.instruction(pc), _TELLING):
                rounds.setdefault(step.place, []).extend(numbers)
                if (kind := (step.place, type(step))) not in self._shares:
                    share = self._shares[kind] = _share(machine.program, step)
                    self._share_at[step.place] = max(share, self._share_at.get(step.place, 1))
        self._keep_examples(run, rounds)
        return rounds

    def _keep_examples(self, run: Playthrough, rounds: dict[Place, list[int]]) -> None:
        given = [0]
        for each in run.rounds:
            given.append(given[-1] + len(each.asked))
        for place, numbers in rounds.items():
            picks = run.plan.picks[: given[self._random.choice(numbers) + 1] + _ANSWERS_PAST_AIM]
            others = [p for p in self._examples.get(place, ()) if p.chance is not run.plan.chance]
            self._examples[place] = [*others[-5:], replace(run.plan, picks=picks)]


def _share(program: Program, step: ins.Instruction) -> int:
    if all(family.seen_by == "everyone" for family, _ in read_by(program, step, set())):
        return 1
    return 16 if isinstance(step, ins.Say | ins.Ask) else 4
