"""Figures with 95% intervals, and tests that allow for how many there are."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf, sqrt

from scipy import special

FALSE_ALARM = 0.05
"""The chance that one family of tests reports anything, when there is nothing to find."""
POWER = 0.8
_Z = float(special.ndtri(0.975))


@dataclass(frozen=True)
class Figure:
    """An estimate with its 95% confidence interval, from that many games."""

    value: float
    low: float
    high: float
    games: int
    error: float
    """The standard error."""

    @property
    def least_size(self) -> float:
        """The smallest absolute value in the interval: 0 if it includes 0."""
        return max(0.0, self.low, -self.high)


@dataclass
class Mean:
    """Running sums for the mean of one value for each game."""

    games: int = 0
    total: float = 0
    squares: float = 0

    def add(self, value: float) -> None:
        self.games += 1
        self.total += value
        self.squares += value * value

    @property
    def value(self) -> float:
        return self.total / self.games

    @property
    def deviation(self) -> float:
        spread = self.squares * self.games - self.total**2
        return sqrt(max(0, spread) / (self.games * max(1, self.games - 1)))

    def figure(self) -> Figure | None:
        """The mean with Student's t interval, or None with fewer than two games."""
        if self.games < 2:
            return None
        error = self.deviation / sqrt(self.games)
        reach = error * float(special.stdtrit(self.games - 1, 0.975))
        return Figure(self.value, self.value - reach, self.value + reach, self.games, error)

    def share(self) -> Figure | None:
        """The mean of values from 0 to 1, with Jeffreys' interval.

        A shared win varies less than a whole one, so the interval is then a little too wide.
        """
        return share(self.value, self.games, self.games) if self.games else None

    def p_value(self) -> float:
        """Two-sided, against a mean of 0.

        It is a score test: the spread is taken about 0, which is safe for rare values.
        """
        all_one_way = 0.5 ** (self.games - 1)  # The normal curve flatters a handful of games.
        return min(1, max(all_one_way, p_value(self.total, sqrt(self.squares))))


@dataclass
class Rate:
    """Running sums for a rate of hits, where the chances within one game are correlated."""

    games: int = 0
    hits: int = 0
    chances: int = 0
    hit_squares: int = 0
    chance_squares: int = 0
    products: int = 0

    def add(self, hits: int, chances: int) -> None:
        if chances:
            self.games += 1
            self.hits += hits
            self.chances += chances
            self.hit_squares += hits * hits
            self.chance_squares += chances * chances
            self.products += hits * chances

    def share(self) -> Figure | None:
        """The rate with Jeffreys' interval, at the effective sample size of a cluster sample."""
        if not self.games:
            return None
        rate = self.hits / self.chances
        spread = self.hit_squares - 2 * rate * self.products + rate * rate * self.chance_squares
        worth = rate * (1 - rate) * self.chances**2 / spread if spread > 1e-9 else self.games
        return share(rate, min(max(worth, 1), self.chances), self.games)


def share(value: float, trials: float, games: int) -> Figure:
    """A proportion with Jeffreys' interval, which keeps its coverage near 0 and 1."""
    hits, misses = value * trials + 0.5, (1 - value) * trials + 0.5
    low = float(special.betaincinv(hits, misses, 0.025)) if value > 0 else 0.0
    high = float(special.betaincinv(hits, misses, 0.975)) if value < 1 else 1.0
    error = sqrt(hits * misses / (trials + 1) ** 3)
    return Figure(value, min(low, value), max(high, value), games, error)


def normal(value: float, error: float, games: int) -> Figure:
    """A value with the normal interval for its standard error."""
    return Figure(value, value - _Z * error, value + _Z * error, games, error)


def p_value(value: float, error: float) -> float:
    """The two-sided p-value of a z-test against 0."""
    return 2 * float(special.ndtr(-abs(value) / error)) if error > 0 else 1.0


def gap(one: Figure, other: Figure) -> Figure:
    """The difference between two independent figures."""
    return normal(one.value - other.value, sqrt(one.error**2 + other.error**2), one.games)


def p_of_gap(one: Figure, other: Figure) -> float:
    difference = gap(one, other)
    return p_value(difference.value, difference.error)


def significant(p_values: Sequence[float]) -> list[bool]:
    """Whether each test is significant, under the Holm-Bonferroni correction."""
    stands = [False] * len(p_values)
    for passed, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        if p_values[index] > FALSE_ALARM / (len(p_values) - passed):
            break
        stands[index] = True
    return stands


def _errors_to_detect(tests: int) -> float:
    return float(special.ndtri(1 - FALSE_ALARM / 2 / tests) + special.ndtri(POWER))


def detectable(deviation: float, games: int, tests: int) -> float:
    """The smallest effect that one of `tests` tests finds with a power of 80%."""
    return _errors_to_detect(tests) * deviation / sqrt(games) if games else inf


def games_to_detect(effect: float, deviation: float, tests: int) -> int:
    """The games needed for one of `tests` tests to find the effect with a power of 80%."""
    return ceil((_errors_to_detect(tests) * deviation / effect) ** 2)
