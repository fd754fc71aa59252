"""Copies what can still be trusted out of a damaged tables file, and makes its parts agree."""

from __future__ import annotations

import sqlite3
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from ruleengine.database import Row, readable_rows
from ruleengine.records import HUMAN, Record
from ruleengine.web.tables.rows import decoded, is_whole, names_a_table, read_settings, row
from ruleengine.web.tables.settings import TableSettings, new_token


def salvage(damaged: sqlite3.Connection, fresh: sqlite3.Connection) -> None:
    """A table is saved if any game of its own is. It gets new links if its settings are lost."""
    notes, settings, records, kept = (
        {
            stored[:-1]: decoded(stored[-1])
            for stored in readable_rows(damaged, table)
            if stored and is_whole(stored)
        }
        for table in ("notes", "tables", "records", "kept")
    )
    moves = [move for move in _unbroken_moves(damaged) if move[:1] in records]
    fresh.executemany("INSERT INTO moves VALUES (NULL, ?, ?)", moves)
    games = {key[:1]: record for key, record in kept.items()} | records
    saved = []
    for (number,), record in games.items():
        own = {key[1]: game for key, game in kept.items() if key[0] == number}
        with suppress(KeyError, TypeError):  # An earlier release's row has no checksum.
            table = _settings(settings.get((number,)), record, own)
            fresh.execute("INSERT INTO tables VALUES (?, ?)", row(number, asdict(table)))
            fresh.execute("INSERT INTO records VALUES (?, ?)", row(number, record))
            fresh.executemany(
                "INSERT INTO kept VALUES (?, ?, ?)", (row(number, *game) for game in own.items())
            )
            saved.append(number)
    fresh.execute("DELETE FROM moves WHERE at_table NOT IN (SELECT id FROM tables)")
    if not names_a_table(notes.get(("first",)), saved):
        notes = {key: note for key, note in notes.items() if key not in (("first",), ("command",))}
    fresh.executemany("INSERT INTO notes VALUES (?, ?)", (row(*k, v) for k, v in notes.items()))


def _unbroken_moves(damaged: sqlite3.Connection) -> Iterator[Row]:
    """Those before the first that is lost. It may be any table's, so every later one is unsafe."""
    for stored in readable_rows(damaged, "moves"):
        if stored is None or not is_whole(stored[1:]):
            return
        yield stored[1:]


def _settings(written: Any, record: Record, kept: dict[int, Record]) -> TableSettings:
    settings = read_settings(written) or _new_settings(record, max(kept, default=0))
    return _without_lost_games(replace(settings, edition=settings.edition + 1), kept)


def _new_settings(record: Record, kept: int) -> TableSettings:
    bots = [None if bot == HUMAN else bot for bot in record["bots"]]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    entries = [{"id": n, "why": None, "time": now} for n in range(1, kept + 1)]
    names, tokens = [""] * len(bots), [new_token() for _ in bots]
    return TableSettings(record["game"], names, bots, record["options"], tokens, kept=entries)


def _without_lost_games(settings: TableSettings, kept: Container[int]) -> TableSettings:
    entries = [each if each["id"] in kept else each | {"removed": True} for each in settings.kept]
    return replace(settings if settings.resume in kept else settings.settled(), kept=entries)
