"""Whether a seat or a team wins more than its share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt
from typing import Literal, NamedTuple

from ruleengine.lab import statistics
from ruleengine.lab.measuring.measures import Tally
from ruleengine.lab.measuring.teams import Team, measure_of
from ruleengine.lab.statistics import NOTICEABLE_SHARE, Figure

Verdict = Literal["ahead", "behind", "even", "cannot_tell"]


@dataclass(frozen=True)
class Edge:
    """A seat's share of the wins, less the mean seat's. In a team game, the same for a team."""

    figure: Figure
    p_value: float
    is_sure: bool = False
    """It stood among all the edges tested, and then again on fresh games."""
    seats: Team = ()
    measure: str = ""
    """Where a summary has its share of the wins: `seat.A` or `team.A+C`."""
    verdict: Verdict = "cannot_tell"
    """`ahead` and `behind` are sure. `even`: the whole interval is within 3 points."""
    confirmation: Figure | None = None
    """The same edge on the fresh games."""


class Edges(NamedTuple):
    edges: list[Edge]
    smallest: float | None
    """The edge that would be found and confirmed four times in five."""


def judge_edges(tallies: Sequence[tuple[Tally, Tally]]) -> list[Edges]:
    """The edges of each series, given its fresh games too. All are one family of tests.

    With two sides, one's edge is the other's loss, so they count as one test.
    """
    tested = [
        (at, side)
        for at, (first, _) in enumerate(tallies)
        if _has_edges(first)
        for side in range(1 if len(first.teams) == 2 else len(first.teams))
    ]
    p_values = [tallies[at][0].edges[side].p_value() for at, side in tested]
    stands = dict(zip(tested, statistics.significant(p_values), strict=True))
    found = []
    for at, (first, fresh) in enumerate(tallies):
        sides = len(first.teams) if _has_edges(first) else 0
        edges = [_edge(first, fresh, s, stands[at, s if sides > 2 else 0]) for s in range(sides)]
        smallest = None
        if sides:
            deviation, fresh_games = sqrt(sides - 1) / sides, fresh.edges[0].whole.games
            smallest = statistics.confirmable(deviation, first.edges, fresh_games, len(tested))
        found.append(Edges(edges, smallest))
    return found


def _has_edges(tally: Tally) -> bool:
    """With different bots in the seats, an edge could be the bot's."""
    is_one_bot = len(set(tally.series.match.bots)) == 1
    return is_one_bot and len(tally.teams) > 1 and tally.edges[0].whole.games > 1


def _edge(first: Tally, fresh: Tally, side: int, stands: bool) -> Edge:
    figure, again = first.edges[side].figure(), fresh.edges[side].figure()
    assert figure is not None
    is_sure = (
        stands
        and again is not None
        and statistics.confirms(figure.value, again.value, fresh.edges[side].p_value())
    )
    verdict: Verdict = "even" if statistics.is_within(figure, NOTICEABLE_SHARE) else "cannot_tell"
    if is_sure:
        verdict = "ahead" if figure.value > 0 else "behind"
    team, p_value = first.teams[side], first.edges[side].p_value()
    return Edge(figure, p_value, is_sure, team, measure_of(team), verdict, again)
