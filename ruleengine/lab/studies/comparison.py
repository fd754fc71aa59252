"""What changed between two variants, game for game."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import sqrt
from typing import Literal

import numpy as np

from ruleengine.engine import Game
from ruleengine.lab import statistics
from ruleengine.lab.measuring.columns import chunks, columns
from ruleengine.lab.measuring.measures import Summary, Tally, is_share, names
from ruleengine.lab.measuring.teams import measure_of, teams_of
from ruleengine.lab.planning.budget import Request, matched_series
from ruleengine.lab.playing.runs import Run, Series, stoppable
from ruleengine.lab.statistics import NOTICEABLE_SHARE, ClusteredMean, Figure, Floats, Mean

NOTICEABLE_SPREAD = 0.1
"""Of a measure's standard deviation. Anything smaller counts as no change."""
_FIRST_GAMES = 0.6
"""Their share of the progress bar. The rest is for the fresh games."""

Verdict = Literal["changed", "unchanged", "cannot_tell"]


@dataclass(frozen=True)
class Change:
    measure: str
    difference: Figure
    """B's mean less A's."""
    verdict: Verdict
    """`changed`: it stood among all the measures, and then again on fresh games."""
    more_games: int | None
    """To confirm a difference of the size seen, or else to rule out a noticeable one."""
    noticeable: float
    confirmation: Figure | None = None
    """The difference on fresh games, if any were played."""
    needs_more_trainings: bool = False
    """The trainings disagree so much that more games would not tell. A longer time may."""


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


def compare(run: Run, a: Game, b: Game, request: Request, matched: bool = True) -> Comparison:
    """`compare_each`, for one other game."""
    return compare_each(run, a, [("B", b)], request, matched)[0]


@stoppable
def compare_each(
    run: Run, a: Game, others: Sequence[tuple[str, Game]], request: Request, matched: bool = True
) -> list[Comparison]:
    """Plays as many games of A as of each other game, and tests each measure's paired differences.

    If `matched`, all get the same deals and training seeds (common random numbers).
    All the measures of all the games are one family of tests. Where anything seems to have
    changed, as many fresh games are played to confirm it.
    """
    named, seed = [("A", a), *others], run.seed_for("A")
    first, *rest = matched_series(named, request, run, seed, repeats=2, apart=not matched)
    if not matched:
        rest = [series.reseeded(series.name, run.seed_for(series.name)) for series in rest]
    run.play([first, *rest], stop=_FIRST_GAMES)
    found = [_Differences(run, first, series) for series in rest]
    p_values = [mean.p_value() for each in found for mean in each.means.values()]
    tested = iter(statistics.significant(p_values))
    stands = [[next(tested) for _ in each.means] for each in found]

    def again(series: Series) -> Series:
        seed = run.seed_for(f"after {series.match.seed}")
        return series.reseeded(f"{series.name} confirmation", seed)

    doubted = {at: again(series) for at, series in enumerate(rest) if any(stands[at])}
    if doubted:
        run.play([again(first), *doubted.values()], start=_FIRST_GAMES)
    fresh = {at: _Differences(run, again(first), series).means for at, series in doubted.items()}
    return [
        _comparison(matched, each, stands[at], fresh.get(at, {}), len(p_values))
        for at, each in enumerate(found)
    ]


def _comparison(
    matched: bool,
    found: _Differences,
    stands: Sequence[bool],
    fresh: dict[str, ClusteredMean],
    tests: int,
) -> Comparison:
    changes = [
        _judged(name, found, fresh.get(name), stood, tests)
        for name, stood in zip(found.means, stands, strict=True)
    ]
    summaries = [tally.summary() for tally in found.tallies]
    unpaired = (
        [name for name in own.figures if name not in names(other.series.game, other.teams)]
        for own, other in zip(summaries, reversed(found.tallies), strict=True)
    )
    return Comparison(
        matched, summaries[0], summaries[1], sorted(changes, key=_importance), *unpaired
    )


class _Differences:
    """B's value less A's in each pair of games, for each measure that both have.

    A team that both have stands for its seats.
    """

    def __init__(self, run: Run, *both: Series) -> None:
        count = len(both[0].parts)
        played = ((at, run.count(p)) for series in both for at, p in enumerate(series.parts))
        pairs = min(both[0].games, *(games * count + at for at, games in played))
        self.tallies = [Tally(run, replace(s, games=pairs), teams_of(run, s)) for s in both]
        old, new = self.tallies
        in_teams = {
            measure_of((seat,)) for t in old.teams if t in new.teams and len(t) > 1 for seat in t
        }
        self.means = {
            name: ClusteredMean()
            for name in names(old.series.game, old.teams)
            if name not in in_teams and all(side.games > 1 for side in self.sides(name))
        }
        for at, parts in enumerate(zip(old.series.parts, new.series.parts, strict=True)):
            for pair in zip(*(chunks(run.games(part)) for part in parts), strict=True):
                values = [
                    columns(tally.series.game, tally.teams, games)
                    for tally, games in zip(self.tallies, pair, strict=True)
                ]
                for name, difference in self.means.items():
                    before, after = (
                        _contributions(side, found[name], pairs)
                        for side, found in zip(self.sides(name), values, strict=True)
                    )
                    difference.part(at).add_all(after - before)

    def sides(self, name: str) -> Sequence[Mean]:
        return [tally.means[name].whole for tally in self.tallies]


def _contributions(mean: Mean, values: Floats, games: int) -> Floats:
    """What each game adds to a mean that only some games have a value for.

    It is the linearised ratio estimator: over all `games`, the contributions average to the mean.
    """
    if mean.games == games:
        return values
    return mean.value + np.nan_to_num(values - mean.value) * games / mean.games


def _judged(
    name: str, found: _Differences, fresh: ClusteredMean | None, stood: bool, tests: int
) -> Change:
    difference = found.means[name]
    figure, again = difference.figure(), fresh.figure() if fresh else None
    assert figure is not None
    spread = 1.0 if is_share(name) else max(side.deviation for side in found.sides(name))
    noticeable = spread * (NOTICEABLE_SHARE if is_share(name) else NOTICEABLE_SPREAD)
    # A difference that came in none of n games may still come in 3 of every n.
    games = figure.games
    unseen = 3 / games * spread
    low, high = min(figure.low, figure.value - unseen), max(figure.high, figure.value + unseen)
    if is_share(name):
        low, high = max(low, -1), min(high, 1)
    figure = replace(figure, low=low, high=high)
    if (
        stood
        and fresh
        and again
        and statistics.confirms(figure.value, again.value, fresh.p_value())
    ):
        return Change(name, figure, "changed", None, noticeable, again)
    if max(-low, high) <= noticeable:
        return Change(name, figure, "unchanged", None, noticeable, again)
    effect = max(abs(figure.value), noticeable) or 1
    needed = statistics.games_to_detect(effect, figure.error * sqrt(games), tests)
    more = max(needed, int(3 * spread / effect) + 1, games * 5 // 4) - games
    more = int(round(max(more, 10), 2 - len(str(more))))
    is_spread = difference.cluster_error**2 > 2 * difference.whole.deviation**2 / games
    return Change(name, figure, "cannot_tell", more, noticeable, again, is_spread)


def _importance(change: Change) -> tuple[int, float]:
    if change.verdict == "changed":
        return 0, -abs(change.difference.value) / (change.noticeable or 1e-9)
    return 1 if change.verdict == "cannot_tell" else 2, change.more_games or 0
