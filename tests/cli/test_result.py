"""The result in the terminal."""

import re

from cli_support import run

import ruleengine
from ruleengine.records import make_record, write_record


def replayed(tmp_path, game, answers, *flags):
    state = ruleengine.load(game).start(seed=1)
    for answer in answers.split():
        state.apply(state.to_act[0], answer)
    write_record(make_record(state), tmp_path / "game.json")
    return run("replay", tmp_path / "game.json", *flags).out


def test_a_replay_marks_the_line_without_colour_and_shows_no_default_scores(tmp_path):
    shown = replayed(tmp_path, "connect_four", "1 1 2 2 3 3 4")
    assert re.search(r"2 +B +B +B +·.*\n +1 +\[A\] +\[A\] +\[A\] +\[A\] +·", shown)
    assert "Line: a1, b1, c1, d1" in shown
    assert "-1" not in shown


def test_a_replay_splits_a_payoff_and_keeps_an_unshown_card_secret(tmp_path):
    shown = replayed(tmp_path, "kuhn_poker", "bet fold", "--seat", "1")
    result = shown[shown.index("Game over") :]
    assert re.search(r"1\. +A \(winner\) +1 += 3 \(pot\) - 2 \(stake\)", result)
    assert re.search(r"- +B +-1 += 0 \(pot\) - 1 \(stake\) · Folded", result)
    assert "A wins 1 chip." in result
