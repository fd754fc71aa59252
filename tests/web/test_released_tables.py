"""Tables and records from release 1, of games in which later releases ask other questions.

Each file in `release1_tables` was written by that release. Its one table has the released record's
seed and all but the last of its answers, and keeps the whole of that game as an earlier one.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from web_support import Server, Tables, fetch

from ruleengine.program.ir.model import FORMAT
from ruleengine.web.tables import store

FIXTURES = Path(__file__).parents[1] / "compatibility"


def user_version(path):
    with closing(sqlite3.connect(path)) as saved:
        return saved.execute("PRAGMA user_version").fetchone()[0]


def record_at(table):
    return fetch(f"{table.host.url}/record").json()


def played(record):
    return {key: record[key] for key in ("format", "answers", "chance", "result")}


def save_again(game, table):
    """A change that makes the table replay its game by rules built anew."""
    edition = table.host.synced()["edition"]
    game.write_text(game.read_text("utf-8") + "about: Edited.\n", "utf-8")
    table.host.until(lambda now: now["edition"] != edition)


@pytest.fixture(params=["secret_limit", "sweep_up", "twin_guards"])
def released(request, tmp_path):
    """A server that is yet to start, its game file, its tables file, and the released record."""
    name = request.param
    game = Path(shutil.copy(FIXTURES / f"release1/corrected/{name}.yaml", tmp_path))
    saved = shutil.copy(FIXTURES / f"release1_tables/{name}.tables", tmp_path)
    record = json.loads((FIXTURES / f"release1/records/{name}.json").read_bytes())
    server = Server(game, "--bots", "human", "--seed", record["seed"], folder=tmp_path)
    return server, game, saved, record


def test_a_released_table_and_record_come_back_whole_and_keep_their_format(released):
    server, game, saved, record = released
    *earlier, last = record["answers"]
    with server, closing(Tables(server)) as tables:
        table, opened = tables.at(server.links["host"]), tables.open(record)
        assert record_at(table)["answers"] == earlier
        assert played(record_at(opened)) == played(record)
        save_again(game, table)
        opened.host.until(lambda now: now["why"] == "reload")
        table.page(last["seat"]).answer(last["answer"])
        for each in (table, opened):
            assert (each.host.synced()["notices"], each.host.table["host"]["follows"]) == ([], True)
            assert played(record_at(each)) == played(record)
        table.host.do("restore", kept=1)  # By the rules from before the edit.
        assert played(record_at(table)) == played(record)
        table.host.do("follow")
        assert played(record_at(table)) == played(record)
    assert user_version(saved) == 1, "release 1 can still read all of it"


@pytest.mark.parametrize("released", ["twin_guards"], indirect=True)
def test_a_new_deal_takes_the_corrections_and_shuts_out_the_older_release(released):
    server, _, saved, _ = released
    with server, closing(Tables(server)) as tables:
        table = tables.at(server.links["host"])
        table.host.do("branch", at=0)
        assert table.page(0).synced()["scene"]["prompt"] == "And which card?"
        table.host.do("seat", seat=0, bot="greedy")
        assert table.page(1).until(lambda now: now["ask"])["scene"]["prompt"] == "And which card?"
        table.host.do("seat", seat=0, bot=None)
        table.host.do("again")
        assert table.page(0).synced()["scene"]["prompt"] == "Which guard?"
        assert record_at(table)["format"] == FORMAT
    assert user_version(saved) == store.FORMAT >= FORMAT > 1
