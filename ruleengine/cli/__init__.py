"""The `ruleengine` command.

Exit status: 0 fine, 1 a faulty game or a failed check, 2 a wrong call.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from ruleengine import __version__
from ruleengine.cli.arguments import add_language, help_text
from ruleengine.cli.language import spoken_language, wanted_language
from ruleengine.cli.translated_argparse import WideFormatter, translate_placeholders, translating
from ruleengine.i18n import msg, speaking
from ruleengine.i18n.negotiation import chinese_script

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


def _preview(argv: Sequence[str]) -> tuple[str | None, str | None]:
    """The value of `--lang` and the command's name, both needed to build the real parser."""
    parser = argparse.ArgumentParser(add_help=False)
    parser.add_argument("--lang", nargs="?")
    known, rest = parser.parse_known_args(argv)
    return known.lang, rest[0] if rest else None


def build_parser(asked: str | None) -> argparse.ArgumentParser:
    """The parser, in the language being spoken. Only the command `asked` gets its flags."""
    about = str(msg("Check, play, simulate and verify tabletop games written in YAML."))
    parser = argparse.ArgumentParser(
        prog="ruleengine", description=about, formatter_class=WideFormatter
    )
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
            name, help=help_text(summary), description=description, formatter_class=WideFormatter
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    argv = sys.argv[1:] if argv is None else argv
    asked, command = _preview(argv)
    wanted = wanted_language(asked)
    with speaking(wanted):
        with translating():
            arguments = build_parser(command).parse_args(argv)
        try:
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
    from ruleengine.diagnostics import DefinitionError, UsageError, printable

    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except UsageError as fault:
        print(printable(f"ruleengine {arguments.command}: {fault}"), file=sys.stderr)
        return 2
    except DefinitionError as fault:
        from ruleengine.cli.common import note_cells_in_play

        print(fault, file=sys.stderr)
        note_cells_in_play(fault, getattr(arguments, "set", ()))
        return 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
