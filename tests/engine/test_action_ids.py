import itertools

import pytest
from engine.playing import after, bundled
from helpers import game

from ruleengine import DefinitionError
from ruleengine.program.analysis.intervals import Interval, arithmetic
from ruleengine.program.ir.values import ARITHMETIC

RULES = """
phases:
  pick(given):
    ask: players.first
    choose: {{n: "{source}"}}
    {more}
options: {{most: {{default: 4, min: 1, max: 9}}}}
pieces: {{card: {{rows: [{{id: ace, cost: 2, copies: 2}}, {{id: king, cost: 7}}]}}}}
zones: {{deck: card}}
state: {{coins: 3, level: 1}}
functions:
  double(x): x * 2
play:
  - coins += 1; level = roll(5)
  - pick(3); pick(6)
  - win(players.first)
"""


@pytest.mark.parametrize(
    ("source", "more", "count"),
    [
        ("1..3", "", 3),
        ("-2..most", "", 7),
        ("[2, 5]", "", 4),
        ("1..min(coins, most)", "", 4),
        ("0..count(deck)", "", 4),
        ("0..count(c in deck if c.cost > 2)", "", 4),
        ("c.cost for c in deck", "", 6),
        ("0..sum(c.cost for c in deck)", "", 22),
        ("k in 1..coins if k < 3", "", 2),
        ("1..coins", "where: n <= 5 and n != 2", 5),
        ("0..level", "", 6),
        ("1..given", "", 6),
        ("1..double(given)", "", 12),
        ("0..coins % 3", "", 3),
        ("0..(2 if coins > 9 else 8) // 2", "", 5),
        ("1..coins", "range: {n: 0..20}", 21),
    ],
)
def test_the_bounds_of_a_number_are_inferred(source, more, count):
    rules = game(RULES.format(source=source, more=more))
    assert rules.action_count == count
    assert set(after(rules).action_ids(0)) <= set(range(count))


def test_a_number_with_no_bound_plays_but_has_no_ids():
    state = after(game(RULES.format(source="1..coins", more="")), "4")
    with pytest.raises(DefinitionError, match=r"(?s)test.yaml:3:.*how large `n`.*range: \{n: "):
        state.action_ids(0)


@pytest.mark.parametrize("op", ARITHMETIC)
def test_an_interval_holds_every_result(op):
    spans = list(itertools.combinations_with_replacement(range(-3, 4), 2))
    for left, right in itertools.product(spans, spans):
        low, high, _ = arithmetic(op, Interval(*left), Interval(*right))
        for x, y in itertools.product(range(left[0], left[1] + 1), range(right[0], right[1] + 1)):
            assert (op in ("//", "%") and y == 0) or low <= ARITHMETIC[op](x, y) <= high


@pytest.mark.parametrize(
    ("name", "count"),
    [("tic_tac_toe", 9), ("connect_four", 7), ("pig", 2), ("liars_dice", 13), ("hearts", 2 * 52)],
)
def test_classic_games_have_no_more_ids_than_answers(name, count):
    assert bundled(name).action_count == count


def test_copies_that_are_separate_answers_have_separate_ids():
    state = after(
        game("""
            pieces: {card: {rows: [{id: ace, copies: 3}]}}
            zones: {deck: card, table: card}
            state: {card.damage: 0}
            play:
              - deal(deck, table); deck.top.damage = 1
              - {ask: players.first, choose: {c: cards}}
              - win(players.first)
        """)
    )
    assert state.action_ids(0) == [0, 1, 2]
    assert state.action_ids(1) == []
