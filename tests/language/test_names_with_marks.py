"""Thai and Hindi write vowels as combining marks, which are part of a name wherever it is read."""

import helpers
import pytest

NAMES = ["พลัง", "शक्ति"]


@pytest.mark.parametrize("name", NAMES)
def test_a_card_text_is_filled_in_from_such_a_column(name):
    text = """
        pieces: {card: {rows: [{id: a, NAME: 3, text: "Gain {NAME}."}]}}
        zones: {deck: card}
        play: [win(players.first) if deck.top.NAME > 0]
    """.replace("NAME", name)
    assert not helpers.diagnostics(text)
    assert helpers.game(text).program.tables[0].descriptions[0].plain("en") == "Gain 3."


@pytest.mark.parametrize("name", NAMES)
def test_a_change_lasts_until_the_end_of_such_a_phase(name):
    text = """
        state: {n: 0}
        phases: {NAME: [n += 1 until end of NAME]}
        play: [NAME(), win(players.first) if n == 0, win(players.last)]
    """.replace("NAME", name)
    assert helpers.game(text).start(seed=1).winners == [0]
