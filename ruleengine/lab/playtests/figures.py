"""The figures of people's games of one version, each beside the bots'."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import fmean, median

import numpy as np
from scipy import special

from ruleengine.engine import Game
from ruleengine.lab import statistics
from ruleengine.lab.measuring.choices import questions_of, takings
from ruleengine.lab.measuring.columns import columns
from ruleengine.lab.measuring.measures import is_share, names
from ruleengine.lab.measuring.teams import Teams, no_teams
from ruleengine.lab.playing.tracing import piece_name
from ruleengine.lab.playtests.bot_games import BotFigures
from ruleengine.lab.playtests.games import PeopleGame
from ruleengine.lab.statistics import Figure, Mean

FEWEST_FOR_A_FINDING = 10
FEWEST_FOR_AN_INTERVAL = 5
"""Of an average. Fewer values say too little of their own spread, so they are given as they are."""
BY_SEAT = ("seat", "team", "payoff")
_NOT_MEASURED = ("cut_off", "fault", "halfway_leader", "lead_changes")


@dataclass(frozen=True)
class Measured:
    """One of the lab's measures. For a share, `total` counts games, and splits a shared win."""

    games: int
    total: float
    lowest: float
    highest: float
    people: Figure | None
    bots: Figure | None
    differs: bool = False
    """The gap stands among all that were tested, and the two intervals do not meet."""


@dataclass(frozen=True)
class Picked:
    """One answer to one question, over the times that a person could have given another."""

    answer: str
    card: str | None
    offered: int
    picked: int
    people: Figure | None
    bots: Figure | None
    differs: bool = False


@dataclass(frozen=True)
class Timed:
    """Seconds for a question, or minutes for a game."""

    count: int
    median: float
    least: float
    most: float

    @classmethod
    def of(cls, values: Sequence[float]) -> Timed:
        return cls(len(values), median(values), min(values), max(values))


@dataclass(frozen=True)
class AgainstBots:
    """The finished games in which people and bots each kept their seats."""

    games: int
    wins: float
    even_wins: float
    """What people would have won if every seat were equal."""
    share: Figure | None
    people_score: float | None
    bots_score: float | None


@dataclass(frozen=True)
class PeopleFigures:
    games: int
    finished: int
    with_bots: int
    """The finished games in which a bot played."""
    repeated_deals: int
    """The finished games that have another's seed."""
    minutes: Timed | None
    measures: dict[str, Measured]
    against_bots: AgainstBots | None
    picks: list[Picked]
    """The most often offered first."""
    never_picked: list[str]
    """Cards, as `kind|id`, that were on offer to a person."""
    never_offered: list[str]
    questions: dict[str, Timed]
    """The slowest first."""


def measure_people(
    game: Game, games: Sequence[PeopleGame], bots: BotFigures | None
) -> PeopleFigures:
    """Only thinking times count unfinished games, whose picks could give away a hand."""
    finished = [each for each in games if each.is_finished]
    with_bots = sum(len(each.people) < game.players for each in finished)
    teams = (bots and bots.summary.teams) or no_teams(game.players)
    measures, picks = _measures(game, teams, finished, bots), _picks(game, finished, bots)
    tested = {n: m for n, m in measures.items() if not (with_bots and n.split(".")[0] in BY_SEAT)}
    p_values = [_p_value(each.people, each.bots, is_share(name)) for name, each in tested.items()]
    p_values += [_p_value(each.people, each.bots, True) for each in picks]
    stands = iter(statistics.significant(p_values))
    measures |= {name: replace(each, differs=next(stands)) for name, each in tested.items()}
    picks = [replace(each, differs=next(stands)) for each in picks]
    minutes = [each.minutes for each in finished if each.minutes is not None]
    return PeopleFigures(
        *(len(games), len(finished), with_bots),
        len(finished) - len({each.seed for each in finished}),
        Timed.of(minutes) if minutes else None,
        *(measures, _against_bots(game, finished), picks),
        *_untouched(game, finished, picks, bots),
        _questions(games),
    )


def _measures(
    game: Game, teams: Teams, finished: Sequence[PeopleGame], bots: BotFigures | None
) -> dict[str, Measured]:
    if not finished:
        return {}
    found, measured = columns(game, teams, [each.result for each in finished]), {}
    for name in names(game, teams):
        values = found.get(name, np.empty(0))
        values = values[~np.isnan(values)]
        if name in _NOT_MEASURED or not len(values):
            continue
        (mean := Mean()).add_all(values)
        figure = mean.figure() if mean.games >= FEWEST_FOR_AN_INTERVAL else None
        measured[name] = Measured(
            *(mean.games, mean.total, float(values.min()), float(values.max())),
            mean.share() if is_share(name) else figure,
            bots.summary.figures.get(name) if bots else None,
        )
    return measured


