"""Plays one batch of the strength experiments, and sums it up.

The batch's games are first played by the real rules. For each row, games in which the seat had it
are then played again without it. The two are the same game until the seat would have had the piece,
so picking games in this way favours neither.
"""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import msgspec
import numpy as np
from numpy.typing import NDArray

from ruleengine.bots.lineups import native_players
from ruleengine.bots.training import adopt, training_of
from ruleengine.engine import Game, Outcome
from ruleengine.lab.measuring.teams import Teams
from ruleengine.lab.playing.matches import Match, play
from ruleengine.lab.statistics import Floats, Mean
from ruleengine.native.arena.games import Lineup, batches
from ruleengine.native.engines import handed_back_notice, native_game
from ruleengine.native.game import OUT_OF_ROOM
from ruleengine.program.passes.withholding import Mark, Subject, Withholding

if TYPE_CHECKING:
    from ruleengine.native.learning.policy import Policy

Measure = Literal["wins", "score"]
"""`score`: how often the seat's score beats the one it has in another game, picked at random."""

_FEWEST_ON_A_SIDE = 3


@dataclass(frozen=True)
class Trial:
    """With the rules, it decides a batch."""

    match: Match
    seat: int
    teams: Teams
    games: int
    replays: int
    """At most this many, for all the rows together."""
    weights: tuple[float, ...]
    """Each subject's claim on the replays."""


@dataclass(frozen=True)
class RowSums:
    marks: dict[int, int]
    """In how many of the real games the seat had each `Mark`."""
    replays: int
    forced: int
    gains: dict[Measure, Mean]
    """The real game's result less the replay's, where both finished."""
    kept: dict[Measure, float]
    """The total of the real games' results, in the same pairs."""
    deals: dict[Measure, Mean]
    """Its mean is the result when dealt the row, less the result when not."""


@dataclass(frozen=True)
class TrialSums:
    unfinished: int
    results: dict[Measure, Mean]
    """Of the real games that finished."""
    rows: list[RowSums]


def play_trial(
    trial: Trial, subjects: tuple[Subject, ...], engine: str, policy: Policy | None, game: Game
) -> bytes:
    """Gives `TrialSums` as JSON. `game` is what `withholding` made, and `policy` the bot's."""
    if policy and (training := training_of(trial.match.bots[0], game.program)):
        adopt(game.program, training, policy)
    table = _Table(trial, Withholding(game.program, subjects), engine, policy, game)
    real = table.play(None, range(trial.games))
    marks = [table.rules.marks(real.metrics, at) for at in range(len(subjects))]
    held = [np.flatnonzero(found & Mark.HAD) for found in marks]
    wanted = [
        len(games) if subject.has_code or (found & (Mark.TOOK | Mark.PLAYED)).any() else 0
        for subject, found, games in zip(subjects, marks, held, strict=True)
    ]
    ranks = np.sort(real.scores)
    results = real.results(ranks)
    rows = []
    for at, quota in enumerate(quotas(wanted, trial.weights, trial.replays)):
        again = table.play(at, real.numbers[held[at][:quota]].tolist())
        pairs, without = np.searchsorted(real.numbers, again.numbers), again.results(ranks)
        rows.append(
            RowSums(
                {int(mark): int(np.count_nonzero(marks[at] & mark)) for mark in Mark},
                quota,
                int(np.count_nonzero(table.rules.marks(again.metrics, at) & Mark.FORCED)),
                {name: _mean(values[pairs] - without[name]) for name, values in results.items()},
                {name: float(values[pairs].sum()) for name, values in results.items()},
                dict(_deals((marks[at] & Mark.DEALT) > 0, results)),
            )
        )
    means = {name: _mean(values) for name, values in results.items()}
    return msgspec.json.encode(TrialSums(trial.games - len(real.numbers), means, rows))


