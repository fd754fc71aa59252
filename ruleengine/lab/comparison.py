"""What changed between two variants, game for game."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ruleengine.engine import Game
from ruleengine.lab import statistics
from ruleengine.lab.budget import Request, matched_series
from ruleengine.lab.measures import Summary, is_share, measure, names, summarise
from ruleengine.lab.runs import Run, Series, stoppable
from ruleengine.lab.statistics import Figure, Mean

NOTICEABLE_SHARE = 0.03
NOTICEABLE_SPREAD = 0.1
"""Of a measure's standard deviation. Anything smaller counts as no change."""

Verdict = Literal["changed", "unchanged", "cannot_tell"]


@dataclass(frozen=True)
class Change:
    measure: str
    difference: Figure
    """B's mean less A's."""
    verdict: Verdict
    more_games: int | None
    """To confirm a difference of the size seen, or else to rule out a noticeable one."""
    noticeable: float


@dataclass(frozen=True)
class Comparison:
    matched: bool
    a: Summary
    b: Summary
    changes: list[Change]
    """Those that are sure come first, the largest on top."""
    only_in_a: list[str]
    """Measures that the other game does not have."""
    only_in_b: list[str]


@stoppable
def compare(run: Run, a: Game, b: Game, request: Request, matched: bool = True) -> Comparison:
    """Plays the same number of games of A and B, and tests each measure's paired differences.

    If `matched`, both get the same seeds (common random numbers).
    """
    first, second = matched_series([("A", a), ("B", b)], request, run, run.seed_for("A"))
    if not matched:
        second = replace(second, match=replace(second.match, seed=run.seed_for("B")))
    run.play([first, second])
    pairs = min(run.count(first), run.count(second))
    first, second = (replace(series, games=pairs) for series in (first, second))
    changes = _changes(run, first, second)
    summaries = summarise(run, first), summarise(run, second)
    unpaired = (
        [name for name in own.figures if name not in names(other)]
        for own, other in zip(summaries, (b, a), strict=True)
    )
    return Comparison(matched, *summaries, changes, *unpaired)


def _pairs(run: Run, first: Series, second: Series) -> Iterator[list[dict[str, float]]]:
    for one, other in zip(run.games(first), run.games(second), strict=True):
        yield [measure(first.game, one), measure(second.game, other)]


def _changes(run: Run, first: Series, second: Series) -> list[Change]:
    sides: list[defaultdict[str, Mean]] = [defaultdict(Mean), defaultdict(Mean)]
    for pair in _pairs(run, first, second):
        for means, values in zip(sides, pair, strict=True):
            for name, value in values.items():
                means[name].add(value)
    in_both = [name for name in names(first.game) if all(side[name].games > 1 for side in sides)]
    differences = {name: Mean() for name in in_both}
    for pair in _pairs(run, first, second):
        for name, difference in differences.items():
            old, new = (
                _part(side[name], values.get(name), first.games)
                for side, values in zip(sides, pair, strict=True)
            )
            difference.add(new - old)
    stands = statistics.significant([mean.p_value() for mean in differences.values()])
    changes = [
        _judged(name, differences[name], [side[name] for side in sides], is_sure, len(stands))
        for name, is_sure in zip(in_both, stands, strict=True)
    ]
    return sorted(changes, key=_importance)


def _part(mean: Mean, value: float | None, games: int) -> float:
    """One game's contribution to a mean that only some games have a value for.

    It is the linearised ratio estimator: over all `games`, the contributions average to the mean.
    """
    if mean.games == games and value is not None:
        return value
    return mean.value if value is None else mean.value + (value - mean.value) * games / mean.games


def _judged(name: str, difference: Mean, sides: list[Mean], is_sure: bool, tests: int) -> Change:
    figure = difference.figure()
    assert figure is not None
    spread = 1.0 if is_share(name) else max(side.deviation for side in sides)
    noticeable = spread * (NOTICEABLE_SHARE if is_share(name) else NOTICEABLE_SPREAD)
    # A difference that came in none of n games may still come in 3 of every n.
    unseen = 3 / difference.games * spread
    low, high = min(figure.low, figure.value - unseen), max(figure.high, figure.value + unseen)
    if is_share(name):
        low, high = max(low, -1), min(high, 1)
    figure = replace(figure, low=low, high=high)
    if is_sure or max(-low, high) <= noticeable:
        return Change(name, figure, "changed" if is_sure else "unchanged", None, noticeable)
    effect = max(abs(figure.value), noticeable)
    needed = statistics.games_to_detect(effect, difference.deviation, tests)
    more = max(needed, int(3 * spread / effect) + 1, difference.games * 5 // 4) - difference.games
    more = int(round(max(more, 10), 2 - len(str(more))))
    return Change(name, figure, "cannot_tell", more, noticeable)


def _importance(change: Change) -> tuple[int, float]:
    if change.verdict == "changed":
        return 0, -abs(change.difference.value) / (change.noticeable or 1e-9)
    return 1 if change.verdict == "cannot_tell" else 2, change.more_games or 0
