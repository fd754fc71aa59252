"""What is in the box. Expected numbers come from the games' rules."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from art_support import wood

import ruleengine
from ruleengine.definition import read_game
from ruleengine.export.box.edition import SEAT_COLOURS, SEAT_SHAPES
from ruleengine.export.inventory import inventory
from ruleengine.export.model import Dice, Size
from tests.helpers import diagnostics, document

END = """
endings:
  over: {rank: [most: 0]}
"""


def box_of(text, players=None, **more):
    return inventory(document(text + END), players, **more)


@cache
def bundled(name, players=None):
    return inventory(read_game(name), players)


def copies(box):
    found = Counter()
    for piece in box.components:
        found[piece.name] += piece.copies
    return found


def stats(piece):
    return {stat["label"]: stat["text"] for stat in piece.front["stats"]}


def test_a_location_is_printed_on_both_sides_without_what_depends_on_the_row():
    box = bundled("kungfu_king", 2)
    kongtong = next(piece for piece in box.components if piece.name == "Kongtong")
    guards = [
        [side["marks"][where]["text"] for where in ("left", "right")]
        for side in (kongtong.front, kongtong.back)
    ]
    assert guards == [["2", "1"], ["3", "2"]]
    assert kongtong.front["note"] == "side 1 · stand-in values"
    assert "version" not in kongtong.back
    assert box.dice == (Dice(6, 1),)
    assert "Keep track of these for each player: honour, focus." in box.notes
    assert any("stand-in values" in note and "boxer" in note for note in box.notes)


def test_each_player_has_a_set_in_their_colour():
    boxers = [piece for piece in bundled("kungfu_king", 2).components if piece.kind == "boxer"]
    seats = Counter((p.front["seat"]["letter"], p.front["seat"]["colour"]) for p in boxers)
    assert seats == {("A", "#8347b5"): 4, ("B", "#f07d1e"): 4}


def test_seats_look_as_they_do_on_the_page():
    script = (Path(ruleengine.__file__).parent / "web/static/board/elements.js").read_text("utf-8")
    for name, ours in (("SEAT_COLOURS", SEAT_COLOURS), ("SEAT_SHAPES", SEAT_SHAPES)):
        listed = re.search(rf"{name} = \[(.*?)\]", script, re.S)[1]
        assert tuple(re.findall(r'"(.*?)"', listed)) == ours


def test_a_back_does_not_tell_whose_a_hidden_card_is():
    bids = [piece for piece in bundled("goofspiel").components if piece.kind == "bid"]
    assert len(bids) == 26
    assert all((piece.back, piece.size) == (bids[0].back, bids[0].size) for piece in bids)
    assert bids[0].back["seat"] is None


COUNTS = """
players: {min: 2, max: 4}
pieces:
  card:
    rows:
      - {id: coin, copies: count(players) + 1}
      - {id: duel, copies: 1 if count(players) == 2 else 0}
  pawn: {per: player}
zones:
  deck: {holds: card, seen_by: nobody}
  player.home: pawn
play: shuffle(deck)
"""


def test_one_box_serves_every_player_count():
    found = [(p.id, p.copies, p.front["note"]) for p in box_of(COUNTS).components]
    assert found == [
        ("card.coin", 3, ""),
        ("card.coin@3+", 1, "3+ players"),
        ("card.coin@4+", 1, "4+ players"),
        ("card.duel@2", 1, "2 players"),
        *((f"pawn.pawn.{seat}", 1, "") for seat in "ABCD"),
    ]
    assert copies(box_of(COUNTS, 3)) == {"coin": 4, "pawn": 3}


def test_a_face_has_every_value_that_the_rules_read_as_it_is_printed():
    box = box_of("""
players: 1
pieces:
  card:
    show: "{this.name} ({this.cost})"
    fields: {speed: 2, flies: false, points(p): 0}
    rows:
      - {id: mule, name: Mule, cost: 3, load: 4, flavour: grey, points: 7,
         triggers: modify cost in deck to value - 1}
      - {id: hawk, name: Hawk, cost: 5, load: 0, flies: true, speed: 9, text: "Speed {this.speed}."}
zones:
  deck: card
state:
  total: 0
play: total = sum(c.cost + c.load + c.speed + c.points(players.first) for c in deck if not c.flies)
""")
    mule, hawk = box.components
    assert mule.front["label"] == "Mule (3)"
    assert stats(mule) == {"load": "4", "speed": "2", "points": "7"}
    assert stats(hawk) == {"load": "0", "flies": ""}
    assert [(warning.code, "Mule" in str(warning)) for warning in box.warnings] == [
        ("no-printed-text", True)
    ]


def test_pieces_that_are_created_are_spares_with_the_same_back():
    box = box_of("""
players: 1
pieces:
  card:
    reserve: {imp: 6}
    rows: [{id: witch, copies: 3}, {id: imp, copies: 0}, {id: cut, copies: 0}]
zones:
  deck: {holds: card, seen_by: nobody}
play: create(imp, deck); create(witch, deck)
""")
    found = {piece.id: (piece.copies, piece.front["note"]) for piece in box.components}
    assert found == {
        "card.witch": (3, ""),
        "card.witch+spare": (2, "spare"),
        "card.imp+spare": (6, ""),
    }
    assert all(piece.back == box.components[0].back for piece in box.components)


SIZED = """
players: 1
pieces: {card: {every: {n: 1..2}}, order: {every: {m: 1..2}}, coin: {copies: 3}}
zones: {deck: card, orders: order, bank: coin}
play: shuffle(deck)
layout:
  coin: {as: token, size: 25}
  order: {size: SIZE}
