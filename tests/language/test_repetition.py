"""Counting how often a position has occurred."""

from collections import Counter

import helpers
import pytest
from native_support import needs_compiler, play_in_step

from ruleengine.native.game import NativeGame

LAMPS = """
grids: {cell: {columns: 2, rows: 1}}
state: {cell.lit: false, moves: 0, seen: 0, seen_by_anyone: 0}
play:
  - turns: p in players
    do:
      - remember_position(p)
      - seen = times_seen(p); seen_by_anyone = times_seen()
      - win(p) if moves == 30
      - {ask: p, choose: {c: cells}, optional: true}
      - c.lit = not c.lit if c
      - moves += 1
"""


def values(state):
    return state.position.values


@pytest.mark.parametrize("memory", [1000, 5])
def test_counts_are_those_of_the_latest_positions_on_the_board(memory):
    game, past = helpers.game(LAMPS + f"position: {{memory: {memory}}}"), []
    for state in helpers.play_randomly(game.start(seed=1)):
        left, right, moves, seen, by_anyone = values(state)[:5]
        past = [*past, (left, right, moves % 2)][-memory:]
        assert seen == Counter(past)[past[-1]]
        assert by_anyone == sum(each[:2] == (left, right) for each in past)
    assert moves == 30


@needs_compiler
def test_both_engines_count_alike():
    game = helpers.game(LAMPS + "position: {memory: 7}")
    native = NativeGame(game.program)
    assert all(play_in_step(game, native, seed) for seed in range(5))


def offered(text):
    """The last question offers the numbers from 0 to the count."""
    ask = "  - {ask: players.first, choose: {n: '0..times_seen() + 1'}}\n"
    return len(helpers.keys(helpers.game(text + ask).start(seed=1), 0)) - 2


PIECES = """
grids: {cell: {columns: 2, rows: 1}}
pieces: {stone: {rows: [{id: red, copies: 2}, {id: blue}]}}
zones: {bag: stone, cell.pile: stone}
state: {stone.worn: 0, turns: 0}
position: [bag, cell.pile, stone.worn]
play:
  - let one = bag[1]; let two = bag[2]; let odd = bag[3]; let here = cells.first.pile
"""


@pytest.mark.parametrize(
    ("before", "after", "times"),
    [
        ("nothing", "turns += 1", 1),
        ("nothing", "move(one, bag)", 1),
        ("move(one, here)", "move(one, bag); move(two, here)", 1),
        ("one.worn = 1", "one.worn = 0; two.worn = 1", 1),
        ("one.worn = 1", "one.worn = 0; odd.worn = 1", 0),
        ("move(one, here); one.worn = 1", "one.worn = 0; two.worn = 1", 0),
        ("move(one, here); move(odd, here)", "move(one, here)", 0),
        ("move(one, here)", "move(one, cells.last.pile)", 0),
        ("nothing", "forget_positions", 0),
    ],
)
def test_copies_are_alike_and_order_counts_only_on_a_board(before, after, times):
    assert offered(f"{PIECES}  - {before}\n  - remember_position\n  - {after}\n") == times


def test_a_try_sees_the_position_that_it_has_made():
    state = helpers.game("""
        state: {x: 0}
        functions: {go_to(n): x = n}
        play:
          - repeat: 3
            do:
              - remember_position
              - {ask: players.first, choose: {n: 0..3}, where: "try(go_to(n), times_seen() == 0)"}
              - go_to(n)
    """).start(seed=1)
    assert helpers.keys(state, 0) == ["1", "2", "3"]
    state.apply(0, "2")
    assert helpers.keys(state, 0) == ["1", "3"]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("position: [gold]\nplay: [remember_position]", "unknown-position-part"),
        ("position: [player.plan]\nplay: [remember_position]", "secret-position-part"),
        ("play: ['p.gold = times_seen(p) for p in players']", "no-position-remembered"),
        (
            "play: [{together: p in players, do: remember_position(p)}]",
            "together-remembers-position",
        ),
    ],
)
def test_a_misuse_is_one_error_with_a_hint(text, code):
    found = helpers.diagnostics(
        "state: {player.gold: 0, player.plan: {start: 0, seen_by: owner, values: 0..1}}\n" + text
    )
    assert [(d.code, bool(d.hint)) for d in found if d.severity == "error"] == [(code, True)]
