"""Searches options and cells for the designer's targets, then tests the best on fresh games."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf

from ruleengine.diagnostics import DefinitionError, UsageError
from ruleengine.engine import Game
from ruleengine.i18n import msg
from ruleengine.lab.measuring.measures import Summary, summarise
from ruleengine.lab.planning.budget import FEWEST_GAMES, Request, matched_series
from ruleengine.lab.playing.runs import Run, Series, stoppable
from ruleengine.lab.playing.series import is_any_training
from ruleengine.lab.studies.axes import Axes, size
from ruleengine.lab.studies.setting_costs import SettingCosts, Warn
from ruleengine.lab.studies.sweep import GameSetup, named
from ruleengine.lab.studies.targets import Result, Target, applicable, judge, shortfall
from ruleengine.lab.studies.tuning_search import Point, index_of, points_to_try
from ruleengine.language import Setting

_FEWEST_TRIALS, _MOST_TRIALS = 4, 24
"""When the designer gives no number."""
_SECONDS_TO_LEARN = 2.5
"""A trial with less than this much time for trained bots is not worth having."""
_CONFIRMING = 8
"""The confirmation has as many games as this many trials."""
_TRAINED_TRIAL, _TRAINED_CONFIRMATION = 0.5, 2.5
"""Their costs with trained bots, where that of the game as it is counts as 1."""
_PULL_TO_DEFAULTS = 0.02
"""Of settings that do equally well, the one nearest the designer's own wins."""


@dataclass(frozen=True)
class Trial:
    settings: dict[str, Setting]
    shortfall: float
    summary: Summary


@dataclass(frozen=True)
class Tuning:
    defaults: dict[str, Setting]
    as_it_is: Summary
    targets: list[Target]
    trials: list[Trial]
    """The best first."""
    confirmation: Summary | None
    results: list[Result]

    @property
    def is_confirmed(self) -> bool:
        """Every target is met, and no game was cut off or stopped."""
        summary, are_met = self.confirmation, all(r.verdict == "met" for r in self.results)
        return summary is not None and are_met and summary.finished == summary.games


@stoppable
def tune(
    run: Run,
    rules: GameSetup,
    axes: Axes,
    targets: Sequence[Target],
    trials: int | None,
    request: Request,
    warn: Warn,
) -> Tuning:
    """Tries some settings, by default as many as fit the time, and plays the best on fresh games.

    All trials have the same deals and training seeds, so that luck favours none of them.
    """
    base, defaults = rules.game(), rules.present(axes)
    may_train = run.asked_engine != "interpreter"
    if request.bots is not None:
        may_train = any(map(is_any_training, request.bots.split(",")))
    costs = SettingCosts(rules.game, axes, run.asked_engine)
    trials = min(trials or _usual_trials(costs, may_train, request), size(axes))
    request = costs.left_for_play(request, trials, warn)
    pattern = _pattern(run, base, trials, may_train, request)
    if any(target.measure in ("halfway_leader", "lead_changes") for target in targets):
        pattern = _watched(pattern, request)
    pattern = replace(pattern, name=named(defaults))
    run.play([pattern], stop=0)
    as_it_is = summarise(run, pattern)
    targets = applicable(targets, as_it_is)
    search = _Search(run, rules, axes, targets, _halved(pattern), defaults, as_it_is)
    share = trials / (trials + _CONFIRMING)
    tried = search.best_first(trials, share)
    if not tried or run.is_stopped:
        return Tuning(defaults, as_it_is, targets, tried, None, [])
    series = _confirmation(run, pattern, rules.game(tried[0].settings))
    run.play([series], share, 1)
    summary = summarise(run, series)
    results = [judge(target, summary) for target in targets]
    return Tuning(defaults, as_it_is, targets, tried, summary, results)


def _usual_trials(costs: SettingCosts, may_train: bool, request: Request) -> int:
    def fits(trials: int) -> bool:
        return costs.of(trials) + may_train * trials * _SECONDS_TO_LEARN <= request.core_seconds

    counts = range(_FEWEST_TRIALS, _MOST_TRIALS + 1)
    return _MOST_TRIALS if request.games else max(filter(fits, counts), default=_FEWEST_TRIALS)