"""


def test_a_kinds_own_size_comes_before_the_calls():
    box = box_of(SIZED.replace("SIZE", "mini"), card_size=Size(70, 120))
    assert {piece.kind: (piece.outline, piece.size) for piece in box.components} == {
        "card": ("rectangle", Size(70, 120)),
        "order": ("rectangle", Size(44, 63)),
        "coin": ("circle", Size(25, 25)),
    }


@pytest.mark.parametrize("size", ["pokr", "2.5x3.5", "63x88x2", "-20", "999"])
def test_a_bad_size_is_one_fault(size):
    assert [f.code for f in diagnostics(SIZED.replace("SIZE", size) + END)] == ["bad-size"]


def test_tic_tac_toe_reversi_and_backgammon_have_their_men():
    assert copies(bundled("tic_tac_toe")) == {"mark (player A)": 5, "mark (player B)": 5}
    (discs,) = bundled("reversi").components
    sides = [side["seat"]["letter"] for side in (discs.front, discs.back)]
    assert (discs.copies, sides) == (64, ["A", "B"])
    backgammon = bundled("backgammon")
    assert [piece.copies for piece in backgammon.components] == [15, 15]
    assert backgammon.dice == (Dice(6, 2),)


def test_chess_has_both_armies_and_a_spare_for_promotion():
    army = {"king": 1, "queen": 2, "rook": 3, "bishop": 3, "knight": 3, "pawn": 9}
    assert copies(bundled("chess")) == {
        f"{man} (player {seat})": count for man, count in army.items() for seat in "AB"
    }


def test_men_with_no_word_are_there_beside_those_with_one():
    box = box_of("""
players: 1
boards: {cell: {kind: squares, size: 3}}
enums: {rank: [king]}
state: {cell.man: no player, cell.rank: no rank}
play:
  - c.man = players.first for c in [a1, b1, c1]
  - let crowned = choose(players.first, [a1, b1, c1])
  - crowned.rank = king
""")
    assert copies(box)["man (player A)"] >= 3 and copies(box)["king (player A)"] >= 1


def test_a_card_that_differs_with_the_number_of_players_is_there_for_each():
    box = box_of("""
players: {min: 2, max: 3}
constants: {goal: 10 - count(players)}
pieces: {card: {rows: [{id: aim, text: "Reach {goal}."}]}}
zones: {deck: card}
play: shuffle(deck)
""")
    found = {piece.front["note"]: piece.text for piece in box.components}
    assert found == {"2 players": "Reach 8.", "3+ players": "Reach 7."}


def test_seeds_markers_and_figures_stand_for_what_is_kept_on_a_track():
    box = box_of("""
players: 2
boards: {pit: {kind: loop, size: 6}}
pieces: {hero: {rows: [{id: ann, text: Runs.}]}}
zones: {party: hero}
state: {pit.seeds: 4, player.boat: pit_1, hero.at: pit_1}
play:
  - for: p in players
    do:
      - p.boat = choose(p, pits)
      - p.boat.seeds -= 1
      - pit_1.seeds += 1
      - h.at = p.boat for h in party
""")
    assert copies(box) == {"seeds": 24, "boat (player A)": 1, "boat (player B)": 1, "ann": 2}
    assert not any("Keep track" in note for note in box.notes)


COUNTERS = """
players: 2
enums: {good: [salt, tea], face: [sun, moon]}
state: {bank: 7 salt + 5 tea, player.load: amount of good, pot: 12, player.chips: 4}
play:
  - for: p in players
    do:
      - let n = choose(p, 0..4)
      - p.chips -= n; pot += n
      - bank -= 1 tea; p.load += 1 tea
layout:
  pot: {as: tokens}
  chips: {as: tokens, sides: face}
"""


def test_a_closed_supply_has_exactly_its_counters():
    box = box_of(COUNTERS)
    assert copies(box) == {"salt": 7, "tea": 5, "sun": 20}
    assert box.components[-1].back["label"] == "moon"


def test_sides_must_name_two_words():
    faulty = COUNTERS.replace("[sun, moon]", "[sun, moon, star]") + END
    assert [fault.code for fault in diagnostics(faulty)] == ["bad-sides"]


def test_a_large_sum_is_made_up_of_larger_counters():
    box = box_of("""
players: 2
state: {player.cash: 1500}
play: p.cash -= choose(p, 1..2) for p in players
layout: {cash: {as: tokens}}
""")
    worth = sum(int(p.id.rpartition("×")[2]) * p.copies for p in box.components)
    assert worth >= 3000 and sum(copies(box).values()) < 200


def test_dice_are_counted_by_how_many_are_rolled_at_once():
    box = box_of("""
players: 1
enums: {weather: [rain, sun]}
state: {cup: list of number, sky: rain}
play:
  - cup = [roll(8) for die in 1..5]
  - sky = roll([rain, rain, sun])
""")
    assert box.dice == (Dice(8, 5),)
    assert "You need a die or lots with these faces: rain, rain, sun." in box.notes


@pytest.mark.parametrize(
    ("layout", "unprinted"),
    [
        ("deck: {back: art/back.png}, hand: {back: art/owl.png}", ["art/owl.png"]),
        ("deck: {back: art/owl.png}, card: {back: art/back.png}", ["art/owl.png"]),
        ("deck: {back: art/back.png}, hand: {back: back.png}", []),
    ],
)
def test_a_back_that_is_not_printed_is_named_in_a_warning(layout, unprinted, tmp_path):
    box = inventory(read_game(wood(tmp_path, f"layout: {{{layout}}}")))
    assert [each.message.arguments["name"] for each in box.warnings] == unprinted
    assert all("gets `art/back.png`" in str(each) for each in box.warnings)
