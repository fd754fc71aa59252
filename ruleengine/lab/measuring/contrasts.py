"""What differs between settings of a game: how fair the seats are, and which measures move."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import comb

from ruleengine.lab import statistics
from ruleengine.lab.measuring.measures import Summary
from ruleengine.lab.measuring.teams import measure_of, no_teams
from ruleengine.lab.statistics import Figure


def win_measures(summary: Summary) -> list[str]:
    """The measure of each seat's wins, or each team's. None, unless they can be compared."""
    if summary.has_mixed_bots or summary.sides == 1 or not summary.finished:
        return []
    return [measure_of(team) for team in summary.teams or no_teams(summary.players)]


@dataclass(frozen=True)
class Unfairness:
    measure: str
    """The seat or team that is furthest from an even share."""
    share: Figure
    even_share: float

    @property
    def size(self) -> Figure:
        distance = abs(self.share.value - self.even_share)
        return statistics.normal(distance, self.share.error, self.share.games)


def unfairness(summary: Summary) -> Unfairness | None:
    even = summary.even_team_share
    found = [Unfairness(name, summary.figures[name], even) for name in win_measures(summary)]
    return max(found, key=lambda seat: (round(seat.size.value, 9), seat.share.value), default=None)


@dataclass(frozen=True)
class Contrast:
    """The settings at which a measure is lowest and highest."""

    measure: str
    lowest: str
    highest: str


FAIRNESS = "unfairness"
"""Stands for a measure in a `Contrast`: its `lowest` setting is the fairest."""


def contrasts(settings: Mapping[str, Summary]) -> list[Contrast]:
    """The measures that differ by more than chance, the clearest first.

    The extremes were picked from all pairs of settings, so the test allows for every pair. It
    ignores that seeds are matched, which makes it cautious.
    """
    figures: dict[str, dict[str, Figure]] = {}
    has_one_count = len({summary.players for summary in settings.values()}) == 1
    for setting, summary in settings.items():
        own = dict(summary.figures)
        if worst := unfairness(summary):
            own[FAIRNESS] = worst.size
        for name, figure in own.items():
            # A seat's share falls with more players, in any game.
            if has_one_count or name.partition(".")[0] not in ("seat", "team", "halfway_leader"):
                figures.setdefault(name, {})[setting] = figure
    tested = [_tested(name, found) for name, found in figures.items() if len(found) > 1]
    stands = statistics.significant([p_value for p_value, _ in tested])
    sure = (pair for pair, is_sure in zip(tested, stands, strict=True) if is_sure)
    return [contrast for _, contrast in sorted(sure, key=lambda pair: pair[0])]


def _tested(measure: str, figures: Mapping[str, Figure]) -> tuple[float, Contrast]:
    lowest, *_, highest = sorted(figures, key=lambda setting: figures[setting].value)
    gap = statistics.gap(figures[highest], figures[lowest])
    # A measure that never varies within a setting differs for certain, or not at all.
    p_value = statistics.p_value(gap.value, gap.error) if gap.error else float(not gap.value)
    return p_value * comb(len(figures), 2), Contrast(measure, lowest, highest)
