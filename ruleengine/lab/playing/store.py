"""Played games on disk, so that memory stays flat and a run outlives its process."""

from __future__ import annotations

import re
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from ruleengine.database import (
    Damaged,
    Foreign,
    Row,
    Schema,
    TooNew,
    Unusable,
    is_locked,
    open_database,
    readable_rows,
    remove_database,
    rescue,
)
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import Message, msg, plural, reason_of
from ruleengine.lab.playing.matches import GameResult

FORMAT = 1
_TABLES = (
    "CREATE TABLE seed (seed TEXT NOT NULL)",
    """CREATE TABLE batches (series TEXT, start INTEGER, stop INTEGER, games BLOB NOT NULL,
                          PRIMARY KEY (series, start))""",
)
_SET_SEED = "INSERT INTO seed SELECT ? FROM (VALUES (1), (2), (3))"
"""Three copies, so that a changed digit is noticed and outvoted."""
_ADD = "INSERT INTO batches VALUES (?, ?, ?, ?)"
_OUTLINE = msgspec.json.Decoder(list[msgspec.Raw] | dict[str, msgspec.Raw])
_DECODER = msgspec.json.Decoder(list[GameResult])


class Packed(NamedTuple):
    """Consecutive games as they are stored. A worker packs them, so the parent need not."""

    start: int
    stop: int
    games: bytes
    handed_back: int = 0
    """How many C left to the interpreter. It is not stored."""


def pack(games: Sequence[GameResult]) -> Packed:
    packed = zlib.compress(msgspec.json.encode(games), 1)
    return Packed(games[0].number, games[-1].number + 1, packed)


def _unpacked(stored: bytes) -> bytes:
    """zlib's checksum is what shows a changed byte. Sums were once stored as plain JSON."""
    return stored if stored[:1] == b"{" else zlib.decompress(stored)


def _sound_batches(rows: Iterable[Row]) -> Iterator[Row]:
    """Those that are whole, and leave no gap in their series."""
    counts: dict[str, int] = {}
    for series, start, stop, stored in rows:
        try:
            content = _OUTLINE.decode(_unpacked(stored))
        except (zlib.error, msgspec.DecodeError, UnicodeDecodeError, TypeError):
            continue
        count, more = counts.get(series, 0), len(content) if isinstance(content, list) else 1
        if isinstance(series, str) and (start, stop) == (count, count + more):
            counts[series] = stop
            yield series, start, stop, stored


def _agreed_seed(rows: Sequence[Row]) -> Row | None:
    """The row that most of the copies have, if it is a number."""
    best = max(rows, key=rows.count, default=None)
    return best if best and re.fullmatch("-?[0-9]+", str(best[0])) else None


def _is_sound(database: sqlite3.Connection) -> bool:
    rows = database.execute("SELECT series, start, stop, games FROM batches ORDER BY rowid")
    whole = sum(1 for _ in _sound_batches(rows))
    seeds = database.execute("SELECT seed FROM seed").fetchall()
    is_whole = database.execute("SELECT count(*) FROM batches").fetchone() == (whole,)
    return is_whole and seeds.count(_agreed_seed(seeds)) == len(seeds)


def _salvage(damaged: sqlite3.Connection, fresh: sqlite3.Connection) -> None:
    if seed := _agreed_seed([row for row in readable_rows(damaged, "seed") if row]):
        fresh.execute(_SET_SEED, seed)
    fresh.executemany(_ADD, _sound_batches(filter(None, readable_rows(damaged, "batches"))))


_SCHEMA = Schema(int.from_bytes(b"rulr", "big"), FORMAT, _TABLES, _is_sound)


def _refusal(path: Path | None, fault: Exception) -> Message:
    if isinstance(fault, Foreign):
        return msg(
            "cannot keep a run in `{path}`: it is not a saved run; name another file", path=path
        )
    if isinstance(fault, TooNew):
        return msg(
            "`{path}` has format {format}: it needs a newer ruleengine",
            path=path,
            format=fault.format,
        )
    if is_locked(fault):
        return msg("`{path}` is in use by another run", path=path)
    return msg("cannot keep a run in `{path}`: {reason}", path=path, reason=reason_of(fault))


