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
    """Tells when any of a set of files has been saved.

    It polls each file's times, size and inode, which works on any drive and with any editor.
    """

    def __init__(self) -> None:
        self._read: dict[Path, _Stamp] = {}
        self._last_seen = self._read

    def remember(self, path: Path) -> None:
        """Starts watching a file. Call it before reading the file, so that no save is missed."""
        self._read.setdefault(path, _stamp(path))

    def stamp(self, path: Path) -> _Stamp:
        """What tells a file, as it was when remembered, from its other versions."""
        return self._read[path]

    def is_saved(self) -> bool:
        """Whether a file has changed since it was read, and none has changed since the last call.

        One save can take several writes, so a change counts only once it has settled.
        """
        before, self._last_seen = self._last_seen, {path: _stamp(path) for path in self._read}
        return self._read != self._last_seen == before


def watch(run: Callable[[Callable[[Path], None]], None]) -> None:
    """Calls `run` now and after each save, until Ctrl-C.

    `run` is given a function, which it must call with each file just before reading it.
    """
    try:
        while True:
            watched = Watched()
            run(watched.remember)
            time.sleep(PAUSE)
            while not watched.is_saved():
                time.sleep(PAUSE)
    except KeyboardInterrupt:
        return
