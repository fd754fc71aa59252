"""The rows of a tables file. Each has keys, and then a value as JSON.

SQLite does not notice a changed byte inside a row, so the JSON ends with a checksum of the row.
Its bits are written as spaces and tabs, which JSON ignores. So rows with a checksum and the rows of
earlier releases, which have none, are of one format.
"""

from __future__ import annotations

import json
import sqlite3
import zlib
from collections.abc import Container
from typing import Any

from ruleengine.database import Row, Schema
from ruleengine.web.encoding import well_formed
from ruleengine.web.tables.settings import TableSettings

FORMAT = 2
"""The newest `user_version` that is known. Format 1 differs only in that all its records are of
format 1. A file stays in it until a newer record is written, which earlier releases would misread.
"""
_TABLES = (
    "CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE tables (id INTEGER PRIMARY KEY, settings TEXT)",
    # A table's game is a record, and then the moves that were made after it was written.
    "CREATE TABLE records (at_table INTEGER PRIMARY KEY, record TEXT)",
    "CREATE TABLE moves (id INTEGER PRIMARY KEY, at_table INTEGER, move TEXT)",
    "CREATE TABLE kept (at_table INTEGER, id INTEGER, record TEXT, PRIMARY KEY (at_table, id))",
)
_CONTENTS = (
    "SELECT name, value FROM notes",
    "SELECT id, settings FROM tables",
    "SELECT at_table, record FROM records",
    "SELECT at_table, move FROM moves",
    "SELECT at_table, id, record FROM kept",
)
_AS_BLANKS = str.maketrans("01", " \t")


def row(*cells: object) -> Row:
    """The keys, and the last cell as it is stored."""
    *keys, value = cells
    return *keys, _with_checksum(keys, json.dumps(value))


def _with_checksum(keys: list[object], text: str) -> str:
    checksum = zlib.crc32(f"{json.dumps(keys)}{text}".encode())
    return text + f"{checksum:032b}".translate(_AS_BLANKS)


def decoded(text: str) -> Any:
    return well_formed(json.loads(text))


def is_whole(stored: Row) -> bool:
    *keys, text = stored
    try:
        json.loads(text)
        bare = text.rstrip()
        return text in (bare, _with_checksum(keys, bare))
    except (ValueError, TypeError):
        return False


def read_settings(written: Any) -> TableSettings | None:
    try:
        return TableSettings(**written)
    except TypeError:
        return None


def names_a_table(first: Any, numbers: Container[int]) -> bool:
    """Whether the note `first` has the flags and the number of one of these tables."""
    return isinstance(first, list) and len(first) == 2 and first[1] in numbers


def _is_sound(database: sqlite3.Connection) -> bool:
    run = database.execute
    if not all(is_whole(stored) for query in _CONTENTS for stored in run(query)):
        return False
    # For rows without a checksum, the parts that the server cannot start without.
    tables = {number: decoded(text) for number, text in run("SELECT id, settings FROM tables")}
    firsts = run("SELECT value FROM notes WHERE name = 'first'").fetchall()
    is_named = all(names_a_table(decoded(text), list(tables)) for (text,) in firsts)
    return is_named and all(map(read_settings, tables.values()))


SCHEMA = Schema(0, FORMAT, _TABLES, _is_sound)
