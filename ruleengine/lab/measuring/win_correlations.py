"""Which cards and answers go with winning. This is association, not cause.

A seat's use of an answer is the share of that question's turns on which it gave it, and its use of
a card is that card's share of those of its kind that it gained. Shares do not grow with the length
of a game. Seats above the mean use are compared with the rest, only within one seat and one band
of lengths, and the error counts each game once.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt

import numpy as np
from numpy.typing import NDArray

from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.tracing import Trace
from ruleengine.lab.statistics import Figure, few_clusters, normal, p_value

_BANDS = 5
_GAMES_FOR_A_BAND = 40
_FEWEST_ON_EACH_SIDE = 10

_Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Evidence:
    """The sums of a stratified score test (Cochran-Mantel-Haenszel, with a robust variance).

    They can be added across player counts.
    """

    covariation: float
    variation: float
    noise: float
    """The variance of `covariation`, if there were no association."""
    games: int

    @property
    def figure(self) -> Figure:
        """How much more often the heavier users win."""
        error = sqrt(self.noise) / self.variation
        return normal(self.covariation / self.variation, error, self.games)

    @property
    def p_value(self) -> float:
        return p_value(self.covariation, sqrt(self.noise))


def pooled(parts: Sequence[Evidence]) -> Evidence:
    return Evidence(
        sum(part.covariation for part in parts),
        sum(part.variation for part in parts),
        sum(part.noise for part in parts),
        sum(part.games for part in parts),
    )


def _group(name: str) -> str:
    """The question of an answer, or the kind of a card followed by `|`."""
    first, *rest = name.split("|")
    return first if len(rest) > 1 else f"{first}|"


def _uses(trace: Trace, seat: int) -> tuple[dict[str, float], list[str]]:
    """The seat's use of each card and answer, and the questions that it was asked."""
    asked, kinds = trace.asked[seat], Counter[str]()
    for name, count in trace.gained[seat].items():
        kinds[_group(name)] += count
    uses = {name: count / asked[_group(name)] for name, count in trace.taken[seat].items()}
    uses |= {name: count / kinds[_group(name)] for name, count in trace.gained[seat].items()}
    return uses, list(asked)


class _Seats:
    """Each game as arrays with a row for each seat and a column for each thing."""

    def __init__(self, games: Callable[[], Iterable[GameResult]], players: int) -> None:
        self._games, self._players = games, players
        totals: dict[str, float] = {}
        asked, lengths = Counter[str](), Counter[int]()
        for played in games():
            lengths[played.answers] += 1
            for uses, questions in self._of(played):
                asked.update(questions)
                for name, use in uses.items():
                    totals[name] = totals.get(name, 0) + use
        self.names = sorted(totals)
        self._columns = {name: column for column, name in enumerate(self.names)}
        groups = [_group(name) for name in self.names]
        self._is_card = np.array([group.endswith("|") for group in groups], dtype=bool)
        self._of_question: dict[str, list[int]] = {}
        for column, group in enumerate(groups):
            self._of_question.setdefault(group, []).append(column)
        seats = lengths.total() * players
        self._usual = [totals[name] / asked.get(_group(name), seats) for name in self.names]
        self.edges = _band_edges(lengths)

    def _of(self, played: GameResult) -> list[tuple[dict[str, float], list[str]]]:
        assert played.trace is not None
        return [_uses(played.trace, seat) for seat in range(self._players)]

    def __iter__(self) -> Iterator[tuple[int, _Floats, _Floats, _Floats]]:
        """The band, whether each seat counts, whether it is a heavy user, and its win."""
        for played in self._games():
            counts = np.tile(self._is_card, (self._players, 1)).astype(float)
            heavy = np.zeros_like(counts)
            for seat, (uses, questions) in enumerate(self._of(played)):
                for question in questions:
                    counts[seat, self._of_question.get(question, [])] = 1
                for name, use in uses.items():
                    column = self._columns[name]
                    heavy[seat, column] = use > self._usual[column] + 1e-9
            wins = np.array(played.shares)[:, None]
            yield bisect_left(self.edges, played.answers), counts, heavy, wins


def _band_edges(lengths: Counter[int]) -> list[int]:
    in_order, games = sorted(lengths), lengths.total()
    bands = min(_BANDS, games // _GAMES_FOR_A_BAND)
    reached = list(accumulate(lengths[length] for length in in_order))
    return [in_order[bisect_left(reached, games * band / bands)] for band in range(1, bands)]


def measure_correlations(
    games: Callable[[], Iterable[GameResult]], players: int, by_training: Sequence[int] = ()
) -> dict[str, Evidence]:
    """The evidence for each card and answer that varied enough to compare.

    `games` gives the finished games, and is called three times. `by_training` says how many of
    them each training played, in order. The noise then allows for the spread between trainings.
    """
    seats = _Seats(games, players)
    sums = np.zeros((3, len(seats.edges) + 1, players, len(seats.names)))
    for band, counts, heavy, wins in seats:
        sums[:, band] += counts, heavy, counts * wins
    usual_use, usual_win = sums[1:] / np.maximum(sums[0], 1)
    covariation, noise, played = np.zeros((3, len(seats.names)))
    ends = list(accumulate(by_training))
    of_training = np.zeros((len(ends) + 1, len(seats.names)))
    for number, (band, counts, heavy, wins) in enumerate(seats):
        score = (counts * (heavy - usual_use[band]) * (wins - usual_win[band])).sum(axis=0)
        covariation += score
        of_training[bisect_right(ends, number)] += score
        noise += score * score
        played += counts.any(axis=0)
    variation = (sums[1] * (1 - usual_use)).sum(axis=(0, 1))
    # When the heavy users are few, their wins alone can understate the noise.
    by_chance = (sums[1] * (1 - usual_use) * usual_win * (1 - usual_win)).sum(axis=(0, 1))
    noise = np.where(variation < 5 * _FEWEST_ON_EACH_SIDE, np.maximum(noise, by_chance), noise)
    if (trainings := np.count_nonzero(by_training)) > 1:
        apart = of_training[:-1] - np.outer(by_training, covariation) / ends[-1]
        noise = np.maximum(noise, (apart * apart).sum(axis=0) * few_clusters(int(trainings)))
    return {
        name: Evidence(float(covariation[n]), float(variation[n]), float(noise[n]), int(played[n]))
        for n, name in enumerate(seats.names)
        if variation[n] >= _FEWEST_ON_EACH_SIDE / 2 and noise[n] > 0
    }
