"""Figures with 95% intervals, and tests that allow for how many there are."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from math import ceil, isnan, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special

FALSE_ALARM = 0.05
"""The chance that one family of tests reports anything, when there is nothing to find."""
POWER = 0.8
NOTICEABLE_SHARE = 0.03
"""A smaller difference in a share counts as none."""
_Z = float(special.ndtri(0.975))
_STEPS = 10_000

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Figure:
    """An estimate with its 95% confidence interval, from that many games."""

    value: float
    low: float
    high: float
    games: int
    error: float
    """The standard error. With few trainings it is widened, as the interval is."""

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

    def add_all(self, values: Floats) -> None:
        """Adds many games at once. NaN stands for a game that has no value."""
        known = values[~np.isnan(values)]
        self.games += len(known)
        self.total += float(known.sum())
        self.squares += float((known * known).sum())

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
class ClusteredMean:
    """The mean over games that were played by separate trainings, each of which is a cluster.

    Intervals and tests are cluster-robust, with Student's t on one degree of freedom fewer than
    there are clusters. They are never more sure than those for independent games, which are
    what one cluster alone gives.
    """

    parts: dict[int, Mean] = field(default_factory=dict)

    def part(self, cluster: int) -> Mean:
        """The sums to which that cluster's games are added."""
        if cluster not in self.parts:
            self.parts[cluster] = Mean()
        return self.parts[cluster]

    @property
    def whole(self) -> Mean:
        parts = self.parts.values()
        games, total = sum(p.games for p in parts), sum(p.total for p in parts)
        return Mean(games, total, sum(p.squares for p in parts))

    @property
    def clusters(self) -> int:
        return sum(part.games > 0 for part in self.parts.values())

    @property
    def cluster_error(self) -> float:
        """The standard error from the spread of the clusters' means, or 0 with only one."""
        if (clusters := self.clusters) < 2:
            return 0.0
        whole = self.whole
        spread = sum((p.total - p.games * whole.value) ** 2 for p in self.parts.values())
        return sqrt(spread * clusters / (clusters - 1)) / whole.games

    @property
    def reach(self) -> float:
        """Half the width of the interval that the clusters alone give."""
        error = self.cluster_error
        return error and error * float(special.stdtrit(self.clusters - 1, 0.975))

    def figure(self) -> Figure | None:
        plain, reach = self.whole.figure(), self.reach
        if plain is None or reach <= plain.high - plain.value:
            return plain
        return replace(plain, low=plain.value - reach, high=plain.value + reach, error=reach / _Z)

    def share(self) -> Figure | None:
        """Jeffreys' interval, at Korn and Graubard's effective number of games."""
        whole, reach = self.whole, self.reach
        if not reach:
            return whole.share()
        worth = whole.value * (1 - whole.value) * (_Z / reach) ** 2
        return share(whole.value, min(max(worth, 1), whole.games), whole.games)

    def p_value(self) -> float:
        """Two-sided, against a mean of 0."""
        whole, error = self.whole, self.cluster_error
        between = error and 2 * float(special.stdtr(self.clusters - 1, -abs(whole.value) / error))
        return max(whole.p_value(), between)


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


def widened(rate: Figure, of_trainings: Sequence[Figure]) -> Figure:
    """A rate from all the games, with its interval widened if the trainings' own rates disagree."""
    sums = (Mean(part.games, part.value * part.games) for part in of_trainings)
    if not (reach := ClusteredMean(dict(enumerate(sums))).reach):
        return rate
    wide = share(rate.value, max(1, rate.value * (1 - rate.value) * (_Z / reach) ** 2), rate.games)
    return wide if wide.error > rate.error else rate


def few_clusters(clusters: int) -> float:
    """What a cluster-robust variance is multiplied by, for use with the normal curve."""
    return clusters / (clusters - 1) * (float(special.stdtrit(clusters - 1, 0.975)) / _Z) ** 2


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


def games_to_detect(effect: float, deviation: float, tests: int) -> int:
    """The games needed for one of `tests` tests to find the effect with a power of 80%."""
    return ceil((_errors_to_detect(tests) * deviation / effect) ** 2)


def confirms(first: float, fresh: float, p_of_fresh: float) -> bool:
    """Whether fresh games show an effect on the same side of 0, by a one-sided test."""
    return first * fresh > 0 and p_of_fresh <= 2 * FALSE_ALARM


def is_within(difference: Figure, size: float) -> bool:
    """Whether a difference in shares is surely smaller than `size`, either way.

    A difference that came in none of n games may still come in 3 of every n.
    """
    return max(-difference.low, difference.high, 3 / difference.games) <= size


def confirmable(
    deviation: float, means: Sequence[ClusteredMean], fresh_games: int, tests: int
) -> float | None:
    """The smallest effect that is both found and then confirmed, with a power of 80%.

    `means` are like measures of the same games, such as each seat's edge. The spread between
    trainings is estimated from them all. `deviation` is that of one game. The result is at most 1.
    """
    games, clusters = means[0].whole.games, means[0].clusters
    if games < 2 or fresh_games < 2:
        return None
    seen = sum(mean.cluster_error**2 for mean in means) / len(means)
    between = max(0.0, seen - deviation**2 / games)

    def power(effect: float, count: int, tail: float) -> float:
        freedom = (clusters if clusters > 1 else count) - 1
        shift = effect / sqrt(between + deviation**2 / count)
        missed = float(special.nctdtr(freedom, shift, special.stdtrit(freedom, 1 - tail)))
        return 1.0 if isnan(missed) else 1 - missed  # SciPy gives NaN far out in the tail.

    def is_enough(step: int) -> bool:
        # The two tests share their trainings, so the product understates their joint power.
        found = power(step / _STEPS, games, FALSE_ALARM / 2 / tests)
        return found * power(step / _STEPS, fresh_games, FALSE_ALARM) >= POWER

    return bisect_left(range(_STEPS), True, key=is_enough) / _STEPS
