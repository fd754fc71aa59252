"""Starts the server: its folder, its address and its first table."""

from __future__ import annotations

import asyncio
import gc
import ipaddress
import socket
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uvicorn

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.web.bots.pool import BotPool
from ruleengine.web.last_run import tables_file
from ruleengine.web.listening import Listener, run_loop
from ruleengine.web.refusals import Refusal
from ruleengine.web.routes.app import make_app
from ruleengine.web.routes.origin_check import OriginCheck
from ruleengine.web.tables import store
from ruleengine.web.tables.collecting import playtests_folder
from ruleengine.web.tables.game_file import GameFile
from ruleengine.web.tables.lobby import Lobby
from ruleengine.web.tables.session import TableSession

_USUAL_PORT = 8642
_LARGEST_FRAME = 2**20


@dataclass(frozen=True)
class ServerOptions:
    """What the command line asks for. `bots` and `seed` are for the first table."""

    command: object
    """The flags for the first table as they were typed, as JSON data. No default is filled in."""
    bots: Sequence[str | None]
    are_bots_named: bool
    seed: int | None
    host: str
    port: int | None
    allowed_hosts: Sequence[str]
    folder: Path | None
    pace: float


Announce = Callable[[dict[str, Any]], None]


def serve(game_file: GameFile, options: ServerOptions, announce: Announce) -> None:
    """Runs until Ctrl-C. Once the server listens, `announce` gets the first table's links."""
    with (
        closing(store.Store(tables_file(game_file.path, options.folder))) as saved,
        _listen(options.host, options.port, saved.notes.get("port", _USUAL_PORT)) as listener,
    ):
        sys.setswitchinterval(0.001)  # The store's thread must not wait long for the event loop.
        try:
            run_loop(_run(game_file, saved, listener, options, announce))
        except Refusal as refusal:
            raise UsageError(refusal.message) from None


def _listen(host: str, port: int | None, usual: int) -> socket.socket:
    """A listening socket. With no `port`, the `usual` one if it is free, so that old links work."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if port is None:
        with suppress(OSError, TypeError, UnicodeError):
            return Listener((host, usual), family)
    try:
        return Listener((host, port or 0), family)
    except (OSError, TypeError, UnicodeError) as fault:
        cause = fault.__context__ or fault  # `create_server` repeats the address in its own error.
        is_unknown = isinstance(cause, socket.gaierror | TypeError | UnicodeError)
        reason = msg("no address has that name") if is_unknown else reason_of(cause)
        raise UsageError(
            msg(
                "cannot listen on `{host}`, port {port}: {reason}",
                host=host,
                port=port or 0,
                reason=reason,
            )
        ) from None


def _origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _network_address(family: int) -> str | None:
    """An address of this machine that other devices can reach, preferring a home network's."""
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


async def _first_table(lobby: Lobby, options: ServerOptions) -> TableSession:
    """The same command goes back to its table, and other flags open another beside it."""
    game = lobby.game_file.usual
    changed = lobby.game_file.changed(game.options)
    flags = [list(options.bots), changed | game.cells, options.seed]
    earlier, number = lobby.store.notes.get("first", (None, None))
    # The first release's default opponent was `mcts`, and its tables are taken up too.
    released = [[bot and "mcts" for bot in options.bots], *flags[1:]]
    is_same = earlier == flags or (earlier == released and not options.are_bots_named)
    # What the flags come to depends on the file's defaults, which may have been edited.
    is_same = is_same or lobby.store.notes.get("command") == [options.command, number]
    if is_same and not lobby.settings[number].closed:
        with suppress(Refusal):
            table = await lobby.table(number)
            await lobby.store.write(store.put_note("command", [options.command, number]))
            return table
    table = await lobby.new_table([""] * len(options.bots), options.bots, changed, options.seed)
    await lobby.store.write(
        store.put_note("first", [flags, table.number]),
        store.put_note("command", [options.command, table.number]),
    )
    return table


async def _run(
    game_file: GameFile,
    saved: store.Store,
    listener: socket.socket,
    options: ServerOptions,
    announce: Announce,
) -> None:
    lobby = Lobby(game_file, saved, BotPool([bot for bot in options.bots if bot]), options.pace)
    bound, port = listener.getsockname()[:2]
    address, own = ipaddress.ip_address(bound), _origin(options.host, port)
    if address.is_unspecified:
        own = _origin("::1" if address.version == 6 else "127.0.0.1", port)
        found = _network_address(listener.family)
        lobby.origin = found and _origin(found, port)
    elif not address.is_loopback:
        lobby.origin = own
    config = uvicorn.Config(
        OriginCheck(
            make_app(lobby), [options.host, *options.allowed_hosts], not address.is_loopback
        ),
        lifespan="off",
        log_level="error",
        use_colors=False,  # The command lets no escape sequence through.
        access_log=False,  # It would hold the links.
        proxy_headers=False,
        server_header=False,
        ws_max_size=_LARGEST_FRAME,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=2,
    )
    config.load()
    following = asyncio.create_task(lobby.follow_file())
    try:
        await lobby.guard_saved_deals()
        settings = (await _first_table(lobby, options)).settings
        await saved.write(store.put_note("port", port))
        links, shared = settings.links(), lobby.origin or own
        seats = zip(links["seats"], settings.bots, strict=True)
        gc.freeze()
        announce(
            {
                "port": port,
                "folder": str(saved.path.parent),
                "playtests": str(playtests_folder(saved.path)),
                "host": own + links["host"],
                "screen": shared + links["screen"],
                "watch": shared + links["watch"],
                "seats": [None if bot else shared + seat for seat, bot in seats],
            }
        )
        await uvicorn.Server(config).serve([listener])
    finally:
        following.cancel()
        await lobby.close()
