"""The tables on disk. When a write returns, it has been synced, and all of it or none is there."""

from __future__ import annotations

import asyncio
import json
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeAlias

from ruleengine.diagnostics import UsageError
from ruleengine.records import Record
from ruleengine.web.faults import Refusal

FORMAT = 1
_SCHEMA = (
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE tables (id INTEGER PRIMARY KEY, settings TEXT)",
    # A table's game is a record, and then the moves that were made after it was written.
    "CREATE TABLE records (at_table INTEGER PRIMARY KEY, record TEXT)",
    "CREATE TABLE moves (id INTEGER PRIMARY KEY, at_table INTEGER, move TEXT)",
    "CREATE TABLE kept (at_table INTEGER, id INTEGER, record TEXT, PRIMARY KEY (at_table, id))",
    f"PRAGMA user_version = {FORMAT}",
)
Write: TypeAlias = tuple[str, tuple[object, ...]]


def put_note(name: str, value: object) -> Write:
    return "REPLACE INTO notes VALUES (?, ?)", (name, json.dumps(value))


def put_settings(table: int, settings: dict[str, Any]) -> Write:
    return "REPLACE INTO tables VALUES (?, ?)", (table, json.dumps(settings))


def put_record(table: int, record: Record) -> list[Write]:
    return [
        ("REPLACE INTO records VALUES (?, ?)", (table, json.dumps(record))),
        ("DELETE FROM moves WHERE at_table = ?", (table,)),
    ]


def put_move(table: int, move: dict[str, Any]) -> Write:
    return "INSERT INTO moves VALUES (NULL, ?, ?)", (table, json.dumps(move))


def put_kept(table: int, number: int, record: Record) -> Write:
    return "INSERT INTO kept VALUES (?, ?, ?)", (table, number, json.dumps(record))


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
            """Of each table, as they were when the file was opened."""
        except (OSError, sqlite3.Error, ValueError) as fault:
            if getattr(fault, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                fault = OSError("another server is using it")
            reason = getattr(fault, "strerror", None) or fault
            message = f"cannot keep tables in `{path}`: {reason}; name another folder with --tables"
            raise UsageError(message) from None

    def _prepare(self) -> None:
        self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
        (version,) = self._db.execute("PRAGMA user_version").fetchone()
        if version > FORMAT:
            raise ValueError(f"it has format {version}, which needs a newer ruleengine")
        if not version and self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise ValueError("it belongs to another program")
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
            self._db.execute(f"PRAGMA {setting}")
        self._write([] if version else [(statement, ()) for statement in _SCHEMA])

    def _decoded(self, query: str, *values: object) -> dict[Any, Any]:
        return {key: json.loads(text) for key, text in self._db.execute(query, values)}

    def _write(self, writes: Sequence[Write]) -> None:
        with self._db:
            self._db.execute("BEGIN EXCLUSIVE")
            for statement, values in writes:
                self._db.execute(statement, values)

    async def write(self, *writes: Write) -> None:
        try:
            await asyncio.wrap_future(self._thread.submit(self._write, writes))
        except sqlite3.Error as fault:
            message = f"This could not be saved, so it has not happened: {fault}."
            raise Refusal("not_saved", message) from None

    async def _read(self, query: str, *values: object) -> list[Any]:
        found = await asyncio.wrap_future(self._thread.submit(self._decoded, query, *values))
        return list(found.values())

    async def record(self, table: int) -> Record:
        """With every answer. Its `chance` and `result` stop short of the later ones."""
        (record,) = await self._read("SELECT 0, record FROM records WHERE at_table = ?", table)
        moves = await self._read("SELECT id, move FROM moves WHERE at_table = ? ORDER BY id", table)
        return {**record, "answers": record["answers"] + moves}

    async def kept(self, table: int, number: int) -> Record:
        query = "SELECT id, record FROM kept WHERE at_table = ? AND id = ?"
        found: list[Record] = await self._read(query, table, number)
        return found[0]

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()
