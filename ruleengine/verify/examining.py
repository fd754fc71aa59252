"""Looks closely at one game, and explains what is wrong with it."""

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
from ruleengine.loading import build
from ruleengine.program.limits import ANSWERS_PER_GAME
from ruleengine.verify.coverage import Coverage
from ruleengine.verify.failures import endless, failed_rule
from ruleengine.verify.findings import Finding, record, story
from ruleengine.verify.plans import Plan, Setup, cut
from ruleengine.verify.playthrough import Playthrough, Stage
from ruleengine.verify.search.aims import Aims
from ruleengine.verify.search.budgets import Timer
from ruleengine.verify.search.probes import Novelty
from ruleengine.verify.search.scouting import Scout, Start, Trip
from ruleengine.verify.search.setups import Setups
from ruleengine.verify.search.styles import Style
from ruleengine.verify.secrets.leaks import Comparison, NeedsTrace
from ruleengine.verify.secrets.twins import Twin, Twins
from ruleengine.verify.shrinking import shrink
from ruleengine.verify.soundness import unsound

Aim = Literal["neglected", "new", "end"]
"""The steps at which twins are aimed."""

_SHRINKING_EFFORT = 20_000
_HORIZON = 3_000
"""In a game known to be endless, this many random answers show that a position is stuck."""


class Examiner:
    def __init__(
        self, document: Document, setups: Setups, lang: str | None, random: Random, timer: Timer
    ) -> None:
        self._timer = timer
        self._document, self._setups, self._lang, self._random = document, setups, lang, random
        self.novelty, self.coverage = Novelty(), Coverage()
        self.stages: dict[Setup, Stage] = {}
        self._scouts: dict[Setup, Scout] = {}
        self.tried: Counter[str] = Counter()
        self.aims = Aims(random)
        self.steps = 0
        """The answers given in close looks, each of which costs many fast ones."""

    def scout(self, setup: Setup) -> Scout:
        """Raises `DefinitionError` if the game does not load in that way."""
        if setup not in self._scouts:
            game = build(self._document, setup.players, dict(setup.options), self._lang)
            self.stages[setup] = Stage(game, self.coverage.watcher(game.program))
            self._scouts[setup] = Scout(game.program, self.novelty)
        return self._scouts[setup]

    def examine(
        self, plan: Plan, twins: int, aim: Aim, is_thorough: bool = False
    ) -> Iterator[Finding]:
        """Stop at the first error."""
        is_late = self._timer.ends_shrinking if aim == "end" else self._timer.ends_search
        run = Playthrough(self.stages[plan.setup], plan).follow()
        self.steps += 2 * len(plan.picks) + 5
        if run.fault is not None:
            yield failed_rule(run)
            return
        try:
            for asked in self._random.choice(run.rounds).asked[:1]:
                asked.state.view(asked.seat)
            ending = (max(0, len(run.rounds) - 1 - n % 2) for n in range(twins))
            maker = Twins(run)
            for focus in ending if aim == "end" else self.aims.rounds(run, twins, aim == "new"):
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
                if found := unsound(run, self._random):
                    yield found
        except RuleFault as fault:  # In a prompt or a `show`, which only a view works out.
            told = story(run.stage.game, run.state.position.log)
            yield Finding("rule", fault.diagnostics[0], plan, told, records=[record(run)])

    def _compare(self, run: Playthrough, twin: Twin | None, focus: int) -> Iterator[Finding]:
        if twin is not None:
            self.tried["twins"] += 1
            yield from Comparison(self._document, run, twin).findings(focus)
            self.steps += sum(len(each.asked) for each in twin.run.rounds) + 20

    def explain(self, trip: Trip) -> Finding:
        """Shrinks and tells a game in which a scout met a fault."""
        fault, plan = trip.fault, trip.plan
        assert fault is not None
        if len(plan.picks) > ANSWERS_PER_GAME:
            return self._endless(trip)

        def fails(edit: Plan) -> Plan | None:
            again = self._replay(edit)
            is_same = again and again.fault and again.fault.place == fault.place
            return again.plan if again and is_same else None

        effort = _SHRINKING_EFFORT // (25 if isinstance(fault, OutOfWork) else 1)
        plan = shrink(plan, self._setups, fails, effort, self._timer.ends_shrinking)
        run = Playthrough(self.stages[plan.setup], plan).follow()
        if run.fault is None:  # A claim under `possible` failed, after the game.
            told = story(run.stage.game, run.state.position.log)
            found = Diagnostic(fault.place, fault.message, fault.hint, "error", msg("at the end"))
            return Finding("rule", found, plan, told, records=[record(run)])
        return failed_rule(run)

    def shorten(self, found: Finding) -> Finding:
        """The same finding of a close look, in a shorter game."""
        best = found

        def fails(edit: Plan) -> Plan | None:
            nonlocal best
            if (trip := self._replay(edit)) is None or (trip.fault and not is_rule):
                return None
            for again in self.examine(trip.plan, 4, "end"):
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

    def _replay(self, plan: Plan) -> Trip | None:
        try:
            return self.scout(plan.setup).play(Start(plan))
        except DefinitionError:
            return None

    def _endless(self, trip: Trip) -> Finding:
        """Halves its way to the first position from which random play does not end."""
        plan = trip.plan
        scout, low, high = self.scout(plan.setup), 0, _HORIZON

        def can_end(answers: int, tries: int, horizon: int) -> bool:
            start = Start(
                cut(plan, answers), Style(self._random), answers + horizon, (trip, answers)
            )
            return any(scout.play(start).is_over for _ in range(tries))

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
        return endless(self.stages[plan.setup], plan, high)
