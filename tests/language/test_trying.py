"""`try`: steps that are run, read and taken back."""

from random import Random

import helpers
import pytest
import random_tries
from list_support import only_fault, wrong_values
from native_support import FUZZ, goes_as, needs_compiler, play_in_step

from ruleengine.engine import Game
from ruleengine.lab.exploration import explore
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.game import NativeGame
from ruleengine.program.ir.verifier import verify

BASE = """
pieces:
  card:
    rows: [{id: ant, rank: 1}, {id: bee, rank: 2}, {id: cat, rank: 3}]
zones: {pile: card, spent: card}
triggers:
  - after grow when n == 7 do grow(1)
functions:
  grow(n): wrong += [0 for _ in 1..n]
  size: count(wrong)
  grown(n): [grow(n), return size]
  height: sum(c.rank for c in pile)
  spend(c): move(c, spent)
  finish: [grow(1), win(players.first), grow(1)]
  finish_inside: [finish, grow(1)]
  twice(items): ["wrong = [5]", return items + wrong]
  deepest(n): 0 if n == 0 else try(grow(1), max(size, deepest(n - 1)))
  asks: ["let n = choose(players.first, 1..2)", return n]
  rolls: [grow(roll(6))]
  ends_first: [win(players.first) if size > 0, return 1]
"""
CASES = [
    ("[try(grow(2), size)]", "[2]"),
    ("[try(grown(3)), size]", "[3, 0]"),
    ("[try(grown(n)) for n in 1..3]", "[1, 2, 3]"),
    ("try(grow(1), grow(2), [size, try(grown(4)), size])", "[3, 7, 3]"),
    ("try(grow(7), size)", "8"),
    ("try(finish_inside, size)", "1"),
    ("try(finish, grow(2), size)", "3"),
    ("[height, try(spend(bee), height), try(spend(cat), height), height]", "[6, 4, 3, 6]"),
    ("[c.rank for c in try(spend(bee), spend(ant), spent)]", "[2, 1]"),
    ("[try(move(c, spent), pile.bottom.rank) for c in pile]", "[2, 1, 1]"),
    ("[c.rank for c in try(move(cat, pile, 1), pile) + pile]", "[3, 1, 2, 1, 2, 3]"),
    ("try(grow(2), twice(wrong))", "[0, 0, 5]"),
    ("deepest(4)", "4"),
    ("try(2 + 2)", "4"),
]


def test_values_are_read_after_the_steps_and_nothing_stays():
    assert wrong_values(BASE, CASES) == []


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ("let n = try(asks)", "tries-a-question"),
        ("let n = try(rolls, size)", "tries-chance"),
        ("let n = try(shuffle(pile), size)", "tries-chance"),
        (
            {"ask": "players.first", "choose": {"n": "1..2"}, "where": "asks > n"},
            "tries-a-question",
        ),
        ("let n = try(ends_first)", "tries-an-ending"),
        ("let n = try(win(players.first), size)", "tries-an-ending"),
        ("let n = try(grow(1))", "no-value"),
        ("let n = try(1 + 1, size)", "not-a-function"),
        ("try(grow(1), size)", "unused-value"),
    ],
)
def test_a_misuse_is_one_error_with_a_hint(step, code):
    fault = only_fault(BASE + "state: {wrong: list of number}", step)
    assert (fault.code, bool(fault.hint)) == (code, True)


def test_a_function_with_steps_is_tried_under_where_and_tells_nothing():
    state = helpers.game("""
        state: {x: 0}
        functions:
          safe(n): [x += n, {say: "x is {x}"}, return x < 3]
        play:
          - {ask: players.first, choose: {n: 1..4}, where: safe(n)}
    """).start(seed=1)
    assert helpers.keys(state, 0) == ["1", "2"]
    assert "x is" not in str(state.history(0)) and state.position.values == [0]


def test_a_game_keeps_its_own_function_named_try():
    state = helpers.game("""
        functions: {try(n): n + 1}
        play: [{ask: players.first, choose: {n: "1..try(2)"}}]
    """).start(seed=1)
    assert helpers.keys(state, 0) == ["1", "2", "3"]


def test_inside_together_a_try_may_change_what_is_shared():
    state = helpers.game("""
        state: {bank: 2}
        functions:
          take_coins(n): [bank -= n, win(players.first) if bank == 0]
        play:
          - together: p in players
            do:
              - {ask: p, choose: {n: 1..4}, where: "try(take_coins(n), bank >= 0)"}
              - bank -= n
    """).start(seed=1)
    assert helpers.keys(state, 0) == helpers.keys(state, 1) == ["1", "2"]


PEEK = """
    pieces: {card: {every: {rank: 1..3}}}
    zones: {deck: {holds: card, seen_by: nobody}, shown: card}
    play:
      - shuffle(deck)
      - ask: players.first
        choose: {n: 1..3}
        where: try(deal(deck, shown), shown.top.rank == n)
      - deal(deck, shown)
      - win(players.first if shown.top.rank == n else players.last)
"""


def test_a_question_that_a_tried_secret_decides_is_asked_even_if_forced():
    state = helpers.game(PEEK).start(seed=1)
    assert not state.is_over and len(helpers.keys(state, 0)) == 1


def test_a_piece_that_a_try_draws_is_the_one_that_is_then_dealt():
    walked = explore(helpers.game(PEEK))
    assert (walked["terminal_histories"], walked["mean_scores"][0]) == (3, "1")


@needs_compiler
@pytest.mark.parametrize("number", range(FUZZ or 2))
def test_both_engines_agree_on_random_tries(number):
    text = random_tries.game(Random(number))
    game = helpers.game(text)
    verify(game.program.unoptimised)
    verify(game.program)
    assert goes_as(game, Game(game.program.unoptimised), number)
    assert TranslationUnit(game.program).bit_boards
    native = NativeGame(game.program)
    assert all(play_in_step(game, native, seed) for seed in range(3))
