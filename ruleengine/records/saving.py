"""Saving a record under a name that may already hold another game."""

from __future__ import annotations

import hashlib
import json
from pathlib import Path

from ruleengine.destinations import holds_something, write_text
from ruleengine.files import is_stream
from ruleengine.i18n import msg
from ruleengine.records.writing import Record, record_text


class RecordSaver:
    """Saves one game again and again. It replaces its own saves, and keeps any other record."""

    def __init__(self, resumed: Path | None = None) -> None:
        self._own: set[bytes] = set()
        """The digest of each save, and of the file that the game was resumed from."""
        self._last: tuple[Path, bytes] | None = None
        if resumed and holds_something(resumed):
            self._own.add(_digest(resumed.read_bytes()))

    def save(self, record: Record, path: Path) -> Path | None:
        """Gives the new name of the record that was there, if that was another.

        Raises `OSError`, also for a file that holds something other than a record.
        """
        text = record_text(record)
        new = _digest(text.encode("utf-8", "backslashreplace"))
        if is_stream(path) and self._last == (path, new):
            return None
        old = path.read_bytes() if holds_something(path) else None
        is_another = old is not None and (held := _digest(old)) != new and held not in self._own
        if old and is_another and not _is_a_record(old):
            raise FileExistsError(msg("it holds something that is not a record"))
        self._own.add(new)  # First, since Ctrl-C may come just after the file is replaced.
        kept = write_text(path, lambda file: file.write(text), keep_old=is_another)
        self._last = path, new
        return kept


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _is_a_record(content: bytes) -> bool:
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        return False
    return isinstance(data, dict) and {"rules", "answers"} <= data.keys()
