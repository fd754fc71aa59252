"""What the interpreter remembers or skips must never show in a game."""

import pytest
from helpers import game, play_randomly

from ruleengine import RuleFault

TABLE = """
    players: 1
    pieces:
      card: {rows: [{id: low, worth: 1}, {id: mid, worth: 10}, {id: high, worth: 100}]}
    zones: {deck: card, hand: card}
    state: {factor: 1, total: 0}
    functions:
      held(): sum(c.worth * factor for c in hand)
      elsewhere(): sum(c.worth for c in cards if c not in deck)
      triangle(n): sum(i for i in 1..n)
      sign(n): [return -1 if n < 0, return 1 if n > 0, return 0]
    score: total
"""


def score(play):
    return game(f"{TABLE}    play: {play!r}").start(1).scores[0]


@pytest.mark.parametrize(
    ("play", "expected"),
    [
        ("total += held; move(deck, hand); total += held", 111),
        ("move(deck, hand); total += held; factor = 2; total += held", 333),
        ("total += elsewhere; move(deck, hand); total += elsewhere", 111),
        ("total += triangle(n % 70) for n in 1..140", 2 * 69 * 70 * 71 // 6),
        ("total = 100 * sign(factor + 4) + 10 * sign(total) + sign(-factor)", 99),
    ],
)
def test_a_function_sees_every_change(play, expected):
    assert score(play) == expected


def test_a_remembered_result_costs_its_work_each_time():
    assert score("total = triangle(15000) for n in 1..100") == 15000 * 15001 // 2
    with pytest.raises(RuleFault):
        score("total = triangle(15000) for n in 1..10000")


def test_games_played_side_by_side_do_not_share_results():
    rules = game(f"""{TABLE}    play:
      - {{ask: players.first, choose: {{card: deck}}, then: "move(card, hand)"}}
      - total = held
    """)
    ends = [list(play_randomly(rules.start(1), seed))[-1] for seed in range(20)]
    assert {state.scores[0] for state in ends} == {1, 10, 100}


@pytest.mark.parametrize(("taken", "digits"), [(2, 132), (1, 232), (3, 122), (7, 1232)])
def test_taking_one_item_from_a_list_takes_its_first_copy(taken, digits):
    play = f"total = total * 10 + n for n in [factor, 2, 3, 2] - {taken}"
    assert score(play) == digits
