"""Where a game is kept."""

from __future__ import annotations

import errno
import json
import os
import shlex
import subprocess
import tempfile
from itertools import count
from pathlib import Path

from ruleengine.records import Record, write_record


def save(record: Record, path: Path, occupied: str) -> None:
    """Replaces only a record or an empty file. Any other raises `OSError`, saying `occupied`."""
    if path.exists() and not (path.is_file() and _is_replaceable(path.read_bytes())):
        raise OSError(errno.EEXIST, occupied)
    write_record(record, path)


def _is_replaceable(content: bytes) -> bool:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return not content
    return isinstance(data, dict) and {"rules", "answers"} <= data.keys()


def save_afresh(record: Record) -> Path:
    """In a new file, here if possible and otherwise among the temporary files."""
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
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return join(["ruleengine", "play", "--resume", str(path)])
