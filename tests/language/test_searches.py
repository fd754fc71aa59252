"""Groups, distances, reach and trails: by example, and against brute force on random boards."""

from itertools import combinations, pairwise
from math import inf
from random import Random

import helpers
import pytest
import yaml
from list_support import game_of, only_fault, wrong_values
from native_support import FUZZ, needs_compiler, play_in_step, play_sanitized

from ruleengine.engine import RuleFault
from ruleengine.engine.operations import trails
from ruleengine.native.game import NativeGame
from ruleengine.program.ir import expressions as ex

BASE = """
boards:
  cell: {kind: squares, size: 3, edges: edge, corners: corner}
  space: {kind: loop, size: 6}
  city: {kind: map, routes: route}
tables:
  city: {rows: [{id: ash}, {id: bay}, {id: cove}, {id: dale}, {id: elm}]}
  route:
    fields: {one_way: false}
    rows:
      - {id: lane, from: ash, to: bay, length: 2}
      - {id: road, from: bay, to: cove, length: 2}
      - {id: track, from: ash, to: cove, length: 5}
      - {id: river, from: dale, to: cove, length: 1, one_way: true}
  colour: {rows: [{id: red}, {id: blue}]}
pieces: {pawn: {rows: [{id: king}]}}
zones: {box: pawn}
functions: {is_low(c): c.row == 1, above(c): "step(c, north)", effort(c): c.row}
"""
CASES = [
    ("group(a1, c in cells if c.row == 1)", "[a1, b1, c1]"),
    ("group(a2, c in cells if c.row == 1)", "[]"),
    ("group([a1, c3], [a1, b1, b2, c3] - b1)", "[a1, c3]"),
    ("group(a1, c.neighbours for c in cells if c.row == c.column)", "[a1, b2, c3]"),
    ("group(a1, step(c, north) for c in cells)", "[a1, a2, a3]"),
    ("group(1, [n + 2] for n in 1..6)", "[1, 3, 5]"),
    ("group(red, colours for x in colours)", "[red, blue]"),
    ("group(cove)", "[ash, bay, cove, dale]"),
    ("group(lane, r in routes if r.length == 2, c in cities if c != bay)", "[lane]"),
    ("groups(c in cells if c.column != 2)", "[[a1, a2, a3], [c1, c2, c3]]"),
    ("groups(cities, r in routes if r.length != 2)", "[[ash, cove, dale], [bay], [elm]]"),
    ("groups(r in routes if r.length < 2 or r == lane)", "[[lane], [river]]"),
    ("groups(s in spaces if s.number % 3 != 2)", "[[space_1, space_6], [space_3, space_4]]"),
    ("groups(c in cells if c.row > 3)", "[]"),
    ("[joined(dale, ash), joined(ash, dale), joined(elm, elm)]", "[true, false, true]"),
    ("joined(side(cells, west), side(cells, east), c in cells if c.row == 2)", "true"),
    ("joined(a1, c1, c in cells if c != c1)", "false"),
    ("around([a1, b1])", "[c1, a2, b2]"),
    ("around(b2, c in cells if c.row == 2)", "[a2, c2]"),
    ("around(a1, e in edges if e != edge_between(a1, b1))", "[a2]"),
    ("distance(a1, c3)", "4"),
    ("[group(a1, is_low), group(a1, above)]", "[[a1, b1, c1], [a1, a2, a3]]"),
    ("distance(a1, a3, effort)", "5"),
    (
        "[distance(a, b) for a in cities for b in cities]",
        "[distance(a, b, cities) for a in cities for b in cities]",
    ),
    ("[reach(c, 2) for c in corners]", "[reach(c, 2, corners) for c in corners]"),
    ("distance(a1, [c3, b2])", "2"),
    ("distance(space_1, space_5)", "2"),
    ("distance(a1, c1, c in cells if c.column != 2 or c.row == 3)", "6"),
    ("distance(a1, c3, jumps(c, 1, 2) for c in cells)", "4"),
    ("distance(a1, a3, b.row for a in cells for b in a.neighbours if b != a2)", "5"),
    ("distance(ash, cove, r.length for r in routes)", "4"),
    ("distance(ash, cove, r.length for r in routes, 3 for c in cities)", "8"),
    ("distance(ash, elm)", "none"),
    ("distance(a1, b1, 6 // (c.column - 3) * -1 for c in cells)", "6"),
    ("shortest_path(ash, cove, r.length for r in routes)", "[ash, bay, cove]"),
    ("shortest_path(ash, ash)", "[ash]"),
    ("shortest_path(ash, dale)", "[]"),
    ("reach(a1, 2, c.column for c in cells)", "[b1, a2, a3]"),
    ("reach(a1, 1, c in cells if c != a1)", "[b1, a2]"),
    ("reach(a1, 0, 0 for c in cells if c.row == 1)", "[b1, c1]"),
    ("reach(a1, -1)", "[]"),
    ("longest_trail(r.length for r in routes)", "10"),
    ("longest_trail(routes, c in cities if c != cove)", "3"),
    ("longest_trail(e in edges if e.on_border)", "12"),
    ("longest_trail(r in routes if r.length > 9)", "0"),
    ("longest_trail(cells)", "10"),
    ("longest_trail(step(c, north) for c in cells)", "2"),
    ("count(g in groups(cells) if any(count(group(c, g)) == 9 for c in g))", "1"),
]


