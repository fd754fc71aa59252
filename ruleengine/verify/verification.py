"""The search for a broken rule: which game to play next, and when to stop."""

from __future__ import annotations

import gc
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Literal

import hypothesis
from hypothesis import strategies as st

from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, UsageError
from ruleengine.verify import strategies
from ruleengine.verify.coverage import Coverage
from ruleengine.verify.examining import Aim, Examiner
from ruleengine.verify.failures import same_deal
from ruleengine.verify.findings import Finding
from ruleengine.verify.plans import Plan, Setup
from ruleengine.verify.search.budgets import Budget, Timer
from ruleengine.verify.search.climbs import Climbs
from ruleengine.verify.search.leads import Leads
from ruleengine.verify.search.scouting import Start, Trip
from ruleengine.verify.search.setups import Setups
from ruleengine.verify.search.styles import Habits, Kinds, Repeating, Style

__all__ = ["Budget", "Report", "verify"]

Stop = Literal["error", "budget", "nothing new"]

_DRY_GAMES = 6_000
"""The search is over when this many games in a row, and half of all, had nothing new."""
_MORE_SETUPS, _ANSWERS_PER_SETUP = 40, 10_000
"""Beyond the corners. Each one has to be compiled, which costs as much as many answers."""
_BATCH, _BATCH_EVERY = 12, 400
_OBJECTS_PER_COLLECTION = 100_000
"""Logs and plans have no cycles, and the collector would spend a tenth of the time on them."""
_TWINS = 6
_CLIMBING = 0.55
_FAST_PER_CLOSE = 6
"""Fast answers for each one in a close look, which shares the time about evenly."""


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    tried: Counter[str] = field(default_factory=Counter)
    setups: list[Setup] = field(default_factory=list)
    coverage: Coverage = field(default_factory=Coverage)
    stopped: Stop = "error"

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
    """Stops at the first error. Raises `UsageError` for players or options not allowed."""
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_PER_COLLECTION, *thresholds[1:])
    try:
        return _Search(document, Setups(document, players, options), seed, budget, lang).run()
    finally:
        gc.set_threshold(*thresholds)


