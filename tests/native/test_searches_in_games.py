"""Searches run inside whole games in C, and those games are the interpreter's."""

import json
from functools import cache
from itertools import chain, count, islice

import helpers
import pytest
import random_games
from hypothesis import given
from knowledge_support import AWKWARD
from native_support import FUZZ, needs_compiler, programs_to_try

import ruleengine
from ruleengine.bots import Seat, make_bot
from ruleengine.definition import bundled_games
from ruleengine.lab.playing import matches
from ruleengine.lab.playing.matches import Match, play

pytestmark = needs_compiler

GUIDED = "trained:{}@0.01s.1".format
"""A policy that has learnt next to nothing, so that any skill is the search's."""

awkward = cache(lambda: helpers.game(AWKWARD))
tic_tac_toe = cache(lambda: ruleengine.load("tic_tac_toe"))


def replayed_games(game, bots, games):
    """Both engines play the same games. Gives those that C left to the interpreter."""
    match, replayed, play_one = Match(bots[: game.players], 1, rotate=True), [], matches._play_one
    expected = play(match, "interpreter", game, range(games))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(matches, "_play_one", lambda *all: replayed.append(all[3]) or play_one(*all))
        assert play(match, "native", game, range(games)) == expected
    return replayed


def test_every_search_in_an_awkward_game():
    assert not replayed_games(awkward(), ("mcts:25", "greedy+never:stay", GUIDED(20)), 3)


@pytest.mark.parametrize("name", bundled_games() if FUZZ else ["kuhn_poker"])
def test_a_bundled_game(name):
    assert not replayed_games(ruleengine.load(name), ("mcts:3", GUIDED(8), *["random"] * 9), 1)


def test_random_programs():
    wholly_in_c = []

    @programs_to_try(2)
    @given(random_games.games())
    def agree(text):
        replayed = replayed_games(helpers.game(text), ("mcts:6", GUIDED(8), "greedy"), 2)
        wholly_in_c.append(len(replayed) < 2)

    agree()
    assert any(wholly_in_c)


def guided_moves(state, number):
    """A search of four playouts is swayed by any change in them, which shows over a few seeds."""
    seat, bot, moves = Seat(state, number), make_bot(GUIDED(4), state.game), []
    for seat.seed in range(8):
        moves.append(bot.choose(seat).key)
    return moves


@pytest.mark.parametrize("name", ["awkward", *(bundled_games() if FUZZ else ["kungfu_king"])])
def test_redrawing_the_secrets_changes_no_guided_move(name):
    rules, varied = awkward() if name == "awkward" else ruleengine.load(name), 0
    games = (helpers.play_randomly(rules.start(seed), seed) for seed in count())
    for state in islice(chain.from_iterable(games), 70):
        # At a join, the moves that are still to be repeated name pieces in the others' hands.
        is_at_join = any(frame[-1] for _, frame, _ in state.position.stack)
        for seat in () if is_at_join else state.to_act[-1:]:
            moves = guided_moves(state, seat)
            assert guided_moves(state.sample(seat, 9), seat) == moves
            varied += len(set(moves)) > 1
    assert varied


def test_real_games_with_one_history_get_the_same_guided_move():
    met, compared = {}, 0
    for seed in range(150):
        for state in islice(helpers.play_randomly(awkward().start(seed), seed), 3):
            seat = state.to_act[0]
            seen = json.dumps([seat, state.history(seat), state.view(seat)])
            twin = met.setdefault(seen, state.clone())
            if twin.seed != seed and compared < 16:
                compared += 1
                assert guided_moves(twin, seat) == guided_moves(state, seat)
    assert compared == 16


@pytest.mark.parametrize(
    ("answers", "best"),
    [("a1 b1 a2 b2", "a3"), ("a1 b2 a2", "a3"), ("a1", "b2")],
    ids=["a win", "a block", "the one reply that does not lose by force"],
)
def test_the_guided_search_looks_ahead(answers, best):
    state = tic_tac_toe().start(1)
    for answer in answers.split():
        state.apply(state.to_act[0], answer)
    assert make_bot(GUIDED(3000), state.game).choose(Seat(state, state.to_act[0])).key == best


def test_a_fault_in_a_playout_is_avoided_and_leaves_the_game_alone():
    rules = helpers.game("""
        pieces:
          card: {every: {rank: 1..5}}
        zones:
          deck: {holds: card, seen_by: nobody}
        state: {player.points: 0}
        play:
          - shuffle(deck)
          - for: p in players
            do:
              ask: p
              answers:
                divide: p.points = 60 // (deck.top.rank % 2)
                wait: p.points = 60 + deck.top.rank
        endings: {over: {rank: [most: p.points]}}
        score: p.points
    """)
    assert not replayed_games(rules, (GUIDED(40), GUIDED(40)), 8)
    assert replayed_games(rules, ("mcts:40", "mcts:40"), 3) == [0, 1, 2]
