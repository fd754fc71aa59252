"""Starts the server: its folder, its address and its first table."""

from __future__ import annotations

import asyncio
import gc
import hashlib
import ipaddress
import os
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import platformdirs
import uvicorn

from ruleengine.diagnostics import UsageError
from ruleengine.web import store
from ruleengine.web.app import make_app
from ruleengine.web.faults import Refusal
from ruleengine.web.guard import Guard
from ruleengine.web.room import Room
from ruleengine.web.rulebook import Rulebook
from ruleengine.web.table import Table
from ruleengine.web.thinkers import Thinkers

_USUAL_PORT = 8642
_LARGEST_FRAME = 2**20


@dataclass(frozen=True)
class Call:
    bots: Sequence[str | None]
    seed: int | None
    host: str
    port: int | None
    allowed_hosts: Sequence[str]
    folder: Path | None
    pace: float


Announce = Callable[[dict[str, Any]], None]


def serve(rulebook: Rulebook, call: Call, announce: Announce) -> None:
    """Runs until Ctrl-C. Once the server listens, `announce` gets the first table's links."""
    folder = call.folder or _usual_folder(rulebook.path)
    with (
        closing(store.Store(folder / f"{rulebook.document.name}.tables")) as saved,
        _listen(call.host, call.port, saved.notes.get("port", _USUAL_PORT)) as listener,
    ):
        sys.setswitchinterval(0.001)  # The store's thread must not wait long for the event loop.
        try:
            asyncio.run(_run(rulebook, saved, listener, call, announce))
        except Refusal as refusal:
            raise UsageError(refusal.message) from None


def _usual_folder(game: Path) -> Path:
    place = hashlib.sha256(os.fsencode(game.resolve())).hexdigest()[:12]
    return platformdirs.user_data_path("ruleengine", appauthor=False) / "tables" / place


def _listen(host: str, port: int | None, usual: int) -> socket.socket:
    """With no port given, the one in the links that were handed out, if it is free."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError, TypeError, UnicodeError):
            return socket.create_server((host, usual), family=family)
    try:
        return socket.create_server((host, port or 0), family=family)
    except (OSError, TypeError, UnicodeError) as fault:
        reason = str(getattr(fault, "strerror", None) or fault).partition(" (while")[0]
        raise UsageError(f"cannot listen on `{host}`, port {port or 0}: {reason}") from None


def _origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_address(family: int) -> str | None:
    """This machine's, on the kind of network that a home has if there is one."""
    import psutil

    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    addresses = [
        ipaddress.ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == family
    ]
    usable = [str(a) for a in addresses if not a.is_loopback and not a.is_link_local]
    return min(usable, key=lambda a: (not a.startswith("192.168."), a[:3] != "10."), default=None)


async def _first_table(room: Room, call: Call) -> Table:
    """The same command goes back to its table, and other flags open another beside it."""
    game = room.rulebook.usual
    options = room.rulebook.changed(game.options)
    flags = [list(call.bots), options, call.seed]
    earlier, number = room.store.notes.get("first", (None, None))
    if earlier == flags and not room.settings[number].closed:
        with suppress(Refusal):
            return await room.table(number)
    table = await room.new_table([""] * game.players, call.bots, options, call.seed)
    await room.store.write(store.put_note("first", [flags, table.number]))
    return table


async def _run(
    rulebook: Rulebook, saved: store.Store, listener: socket.socket, call: Call, announce: Announce
) -> None:
    room = Room(rulebook, saved, Thinkers([bot for bot in call.bots if bot]), call.pace)
    bound, port = listener.getsockname()[:2]
    address, own = ipaddress.ip_address(bound), _origin(call.host, port)
    if address.is_unspecified:
        own = _origin("::1" if address.version == 6 else "127.0.0.1", port)
        found = _network_address(listener.family)
        room.origin = found and _origin(found, port)
    elif not address.is_loopback:
        room.origin = own
    config = uvicorn.Config(
        Guard(make_app(room), [call.host, *call.allowed_hosts], not address.is_loopback),
        lifespan="off",
        log_level="error",
        access_log=False,  # It would hold the links.
        proxy_headers=False,
        server_header=False,
        ws_max_size=_LARGEST_FRAME,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    config.load()
    following = asyncio.create_task(room.follow_file())
    try:
        settings = (await _first_table(room, call)).settings
        await saved.write(store.put_note("port", port))
        links, shared = settings.links(), room.origin or own
        seats = zip(links["seats"], settings.bots, strict=True)
        gc.freeze()
        announce(
            {
                "port": port,
                "folder": str(saved.path.parent),
                "host": own + links["host"],
                "screen": shared + links["screen"],
                "watch": shared + links["watch"],
                "seats": [None if bot else shared + seat for seat, bot in seats],
            }
        )
        await uvicorn.Server(config).serve([listener])
    finally:
        following.cancel()
        await room.close()
