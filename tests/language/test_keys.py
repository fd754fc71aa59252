"""Comparing by lists of keys."""

from collections import Counter
from itertools import combinations
from random import Random

import helpers
import pytest
from list_support import game_of, only_fault, wrong_values

BASE = """
enums:
  colour: [red, green, blue]
pieces:
  card:
    rows:
      - {id: ant, colour: red, value: 2, marks: [2, 1]}
      - {id: bee, colour: blue, value: 5, marks: [2]}
      - {id: cat, colour: red, value: 1, marks: [1, 9, 9]}
      - {id: dog, colour: green, value: 2, marks: [2, 1]}
zones: {pile: card}
"""
CASES = [
    ("[1, 9] < [2, 0]", "true"),
    ("[1, 9] >= [2, 0]", "false"),
    ("[ant.marks > bee.marks, ant.marks <= dog.marks]", "[true, true]"),
    ("not ant.marks < dog.marks", "true"),
    ("[] < bee.marks", "true"),
    ("[ant.value, ant.colour] < [dog.value, dog.colour]", "true"),
    ("[ant.value, -ant.colour] < [dog.value, -dog.colour]", "false"),
    ("keys(red, ant.marks, 3 > 2)", "keys(red, 2, 1, true)"),
    ("keys(green) > keys(red, 99)", "true"),
    ("keys(-ant.marks) > keys(-bee.marks, -2)", "true"),
    ("keys(take(pile, 2)) > keys(ant, ant)", "true"),
    ("keys(2, 1) >= ant.marks", "true"),
    ("sorted_by(c.marks for c in pile)", "[cat, bee, ant, dog]"),
    ("sorted_by([c.colour, -c.marks] for c in pile if c != bee)", "[ant, cat, dog]"),
    ("with_most(c.marks for c in pile)", "ant"),
    ("with_least(keys(c.value > 1, c.marks) for c in pile if c != cat)", "bee"),
    ("with_most(c.marks for c in pile if c.value > 9)", "none"),
    ("max(c.marks for c in pile)", "[2, 1]"),
    ("min(c.marks for c in pile)", "[1, 9, 9]"),
    ("max(c.marks for c in pile if c.value > 9)", "[]"),
    ("max(cat.marks, ant.marks, bee.marks)", "[2, 1]"),
    ("sorted([[2], [1, 5], [], [1]])", "[[], [1], [1, 5], [2]]"),
    ("with_least([c.value for c in g] for g in group_by(c.colour for c in pile))", "[dog]"),
]  # fmt: skip

POKER = """
players: 3
enums:
  suit: [clubs, diamonds, hearts, spades]
  kind: [high_card, pair, two_pairs, three, straight, flush, full_house, four, straight_flush]
pieces: {card: {every: {suit: suits, rank: 9..14}}}
zones: {deck: card, board: card, player.hand: card}
functions:
  kind_of(hand):
    - let sizes = sorted(count(g) for g in group_by(c.rank for c in hand))
    - let is_straight = count(runs(c.rank for c in hand, 5)) > 0
    - let is_flush = count(sets(c.suit for c in hand, 5)) > 0
    - return straight_flush if is_straight and is_flush
    - return four if sizes == [1, 4]
    - return full_house if sizes == [2, 3]
    - return flush if is_flush
    - return straight if is_straight
    - return three if 3 in sizes
    - return two_pairs if sizes == [1, 2, 2]
    - return pair if 2 in sizes
    - return high_card
  strength(hand):
    - let groups = sorted_by([-count(g), -g.first.rank] for g in group_by(c.rank for c in hand))
    - return keys(kind_of(hand), [g.first.rank for g in groups])
  best(p): max(strength(five) for five in combinations(p.hand + board, 5))
endings:
  showdown: {rank: [{most: best(p), name: hand}]}
"""
DEAL = ["shuffle(deck); deal(deck, board, 4); deal(deck, p.hand, 2) for p in players"]


def test_values():
    assert wrong_values(BASE, CASES) == []


def poker_strength(cards):
    counts = Counter(rank for _, rank in cards)
    ranks = sorted(counts, key=lambda rank: (counts[rank], rank), reverse=True)
    is_flush = len({suit for suit, _ in cards}) == 1
    is_straight = len(ranks) == 5 and ranks[0] - ranks[4] == 4
    alike = {(2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7}
    by_shape = alike.get((counts[ranks[0]], counts[ranks[1]]), 0)
    return max(by_shape, 4 * is_straight, 5 * is_flush, 8 * (is_straight and is_flush)), ranks


def test_an_ending_ranks_poker_hands_by_their_keys():
    game, seeds = helpers.game(game_of(POKER, DEAL)), Random(1)
    for _ in range(60):
        seed = seeds.getrandbits(32)
        state, position = game.start(seed=seed), game.machine.new_position(seed, tracked=False)
        game.machine.enter(position, game.program.main)
        board, *hands = ([divmod(card, 6) for card in zone] for zone in position.zones[1:])
        best = [max(map(poker_strength, combinations(board + hand, 5))) for hand in hands]
        assert state.winners == [seat for seat in range(3) if best[seat] == max(best)]


def test_a_result_shows_keys_as_words():
    deal = [
        "move([hearts_9, hearts_10, hearts_14, clubs_9], board)",
        "move([clubs_14, spades_9], players[1].hand)",
        "move([clubs_12, spades_13], players[2].hand)",
        "move([hearts_11, hearts_13], players[3].hand)",
    ]
    standings = helpers.game(game_of(POKER, deal)).start(seed=0).explanation(0).standings
    assert [(row.seat, *row.figures) for row in standings] == [
        (0, "full house, 9, 14"),
        (2, "flush, 14, 13, 11, 10, 9"),
        (1, "pair, 9, 14, 13, 12"),
    ]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("let x = [1, red] < [1, 2]", "expected a `colour`"),
        ("let x = [c in pile if c.value > 1] > ant.marks", "count("),
        ("let x = with_most([d in pile if d.value > c.value] for c in pile)", "count("),
        ("let x = [c.colour for c in pile] >= [red, red]", "keys("),
        ("let x = keys(pile.zone)", "expected"),
        ("let x = [red, ant.marks]", "keys("),
        ("let x = [red, 3]", "keys("),
    ],
)
def test_a_misuse_is_one_error(step, words):
    assert words in str(only_fault(BASE, step))
