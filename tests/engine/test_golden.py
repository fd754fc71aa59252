"""Whole games, to read. After a change that is meant, rewrite them and read the difference:

REGENERATE=1 pytest tests/engine/test_golden.py
"""

import os
from pathlib import Path

import pytest

import ruleengine
from ruleengine.bots import RandomBot, Seat


def zone_lines(zones, indent):
    for key, zone in zones.items():
        if zone["pieces"]:
            yield f"{indent}{key}: {' '.join(piece['id'] or '?' for piece in zone['pieces'])}"
        for piece in zone["pieces"]:
            yield from zone_lines(piece.get("zones", {}), indent + "  ")


def view_lines(state):
    for seat in range(state.game.players):
        view = state.view(seat)
        yield f"  --- seat {seat} sees"
        yield from zone_lines(view["zones"], "  ")
        yield "  " + ", ".join(f"{key} {value['text']}" for key, value in view["values"].items())


def playthrough(game, seed):
    state, earlier = game.start(seed), None
    bots = [RandomBot() for _ in range(game.players)]
    while True:
        yield from state.story(None, since=earlier)
        if state.is_over or len(state.answers) % 40 == 3:
            yield from view_lines(state)
        if state.is_over:
            yield f"Scores: {state.scores}"
            return
        seat, earlier = state.to_act[0], state.clone()
        action = bots[seat].choose(Seat(state, seat))
        offered = " | ".join(f"*{a}*" if a == action else str(a) for a in state.legal_actions(seat))
        yield f"  seat {seat}: {state.view(seat)['question']['prompt']}  {offered}"
        state.apply(seat, action)


@pytest.mark.parametrize(
    ("name", "players", "lang"),
    [("kungfu_king", 2, "en"), ("kungfu_hedgehog", 3, "en"), ("kungfu_hedgehog", 2, "zh-Hant")],
)
def test_a_game_goes_as_written(name, players, lang):
    path = Path(__file__).parent / "golden" / f"{name}.{lang}.txt"
    lines = list(playthrough(ruleengine.load(name, players=players, lang=lang), seed=3))
    if os.environ.get("REGENERATE"):
        path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    assert lines == path.read_text(encoding="utf-8").splitlines()
