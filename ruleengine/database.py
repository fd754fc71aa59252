"""Opens the SQLite files that hold runs and tables, and rescues what is left of a damaged one.

Every file has a write-ahead log, which a power cut cannot corrupt as long as SQLite may sync.
"""

from __future__ import annotations

import errno
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from ruleengine.files import replacing_bytes

Row: TypeAlias = tuple[Any, ...]
_PAGE_SIZE = 4096
_PAGE_COUNT = slice(28, 32)
"""In the file's header. If it is 0, SQLite goes by the file's size."""
_LONGEST_GAP = 20_000
"""How many row ids in a row may be unreadable before the rest of a table is given up."""
_SIGNS_OF_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class Unusable(Exception):
    """A file that cannot be opened for what it holds. It has been left as it was."""


class Foreign(Unusable):
    """It is another kind of file."""


class Damaged(Unusable):
    """It is the right kind of file, but part of it is wrong."""


class TooNew(Unusable):
    def __init__(self, format: int) -> None:
        super().__init__(format)
        self.format = format


@dataclass(frozen=True)
class Schema:
    """One kind of file."""

    application: int
    """Its `application_id`."""
    format: int
    """The newest `user_version` that is known."""
    tables: Sequence[str]
    """The statements that make it. `rescue` relies on their order never changing."""
    is_sound: Callable[[sqlite3.Connection], bool]
    """Reads every row. SQLite checks only its own structure, and not what a row holds."""


def is_locked(fault: BaseException) -> bool:
    return getattr(fault, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY


def open_database(path: Path | None, schema: Schema, *, durable: bool = True) -> sqlite3.Connection:
    """Opens or makes the file, checks all of it, and keeps it locked until it is closed.

    With no path it is a temporary one. Unless it is `durable`, a power cut may lose the latest
    transactions. Raises `Unusable`, `sqlite3.Error` or `OSError`.
    """
    if path and path.exists() and not os.access(path, os.W_OK):  # SQLite would blame the disk.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    database = sqlite3.connect(path or "", timeout=0, isolation_level=None, check_same_thread=False)
    try:
        _prepare(database, schema, durable)
    except BaseException as fault:
        database.close()
        if path and _is_damage(fault):
            raise (Damaged if _was_once(schema, path) else Foreign)() from None
        raise
    return database


def _prepare(database: sqlite3.Connection, schema: Schema, durable: bool) -> None:
    def value(query: str) -> Any:
        return database.execute(query).fetchone()[0]

    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    database.execute("PRAGMA fullfsync = ON")  # On macOS, a plain sync stops at the disk's cache.
    database.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
    application, format = value("PRAGMA application_id"), value("PRAGMA user_version")
    if not (application or format or value("SELECT count(*) FROM sqlite_master")):
        database.execute("PRAGMA journal_mode = WAL")
        _create(database, schema)
        return
    if application != schema.application or not format:
        raise Damaged
    if format > schema.format:
        raise TooNew(format)
    if value("PRAGMA integrity_check(1)") != "ok" or not schema.is_sound(database):
        raise Damaged
    database.execute("PRAGMA journal_mode = WAL")
    database.execute(f"PRAGMA user_version = {format}")  # A write, to find out now if one works.


def _create(database: sqlite3.Connection, schema: Schema) -> None:
    with database:
        database.execute("BEGIN")
        database.execute(f"PRAGMA application_id = {schema.application}")
        database.execute(f"PRAGMA user_version = {schema.format}")
        for statement in schema.tables:
            database.execute(statement)


def _is_damage(fault: BaseException) -> bool:
    if isinstance(fault, sqlite3.Error):  # It has no code if Python could not decode a text.
        return getattr(fault, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF in _SIGNS_OF_DAMAGE
    return isinstance(fault, Damaged | UnicodeDecodeError)


def _was_once(schema: Schema, path: Path) -> bool:
    """Whether the first page shows one of the schema's tables, or has been wiped."""
    with path.open("rb") as file:
        first = file.read(_PAGE_SIZE)
    if first == bytes(_PAGE_SIZE):
        return True
    shown = sum(statement.encode() in first for statement in schema.tables)
    return 2 * shown >= len(schema.tables) and first[:1] in (b"S", b"\0")


def remove_database(path: Path) -> None:
    for file in (path, *_beside(path)):
        file.unlink(missing_ok=True)


def copy_database(path: Path, copy: Path) -> None:
    """With its log, which holds the latest transactions until the file is closed."""
    for file, target in zip((path, *_beside(path)), (copy, *_beside(copy)), strict=True):
        if file.is_file():
            shutil.copyfile(file, target)


def _beside(path: Path) -> list[Path]:
    return [path.with_name(f"{path.name}-{log}") for log in ("wal", "journal")]


def rescue(
    path: Path, schema: Schema, salvage: Callable[[sqlite3.Connection, sqlite3.Connection], None]
) -> Path:
    """Makes a damaged file again, from what `salvage` copies from the old database to the new.

    Gives the name under which the damaged file is kept. Raises `sqlite3.Error` or `OSError`.
    """
    path = path.resolve() if path.is_symlink() else path
    with TemporaryDirectory() as folder:
        old, new = Path(folder, "old"), Path(folder, "new")
        with closing(sqlite3.connect(new, isolation_level=None)) as fresh:
            _create(fresh, schema)
            copy_database(path, old)
            _give_first_page(old, new.read_bytes())
            with closing(sqlite3.connect(old)) as damaged, fresh:
                fresh.execute("BEGIN")
                salvage(damaged, fresh)
        names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
        aside = next(name for name in names if not name.exists())
        _copy_whole(path, aside, path)
        for log, target in zip(_beside(path), _beside(aside), strict=True):
            with suppress(FileNotFoundError):
                log.rename(target)
        _copy_whole(new, path, aside)
    return aside


def _copy_whole(source: Path, target: Path, like: Path) -> None:
    with replacing_bytes(target, like.stat().st_mode & 0o666) as draft, source.open("rb") as file:
        shutil.copyfileobj(file, draft)


def _give_first_page(path: Path, empty: bytes) -> None:
    """SQLite reads nothing without a sound first page. An empty file's says all that is needed."""
    page = bytearray(empty[:_PAGE_SIZE])
    page[_PAGE_COUNT] = bytes(4)
    with path.open("r+b") as file:
        file.write(page)
        file.truncate(max(len(empty), path.stat().st_size))


def readable_rows(database: sqlite3.Connection, table: str) -> Iterator[Row | None]:
    """A damaged table's rows in order, with `None` wherever some may be missing."""
    query = f"SELECT rowid, * FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT 1"
    after = failures = 0
    while failures < _LONGEST_GAP:
        try:
            row = database.execute(query, (after,)).fetchone()
        except (sqlite3.Error, UnicodeDecodeError):
            row = (after,)
        if row is None:
            return
        if row[0] > after:
            after, failures = row[0], 0
            yield row[1:]
        else:
            after, failures = after + 1, failures + 1
            yield None
