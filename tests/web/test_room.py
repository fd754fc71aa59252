"""The room that a table sets aside, and the gap that a phase is about."""

import json

import pytest

import ruleengine
from ruleengine.scene.drawing import scene
from ruleengine.scene.room import room

DEALING = """\
format: 1
name: Dealing
players: 2
pieces:
  card: {rows: [{id: amber, text: Glows}, {id: beryl}, {id: coral}, {id: garnet}, {id: jasper}]}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
state: {total: 0}
play:
  - shuffle(deck); deal(deck, players.first.hand, 3)
  - repeat: 3
    do: move(choose(players.first, players.first.hand), deck); total += 400
"""
BRIDGE = """\
format: 1
name: Bridge
players: 2
enums: {side: [left, right]}
pieces: {pier: {rows: [{id: north}, {id: south}]}, troll: {copies: 2}}
zones: {span: pier, cave: troll, "pier.trolls[side]": troll}
state: {player.plan: {start: 1, values: 1..3, seen_by: owner}}
play:
  - {ask: players.first, secret: true, choose: {n: 1..3}, then: players.first.plan = n}
  - storm(WHERE)
  - ask: players.first
phases:
  storm(gap): [wait]
  wait: {ask: players.last}
layout:
  span: {as: track, during: storm}
  left: {place: left}
  right: {place: right}
"""


def load(tmp_path, text):
    (tmp_path / "game.yaml").write_text(text, encoding="utf-8")
    return ruleengine.load(tmp_path / "game.yaml")


def test_a_zone_gets_room_for_its_fullest_and_no_face_is_named(tmp_path):
    found = room(load(tmp_path, DEALING))
    hand = found["own"]["hand"]
    assert (hand["stacks"], len(hand["piece"]["text"])) == (3, len("Glows"))
    assert hand["picked"] > 0.5
    assert found["shared"]["deck"]["stacks"] == found["other"]["hand"]["stacks"] == 1
    assert len(found["shared"]["total"]["text"]) == len("1200")
    sent = json.dumps(found).lower()
    assert not [word for word in ("amber", "beryl", "coral", "garnet", "glows") if word in sent]


@pytest.mark.parametrize(
    "steps",
    ["total = 1 // total", "{while: true, do: {ask: players.first}}"],
    ids=["fault", "endless"],
)
def test_a_faulty_or_endless_game_still_gets_its_room(tmp_path, steps):
    assert room(load(tmp_path, f"{DEALING}  - total = 0\n  - {steps}\n"))["own"]["hand"]


@pytest.mark.parametrize(("where", "marked"), [("2", 2), ("players.first.plan", None)])
def test_a_gap_is_marked_during_its_phase_unless_its_number_is_secret(tmp_path, where, marked):
    state, seen = load(tmp_path, BRIDGE.replace("WHERE", where)).start(seed=1), []
    while not state.is_over:
        seen.append([scene(state, seat)["table"]["middle"][0]["disputed"] for seat in (1, None)])
        state.apply(state.to_act[0], state.legal_actions(state.to_act[0])[-1])
    assert seen == [[None, None], [marked, marked], [None, None]]


def test_during_must_name_a_phase_with_an_argument(tmp_path):
    with pytest.raises(ruleengine.DefinitionError, match="`wait` is not a phase that is called"):
        load(tmp_path, BRIDGE.replace("WHERE", "2").replace("during: storm", "during: wait"))
