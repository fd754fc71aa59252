"""The balance report's games and figures. `findings` picks out what matters."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ruleengine.bots import make_bot, seat_bots
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.lab import budget, statistics
from ruleengine.lab.budget import Costs, Request
from ruleengine.lab.choices import Choices, measure_choices
from ruleengine.lab.matches import GameResult
from ruleengine.lab.measures import Summary, has_payoff, summarise
from ruleengine.lab.runs import Run, Series, stoppable
from ruleengine.lab.scoring import Scoring
from ruleengine.lab.statistics import Figure, Mean
from ruleengine.lab.tracing import STAGES, is_answer
from ruleengine.lab.win_correlations import Evidence, measure_correlations, pooled

_TIME = {"main": 0.52, "random": 0.13, "quick": 0.05, "ladder": 0.2, "strategies": 0.07, "bar": 0.1}
_RUNGS = 3


@dataclass(frozen=True)
class Edge:
    """A seat's share of the wins, less the mean seat's."""

    figure: Figure
    p_value: float
    is_sure: bool = False


@dataclass
class StrengthLevel:
    """The figures for one player count, between bots of one strength."""

    summary: Summary
    edges: list[Edge]
    """None, if the seats have different bots: the edge could be the bot's."""
    smallest_edge: float | None
    watched: Summary
    """The games that were traced. With random bots, these are the first of the others."""
    leaders: list[Figure | None]
    """How often the leader at each tenth of the game won."""
    choices: Choices
    associations: dict[str, Evidence]


@dataclass(frozen=True)
class Duel:
    """The result of one bot against copies of another, taking each seat in turn."""

    bot: str
    others: str
    players: int
    share: Figure | None
    edge: Figure | None
    """Its share, less that of one of the others. Alone, less what one of them wins alone."""
    payoff: Figure | None
    """Its payoff, less that of one of the others, if the game has a payoff of its own."""
    unfinished: int

    @property
    def even_share(self) -> float:
        """The mean share of the wins for a seat. Draws make it less than 1 in `players`."""
        if self.share is None or self.edge is None:
            return 1 / self.players
        return self.share.value - self.edge.value * (self.players - 1) / self.players


@dataclass
class PlayerCountReport:
    """The figures for one player count."""

    players: int
    levels: list[StrengthLevel]
    """The main bots, and then random ones if those differ."""
    ladder: list[Duel]
    strategies: list[Duel]


@dataclass(frozen=True)
class Association:
    """How much more often the heavy users of a card or an answer win, over all player counts."""

    name: str
    bots: tuple[str, ...]
    figure: Figure
    is_sure: bool


@dataclass
class Report:
    counts: list[PlayerCountReport]
    associations: list[list[Association]]
    """For each level, the strongest first."""
    barred: dict[str, Duel] = field(default_factory=dict)


@stoppable
def report(run: Run, games: Sequence[Game], request: Request, bars: Sequence[str] = ()) -> Report:
    """`games` has one for each player count. `bars` are the ids to try barring a bot from."""
    for word in bars:
        make_bot(f"never:{word}", games[0])
    plan = _Plan(run, budget.costs_of(games, request, run), request)
    run.play(plan.everything(), stop=1 - _TIME["bar"])
    counts = [plan.count(at) for at in range(len(games))]
    _judge_edges([level for count in counts for level in count.levels])
    by_strength = zip(*(count.levels for count in counts), strict=True)
    found = Report(counts, _associations(list(by_strength)))
    words = list(dict.fromkeys(bars)) or _worth_barring(found.associations, games[0])
    experiments = plan.barring(words)
    run.play(experiments, start=1 - _TIME["bar"])
    usual = counts[0].levels[0].summary
    found.barred = {w: _duel(run, s, usual) for w, s in zip(words, experiments, strict=True)}
    return found


