"""Copies of a piece are one answer only if the field's `copy_keys` are equal for them."""

import pytest
from helpers import game
from msgspec.structs import replace
from native_support import needs_compiler, play_in_step, unoptimised  # noqa: F401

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