class RunStore:
    """An SQLite file. Each series holds its games from number 0, with no gaps.

    With no path, the file is a temporary one. A scratch file is ours: it is made again if it cannot
    be used, or `afresh`. Any other is the user's, and is rescued if it is damaged.
    Every failure is a `UsageError`.
    """

    def __init__(
        self, path: Path | None = None, *, is_scratch: bool = False, afresh: bool = False
    ) -> None:
        self.notice: Message | None = None
        """What was done about damage, if any was found."""
        try:
            if path is None:
                self._database = open_database(None, _SCHEMA, durable=False)
            else:
                self._database = self._scratch(path, afresh) if is_scratch else self._kept(path)
        except (Unusable, sqlite3.Error, OSError) as fault:
            raise UsageError(_refusal(path, fault)) from None

    def _scratch(self, path: Path, afresh: bool) -> sqlite3.Connection:
        try:
            database = open_database(path, _SCHEMA, durable=False)
            if not afresh:
                return database
            database.close()
        except (Unusable, sqlite3.Error, PermissionError) as fault:
            if is_locked(fault) or not path.exists():
                raise
            self.notice = msg("The run that was stopped cannot be read, so it starts again.")
        remove_database(path)
        return open_database(path, _SCHEMA, durable=False)

    def _kept(self, path: Path) -> sqlite3.Connection:
        with suppress(Damaged):
            return open_database(path, _SCHEMA)
        aside = rescue(path, _SCHEMA, _salvage)
        database = open_database(path, _SCHEMA)
        (saved,) = database.execute("SELECT total(stop - start) FROM batches").fetchone()
        self.notice = plural(
            "`{path}` was damaged. It now holds the {n:,} game that could be saved, "
            "and the damaged file is kept as `{aside}`.",
            "`{path}` was damaged. It now holds the {n:,} games that could be saved, "
            "and the damaged file is kept as `{aside}`.",
            int(saved),
            path=path,
            aside=aside,
        )
        return database

    def close(self) -> None:
        self._database.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._database:
                self._database.execute("BEGIN")
                yield
        except sqlite3.Error as failure:
            raise UsageError(
                msg("cannot save the run: {reason}", reason=reason_of(failure))
            ) from None

    @contextmanager
    def _reading(self) -> Iterator[None]:
        """The file was sound when it was opened, so the disk has failed since."""
        try:
            yield
        except (sqlite3.Error, zlib.error, msgspec.DecodeError) as failure:
            raise UsageError(
                msg(
                    "cannot read the saved run ({reason}): give the same command again",
                    reason=reason_of(failure),
                )
            ) from None

    def _first(self, query: str, *values: object) -> Row | None:
        with self._reading():
            row: Row | None = self._database.execute(query, values).fetchone()
        return row

    @property
    def seed(self) -> int | None:
        """The seed of the latest run, if there has been one."""
        row = self._first("SELECT seed FROM seed")
        return int(row[0]) if row else None

    @seed.setter
    def seed(self, seed: int) -> None:
        with self._writing():
            self._database.execute("DELETE FROM seed")
            self._database.execute(_SET_SEED, (str(seed),))

    def count(self, series: str) -> int:
        query = "SELECT stop FROM batches WHERE series = ? ORDER BY start DESC LIMIT 1"
        row = self._first(query, series)
        return int(row[0]) if row else 0

    def add(self, series: str, games: Packed) -> None:
        with self._writing():
            self._database.execute(_ADD, (series, games.start, games.stop, games.games))

    def add_sums(self, key: str, sums: bytes) -> None:
        """Keeps a JSON object in place of games."""
        self.add(key, Packed(0, 1, zlib.compress(sums, 1)))

    def sums(self, key: str) -> bytes | None:
        row = self._first("SELECT games FROM batches WHERE series = ?", key)
        with self._reading():
            return _unpacked(row[0]) if row else None

    def games(self, series: str, numbers: range) -> Iterator[GameResult]:
        """The series' games with these numbers, or as many as there are."""
        query = """SELECT start, games FROM batches
                   WHERE series = ? AND start < ? AND stop > ? ORDER BY start"""
        with self._reading():
            for at, packed in self._database.execute(query, (series, numbers.stop, numbers.start)):
                games = _DECODER.decode(zlib.decompress(packed))
                yield from games[max(0, numbers.start - at) : numbers.stop - at]
