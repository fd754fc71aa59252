"""Boards from spreadsheets, and through variants, workbooks and the rules sheet."""

from pathlib import Path

import pytest

from ruleengine import load
from ruleengine.cli import main

FILES = {
    "cities.csv": "Name,X,Y\nOld Port,1,9.5\nMill,1,5\nPeak,4,6\n",
    "routes.csv": "From,To,Length,One way\nOld Port,Mill,5,\nOld Port,Mill,4,\nPeak,Mill,2,yes\n",
    "rails.yaml": """
format: 1
name: Rails
players: 2
boards:
  city: {kind: map, routes: route}
  cell: {kind: squares, picture: "F W\\nF F", key: {F: {crop: 2}, W: {crop: 0}}, corners: post}
tables:
  city: {from: cities.csv}
  route: {from: routes.csv}
  post: {rows: [{id: b2_south_west_corner, toll: 3}]}
state: {route.builder: no player}
play: choose(p, routes).builder = p for p in players
score: sum(r.length for r in routes) + sum(c.crop for c in cells) + sum(c.toll for c in posts)
""",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def tables(path, **cells):
    return {table.name: table for table in load(path, None, cells).program.tables}


def test_a_wrong_place_is_reported_at_its_cell(capsys):
    Path("routes.csv").write_text(FILES["routes.csv"].replace("Peak", "Peek"), encoding="utf-8")
    assert main(["check", "rails.yaml"]) == 1
    assert "row 4, column `From`: this board has no place `Peek`" in capsys.readouterr().err


def test_a_variant_changes_places_that_no_table_lists():
    changes = "tables: {cell: {rows: [{id: a1, crop: 7}]}}\nboards: {cell: {holes: [b1]}}"
    Path("dry.yaml").write_text(f"extends: rails.yaml\n{changes}", encoding="utf-8")
    assert tables("dry.yaml")["cell"].columns["crop"].values == (7, 2, 0)
    changed = tables("rails.yaml", **{"a1_south_west_corner.toll": 1})
    assert sorted(changed["post"].columns["toll"].values)[-3:] == [0, 1, 3]


def test_a_workbook_holds_the_same_boards():
    assert main(["new", "mine", "--from", "rails.yaml", "--workbook"]) == 0
    before, after = tables("rails.yaml"), tables("mine.yaml")
    assert after["route"].board == before["route"].board
    assert after["city"].board.positions == ((1, 9.5), (1, 5), (4, 6))
    assert after["post"].columns["toll"] == before["post"].columns["toll"]


@pytest.mark.parametrize("more", [[], ["--technical"]])
def test_the_rules_say_what_each_board_is(more, capsys):
    assert main(["rules", "rails.yaml", *more]) == 0
    told = capsys.readouterr().out
    for part in ("A map of 3 places.", "It has 9 corners.", "Old Port–Mill (2)", "Peak → Mill"):
        assert part in told


LANDS = """
format: 1
name: Lands
players: 2
boards: {land: {kind: map, links: borders}}
tables: {land: {from: lands.csv}}
play: nothing
score: count(group(fen, lands))
"""


def write_lands(borders):
    Path("lands.yaml").write_text(LANDS, encoding="utf-8")
    rows = f'Name,Borders\nFen,"{borders}"\nHigh Moor,\nDale,\n'
    Path("lands.csv").write_text(rows, encoding="utf-8")


def test_a_cell_lists_several_neighbours_and_the_rulebook_gives_them(capsys):
    write_lands("High Moor, Dale")
    assert tables("lands.yaml")["land"].board.links == ((1, 2), (0,), (0,))
    assert main(["rules", "lands.yaml"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {"Name Next to", "Fen High Moor, Dale", "Dale Fen"} <= set(lines)


def test_a_wrong_neighbour_is_the_only_fault(capsys):
    write_lands("High Moor, Dael")
    assert main(["check", "lands.yaml"]) == 1
    told = capsys.readouterr().err
    assert "no place `Dael`" in told and told.count("error:") == 1


def test_a_variant_changes_one_letter_of_a_key():
    changes = "boards: {cell: {key: {W: {crop: 5}}}}"
    Path("wet.yaml").write_text(f"extends: rails.yaml\n{changes}", encoding="utf-8")
    assert tables("wet.yaml")["cell"].columns["crop"].values == (2, 2, 2, 5)


@pytest.mark.parametrize(
    ("before", "change", "grid"),
    [("size: 3", "columns: 5", (5, 3)), ("columns: 2, rows: 3", "size: 4", (4, 4))],
)
def test_a_variant_gives_the_size_in_the_other_way(before, change, grid):
    board = f"boards: {{cell: {{kind: squares, {before}}}}}"
    Path("a.yaml").write_text(f"format: 1\nname: A\nplayers: 2\n{board}\nplay: nothing", "utf-8")
    Path("b.yaml").write_text(f"extends: a.yaml\nboards: {{cell: {{{change}}}}}", "utf-8")
    assert tables("b.yaml")["cell"].grid == grid


def write_game(text):
    Path("game.yaml").write_text(f"format: 1\nname: A game\nplayers: 2\n{text}", encoding="utf-8")


RACE = """
boards: {space: {kind: track, size: 5}}
pieces: {pawn: {per: player, start: START}}
zones: {space.guests: pawn}
play: nothing
score: sum(s.number for s in spaces for x in s.guests if x.owner == p)
"""


def test_pieces_start_on_a_place():
    write_game(RACE.replace("START", "space_3.guests"))
    assert load("game.yaml").start(seed=1).scores == [3, 3]


def test_a_place_with_no_zone_is_no_start(capsys):
    write_game(RACE.replace("START", "space_3"))
    assert main(["check", "game.yaml"]) == 1
    assert "`space_3.guests`" in capsys.readouterr().err


def test_a_move_past_the_end_of_a_track_is_not_blamed_on_a_list(capsys):
    write_game(
        "boards: {space: {kind: track, size: 3}}\nstate: {at: space_1}\nplay: at = ahead(at, 5)"
    )
    assert main(["check", "game.yaml"]) == 1
    assert "`ahead(at, 5)` is none here" in capsys.readouterr().err


def test_a_scenario_names_an_edge_from_either_side():
    write_game("""
boards: {box: {kind: squares, size: 2, edges: wall}}
state: {wall.built: false}
play: choose(players.first, walls).built = true
""")
    Path("scenarios").mkdir()
    script = "[{A: b1_west_edge}, {expect: a1_east_edge.built}]"
    Path("scenarios/game.yaml").write_text(f"scenarios: {{Wall: {{script: {script}}}}}", "utf-8")
    assert main(["test", "game.yaml"]) == 0


@pytest.mark.parametrize(
    ("loop", "can_draw"),
    [
        ("turns: p in players, do: turn(p)", False),
        ("repeat: forever, do: turn(players.first)", False),
        ("turns: p in players, until: laps > 3, do: turn(p)", True),
        ("turns: p in players if laps < 3, do: turn(p)", True),
        ("turns: p in players, do: [turn(p), break if laps > 3]", True),
    ],
)
def test_the_rulebook_promises_no_draw_after_an_endless_loop(loop, can_draw, capsys):
    turn = "turn(p): laps += 1; win(p) if agrees(p)"
    write_game(f"state: {{laps: 0}}\nphases:\n  {turn}\nplay: {{{loop}}}")
    assert main(["rules", "game.yaml"]) == 0
    assert ("can end in a draw" in capsys.readouterr().out) == can_draw