def test_examples():
    assert wrong_values(BASE, CASES) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("group(c in cells if c.row == 1)", "missing-start"),
        ("reach(a1, c in cells if c.row == 1)", "missing-limit"),
        ("group(box.top)", "type-mismatch"),
        ("group(red)", "not-a-board"),
        ("group(a1, routes)", "not-a-link"),
        ("group(a1, c.row for c in cells)", "unused-cost"),
        ("group(a1, cities for c in cells)", "type-mismatch"),
        ("group(a1, edges, c.neighbours for c in cells)", "links-twice"),
        ("group(1, [n + 1] for n in -5..5)", "unbounded-places"),
        ("group(a1, c in cells if roll(6) > 1)", "steps-not-allowed"),
        ("distance(a1, ash)", "type-mismatch"),
        ("distance(a1, b2, c.row == 1 for c in cells)", "type-mismatch"),
        ("longest_trail(c.row for c in cells)", "unused-cost"),
    ],
)
def test_a_misuse_gives_one_error(text, code):
    assert only_fault(BASE, f"let x = {text}").message.code == code


@needs_compiler
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("distance(a1, h8, 3 - c.row for c in cells)", "cannot be below 0"),
        ("distance(a1, h8, 2000000000 for c in cells)", "2,147,483,647"),
        ("longest_trail(-1 for e in edges)", "cannot be below 0"),
        ("longest_trail(cells)", "at most 500 links"),
    ],
)
def test_a_limit_is_a_fault_in_both_engines(text, words):
    board = "boards: {cell: {kind: squares, columns: 17, rows: 17, edges: edge}}"
    text = text.replace("in edges", "in a1.edges")
    game = helpers.game(game_of(board, [f"win(players) if {text} == 1"]))
    with pytest.raises(RuleFault, match=words):
        game.start(0)
    assert play_in_step(game, NativeGame(game.program), 0) is None


def test_the_search_for_a_trail_gives_up(monkeypatch):
    monkeypatch.setattr(trails, "TRAIL_SEARCH_STEPS", 1_000)
    board = "boards: {cell: {kind: squares, size: 7}}"
    game = helpers.game(game_of(board, ["win(players) if longest_trail(cells) == 1"]))
    with pytest.raises(RuleFault, match="stops after 1,000 steps"):
        game.start(0)


def test_a_bare_test_is_told_to_name_the_places():
    assert "`c in cells if test`" in str(only_fault(BASE, "let x = group(a1, a1.row == 1)").hint)


def test_a_game_keeps_its_own_names():
    base = """
    grids: {cell: {columns: 2, rows: 2}}
    tables: {town: {rows: [{id: reach, distance: 7}, {id: around, distance: 8}]}}
    functions: {group(c): c.row, joined: 5}
    """
    cases = [("group(b2)", "2"), ("reach.distance + joined", "12"), ("a2.group + groups", "5")]
    assert wrong_values(base.replace("\n    ", "\n"), cases, ["let groups = 3"]) == []


PLACES, LINKS = 9, 13
USABLE, OPEN = "r in routes if r.is_mine", "c in cities if c.is_open"
PRICED = "r.fare for r in routes if r.is_mine, c.toll for c in cities if c.is_open"
FOUND = {
    "grouped": f"[position(c) - 1 for c in group(t0, {USABLE}, {OPEN})]",
    "sizes": f"[count(g) for g in groups({OPEN}, {USABLE})]",
    "links": f"[1 if joined(t0, x, {USABLE}, {OPEN}) else 0 for x in cities]",
    "steps": f"[distance(t0, x, {OPEN}) or -1 for x in cities - t0]",
    "costs": f"[distance(t0, x, {PRICED}) or -1 for x in cities - t0]",
    "near": f"[position(c) - 1 for c in reach(t0, 5, {PRICED})]",
    "path": f"[position(c) - 1 for c in shortest_path(t0, t8, {PRICED})]",
    "trail": f"[longest_trail(r.fare for r in routes if r.is_mine, {OPEN})]",
}