def _pattern(run: Run, base: Game, trials: int, may_train: bool, request: Request) -> Series:
    """The series of the game as it is, sized so that the trials and the confirmation fit too."""
    plain = trials + _CONFIRMING
    trained = 1 + trials * _TRAINED_TRIAL + _TRAINED_CONFIRMATION
    seconds = request.core_seconds / (trained if may_train else plain)
    (pattern,) = matched_series([("", base)], request, run, run.seed_for("trials"), seconds)
    if may_train and len(pattern.parts) == 1 and not request.games:  # Search plays after all.
        return replace(pattern, games=max(FEWEST_GAMES, int(pattern.games * trained / plain)))
    return pattern


def _halved(pattern: Series) -> Series:
    """A trial only ranks its setting, so it has half of the trainings, each with all its games."""
    if len(pattern.parts) == 1:
        return pattern
    kept = pattern.parts[: len(pattern.parts) // 2]
    games = sum(part.games for part in kept)
    most = pattern.most_traced and max(1, pattern.most_traced // 2)
    return replace(pattern, trainings=pattern.trainings[: len(kept)], games=games, most_traced=most)


def _confirmation(run: Run, pattern: Series, game: Game) -> Series:
    """Its trainings are fresh too, since a setting may have come first through its bots' habits.

    Trained bots have eight times a trial's games from four times its trainings.
    """
    seed = run.seed_for("confirmation")
    times = _CONFIRMING // 2 if len(pattern.parts) > 1 else _CONFIRMING
    most = pattern.most_traced and pattern.most_traced * times
    series = replace(pattern, game=game, trainings=pattern.trainings * 2, most_traced=most)
    return series.reseeded("confirmation", seed, pattern.games * times).retrained(seed)


def _watched(pattern: Series, request: Request) -> Series:
    """The series with its first games traced. A trace costs far more than a random game."""
    if pattern.match.watched:
        return pattern
    most = None if request.games else max(FEWEST_GAMES, pattern.games // 20)
    return replace(pattern, match=replace(pattern.match, watched=True), most_traced=most)


@dataclass
class _Search:
    run: Run
    rules: GameSetup
    axes: Axes
    targets: Sequence[Target]
    pattern: Series
    defaults: dict[str, Setting]
    as_it_is: Summary
    _tried: dict[Point, Trial] = field(default_factory=dict)

    def best_first(self, trials: int, share: float) -> list[Trial]:
        """`share` is the search's part of the progress bar."""
        own = [at for at in self._own if at is not None]
        first = tuple(own) if len(own) == len(self.axes) else None
        seed, done, part = self.run.seed_for("sampler"), 0, share / trials
        with self.run.until_stopped():
            for points in points_to_try(self.axes, first, trials, seed, self._loss):
                if points == [first]:
                    self._note(points[0], self.as_it_is)
                elif not self._try(points, done * part, (done + len(points)) * part):
                    break
                done += len(points)
        if not self._tried and not self.run.is_stopped:
            raise UsageError(msg("the game does not load with any of the settings that were tried"))
        return [self._tried[point] for point in sorted(self._tried, key=self._loss)]

    @property
    def _own(self) -> list[int | None]:
        """Where the designer's own value is on each axis."""
        return [index_of(self.defaults.get(name), values) for name, values in self.axes.items()]

    def _settings(self, point: Point) -> dict[str, Setting]:
        return {
            name: values[at] for (name, values), at in zip(self.axes.items(), point, strict=True)
        }

    def _try(self, points: Sequence[Point], start: float, stop: float) -> bool:
        """Skips settings that the rules do not allow. False if Ctrl-C cut any short."""
        wanted = {}
        for point in points:
            settings = self._settings(point)
            with suppress(DefinitionError):
                game = self.rules.game(settings)
                wanted[point] = replace(self.pattern, name=named(settings), game=game)
        self.run.play([*wanted.values()], start, stop)
        whole = {at: s for at, s in wanted.items() if self.run.count(s) == s.games}
        for point, series in whole.items():
            self._note(point, summarise(self.run, series))
        return len(whole) == len(wanted)

    def _note(self, point: Point, summary: Summary) -> None:
        missing = shortfall(self.targets, summary, self.as_it_is)
        self._tried[point] = Trial(self._settings(point), missing, summary)

    def _loss(self, point: Point) -> float:
        if point not in self._tried:
            return inf
        distance = sum(
            0.5 + abs(at - own) / len(values)
            for at, own, values in zip(point, self._own, self.axes.values(), strict=True)
            if own is not None and at != own
        )
        return self._tried[point].shortfall + _PULL_TO_DEFAULTS * distance