def _p_value(people: Figure | None, bots: Figure | None, as_share: bool) -> float:
    """A t-test. A few games may happen to be alike, so their spread is at least the bots'."""
    if not people or not bots or min(people.games, bots.games) < FEWEST_FOR_A_FINDING:
        return 1
    if people.low <= bots.high and bots.low <= people.high:
        return 1
    variance = bots.value * (1 - bots.value) if as_share else bots.error**2 * bots.games
    error = sqrt(max(people.error**2, variance / people.games) + bots.error**2)
    if not error:
        return 0.5**people.games
    return 2 * float(special.stdtr(people.games - 1, -abs(people.value - bots.value) / error))


def _against_bots(game: Game, finished: Sequence[PeopleGame]) -> AgainstBots | None:
    wins, even, scores = Mean(), 0.0, defaultdict[bool, list[int]](list)
    for each in finished:
        if each.is_seating_clear and 0 < len(each.people) < game.players:
            assert each.result.outcome is not None
            shares = each.result.shares
            wins.add(min(1, sum(shares[seat] for seat in each.people)))
            even += sum(shares) * len(each.people) / game.players
            for seat, score in enumerate(each.result.outcome.scores):
                scores[seat in each.people].append(score)
    if not wins.games:
        return None
    has_scores = game.program.score is not None
    people, bots = (fmean(scores[side]) if has_scores else None for side in (True, False))
    return AgainstBots(wins.games, wins.total, even, wins.share(), people, bots)


def _card_fields(game: Game) -> Iterator[tuple[str, int]]:
    """Each field that can hold a card, as the start of its answers' names, with its table."""
    tables = game.program.tables
    for question, step in questions_of(game).items():
        for branch in step.branches:
            for field in branch.fields:
                if field.type.base in ("piece", "row") and tables[field.type.table].pieces:
                    yield f"{question}|{branch.name}|{field.name}", field.type.table


def _card(game: Game, fields: dict[str, int], answer: str) -> str | None:
    field, _, row = answer.rpartition("|")
    return piece_name(game.program.tables[fields[field]].name, row) if field in fields else None


def _picks(game: Game, finished: Sequence[PeopleGame], bots: BotFigures | None) -> list[Picked]:
    fields, by_bots = dict(_card_fields(game)), bots.choices.taken if bots else {}
    picks = [
        Picked(name, _card(game, fields, name), r.chances, r.hits, r.share(), by_bots.get(name))
        for name, r in takings(each.result for each in finished).items()
    ]
    return sorted(picks, key=lambda each: (-each.offered, each.answer))


def _untouched(
    game: Game, finished: Sequence[PeopleGame], picks: Sequence[Picked], bots: BotFigures | None
) -> tuple[list[str], list[str]]:
    """A card that a person had to pick was touched. One that not even bots meet is left out."""
    fields = dict(_card_fields(game))
    traces = [each.result.trace for each in finished if each.result.trace]
    touched = {_card(game, fields, name) for trace in traces for name in trace.forced}
    touched |= {each.card for each in picks if each.picked}
    offered = {each.card for each in picks}
    met = {_card(game, fields, name) for name in bots.choices.taken} if bots and traces else set()
    tables = (game.program.tables[index] for index in sorted(set(fields.values())))
    cards = [piece_name(table.name, row) for table in tables for row in table.ids]
    untouched = [card for card in cards if card not in touched]
    return (
        [card for card in untouched if card in offered],
        [card for card in untouched if card in met and card not in offered],
    )


def _questions(games: Sequence[PeopleGame]) -> dict[str, Timed]:
    seconds = defaultdict[str, list[float]](list)
    for thought in (thought for each in games for thought in each.thoughts):
        seconds[thought.question].append(thought.seconds)
    timed = {question: Timed.of(values) for question, values in seconds.items()}
    return dict(sorted(timed.items(), key=lambda item: -item[1].median))


def regulars(games: Sequence[PeopleGame]) -> dict[str, int]:
    """How many of the games each named person played, the most first."""
    named = ({each.names[seat] for seat in each.people} - {""} for each in games)
    return dict(Counter(name for some in named for name in sorted(some)).most_common())
