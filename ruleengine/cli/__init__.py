"""The `ruleengine` command.

Exit status: 0 fine, 1 a faulty game or a failed check, 2 a wrong call.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from ruleengine import __version__
from ruleengine.cli import streams
from ruleengine.cli.arguments import add_language, help_text
from ruleengine.cli.language import spoken_language, wanted_language
from ruleengine.cli.translated_argparse import WideFormatter, translate_placeholders, translating
from ruleengine.i18n import msg, reason_of, speaking
from ruleengine.i18n.negotiation import chinese_script
from ruleengine.programs import restrict_program_search

COMMANDS = {
    "list": msg("name the bundled games and variants"),
    "new": msg("start a game, or a variant of one"),
    "check": msg("find every fault in a game's files"),
    "rules": msg("print a game's rulebook"),
    "play": msg("play one game in the terminal"),
    "serve": msg("open a table in the browser"),
    "replay": msg("check a record, and narrate it"),
    "simulate": msg("play many games between bots"),
    "train": msg("let the bots learn a game ahead of time, or for longer"),
    "explore": msg("walk a small game's whole tree, exactly"),
    "test": msg("run a game's scenarios"),
    "verify": msg("search a game for a broken rule or a leaked secret"),
    "report": msg("find out how balanced a game is"),
    "compare": msg("say what changed from one variant to another"),
    "sweep": msg("play every combination of some options"),
    "tune": msg("search the options for targets, and write a variant"),
    "export": msg("make a game's components for printing, or for Tabletop Simulator"),
}
"""Each has a module of its name in `commands`, with `add_arguments` and `run`."""
_STOPPED = msg("Stopped.")
_OTHER_SCRIPT = msg("The game has its Chinese in only one script, so everything is shown in it.")
_LAYOUT: dict[str, Any] = {"formatter_class": WideFormatter}
if sys.version_info >= (3, 14):
    _LAYOUT["color"] = False  # `streams` lets no escape sequence through.


def _preview(argv: Sequence[str]) -> tuple[str | None, str | None]:
    """The value of `--lang` and the command's name, both needed to build the real parser."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--lang", nargs="?")
    known, rest = parser.parse_known_args(argv)
    return known.lang, rest[0] if rest else None


def build_parser(asked: str | None) -> argparse.ArgumentParser:
    """The parser, in the language being spoken. Only the command `asked` gets its flags."""
    about = str(msg("Check, play, simulate and verify tabletop games written in YAML."))
    parser = argparse.ArgumentParser(prog="ruleengine", description=about, **_LAYOUT)
    parser.add_argument(
        "--version",
        action="version",
        version=f"ruleengine {__version__}",
        help=help_text(msg("show the version number and exit")),
    )
    add_language(parser)
    parser.set_defaults(lang=None)
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        words = str(summary)
        description = str(msg("{sentence}.", sentence=words[:1].upper() + words[1:]))
        command = commands.add_parser(
            name, help=help_text(summary), description=description, **_LAYOUT
        )
        if name == asked:  # Only its module is imported, so that `--help` is instant.
            module = import_module(f"ruleengine.cli.commands.{name}")
            module.add_arguments(command)
            add_language(command)
            translate_placeholders(command)
            command.set_defaults(run=module.run)
    translate_placeholders(parser)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Loading makes many objects and little garbage.
    atexit.register(gc.freeze)  # Looking for garbage on the way out only delays the prompt.
    restrict_program_search()
    argv = sys.argv[1:] if argv is None else argv
    with streams.guarded():
        asked, command = _preview(argv)
        wanted = wanted_language(asked)
        with speaking(wanted):
            try:
                with translating():
                    arguments = build_parser(command).parse_args(argv)
                status = _run_in_language(arguments, asked, wanted)
            except SystemExit as stop:
                raise SystemExit(_flushed_status(stop.code)) from None
            return _flushed_status(status)


def _flushed_status(status: Any) -> int:
    """The exit status, which is not 0 if some of the output could not be written."""
    if failure := streams.lost_output(sys.stdout):
        message = msg("cannot write the output: {reason}", reason=reason_of(failure))
        print(f"ruleengine: {message}", file=sys.stderr)
    is_lost = streams.lost_output(sys.stderr) or failure
    return status or (2 if is_lost else 0)


def _run_in_language(arguments: argparse.Namespace, asked: str | None, wanted: str | None) -> int:
    try:
        from ruleengine.cli import wildcards

        if objection := wildcards.expand(arguments):
            print(f"ruleengine {arguments.command}: {objection}", file=sys.stderr)
            return 2
        # From here on, `lang` is what is spoken, and `asked_lang` is what was typed.
        arguments.asked_lang, arguments.lang = asked, spoken_language(wanted, arguments)
        with speaking(arguments.lang):
            if chinese_script(wanted) not in (None, arguments.lang):
                print(_OTHER_SCRIPT, file=sys.stderr)
            return _run(arguments)
    except KeyboardInterrupt:
        with speaking(arguments.lang):
            print(f"\n{_STOPPED}", file=sys.stderr)
        return 130


def _run(arguments: argparse.Namespace) -> int:
    """Runs the command, and turns what it raises into a message and an exit status."""
    from ruleengine.diagnostics import DefinitionError, UsageError

    try:
        status: int = arguments.run(arguments)
    except UsageError as fault:
        print(f"ruleengine {arguments.command}: {fault}", file=sys.stderr)
        return 2
    except DefinitionError as fault:
        from ruleengine.cli.common import note_cells_in_play

        print(fault, file=sys.stderr)
        note_cells_in_play(fault, getattr(arguments, "set", ()))
        return 1
    except OSError as failure:  # Such as a full disk under the temporary folder.
        where = f"{failure.filename}: " if failure.filename else ""
        print(f"ruleengine {arguments.command}: {where}{reason_of(failure)}", file=sys.stderr)
        return 2
    return status
