"""Laying and turning tiles, the boards that grow with them, and their features."""

import cmath
import math
from random import Random

import helpers
import pytest
import random_tiles
import yaml
from hypothesis import given
from hypothesis import strategies as st
from list_support import wrong_values
from native_support import play_in_step, programs_to_try

import ruleengine
from ruleengine.adapters.observations import Encoder, look
from ruleengine.engine.changes import carried_on
from ruleengine.engine.state.chance import derive
from ruleengine.native.compilers import compilers
from ruleengine.native.game import NativeGame
from ruleengine.native.playouts import Playouts
from ruleengine.program.ir.verifier import verify

TOWNS = """
boards:
  place: {kind: squares, grows: true, tiles: tile, features: [road, town]}
pieces:
  tile:
    rows:
      - {id: lane, sides: [field, road, field, road]}
      - {id: bend, sides: [field, field, road, road]}
      - {id: walls, sides: [town, town, field, field], parts: [1, 2, 0, 0]}
      - {id: cap, sides: [town, field, field, field]}
      - {id: chapel, sides: "field, field, road, field", middle: abbey}
  follower: {per: player}
zones:
  pile: tile
  player.supply: follower
  part.followers: follower
"""
#         walls cap
# chapel  lane  bend
LAID = [
    "lay(lane, centre); lay(bend, e1); lay(chapel, w1, 3); lay(walls, n1)",
    "lay(cap, n1e1, turned_180); rotate(cap)",
    "let way = lane.parts.first; move(players.first.supply.top, bend.parts.first.followers)",
]
VALUES = [
    ("count(frontier(places))", "9"),
    ("count(places)", "14"),
    ("frontier(e1.adjacent)", "[e2, s1e1]"),
    ("[count(turns(lane)), count(turns(bend)), count(turns(walls))]", "[2, 4, 4]"),
    ("[facing(chapel, east), facing(cap, west), facing(cap, west, 0)]", "[road, town, field]"),
    ("[cap.turn, lane.turn]", "[turned_270, not_turned]"),
    ("[r in turns(bend) if fits(bend, s1e1, r)]", "[turned_90, turned_180]"),
    ("fits(lane, centre)", "false"),
    ("[x.place for x in feature(way)]", "[centre, e1, w1]"),
    ("[feature(way).open_sides, count(feature(way).followers)]", "[1, 1]"),
    ("[x.closed for x in walls.parts]", "[false, true]"),
    ("[t.id for t in cap.parts.first.tiles]", "[walls, cap]"),
    ("[f.kind for f in features(parts)]", "[road, abbey, town, town]"),
    ("[way.sides, walls.parts.last.sides]", "[[east, west], [east]]"),
    ("[x.kind for x in chapel.parts.last.neighbours]", "[road]"),
    ("[n1e1.tile.id, tile_at(w1).id]", "[cap, chapel]"),
    ("[n9, step(s1, south), step(centre, north_east), cap.place]", "[none, none, n1e1, n1e1]"),
    ("[place[1, 1], place[-1, 0]]", "[n1e1, w1]"),
    ("n9.tile", "none"),
    ("[s1w1.column, s1w1.row, count(c in w1.neighbours if c.tile)]", "[-1, -1, 2]"),
    ("before_first(c in ray(w2, east) if not c.tile)", "[w1, centre, e1]"),
    ("distance(w1, n1e1, c in places if c.tile)", "3"),
]


def test_values_on_both_engines():
    assert wrong_values(TOWNS, VALUES, LAID) == []


@pytest.mark.skipif(not any(compilers()), reason="needs a C compiler")
@programs_to_try(1)
@given(seed=st.integers(1, 2**32))
def test_the_engines_agree_on_random_tiles(seed):
    game = helpers.game(random_tiles.game(Random(seed)))
    verify(game.program.unoptimised)
    verify(game.program)
    result = play_in_step(game, NativeGame(game.program), derive(seed, 0))
    assert result
    assert [*Playouts(NativeGame(game.program, playouts=True), seed, range(1)).results()] == [
        result
    ]


