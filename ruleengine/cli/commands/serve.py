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

from ruleengine.cli import streams
from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import note, note_language, seated
from ruleengine.diagnostics import DefinitionError, UsageError, printable
from ruleengine.i18n import msg, msg_in


def _port(text: str) -> int:
    if text.isascii() and text.isdigit() and int(text[:6]) < 2**16:
        return int(text)
    raise ArgumentTypeError(msg("expected a port from 0 to 65535, not {text!r}", text=text))


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 <= float(text) <= 60:
            return float(text)
    raise ArgumentTypeError(msg("expected seconds from 0 to 60, not {text!r}", text=text))


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help=help_text(GAME))
    add_common(parser)
    add(
        "--bots",
        metavar="B,...",
        help=help_text(
            msg("one for all seats, or one each; `human` is a person (you, then `hard` bots)")
        ),
    )
    add(
        "--port",
        type=_port,
        metavar="P",
        help=help_text(msg("the same as last time by default; 0 is any")),
    )
    add(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help=help_text(msg("where to listen; 0.0.0.0 lets other devices join (only this machine)")),
    )
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help=help_text(msg("also answer to this name, such as a proxy's (repeatable)")),
    )
    add(
        "--tables",
        type=Path,
        metavar="FOLDER",
        help=help_text(msg("keep the tables here (your data folder)")),
    )
    add(
        "--pace",
        type=_seconds,
        default=0.6,
        metavar="S",
        help=help_text(msg("seconds between bots' moves (0.6)")),
    )
    add("--no-browser", action="store_true", help=help_text(msg("do not open the host's page")))


def run(arguments: Namespace) -> int:
    from ruleengine.bots.lessons import check_bot
    from ruleengine.records import HUMAN, Record
    from ruleengine.web.last_run import last_run
    from ruleengine.web.refusals import report
    from ruleengine.web.server import ServerOptions, serve
    from ruleengine.web.tables.game_file import GameFile

    lang = arguments.lang and printable(arguments.lang)
    chosen = dict(arguments.set)
    command = [arguments.players, arguments.bots, chosen, arguments.seed]

    def last_good(path: Path, fault: DefinitionError) -> Record | None:
        """A fault with no place in the file is the flags', unless they worked last time."""
        last = last_run(path, arguments.tables)
        return last.record if last and (fault.diagnostics or last.command == command) else None

    game_file = GameFile(arguments.game, arguments.players, chosen, lang, last_good)
    if game_file.faults:
        report(*game_file.faults)
        note(msg("The tables are back under their last good rules, until the file is mended."))
    game = game_file.usual
    note_language(game.program, arguments.asked_lang)
    try:
        bots = [None if name == HUMAN else name for name in seated(arguments.bots, game)]
    except UsageError:  # The file's usual number of players may have changed.
        last = last_run(game_file.path, arguments.tables)
        if last is None or last.command != command:
            raise
        bots = last.bots
    for bot in filter(None, bots):
        check_bot(bot, game)
    options = ServerOptions(
        command=command,
        bots=bots,
        are_bots_named=arguments.bots is not None,
        seed=arguments.seed,
        host=arguments.host,
        port=arguments.port,
        allowed_hosts=arguments.allow_host,
        folder=arguments.tables,
        pace=arguments.pace,
    )
    with suppress(KeyboardInterrupt):
        serve(game_file, options, lambda links: _announce(links, game.title, arguments))
    note(msg("Stopped. The same command takes the games up again."))
    return 0


def _stop_if_unseen() -> None:
    """Nobody can reach a table without its links. `main` says why they were not printed."""
    if streams.failure_of(sys.stdout):
        raise SystemExit(0)


def _announce(links: dict[str, Any], title: str, arguments: Namespace) -> None:
    if arguments.json:
        print(json.dumps(links))
        _stop_if_unseen()
        return
    from rich.cells import cell_len, set_cell_size

    from ruleengine.program.ir.values import seat_letter

    rows = {msg("Host (keep this one)"): links["host"], msg("Shared screen"): links["screen"]}
    for seat, link in enumerate(links["seats"]):
        if link:
            rows[msg("Seat {seat}", seat=seat_letter(seat))] = link
    rows[msg_in("link", "Watch")] = links["watch"]
    width = max(cell_len(str(label)) for label in rows) + 2
    lines = (f"  {set_cell_size(str(label), width)}{address}" for label, address in rows.items())
    print(title, *lines, sep="\n")
    _stop_if_unseen()
    note(msg("Every move is kept in {folder}. Ctrl-C stops.", folder=links["folder"]))
    note(msg("The records of finished games go to {folder}.", folder=links["playtests"]))
    if sys.stdout.isatty() and sys.stdin and sys.stdin.isatty() and not arguments.no_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=(links["host"],), daemon=True).start()
