from fractions import Fraction
from functools import cache
from math import factorial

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


DOTS = """
tables:
  box:
    rows:
      - {id: b1, sides: [1, 3, 7, 8]}
      - {id: b2, sides: [2, 4, 8, 9]}
      - {id: b3, sides: [3, 5, 10, 11]}
      - {id: b4, sides: [4, 6, 11, 12]}
state:
  drawn[1..12]: no player
  last: 0
  player.score: 0
play:
  - let p = players.first
  - while: any(not drawn[n] for n in 1..12)
    do:
      - {ask: p, choose: {line: "n in 1..12 if not drawn[n]"}}
      - drawn[line] = p; last = line
      - let closed = count(b in boxes if line in b.sides and all(drawn[n] for n in b.sides))
      - p.score += closed
      - p += 1 if closed == 0
"""


@cache
def boxes_for_the_mover(drawn):
    """The mean number of the boxes still open that go to the player to move."""
    boxes = [{1, 3, 7, 8}, {2, 4, 8, 9}, {3, 5, 10, 11}, {4, 6, 11, 12}]
    gains = []
    for line in set(range(1, 13)) - drawn:
        closed = sum(line in box and box <= drawn | {line} for box in boxes)
        later, left = boxes_for_the_mover(drawn | {line}), sum(not b <= drawn for b in boxes)
        gains.append(closed + later if closed else left - later)
    return Fraction(sum(gains), len(gains) or 1)


def test_dots_and_boxes_is_walked_exactly():
    found, first = explore(game(DOTS)), boxes_for_the_mover(frozenset())
    assert found["terminal_histories"] == factorial(12)
    assert found["mean_scores"] == [str(first), str(4 - first)]


def test_positions_that_differ_in_what_a_later_rule_reads_stay_apart():
    rules = game("""
        state: {owner: no player, player.score: 0}
        functions:
          pause(p): {ask: p, then: nothing}
        play:
          - let n = choose(players.first, 1..3); owner = choose(players.first, players)
          - pause(players.last)
          - owner.score += n
    """)
    assert explore(rules)["mean_scores"] == ["1", "1"]


@pytest.mark.parametrize(
    "forced",
    [
        "{ask: p, choose: {k: [1]}}",
        "{together: q in players if q == p, do: {ask: q, choose: {k: [1]}}}",
    ],
)
def test_forced_answers_are_counted_when_asked_for(forced):
    rules = game(f"play: {{for: p in players, do: [{forced}, {{ask: p, choose: {{n: 1..3}}}}]}}")
    assert count_sequences(rules, 4) == {"sequences": [3, 9, 0, 0]}
    assert count_sequences(rules, 4, count_forced=True) == {"sequences": [1, 3, 3, 9]}
    assert explore(rules)["information_states"] == [1, 3]
    assert explore(rules, count_forced=True)["information_states"] == [2, 6]
