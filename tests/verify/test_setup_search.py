"""Faults that need option values between the extremes."""

from helpers import document

from ruleengine.verify import Budget, verify
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.fuzzing.setup_search import SetupSearch

GAME = """
    players: {min: 2, max: 5, default: 3}
    options:
      rows: {default: 10, min: 1, max: 500}
      seats: {default: 4, min: 1, max: 9}
      noise: {default: 20, min: 0, max: 99}
    state: {n: 0}
    play:
      - n = RULE
      - {ask: players.first, choose: {k: 1..2}, then: n += noise}
"""


def failing_setup(rule):
    game = document(GAME.replace("RULE", rule))
    search = SetupSearch(game, Setups(game), 1, Budget(games=1))
    return next(filter(None, map(search.advance, range(600, 30_000, 600)))).setup


def test_one_value_in_a_wide_range_is_reached_and_the_rest_is_put_back():
    assert failing_setup("seats // (rows - 317)") == (2, (("rows", 317),))


def test_a_combination_shrinks_to_the_values_nearest_their_defaults():
    rule = "1 // 0 if rows > 40 and rows < 400 and seats == 6 else 0"
    assert failing_setup(rule) == (2, (("rows", 41), ("seats", 6)))


def test_verify_tells_the_set_up():
    game = document(GAME.replace("RULE", "rows // (seats - 7)"))
    [found] = verify(game, 1, Budget(games=3000)).findings
    assert (found.diagnostic.code, found.plan.setup) == ("division-by-zero", (2, (("seats", 7),)))
