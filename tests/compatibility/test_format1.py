"""Every release opens the files in `format1`. If one fails, mend the code and never the file."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from cli_support import run
from web_support import Server, Tables

import ruleengine

FIXTURES = Path(__file__).with_name("format1")
KEPT_RUN = ["--keep=market.run", "--seconds=1", "--bots=random", "--jobs=1", "--engine=interpreter"]


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES, tmp_path / "format1"))


def query(file, statement):
    with closing(sqlite3.connect(file)) as database:
        return database.execute(statement).fetchall()


def lines(file):
    return Path(file).read_text("utf-8-sig").splitlines()


def test_the_fixtures_are_as_they_were_released():
    names = sorted(path.as_posix() for path in Path().rglob("[!.]*") if path.is_file())
    content = b"".join(Path(name).read_bytes() for name in names)
    assert hashlib.sha256(content).hexdigest()[:16] == "b91430373fce7314"


@pytest.mark.parametrize(("game", "scenarios"), [("market.yaml", 2), ("festival.yaml", 1)])
def test_a_game_or_variant_is_sound_and_passes_its_scenarios(game, scenarios):
    (checked,) = run("check", game, "--json").json["games"]
    assert (checked["faults"], checked["players"]) == ([], [2, 3])
    (tested,) = run("test", game, "--json").json["games"]
    assert [scenario["ok"] for scenario in tested["scenarios"]] == [True] * scenarios


def test_a_seed_gives_the_recorded_game():
    state = ruleengine.load("market.yaml", options={"wage": 3}, lang="zh").start(seed=11)
    for given in json.loads(Path("record.json").read_bytes())["answers"]:
        state.apply(given["seat"], given["answer"])
    assert state.scores == [13, 9]
    assert [card["label"] for card in state.view(1)["zones"]["B.hand"]["pieces"]] == ["風箏"]


def test_a_record_replays_without_its_game():
    Path("market.yaml").unlink()
    Path("market.csv").unlink()
    result = run("replay", "record.json")
    assert result.status == 0
    # A: 3 gold, a dumpling (-1 +1, worth 2), a wage of 3, and a 6 less 1. B: a kite and two stalls.
    assert f"Scores: A {3 + 2 + 3 + 5}, B {3 - 1 + 5 + 2}." in result.out
    assert "A (person), B (random bot)" in result.out


def test_a_kept_run_is_read_back_and_extended():
    batches = "SELECT * FROM batches"
    kept = query("market.run", batches)
    result = run("report", "market.yaml", "--games", 7, "--csv", "more.csv", "--json", *KEPT_RUN)
    assert (result.status, result.json["seed"]) == (0, 5)
    released_part, _, added_column = zip(
        *(row.rpartition(",") for row in lines("more.csv")), strict=True
    )
    assert added_column[0] == "seed_text" and set(lines("run.csv")) < set(released_part)
    # Each kept series was recognised, and only its seventh game was played.
    added = {row[:3] for row in query("market.run", batches) if row not in kept}
    assert {(series, 6, 7) for series, *_ in kept} <= added


def test_a_saved_table_keeps_its_links_names_moves_and_earlier_game():
    with (
        Server("market.yaml", "--bots", "human", "--seed", 11, folder=Path.cwd()) as server,
        closing(Tables(server)) as tables,
    ):
        assert server.links["seats"] == [server.url("/t/seat-a"), server.url("/t/seat-b")]
        table = tables.at(server.url("/t/host"))
        assert table.answers() == "A 1, B 0, A rent a1, B work, B 1"
        assert table.answers(kept=1) == "A 1, B 0, A work, B gamble"
        assert "小明" in " ".join(table.page(1).story)
        table.play("A 0")
        assert table.gold() == [3, 3 + 2 - 1]


def refusal(*call):
    result = run(*call)
    assert result.status in (1, 2)
    assert "newer" in result.err
    assert len(result.err.splitlines()) <= 4, "nothing else is reported"
    return result.err


@pytest.mark.parametrize(
    ("file", "call"),
    [
        ("market.yaml", "check market.yaml"),
        ("market.yaml", "play festival.yaml"),
        ("festival.yaml", "check festival.yaml"),
        ("scenarios/market.yaml", "test market.yaml"),
        ("scenarios/market.yaml", "test scenarios/market.yaml"),
    ],
)
def test_a_newer_yaml_file_says_so(file, call):
    Path(file).write_bytes(Path(file).read_bytes().replace(b"format: 1", b"format: 99\nnovel: 1"))
    assert refusal(*call.split()).startswith(f"{Path(file)}:1:9: error: ")


@pytest.mark.parametrize("call", ["replay", "play --resume"])
def test_a_newer_record_says_so(call):
    record = json.loads(Path("record.json").read_bytes()) | {"format": 99, "novel": 1}
    Path("record.json").write_text(json.dumps(record), "utf-8")
    assert "format 99" in refusal(*call.split(), "record.json")


@pytest.mark.parametrize(
    ("file", "call"),
    [
        ("market.run", ["report", "market.yaml", *KEPT_RUN]),
        ("market.tables", ["serve", "market.yaml", "--tables", ".", "--port", 0]),
    ],
)
def test_a_newer_run_or_table_says_so_and_is_left_alone(file, call):
    query(file, "PRAGMA user_version = 99")
    before = Path(file).read_bytes()
    assert "format 99" in refusal(*call)
    assert Path(file).read_bytes() == before
