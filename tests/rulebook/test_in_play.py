"""The rulebook at a question in the terminal."""

import io

import pytest
from cli_support import run, write_game
from rulebook_support import duel

BOOK = """
## Your turn {#turn}
Draw first.
## Market {#trade}
Sell second.
## Aid {#aid}
In short.
"""
SENTENCES = ("Draw first.", "Sell second.", "In short.")


@pytest.fixture
def play(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def play(game, *typed, seed=1):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*typed, "quit", ""])))
        return run("play", game, "--bots", "human,random", "--seed", seed).out

    return play


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["why"], ["Draw first."]),
        (["no", "why"], ["Sell second."]),
        (["aid"], ["In short."]),
        (["help market"], ["Sell second."]),
        (["rules"], list(SENTENCES)),
    ],
)
def test_a_word_opens_its_part_of_the_book(tmp_path, play, typed, expected):
    shown = play(duel(tmp_path, BOOK), *typed)
    assert [sentence for sentence in SENTENCES if sentence in shown] == expected


def test_the_section_does_not_tell_which_secret_led_to_the_question(tmp_path, play):
    game = write_game(
        tmp_path / "trap.yaml",
        """
        pieces: {card: {start: deck, rows: [{id: trap}, {id: gift}]}}
        zones: {deck: {holds: card, seen_by: nobody}}
        play: [shuffle(deck), visit]
        phases:
          visit: {if: deck.top == trap, then: danger, else: safety}
          danger: knock()
          safety: knock()
        functions:
          knock(): win(players.first) if agrees(players.first, "Open the door?")
        rulebook: |
          ## Visiting {#visit}
          Try your luck.
          ## Danger {#danger}
          It is a trap.
          ## Safety {#safety}
          It is a gift.
        """,
    )
    for seed in range(4):
        shown = play(game, "why", seed=seed)
        assert "Try your luck." in shown and "It is a" not in shown
