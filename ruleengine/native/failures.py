"""Remembers for an hour what could not be compiled or loaded, since failing can be slow.

Each failure is a file in the cache folder, so other processes and later commands know of it too.
"""

from __future__ import annotations

import hashlib
import time
from contextlib import suppress
from pathlib import Path

from ruleengine.files import cache_folder, replacing

_SECONDS_KEPT = 3600
_PREFIX = "failed-build-"


def remember(attempt: object, reason: str) -> None:
    """`attempt` is plain data that holds everything on which the result depends."""
    with suppress(OSError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(_file(attempt)) as file:
            file.write(reason)


def recall(attempt: object) -> str | None:
    """Why the same attempt failed, if it did so lately."""
    with suppress(OSError):
        file = _file(attempt)
        if abs(time.time() - file.stat().st_mtime) < _SECONDS_KEPT:
            return file.read_text("utf-8", "replace")
        file.unlink()
    return None


def forget() -> None:
    with suppress(OSError):
        for file in cache_folder().glob(f"{_PREFIX}*"):
            file.unlink()


def _file(attempt: object) -> Path:
    return cache_folder() / (_PREFIX + hashlib.sha256(ascii(attempt).encode()).hexdigest()[:24])
