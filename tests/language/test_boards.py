"""Declaring boards, and moving about on them."""

from itertools import combinations, product
from math import dist
from random import Random

import helpers
import pytest
import random_boards
from hypothesis import given
from hypothesis import strategies as st
from list_support import only_fault, wrong_values
from native_support import play_in_step, programs_to_try

from ruleengine.diagnostics import DefinitionError
from ruleengine.native.compilers import compilers
from ruleengine.native.game import NativeGame

SQUARES = """
grids:
  cell: {columns: 8, rows: 8}
enums:
  facing: [north, east, south, west]
tables:
  man: {rows: [{id: lance, ways: [north_east, north_west]}]}
constants: {two: 2}
functions:
  same(x): x
  full(c): c in [d6, f4, b2]
"""
ON_SQUARES = [
    ("step(d4, north)", "d5"),
    ("step(d4, south_west, 2)", "b2"),
    ("step(d4, east, same(-3))", "a4"),
    ("[step(d4, east, same(n)) for n in [0, 4, 5]]", "[d4, h4, none]"),
    ("step(step(a1, west), east)", "none"),
    ("step(a1, directions)", "[a2, b2, b1]"),
    ("step(same(a1), same(straight), same(two))", "[a3, c1]"),
    ("step(b1, lance.ways)", "[c2, a2]"),
    ("[step(b2, f) for f in facings]", "[b3, c2, b1, a2]"),
    ("jumps(b1, 2, 1)", "[d2, a3, c3]"),
    ("count(jumps(same(d4), 1, 2))", "8"),
    ("ray(f6, north_east)", "[g7, h8]"),
    ("ray(same(b7), same(diagonal))", "[c8, c6, d5, e4, f3, g2, h1, a6, a8]"),
    ("count(ray(same(d4), directions))", "27"),
    ("before_first(x in ray(d4, north) if full(x))", "[d5]"),
    ("up_to_first(x in ray(same(d4), [north, east]) if full(x))", "[d5, d6, e4, f4]"),
    ("before_first(n in [3, 1, 4, 1, 5] if n > 3)", "[3, 1]"),
    ("up_to_first(n in 1..3 if n > 5)", "[1, 2, 3]"),
    ("between(same(a1), same(d4))", "[b2, c3]"),
    ("between(h1, same(e1))", "[g1, f1]"),
    ("between(a1, b3) + between(a1, a1) + between(a1, a2)", "[]"),
    ("direction_to(same(h1), same(a8))", "north_west"),
    ("direction_to(h1, a2)", "none"),
    ("opposite(same(north_east))", "south_west"),
    ("[step(b2, turned(north, n)) for n in -1..2]", "[a2, b3, c2, b1]"),
    ("turned(north_west, 1)", "north_east"),
    ("side(cells, north)", "[c in cells if c.row == 8]"),
    ("side(same([a1, b2, a3]), same(west))", "[a1, a3]"),
    ("[count(border(cells)), count(a1.sides), count(b2.sides)]", "[28, 2, 0]"),
    ("border(b2.adjacent)", "[b1, a2]"),
]  # fmt: skip
ISLAND = """
boards:
  hex: {kind: hexes, shape: hexagon, size: 3, edges: path, corners: corner}
tables:
  corner: {rows: [{id: c5_north_corner, port: 3, is_busy: yes}]}
"""
ON_THE_ISLAND = [
    ("[count(hexes), count(paths), count(corners)]", "[19, 72, 54]"),
    ("[count(border(hexes)), count(border(paths)), count(border(corners))]", "[12, 30, 30]"),
    ("step(c3, directions)", "[c4, d3, d2, c2, b3, b4]"),
    ("c3_north_corner", "c4_south_west_corner"),
    ("c3_north_corner.hexes", "[c3, b4, c4]"),
    ("c3_east_edge.hexes", "[c3, d3]"),
    ("sorted(c3_east_edge.ends)", "sorted([c3_north_east_corner, c3_south_east_corner])"),
    ("edge_between(c3, c4)", "c3_north_east_edge"),
    ("edge_between(c3_north_corner, c3_north_west_corner)", "c3_north_west_edge"),
    ("[edge_between(c3, c5), edge_between(c3, c3)]", "[none, none]"),
    ("other_end(c3_east_edge, c3_north_east_corner)", "c3_south_east_corner"),
    ("[count(c3_north_corner.adjacent), count(c3_north_corner.paths)]", "[3, 3]"),
    ("[count(c3_east_edge.adjacent), count(c3.paths), count(c3.corners)]", "[4, 6, 6]"),
    ("[c in corners if c.port > 0 or c.is_busy]", "[c5_north_corner]"),
    ("side(hexes, north_east)", "[e3, d4, c5]"),
    ("[hex[1, 1], hex[3, 1]]", "[none, c1]"),
    ("turned(east, 2)", "south_west"),
    ("[count(lines(hexes, 5)), count(lines(c3, 3)), count(jumps(c3, 1, 1))]", "[3, 9, 6]"),
]
TRACKS = """
boards:
  point: {kind: track, size: 24, rows: 2, start: right}
  space: {kind: loop}
tables:
  space: {rows: [{id: start}, {id: well}, {id: inn}, {id: maze}, {id: jail}]}
  point: {rows: [{id: point_3, leads_to: point_9}]}
"""
ON_TRACKS = [
    ("[ahead(point_1, 23)]", "[point_24]"),
    ("[ahead(point_24), behind(point_2, 2), behind(point_2)]", "[none, none, point_1]"),
    ("[ahead(maze, 3), behind(start), ahead(well, -12)]", "[well, jail, jail]"),
    ("passed(maze, 3)", "[jail, start, well]"),
    ("passed(well, -2)", "[start, jail]"),
    ("passed(point_22, 6) + passed(point_2, -6)", "[point_23, point_24, point_1]"),
    ("[steps_to(maze, well), steps_to(point_9, point_2), inn.number]", "[3, -7, 3]"),
    ("between(maze, well) + between(inn, inn)", "[jail, start]"),
    ("between(point_5, point_2)", "[point_4, point_3]"),
    ("[point_3.leads_to, point[4].leads_to]", "[point_9, none]"),
    ("start.adjacent", "[well, jail]"),
]
MAPS = """
boards:
  city: {kind: map, routes: road}
  land: {kind: map, links: borders}
tables:
  city: {rows: [{name: Old Port, x: 0, y: 0}, {id: mill, x: 4, y: 1}, {id: peak, x: 2, y: 5}]}
  road:
    rows:
      - {id: low, from: Old Port, to: mill, colour: red}
      - {id: high, from: mill, to: old_port, colour: blue}
      - {id: slide, from: peak, to: mill, colour: red, one_way: yes}
  land: {rows: [{id: fen, borders: [moor, wold]}, {id: moor}, {id: wold, borders: [fen]}]}
"""
ON_MAPS = [
    ("mill.adjacent", "[old_port]"),
    ("peak.adjacent + slide.ends + low.from", "[mill, peak, mill, old_port]"),
    ("routes_between(old_port, mill)", "[low, high]"),
    ("routes_between(peak, mill) + routes_between(mill, peak)", "[slide]"),
    ("mill.roads", "[low, high]"),
    ("[other_end(r, mill) for r in roads]", "[old_port, old_port, peak]"),
    ("moor.adjacent + fen.borders + moor.borders", "[fen, moor, wold, fen]"),
]
PICTURE = """
boards:
  cell:
    kind: squares
    picture: |
      F . W
      F F W
    key: {F: {terrain: forest}, W: {terrain: water, depth: 2}}
  wide: {kind: squares, columns: 30, rows: 6, holes: [e5]}
"""
ON_A_PICTURE = [
    ("[c.row for c in cells if c.terrain == water]", "[1, 2]"),
    ("[c.column for c in cells if c.depth == 0]", "[1, 2, 1]"),
    ("count(ray(cell.a2, east)) + count(jumps(cell.a2, 2, 0))", "1"),
    ("step(z1, east, 4)", "ad1"),
    ("between(z1, ac4)", "[aa2, ab3]"),
    ("between(ad1, z2) + between(d5, g5)", "[]"),
    ("[direction_to(ad1, y6), direction_to(ad1, wide.a2)]", "[north_west, none]"),
]


