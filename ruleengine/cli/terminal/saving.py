"""Saving the record of a game in the terminal."""

from __future__ import annotations

import json
import tempfile
from itertools import count
from pathlib import Path

from ruleengine.i18n import msg
from ruleengine.records import Record, write_record
from ruleengine.shell import command_line


def save(record: Record, path: Path) -> None:
    """Replaces only a record or an empty file. Any other file raises `OSError`."""
    if path.exists() and not (path.is_file() and _is_replaceable(path.read_bytes())):
        raise FileExistsError(msg("it holds something that is not a record"))
    write_record(record, path)


def _is_replaceable(content: bytes) -> bool:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return not content
    return isinstance(data, dict) and {"rules", "answers"} <= data.keys()


def save_afresh(record: Record) -> Path:
    """Saves to a new file, and returns its path.

    The file goes in the current folder if possible, and otherwise in the temporary folder.
    """
    stem = "".join(c if c.isalnum() else "_" for c in record["game"])[:60]
    try:
        path = _claim(Path(), stem)
    except OSError:
        path = _claim(Path(tempfile.gettempdir()), stem)
    write_record(record, path)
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
