"""The tables on disk. A write is one transaction, and has been synced when it returns."""

from __future__ import annotations

import asyncio
import json
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.records import Record
from ruleengine.records.playtests import playtest_of, with_playtest
from ruleengine.web.encoding import well_formed
from ruleengine.web.refusals import Refusal

FORMAT = 2
"""The newest `user_version` that is known. Format 1 differs only in that all its records are of
format 1. A file stays in it until a newer record is written, which earlier releases would misread.
"""
_STAMP = f"PRAGMA user_version = {FORMAT}"
_SCHEMA = (
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE tables (id INTEGER PRIMARY KEY, settings TEXT)",
    # A table's game is a record, and then the moves that were made after it was written.
    "CREATE TABLE records (at_table INTEGER PRIMARY KEY, record TEXT)",
    "CREATE TABLE moves (id INTEGER PRIMARY KEY, at_table INTEGER, move TEXT)",
    "CREATE TABLE kept (at_table INTEGER, id INTEGER, record TEXT, PRIMARY KEY (at_table, id))",
    _STAMP,
)
_LATER_SETTINGS = ("away", "game_name")
"""The first release refuses settings with keys that it does not know, so these go in a note."""
Write: TypeAlias = tuple[str, tuple[object, ...]]


def put_note(name: str, value: object) -> Write:
    return "REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value))


def drop_note(name: str) -> Write:
    return "DELETE FROM notes WHERE name = ?", (name,)


def put_settings(table: int, settings: dict[str, Any]) -> list[Write]:
    first = {key: value for key, value in settings.items() if key not in _LATER_SETTINGS}
    return [
        ("REPLACE INTO tables VALUES (?, ?)", (table, json.dumps(first))),
        put_note(f"table {table}", {key: settings[key] for key in _LATER_SETTINGS}),
    ]


def put_record(table: int, record: Record) -> list[Write]:
    return [
        ("REPLACE INTO records VALUES (?, ?)", (table, json.dumps(record))),
        ("DELETE FROM moves WHERE at_table = ?", (table,)),
        *_stamp_for(record),
    ]


def put_move(table: int, move: dict[str, Any], seconds: float | None = None) -> Write:
    move = move if seconds is None else {**move, "seconds": seconds}
    return "INSERT INTO moves VALUES (NULL, ?, ?)", (table, json.dumps(move))


def put_kept(table: int, number: int, record: Record) -> list[Write]:
    insert = "INSERT INTO kept VALUES (?, ?, ?)", (table, number, json.dumps(record))
    return [insert, *_stamp_for(record)]


def drop_kept(table: int, number: int) -> Write:
    return "DELETE FROM kept WHERE at_table = ? AND id = ?", (table, number)


def _stamp_for(record: Record) -> list[Write]:
    return [(_STAMP, ())] if record["format"] > 1 else []


class _Unusable(Exception):
    """The file is sound, but not ours to write. The argument says why."""


def _reason(fault: Exception) -> object:
    if getattr(fault, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
        return msg("another server is using it")
    return reason_of(fault)


class Store:
    """One SQLite file, locked while it is open, and used from one thread of its own."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._thread = ThreadPoolExecutor(1)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # It holds the links, and every secret.
            self._db = sqlite3.connect(
                path, timeout=0, isolation_level=None, check_same_thread=False
            )
            self._prepare()
            self.notes = self._decoded("SELECT name, value FROM notes")
            self.settings = self._decoded("SELECT id, settings FROM tables ORDER BY id")
            """Each table's settings by its number, as they were when the file was opened."""
            for number in self.settings:
                self.settings[number] |= self.notes.get(f"table {number}", {})
        except (OSError, sqlite3.Error, ValueError, TypeError, _Unusable) as fault:
            message = msg(
                "cannot keep tables in `{path}`: {reason}; name another folder with --tables",
                path=path,
                reason=_reason(fault),
            )
            raise UsageError(message) from None

    def _prepare(self) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise _Unusable(
                msg("it has format {version}, which needs a newer ruleengine", version=version)
            )
        if not version and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise _Unusable(msg("it belongs to another program"))
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
            self._db.execute(f"PRAGMA {setting}")
        self._write([] if version else [(statement, ()) for statement in _SCHEMA])

    def _decoded(self, query: str, *values: object) -> dict[Any, Any]:
        rows = self._db.execute(query, values)
        return {key: well_formed(json.loads(text)) for key, text in rows}

    def _write(self, writes: Sequence[Write]) -> None:
        with self._db:
            self._db.execute("BEGIN EXCLUSIVE")
            for statement, values in writes:
                self._db.execute(statement, values)

    async def write(self, *writes: Write) -> None:
        try:
            await asyncio.wrap_future(self._thread.submit(self._write, writes))
        except sqlite3.Error as fault:
            message = msg(
                "This could not be saved, so it has not happened: {reason}.",
                reason=reason_of(fault),
            )
            raise Refusal("not_saved", message) from None

    async def _read(self, query: str, *values: object) -> list[Any]:
        found = await asyncio.wrap_future(self._thread.submit(self._decoded, query, *values))
        return list(found.values())

    async def record(self, table: int) -> Record:
        """The table's game with every answer. `chance` and `result` may omit the latest moves."""
        (record,) = await self._read("SELECT 0, record FROM records WHERE at_table = ?", table)
        moves = await self._read("SELECT id, move FROM moves WHERE at_table = ? ORDER BY id", table)
        playtest = playtest_of(record)
        seconds = [*playtest.seconds, *(move.pop("seconds", None) for move in moves)]
        whole = {**record, "answers": record["answers"] + moves}
        return with_playtest(whole, replace(playtest, seconds=seconds))

    async def kept(self, table: int, number: int) -> Record:
        query = "SELECT id, record FROM kept WHERE at_table = ? AND id = ?"
        found: list[Record] = await self._read(query, table, number)
        return found[0]

    async def all_kept(self, table: int) -> dict[int, Record]:
        query = "SELECT id, record FROM kept WHERE at_table = ?"
        return await asyncio.wrap_future(self._thread.submit(self._decoded, query, table))

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()