@pytest.mark.parametrize(
    ("base", "cases"),
    [
        (SQUARES, ON_SQUARES),
        (ISLAND, ON_THE_ISLAND),
        (TRACKS, ON_TRACKS),
        (MAPS, ON_MAPS),
        (PICTURE, ON_A_PICTURE),
    ],
    ids=["squares", "island", "tracks", "maps", "picture"],
)
def test_values_on_both_engines(base, cases):
    assert wrong_values(base, cases) == []


@pytest.mark.skipif(not any(compilers()), reason="needs a C compiler")
@pytest.mark.parametrize("kind", random_boards.KINDS)
@programs_to_try(1)
@given(seed=st.integers(1, 2**32))
def test_the_engines_agree_on_random_boards(kind, seed):
    game = helpers.game(random_boards.game(Random(seed), kind))
    assert play_in_step(game, NativeGame(game.program), seed)


def tables_of(text):
    return {table.name: table for table in helpers.game(f"{text}\nplay: nothing").program.tables}


@pytest.mark.parametrize("top", ["pointy", "flat"])
@pytest.mark.parametrize(
    ("outline", "places", "sides"),
    [
        ("columns: 4, rows: 3", 12, [3, 3, 4, 4]),
        ("shape: rhombus, size: 4", 16, [4] * 4),
        ("shape: hexagon, size: 3", 19, [3] * 6),
        ("shape: triangle, size: 4", 10, [4] * 3),
    ],
)
def test_the_links_of_hexes_are_those_of_the_drawing(top, outline, places, sides):
    text = f"""boards:\n  hex: {{kind: hexes, top: {top}, {outline}, edges: edge, corners: corner}}
state: {{n: count(hex.first.sides)}}"""
    tables = tables_of(text)
    hexes, edges, corners = (tables[name].board for name in ("hex", "edge", "corner"))
    assert len(hexes.links) == places
    assert len(corners.links) - len(edges.links) + places == 1, "Euler's formula"
    for board, length in ((hexes, 1), (corners, 3**-0.5)):
        for (a, here), (b, there) in combinations(enumerate(board.positions), 2):
            if b in board.links[a]:
                assert dist(here, there) == pytest.approx(length, abs=0.01)
            else:
                assert board is corners or dist(here, there) > 1.5
    for line, ends in zip(edges.outlines, edges.ends, strict=True):
        assert line == tuple(corners.positions[end] for end in ends)
    on_sides = [way for ways in tables["hex"].columns["sides"].values for way in ways]
    assert sorted(map(on_sides.count, set(on_sides))) == sides


