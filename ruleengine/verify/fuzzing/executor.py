"""Plays the fuzzer's inputs fast, on an instrumented program with no knowledge tracked."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.engine import Draw
from ruleengine.engine.lowlevel import Fault, Machine, Position
from ruleengine.native.fuzzing.search import Find
from ruleengine.program.ir.model import Program
from ruleengine.verify.counterexamples.plans import Pick, Plan, cut, key
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.instrumentation import instrumented
from ruleengine.verify.fuzzing.policies import Policy

BIASED_ANSWERS = 500
"""After this many, play is uniform, so that players who stall do not make a game endless."""
_ANSWERS_PER_SNAPSHOT = 12


@dataclass
class Execution:
    """The result of playing one input."""

    plan: Plan
    """Exactly what happened."""
    fault: Fault | None = None
    is_over: bool = False
    claims: list[Place] = field(default_factory=list)
    """Those of `possible` that came true."""
    news: list[int] = field(default_factory=list)
    """After how many answers each new thing had happened."""
    approaches: list[tuple[Hashable, int, int]] = field(default_factory=list)
    """A comparison, how near it came to its other result, and after how many answers."""
    new_way: int | None = None
    """After how many answers the last new branch had been taken."""
    snapshots: list[Position] = field(default_factory=list)
    """Copies of the position at regular intervals, from which other games can go on."""
    skipped: int = 0
    """The answers that it took over from another execution, without playing them."""


class FuzzInput(NamedTuple):
    """A game to play: a plan to follow, and a policy for whatever the plan leaves open."""

    plan: Plan
    policy: Policy | None = None
    """Fills the plan's gaps and plays on, up to `most` answers in all."""
    most: int | None = None
    after: tuple[Execution, int] | None = None
    """An execution that began exactly as the plan does, and for how many answers."""
    watched: Hashable = None
    """The comparison whose branch distance it tries to lower."""
    find: Find | None = None
    """The game as C played it, if it comes from there. Its draws go before the policy's."""


def branch_off(
    execution: Execution, answers: int, policy: Policy, watched: Hashable = None
) -> FuzzInput:
    """An input that repeats the execution's first `answers`, and then plays on by the policy.

    Most such inputs stop after a short way, so that a long game costs little more than a short one.
    """
    further = policy.random.choice((30, 60, 120, None))
    return FuzzInput(
        cut(execution.plan, answers),
        policy,
        further and answers + further,
        (execution, answers),
        watched,
    )


def with_another_answer(
    execution: Execution, at: int, answers: int, policy: Policy, watched: Hashable = None
) -> FuzzInput:
    """As `branch_off`, but one earlier answer is changed. The rest are kept where they fit."""
    start = branch_off(execution, answers, policy, watched)
    picks = list(start.plan.picks)
    picks[at] = Pick(policy.random.getrandbits(16))
    return start._replace(plan=replace(start.plan, picks=picks), after=(execution, at))


class _Chance:
    def __init__(self, plan: Plan, policy: Policy | None, find: Find | None) -> None:
        self.planned, self.policy = plan.chance, policy
        self.indexes = find.draws if find else {}
        self.given: dict[Draw, str] = {}

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        draw = key(draw) if draw.number else draw
        outcome = self.given.get(draw) or self.planned.get(draw)
        if outcome is None or outcome not in outcomes:
            if self.policy is None:
                return None
            if self.indexes and draw in self.indexes:
                outcome = outcomes[self.indexes[draw] % len(outcomes)]
            else:
                outcome = self.policy.outcome(draw.stream, outcomes)
        self.given[draw] = outcome
        return outcome


class Executor:
    def __init__(self, program: Program, feedback: Feedback) -> None:
        self._machine, self._feedback = Machine(instrumented(program, feedback)), feedback
        self._sizes: set[tuple[int, int]] = set()
        self._branches: set[tuple[int, int]] = set()

    def play(self, start: FuzzInput) -> Execution:
        """Plays one input, from a snapshot if it has one. A fault is returned, never raised."""
        plan, policy, most, after, watched, find = start
        machine, feedback, chance = self._machine, self._feedback, _Chance(plan, policy, find)
        picks: list[Pick] = []
        marks: list[int] = []
        execution = Execution(Plan(plan.setup, plan.seed, picks, chance.given, marks))
        planned, limit = len(plan.picks), most if policy else len(plan.picks)
        notice = partial(self._notice, execution)
        count, ways = feedback.count, feedback.ways
        feedback.watch(watched)
        try:
            if after is not None and (
                snapshots := after[0].snapshots[: after[1] // _ANSWERS_PER_SNAPSHOT]
            ):
                model = after[0].plan
                execution.snapshots, execution.skipped = (
                    snapshots,
                    len(snapshots) * _ANSWERS_PER_SNAPSHOT,
                )
                picks += model.picks[: execution.skipped]
                marks += model.marks[: execution.skipped]
                drawn = model.marks[execution.skipped]
                chance.given.update(islice(model.chance.items(), drawn))
                position = snapshots[-1].clone()
                for each in position.with_forks():
                    each.oracle = chance
            else:
                position = machine.new_position(plan.seed, False, chance)
                machine.enter(position, machine.program.main)
            while position.outcome is None and len(picks) != limit:
                if not self._sizes.issuperset(enumerate(map(len, position.zones))):
                    self._note_sizes(position)
                if feedback.count != count or feedback.nearer:
                    count, ways = notice(count, ways)
                seat = position.waiting()[0]
                thread, done = position.thread(seat), len(picks)
                answers = thread.answers or ()
                if done == (len(execution.snapshots) + 1) * _ANSWERS_PER_SNAPSHOT:
                    execution.snapshots.append(position.clone())
                if done < planned or policy is None:
                    index = plan.picks[done].among(answers)
                else:
                    if done >= BIASED_ANSWERS and type(policy) is not Policy:
                        policy = chance.policy = Policy(policy.random)
                    index = policy.pick(seat, thread.pc, answers)
                if (branch := (thread.pc, answers[index][0])) not in self._branches:
                    self._branches.add(branch)
                    feedback.way(machine.instruction(thread.pc).place, (branch[1],))
                picks.append(Pick(index, answers[index]))
                marks.append(len(chance.given))
                machine.answer(position, seat, index)
            if position.outcome is not None:
                execution.is_over = True
                execution.claims = [
                    claim.place
                    for claim in machine.program.possible
                    if claim.ending in (None, position.outcome.ending)
                    and machine.read(position, claim.routine)
                ]
        except Fault as fault:
            execution.fault = fault
        notice(count, ways)
        return execution

    def _note_sizes(self, position: Position) -> None:
        for zone, size in sorted(set(enumerate(map(len, position.zones))) - self._sizes):
            self._sizes.add((zone, size))
            self._feedback.value(position.layout.zone_family[zone].name, size)

    def _notice(self, execution: Execution, count: int, ways: int) -> tuple[int, int]:
        feedback, done = self._feedback, len(execution.plan.picks)
        if feedback.count != count:
            execution.news.append(done)
        if feedback.ways != ways:
            execution.new_way = done
        execution.approaches += [(site, gap, done) for site, gap in feedback.nearer.items()]
        feedback.nearer.clear()
        return feedback.count, feedback.ways
