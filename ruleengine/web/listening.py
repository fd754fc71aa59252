"""The event loop and the listening socket, which need care on Windows.

Its usual loop stops listening for good if a connection is dropped just as it is accepted (CPython
issue 93821). So every system uses the selector loop. On Windows that one fails past 512 sockets.
"""

from __future__ import annotations

import asyncio
import socket
import sys
from collections.abc import Coroutine
from typing import Any

MOST_CONNECTIONS = 500 if sys.platform == "win32" else None


def run_loop(main: Coroutine[Any, Any, None]) -> None:
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(main)


class Listener(socket.socket):
    """Turns new connections away while `MOST_CONNECTIONS` are open."""

    def __init__(self, address: tuple[str, int], family: socket.AddressFamily) -> None:
        self._accepted: list[socket.socket] = []
        descriptor = socket.create_server(address, family=family).detach()
        super().__init__(family, socket.SOCK_STREAM, fileno=descriptor)

    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        if MOST_CONNECTIONS is not None:
            self._accepted = [each for each in self._accepted if each.fileno() != -1]
            if len(self._accepted) >= MOST_CONNECTIONS:
                connection.close()
                raise ConnectionAbortedError  # The loop carries on after this one.
            self._accepted.append(connection)
        return connection, address
