"""Small games written inline, for tests."""

import random
import textwrap

from ruleengine.definition import read_game_text
from ruleengine.language import check
from ruleengine.loading import build


def document(text):
    """`format`, `name` and `players` are filled in at the end, so line numbers are the text's."""
    text = textwrap.dedent(text).strip("\n") + "\n"
    for key, value in (("format", 1), ("name", "Test"), ("players", 2)):
        if f"\n{key}:" not in f"\n{text}":
            text += f"{key}: {value}\n"
    return read_game_text(text, "test.yaml")


def game(text, **settings):
    return build(document(text), **settings)


def diagnostics(text):
    return check(document(text))


def keys(state, seat):
    return [action.key for action in state.legal_actions(seat)]


def play_randomly(state, seed=0):
    """Yields the state before each answer, and once more at the end."""
    chooser = random.Random(seed)
    while not state.is_over:
        yield state
        seat = chooser.choice(state.to_act)
        state.apply(seat, chooser.choice(state.legal_actions(seat)))
    yield state
