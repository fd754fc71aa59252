"""Intervals and tests over separate trainings, on made-up data whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from ruleengine.lab import statistics
from ruleengine.lab.statistics import ClusteredMean, Mean

GAMES, SPREAD = 2000, 0.02
"""For each training; and the standard deviation of the trainings' own shares."""


def shares(random, trainings, share=0.5, spread=SPREAD):
    return random.normal(share, spread, trainings)


def wins(random, chances, games=GAMES, less=0.0):
    """Each game is 1 or 0, less `less`."""
    hits = random.binomial(games, chances)
    squares = hits * (1 - less) ** 2 + (games - hits) * less**2
    sums = zip(hits - games * less, squares, strict=True)
    return ClusteredMean({at: Mean(games, *map(float, pair)) for at, pair in enumerate(sums)})


def at_most(trials, chance):
    return stats.binom.ppf(0.999, trials, chance)


@pytest.mark.parametrize("trainings", [6, 10])
@pytest.mark.parametrize("spread", [0, SPREAD])
def test_false_alarms_and_coverage_hold_whatever_the_spread(trainings, spread):
    random, alarms, missed, naive = np.random.default_rng(1), 0, 0, 0
    for _ in range(1000):
        edge = wins(random, shares(random, trainings, spread=spread), less=0.5)
        alarms += edge.p_value() <= 0.05
        naive += edge.whole.p_value() <= 0.05
        figure = wins(random, shares(random, trainings, 0.25, spread)).share()
        missed += not figure.low <= 0.25 <= figure.high
    assert 10 <= alarms <= at_most(1000, 0.05)
    assert 10 <= missed <= at_most(1000, 0.05)
    assert (naive > 250) == bool(spread)


def test_equal_clusters_give_student_s_test_of_their_means():
    random = np.random.default_rng(2)
    edge = wins(random, shares(random, 8, 0.53, 0.05), less=0.5)
    known = stats.ttest_1samp([part.value for part in edge.parts.values()], 0)
    figure = edge.figure()
    assert edge.p_value() == pytest.approx(known.pvalue)
    assert (figure.low, figure.high) == pytest.approx(known.confidence_interval())


def test_the_smallest_edge_is_found_and_confirmed_about_four_times_in_five():
    random, tests = np.random.default_rng(3), 8
    pilots = [wins(random, shares(random, 10), less=0.5) for _ in range(200)]
    smallest = statistics.confirmable(0.5, pilots, 10 * GAMES // 2, tests)
    found = 0
    for _ in range(1000):
        chances = shares(random, 10, 0.5 + smallest)
        first, fresh = wins(random, chances, less=0.5), wins(random, chances, GAMES // 2, 0.5)
        stands = statistics.significant([first.p_value()] + [1] * (tests - 1))[0]
        found += stands and statistics.confirms(
            first.whole.value, fresh.whole.value, fresh.p_value()
        )
    assert 770 <= found <= 860


def test_a_rate_that_is_each_training_s_habit_gets_a_wide_interval():
    whole = statistics.share(0.5, 6000, 600)
    habits = [statistics.share(rate, 1000, 100) for rate in (0.1, 0.9) * 3]
    wide = statistics.widened(whole, habits)
    assert wide.low < 0.2 and wide.high > 0.8
    assert statistics.widened(whole, [statistics.share(0.5, 1000, 100)] * 6) == whole
