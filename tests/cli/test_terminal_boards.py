"""Boards in the terminal: grids are drawn, tracks run across, and maps are listed."""

import io

from helpers import game
from rich.console import Console

from ruleengine.cli.terminal.table import TableDrawing

WAIT = "  - {ask: players.first, then: nothing}\n"
HEXES = """
boards: {cell: {kind: hexes, shape: rhombus, size: 3}}
state: {cell.stone: no player}
play:
  - b2.stone = players.last
"""
MEN = """
enums: {kind: [knight, catapult, cathedral]}
boards: {cell: {kind: squares, columns: 3, rows: 2}}
state: {cell.side: no player, cell.man: no kind}
play:
  - a1.side = players.first; a1.man = knight
  - b2.side = players.last; b2.man = catapult; c2.man = cathedral
"""
ISLAND = """
boards: {hex: {kind: hexes, shape: hexagon, size: 2, edges: edge, corners: corner}}
state: {hex.dice: 0, corner.town: no player, edge.road: no player}
play:
  - let middle = hexes[4]
  - middle.dice = 8; middle.corners.first.town = players.first
  - middle.edges.first.road = players.last
"""
TRACK = """
boards: {point: {kind: track, size: 8, rows: 2}}
pieces: {pawn: {per: player, copies: 3, start: player.home}}
zones: {player.home: pawn, point.pile: pawn}
play:
  - move(players.first.home, points[2].pile); deal(players.last.home, points[8].pile)
"""
TILES = """
boards: {place: {kind: squares, grows: true, tiles: tile}}
pieces: {tile: {rows: [{id: gate, copies: 2, sides: [road, town, field, field]}]}}
zones: {pile: tile}
play:
  - lay(pile.top, centre, turned_90)
"""
MAP = """
boards: {town: {kind: map, routes: road}}
tables:
  town: {rows: [{id: ash}, {id: elm}, {id: oak}]}
  road:
    rows:
      - {id: low, from: ash, to: elm, toll: 2}
      - {id: steep, from: elm, to: oak, toll: 5, one_way: true}
state: {road.keeper: no player, town.gold: 0}
play:
  - low.keeper = players.last; oak.gold = low.toll
"""


def drawn(text, width=80):
    state, console = game(text + WAIT).start(seed=1), Console(file=io.StringIO(), width=width)
    console.print(
        TableDrawing(state.game.program, width, False).draw(state.observe(0), "AB", False)
    )
    return [line.rstrip() for line in console.file.getvalue().splitlines()]


def words(text, width=80):
    return [" ".join(line.split()) for line in drawn(text, width)]


def test_rows_of_hexes_are_shifted_by_half_a_place_and_empty_ones_are_named():
    assert drawn(HEXES) == ["    a3  b3  c3", "  a2   B  c2", "a1  b1  c1"]


def test_all_that_is_on_a_square_is_in_one_picture_with_a_key():
    assert words(MEN) == [
        "a2 B cat cath",
        "A♞ b1 c1",
        "Key: ♞ knight, cat catapult, cath cathedral",
    ]


def test_corners_and_edges_are_drawn_where_they_lie_and_then_named():
    lines = drawn(ISLAND)
    (middle,) = (n for n, line in enumerate(lines) if "b2 8" in line)
    centre = lines[middle].index("b2 8") + 2
    assert lines[middle - 3].index("A") == centre
    assert centre < lines[middle - 2].index("B") < lines[middle].index("│", centre)
    assert words(ISLAND)[-2:] == ["A b2 north corner", "B b2 north-east edge"]


def test_a_board_that_is_too_wide_is_listed():
    assert "b2 dice: 8" in words(ISLAND, 24)


def test_a_track_in_two_rows_turns_back():
    assert words(TRACK)[:4] == ["8 7 6 5", "B · · ·", "1 2 3 4", "· A×3 · ·"]


def test_a_map_lists_where_each_route_leads():
    assert words(MAP) == [
        "ash → elm (toll 2, keeper: B)",
        "elm → ash (toll 2, keeper: B), → oak (toll 5)",
        "oak gold: 2",
    ]


def test_a_tile_shows_its_sides_as_it_lies_and_the_places_beside_it():
    assert words(TILES)[:6] == ["n1", "f", "w1 f ■ r e1", "t", "s1", "Key: f field, r road, t town"]


def test_a_map_with_no_routes_lists_the_neighbours_of_each_place():
    lands = """
boards: {land: {kind: map, links: borders}}
tables: {land: {rows: [{id: fen, borders: [moor, dale]}, {id: moor}, {id: dale}]}}
state: {land.gold: 0}
play:
  - moor.gold = 2
"""
    assert words(lands) == ["fen → moor, dale", "moor gold: 2 → fen", "dale → fen"]


def test_a_number_that_is_printed_on_a_place_is_never_shortened():
    tolls = """
boards: {cell: {kind: hexes, picture: A B C, key: {A: {price: 1}, B: {price: 2}, C: {price: 12}}}}
state: {cell.gold: 0}
play:
  - a1.gold = a1.price - 1
"""
    assert words(tolls) == ["a1 pri 1 b1 pri 2 c1 pri 12", "Key: pri price"]


def test_an_edge_that_is_only_on_or_off_is_drawn_as_a_double_line():
    boxes = """
boards: {box: {kind: squares, size: 1, edges: wall}}
state: {wall.built: false}
play:
  - a1_north_edge.built = true; a1_west_edge.built = true
"""
    assert words(boxes) == ["═══", "║ a1 │", "─"]
