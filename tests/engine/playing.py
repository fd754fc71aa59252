"""What the engine's tests share."""

import random
from functools import cache
from pathlib import Path

import ruleengine

KUNG_FU = [("kungfu_king", n) for n in (2, 3, 4)] + [("kungfu_hedgehog", n) for n in range(2, 7)]
GAMES = Path(__file__).parents[2] / "games"
OTHERS = [(p.stem, None) for p in sorted(GAMES.glob("*.yaml")) if p.stem not in dict(KUNG_FU)]


@cache
def bundled(name, players=None):
    return ruleengine.load(name, players=players)


def step(state, chooser, seats=None):
    seat = chooser.choice(seats or state.to_act)
    state.apply(seat, chooser.choice(state.legal_actions(seat)))


def finish(state, seed=0):
    chooser = random.Random(seed)
    while not state.is_over:
        step(state, chooser)
    return state


def after(game, *answers, seed=1, oracle=None):
    """Each answer is a key, given by the first seat waited for, or a seat and a key."""
    state = game.start(seed, oracle=oracle)
    for answer in answers:
        state.apply(*(answer if isinstance(answer, tuple) else (state.to_act[0], answer)))
    return state


def known_to(state, seat):
    """Everything that the engine tells one seat."""
    legal = [] if seat is None else [(a, a.label) for a in state.legal_actions(seat)]
    return state.view(seat), state.history(seat), state.story(seat), legal


def known_to_each(state):
    return [known_to(state, seat) for seat in range(state.game.players)]


def result(state):
    return state.ending, state.winners, state.scores, state.metrics


def ids(state, seat, zone):
    return [piece["id"] for piece in state.view(seat)["zones"][zone]["pieces"]]


def truth(state):
    """The faces in each zone and every value, straight from the position."""
    position = state.position
    return [[position.faces[piece] for piece in zone] for zone in position.zones], position.values
