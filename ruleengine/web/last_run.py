"""What the last `serve` of a game left on disk, for when the file has changed since."""

from __future__ import annotations

import asyncio
import hashlib
import os
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from ruleengine.records import Record
from ruleengine.web.tables.store import Store


@dataclass(frozen=True)
class LastRun:
    command: object
    """Its flags for the first table, as they were typed. An earlier release noted none."""
    bots: list[str | None]
    """Who those flags seated."""
    record: Record
    """The game at its first table, or at another if that one has left the file's rules."""


def tables_file(game: Path, folder: Path | None) -> Path:
    if folder is None:
        place = hashlib.sha256(os.fsencode(game.resolve())).hexdigest()[:12]
        folder = platformdirs.user_data_path("ruleengine", appauthor=False) / "tables" / place
    return folder / f"{game.stem}.tables"


def last_run(game: Path, folder: Path | None) -> LastRun | None:
    """`None` if no table of the game is open. Raises `UsageError` if the tables are in use."""
    if not (file := tables_file(game, folder)).is_file():
        return None
    with closing(Store(file)) as saved, suppress(sqlite3.Error, ValueError, KeyError, TypeError):
        (bots, *_), first = saved.notes["first"]
        tables = {number: table for number, table in saved.settings.items() if not table["closed"]}
        best = max(tables, key=lambda number: (tables[number]["follows"], number == first, number))
        command, number = saved.notes.get("command", (None, None))
        is_open = number == first and first in tables
        return LastRun(command if is_open else None, bots, asyncio.run(saved.record(best)))
    return None