def rounded(point):
    return round(point.real, 3), round(point.imag, 3)


class Plane:
    """Tiles as polygons. Two segments touch if their middles are at the same point."""

    def __init__(self, lattice):
        self.sides, self.lattice = 4 if lattice == "squares" else 6, lattice
        first = math.pi / 3 if lattice == "pointy" else math.pi / 2
        self.ways = [cmath.rect(1, first - n * math.tau / self.sides) for n in range(self.sides)]
        self.rims = {}

    def name(self, at):
        row, column = (0.866 if self.lattice == kind else 1 for kind in ("pointy", "flat"))
        legs = (at.imag / row, "ns"), (at.real / column, "ew")
        named = (f"{ways[far < 0]}{math.ceil(abs(far) - 0.1)}" for far, ways in legs)
        return "".join(leg for leg in named if leg[1:] != "0") or "centre"

    def rim(self, row, at, turn):
        each, found = len(row["sides"]) // self.sides, {}
        for n, pair in enumerate(zip(row["sides"], row["parts"], strict=True)):
            aside = math.tan(math.pi / self.sides) * ((n % each + 0.5) / each - 0.5)
            point = at + self.ways[(n // each + turn) % self.sides] * complex(0.5, -aside)
            found[rounded(point)] = pair
        return found

    def legal(self, row):
        """By the key of each answer, the place and the turn."""
        taken = {self.name(at) for at in self.rims}
        words = {point: word for rim in self.rims.values() for point, (word, _) in rim.items()}
        found = {}
        for at in [at + way for at in self.rims for way in self.ways] or [0j]:
            looks = set()
            for turn in range(self.sides) if self.name(at) not in taken else ():
                rim = self.rim(row, at, turn)
                parts = (
                    (pair[0], *sorted(p for p in rim if rim[p] == pair)) for pair in rim.values()
                )
                look_ = frozenset(parts)
                if look_ not in looks and all(words.get(p, w) == w for p, (w, _) in rim.items()):
                    angle = f"turned_{360 * turn // self.sides}" if turn else "not_turned"
                    found[f"{self.name(at)} {angle}"] = at, turn
                looks.add(look_)
        return found

    def features(self):
        """Of each, 100 for a tile and 1 for an open segment."""
        found = []
        for at, rim in self.rims.items():
            for pair in set(rim.values()):
                tiles, ends = {at}, {point for point in rim if rim[point] == pair}
                for other in [each for each in found if each[1] & ends]:
                    found.remove(other)
                    tiles, ends = tiles | other[0], ends ^ other[1]
                found.append((tiles, ends))
        return sorted(100 * len(tiles) + len(ends) for tiles, ends in found)


@pytest.mark.parametrize(
    ("lattice", "per_side"), [("squares", 1), ("squares", 3), ("pointy", 1), ("flat", 2)]
)
def test_answers_and_features_are_those_of_the_geometry(lattice, per_side):
    chance, plane = Random(per_side), Plane(lattice)
    rows = random_tiles.rows(chance, plane.sides * per_side)
    board = {**random_tiles.LATTICES[lattice], "grows": True, "tiles": "tile"}
    game = helpers.game(
        yaml.safe_dump({"boards": {"place": board}, "pieces": {"tile": {"rows": rows}}})
        + """
zones: {pile: tile}
state: {sizes: list of number}
play:
  for: t in pile
  do:
    - ask: players.first
      prompt: "{t}"
      choose: {spot: frontier(places), turn: turns(t)}
      where: fits(t, spot, turn)
      optional: true
      then: lay(t, spot, turn)
    - sizes = [100 * count(f.tiles) + f.open_sides for f in features(parts)]
"""
    )
    state = game.start(seed=1)
    while not state.is_over:
        row = rows[int(state.view(0)["question"]["prompt"][-1])]
        legal = plane.legal(row)
        assert sorted(helpers.keys(state, 0)) == sorted([*legal, "pass"])
        key = chance.choice(sorted(legal))
        state.apply(0, key)
        plane.rims[legal[key][0]] = plane.rim(row, *legal[key])
        assert sorted(state.view(0)["values"]["sizes"]["value"]) == plane.features()
    assert len(plane.rims) > 9
    growth = next(table.tiling.growth for table in game.program.tables if table.tiling)
    tiles = state.view(0)["tiles"]
    assert [growth.point(t["place"]) or (0, 0) for t in tiles] == [tuple(t["at"]) for t in tiles]


def line_of(kind, copies, steps, more=""):
    return helpers.game(
        f"boards: {{place: {{kind: {kind}, grows: true, tiles: tile}}}}\n"
        f"pieces: {{tile: {{copies: {copies}}}}}\nzones: {{pile: tile}}\n{more}\nplay:\n"
        f"  - let t = pile.top; lay(t, centre)\n  - {steps}\n  - choose(players.first, 1..2)"
    )


@pytest.mark.parametrize("kind", ["squares", "hexes"])
def test_every_tile_can_go_in_one_line(kind):
    steps = "{while: pile, do: 'let next = step(t.place, west); t = pile.top; lay(t, next)'}"
    game = line_of(kind, 72, steps)
    assert game.start(seed=1).view(0)["tiles"][-1]["place"] == "w71"
    assert max(len(table.ids) for table in game.program.tables) < 230


def test_a_tile_may_wander_unless_the_game_keeps_things_on_places():
    steps = "{repeat: 50, do: 'lay(t, step(t.place, north_east))'}"
    assert line_of("hexes", 1, steps).start(seed=1).view(0)["tiles"][0]["place"] == "n50e25"
    with pytest.raises(ruleengine.RuleFault, match="room: 26"):
        line_of("hexes", 1, steps, "state: {place.mark: 0}").start(seed=1)


ASKING = f"""{TOWNS}
play:
  - lay(lane, centre)
  - ask: players.first
    choose: {{spot: frontier(places), turn: turns(walls)}}
    then: lay(walls, spot, turn)
  - move(players.first.supply.top, choose(players.first, walls.parts).followers)
  - rotate(walls); lay(walls, e1, walls.turn)
  - choose(players.first, 1..2)
"""


def test_places_turns_and_parts_are_told_in_words():
    state = helpers.game(ASKING).start(seed=1)
    state.apply(0, "south 1 turned 90°")
    assert [(a.key, a.label) for a in state.legal_actions(0)] == [
        ("s1_town_east", "east town at south 1"),
        ("s1_town_south", "south town at south 1"),
    ]
    state.apply(0, "s1_town_east")
    assert state.story(0) == [
        "Lane is laid at centre.",
        "A chooses south 1, turned 90°.",
        "Walls is laid at south 1, turned 90°.",
        "A puts follower on the east town at south 1.",
        "Walls at south 1 is now turned 180°.",
        "Walls goes from south 1 to east 1, turned 180°.",
    ]
    assert state.view(0)["zones"]["e1_town_south.followers"]["pieces"][0]["owner"] == 0


def test_laid_tiles_are_carried_to_edited_rules():
    state = helpers.game(ASKING).start(seed=1)
    state.apply(0, "s1 turned_90")
    edited = ASKING.replace("{id: cap,", "{id: cap, copies: 4,")
    carried = carried_on(state, helpers.game(edited))
    assert carried.view(0)["tiles"] == state.view(0)["tiles"]
    assert carried.story(0)[:3] == state.story(0)
    assert helpers.keys(carried, 0) == ["s1_town_east", "s1_town_south"]


def test_an_observation_has_places_and_turns():
    game = helpers.game(ASKING)
    state, encoder = game.start(seed=1), Encoder(game)
    state.apply(0, "s1 turned_90")
    parts = encoder.parts(encoder.encode(0, look(state, 0)))
    row = parts["grown/place"].tolist().index([1, 0, -1])
    assert parts["turns/place"][row].tolist() == [0, 1, 0, 0]
    assert (parts["grown/place"][:, 0].sum(), parts["parts/place"][:, 0].sum()) == (8, 3)


def test_a_sheet_gives_sides_and_a_board_its_own_rule(tmp_path):
    (tmp_path / "tiles.csv").write_text(
        'id,sides,parts,middle\nford,"河、路、河、路",,桥\nends,路 路 路 路,1 2 3 0,\n', "utf-8"
    )
    (tmp_path / "game.yaml").write_text(
        """
format: 1
name: Fords
players: 1
boards: {cell: {kind: squares, columns: 2, rows: 1, tiles: tile, match: a != b}}
pieces: {tile: {from: tiles.csv}}
zones: {pile: tile}
play:
  - lay(ends, a1)
  - ask: players.first
    choose: {spot: frontier(cells), turn: 0..3}
    where: fits(ford, spot, turn)
    then: lay(ford, spot, turn)
score: count(f in features(parts) if f.closed)
""",
        "utf-8",
    )
    state = ruleengine.load(tmp_path / "game.yaml").start(seed=1)
    assert helpers.keys(state, 0) == ["b1 1", "b1 3"]
    state.apply(0, "b1 1")
    assert list(state.scores) == [6]


def test_a_game_keeps_its_own_names():
    own = "functions: {frontier(x): 1, lay(x): 2}\nenums: {word: [n1, centre]}\n"
    cases = [("frontier(0) + lay(0)", "3"), ("[position(n1), position(centre)]", "[1, 2]")]
    assert wrong_values(TOWNS + own, [("1", "1"), ("2", "2"), *cases]) == []


@pytest.mark.parametrize(
    ("old", "new", "step", "code"),
    [
        ("field, road, field, road", "field, road, field", "nothing", "wrong-side-count"),
        ("[1, 2, 0, 0]", "[1, 2]", "lay(lane, centre)", "wrong-side-count"),
        (
            "town, field, field], parts: [1, 2",
            "road, field, field], parts: [1, 1",
            "nothing",
            "mixed-part",
        ),
        ("[road, town]", "[rood]", "let x = frontier(places)", "unknown-side"),
        ("tiles: tile", "tiles: tyle", "let x = centre.tile", "unknown-kind"),
        ("tiles: tile, ", "", "lay(lane, e1)", "missing-key"),
        ("grows: true", "grows: true, size: 9", "let x = parts", "unknown-key"),
        ("id: lane,", "id: lane, copies: 900,", "nothing", "too-many-places"),
        ("true,", "true, per: player,", "lay(lane, centre)", "missing-owner"),
        ("", "", "lay(lane, centre, 0, players.first)", "no-owner"),
        ("", "", "lay(lane, centre, north)", "type-mismatch"),
        ("", "", "let x = feature(lane)", "type-mismatch"),
        ("", "", "let x = facing(lane, north_east)", "no-such-side"),
        ("", "", "let x = between(centre, e1)", "board-grows"),
        ("", "", "together: p in players\n    do: lay(lane, centre)", "together-lays-tile"),
    ],
)
def test_one_slip_gives_one_fault(old, new, step, code):
    found = helpers.diagnostics(f"{TOWNS.replace(old, new, 1)}play:\n  - {step}")
    assert [fault.code for fault in found if fault.severity == "error"] == [code]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("lay(bend, centre)", "a tile at `centre` already"),
        ("lay(bend, e2)", "no place `e2`"),
        ("rotate(bend)", "`bend` is not on the board"),
    ],
)
def test_a_wrong_step_is_a_located_fault(step, words):
    with pytest.raises(ruleengine.RuleFault, match=words):
        helpers.game(f"{TOWNS}play: ['lay(lane, centre); {step}']").start(seed=1)
