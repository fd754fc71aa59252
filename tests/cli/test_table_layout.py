"""How the terminal follows a game's layout hints, and names the numbers on its pieces."""

import io

import pytest
from rich.cells import cell_len
from rich.console import Console

import ruleengine
from ruleengine.cli.terminal.guide import Guide
from ruleengine.cli.terminal.table import TableDrawing
from ruleengine.definition import read_game_text
from ruleengine.engine import gap_total
from ruleengine.loading import build

ROAD = """
enums: {end: [west, east]}
pieces:
  town:
    rows: [{id: ash, out: 1, back: 2}, {id: elm, out: 4, back: 8}]
  cart: {rows: [{id: ox, load: 3}, {id: mule, load: 5}, {id: pony, load: 6}]}
zones: {road: town, yard: cart, "town.carts[end]": cart, town.inn: cart}
play:
  - move(yard[1], road[1].carts[east]); move(yard[1], road[2].carts[west])
  - move(yard[1], road[2].inn)
  - let n = choose(players.first, 1..2)
layout:
  road: {as: track, gap: bridge, total: toll}
  west: {place: left}
  east: {place: right}
  town: {left: out, right: back}
  cart: {corner: load}
"""
STALL = """
enums: {gem: [blue, red]}
pieces:
  mine: {rows: [{id: quarry, cost: {blue: 2, red: 1}}, {id: shaft, cost: {red: 1}}]}
  coin: {every: {worth: 1..3}}
  beast: {show: "{this} {this.attack}/{this.life}", rows: [{id: boar, attack: 1, life: 2}]}
zones: {row: mine, purse: coin, pit: beast}
state: {first: 1, second: 2, spare: 3}
play: let n = choose(players.first, m in row if m.cost)
layout: {purse: {as: pile}, first: {place: bottom}, second: {order: -1}, spare: {place: nowhere}}
"""


def game_of(rules):
    return build(read_game_text("format: 1\nname: Probe\nplayers: 1" + rules, "game.yaml"))


def printed(drawing):
    console = Console(width=80, file=io.StringIO())
    console.print(drawing)
    return console.file.getvalue().splitlines()


def squeezed(lines):
    return [" ".join(line.split()) for line in lines]


def drawn(state, in_full=False):
    table = TableDrawing(state.game.program, 80, in_full)
    return printed(table.draw(state.observe(0), "ABCD"[: state.game.players], False))


def words(rules, in_full=False):
    return squeezed(drawn(game_of(rules).start(seed=1), in_full))


def test_a_track_has_numbered_gaps_with_their_totals_and_what_stands_in_them():
    assert words(ROAD) == [
        "bridge 1 toll 1",
        "ash ↑ west 1 ↓ east 2",
        "bridge 2 toll 6 ↑ ox (3) ↓ mule (5)",
        "elm ↑ west 4 ↓ east 8 inn: pony (6)",
        "bridge 3 toll 8",
        "Key: cart (load)",
    ]


def test_hints_order_hide_and_pile_things_and_every_number_has_a_name():
    assert words(STALL) == [
        "second: 2 purse: 3, with 3 on top pit: boar 1/2 first: 1",
        "row quarry cost blue ×2, red",
        "shaft cost red",
        "Key: beast attack/life",
    ]
    assert words(STALL, in_full=True)[0].startswith("second: 2 spare: 3 purse: 1, 2, 3")


def test_a_grid_uses_the_characters_that_a_row_has_as_its_symbol():
    rules = """
grids: {cell: {columns: 2, rows: 1}}
enums: {man: [knight, rook]}
state: {cell.holder: knight}
play: cell[2, 1].holder = rook; let n = choose(players.first, 1..2)
layout: {knight: {symbol: ♞}, rook: {symbol: crown}}
"""
    assert words(rules)[1] == "1 ♞ rook"


@pytest.mark.parametrize(
    ("marks", "total"),
    [(["2", "3"], "5"), (["3×2"], "6"), (["?", "1"], "1 + ?"), (["?", "?"], "? + ?")],
)
def test_a_total_adds_the_numbers_and_keeps_the_rest_apart(marks, total):
    assert gap_total(marks) == total


@pytest.mark.parametrize(
    ("lang", "gate", "guards"), [("en", "gate", "guards"), ("zh", "山门", "护院")]
)
def test_kung_fu_king_has_a_line_for_each_gate_in_80_columns(lang, gate, guards):
    lines = drawn(ruleengine.load("kungfu_king", players=3, lang=lang).start(seed=1))
    # Seed 1 lays out Shaolin 2/3, Emei 1/2, Huashan 1/1, Kunlun ?/1, Kongtong 2/1 and Wudang 1/?.
    totals = ["4", "4", "3", "1 + ?", "3", "2", "?×2"]
    for number, (line, total) in enumerate(zip(lines[:13:2], totals, strict=True), 1):
        assert " ".join(line.split()).startswith(f"{gate} {number} {guards} {total} ")
    assert max(map(cell_len, lines)) <= 80


def test_help_gives_the_printed_values_that_a_text_leaves_out():
    rules = """
pieces: {card: {rows: [{id: axe, cost: 3, edge: 2, text: "Chops for {this.edge}."}]}}
zones: {deck: card}
play: let n = choose(players.first, 1..deck.top.cost + deck.top.edge)
"""
    assert squeezed(printed(Guide(game_of(rules), "en").answer("help", "axe", None, 80))) == [
        "axe Chops for 2.",
        "cost 3",
    ]


def test_a_changed_mark_keeps_its_place_among_the_others():
    rules = """
pieces: {orc: {rows: [{id: orc, attack: 3, life: 5}]}}
zones: {cave: orc}
triggers: [modify attack to value + 1]
play: let n = choose(players.first, 1..cave.top.attack)
layout: {orc: {left: attack, right: life}}
"""
    assert words(rules) == ["cave: orc (4, 5) [attack 4, printed 3]", "Key: orc (attack, life)"]
