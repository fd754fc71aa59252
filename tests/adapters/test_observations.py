import json
from itertools import islice

import pytest
from adapters.support import BUNDLED
from helpers import game, play_randomly

import ruleengine
from ruleengine.adapters.observations import Encoder, look


def parts(state, seat):
    encoder = Encoder(state.game)
    return {
        name: part.tolist()
        for name, part in encoder.parts(encoder.encode(seat, look(state, seat))).items()
    }


@pytest.mark.parametrize("name", BUNDLED)
def test_an_observation_follows_the_view_and_nothing_else(name):
    rules = ruleengine.load(name)
    encoder, views = Encoder(rules), {}
    for step, state in islice(enumerate(play_randomly(rules.start(5), 5)), 0, 60, 5):
        seat = step // 5 % rules.players
        vector = encoder.encode(seat, look(state, seat)).tobytes()
        assert encoder.encode(seat, look(state.sample(seat, step), seat)).tobytes() == vector
        view = json.dumps({**state.view(seat), "result": None})
        assert views.setdefault(vector, view) == view


def test_zones_values_and_prompts():
    state = game("""
        pieces:
          card: {rows: [{id: ant, copies: 2}, {id: bee}, {id: cow}]}
        zones:
          row: card
          player.hand: {holds: card, seen_by: owner}
        state:
          player.dice: {start: list of number, seen_by: owner, values: 1..3}
          leader: no player
          pot: 40
        play:
          - let me = first(players); let you = me + 1
          - move(row.top, you.hand); shuffle(you.hand)
          - me.dice = [3]; you.dice = [roll(3)]; pot += pot
          - {ask: me, id: dare, prompt: "Dare {you}?", answers: {dare: nothing, wait: nothing}}
    """).start(1)
    assert parts(state, 0) == {
        "seat": [1, 0],
        "waiting_for": [1, 0],
        "question": [1],
        "prompt/player": [[0, 0, 0, 1]],
        "zones/row": [[2, 1, 0, 0], [0.5, 1, 0, 0]],
        "zones/player.hand": [[[0, 0, 0, 0]] * 2, [[0, 0, 1, 0]] * 2],
        "values/player.dice": [[0, 1, 0, 3, 0, 0, 1], [1, 0, 0, 0, 0, 0, 0]],
        "values/leader": [0, 1, 0, 0],
        "values/pot": [0, 0, 80],
    }


def test_what_rides_on_pieces():
    state = game("""
        pieces:
          ship: {rows: [{id: brig, copies: 2}, {id: sloop}], show: "{this.damage}"}
          crate: {rows: [{id: tea}]}
        zones:
          sea: ship
          fog: {holds: ship, seen_by: nobody}
          dock: crate
          ship.hold: crate
        state:
          ship.damage: 0
        play:
          - move(sea.top, fog); shuffle(fog); move(dock.top, fog.top.hold)
          - sea.top.damage += 7
          - {ask: first(players), answers: {sail: nothing, wait: nothing}}
    """).start(1)
    found = parts(state, 0)
    assert [row[2] for row in found["values/ship.damage"]] == [0, 7, 0]
    assert [row[2] for row in found["show/ship/0"]] == [0, 7, 0]
    assert [row[0][0] for row in found["zones/ship.hold"]] == [0, 0, 1, 0, 0, 0]
