"""The interval of `statistics.share`, for commands that cannot wait for SciPy to load."""

from __future__ import annotations

from bisect import bisect_left
from itertools import accumulate
from math import asin, cos, exp, log, pi, sin, sqrt

_STEPS = 2000
_DEVIATIONS = 10


def share_interval(value: float, trials: int) -> tuple[float, float]:
    """Jeffreys' 95% interval for a proportion, to about five decimal places.

    As a function of the angle whose squared sine is the proportion, the posterior is smooth and
    has about the same width everywhere. So the midpoint rule integrates it well.
    """
    hits, misses, peak = value * trials, (1 - value) * trials, asin(sqrt(value))
    reach = _DEVIATIONS / (2 * sqrt(trials))
    start = max(0, peak - reach)
    step = (min(pi / 2, peak + reach) - start) / _STEPS
    angles = (start + (n + 0.5) * step for n in range(_STEPS))
    logs = [2 * (hits * log(sin(angle)) + misses * log(cos(angle))) for angle in angles]
    highest = max(logs)
    below = list(accumulate((exp(each - highest) for each in logs), initial=0))

    def quantile(part: float) -> float:
        at = bisect_left(below, wanted := part * below[-1]) - 1
        return sin(start + step * (at + (wanted - below[at]) / (below[at + 1] - below[at]))) ** 2

    return min(value, quantile(0.025)), max(value, quantile(0.975))
