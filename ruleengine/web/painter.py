"""Decides when each page is drawn again. Drawing is most of what a move costs."""

from __future__ import annotations

import asyncio

from ruleengine.web.viewer import Viewer

_BREATH = 0.001
"""Seconds between two pages, in which answers are taken and acknowledged."""


class Painter:
    """Pages take turns, and one that falls several moves behind is drawn only once."""

    def __init__(self) -> None:
        self._stale: dict[Viewer, None] = {}
        self._is_busy = False

    def soon(self, viewer: Viewer) -> None:
        self._stale[viewer] = None
        self._go_on()

    def now(self, viewer: Viewer) -> None:
        """If it is waiting its turn."""
        if viewer in self._stale:
            del self._stale[viewer]
            viewer.show()

    def forget(self, viewer: Viewer) -> None:
        self._stale.pop(viewer, None)

    def _go_on(self) -> None:
        if self._stale and not self._is_busy:
            self._is_busy = True
            asyncio.get_running_loop().call_later(_BREATH, self._paint_one)

    def _paint_one(self) -> None:
        try:
            if self._stale:
                self.now(next(iter(self._stale)))
        finally:
            self._is_busy = False
            self._go_on()
