"""An onlooker knows only what is done openly, and changes nothing for the seats."""

import json
import random

import pytest

import ruleengine
from ruleengine.engine import with_onlooker

CARDS = """\
format: 1
name: Cards
players: {players}
pieces: {{card: {{rows: [{{id: amber}}, {{id: beryl}}]}}}}
zones:
  deck: {{holds: card, seen_by: nobody}}
  pile: card
  player.hand: {{holds: card, seen_by: owner}}
play:
  - move(cards, deck); shuffle(deck); deal(deck, players.first.hand)
  - {step}
  - ask: players.first
"""


@pytest.mark.parametrize("name", ["kungfu_king", "kungfu_hedgehog", "hearts"])
def test_the_seats_are_told_the_same_with_an_onlooker(name):
    game, chooser = ruleengine.load(name), random.Random(1)
    plain, watched = game.start(1), with_onlooker(game).start(1)
    for _ in range(40):
        seat = plain.to_act[0]
        key = chooser.choice(plain.legal_actions(seat)).key
        for state in (plain, watched):
            state.apply(seat, key)
        assert watched.view(seat) == plain.view(seat)
    for seat in range(game.players):
        assert (watched.story(seat), watched.history(seat)) == (
            plain.story(seat),
            plain.history(seat),
        )


@pytest.mark.parametrize(
    ("players", "step", "is_open"),
    [
        (1, "nothing", False),
        (2, "move(players.first.hand, players.last.hand)", False),
        (2, "look(players.last, players.first.hand)", False),
        (2, "reveal(players.first.hand)", True),
        (2, "move(players.first.hand, pile); move(pile, players.last.hand)", True),
    ],
)
def test_what_all_seats_know_is_not_always_open(tmp_path, players, step, is_open):
    text = CARDS.format(players=players, step=step)
    (path := tmp_path / "cards.yaml").write_text(text, encoding="utf-8")
    state = with_onlooker(ruleengine.load(path)).start(1)

    def knows(seat):
        told = json.dumps([state.view(seat), state.story(seat)])
        return "amber" in told or "beryl" in told

    assert all(map(knows, range(players)))
    assert knows(None) == is_open
