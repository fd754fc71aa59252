"""Saving the record of a game in the terminal."""

from __future__ import annotations

import tempfile
from itertools import count
from pathlib import Path

from ruleengine.records import Record
from ruleengine.records.saving import RecordSaver
from ruleengine.shell import command_line


def save_afresh(saver: RecordSaver, record: Record) -> Path:
    """Saves to a new file, and returns its path.

    The file goes in the current folder if possible, and otherwise in the temporary folder.
    """
    try:
        return _save_in(Path(), saver, record)
    except OSError as failure:
        try:
            return _save_in(Path(tempfile.gettempdir()), saver, record)
        except OSError:
            raise failure from None


def _save_in(folder: Path, saver: RecordSaver, record: Record) -> Path:
    path = _claim(folder, "".join(c if c.isalnum() else "_" for c in record["game"])[:60])
    try:
        saver.save(record, path)
    except BaseException:
        path.unlink()
        raise
    return path


def _claim(folder: Path, stem: str) -> Path:
    numbers = count(1)
    while True:
        path = folder / f"{stem}-{next(numbers)}.json"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path


def resume_command(path: Path) -> str:
    return command_line(["ruleengine", "play", "--resume", str(path)])