@pytest.mark.parametrize(
    ("top", "picture"), [("pointy", r" x x\nx x x\n x x"), ("flat", r". x\nx . x\n. x\nx . x\n. x")]
)
def test_a_picture_of_a_hex_and_its_ring(top, picture):
    board = tables_of(f'boards:\n  hex: {{kind: hexes, top: {top}, picture: "{picture}"}}')["hex"]
    assert sorted(map(len, board.board.links)) == [3] * 6 + [6]


def test_each_space_is_drawn_beside_the_next():
    for kind, size, rows in product(("track", "loop"), (7, 12, 40), ("", ", rows: 2", ", rows: 4")):
        board = tables_of(f"boards:\n  space: {{kind: {kind}, size: {size}{rows}}}")["space"].board
        points = board.positions
        assert len(set(points)) == size
        pairs = [(a, b) for a, near in enumerate(board.links) for b in near]
        assert max(dist(points[a], points[b]) for a, b in pairs) < (1.5 if size % 2 else 1.01)


def test_names_for_people():
    tables = tables_of(MAPS)
    assert [label.plain("en") for label in tables["road"].labels] == [
        "Old Port–mill (red)",
        "mill–Old Port (blue)",
        "peak → mill",
    ]
    assert tables["city"].board.positions == ((0, 0), (4, 1), (2, 5))
    assert tables_of(ISLAND)["corner"].labels[1].plain("en") == "c1 north-east corner"
    text = f"{TRACKS}translations: {{zh-Hans: {{point: 点}}}}"
    assert tables_of(text)["point"].labels[4].plain("zh-Hans") == "点 5"


