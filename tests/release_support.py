"""Plays a seed in a way that no release can change, to compare with what a release recorded."""

import hashlib
import json


def play(game, seed):
    """The last state, and a digest of every question, offer and answer on the way to it."""
    state, digest = game.start(seed), hashlib.sha256()
    while not state.is_over:
        seat = state.to_act[0]
        legal = state.legal_actions(seat)
        digest.update(json.dumps([seed, seat, [[a.question, a.key] for a in legal]]).encode())
        state.apply(seat, legal[int(digest.hexdigest()[:8], 16) % len(legal)])
    return state, digest.hexdigest()[:16]


def result(game, seed):
    state, digest = play(game, seed)
    return [digest, len(state.answers), state.ending, state.winners, state.scores, state.metrics]
