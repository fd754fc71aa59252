"""The balance report's games and figures. `findings` picks out what matters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ruleengine.bots import make_bot
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.lab import statistics
from ruleengine.lab.measuring.choices import Choices, choices_of
from ruleengine.lab.measuring.duels import Duel, DuelSums, judged
from ruleengine.lab.measuring.edges import Edge, judge_edges
from ruleengine.lab.measuring.measures import Summary, Tally
from ruleengine.lab.measuring.scoring import Scoring
from ruleengine.lab.measuring.teams import Teams, teams_of
from ruleengine.lab.measuring.win_correlations import Evidence, measure_correlations, pooled
from ruleengine.lab.planning.budget import Request
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.runs import Run, Series, stoppable
from ruleengine.lab.playing.tracing import STAGES, is_answer
from ruleengine.lab.report.plan import ReportPlan
from ruleengine.lab.statistics import ClusteredMean, Figure
from ruleengine.lab.strength.experiments import (
    Experiments,
    PieceStrength,
    measure_strength,
    usual_count,
)

__all__ = [
    "Association",
    "Duel",
    "Edge",
    "PlayerCountReport",
    "Report",
    "StrengthLevel",
    "report",
    "word_of",
]


@dataclass
class StrengthLevel:
    """The figures for one player count, between bots of one strength."""

    summary: Summary
    edges: list[Edge]
    """One for each seat, or each team. None, if the seats have different bots or co-operate."""
    smallest_edge: float | None
    watched: Summary
    """The games that were traced, which may be only the first of the others."""
    leaders: list[Figure | None]
    """How often the leader at each tenth of the game won."""
    choices: Choices
    associations: dict[str, Evidence]
    fresh: StrengthLevel | None = None
    """The same figures, but for edges, from other games. A finding must show in both."""


@dataclass
class PlayerCountReport:
    """The figures for one player count."""

    players: int
    levels: list[StrengthLevel]
    """The main bots, and then random ones if those differ."""
    ladder: list[Duel]
    """The weakest first. Only the last has a verdict."""
    strategies: list[Duel]


@dataclass(frozen=True)
class Association:
    """How much more often the heavy users of a card or an answer win, over all player counts."""

    name: str
    bots: tuple[str, ...]
    figure: Figure
    is_sure: bool
    """It stood among all the associations, and then again on fresh games."""


@dataclass
class Report:
    counts: list[PlayerCountReport]
    associations: list[list[Association]]
    """For each level, the strongest first."""
    barred: dict[str, Duel] = field(default_factory=dict)
    smallest_edge: float | None = None
    """The edge that the main bots could detect, at the worst player count."""
    pieces: list[PieceStrength] = field(default_factory=list)
    """The strongest first."""
    strength: Experiments | None = None
    """None, if the game has no pieces."""


@stoppable
def report(run: Run, games: Sequence[Game], request: Request, bars: Sequence[str] = ()) -> Report:
    """`games` has one for each player count. `bars` are the ids to try barring a bot from."""
    for word in bars:
        make_bot(f"never:{word}", games[0])
    plan = ReportPlan(run, games, request)
    run.play(plan.everything(), stop=0.4)
    teams = [teams_of(run, *each) for each in zip(*plan.levels, strict=True)]
    by_strength = [_levels(run, plan, level, teams) for level in plan.levels]
    counts = [
        PlayerCountReport(game.players, list(levels), [], [])
        for game, levels in zip(games, zip(*by_strength, strict=True), strict=True)
    ]
    _add_duels(run, plan, counts, teams)
    found = Report(counts, _associations(by_strength))
    found.smallest_edge = max(
        filter(None, (lv.smallest_edge for lv in by_strength[0])), default=None
    )
    words = list(dict.fromkeys(bars)) or _worth_barring(found.associations, games[0])
    experiments = plan.barring(words)
    run.play(experiments, 0.45, 0.5)
    sums = [DuelSums(run, series, teams[0], by_strength[0][0].summary) for series in experiments]
    found.barred = dict(zip(words, judged(run, sums, 0.5, 0.55), strict=True))
    at, seconds = usual_count(games), plan.seconds_for("strength")
    found.pieces, found.strength = measure_strength(
        run, plan.costs[at], plan.skill, teams[at], request, seconds, (0.55, 1)
    )
    return found


def _levels(
    run: Run, plan: ReportPlan, by_count: Sequence[Series], teams: Sequence[Teams]
) -> list[StrengthLevel]:
    """One strength of bots, at each player count."""
    tallies = [
        (Tally(run, series, sides), Tally(run, plan.fresh(series), sides))
        for series, sides in zip(by_count, teams, strict=True)
    ]
    return [
        replace(_level(run, first), edges=edges, smallest_edge=smallest, fresh=_level(run, fresh))
        for (first, fresh), (edges, smallest) in zip(tallies, judge_edges(tallies), strict=True)
    ]


def _level(run: Run, tally: Tally) -> StrengthLevel:
    series, summary = tally.series, tally.summary()
    game, traced = series.game, partial(run.finished, series.traced)
    watched = tally if series.traced is series else Tally(run, series.traced, tally.teams)
    by_training = [part.games for part in watched.means["length"].parts.values()]
    associations = measure_correlations(traced, game.players, by_training)
    points = Scoring(game.program)
    return StrengthLevel(
        *(summary, [], None),
        summary if watched is tally else watched.summary(),
        _leaders(map(run.finished, series.traced.parts), tally.teams),
        choices_of(run, series.traced),
        {name: evidence for name, evidence in associations.items() if name not in points},
    )


def _leaders(parts: Iterable[Iterable[GameResult]], teams: Teams) -> list[Figure | None]:
    means = [ClusteredMean() for _ in range(1, STAGES)]
    for at, games in enumerate(parts):
        for played in games:
            if not (played.trace and played.outcome):
                continue
            winning = [team for team in teams if set(team) & set(played.outcome.winners)]
            shares = {seat: 1 / len(winning) for team in winning for seat in team}
            for mean, leader in zip(means, played.trace.leaders, strict=False):
                if leader is not None:
                    mean.part(at).add(shares.get(leader, 0))
    return [mean.share() for mean in means]


def _add_duels(
    run: Run, plan: ReportPlan, counts: Sequence[PlayerCountReport], teams: Sequence[Teams]
) -> None:
    """Fills in each count's ladder and strategies. The top rungs are one family of tests."""
    of_players = {count.players: (count, sides) for count, sides in zip(counts, teams, strict=True)}

    def summed(series: Series) -> DuelSums:
        count, sides = of_players[series.game.players]
        return DuelSums(run, series, sides, count.levels[-1].summary)

    tops = {series.game.players: series for series in plan.ladder}
    lower = [summed(s).duel for s in plan.ladder if s is not tops[s.game.players]]
    for duel in (*lower, *judged(run, list(map(summed, tops.values())), 0.4, 0.43)):
        of_players[duel.players][0].ladder.append(duel)
    for duel in judged(run, list(map(summed, plan.strategies)), 0.43, 0.45):
        of_players[duel.players][0].strategies.append(duel)


