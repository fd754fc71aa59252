"""A damaged tables file is rescued when it is opened, and shows no game that was not played."""

import sqlite3
from contextlib import closing

import pytest
from playtest_support import Evening

from ruleengine.diagnostics import UsageError
from ruleengine.web.tables import games
from ruleengine.web.tables.snapshot import saved_games
from ruleengine.web.tables.store import Store

PAGE = 4096
GAME = """
format: 1
name: Count
players: 2
state: {total: 0}
play:
  turns: p in players
  do:
    - ask: p
      answers: {one: total += 1, two: total += 2}
    - win(p) if total > 20
"""


@pytest.fixture
def file(tmp_path):
    """Its table has `one, two, one`, and has kept `one, one`."""
    (game := tmp_path / "count.yaml").write_text(GAME)
    with Evening(game) as evening:
        evening.play("A one, B one")
        evening.run(games.branch(evening.table, 1))
        evening.play("B two, A one")
    return game.with_suffix(".tables")


def reopened(file, content, capsys):
    """The answers at the first table, which can be played on."""
    file.write_bytes(content)
    with pytest.raises(UsageError, match="damaged"):
        saved_games(file)
    with Evening(file.with_suffix(".yaml")) as evening:
        answers = " ".join(given.action.key for given in evening.table.state.answers)
        assert evening.page("host").wire
        evening.play(f"{'AB'[evening.table.state.to_act[0]]} one")
    (aside,) = file.parent.glob("*damaged*")
    assert aside.name in capsys.readouterr().err and aside.read_bytes() == content
    assert aside.stat().st_mode == file.stat().st_mode
    aside.unlink()
    return answers


def test_each_page_zeroed_in_turn(file, capsys):
    whole = file.read_bytes()
    found = [
        reopened(file, whole[:at] + bytes(PAGE) + whole[at + PAGE :], capsys)
        for at in range(0, len(whole), PAGE)
    ]
    # Without its record, the table takes up the kept game. Without its moves, it goes back.
    assert sorted(found) == ["one", "one one", *["one two one"] * (len(found) - 2)]


def test_a_changed_move_is_not_believed_though_it_is_legal(file, capsys):
    content = file.read_bytes().replace(b'"answer": "two"', b'"answer": "one"')
    assert reopened(file, content, capsys) == "one"


def test_a_file_that_is_cut_short_gives_a_new_table(file, capsys):
    assert reopened(file, file.read_bytes()[: PAGE + 9], capsys) == ""


@pytest.mark.parametrize("version", [0, 1])
def test_another_programs_database_is_left_alone(tmp_path, version):
    with closing(sqlite3.connect(file := tmp_path / "a.tables")) as database:
        database.executescript(f"CREATE TABLE notes (text); PRAGMA user_version = {version}")
    before = file.read_bytes()
    with pytest.raises(UsageError, match="belongs to another program"):
        Store(file)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [before]
