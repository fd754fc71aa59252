"""The scene that a browser draws, and the hints that shape it."""

import json
import random
import re
from functools import cache
from pathlib import Path

import pytest
from msgspec.structs import replace

import ruleengine
from ruleengine import scene as scene_module
from ruleengine.definition import bundled_games, from_data, read_game, read_game_text
from ruleengine.language import check
from ruleengine.loading import build
from ruleengine.program.ir.hints import COLOURS, PICTURES
from ruleengine.scene.drawing import scene

MANUAL = (Path(__file__).parents[2] / "docs" / "layout.md").read_text(encoding="utf-8")
HIGH_CARD = re.search(r"```yaml\n(.*?)```", MANUAL, re.S)[1]

# Every sort of target: hidden slots, cards looked through, zones, cells, and hurt twins.
SKIRMISH = """
format: 1
name: Skirmish
players: 3
grids: {cell: {columns: 2, rows: 2}}
pieces:
  pawn: {per: player, rows: [{id: knight, copies: 2}]}
  card: {rows: [{id: spell, copies: 6}, {id: trap, copies: 5}, {id: ward, copies: 2}]}
zones:
  deck: {holds: card, seen_by: nobody}
  player.hand: {holds: card, seen_by: owner}
  player.camp: pawn
  cell.here: pawn
  stall[1..2]: card
state:
  pawn.life: {start: 3, shown: false}
play:
  - shuffle(deck); deal(deck, p.hand, 3) for p in players
  - repeat: 4
    do:
      for: p in players
      do:
        - ask: p
          answers:
            go: {choose: {pawn: x in pawns if x.owner == p, to: cells}, do: "move(pawn, to.here)"}
            hurt: {choose: {pawn: pawns}, do: pawn.life -= 1}
            steal: {choose: {card: (p + 1).hand}, do: "move(card, p.hand)"}
            sell: {choose: {card: p.hand, to: "[stall[1], stall[2]]"}, do: "move(card, to)"}
        - {ask: p, choose: {card: deck}, look: true, optional: true, then: "move(card, p.hand)"}
  - win(players.first)
score: count(c in p.hand if c == trap)
layout:
  deck: {place: nowhere}
"""


@cache
def load(name):
    return build(read_game_text(SKIRMISH)) if name == "skirmish" else ruleengine.load(name)


def moments(name, most=10):
    """Positions from all through one random game, its end included."""
    state, chooser, found = load(name).start(5), random.Random(5), []
    while not state.is_over:
        found.append(state.clone())
        seat = chooser.choice(state.to_act)
        state.apply(seat, chooser.choice(state.legal_actions(seat)))
    return [*chooser.sample(found, min(most, len(found))), state]


def drawn(node):
    """Everything in a scene that has an id."""
    if isinstance(node, dict):
        if "id" in node:
            yield node
        node = list(node.values())
    for child in node if isinstance(node, list) else ():
        yield from drawn(child)


def find(shown, name):
    return next(thing for thing in drawn(shown) if thing["id"] == name)


def play(name, *answers, seed=1):
    state = load(name).start(seed)
    for answer in answers:
        state.apply(state.to_act[0], answer)
    return state


GAMES = [*bundled_games(), "skirmish"]


@pytest.mark.parametrize("name", GAMES)
def test_a_view_and_its_scene_are_the_same_whatever_the_seat_cannot_know(name):
    for number, state in enumerate(moments(name)):
        for seat in {*state.to_act[:1], number % state.game.players}:
            twin = state.sample(seat, seed=number)
            assert twin.observe(seat) == state.observe(seat)
            assert scene(twin, seat) == scene(state, seat)


def test_that_comparison_notices_a_secret():
    state = play("hearts")
    assert state.sample(0, seed=1).observe(1) != state.observe(1)
    assert scene(state.sample(0, seed=1), 0, everything=True) != scene(state, 0, everything=True)


