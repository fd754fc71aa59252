"""Chooses which steps to test for leaks. One that reads something hidden gets more tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from ruleengine.diagnostics import Place
from ruleengine.engine import IllegalAction, RuleFault, State, Wording, shortlist
from ruleengine.engine.lowlevel import Machine, events, narration
from ruleengine.program.ir import instructions as ins
from ruleengine.verify.counterexamples.plans import Plan
from ruleengine.verify.counterexamples.playthrough import Playthrough, Round
from ruleengine.verify.leaks.suspects import Suspects

_TELLING = (ins.Say, ins.Ask, ins.Store, ins.Move, ins.End, ins.JumpUnless)
_ANSWERS_PAST_STEP = 4
_TOP_SHARE, _CHASED_SHARE = 64, 16
"""A card game has many steps that may tell a secret. They must not crowd out one that names it."""
_MOST_CHASES, _TESTS_PER_CHASE = 3, 20


class LeakScheduler:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._tested: Counter[Place] = Counter()
        self._sampled: Counter[Place] = Counter()
        self._chased: Counter[Place] = Counter()
        self._shares: dict[tuple[Place, type], int] = {}
        self._share_at: dict[Place, int] = {}
        self._examples: dict[Place, list[Plan]] = {}

    def neglected_plan(self) -> Plan | None:
        """A game that stops soon after the step that has had fewest tests for its share."""
        if not self._examples:
            return None
        examples = self._examples[min(self._examples, key=self._attention)]
        return min(self._random.choices(examples, k=2), key=lambda plan: len(plan.picks))

    def rounds(self, run: Playthrough, count: int, only_new: bool) -> Iterator[int]:
        """The numbers of about `count` rounds to test, each holding the least tested step.

        With `only_new`, it stops unless that step reads a secret and has hardly been tested.
        """
        rounds = self._rounds_by_place(run)
        places = self._random.sample(list(rounds), len(rounds))
        for place in places:
            if self._share_at[place] >= _CHASED_SHARE and self._chased[place] < _MOST_CHASES:
                yield from self._chase(run, place, rounds[place])
        for _ in range(count if places else 0):
            place = min(places, key=self._attention)
            if only_new and (self._tested[place] > 1 or self._share_at[place] == 1):
                return
            self._tested[place] += 1
            yield min(self._random.choices(rounds[place], k=2))

    def _chase(self, run: Playthrough, place: Place, numbers: list[int]) -> Iterator[int]:
        """Repeats a round in which a sample shows a difference, so that it gets many tests.

        A sample replays one round, and so is a cheap filter. A counterfactual replays the whole
        game.
        """
        tries = 8 if self._sampled[place] < 24 else 1
        self._sampled[place] += tries
        for number in sorted(self._random.choices(numbers, k=tries)):
            if _differs_in_a_sample(run.rounds[number], self._random):
                self._chased[place] += 1
                yield from [number] * _TESTS_PER_CHASE
                return

    def _attention(self, place: Place) -> float:
        return (self._tested[place] + 1) / self._share_at[place]

    def _rounds_by_place(self, run: Playthrough) -> dict[Place, list[int]]:
        machine, by_pc = run.traced.game.machine, dict[int, list[int]]()
        for number, each in enumerate(run.rounds):
            for pc in dict.fromkeys(run.trace[each.start : each.end]):
                by_pc.setdefault(pc, []).append(number)
        rounds: dict[Place, list[int]] = {}
        suspects = None
        for pc, numbers in by_pc.items():
            if isinstance(step := machine.instruction(pc), _TELLING):
                rounds.setdefault(step.place, []).extend(numbers)
                if (kind := (step.place, type(step))) not in self._shares:
                    suspects = suspects or Suspects(machine.program)
                    share = self._shares[kind] = _share(suspects, machine, pc)
                    self._share_at[step.place] = max(share, self._share_at.get(step.place, 1))
        self._keep_examples(run, rounds)
        return rounds

    def _keep_examples(self, run: Playthrough, rounds: dict[Place, list[int]]) -> None:
        given = [0]
        for each in run.rounds:
            given.append(given[-1] + len(each.asked))
        for place, numbers in rounds.items():
            picks = run.plan.picks[: given[self._random.choice(numbers) + 1] + _ANSWERS_PAST_STEP]
            others = [p for p in self._examples.get(place, ()) if p.chance is not run.plan.chance]
            self._examples[place] = [*others[-5:], replace(run.plan, picks=picks)]


def _share(suspects: Suspects, machine: Machine, pc: int) -> int:
    """The weight of the instruction: highest if it may put a secret into words or a question."""
    step, routine = machine.instruction(pc), machine.routine_at[pc]
    at = pc - machine.entries[routine]
    is_prime = suspects.is_prime_suspect(routine, at, step)
    if is_prime and isinstance(step, ins.Say | ins.Ask):
        return _TOP_SHARE
    if suspects.may_tell_secret(routine, at, step):
        return _CHASED_SHARE
    return 4 if is_prime else 1


def _differs_in_a_sample(each: Round, random: Random) -> bool:
    """Whether, with other secrets, the round shows the same but tells or offers something else."""
    if len(each.asked) != 1 or each.after is None or each.after.is_over:
        return False
    [asked], seat = each.asked, each.after.to_act[0]
    try:
        other = asked.state.sample(seat, random.getrandbits(32))
        log = other.position.log
        other.apply(asked.seat, asked.legal[asked.chosen].key)
    except (IllegalAction, RuleFault):
        return False
    ours = _observed(each.after, seat, each.events)
    theirs = _observed(other, seat, events.since(other.position.log, log))
    return ours[0] == theirs[0] and ours[1] != theirs[1]


def _observed(state: State, seat: int, happened: list[events.Event]) -> tuple[object, object]:
    """What the seat was shown, and what it was told and offered."""
    wording = Wording(state.game.program, state.game.lang, 1 << seat)
    shown: list[object] = []
    told: list[object] = []
    for event in happened:
        if event.audience >> seat & 1:
            is_narration = isinstance(event, events.Said) and not event.step.announced
            (told if is_narration else shown).append(narration.event_data(event, wording))
    return shown, (told, [action.key for action in shortlist(state, seat)])
