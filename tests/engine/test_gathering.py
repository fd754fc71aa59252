"""Moving a list of all pieces tells nothing of where each one was."""

import pytest
from helpers import game

from ruleengine.engine.state.chance import Fixed

GATHERS = """
    pieces:
      card: {rows: [{id: ace}, {id: king}, {id: queen}, {id: jack}]}
    zones:
      deck: {holds: card, seen_by: nobody}
      box: {holds: card, seen_by: nobody}
      player.hand: {holds: card, seen_by: owner}
    functions:
      loose(): c in cards if c not in deck
    play:
      - shuffle(deck); deal(deck, box); deal(deck, players.last.hand, 2)
      - STEP
      - {ask: players.first, choose: {n: 1..2}}
"""


@pytest.mark.parametrize(
    "step",
    [
        "move(cards, deck)",
        "move_under(cards, deck)",
        "move(c in cards if c not in deck, deck)",
        "move(cards - deck, deck)",
        "move(loose, deck)",
        "let pile = cards; move(pile, deck)",
    ],
)
def test_gathering_looks_the_same_whatever_the_deal(step):
    rules = game(GATHERS.replace("STEP", step))
    first, *others = (rules.start(seed) for seed in range(12))
    assert [event["from"] for event in first.history(0)[4:]].count("box") == 1
    for other in others:
        assert (other.history(0), other.view(0)) == (first.history(0), first.view(0))


def test_a_list_that_the_designer_put_in_order_keeps_it():
    rules = game(GATHERS.replace("STEP", "move([king, jack, ace], box); reveal(box)"))
    state = rules.start(1, oracle=Fixed({"deck 1.1": "queen"}))
    assert state.history(0)[-1]["pieces"] == ["queen", "king", "jack", "ace"]