def test_a_games_own_names_come_first():
    base = """
grids: {cell: {columns: 2, rows: 2}}
enums: {direction: [up, down], seat: [north, south, dummy]}
constants: {straight: 5}
functions: {step(c): 1, sides(c): 2, on_border(c): 3, diagonal(): 4, side(a): a}
"""
    cases = [
        ("[step(a1), a1.sides, a1.on_border, diagonal, straight, side(6)]", "1..6"),
        ("[count(directions)]", "[2]"),
        ("directions", "[up, down]"),
        ("ray(a1, north)", "[a2]"),
        ("[north, dummy]", "seats - south"),
    ]
    assert wrong_values(base, cases) == []


@pytest.mark.parametrize(
    ("board", "code"),
    [
        ("{kind: squares}", "missing-key"),
        ("{kind: squares, size: 3, columns: 3}", "unknown-key"),
        ("{kind: loop, size: 9, corners: corner}", "unknown-key"),
        ("{kind: hexes, shape: hexagon, size: 40}", "too-many-places"),
        ("{kind: squares, size: 3, holes: [d4]}", "unknown-place"),
        ('{kind: hexes, picture: "x x\\nx x x\\nxx"}', "hexes-overlap"),
        ('{kind: hexes, picture: "x x\\nx x"}', "hexes-overlap"),
        ("{kind: squares, picture: ab, key: {a: {}}}", "unknown-letter"),
        ("{kind: squares, picture: ...}", "empty-board"),
        ("{kind: map, routes: route}", "no-such-table"),
        ("{kind: loop}", "no-such-table"),
    ],
)
def test_a_faulty_board_gives_one_error(board, code):
    rules = "state: {cell.n: 0}\nplay: c.n = count(c.adjacent) for c in cells"
    (fault,) = helpers.diagnostics(f"boards:\n  cell: {board}\n{rules}")
    assert (fault.code, fault.place.line) == (code, 2)


@pytest.mark.parametrize(
    ("base", "value", "advice"),
    [
        (ISLAND, "step(c3, north)", "the directions are `north_east`, `east`"),
        (ISLAND, "ray(c3, diagonal)", "six ways"),
        (ISLAND, "side(hexes, east)", "its sides are `north`"),
        (ISLAND, "ahead(c3)", "step(place, direction)"),
        (ISLAND, "step(c3, 1)", "such as `north_east`"),
        (ISLAND, "before_first(ray(c3, east))", "x in items if test"),
        (TRACKS, "step(inn, 1)", "ahead(...)"),
        (MAPS, "between(mill, peak)", "routes_between"),
    ],
)
def test_a_misuse_shows_what_to_write(base, value, advice):
    assert advice in str(only_fault(base, f"let x = {value}").hint)


def test_what_is_on_a_players_own_board_needs_an_owner():
    text = "boards: {cell: {kind: squares, size: 2, per: player}}\nstate: {cell.n: 0}"
    (fault,) = helpers.diagnostics(f"{text}\nplay: a1.n = 1")
    assert str(fault.hint) == "name it `player.n[cell]`"


def test_a_plain_grid_has_the_type_direction():
    text = "grids: {cell: {columns: 2, rows: 2}}\nstate: {way: no direction}\nplay: way = north"
    assert helpers.diagnostics(text) == []


def test_a_picture_that_yaml_cannot_read_gets_advice():
    with pytest.raises(DefinitionError, match="start the first line with dots"):
        helpers.game("boards:\n  hex:\n    kind: hexes\n    picture: |\n       x x\n      x x x\n")