def quotas(wanted: Sequence[int], weights: Sequence[float], total: int) -> list[int]:
    """Shares `total` by weight. What one cannot use goes to the others (water-filling)."""
    found, claims = [0] * len(wanted), [at for at, w in enumerate(weights) if w and wanted[at]]
    weight = sum(weights[at] for at in claims)
    for at in sorted(claims, key=lambda at: wanted[at] / weights[at]):
        found[at] = min(wanted[at], max(1, round(total * weights[at] / weight)))
        total, weight = total - found[at], weight - weights[at]
    return found


def _mean(values: Floats) -> Mean:
    mean = Mean()
    mean.add_all(values)
    return mean


def _deals(
    is_dealt: NDArray[np.bool_], results: dict[Measure, Floats]
) -> Iterator[tuple[Measure, Mean]]:
    """A shuffle is an experiment too. Each game adds its influence on the difference in means."""
    dealt = int(is_dealt.sum())
    if min(dealt, len(is_dealt) - dealt) >= _FEWEST_ON_A_SIDE:
        rate = dealt / len(is_dealt)
        for name, values in results.items():
            yield name, _mean((is_dealt - rate) * (values - values.mean()) / (rate * (1 - rate)))


@dataclass(frozen=True)
class _Played:
    """The games that finished."""

    numbers: NDArray[np.int64]
    wins: Floats
    scores: Floats
    metrics: NDArray[np.int64]
    """A row for each metric."""

    def results(self, ranks: Floats) -> dict[Measure, Floats]:
        """`ranks` has the real games' scores in order."""
        beaten = np.searchsorted(ranks, self.scores) + np.searchsorted(ranks, self.scores, "right")
        return {"wins": self.wins, "score": beaten / max(1, 2 * len(ranks))}


class _Table:
    """Plays the trial's games, with a row or without it."""

    def __init__(
        self, trial: Trial, rules: Withholding, engine: str, policy: Policy | None, game: Game
    ) -> None:
        self.rules, self._trial, self._policy = rules, trial, policy
        match = trial.match
        players = None if engine == "interpreter" else native_players(match.bots, game, engine)
        self._native = native_game(game.program, engine, arena=True) if players else None
        self._lineup = Lineup(players or (), match.seed, limit=match.limit)
        self._shares: dict[tuple[int, ...], float] = {}

    def play(self, subject: int | None, numbers: Sequence[int]) -> _Played:
        seat, width = self._trial.seat, len(self.rules.program.metrics)
        games = dict(self._outcomes(subject, numbers)) if numbers else {}
        ends = games.values()
        return _Played(
            np.array(list(games), np.int64),
            np.array([self._share(end.winners) for end in ends], float),
            np.array(
                [(end.payoffs or end.scores or (0,) * (seat + 1))[seat] for end in ends], float
            ),
            np.array([end.metrics for end in ends], np.int64).reshape(len(games), width).T,
        )

    def _share(self, winners: tuple[int, ...]) -> float:
        """The seat's share of the win, or its team's."""
        if winners not in self._shares:
            winning = [team for team in self._trial.teams if set(team) & set(winners)]
            has_won = any(self._trial.seat in team for team in winning)
            self._shares[winners] = has_won / len(winning) if winning else 0.0
        return self._shares[winners]

    def _outcomes(
        self, subject: int | None, numbers: Sequence[int]
    ) -> Iterator[tuple[int, Outcome]]:
        program, match = self.rules.without(self._trial.seat, subject), self._trial.match
        if self._native:
            lineup = self._lineup._replace(options=program.option_values)
            left: list[int] = []
            for batch in batches(self._native, lineup, numbers):
                games = zip(batch.numbers, batch.outcomes(), strict=False)
                yield from (game for game in games if game[1].ending >= 0)
                left += [batch.numbers[at] for at, why in batch.unfinished() if why == OUT_OF_ROOM]
            if not left:
                return
            logging.getLogger("ruleengine").warning("%s", handed_back_notice(len(left)))
            numbers = left
        if self._policy and (training := training_of(match.bots[0], program)):
            adopt(program, training, self._policy)
        game = Game(program)
        for number in numbers:
            (played,) = play(match, "interpreter", game, range(number, number + 1))
            if played.outcome:
                yield number, played.outcome
