"""Picking several things in the terminal, typed and piped."""

import io
import json
import sys
from pathlib import Path

import pytest

from ruleengine.cli import main

SWAP = """\
format: 1
name: Swap
players: 1
pieces:
  card: {rows: [{id: amber}, {id: beryl}, {id: coral}, {id: copper, copies: 2}]}
zones: {hand: card, discard: card}
play:
  - move(cards, hand)
  - move(choose_some(players.first, hand, 0, 3, "Discard which?"), discard)
  - win(players.first)
"""


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def play(tmp_path, monkeypatch, capsys):
    """Gives what was printed, and the answers that seat A gave."""
    monkeypatch.chdir(tmp_path)
    Path("swap.yaml").write_text(SWAP, encoding="utf-8")

    def call(*typed, game="swap.yaml --bots human", keyboard=Keyboard):
        monkeypatch.setattr(sys, "stdin", keyboard("".join(f"{line}\n" for line in typed)))
        assert main(f"play {game} --seed 1 --record game.json".split()) == 0
        answers = json.loads(Path("game.json").read_text(encoding="utf-8"))["answers"]
        return capsys.readouterr().out, [each["answer"] for each in answers if each["seat"] == 0]

    return call


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        (["1 3", ""], ["amber", "coral", "done"]),
        (["amber, beryl", "1", "ok"], ["beryl", "done"]),
        (["1", "2", "undo", "copper copper", "done"], ["amber", "copper", "copper"]),
        (["1 2 3", "undo 2", ""], ["amber", "coral", "done"]),
        (["1 2 3 4", "2 jade", "3 done"], ["coral", "done"]),
        (["", "done"], ["done"]),
        (["1 2 3", "quit"], []),
    ],
)
def test_only_what_is_confirmed_is_sent(play, typed, sent):
    assert play(*typed)[1] == sent


def test_picks_are_marked_and_counted(play):
    shown, _ = play("4 4", "1")
    assert "copper ✓✓" in shown and "beryl ✓" not in shown
    assert "Picked (3 of up to 3): copper, copper" in shown


def test_a_secret_choice_can_be_changed_without_the_later_ones(play):
    typed = "emei stay wudang shaolin", "undo 1", "huashan", ""
    shown, sent = play(*typed, game="kungfu_king --bots human,random,random")
    assert "1. Baji → Emei" in shown and "where they still fit: Mantis → " in shown
    assert sent[:4] == ["huashan", "stay", "wudang", "shaolin"]


def test_piped_answers_count_one_by_one(play):
    shown, sent = play("1", "1", "1", keyboard=io.StringIO)
    assert sent == ["amber", "beryl", "coral"] and "Picked" not in shown
