"""Finds the records in the files and folders that a command names."""

from __future__ import annotations

import codecs
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ruleengine.diagnostics import DefinitionError, Place, UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.lab.playtests.games import Source
from ruleengine.lab.playtests.gathering import LeftOut, damaged
from ruleengine.records import parse_record, read_record

_TABLES = ".tables"
_PARTS_OF_TABLES = (".tables-wal", ".tables-shm")


def record_files(names: Sequence[str]) -> list[Path | LeftOut]:
    """Each file once, with those in folders at any depth. Raises `UsageError` for a wrong name."""
    found: dict[str, Path | LeftOut] = {}
    for name in names:
        if not os.path.exists(name):
            raise UsageError(msg("there is no file or folder `{path}`", path=name))
        for each in _inside(Path(name)):
            found.setdefault(os.path.realpath(each if isinstance(each, Path) else each.file), each)
    return list(found.values())


def _inside(path: Path) -> Iterator[Path | LeftOut]:
    if not os.path.isdir(path):
        yield path
        return
    faults: list[OSError] = []
    for folder, folders, files in os.walk(path, onerror=faults.append):
        for name in sorted(folders):
            if name.startswith(".") or os.path.islink(Path(folder, name)):
                folders.remove(name)
                reason = msg("it is a hidden or linked folder: name it to have it read")
                yield LeftOut(str(Path(folder, name)), "not_a_record", reason)
        folders.sort()
        yield from (
            Path(folder, name) for name in sorted(files) if not name.endswith(_PARTS_OF_TABLES)
        )
    for fault in faults:
        reason = msg("cannot read `{path}`: {reason}", path=fault.filename, reason=reason_of(fault))
        yield LeftOut(fault.filename, "damaged", reason)


def records_in(file: Path) -> Iterator[Source | LeftOut]:
    """The record in a file, or each game in a server's tables file."""
    try:
        if file.suffix == _TABLES:
            yield from _tables(file)
        elif file.suffix.lower() == ".json" or _starts_as_json(file):
            yield Source(str(file), read_record(file), saved=file.stat().st_mtime)
        else:
            yield LeftOut(str(file), "not_a_record", msg("this is not a record of a game"))
    except DefinitionError as fault:
        yield damaged(str(file), fault)


def _tables(file: Path) -> Iterator[Source | LeftOut]:
    from ruleengine.web.tables.snapshot import saved_games

    for table, unchecked in saved_games(file):
        unchecked.pop("checksum", None)
        try:
            record = parse_record(json.dumps(unchecked).encode(), Place(str(file)))
        except DefinitionError as fault:
            yield damaged(str(file), fault, table)
        else:
            yield Source(str(file), record, table)


def _starts_as_json(file: Path) -> bool:
    """A record may have any name. A file that cannot be read is tried too, to learn why."""
    with suppress(OSError):
        if not file.is_file():
            return False
        with file.open("rb") as opened:
            return opened.read(64).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"{")
    return True


def recorded_name(files: Sequence[Path | LeftOut]) -> str | None:
    """The name of the game in the first record among the files."""
    found = (each for file in files if isinstance(file, Path) for each in records_in(file))
    return next((each.record["game"] for each in found if isinstance(each, Source)), None)
