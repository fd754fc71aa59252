"""`serve`: the web table."""

from __future__ import annotations

import json
import sys
import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruleengine.cli.arguments import GAME_HELP, add_common
from ruleengine.cli.common import note, note_language, seated
from ruleengine.diagnostics import printable
from ruleengine.program.ir.values import seat_letter


def _port(text: str) -> int:
    if text.isascii() and text.isdigit() and int(text[:6]) < 2**16:
        return int(text)
    raise ArgumentTypeError(f"expected a port from 0 to 65535, not {text!r}")


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 60:
            return float(text)
    raise ArgumentTypeError(f"expected seconds from 0 to 60, not {text!r}")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=GAME_HELP)
    add_common(parser)
    add(
        "--bots",
        metavar="B,...",
        help="one for all seats, or one each; `human` is a person (you, then `mcts` bots)",
    )
    add("--port", type=_port, metavar="P", help="the same as last time by default; 0 is any")
    add(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="where to listen; 0.0.0.0 lets other devices join (only this machine)",
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this name, such as a proxy's (repeatable)",
    )
    add("--tables", type=Path, metavar="FOLDER", help="keep the tables here (your data folder)")
    add("--pace", type=_seconds, default=0.6, metavar="S", help="seconds between bots' moves (0.6)")
    add("--no-browser", action="store_true", help="do not open the host's page")


def run(arguments: Namespace) -> int:
    from ruleengine.bots import make_bot
    from ruleengine.records import HUMAN
    from ruleengine.web.rulebook import Rulebook
    from ruleengine.web.server import Call, serve

    rulebook = Rulebook(arguments.game, arguments.players, dict(arguments.set), arguments.lang)
    game = rulebook.usual
    note_language(game)
    bots = [None if name == HUMAN else name for name in seated(arguments.bots, game)]
    for bot in filter(None, bots):
        make_bot(bot, game)
    call = Call(
        bots=bots,
        seed=arguments.seed,
        host=arguments.host,
        port=arguments.port,
        allowed_hosts=arguments.allow_host,
        folder=arguments.tables,
        pace=arguments.pace,
    )
    with suppress(KeyboardInterrupt):
        serve(rulebook, call, lambda links: _announce(links, game.title, arguments))
    note("Stopped. The same command takes the games up again.")
    return 0


def _announce(links: dict[str, Any], title: str, arguments: Namespace) -> None:
    if arguments.json:
        print(json.dumps(links), flush=True)
        return
    rows = {"Host (keep this one)": links["host"], "Shared screen": links["screen"]}
    rows |= {f"Seat {seat_letter(n)}": seat for n, seat in enumerate(links["seats"]) if seat}
    rows["Watch"] = links["watch"]
    lines = (f"  {label:<22}{address}" for label, address in rows.items())
    print(printable(title), *lines, sep="\n", flush=True)
    note(f"Every move is kept in {links['folder']}. Ctrl-C stops.")
    if sys.stdout.isatty() and sys.stdin and sys.stdin.isatty() and not arguments.no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(links["host"],), daemon=True).start()
