"""Played games on disk, so that memory stays flat and a run outlives its process."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.lab.playing.matches import GameResult

FORMAT = 1
_APPLICATION = int.from_bytes(b"rulr", "big")
_TABLES = f"""
    BEGIN;
    PRAGMA application_id = {_APPLICATION};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE seed (seed TEXT NOT NULL);
    CREATE TABLE batches (series TEXT, start INTEGER, stop INTEGER, games BLOB NOT NULL,
                          PRIMARY KEY (series, start));
    COMMIT;
"""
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


class RunStore:
    """An SQLite file. Each series holds its games from number 0, with no gaps.

    With no path, the file is a temporary one.
    """

    def __init__(self, path: Path | None = None, outlives_power_cut: bool = False) -> None:
        try:
            self._database = sqlite3.connect(path or "", timeout=0)
        except sqlite3.Error as failure:
            raise UsageError(
                msg("cannot open `{path}`: {reason}", path=path, reason=reason_of(failure))
            ) from None
        try:
            self._prepare(path)
            self._database.execute(f"PRAGMA synchronous = {2 if outlives_power_cut else 0}")
        except BaseException:
            self.close()
            raise

    def _prepare(self, path: Path | None) -> None:
        run = self._database.execute
        try:
            run("PRAGMA locking_mode = EXCLUSIVE")
            self._database.executescript("BEGIN EXCLUSIVE; COMMIT")
            if not run("SELECT 1 FROM sqlite_master").fetchone():
                self._database.executescript(_TABLES)
            marks = [run(f"PRAGMA {m}").fetchone()[0] for m in ("application_id", "user_version")]
        except sqlite3.Error as failure:
            if failure.sqlite_errorname == "SQLITE_BUSY":
                raise UsageError(msg("`{path}` is in use by another run", path=path)) from None
            raise UsageError(
                msg("cannot keep a run in `{path}`: {reason}", path=path, reason=reason_of(failure))
            ) from None
        if marks[0] != _APPLICATION:
            raise UsageError(msg("`{path}` is not a saved run", path=path))
        if marks[1] > FORMAT:
            raise UsageError(
                msg(
                    "`{path}` has format {format}: it needs a newer ruleengine",
                    path=path,
                    format=marks[1],
                )
            )

    def close(self) -> None:
        self._database.close()

    @property
    def seed(self) -> int | None:
        """The seed of the latest run, if there has been one."""
        row = self._database.execute("SELECT seed FROM seed").fetchone()
        return int(row[0]) if row else None

    @seed.setter
    def seed(self, seed: int) -> None:
        with self._database:
            self._database.execute("DELETE FROM seed")
            self._database.execute("INSERT INTO seed VALUES (?)", (str(seed),))

    def count(self, series: str) -> int:
        query = "SELECT stop FROM batches WHERE series = ? ORDER BY start DESC LIMIT 1"
        row = self._database.execute(query, (series,)).fetchone()
        return int(row[0]) if row else 0

    def add(self, series: str, games: Packed) -> None:
        row = series, games.start, games.stop, games.games
        try:
            with self._database:
                self._database.execute("INSERT INTO batches VALUES (?, ?, ?, ?)", row)
        except sqlite3.Error as failure:
            raise UsageError(
                msg("cannot save the run: {reason}", reason=reason_of(failure))
            ) from None

    def sums(self, key: str) -> bytes | None:
        """What was added under that key in place of games, if anything."""
        query = "SELECT games FROM batches WHERE series = ?"
        row = self._database.execute(query, (key,)).fetchone()
        return bytes(row[0]) if row else None

    def games(self, series: str, numbers: range) -> Iterator[GameResult]:
        """The series' games with these numbers, or as many as there are."""
        query = """SELECT start, games FROM batches
                   WHERE series = ? AND start < ? AND stop > ? ORDER BY start"""
        try:
            for at, packed in self._database.execute(query, (series, numbers.stop, numbers.start)):
                games = _DECODER.decode(zlib.decompress(packed))
                yield from games[max(0, numbers.start - at) : numbers.stop - at]
        except (sqlite3.Error, zlib.error, msgspec.DecodeError) as failure:
            raise UsageError(
                msg("the saved run is damaged ({reason}): use --afresh", reason=reason_of(failure))
            ) from None