class _Plan:
    """Shares the time among the report's questions. Each player count gets the same games."""

    def __init__(self, run: Run, all_costs: list[Costs], request: Request) -> None:
        self._run, self._costs, self._request = run, all_costs, request
        self._bots = budget.choose_bots(all_costs, request, request.core_seconds * _TIME["main"])
        self._main = self._series("main", all_costs, [self._bots], watched=True)
        self._is_random = set(self._main[0].match.bots) == {"random"}
        self._random = self._main
        if not self._is_random:
            self._random = self._series("random", all_costs, ["random"], watched=True)
        self._quick = self._series("quick", all_costs, ["random"])
        for at, (quick, watched) in enumerate(zip(self._quick, self._random, strict=True)):
            unwatched = replace(watched.match, watched=False)
            more = replace(quick, name=watched.name, match=unwatched, extends=watched)
            self._quick[at] = more if more.games > watched.games else watched
        self._ladder = self._duels("ladder", [(bot, "random") for bot in self._rungs()])
        names = [strategy.name for strategy in all_costs[0].game.program.strategies]
        pairs = [(one, other) for one in names for other in (*names, "random") if one != other]
        self._strategies = self._duels("strategies", pairs)

    def _rungs(self) -> list[str]:
        """The `mcts` bots to try against random ones, as far as time allows.

        Each searches four times as long as the last, up to four times the main bot.
        """
        kind, _, number = self._main[0].match.bots[0].partition(":")
        top = 4 * int(number) if kind == "mcts" and number.isdecimal() else 32
        rungs = [f"mcts:{top // 4**step}" for step in reversed(range(_RUNGS)) if top >= 4**step]

        def fits(bot: str) -> bool:
            seatings = ((c, [bot] + ["random"] * (c.game.players - 1)) for c in self._costs)
            seconds = budget.FEWEST_GAMES * sum(costs.of(bots, False) for costs, bots in seatings)
            return seconds <= 2 * self._request.core_seconds * _TIME["ladder"]

        return [bot for bot in rungs if self._request.games or fits(bot)]

    def _series(
        self, purpose: str, all_costs: Sequence[Costs], seatings: Sequence[str], **how: bool
    ) -> list[Series]:
        """One series for each player count and seating, sharing the time for `purpose`.

        With `rotate`, a seating `one,others` is one bot against copies of the other.
        """
        drafts = []
        for costs in all_costs:
            for seating in seatings:
                one, _, others = seating.partition(",")
                bots = (
                    [one] + [others] * (costs.game.players - 1)
                    if how.get("rotate")
                    else seat_bots(seating, costs.game)
                )
                seed = self._run.seed_for(f"{purpose} {costs.game.players} {seating}")
                drafts.append(costs.series(purpose, 0, bots, seed, **how))
        seconds = self._request.core_seconds * _TIME[purpose]
        games = budget.games_for(seconds, sum(d.seconds for d in drafts) or 1, self._request)
        games = self._request.games or games
        # In a duel, each seat is taken equally often.
        turns = [draft.game.players if draft.match.rotate else 1 for draft in drafts]
        return [replace(d, games=games + -games % n) for d, n in zip(drafts, turns, strict=True)]

    def _duels(self, purpose: str, pairs: Sequence[tuple[str, str]]) -> list[Series]:
        return self._series(purpose, self._costs, list(map(",".join, pairs)), rotate=True)

    def everything(self) -> list[Series]:
        groups = self._main, self._random, self._quick, self._ladder, self._strategies
        return list({series.key: series for group in groups for series in group}.values())

    def barring(self, words: Sequence[str]) -> list[Series]:
        """For each word, a series in which one bot may not choose it.

        They use the fewest players, where games are quickest and one seat matters most.
        """
        bot = self._main[0].match.bots[0]
        seatings = [f"{bot}+never:{word},{bot}" for word in words]
        return self._series("bar", self._costs[:1], seatings, rotate=True)

    def count(self, at: int) -> PlayerCountReport:
        run, game = self._run, self._costs[at].game
        levels = [_level(run, self._quick[at], self._random[at])]
        if not self._is_random:
            levels.insert(0, _level(run, self._main[at], self._main[at]))
        ladder, strategies = (
            [_duel(run, series, levels[-1].summary) for series in group if series.game is game]
            for group in (self._ladder, self._strategies)
        )
        return PlayerCountReport(game.players, levels, ladder, strategies)


