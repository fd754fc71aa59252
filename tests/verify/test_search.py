"""How the search reaches far corners, and keeps to its budget."""

from itertools import count
from random import Random

import pytest
from helpers import document, game

from ruleengine.definition import read_game
from ruleengine.verify.examining import Examiner
from ruleengine.verify.plans import Plan, Setup, cut
from ruleengine.verify.search.budgets import Budget, Timer
from ruleengine.verify.search.probes import Novelty
from ruleengine.verify.search.scouting import Scout, Start, branch_off, with_another_answer
from ruleengine.verify.search.setups import Setups
from ruleengine.verify.search.styles import Style
from ruleengine.verify.verification import verify

STEPS_UP = """
    state: {n: 0, share: 0}
    play:
      for: turn in 1..40
      do:
        - {ask: players.first, choose: {k: 0..3}, then: n += 1 if k == turn * turn // 3 % 4}
        - share = 12 // (26 - n)
"""


def examiner_of(name, **options):
    rules = read_game(name)
    setups = Setups(rules, 2, options)
    return Examiner(rules, setups, None, Random(1), Timer(Budget(games=1))), setups.usual


def test_it_climbs_to_a_value_that_random_play_never_reaches():
    """26 right guesses of 40, each one in four, is about 1 game in 10 million."""
    rules = document(STEPS_UP)
    [found] = verify(rules, 1, Budget(games=1500, shrinks=False)).findings
    assert found.values == ["At that point: n = 26"]


@pytest.mark.parametrize(
    ("body", "distances"),
    [
        ("gain", [5]),
        ("[gain, 'deal(deck, taken)']", [3, 5]),
        ("[gain, {ask: players.first, choose: {k: 0..3}}]", []),
    ],
)
def test_it_aims_to_drain_what_a_loop_that_asks_nothing_draws_on(body, distances):
    rules = game(f"""
        pieces: {{card: {{rows: [{{id: blank, copies: 3}}]}}}}
        zones: {{deck: card, taken: card}}
        state: {{supply: 5, player.gold: 0}}
        functions: {{gain(): 'players.first.gold += min(1, supply)'}}
        play: {{while: players.first.gold == 0, do: {body}}}
    """)
    novelty = Novelty()
    trip = Scout(rules.program, novelty).play(Start(Plan(Setup(2), 1, (), {}), Style(Random(1))))
    assert sorted({gap for site, gap, _ in trip.approaches if site in novelty.fatal}) == distances


def test_shrinking_stops_soon_after_the_time_is_up():
    rules = document("""
        state: {n: 0, share: 0}
        play:
          repeat: 400
          do:
            - {ask: players.first, answers: {a: nothing, b: nothing, c: nothing, up: n += 1}}
            - share = 12 // (20 - n)
    """)
    [shrunk] = verify(rules, 1, Budget(games=50)).findings
    ticks = count()  # A second passes at each look at the clock.
    [hurried] = verify(rules, 1, Budget(3, clock=lambda: next(ticks))).findings
    assert next(ticks) < 15
    assert hurried.diagnostic.place == shrunk.diagnostic.place
    assert len(hurried.plan.picks) > len(shrunk.plan.picks) == 20


def test_a_game_resumed_from_a_copy_is_the_game_played_from_the_start():
    examiner, setup = examiner_of("kungfu_king")
    scout, style = examiner.scout(setup), Style(Random(1))
    first = scout.play(Start(Plan(setup, 1, (), {}), style))
    for at in range(12, len(first.plan.picks) - 5, 11):
        for start in branch_off(first, at, style), with_another_answer(first, at, at + 5, style):
            resumed = scout.play(start)
            again = scout.play(Start(resumed.plan))
            assert resumed.skipped > again.skipped == 0
            assert (again.plan, again.is_over) == (resumed.plan, resumed.is_over)


def test_a_new_deal_of_hedgehog_does_not_tell_which_card_was_boxed():
    examiner, setup = examiner_of("kungfu_hedgehog", deals=3)

    def first_deal(seed):
        plan = (
            examiner.scout(setup).play(Start(Plan(setup, seed, (), {}), Style(Random(seed)))).plan
        )
        drawn = next(n for n, draw in enumerate(plan.chance) if draw.turn == 2)
        return cut(plan, next(n for n, mark in enumerate(plan.marks) if mark > drawn))

    # After a short deal, much of the deck is still unknown.
    shortest = min(map(first_deal, range(6)), key=lambda plan: len(plan.picks))
    assert list(examiner.examine(shortest, 24, "end")) == []
    assert examiner.tried["twins"] == 24
