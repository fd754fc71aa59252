"""Copies of a piece are one answer only if the field's `copy_keys` are equal for them."""

import pytest
from helpers import game, play_randomly
from msgspec.structs import replace
from native_support import needs_compiler, play_in_step

from ruleengine.bots import Seat, make_bot
from ruleengine.engine import Game
from ruleengine.native.game import NativeGame
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.visitor import Transformer

RULES = """
    players: 1
    pieces:
      card: {rows: [{id: boar, copies: 4}, {id: wolf}]}
    zones: {field: card}
    state: {total: 0}
    play:
      - ask: players.first
        choose: {step: "[1, 2, 3]", card: field}
        then: total = 10 * step + position(card, cards)
    score: total
"""


def keyed(key):
    """The game, with `key(piece, step, place)` as the one copy key of its field `card`."""

    class SetKey(Transformer):
        def visit_branch(self, branch):
            step, card = branch.fields
            piece, number = (ex.Local(field.slot, field.type) for field in (card, step))
            card = replace(card, may_repeat=True, copy_keys=(key(piece, number, branch.place),))
            return replace(branch, fields=(step, card))

    return Game(SetKey(game(RULES).program).run())


def remainder(piece, step, place):
    return ex.Arithmetic("%", piece, step, place)


def test_keys_see_the_piece_and_the_earlier_fields():
    rules = keyed(remainder)
    position = rules.start(1).position
    copies = rules.machine.questions[position.pc].copies(position, position.frame)
    assert {answer[1:]: pieces for answer, pieces in copies.items()} == {
        (1, 0): [0, 1, 2, 3],
        (2, 0): [0, 2],
        (2, 1): [1, 3],
        (3, 0): [0, 3],
        (3, 1): [1],
        (3, 2): [2],
        **{(step, 4): [4] for step in (1, 2, 3)},
    }
    assert position.answers == list(copies)


def test_a_key_that_fails_does_not_end_the_game():
    rules = keyed(lambda piece, step, place: ex.Arithmetic("//", step, ex.Const(0), place))
    assert len(rules.start(1).legal_actions(0)) == 3 * 2


def fails_for_the_wolf(piece, step, place):
    return ex.Arithmetic("//", step, ex.Arithmetic("-", ex.Const(4), piece, place), place)


@needs_compiler
@pytest.mark.parametrize("key", [remainder, fails_for_the_wolf])
def test_c_merges_the_same_copies(key):
    rules = keyed(key)
    native = NativeGame(rules.program)
    assert all(play_in_step(rules, native, seed) for seed in range(30))


TOGETHER = """
    pieces:
      card: {rows: [{id: boar, copies: 6}]}
    zones: {box: card, player.hand: {holds: card, seen_by: owner}, player.pile: card}
    state: {player.total: 0}
    functions:
      shed(p): move(choose(p, p.hand), p.pile)
      shed_twice(p): [shed(p), shed(p)]
    play:
      - move(take(box, 3), p.hand) for p in players
      - together: p in players
        do:
          - let lucky = first(p.hand, boar)
          - shed_twice(p)
          - p.total = 1 if lucky in p.hand
    score: p.total
"""


def test_a_piece_held_by_a_caller_is_set_apart_inside_together():
    rules = game(TOGETHER)
    assert any(routine.extra_parameters for routine in rules.program.routines)
    found = set()
    for seed in range(30):
        *_, last = play_randomly(rules.start(seed), seed)
        found.add(tuple(last.scores))
    assert found == {(0, 0), (0, 1), (1, 0), (1, 1)}


@needs_compiler
def test_both_engines_play_and_search_alike_with_pieces_passed_down_inside_together():
    rules = game(TOGETHER)
    native = NativeGame(rules.program)
    assert all(play_in_step(rules, native, seed) for seed in range(20))
    in_c, interpreted = (make_bot("mcts:40", rules, e) for e in ("native", "interpreter"))
    for seed in range(3):
        for state in play_randomly(rules.start(seed), seed):
            for seat in (Seat(state.clone(), number) for number in state.to_act):
                assert in_c.tally(seat) == interpreted.tally(seat) is not None