def _level(run: Run, series: Series, watched: Series) -> StrengthLevel:
    game, summary = series.game, summarise(run, series)
    associations = measure_correlations(partial(run.finished, watched), game.players)
    points = Scoring(game.program)
    return StrengthLevel(
        summary,
        [] if summary.has_mixed_bots else _edges(run.finished(series), game.players),
        None,
        summary if watched is series else summarise(run, watched),
        _leaders(run.finished(watched)),
        measure_choices(game, run.finished(watched)),
        {name: evidence for name, evidence in associations.items() if name not in points},
    )


def _edges(games: Iterable[GameResult], players: int) -> list[Edge]:
    means = [Mean() for _ in range(players)]
    for played in games:
        shares = played.shares
        for mean, share in zip(means, shares, strict=True):
            mean.add(share - sum(shares) / players)
    figures = ((mean.figure(), mean.p_value()) for mean in means)
    return [Edge(figure, p) for figure, p in figures if figure and players > 1]


def _judge_edges(levels: Sequence[StrengthLevel]) -> None:
    """Sets each edge's `is_sure` and each level's `smallest_edge`, under Holm's correction.

    With two seats, one's edge is the other's loss, so they count as one test.
    """
    tested = [
        (level, seat)
        for level in levels
        for seat in range(1 if len(level.edges) == 2 else len(level.edges))
    ]
    stands = statistics.significant([level.edges[seat].p_value for level, seat in tested])
    for (level, seat), is_sure in zip(tested, stands, strict=True):
        for judged in range(2) if len(level.edges) == 2 else (seat,):
            level.edges[judged] = replace(level.edges[judged], is_sure=is_sure)
        even = 1 / level.summary.players
        deviation = (even * (1 - even)) ** 0.5
        level.smallest_edge = statistics.detectable(deviation, level.summary.finished, len(tested))


def _leaders(games: Iterable[GameResult]) -> list[Figure | None]:
    means = [Mean() for _ in range(1, STAGES)]
    for played in games:
        for mean, leader in zip(means, played.trace.leaders if played.trace else (), strict=False):
            if leader is not None:
                mean.add(played.shares[leader])
    return [mean.share() for mean in means]


def _associations(by_strength: Sequence[Sequence[StrengthLevel]]) -> list[list[Association]]:
    evidence = [
        {
            name: pooled(
                [level.associations[name] for level in levels if name in level.associations]
            )
            for name in sorted({name for level in levels for name in level.associations})
        }
        for levels in by_strength
    ]
    p_values = [part.p_value for found in evidence for part in found.values()]
    stands = iter(statistics.significant(p_values))
    tables = [
        [Association(n, levels[0].summary.bots, e.figure, next(stands)) for n, e in found.items()]
        for levels, found in zip(by_strength, evidence, strict=True)
    ]
    return [sorted(table, key=lambda a: (not a.is_sure, -a.figure.least_size)) for table in tables]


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


def _duel(run: Run, series: Series, usual: Summary) -> Duel:
    """Sums up a duel's games. In a solo game, the bot is compared with the `usual` summary."""
    shares, edges, payoffs, players = Mean(), Mean(), Mean(), series.game.players
    is_for_payoff = has_payoff(series.game) and players > 1
    for played in run.finished(series):
        seat = played.number % players
        shares.add(played.shares[seat])
        edges.add(_over_the_others(played.shares, seat))
        if is_for_payoff and played.outcome and played.outcome.payoffs:
            payoffs.add(_over_the_others(played.outcome.payoffs, seat))
    bots, unfinished = series.match.bots, run.count(series) - shares.games
    share, edge, others = shares.share(), edges.figure(), bots[-1]
    if players == 1:
        alone, others = usual.figures.get("seat.A"), usual.bots[0]
        edge = statistics.gap(share, alone) if share and alone else None
    return Duel(bots[0], others, players, share, edge, payoffs.figure(), unfinished)


def _over_the_others(values: Sequence[float], seat: int) -> float:
    return values[seat] - (sum(values) - values[seat]) / max(1, len(values) - 1)
