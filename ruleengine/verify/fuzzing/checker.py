"""The fuzzer's slow checks of one game, and the shrinking of a game that fails."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Literal

from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError, Diagnostic
from ruleengine.engine import RuleFault
from ruleengine.engine.lowlevel import OutOfWork
from ruleengine.i18n import msg
from ruleengine.language import Compiler
from ruleengine.loading import game_of
from ruleengine.program.limits import ANSWERS_PER_GAME
from ruleengine.verify.counterexamples.diagnosis import endless, failed_rule
from ruleengine.verify.counterexamples.findings import Finding, record, story
from ruleengine.verify.counterexamples.plans import Plan, Setup, cut
from ruleengine.verify.counterexamples.playthrough import Playthrough, TracedGame
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.counterexamples.shrinking import shrink
from ruleengine.verify.coverage.collector import Coverage
from ruleengine.verify.fuzzing.budget import Timer
from ruleengine.verify.fuzzing.engine_checks import check_engine
from ruleengine.verify.fuzzing.executor import Execution, Executor, FuzzInput
from ruleengine.verify.fuzzing.feedback import Feedback
from ruleengine.verify.fuzzing.policies import Policy
from ruleengine.verify.leaks.comparison import Comparison, NeedsTrace
from ruleengine.verify.leaks.counterfactuals import Counterfactual, Counterfactuals
from ruleengine.verify.leaks.scheduler import LeakScheduler
from ruleengine.verify.watchable import watchable_program

Focus = Literal["neglected", "new", "end"]
"""Which steps are tested for leaks: those tested least, those never tested, or the last."""

_SHRINKING_EFFORT = 20_000
_HORIZON = 3_000
"""In a game known to be endless, this many random answers show that a position is stuck."""


class Checker:
    """Holds each set-up's compiled game, with the feedback and coverage shared by them all."""

    def __init__(
        self, document: Document, setups: Setups, lang: str | None, random: Random, timer: Timer
    ) -> None:
        self._timer = timer
        self._document, self._setups, self._lang, self._random = document, setups, lang, random
        self.feedback, self.coverage = Feedback(), Coverage()
        self.traced: dict[Setup, TracedGame] = {}
        self._executors: dict[Setup, Executor] = {}
        self.tried: Counter[str] = Counter()
        self.scheduler = LeakScheduler(random)
        self.steps = 0
        """How many answers `check` has replayed. Each costs many of an executor's."""

    def executor(self, setup: Setup) -> Executor:
        """The fast player for that set-up. Raises `DefinitionError` if it does not load."""
        if setup not in self._executors:
            compiler = Compiler(self._document, setup.players, dict(setup.options))
            game = game_of(self._document, watchable_program(compiler), self._lang)
            self.traced[setup] = TracedGame(game, self.coverage.watcher(game.program))
            self._executors[setup] = Executor(game.program, self.feedback)
        return self._executors[setup]

    def check(
        self, plan: Plan, counterfactuals: int, where: Focus, is_thorough: bool = False
    ) -> Iterator[Finding]:
        """Replays the plan with full tracking, and tests it for leaks against counterfactuals.

        If `is_thorough`, it tests the engine's promises too. The caller should stop at the first
        error.
        """
        is_late = self._timer.ends_shrinking if where == "end" else self._timer.ends_search
        run = Playthrough(self.traced[plan.setup], plan).follow()
        self.steps += 2 * len(plan.picks) + 5
        if run.fault is not None:
            yield failed_rule(run)
            return
        try:
            for asked in self._random.choice(run.rounds).asked[:1]:
                asked.state.view(asked.seat)
            for seat in run.state.to_act if where == "end" else ():
                run.state.view(seat)
            ending = (max(0, len(run.rounds) - 1 - n % 2) for n in range(counterfactuals))
            maker = Counterfactuals(run)
            for focus in (
                ending
                if where == "end"
                else self.scheduler.rounds(run, counterfactuals, where == "new")
            ):
                if is_late():
                    return
                seed = self._random.getrandbits(32)
                try:
                    yield from self._compare(run, maker.start(focus, seed, False), focus)
                except NeedsTrace:
                    yield from self._compare(run, maker.start(focus, seed, True), focus)
            if is_thorough and not is_late():
                self.tried["replays"] += 1
                self.steps += 3 * len(plan.picks) + 10
                if found := check_engine(run, self._random):
                    yield found
        except RuleFault as fault:  # In a prompt or a `show`, which only a view works out.
            told = story(run.traced.game, run.state.position.log)
            yield Finding("rule", fault.diagnostics[0], plan, told, records=[record(run)])

    def _compare(
        self, run: Playthrough, counterfactual: Counterfactual | None, focus: int
    ) -> Iterator[Finding]:
        if counterfactual is not None:
            self.tried["twins"] += 1
            yield from Comparison(self._document, run, counterfactual).findings(focus)
            self.steps += sum(len(each.asked) for each in counterfactual.run.rounds) + 20

    def explain(self, execution: Execution) -> Finding:
        """The finding for an execution that met a fault, with its game shrunk."""
        fault, plan = execution.fault, execution.plan
        assert fault is not None
        if len(plan.picks) > ANSWERS_PER_GAME:
            return self._endless(execution)

        def fails(edit: Plan) -> Plan | None:
            again = self._replay(edit)
            is_same = again and again.fault and again.fault.place == fault.place
            return again.plan if again and is_same else None

        effort = _SHRINKING_EFFORT // (25 if isinstance(fault, OutOfWork) else 1)
        plan = shrink(plan, self._setups, fails, effort, self._timer.ends_shrinking)
        run = Playthrough(self.traced[plan.setup], plan).follow()
        if run.fault is None:  # A claim under `possible` failed, after the game.
            told = story(run.traced.game, run.state.position.log)
            found = Diagnostic(fault.place, fault.message, fault.hint, "error", msg("at the end"))
            return Finding("rule", found, plan, told, records=[record(run)])
        return failed_rule(run)

    def shorten(self, found: Finding) -> Finding:
        """The same finding of `check`, in the shortest game found that still shows it."""
        best = found

        def fails(edit: Plan) -> Plan | None:
            nonlocal best
            if (execution := self._replay(edit)) is None or (execution.fault and not is_rule):
                return None
            for again in self.check(execution.plan, 4, "end"):
                if again.identity == found.identity and again.plan and best.plan:
                    if len(again.plan.picks) <= len(best.plan.picks):
                        best = again
                    return again.plan
            return None

        is_rule = found.kind != "leak"
        if found.plan is not None and found.kind != "engine":
            shrink(
                found.plan, self._setups, fails, _SHRINKING_EFFORT // 10, self._timer.ends_shrinking
            )
        return best

    def _replay(self, plan: Plan) -> Execution | None:
        try:
            return self.executor(plan.setup).play(FuzzInput(plan))
        except DefinitionError:
            return None

    def _endless(self, execution: Execution) -> Finding:
        """Bisects for the first position from which random play does not end the game."""
        plan = execution.plan
        executor, low, high = self.executor(plan.setup), 0, _HORIZON

        def can_end(answers: int, tries: int, horizon: int) -> bool:
            start = FuzzInput(
                cut(plan, answers), Policy(self._random), answers + horizon, (execution, answers)
            )
            return any(executor.play(start).is_over for _ in range(tries))

        is_late = self._timer.ends_shrinking
        while low < high and not is_late():
            middle = (low + high) // 2
            if can_end(middle, 2, _HORIZON):
                low = middle + 1
            else:
                high = middle
        # An end may only be unlikely.
        while high < _HORIZON and not is_late() and can_end(high, 40, _HORIZON // 20):
            high += 1
        plan = replace(plan, picks=plan.picks[: high + 1000])
        return endless(self.traced[plan.setup], plan, high)
