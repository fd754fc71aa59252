"""Decides when each page is drawn again. Drawing is most of what a move costs."""

from __future__ import annotations

import asyncio

from ruleengine.web.routes.client import Client

_GAP = 0.001
"""Seconds between two pages, in which answers are taken and acknowledged."""


class RedrawQueue:
    """Draws out-of-date pages one at a time, in order. Several changes need only one drawing."""

    def __init__(self) -> None:
        self._stale: dict[Client, None] = {}
        self._is_busy = False

    def soon(self, client: Client) -> None:
        self._stale[client] = None
        self._schedule()

    def now(self, client: Client) -> None:
        """Draws the page at once, if it is in the queue."""
        if client in self._stale:
            del self._stale[client]
            client.show()

    def forget(self, client: Client) -> None:
        self._stale.pop(client, None)

    def _schedule(self) -> None:
        if self._stale and not self._is_busy:
            self._is_busy = True
            asyncio.get_running_loop().call_later(_GAP, self._draw_next)

    def _draw_next(self) -> None:
        try:
            if self._stale:
                self.now(next(iter(self._stale)))
        finally:
            self._is_busy = False
            self._schedule()
