"""What happens to a file that is already there, and when a file cannot be written."""

import csv
import errno
import io
import os
import sys
from pathlib import Path

import pytest
from cli_support import run, write_game

from ruleengine import destinations, files
from ruleengine.records import read_record

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes or named pipes")
LAB = ("--games", 4, "--bots", "random", "--jobs", 1, "--engine", "interpreter")
GAME = """
    play:
      - {ask: players.first, choose: {n: 1..3}}
      - {ask: players.first, choose: {m: 1..3}}
      - win(players.first)
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_game(Path("g.yaml"), GAME)


@pytest.fixture
def play(monkeypatch):
    def play(call, *typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        return run("play", *call.split())

    return play


@pytest.fixture
def fill_disk(monkeypatch):
    """From then on, our files fail as they do on a full disk. SQLite's still work."""

    def fail(descriptor):
        raise OSError(errno.ENOSPC, "")

    return lambda: monkeypatch.setattr(os, "fsync", fail)


def answers(file):
    return [answer["answer"] for answer in read_record(file)["answers"]]


def listing():
    return sorted(os.listdir())


def test_a_second_game_keeps_the_first(play):
    play("g.yaml --bots human --record s.json", "2")
    again = play("g.yaml --bots human --record s.json", "3")
    assert (again.status, answers("s.json"), answers("s.old-1.json")) == (0, ["3"], ["2"])
    assert "s.old-1.json" in again.out
    play("g.yaml --bots human", "1", "save s.json")
    assert (answers("s.json"), answers("s.old-2.json")) == (["1"], ["3"])


def test_a_game_replaces_its_own_saves(play):
    play("g.yaml --bots human --record s.json", "2")
    play("--resume s.json", "undo", "1", "save s.json", "3")
    assert (answers("s.json"), listing()) == (["1", "3"], ["g.yaml", "s.json"])


def test_a_script_that_repeats_one_game_leaves_one_copy(play):
    for _ in range(3):
        assert play("g.yaml --bots random --seed 1 --json --record s.json").status == 0
    assert listing() == ["g.yaml", "s.json", "s.old-1.json"]


def test_a_tables_unfinished_record_goes_on_in_a_new_file(play):
    Path("g-playtests").mkdir()
    play("g.yaml --bots human --record g-playtests/table-1-ab-unfinished.json", "2")
    play("--resume g-playtests/table-1-ab-unfinished.json", "3")
    assert answers("g-playtests/table-1-ab-unfinished.json") == ["2"]
    assert answers("g-1.json") == ["2", "3"]


def test_a_full_disk_leaves_everything_as_it_was(play, fill_disk):
    play("g.yaml --bots human --record s.json", "2")
    fill_disk()
    for result in (play("g.yaml --bots human --record s.json"), run("new", "deep/mine")):
        assert (result.status, result.err.count("\n")) == (2, 1)
        assert "No space left" in result.err
    assert play("g.yaml --bots human", "1").status == 1
    assert (answers("s.json"), listing()) == (["2"], ["g.yaml", "s.json"])


def test_a_study_replaces_its_own_results_and_keeps_other_files():
    Path("r.html").write_text("<p>mine")
    Path("r.csv").write_text("my,notes\n")
    for _ in range(2):
        assert run("report", "g.yaml", *LAB, "--out", "r.html", "--csv", "r.csv").status == 0
    assert listing() == ["g.yaml", "r.csv", "r.html", "r.old-1.csv", "r.old-1.html"]
    assert Path("r.old-1.html").read_text() == "<p>mine"
    assert Path("r.old-1.csv").read_text() == "my,notes\n"


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        ("other.yaml --csv cards.csv", "this command reads"),
        ("g.yaml --csv cards.csv", "card list of"),
        ("g.yaml --csv r.csv --keep R.CSV", "same name"),
        pytest.param("g.yaml --out link.html", "must end in .html", marks=posix),
        pytest.param("other.yaml --csv hard.csv", "this command reads", marks=posix),
    ],
)
def test_a_games_files_are_refused_by_any_name(call, reason):
    Path("cards.csv").write_text("id,cost\nace,1\n")
    write_game(Path("other.yaml"), GAME + "    tables: {card: {from: cards.csv}}")
    if sys.platform != "win32":
        Path("link.html").symlink_to("other.yaml")
        Path("hard.csv").hardlink_to("cards.csv")
    before = {name: Path(name).read_bytes() for name in listing()}
    result = run("report", *call.split(), *LAB)
    assert (result.status, result.out) == (2, "")
    assert reason in result.err
    assert {name: Path(name).read_bytes() for name in listing()} == before


def test_a_file_that_is_held_open_is_refused_before_the_games(monkeypatch):
    Path("r.csv").write_text("held")
    usual = Path.open

    def as_on_windows(path, mode="r", *more, **named):
        if path.name == "r.csv" and mode != "rb":
            raise PermissionError(errno.EACCES, "")
        return usual(path, mode, *more, **named)

    monkeypatch.setattr(Path, "open", as_on_windows)
    result = run("report", "g.yaml", *LAB, "--csv", "r.csv")
    assert (result.status, result.out) == (2, "")
    assert "another program has it open" in result.err


def test_results_that_cannot_be_written_are_shown_and_used_again(fill_disk, monkeypatch):
    sync = os.fsync
    fill_disk()
    failed = run("report", "g.yaml", *LAB, "--json", "--csv", "r.csv")
    assert (failed.status, listing()) == (2, ["g.yaml"])
    assert "cannot write `r.csv`" in failed.err
    monkeypatch.setattr(os, "fsync", sync)
    again = run("report", "g.yaml", *LAB, "--json", "--csv", "elsewhere.csv")
    assert (again.status, again.json["seed"]) == (0, failed.json["seed"])


def test_a_seed_that_excel_keeps_as_text_is_the_same_seed():
    run("report", "g.yaml", *LAB, "--seed", 1, "--csv", "r.csv")
    with open("r.csv", encoding="utf-8-sig", newline="") as file:
        row = max(csv.DictReader(file), key=lambda row: int(row["seed"]))
    assert len(row["seed"]) == 16 and "_" in row["seed_text"]
    run("play", "g.yaml", "--bots", "random", "--seed", row["seed_text"], "--record", "s.json")
    assert read_record("s.json")["seed"] == int(row["seed"])


@posix
def test_a_replaced_file_keeps_its_link_and_its_mode_and_its_folder_is_synced(monkeypatch):
    Path("real").write_text("old")
    Path("real").chmod(0o640)
    Path("link").symlink_to("real")
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    with files.replacing("link") as file:
        file.write("new")
    assert Path("link").is_symlink() and Path("real").read_text() == "new"
    assert Path("real").stat().st_mode & 0o777 == 0o640
    assert synced == [Path("real").stat().st_ino, Path().stat().st_ino]


@posix
def test_a_pipe_gets_one_whole_record(play):
    os.mkfifo("pipe")
    with open(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert play("g.yaml --bots human --record pipe", "1", "2").status == 0
        Path("got.json").write_bytes(pipe.read())
    assert Path("pipe").is_fifo() and answers("got.json") == ["1", "2"]


def test_ctrl_c_just_after_a_replacement_leaves_the_copy(monkeypatch):
    def interrupt(folder):
        raise KeyboardInterrupt

    Path("a.txt").write_text("old")
    monkeypatch.setattr(files, "sync_folder", interrupt)
    with pytest.raises(KeyboardInterrupt):
        destinations.write_text(Path("a.txt"), lambda file: file.write("new"), keep_old=True)
    assert (Path("a.txt").read_text(), Path("a.old-1.txt").read_text()) == ("new", "old")
