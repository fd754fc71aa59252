"""Copies of a piece that are separate answers: their keys, labels, ids and places on the page."""

import pytest
from helpers import game, keys

from ruleengine.scene.drawing import scene

HERD = """
    players: 1
    pieces:
      card:
        SHOW
        rows: [{id: boar, copies: COPIES}]
    zones: {board: card}
    state: {card.attack: 1, dealt: 0}
    play:
      - board[2].attack = 6
      - dealt = choose(players.first, board).attack
    score: dealt
"""


def herd(show, copies):
    rules = HERD.replace("SHOW", show and f'show: "{show}"').replace("COPIES", str(copies))
    return game(rules).start(1)


@pytest.mark.parametrize(
    ("show", "labels"),
    [
        ("{this} {this.attack}", ["boar 1 (board, no. 1)", "boar 6 (board, no. 2)"]),
        ("hits {this.attack}", ["boar (hits 1, board, no. 1)", "boar (hits 6, board, no. 2)"]),
        ("wild {this}", ["boar (board, no. 1)", "boar (board, no. 2)"]),
        ("", ["boar (board, no. 1) [attack 1]", "boar (board, no. 2) [attack 6]"]),
    ],
)
def test_labels_tell_copies_apart_and_keys_stay_plain(show, labels):
    state = herd(show, 2)
    assert [action.label for action in state.legal_actions(0)] == labels
    assert keys(state, 0) == ["boar", "boar #2"]
    assert len(set(state.action_ids(0))) == 2


def attacks_by_click(state):
    """The score that follows from clicking each stack of the board, from the first."""
    shown = scene(state, 0)
    (board,) = (thing for thing in shown["table"]["middle"] if thing["id"] == "board")
    answers = {answer["parts"][0]["target"]: answer["key"] for answer in shown["answers"]}
    found = []
    for stack in board["pieces"]:
        after = state.clone()
        after.apply(0, answers[stack.get("like", stack["id"])])
        found += after.scores * stack["count"]
    return found


@pytest.mark.parametrize("show", ["{this} {this.attack}", "wild {this}", ""])
def test_clicking_a_copy_gives_that_copy_s_answer(show):
    assert attacks_by_click(herd(show, 3)) == [1, 6, 1]


def test_clicking_works_when_only_a_rule_tells_the_copies_apart():
    rules = """
        players: 1
        pieces: {card: {rows: [{id: boar, copies: 4}]}}
        zones: {board: card}
        state: {dealt: 0}
        play: dealt = position(choose(players.first, board)) % 2
        score: dealt
    """
    assert attacks_by_click(game(rules).start(1)) == [1, 0, 1, 0]


def test_a_label_does_not_give_away_the_order_of_a_pile_that_is_looked_through():
    rules = """
        players: 1
        pieces: {card: {rows: [{id: boar, copies: 2}, {id: elk, copies: 3}]}}
        zones: {pen: card, deck: {holds: card, seen_by: nobody}}
        state: {card.attack: 1}
        play:
          - pen[1].attack = 6
          - move(pen, deck)
          - shuffle(deck)
          - {ask: players.first, choose: {card: deck}, look: true}
        score: 0
    """
    for seed in range(4):
        labels = [action.label for action in game(rules).start(seed).legal_actions(0)]
        assert labels == ["boar", "boar (2)", "elk"]
