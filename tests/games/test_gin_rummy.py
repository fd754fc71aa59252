"""Gin Rummy: its scenarios, its action ids, and its deadwood beside OpenSpiel's calculator."""

import helpers
import pytest
import yaml
from native_support import needs_compiler, play_in_step

import ruleengine
from ruleengine.cli import main
from ruleengine.definition import bundled_games
from ruleengine.native.game import NativeGame

# A hand from few ranks, or from few suits, is full of melds that overlap.
DEALS = """
    - for: deal_number in 1..1000
      do:
        - let low = roll(10); let high = low + roll([3, 4, 5, 12, 12]); let width = roll(4)
        - let pool = [c in cards if position(c.rank) in low..high and position(c.suit) <= width]
        - move(cards, discards); move(pool if count(pool) >= 10 else cards, stock); shuffle(stock)
        - deal(stock, dealer.hand, 10)
        - found = deadwood(dealer.hand)
        - choose(dealer, 1..2)
"""


@pytest.fixture(scope="module")
def dealing():
    """The bundled game's cards and functions, in a game that only deals hands."""
    rules = yaml.safe_load(bundled_games()["gin_rummy"].read_text(encoding="utf-8"))
    kept = {key: rules[key] for key in ("options", "enums", "pieces", "zones", "functions")}
    own = {"state": {"found": 0, "dealer": "players.last"}, "play": yaml.safe_load(DEALS)}
    return helpers.game(yaml.safe_dump(kept | own, sort_keys=False))


def test_the_deadwood_of_1000_hands_is_openspiels(dealing):
    calculator = pytest.importorskip("pyspiel").gin_rummy.GinRummyUtils(13, 4, 10)
    machine, totals = dealing.machine, []
    position = machine.new_position(1, tracked=False)
    machine.enter(position, dealing.program.main)
    while position.outcome is None:
        hand = next(zone for zone in position.zones[2:] if zone)
        cards = [13 * suit + rank for rank, suit in (divmod(card, 4) for card in hand)]
        assert position.values[0] == calculator.min_deadwood(cards), hand
        totals.append(position.values[0])
        machine.answer(position, 1, 0)
    assert len(totals) == 1000
    assert totals.count(0) > 30 and sum(total > 40 for total in totals) > 30


@needs_compiler
def test_c_finds_the_same_deadwood(dealing):
    assert play_in_step(dealing, NativeGame(dealing.program, 4), 1)


def test_it_has_few_action_ids():
    assert ruleengine.load("gin_rummy").action_count < 2000


def test_its_scenarios_pass(capsys):
    assert main(["test", "gin_rummy"]) == 0
    assert "8 scenarios passed" in capsys.readouterr().out


@pytest.mark.parametrize(("habit", "turns"), [("draw", 29), ("take", 100)])
def test_a_hand_in_which_nobody_knocks_ends_with_no_score(habit, turns):
    state, discards = ruleengine.load("gin_rummy").start(seed=1), 0
    while not state.is_over:
        keys = helpers.keys(state, state.to_act[0])
        key = next(key for key in (habit, "pass", *keys) if key in keys)
        discards += key.startswith("discard")
        state.apply(state.to_act[0], key)
    assert (discards, state.scores) == (turns, [0, 0])
