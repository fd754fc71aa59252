"""Groups, sets, runs and the best split into melds."""

from collections import Counter
from itertools import combinations, permutations
from random import Random

import helpers
import pytest
from list_support import game_of, only_fault, wrong_values
from native_support import needs_compiler, play_in_step

from ruleengine.engine import RuleFault
from ruleengine.engine.operations.kernels import KERNELS
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.values import NONE

BASE = """
enums:
  suit: [x, y]
  size: [small, medium, large]
pieces:
  card:
    rows:
      - {id: x1, suit: x, rank: 1, places: [1, 5]}
      - {id: x2, suit: x, rank: 2, places: [2]}
      - {id: x3, suit: x, rank: 3, places: [3]}
      - {id: x4, suit: x, rank: 4, places: [4]}
      - {id: y2, suit: y, rank: 2, places: [2]}
      - {id: y4, suit: y, rank: 4, places: [4]}
      - {id: joker, suit: x, rank: 0, places: [0]}
zones: {all: card, hand: card}
functions:
  melds(cs): sets(c.rank for c in cs, 2) + runs([c.suit, c.rank] for c in cs, 3)
"""
CASES = [
    ("group_by(c.rank for c in hand)", "[[x1], [x2, y2], [x3], [x4, y4]]"),
    ("group_by(-c.suit for c in hand if c.rank > 1)", "[[y2, y4], [x2, x3, x4]]"),
    ("group_by([c.suit, c.rank > 2] for c in hand)", "[[x1, x2], [x3, x4], [y2], [y4]]"),
    ("group_by([5, 2, 5])", "[[2], [5, 5]]"),
    ("group_by(c.rank for c in hand if c.rank > 9)", "[]"),
    ("combinations(1..3, 2)", "[[1, 2], [1, 3], [2, 3]]"),
    ("combinations(c.rank for c in hand if c.suit == y, 1..2)", "[[2], [4], [2, 4]]"),
    ("count(combinations(hand, 3))", "20"),
    ("sets(c.rank for c in hand, 2)", "[[x2, y2], [x4, y4]]"),
    ("sets([7, 7, 7, 1], 2)", "[[7, 7], [7, 7], [7, 7], [7, 7, 7]]"),
    ("sets(c.rank for c in cards, 3, joker)", "[[x2, y2, joker], [x4, y4, joker]]"),
    ("runs([c.suit, c.rank] for c in hand, 3)", "[[x1, x2, x3], [x1, x2, x3, x4], [x2, x3, x4]]"),
    ("runs(c.rank for c in hand - x1, 3..3)",
     "[[x2, x3, x4], [x2, x3, y4], [y2, x3, x4], [y2, x3, y4]]"),
    ("runs([large, small, medium], 3)", "[[small, medium, large]]"),
    ("runs([c.suit, c.places] for c in hand - x2, 3)", "[[x3, x4, x1]]"),
    ("count(runs([c.suit, c.places] for c in hand, 4))", "1"),
    ("runs([c.rank for c in cards if c.suit == y or c == joker], 3, [joker])", "[[y2, joker, y4]]"),
    ("runs([6, 0, 5], 3, 0)", "[[5, 6, 0]]"),
    ("best_melds(c.rank for c in hand, melds(hand))", "[[x1, x2, x3], [x4, y4]]"),
    ("left_over(c.rank for c in hand, melds(hand))", "[y2]"),
    ("left_over(9 if c == y2 else c.rank for c in hand, melds(hand))", "[x1, x3]"),
    ("left_over(1 for c in hand, [[y2, x1], [joker, x2]])", "[x2, x3, x4, y4]"),
    ("left_over([1, 1, 2, 2, 2, 9], [[1, 2]])", "[2, 9]"),
    ("left_over(hand.count for c in hand, [])", "hand"),
]  # fmt: skip


def test_values():
    assert wrong_values(BASE, CASES, ["move(cards - joker, hand)"]) == []


def flat(lists):
    return tuple(item for part in lists for item in (*part, NONE))


def kernel(op, *operands):
    found, lists = KERNELS[op](None, *operands)[0], [[]]
    for position in found:
        lists[-1].append(position - 1) if position else lists.append([])
    return lists[:-1]


def least_left(items, melds, prices):
    """By trying every way."""
    costs = [sum(prices[item] for item in items)]
    for at, meld in enumerate(melds):
        if Counter(meld) <= Counter(items):
            rest = list((Counter(items) - Counter(meld)).elements())
            costs.append(least_left(rest, melds[at:], prices))
    return min(costs)