@pytest.mark.parametrize("name", GAMES)
def test_every_answer_can_be_clicked_and_told_from_the_others(name):
    for state in moments(name, 24 if name == "skirmish" else 10)[:-1]:
        seat = state.to_act[0]
        shown = json.loads(json.dumps(scene(state, seat)))
        things = list(drawn(shown))
        ids = [thing["id"] for thing in things]
        assert len(set(ids)) == len(ids)
        ids += [column for thing in things for column in thing.get("columns", ())]
        ids += [
            f"{t['id']}/{r['place']}" for t in things for r in t.get("things", ()) if "side" in r
        ]
        answers = shown["answers"]
        assert [a["key"] for a in answers] == [a.key for a in state.legal_actions(seat)]
        parts = [part for answer in answers for part in answer["parts"]]
        assert {part["target"] for part in parts} <= {None, *ids}
        clicks = {tuple(p["target"] or p["label"] for p in a["parts"]) for a in answers}
        assert len(clicks) == len(answers)
        if name == "skirmish":
            assert all(part["target"] for part in parts if "field" in part)


def test_a_spectator_sees_no_hand_and_is_asked_nothing():
    shown = scene(play("hearts"), None)
    assert (shown["answers"], shown["prompt"]) == ([], None)
    for letter in "ABCD":
        (stack,) = find(shown, f"{letter}.hand")["pieces"]
        assert (stack["face"], stack["count"]) == (None, 13)


def test_the_host_sees_the_deck_in_the_order_it_will_be_dealt():
    for seed in range(5):
        state = play("leduc_poker", seed=seed)
        top = find(scene(state, None, everything=True), "deck")["top"]
        state.apply(0, "call")
        state.apply(1, "call")
        assert find(scene(state, 0), "board")["pieces"][0]["label"] == top["label"]


def test_a_running_score_has_its_parts():
    # All start level on honour, so all would get the first bonus.
    parts = [p["parts"] for p in scene(play("kungfu_king"), 0)["players"]]
    assert parts == [[["reputation", 0], ["honour bonus", 8]]] * 3


def test_a_running_score_is_shown_only_if_it_needs_no_secret():
    # K8 and K21: all start with 2 honour, so all share the bonus of 8.
    assert [p["score"] for p in scene(play("kungfu_king"), 0)["players"]] == [8, 8, 8]
    assert [p["score"] for p in scene(play("skirmish"), 0)["players"]] == [None] * 3


def test_a_column_is_clicked_and_its_disc_lands_at_the_bottom():
    shown = scene(play("connect_four", "3"), 1)
    (grid,) = shown["table"]["middle"]
    assert [answer["parts"][0]["target"] for answer in shown["answers"]] == grid["columns"]
    assert [(c["label"], t["items"]) for c in grid["cells"] for t in c["things"] if t["items"]] == [
        ("c1", [0])
    ]


def test_the_last_open_roll_is_shown_and_a_secret_one_is_not():
    state = play("pig", "roll")
    rolled = [event["value"] for event in state.history(1) if event["event"] == "roll"]
    assert scene(state, 1)["roll"]["dice"] == rolled != []
    assert scene(play("liars_dice"), 0)["roll"] is None


def test_the_kung_fu_locations_show_their_guards_and_colours():
    row = find(scene(play("kungfu_king"), 0), "row")
    marks = {card["label"]: card["marks"] for card in row["pieces"]}
    fronts = {"Kunlun": ["?", "1", "blue 4"], "Shaolin": ["2", "3", "yellow 5"]}  # K2
    for name, front in fronts.items():
        assert [mark["text"].removesuffix("×2") for mark in marks[name].values()] == front
    # K12: only the guards of the two end gates count twice.
    halves = [card["marks"][side]["text"] for card in row["pieces"] for side in ("left", "right")]
    assert [text.endswith("×2") for text in halves] == [True, *[False] * 10, True]
    assert (row["form"], marks["Shaolin"]["foot"]["colour"]) == ("track", COLOURS["yellow"])


def test_the_manual_s_cards_take_their_looks_from_their_columns():
    document = read_game_text(HIGH_CARD)
    assert check(document) == []
    shown = scene(build(document).start(1), None, everything=True)
    looks = {t["label"]: (t["symbols"], t["colour"]) for t in drawn(shown) if t.get("face")}
    assert looks["queen of moons"] == (["Q", "moon"], "#304080")
    assert looks["king of suns"] == (["K", "star"], COLOURS["orange"])
    assert [thing["id"] for thing in shown["table"]["middle"]] == ["shown"]


def hinted(line):
    return HIGH_CARD.partition("layout:")[0] + f"layout:\n  {line}\n"


