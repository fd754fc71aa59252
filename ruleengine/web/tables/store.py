"""The tables on disk. A write is one transaction, and has been synced when it returns."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from ruleengine.database import Damaged, Foreign, TooNew, Unusable, is_locked, open_database, rescue
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.records import Record
from ruleengine.records.playtests import playtest_of, with_playtest
from ruleengine.web.refusals import Refusal, report
from ruleengine.web.tables.rows import FORMAT, SCHEMA, decoded, row
from ruleengine.web.tables.salvage import salvage

_STAMP = f"PRAGMA user_version = {FORMAT}"
_LATER_SETTINGS = ("away", "game_name")
"""The first release refuses settings with keys that it does not know, so these go in a note."""
Write: TypeAlias = tuple[str, tuple[object, ...]]


def put_note(name: str, value: object) -> Write:
    return "REPLACE INTO notes VALUES (?, ?)", row(name, value)


def drop_note(name: str) -> Write:
    return "DELETE FROM notes WHERE name = ?", (name,)


def put_settings(table: int, settings: dict[str, Any]) -> list[Write]:
    first = {key: value for key, value in settings.items() if key not in _LATER_SETTINGS}
    return [
        ("REPLACE INTO tables VALUES (?, ?)", row(table, first)),
        put_note(f"table {table}", {key: settings[key] for key in _LATER_SETTINGS}),
    ]


def put_record(table: int, record: Record) -> list[Write]:
    return [
        ("REPLACE INTO records VALUES (?, ?)", row(table, record)),
        ("DELETE FROM moves WHERE at_table = ?", (table,)),
        *_stamp_for(record),
    ]


def put_move(table: int, move: dict[str, Any], seconds: float | None = None) -> Write:
    move = move if seconds is None else {**move, "seconds": seconds}
    return "INSERT INTO moves VALUES (NULL, ?, ?)", row(table, move)


def put_kept(table: int, number: int, record: Record) -> list[Write]:
    insert = "INSERT INTO kept VALUES (?, ?, ?)", row(table, number, record)
    return [insert, *_stamp_for(record)]


def drop_kept(table: int, number: int) -> Write:
    return "DELETE FROM kept WHERE at_table = ? AND id = ?", (table, number)


def _stamp_for(record: Record) -> list[Write]:
    return [(_STAMP, ())] if record["format"] > 1 else []


def _reason(fault: Exception) -> object:
    if isinstance(fault, TooNew):
        return msg("it has format {version}, which needs a newer ruleengine", version=fault.format)
    if isinstance(fault, Foreign):
        return msg("it belongs to another program")
    return msg("another server is using it") if is_locked(fault) else reason_of(fault)


def _rescued(path: Path) -> sqlite3.Connection:
    with suppress(Damaged):
        return open_database(path, SCHEMA)
    report(
        msg(
            "`{path}` was damaged. It now holds what could be saved, so a table may be missing, or "
            "have new links, or have lost its latest moves. The damaged file is kept as `{aside}`.",
            path=path,
            aside=rescue(path, SCHEMA, salvage),
        )
    )
    return open_database(path, SCHEMA)


class Store:
    """One SQLite file, locked while it is open, and used from one thread of its own.

    A damaged file is rescued, or without `rescues` refused. Raises `UsageError`.
    """

    def __init__(self, path: Path, *, rescues: bool = True) -> None:
        self.path = path
        self._thread = ThreadPoolExecutor(1)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(0o600)  # It holds the links, and every secret.
            self._db = _rescued(path) if rescues else open_database(path, SCHEMA)
            self.notes = self._decoded("SELECT name, value FROM notes")
            self.settings = self._decoded("SELECT id, settings FROM tables ORDER BY id")
            """Each table's settings by its number, as they were when the file was opened."""
            for number in self.settings:
                self.settings[number] |= self.notes.get(f"table {number}", {})
        except (OSError, sqlite3.Error, ValueError, TypeError, Unusable) as fault:
            message = msg(
                "cannot keep tables in `{path}`: {reason}; name another folder with --tables",
                path=path,
                reason=_reason(fault),
            )
            raise UsageError(message) from None

    def _decoded(self, query: str, *values: object) -> dict[Any, Any]:
        rows = self._db.execute(query, values)
        return {key: decoded(text) for key, text in rows}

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