class _Search:
    def __init__(
        self, document: Document, setups: Setups, seed: int, budget: Budget, lang: str | None
    ) -> None:
        self._setups, self._budget, self._random = setups, budget, Random(seed)
        self._timer = Timer(budget)
        self._examiner = Examiner(document, setups, lang, self._random, self._timer)
        self._climbs = Climbs(self._examiner.novelty, self._random)
        self._leads = Leads(self._examiner.novelty, self._random)
        self._report = Report(tried=self._examiner.tried, coverage=self._examiner.coverage)
        self._unmet: dict[Place, str] = {}
        self._kinds = Kinds(())
        self._last_news = 0

    def run(self) -> Report:
        report, setup = self._report, self._setups.usual
        try:
            self._examiner.scout(setup)
            program = self._examiner.stages[setup].game.program
            report.findings += same_deal(program)
            self._unmet = {claim.place: claim.text for claim in program.possible}
            self._kinds = Kinds(program.tables)
            for start in self._starts():
                setup = start.plan.setup
                trip = self._examiner.scout(setup).play(start)
                self._climbs.add(trip, start.style)
                self._take(trip)
                if stopped := self._reason_to_stop():
                    report.stopped = stopped
                    break
        except UsageError:
            raise
        except DefinitionError as fault:
            for found in fault.diagnostics:
                message = f"{found.message} (with {setup})"
                report.findings.append(Finding("load", replace(found, message=message)))
        if report.ok:
            report.findings += self._impossible()
        return report

    def _starts(self) -> Iterator[Start]:
        random, corners = self._random, self._setups.corners()
        pool = list(corners)

        def fresh(setup: Setup) -> Plan:
            return Plan(setup, random.getrandbits(32), (), {})

        for setup in corners:
            yield Start(fresh(setup), Style(random))
        while True:
            for setup, answers, chance in self._drawn_by_hypothesis():
                earned = min(_MORE_SETUPS, self._report.tried["answers"] // _ANSWERS_PER_SETUP)
                if setup not in pool and len(pool) < len(corners) + earned:
                    pool.append(setup)
                self._report.tried["from_hypothesis"] += 1
                known = setup if setup in pool else random.choice(pool)
                yield Start(fresh(known), Repeating(random, answers, chance))
                for _ in range(_BATCH_EVERY // _BATCH):
                    style = Style(random) if random.random() < 0.3 else Habits(random, self._kinds)
                    new = fresh(random.choice(random.choice((corners[:1], corners, pool))))
                    if random.random() < _CLIMBING and (climb := self._climbs.follow(style, new)):
                        yield climb
                    elif self._leads and random.random() < 0.55:
                        yield self._leads.follow(style)
                    else:
                        yield Start(new, style)

    def _drawn_by_hypothesis(self) -> list[tuple[Setup, list[int], list[int]]]:
        drawn = []
        numbers = st.lists(st.integers(-8, 60), min_size=1, max_size=40)

        @hypothesis.seed(self._random.getrandbits(32))
        @hypothesis.settings(
            max_examples=_BATCH,
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
        )
        @hypothesis.given(st.tuples(strategies.setups(self._setups), numbers, numbers))
        def collect(example: tuple[Setup, list[int], list[int]]) -> None:
            drawn.append(example)

        collect()
        return drawn

    def _take(self, trip: Trip) -> None:
        report, examiner = self._report, self._examiner
        report.tried.update(
            games=1, ended=trip.is_over, answers=len(trip.plan.picks) - trip.skipped
        )
        if trip.plan.setup not in report.setups:
            report.setups.append(trip.plan.setup)
        if trip.fault is not None:
            report.findings.append(examiner.explain(trip))
            return
        for place in trip.claims:
            self._unmet.pop(place, None)
        if trip.news:
            self._last_news = report.tried["games"]
            self._leads.add(trip)
        owed = (report.tried["answers"] + 5 * report.tried["games"]) // _FAST_PER_CLOSE
        share = 1 if report.tried["twins"] else 6
        if trip.new_way is not None:  # A leak may lie on a new branch, and coverage counts it.
            steps = examiner.steps
            self._look(replace(trip.plan, picks=trip.plan.picks[: trip.new_way + 4]), "new")
            examiner.steps = steps
        if report.ok and examiner.steps * share <= owed:
            neglected = examiner.aims.neglected_plan() if self._random.random() < 0.7 else None
            self._look(neglected or trip.plan, "neglected")

    def _look(self, plan: Plan, aim: Aim) -> None:
        report, examiner = self._report, self._examiner
        is_thorough = report.tried["examined"] >= 8 * report.tried["replays"]
        is_thorough &= aim != "new" or not report.tried["replays"]
        report.tried["examined"] += 1
        for found in examiner.examine(plan, _TWINS, aim, is_thorough):
            if found.is_error:
                report.findings.append(examiner.shorten(found))
                return
            if all(found.identity != known.identity for known in report.findings):
                report.findings.append(found)

    def _reason_to_stop(self) -> Stop | None:
        budget, games = self._budget, self._report.tried["games"]
        if not self._report.ok:
            return "error"
        if budget.games is not None:
            return "budget" if games >= budget.games else None
        if self._timer.ends_search():
            return "budget"
        is_dry = games - self._last_news >= max(_DRY_GAMES, games // 2)
        return "nothing new" if is_dry and not self._unmet else None

    def _impossible(self) -> Iterator[Finding]:
        games = self._report.tried["ended"]
        for place, text in self._unmet.items():
            message = f"`{text}` was not true at the end of any of {games:,} games"
            hint = "if it is only rare, search for longer with `--seconds` or `--games`"
            yield Finding("impossible", Diagnostic(place, message, hint))
