"""A damaged run is noticed before any game is played, and never changes a figure."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from ruleengine.diagnostics import UsageError
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.store import RunStore, pack

PAGE = 4096
SEED, SUMS = 987654321, b'{"won": 1234567}'
GAMES = [GameResult(n, "fault", n, fault=f"{hash((n, 1)):x}" * 2) for n in range(600)]


@pytest.fixture
def file(tmp_path):
    with closing(RunStore(path := tmp_path / "a.run")) as store:
        store.seed = SEED
        store.add_sums("sums", SUMS)
        for start in range(0, len(GAMES), 50):
            store.add("games", pack(GAMES[start : start + 50]))
    return path


def reopened(file, content):
    """How many games are left. Whatever is left is right, and the damaged bytes are kept."""
    file.write_bytes(content)
    with closing(RunStore(file)) as store:
        count = store.count("games")
        assert list(store.games("games", range(600))) == GAMES[:count]
        assert store.seed in (SEED, None) and store.sums("sums") in (SUMS, None)
        assert store.notice
        store.add("games", pack([GameResult(count, "fault", 0)]))
    (aside,) = file.parent.glob("*damaged*")
    assert aside.name in str(store.notice) and aside.read_bytes() == content
    aside.unlink()
    return count


def test_each_page_zeroed_in_turn(file):
    whole = file.read_bytes()
    left = [
        reopened(file, whole[:at] + bytes(PAGE) + whole[at + PAGE :])
        for at in range(0, len(whole), PAGE)
    ]
    assert left[:2] == [600, 600], "the first pages hold no game"
    assert 0 < left[-1] < 600


def test_a_file_that_is_cut_short_keeps_its_first_games(file):
    whole = file.read_bytes()
    assert 0 < reopened(file, whole[:-PAGE]) < 600
    assert reopened(file, whole[: PAGE + 7]) == 0


@pytest.mark.parametrize(
    ("stored", "left"),
    [(pack(GAMES[100:150]).games[:60], 100), (str(SEED).encode(), 600)],
    ids=["games", "seed"],
)
def test_one_changed_bit(file, stored, left):
    content = bytearray(file.read_bytes())
    content[content.rindex(stored) + len(stored) - 1] ^= 1
    assert reopened(file, content) == left
    with closing(RunStore(file)) as store:
        assert (store.seed, store.notice) == (SEED, None)


def test_a_batch_that_claims_other_games_is_dropped(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE batches SET stop = 601 WHERE stop = 600")
    assert reopened(file, file.read_bytes()) == 550


def other_database(path: Path) -> bytes:
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE recipes (name)")
    return path.read_bytes()


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    for content in (other_database(file := tmp_path / "mine"), b"name: My game\n" * 400):
        file.write_bytes(content)
        with pytest.raises(UsageError, match="is not a saved run"):
            RunStore(file)
        assert [each.read_bytes() for each in tmp_path.iterdir()] == [content]


def test_a_scratch_run_that_cannot_be_used_is_made_again(file, tmp_path_factory):
    other = other_database(tmp_path_factory.mktemp("other") / "db")
    for content in (file.read_bytes()[:-PAGE], b"noise" * 999, other):
        file.write_bytes(content)
        with closing(RunStore(file, is_scratch=True)) as store:
            assert store.notice and (store.seed, store.count("games")) == (None, 0)
        assert list(file.parent.iterdir()) == [file]


def test_afresh_spares_a_run_that_is_going_on(file):
    with closing(RunStore(file, is_scratch=True)) as running:
        with pytest.raises(UsageError, match="in use"):
            RunStore(file, is_scratch=True, afresh=True)
        assert running.count("games") == 600
    with closing(RunStore(file, is_scratch=True, afresh=True)) as store:
        assert (store.count("games"), store.notice) == (0, None)


def test_a_full_disk_is_one_line_and_loses_no_earlier_game(file):
    with closing(RunStore(file)) as store:
        store._database.execute("PRAGMA max_page_count = 1")
        with pytest.raises(UsageError, match=r"^cannot save the run: database or disk is full$"):
            store.add("more", pack(GAMES))
    with closing(RunStore(file)) as store:
        assert (store.count("games"), store.notice) == (600, None)


@pytest.mark.parametrize(("is_scratch", "synchronous"), [(False, 2), (True, 1)])
def test_the_settings_are_those_that_a_power_cut_cannot_corrupt(file, is_scratch, synchronous):
    with closing(RunStore(file, is_scratch=is_scratch)) as store:
        names = "journal_mode", "synchronous", "fullfsync"
        found = [store._database.execute(f"PRAGMA {name}").fetchone()[0] for name in names]
    assert found == ["wal", synchronous, 1]
