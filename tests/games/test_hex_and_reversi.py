"""Against OpenSpiel 2.0.2. `RULEENGINE_FUZZ=300` compares that many games, move by move."""

from math import sqrt
from random import Random

import pytest
from native_support import FUZZ, needs_compiler

import ruleengine
from ruleengine.lab.exploration import count_sequences
from ruleengine.lab.playing.simulation import Plan, simulate


@pytest.mark.parametrize(
    ("name", "options", "theirs"),
    [
        ("reversi", {}, "othello"),
        ("hex", {}, "hex"),
        ("hex", {"size": 4}, "hex(board_size=4)"),
    ],
)
def test_the_same_moves_and_winners_as_openspiel(name, options, theirs):
    their_game = pytest.importorskip("pyspiel").load_game(theirs)
    game = ruleengine.load(name, options=options)
    for seed in range(FUZZ or 2):
        state, their_state, chance = game.start(seed), their_game.new_initial_state(), Random(seed)
        while not their_state.is_terminal():
            moves = {their_state.action_to_string(n): n for n in their_state.legal_actions()}
            move = chance.choice(sorted(moves))
            if len(moves) > 1:  # Our engine gives a forced answer itself.
                (seat,) = state.to_act
                own = {action.key.split()[-1]: action for action in state.legal_actions(seat)}
                assert (seat, own.keys()) == (their_state.current_player(), moves.keys())
                state.apply(seat, own[move])
            their_state.apply_action(moves[move])
        assert state.is_over
        assert state.payoffs == [(won + 1) / 2 for won in their_state.returns()]


def test_reversi_sequences():
    depth = 8 if FUZZ else 5
    found = count_sequences(ruleengine.load("reversi"), depth, count_forced=True)
    assert found["sequences"] == [4, 12, 56, 244, 1_396, 8_200, 55_092, 390_216][:depth]


@needs_compiler
@pytest.mark.parametrize(
    ("name", "share", "their_games"),
    [("reversi", 0.455 + 0.042 / 2, 20_000), ("hex", 0.524, 100_000)],
)
def test_the_first_player_s_share_of_wins(name, share, their_games):
    """A draw is half a win."""
    games = 100_000 if FUZZ else 3_000
    found = simulate(ruleengine.load(name), Plan(games, 1, ("random",) * 2, engine="native"))
    error = sqrt(share * (1 - share) * (1 / games + 1 / their_games))
    assert found["seats"][0]["win_share"] == pytest.approx(share, abs=3 * error)


def test_the_result_marks_a_shortest_chain():
    state = ruleengine.load("hex", options={"size": 3}).start(0)
    for key in ["b1", "a1", "c2", "a2", "b2", "c1", "a3"]:
        state.apply(state.to_act[0], key)
    assert [line.cells for line in state.explanation(0).lines] == [("a3", "b2", "b1")]
