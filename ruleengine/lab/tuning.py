"""Searches a game's options for the designer's targets, then tests the best on fresh seeds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import optuna

from ruleengine.diagnostics import DefinitionError, UsageError
from ruleengine.i18n import msg
from ruleengine.lab.axes import Axes, size
from ruleengine.lab.budget import FEWEST_GAMES, Request, matched_series
from ruleengine.lab.measures import Summary, summarise
from ruleengine.lab.runs import Run, Series, stoppable
from ruleengine.lab.sweep import GameSetup, named
from ruleengine.lab.targets import Result, Target, applicable, judge, shortfall
from ruleengine.language import Setting

_CONFIRMING = 8
"""The confirmation has as many games as this many trials."""
_PULL_TO_DEFAULTS = 0.02
"""Of settings that do equally well, the one nearest the designer's own wins."""
_SUGGESTIONS_FOR_A_TRIAL = 5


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
    run: Run, rules: GameSetup, axes: Axes, targets: Sequence[Target], trials: int, request: Request
) -> Tuning:
    """Searches the axes with Optuna's TPE sampler, then plays the best setting on fresh seeds.

    All trials use the same seeds, so that luck favours none of them.
    """
    base = rules.game()
    defaults = rules.present(axes)
    trials = min(trials, size(axes))
    seconds = request.core_seconds / (trials + _CONFIRMING)
    seed = run.seed_for("trials")
    (pattern,) = matched_series([("", base)], request, run, seed, seconds)
    if any(target.measure in ("halfway_leader", "lead_changes") for target in targets):
        pattern = _watched(pattern, request)
    pattern = replace(pattern, name=named(defaults))
    run.play([pattern], stop=0)
    as_it_is = summarise(run, pattern)
    targets = applicable(targets, as_it_is)
    tried = _Search(run, rules, axes, targets, pattern, defaults).best_first(trials)
    if not tried or run.is_stopped:
        return Tuning(defaults, as_it_is, targets, tried, None, [])
    # Trainings are fresh too, since a setting may have come first through a habit of its bots.
    seed = run.seed_for("confirmation")
    series = pattern.reseeded("confirmation", seed, pattern.games * _CONFIRMING).retrained(seed)
    series = replace(series, game=rules.game(tried[0].settings))
    run.play([series], trials / (trials + _CONFIRMING), 1)
    summary = summarise(run, series)
    results = [judge(target, summary) for target in targets]
    return Tuning(defaults, as_it_is, targets, tried, summary, results)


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

    def best_first(self, trials: int) -> list[Trial]:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        sampler = optuna.samplers.TPESampler(seed=self.run.seed_for("sampler") % 2**32)
        study = optuna.create_study(sampler=sampler)
        if all(self.defaults.get(name) in values for name, values in self.axes.items()):
            study.enqueue_trial(
                {n: values.index(self.defaults[n]) for n, values in self.axes.items()}
            )
        tried: dict[str, Trial | None] = {}
        part = 1 / (trials + _CONFIRMING)
        with self.run.until_stopped():
            for _ in range(trials * _SUGGESTIONS_FOR_A_TRIAL):
                asked = study.ask()
                settings = {n: _suggested(asked, n, values) for n, values in self.axes.items()}
                if named(settings) not in tried:
                    tried[named(settings)] = self._trial(settings, len(tried) * part, part)
                trial = tried[named(settings)]
                study.tell(asked, self._loss(trial) if trial else float("inf"))
                if len(tried) == trials or (self.run.is_stopped and trial is None):
                    break
        found = sorted(filter(None, tried.values()), key=self._loss)
        if not found and not self.run.is_stopped:
            raise UsageError(msg("the game does not load with any of the settings that were tried"))
        return found

    def _trial(self, settings: dict[str, Setting], done: float, part: float) -> Trial | None:
        """None if the rules do not allow these settings together, or Ctrl-C cut it short."""
        try:
            game = self.rules.game(settings)
        except DefinitionError:
            return None
        series = replace(self.pattern, name=named(settings), game=game)
        self.run.play([series], done, done + part)
        if self.run.count(series) < series.games:
            return None
        summary = summarise(self.run, series)
        return Trial(settings, shortfall(self.targets, summary), summary)

    def _loss(self, trial: Trial) -> float:
        distance = 0.0
        for name, values in self.axes.items():
            chosen, default = trial.settings[name], self.defaults.get(name)
            if chosen != default and default is not None and default in values:
                distance += 0.5 + abs(values.index(chosen) - values.index(default)) / len(values)
        return trial.shortfall + _PULL_TO_DEFAULTS * distance


def _suggested(trial: optuna.Trial, name: str, values: Sequence[Setting]) -> Setting:
    if isinstance(values, range) or all(type(value) is int for value in values):
        return values[trial.suggest_int(name, 0, len(values) - 1)]
    return values[trial.suggest_categorical(name, list(range(len(values))))]
