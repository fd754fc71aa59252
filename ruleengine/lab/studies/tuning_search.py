"""Chooses which settings `tune` tries. None is tried twice."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING

from ruleengine.lab.studies.axes import Axes, size
from ruleengine.language import Setting

if TYPE_CHECKING:
    import optuna

Point = tuple[int, ...]
"""The index of a value on each axis."""

_AT_ONCE = 2
"""Settings are tried in pairs, so that two cores can compile. It is the same on any machine."""
_SUGGESTIONS_FOR_A_TRIAL = 5


def index_of(value: Setting | None, values: Sequence[Setting]) -> int | None:
    if isinstance(values, range) and type(value) is not int:  # A range would be read to its end.
        return None
    return values.index(value) if value is not None and value in values else None


def points_to_try(
    axes: Axes, first: Point | None, trials: int, seed: int, loss: Callable[[Point], float]
) -> Iterator[list[Point]]:
    """Gives a few points at a time, and asks for their `loss` once the caller has tried them.

    If there are enough trials, it gives every point. Otherwise Optuna's TPE sampler chooses.
    """
    if first is not None:
        yield [first]
    if size(axes) > trials:
        yield from _sampled(axes, first, trials, seed, loss)
        return
    rest = [at for at in product(*(range(len(values)) for values in axes.values())) if at != first]
    yield from (rest[at : at + _AT_ONCE] for at in range(0, len(rest), _AT_ONCE))


def _sampled(
    axes: Axes, first: Point | None, trials: int, seed: int, loss: Callable[[Point], float]
) -> Iterator[list[Point]]:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    at_random = min(10, max(3, trials * 2 // 5))
    sampler = optuna.samplers.TPESampler(seed=seed % 2**32, n_startup_trials=at_random)
    study = optuna.create_study(sampler=sampler)
    tried: set[Point] = set()
    if first is not None:
        study.enqueue_trial(dict(zip(axes, first, strict=True)))
        tried.add(first)
    waiting: list[tuple[optuna.Trial, Point]] = []
    new: list[Point] = []
    for left in reversed(range(trials * _SUGGESTIONS_FOR_A_TRIAL)):
        if len(tried) == trials:
            return
        asked = study.ask()
        point = tuple(_suggested(asked, name, values) for name, values in axes.items())
        if point in tried and point not in new:
            study.tell(asked, loss(point))
        else:
            waiting.append((asked, point))
            new += [] if point in tried else [point]
            tried.add(point)
        if new and (len(new) == _AT_ONCE or len(tried) == trials or not left):
            yield new
            for asked, point in waiting:
                study.tell(asked, loss(point))
            waiting, new = [], []


def _suggested(trial: optuna.Trial, name: str, values: Sequence[Setting]) -> int:
    if isinstance(values, range) or all(type(value) is int for value in values):
        return trial.suggest_int(name, 0, len(values) - 1)
    return int(trial.suggest_categorical(name, list(range(len(values)))))
