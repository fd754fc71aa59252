"""The fuzzing loop: which game to play next, which to check closely, and when to stop."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from typing import Literal

from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, UsageError
from ruleengine.engine import Game
from ruleengine.i18n import Message, msg, problem
from ruleengine.native.fuzzing.search import Reason
from ruleengine.verify.counterexamples.diagnosis import same_deal
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.plans import Plan, Setup, cut
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.coverage.collector import Coverage
from ruleengine.verify.fuzzing.branch_distance import DistanceSearch
from ruleengine.verify.fuzzing.budget import Budget, Timer
from ruleengine.verify.fuzzing.checker import Checker, Focus
from ruleengine.verify.fuzzing.corpus import Corpus
from ruleengine.verify.fuzzing.executor import Execution, FuzzInput
from ruleengine.verify.fuzzing.loop_share import LoopShare
from ruleengine.verify.fuzzing.native_search import NativeFuzzer
from ruleengine.verify.fuzzing.policies import BiasedPolicy, OutcomeGroups, Policy
from ruleengine.verify.fuzzing.setup_search import SetupSearch
from ruleengine.verify.loops.search import LoopSearch

Stop = Literal["error", "budget", "nothing new"]

_DRY_GAMES = 6_000
"""The search is over when this many games in a row, and half of all, had nothing new."""
_MORE_SETUPS, _ANSWERS_PER_SETUP = 40, 10_000
"""Beyond the corners. Each one has to be compiled, which costs as much as many answers."""
_GAMES_PER_SETUP_SEARCH = 100
_OBJECTS_PER_COLLECTION = 100_000
"""Logs and plans have no cycles, and the collector would spend a tenth of the time on them."""
_COUNTERFACTUALS = 12
_DISTANCE_SHARE = 0.55
_FAST_PER_CHECKED = 6
"""The executor's answers for each one that the checker replays. This shares time about evenly."""
_FAST_PER_CHECKED_BESIDE_C = 0.5
"""C takes over most of the executor's time. A budget of games has no time to share."""


@dataclass
class Report:
    """What was found, what was tried, and why the search stopped."""

    findings: list[Finding] = field(default_factory=list)
    tried: Counter[str] = field(default_factory=Counter)
    setups: list[Setup] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    stopped: Stop = "error"
    notes: list[Message] = field(default_factory=list)
    """Ways in which the search was weaker than it should be."""

    @property
    def ok(self) -> bool:
        return not any(finding.is_error for finding in self.findings)