def _pooled(levels: Iterable[StrengthLevel | None]) -> dict[str, Evidence]:
    tables = [level.associations for level in levels if level]
    names = sorted({name for table in tables for name in table})
    return {name: pooled([table[name] for table in tables if name in table]) for name in names}


def _associations(by_strength: Sequence[Sequence[StrengthLevel]]) -> list[list[Association]]:
    evidence = list(map(_pooled, by_strength))
    p_values = [part.p_value for found in evidence for part in found.values()]
    stands, tables = iter(statistics.significant(p_values)), []
    for levels, found in zip(by_strength, evidence, strict=True):
        fresh, table = _pooled(level.fresh for level in levels), []
        for name, first in found.items():
            is_sure = (
                next(stands)
                and name in fresh
                and statistics.confirms(
                    first.figure.value, fresh[name].figure.value, fresh[name].p_value
                )
            )
            table.append(Association(name, levels[0].summary.bots, first.figure, is_sure))
        tables.append(sorted(table, key=lambda a: (not a.is_sure, -a.figure.least_size)))
    return tables


def word_of(name: str) -> str:
    """The id or the answer's name that `never:` would bar."""
    parts = name.split("|")
    return parts[-1] or parts[1]


def _worth_barring(tables: list[list[Association]], game: Game) -> list[str]:
    """The word of the answer that goes most surely with winning, if any does."""
    for found in (found for table in tables for found in table):
        if found.is_sure and found.figure.value > 0 and is_answer(found.name):
            try:
                make_bot(f"never:{word_of(found.name)}", game)
            except UsageError:
                continue
            return [word_of(found.name)]
    return []
