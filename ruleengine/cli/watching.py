"""Runs something again whenever one of the files that it read is saved."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path

_PAUSE = 0.2
_Stamp = tuple[int, ...] | None


def _stamp(path: Path) -> _Stamp:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


def watch(run: Callable[[Callable[[Path], None]], None]) -> None:
    """Calls `run` until Ctrl-C. It names each file to its argument just before reading it.

    Paths are polled, which works on any drive and however an editor saves.
    """
    stamps: dict[Path, _Stamp] = {}

    def remember(path: Path) -> None:
        stamps.setdefault(path, _stamp(path))

    try:
        while True:
            stamps.clear()
            run(remember)
            _wait_for_save(stamps)
    except KeyboardInterrupt:
        return


def _wait_for_save(stamps: dict[Path, _Stamp]) -> None:
    """A save can take several writes, so a change must also have stood still for a moment."""
    previous = stamps
    while True:
        time.sleep(_PAUSE)
        now = {path: _stamp(path) for path in stamps}
        if now != stamps and now == previous:
            return
        previous = now