def verify(
    document: Document,
    seed: int,
    budget: Budget,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
) -> Report:
    """Fuzzes the game until the first error, the end of the budget, or a long run of nothing new.

    Raises `UsageError` for players or options that the game does not allow.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION, *thresholds[1:])
    try:
        return _Fuzzer(document, Setups(document, players, options), seed, budget, lang).run()
    finally:
        gc.set_threshold(*thresholds)


class _Fuzzer:
    def __init__(
        self, document: Document, setups: Setups, seed: int, budget: Budget, lang: str | None
    ) -> None:
        self._setups, self._budget, self._random = setups, budget, Random(seed)
        self._timer = Timer(budget)
        self._checker = Checker(document, setups, lang, self._random, self._timer)
        self._setup_search = SetupSearch(document, setups, seed, budget)
        self._distances = DistanceSearch(self._checker.feedback, self._random)
        self._corpus = Corpus(self._checker.feedback, self._random)
        self._report = Report(tried=self._checker.tried, coverage=self._checker.coverage)
        self._unmet: dict[Place, str] = {}
        self._kinds = OutcomeGroups(())
        self._native = NativeFuzzer(seed, budget, self._timer)
        loops = partial(LoopSearch, document, setups, self._game_of, seed)
        self._loops = LoopShare(loops, budget, self._timer)
        self._setup = setups.usual
        """That of the game in hand."""
        self._games = self._answers = 0
        """Those that the interpreter chose. The report's counts take in C's too."""
        self._owed = 0.0
        """How many answers the checker should have replayed by now."""
        self._progress = self._last_news = 0.0
        """In games, each of which counts for more while the executor has a smaller share."""

    def run(self) -> Report:
        report = self._report
        try:
            self._checker.executor(self._setup)
            program = self._checker.traced[self._setup].game.program
            report.findings += same_deal(program)
            self._unmet = {claim.place: claim.text for claim in program.possible}
            self._kinds = OutcomeGroups(program.tables)
            for start in self._with_finds(self._inputs()):
                self._play(start)
                if stopped := self._reason_to_stop():
                    break
            for start in self._native.last_inputs() if stopped == "budget" else ():
                self._play(start)
                if not report.ok:
                    break
            report.stopped = stopped if stopped and report.ok else "error"
        except UsageError:
            raise
        except DefinitionError as fault:
            when = msg("with {setup}", setup=self._setup.description)
            for found in fault.diagnostics:
                report.findings.append(Finding("load", replace(found, circumstances=when)))
        finally:
            self._native.close()
        report.tried.update(self._native.tried)
        if report.ok or self._loops.combos:
            report.findings += self._loops.stalemates
        report.setups += (s for s in self._setup_search.passed if s not in report.setups)
        if report.ok:
            report.findings += self._impossible()
            report.notes += filter(None, [self._timer.shortfall()])
            report.notes += self._native.notes(report.setups, report.tried["handed_back"])
        return report

    def _play(self, start: FuzzInput) -> None:
        self._setup = start.plan.setup
        execution = self._checker.executor(self._setup).play(start)
        self._distances.add(execution, start.policy)
        self._count(execution, start)
        self._loops.examine(execution, start)
        if not self._loops.combos:
            self._record(execution, start)
        if self._report.ok:
            self._loops.take_turn(self._answers, self._native.is_running)
            self._report.findings[:0] = self._loops.combos

    def _game_of(self, setup: Setup) -> Game:
        self._setup = setup
        self._checker.executor(setup)
        return self._checker.traced[setup].plain

    def _with_finds(self, inputs: Iterator[FuzzInput]) -> Iterator[FuzzInput]:
        """After each of the interpreter's inputs, whatever C hands over."""
        news = 0
        for start in inputs:
            yield start
            yield from self._native.inputs(self._games, self._answers)
            if self._native.news != news:
                news, self._last_news = self._native.news, self._progress

    def _inputs(self) -> Iterator[FuzzInput]:
        """Each boundary set-up once. Then, for ever, a mix of fresh games, set-ups that Hypothesis
        draws, mutations of the corpus and steps of the branch-distance search.
        """
        random, corners = self._random, self._setups.corners()

        def fresh(setup: Setup) -> Plan:
            return Plan(setup, random.getrandbits(32), (), {})

        for setup in corners:
            yield FuzzInput(fresh(setup), Policy(random))
        while True:
            if failing := self._setup_search.advance(self._games):
                yield FuzzInput(failing)
            earned = min(_MORE_SETUPS, self._answers // _ANSWERS_PER_SETUP)
            pool = corners + self._setup_search.passed[:earned]
            for _ in range(_GAMES_PER_SETUP_SEARCH):
                policy = (
                    Policy(random) if random.random() < 0.3 else BiasedPolicy(random, self._kinds)
                )
                new = fresh(random.choice(random.choice((corners[:1], corners, pool))))
                if random.random() < _DISTANCE_SHARE and (
                    target := self._distances.next_input(policy, new)
                ):
                    yield target
                elif self._corpus and random.random() < 0.55:
                    yield self._corpus.mutate(policy)
                else:
                    yield FuzzInput(new, policy)

    def _count(self, execution: Execution, start: FuzzInput) -> None:
        """A game from C has been counted there."""
        report, setup = self._report, execution.plan.setup
        if setup not in report.setups:
            report.setups.append(setup)
            self._native.add(setup, self._checker.traced[setup].game.program)
        if start.find is not None:
            return
        answers = len(execution.plan.picks) - execution.skipped
        report.tried.update(games=1, ended=int(execution.is_over), answers=answers)
        self._games += 1
        self._answers += answers
        is_beside_c = self._native.is_running and self._budget.games is None
        fast = _FAST_PER_CHECKED_BESIDE_C if is_beside_c else _FAST_PER_CHECKED
        self._owed += (answers + 5) / fast
        self._progress += _FAST_PER_CHECKED / fast

    def _record(self, execution: Execution, start: FuzzInput) -> None:
        """Reports an execution's fault or keeps its news, and runs any check now due."""
        report, checker = self._report, self._checker
        if execution.fault is not None:
            self._native.stop()
            report.findings.append(checker.explain(execution))
            return
        if start.find is not None and start.find.reason is Reason.FAULTED:
            # The executor works out no texts, so the fault may lie in one.
            self._check(cut(execution.plan, len(start.plan.picks)), "end")
            if not report.ok:
                return
        if start.find is not None and start.most is None:
            report.tried["handed_back"] += 1
        for place in execution.claims:
            self._unmet.pop(place, None)
        if execution.news:
            self._last_news = self._progress
            self._corpus.add(execution)
        share = 1 if report.tried["twins"] else 6
        if execution.new_way is not None:  # A leak may lie on a new branch, and coverage counts it.
            steps = checker.steps
            self._check(
                replace(execution.plan, picks=execution.plan.picks[: execution.new_way + 4]), "new"
            )
            checker.steps = steps
        if report.ok and checker.steps * share <= self._owed:
            neglected = checker.scheduler.neglected_plan() if self._random.random() < 0.7 else None
            self._check(neglected or execution.plan, "neglected")

    def _check(self, plan: Plan, where: Focus) -> None:
        report, checker = self._report, self._checker
        is_thorough = report.tried["examined"] >= 8 * report.tried["replays"]
        is_thorough &= where != "new" or not report.tried["replays"]
        report.tried["examined"] += 1
        for found in checker.check(plan, _COUNTERFACTUALS, where, is_thorough):
            if found.is_error:
                self._native.stop()
                report.findings.append(checker.shorten(found))
                return
            if all(found.identity != known.identity for known in report.findings):
                report.findings.append(found)

    def _reason_to_stop(self) -> Stop | None:
        budget, games = self._budget, self._progress
        if not self._report.ok:
            return "error"
        if budget.games is not None:
            return "budget" if self._games >= budget.games else None
        if self._timer.ends_search():
            return "budget"
        is_dry = games - self._last_news >= max(_DRY_GAMES, games // 2)
        return "nothing new" if is_dry and not self._unmet and self._native.has_had_a_go else None

    def _impossible(self) -> Iterator[Finding]:
        games = self._report.tried["ended"]
        for place, text in self._unmet.items():
            message = problem(
                "claim-never-true",
                "`{claim}` was not true at the end of any of {games:,} games",
                claim=text,
                games=games,
            )
            hint = msg("if it is only rare, search for longer with `--seconds` or `--games`")
            yield Finding("impossible", Diagnostic(place, message, hint))
