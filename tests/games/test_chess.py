"""Chess against the published counts of move sequences, and against OpenSpiel."""

import os
from functools import cache
from pathlib import Path
from random import Random

import helpers
import pytest
import yaml

import ruleengine
from ruleengine.lab.exploration import _asking_everything, count_sequences

GAMES = int(os.environ.get("RULEENGINE_FUZZ", 1))
MEN = dict(zip("pnbrqk", ("pawn", "knight", "bishop", "rook", "queen", "king"), strict=True))
CASTLES = {"K": "g1", "Q": "c1", "k": "g8", "q": "c8"}


@cache
def chess():
    return ruleengine.load("chess")


def starting_from(board, castles):
    """Chess with White to move, from the first and third parts of a position in FEN."""
    steps = []
    for row, text in zip(range(8, 0, -1), board.split("/"), strict=True):
        letters = "".join("." * int(each) if each.isdigit() else each for each in text)
        for column, letter in zip("abcdefgh", letters, strict=True):
            square, side = f"{column}{row}", "players.first" if letter.isupper() else "players.last"
            if letter != ".":
                steps.append(f"{square}.man = {MEN[letter.lower()]}; {square}.side = {side}")
            if letter in "Kk":
                steps.append(f"{side}.throne = {square}")
    for letter in castles:
        steps.append(f"players[{1 + letter.islower()}].castles += {CASTLES[letter]}")
    rules = yaml.safe_load((Path(__file__).parents[2] / "games/chess.yaml").read_text())
    rules["phases"]["set_up"] = steps
    del rules["rulebook"]
    return helpers.game(yaml.safe_dump(rules, sort_keys=False, width=1000))


def test_sequences_from_the_start():
    assert count_sequences(chess(), 3, count_forced=True)["sequences"] == [20, 400, 8902]


@pytest.mark.parametrize(
    ("board", "castles", "counts"),
    [
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R", "KQkq", [48, 2039]),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8", "", [14, 191, 2812]),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1", "kq", [6, 264]),
    ],
)
def test_sequences_with_castling_en_passant_and_promotion(board, castles, counts):
    game = starting_from(board, castles)
    assert count_sequences(game, len(counts), count_forced=True)["sequences"] == counts


def in_uci(key):
    _, start, end, *man = key.split()
    return start + end + "".join(letter for letter in MEN if MEN[letter] in man)


@pytest.mark.parametrize("seed", range(GAMES))
def test_every_move_and_the_result_agree_with_openspiel(seed):
    pyspiel = pytest.importorskip("pyspiel")
    ours, theirs = every_turn_asked().start(seed=0), pyspiel.load_game("chess").new_initial_state()
    chance = Random(seed)
    while not theirs.is_terminal():
        board, seat = theirs.board(), ours.to_act[0]
        moves = {
            pyspiel.chess.action_to_move(action, board).to_lan(): action
            for action in theirs.legal_actions()
        }
        keys = {in_uci(key): key for key in helpers.keys(ours, seat)}
        assert keys.keys() == moves.keys(), str(theirs)
        move = chance.choice(sorted(moves))
        ours.apply(seat, keys[move])
        theirs.apply_action(moves[move])
    assert ours.is_over, str(theirs)
    assert ours.scores == theirs.returns()[::-1]  # Its player 0 is Black.


@cache
def every_turn_asked():
    return _asking_everything(chess())


def test_promotions_take_few_action_ids():
    assert chess().action_count == 64 * 64 + 16 * 16 * len(MEN)
