import pytest
from helpers import game

import ruleengine
from ruleengine.lab.exploration import TooLarge, count_sequences, explore

URN = """
    players: 1
    pieces:
      ball: {rows: [{id: red, copies: 2}, {id: blue}]}
    zones:
      urn: {holds: ball, seen_by: nobody}
      drawn: ball
    play: [shuffle(urn), "deal(urn, drawn)"]
    score: count(b in drawn if b == red)
"""


def test_copies_are_one_outcome_with_a_weight_and_undealt_pieces_do_not_count():
    found = explore(game(URN))
    assert (found["terminal_histories"], found["mean_scores"]) == (2, ["2/3"])


def test_a_question_with_one_answer_is_no_information_state():
    found = explore(
        game("""
        play:
          - {ask: players.first, choose: {n: 1..2}}
          - {ask: players.last, choose: {m: 1..n}}
        """)
    )
    assert (found["terminal_histories"], found["information_states"]) == (3, [1, 1])


def test_sequences_stop_where_the_game_does():
    rules = game("play: {repeat: 2, do: {ask: players.first, choose: {n: 1..3}}}")
    assert count_sequences(rules, 4) == {"sequences": [3, 9, 0, 0]}


@pytest.mark.parametrize("name", ["hearts", "pig", "connect_four", "kungfu_king"])
def test_a_large_tree_is_refused(name):
    with pytest.raises(TooLarge):
        explore(ruleengine.load(name))


def test_chance_with_no_end_is_refused():
    with pytest.raises(TooLarge):
        explore(game("play: {while: roll(2) == 1, do: nothing}"))