def test_the_split_is_the_best_of_all():
    chance = Random(1)
    for _ in range(150):
        items = tuple(chance.choices(range(12), k=chance.randint(0, 11)))
        prices = [chance.randint(chance.choice((0, 0, 0, -3)), 9) for _ in range(12)]
        melds = [chance.choices(range(12), k=chance.randint(1, 3)) for _ in range(20)]
        costs = tuple(prices[item] for item in items)
        split = kernel("split", items, costs, flat(melds))
        used = [at for meld in split for at in meld]
        assert len(set(used)) == len(used)
        assert all([items[at] for at in meld] in melds for meld in split)
        assert sum(costs) - sum(costs[at] for at in used) == least_left(items, melds, prices)


def test_the_runs_are_all_that_can_be_laid_in_a_row():
    chance = Random(2)
    for _ in range(60):
        count, wilds, least = chance.randint(1, 5), chance.randint(0, 2), chance.randint(1, 3)
        suits = tuple(chance.choices((0, 0, 1), k=count))
        places = [chance.sample(range(6), chance.choice((1, 1, 2))) for _ in suits]

        def is_run(row, suits=suits, places=places):
            own = [(at, item) for at, item in enumerate(row) if item < len(suits)]
            starts = [{place - at for place in places[item]} for at, item in own]
            return len({suits[item] for _, item in own}) == 1 and set.intersection(*starts)

        sizes = range(least, 5)
        chosen = (items for size in sizes for items in combinations(range(count + wilds), size))
        wanted = [items for items in chosen if any(map(is_run, permutations(items)))]
        found = kernel("runs", suits, flat(places), (least, 4, wilds))
        assert all(map(is_run, found))
        assert sorted(tuple(sorted(run)) for run in found) == sorted(wanted)


TWO_DECKS = """
pieces: {card: {every: {suit: 1..2, rank: 0..6}, copies: 2}}
zones: {deck: card, hand: card}
state: {log: list of card, numbers: list of number}
functions:
  wild(): "[c in hand if c.rank == 0 and c.suit == 1]"
  places(c): "[1, 7] if c.rank == 1 else [c.rank]"
  melds(): >-
    sets(c.rank for c in hand, 3..4, wild) + runs([c.suit, places(c)] for c in hand, 3..4, wild)
"""
DEALS = {
    "repeat": 6,
    "do": [
        "move(hand, deck); shuffle(deck); deal(deck, hand, roll(11))",
        "log = [c for m in best_melds(c.rank - 1 for c in hand, melds) for c in m]",
        "log += left_over(c.rank for c in hand, melds)",
        "log += [m.last for m in sorted_by([c.rank for c in m] for m in melds)]",
        "let ranks = [c.rank for c in hand]",
        "numbers = left_over(ranks, runs(ranks, 2) + group_by(ranks))",
        "choose(players.first, 1..2)",
    ],
}


@needs_compiler
def test_the_engines_agree_with_jokers_and_two_decks():
    game = helpers.game(game_of(TWO_DECKS, [DEALS]))
    native = NativeGame(game.program, 16)
    assert all(play_in_step(game, native, seed) for seed in range(25))


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("let n = runs(1..65, 3)", "at most 64 items"),
        ("let n = left_over(1..65, [])", "at most 64 items"),
        ("let n = combinations(1..40, 20)", "limit of 20,000"),
        ("let n = runs([n // 4 for n in 0..63], 17)", "after 500,000 steps"),
        ("let n = left_over(1..41, combinations(1..41, 2))", "after 500,000 steps"),
    ],
)
def test_past_a_limit_it_refuses_and_names_the_limit(step, words):
    with pytest.raises(RuleFault, match=words):
        helpers.game(game_of(BASE, [step.replace("let n", "let found")])).start(seed=0)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("let n = runs(hand, 3, true)", "name the wild ones"),
        ("let n = runs(c.rank > 1 for c in hand, 3)", "goes up by one"),
        ("let n = runs(c.rank for c in hand, [3, 5])", "a range such as"),
        ("let n = sets(roll(6) for c in hand, 3)", "may only read the game"),
        ("let n = group_by(a.rank for a in hand for b in hand)", "only one `for`"),
        ("let n = left_over(hand, melds(hand))", "say what each costs"),
        ("let n = left_over(c.rank for c in hand, hand)", "`sets` and `runs` give"),
        ("let n = left_over(c.rank for c in hand, [[1, 2]])", "each a list of `card`"),
    ],
)
def test_a_misuse_is_one_error(step, words):
    assert words in str(only_fault(BASE, step))


def test_a_games_own_names_come_first():
    game = helpers.game("""
        pieces: {card: {rows: [{id: group_by, runs: 4}]}}
        zones: {pile: card}
        state: {player.sets: 20, keys: 300, total: 0}
        functions: {runs(n): n * 1000, left_over(): 50000}
        play:
          - let combinations = 600000
          - total = group_by.runs + players.first.sets + keys + runs(7) + left_over + combinations
        score: total
    """)
    assert game.start(seed=0).scores[0] == 657324