def random_map(seed):
    """Parallel and one-way routes included. Chance decides the rest, in play."""
    chance = Random(seed)
    pairs = chance.choices(list(combinations(range(PLACES), 2)), k=LINKS)
    routes = [(a, b, seed > 0 and chance.random() < 0.2) for a, b in pairs]
    rows = [{"id": f"r{n}", "from": f"t{a}", "to": f"t{b}", "one_way": flag}
            for n, (a, b, flag) in enumerate(routes)]  # fmt: skip
    state = {"route.is_mine": False, "route.fare": 0, "city.is_open": False, "city.toll": 0}
    game = {
        "boards": {"city": {"kind": "map", "routes": "route"}},
        "tables": {"city": {"rows": [{"id": f"t{n}"} for n in range(PLACES)]}},
        "state": state | dict.fromkeys(FOUND, "list of number"),
        "play": [
            "r.is_mine = roll(5) > 1 for r in routes; r.fare = roll(4) - 1 for r in routes",
            "c.is_open = roll(6) > 1 for c in cities; c.toll = roll(3) - 1 for c in cities",
            *(f"{name} = {value}" for name, value in FOUND.items()),
        ],
    }
    game["tables"]["route"] = {"rows": rows}
    return routes, helpers.game(yaml.safe_dump(game, sort_keys=False, width=1000))


def distances(arcs, start):
    """Bellman and Ford's algorithm."""
    found = [0 if place == start else inf for place in range(PLACES)]
    for _ in range(PLACES):
        for a, b, cost in arcs:
            found[b] = min(found[b], found[a] + cost)
    return found


def longest_from(place, arcs, is_open):
    return max(
        (
            fare
            + (longest_from(b, [x for x in arcs if x[0] != link], is_open) if is_open[b] else 0)
            for link, a, b, fare in arcs
            if a == place
        ),
        default=0,
    )


@needs_compiler
@pytest.mark.parametrize("map_seed", range(2))
def test_random_maps_against_brute_force(map_seed, tmp_path):
    routes, game = random_map(map_seed)
    native, places = NativeGame(game.program), range(PLACES)
    arcs = [(n, a, b) for n, (a, b, _) in enumerate(routes)]
    arcs += [(n, b, a) for n, (a, b, is_one_way) in enumerate(routes) if not is_one_way]
    for seed in range(FUZZ or 15):
        assert play_in_step(game, native, seed)
        position = game.machine.new_position(seed, tracked=False)
        game.machine.enter(position, game.program.main)
        is_mine, fares, is_open, tolls, *lists = (
            [position.values[slot] for slot in family.slots] for family in game.program.variables
        )
        found = {name: list(value) for name, (value,) in zip(FOUND, lists, strict=True)}
        usable = [(n, a, b) for n, a, b in arcs if is_mine[n]]
        inside = [(a, b, 1) for _, a, b in usable if is_open[a] and is_open[b]]
        mutual = inside + [(b, a, 1) for a, b, _ in inside]
        groups = sorted(
            {
                tuple(b for b in places if distances(mutual, a)[b] < inf)
                for a in places
                if is_open[a]
            }
        )
        priced = [(a, b, fares[n] + tolls[b]) for n, a, b in usable if is_open[b]]
        steps = distances([(a, b, 1) for _, a, b in arcs if is_open[b]], 0)
        costs, path = distances(priced, 0), found.pop("path")
        lines = [(n, a, b, fares[n]) for n, a, b in usable]
        assert found == {
            "grouped": list(groups[0]) if is_open[0] else [],
            "sizes": list(map(len, groups)),
            "links": [is_open[0] and distance < inf for distance in distances(inside, 0)],
            "steps": [-1 if distance == inf else distance for distance in steps[1:]],
            "costs": [-1 if cost == inf else cost for cost in costs[1:]],
            "near": [place for place in places[1:] if costs[place] <= 5],
            "trail": [max(longest_from(place, lines, is_open) for place in places)],
        }
        paid = [
            min(cost for *pair, cost in priced if tuple(pair) == step) for step in pairwise(path)
        ]
        assert (path[0], path[-1], sum(paid)) == (0, 8, costs[8]) if path else costs[8] == inf
    if FUZZ:
        assert play_sanitized(game, 200, tmp_path) == (0, 0)


@needs_compiler
def test_floods_by_bit_sets_agree_with_the_interpreter():
    """A regular grid is flooded by shifts, and a large or ragged one by a table."""
    shapes = {"cell": "shape: rhombus, size: 9", "tile": "shape: hexagon, size: 8"}
    boards = ", ".join(f"{name}: {{kind: hexes, {shape}}}" for name, shape in shapes.items())
    state = ", ".join(f"{name}.stone: no player" for name in shapes)
    steps = [
        step.replace("PLACES", f"{name}s")
        for name in shapes
        for step in (
            "c.stone = players[roll(2)] for c in PLACES if roll(8) > 1",
            "log += [count(g) for g in groups(c in PLACES if not c.stone)]",
            "log += [count(group(x, c in PLACES if c.stone == x.stone)) for x in PLACES]",
            "log += 1 for p in players if "
            "joined(side(PLACES, north), side(PLACES, south), c in PLACES if c.stone != p)",
        )
    ]
    game = helpers.game(game_of(f"boards: {{{boards}}}\nstate: {{{state}, log: [0]}}", steps))
    steps = [step for routine in game.program.routines for step in routine.code]
    assert [search.by_bits for step in steps for search in step.find(ex.Search)] == [True] * 6
    native = NativeGame(game.program)
    assert all(play_in_step(game, native, seed) for seed in range(FUZZ or 5))
