"""Every release opens the files in `stores`. If one fails, mend the code and never the file.

The first release wrote `released.*`, when a column of pictures was still part of the rules.
`checked.*` are the first whose rows all have checksums.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from cli_support import run
from playtest_support import Evening

FLAGS = ["--bots=random", "--seconds=1", "--jobs=1", "--engine=interpreter", "--json"]


@pytest.fixture(autouse=True)
def _in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("stores"), tmp_path / "stores"))


def batches(file):
    with closing(sqlite3.connect(file)) as database:
        return set(database.execute("SELECT series, start, stop FROM batches"))


@pytest.mark.parametrize("file", ["released.run", "checked.run"])
def test_a_kept_run_is_extended(file):
    kept = {series for series, _, stop in batches(file) if stop == 6}
    result = run("report", "pictured.yaml", "--games=7", "--keep", file, *FLAGS)
    assert (result.status, result.json["seed"], "damaged" in result.err) == (0, 5, False)
    assert kept and {(series, 6, 7) for series in kept} <= batches(file)


@pytest.mark.parametrize("file", ["released.tables", "checked.tables"])
def test_a_saved_table_is_played_on(file):
    Path(file).rename("pictured.tables")
    with Evening(Path("pictured.yaml").absolute()) as evening:
        evening.play("B draw")
        assert [given.action.key for given in evening.table.state.answers] == ["pass", "draw"]
        assert evening.table.state.winners == [1]
    assert not list(Path().glob("*damaged*"))
