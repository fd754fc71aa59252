"""One book for all the player counts."""

import pytest

from ruleengine.definition import read_game_text
from ruleengine.rulebook import book_for_every_count, book_lines

GAME = """
format: 1
name: Test
players: {min: 2, max: 4}
state: {gold: 0}
play: gold += 1
"""
BOOK = """
rulebook: |
  Shuffle. Deal **{12 - count(players)}** each. Then begin.

  - Always.
  - Turn up {min(count(players), 3)}.

  | Thing | Number |
  | --- | --- |
  | Dice | 2 |
  | Coins | {max(count(players), 3)} |

  ## Duel {#duel}

  {if count(players) == 2}Draw twice.{end}
"""


def lines(text):
    found = book_lines(book_for_every_count(read_game_text(text)), 100)
    return [words for line in found if (words := " ".join(line.strip("-=| ").split()))]


def test_only_what_differs_is_said_for_each_count():
    assert lines(GAME + BOOK)[1:16] == [
        "Shuffle.",
        "2 players: Deal 10 each.",
        "3 players: Deal 9 each.",
        "4 players: Deal 8 each.",
        "Then begin.",
        "Always.",
        "2 players: Turn up 2.",
        "3 to 4 players: Turn up 3.",
        "Thing Number",
        "Dice 2",
        "Coins 2 to 3 players: 3",
        "4 players: 4",
        "Duel",
        "2 players: Draw twice.",
        "Player aid",
    ]


def test_a_generated_book_does_not_claim_to_be_for_one_count():
    found = lines(GAME)
    assert "For 2 to 4 players." in found
    assert not any("numbers here" in line for line in found)


@pytest.mark.parametrize(
    ("test", "sentence", "label"),
    [
        ("== 2", "With two players, draw twice.", ""),
        ("== 3", "In a 3-player game, draw twice.", ""),
        ("== 2", "2 人游戏少用一张。", ""),
        ("== 4", "Two players form a team.", "4 players: "),
        ("== 4", "With two players, form a team.", "4 players: "),
        ("< 4", "With two players, draw twice.", "2 to 3 players: "),
    ],
)
def test_a_sentence_that_names_its_own_count_gets_no_label(test, sentence, label):
    book = f"rulebook: |\n  Shuffle. {{if count(players) {test}}}{sentence}{{end}}\n"
    assert lines(GAME + book)[1:3] == ["Shuffle.", label + sentence]
