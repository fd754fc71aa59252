"""Runs something again whenever one of the files that it read is saved."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path

PAUSE = 0.2
_Stamp = tuple[int, ...] | None


def _stamp(path: Path) -> _Stamp:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino


class Watched:
    """Paths are polled, which works on any drive and however an editor saves."""

    def __init__(self) -> None:
        self._read: dict[Path, _Stamp] = {}
        self._last_seen = self._read

    def remember(self, path: Path) -> None:
        """To be called just before the file is read."""
        self._read.setdefault(path, _stamp(path))

    def is_saved(self) -> bool:
        """A save can take several writes, so a change must have stood still since the last call."""
        before, self._last_seen = self._last_seen, {path: _stamp(path) for path in self._read}
        return self._read != self._last_seen == before


def watch(run: Callable[[Callable[[Path], None]], None]) -> None:
    """Calls `run` until Ctrl-C. It names each file to its argument just before reading it."""
    try:
        while True:
            watched = Watched()
            run(watched.remember)
            time.sleep(PAUSE)
            while not watched.is_saved():
                time.sleep(PAUSE)
    except KeyboardInterrupt:
        return