def test_place_and_order_arrange_the_table():
    text = hinted("deck: {place: bottom, order: 1}\n  shown: {place: bottom}")
    table = scene(build(read_game_text(text)).start(1), 0)["table"]
    assert [thing["id"] for thing in table["bottom"]] == ["shown", "deck"]


@pytest.mark.parametrize(
    ("line", "at", "told"),
    [
        ("dekc: {as: pile}", "dekc", "did you mean `deck`?"),
        ("player.hnad: {as: pile}", "player", "did you mean `player.hand`?"),
        ("C: {colour: red}", "C", "no zone, value, table, row or seat called `C`"),
        ("deck: {color: red}", "color", "did you mean `colour`?"),
        ("deck: {colour: rde}", "rde", "did you mean `red`?"),
        ('deck: {colour: "red; background: url(x)"}', "red", "is not a colour"),
        ('deck: {colour: "#123456\\n"}', "#", "is not a colour"),
        ("deck: {colour: }", "", "put it in quotes"),
        ("suns: {symbol: starr}", "starr", "did you mean `star`?"),
        ('suns: {symbol: "<svg>"}', "<", "is not a symbol"),
        ("deck: {as: dice}", "dice", "it can have `row`, `pile`, `track`"),
        ("deck: {as: piel}", "piel", "did you mean `pile`?"),
        ("hand: {place: top}", "top", "does not suit the zone `hand`"),
        ("suns: {order: 1}", "order", "`order` does not suit"),
        ("card: {corner: rnak}", "rnak", "did you mean `rank`?"),
    ],
)
def test_a_faulty_hint_is_located_and_explained(line, at, told):
    text = hinted(line)
    with pytest.raises(ruleengine.DefinitionError) as raised:
        build(read_game_text(text))
    (fault,) = raised.value.diagnostics
    assert told in f"{fault.message} {fault.hint}"
    assert fault.place.line == text.count("\n")
    assert f"  {line}"[fault.place.column - 1 :].lstrip('"').startswith(at)


def variant(tmp_path, text):
    (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
    return read_game(tmp_path / "mine.yaml")


def test_a_variant_may_remove_what_its_base_hints_at(tmp_path):
    (tmp_path / "base.yaml").write_text(HIGH_CARD.replace("king]", "king, ace]"), encoding="utf-8")
    text = "extends: base.yaml\nremove: {pieces: {card: {every: {rank: [king]}}}}\n"
    game = build(variant(tmp_path, text + "layout: {suns: {colour: red}}"))
    stored = build(from_data(game.rules, "record"))
    shown = scene(stored.start(1), None, everything=True)
    looks = {t["label"]: (t["symbols"], t["colour"]) for t in drawn(shown) if t.get("face")}
    assert looks["jack of suns"] == (["J", "star"], COLOURS["red"])
    with pytest.raises(ruleengine.DefinitionError, match="called `king`"):
        build(variant(tmp_path, text + "layout: {king: {colour: red}}"))


def test_an_option_may_leave_out_a_hinted_row(tmp_path):
    document = variant(tmp_path, "extends: goofspiel\nlayout: {prize_13: {colour: red}}")
    assert check(document, options={"cards": 4}) == []


def test_a_column_that_is_only_drawn_counts_as_read():
    text = SKIRMISH.replace("knight, copies", "knight, rank: 1, copies")
    assert "no rule reads the column `rank`" in [
        str(f.message) for f in check(read_game_text(text))
    ]
    assert check(read_game_text(text + "  pawn: {corner: rank}\n")) == []


@pytest.mark.parametrize("name", ["kungfu_king", "wreckers_cove"])
def test_hints_change_nothing_else_in_the_program(name):
    rules = load(name).rules
    bare = {section: value for section, value in rules.items() if section != "layout"}
    with_hints, without = (build(from_data(data, name)).program for data in (rules, bare))
    assert with_hints.hints != without.hints
    unoptimised = replace(with_hints.unoptimised, hints=without.hints)
    assert replace(with_hints, hints=without.hints, unoptimised=unoptimised) == without


def test_every_picture_is_drawn_and_in_the_manual():
    script = Path(scene_module.__file__).parents[1] / "web" / "static" / "board" / "symbols.js"
    assert tuple(re.findall(r"^  (\w+): ", script.read_text(encoding="utf-8"), re.M)) == PICTURES
    assert [name for name in (*PICTURES, *COLOURS) if f"`{name}`" not in MANUAL] == []
