"""Moving a list of all pieces tells nothing of where each one was."""

import pytest
from helpers import document, game

from ruleengine.engine.state.chance import Fixed
from ruleengine.loading import build

GATHERS = """
    pieces:
      card: {rows: [{id: ace}, {id: king}, {id: queen}, {id: jack}]}
    zones:
      deck: {holds: card, seen_by: nobody}
      box: {holds: card, seen_by: nobody}
      player.hand: {holds: card, seen_by: owner}
    state: {kept: list of card, flag: true}
    functions:
      loose(): c in cards if c not in deck
      same(cs): cs
      told(cs): [flag = true, return cs]
      collect(cs, z): move(cs, z)
      relay(cs, n): "relay(cs, n - 1) if n > 0 else collect(cs, deck)"
      keep(cs): kept = cs
    play:
      - shuffle(deck); deal(deck, box); deal(deck, players.last.hand, 2)
      - STEP
      - {ask: players.first, choose: {n: 1..2}}
"""


def moves(state):
    return [event for event in state.history(0) if "from" in event]


@pytest.mark.parametrize(
    "step",
    [
        "move(cards, deck)",
        "move_under(cards, deck)",
        "move(c in cards if c not in deck, deck)",
        "move(cards - deck, deck)",
        "move(loose, deck)",
        "let pile = cards; move(pile, deck)",
        "collect(cards, deck)",
        "relay(loose, 2)",
        "move(same(cards), deck)",
        "move(told(cards), deck)",
        "move([c in cards if c == jack] + [c in cards if c != jack], deck)",
        "collect([c in cards if c == jack] + same([c in cards if c != jack]), deck)",
        "move(cards if flag else [king, ace], deck)",
        "collect(cards if flag else [king, ace], deck)",
        "let pile = [king, ace]; pile = cards if flag; move(pile, deck)",
        "keep(cards); move(kept, deck); keep([king, ace])",
    ],
)
def test_gathering_looks_the_same_whatever_the_deal(step):
    rules = game(GATHERS.replace("STEP", step))
    first, *others = (rules.start(seed) for seed in range(12))
    assert [event.get("from") for event in first.history(0)[4:]].count("box") == 1
    for other in others:
        assert (moves(other), other.view(0)["zones"]) == (moves(first), first.view(0)["zones"])
        if "keep" not in step:
            assert (other.history(0), other.view(0)) == (first.history(0), first.view(0))


def test_a_list_that_the_designer_put_in_order_keeps_it():
    rules = game(GATHERS.replace("STEP", "move([king, jack, ace], box); reveal(box)"))
    state = rules.start(1, oracle=Fixed({"deck 1.1": "queen"}))
    assert state.history(0)[-1]["pieces"] == ["queen", "king", "jack", "ace"]


@pytest.mark.parametrize("own", ["[king, jack, ace]", "[ace, king, jack]"])
@pytest.mark.parametrize(
    "step", ["collect(OWN, box)", "move(OWN if flag else cards, box)", "move(same(OWN), box)"]
)
def test_a_function_that_is_given_both_sorts_of_list_moves_each_as_if_in_place(step, own):
    called = f"{step}; reveal(box); collect(same(cards), deck)".replace("OWN", own)
    in_place = f"move({own}, box); reveal(box); move(cards, deck)"
    first, second = (game(GATHERS.replace("STEP", steps)) for steps in (called, in_place))
    for seed in range(6):
        assert first.start(seed).history(0) == second.start(seed).history(0)


def test_format_1_still_moves_a_functions_list_in_the_order_of_the_file():
    text = GATHERS.replace("STEP", "collect(cards, deck); reveal(deck)")
    for seed in range(4):
        state = build(document(text), format=1).start(seed)
        assert state.history(0)[-1]["pieces"] == ["ace", "king", "queen", "jack"]
