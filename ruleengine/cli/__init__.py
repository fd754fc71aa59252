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
from ruleengine.diagnostics import DefinitionError, UsageError, printable

COMMANDS = {
    "list": "name the bundled games and variants",
    "new": "start a game, or a variant of one",
    "check": "find every fault in a game's files",
    "rules": "print a game as a rules sheet",
    "play": "play one game in the terminal",
    "serve": "open a table in the browser",
    "replay": "check a record, and narrate it",
    "simulate": "play many games between bots",
    "explore": "walk a small game's whole tree, exactly",
    "test": "run a game's scenarios",
    "verify": "search a game for a broken rule or a leaked secret",
    "report": "find out how balanced a game is",
    "compare": "say what changed from one variant to another",
    "sweep": "play every combination of some options",
    "tune": "search the options for targets, and write a variant",
}
"""Each has a module of its name in `commands`, with `add_arguments` and `run`."""


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    about = "Check, play, simulate and verify tabletop games written in YAML."
    parser = argparse.ArgumentParser(prog="ruleengine", description=about)
    parser.add_argument("--version", action="version", version=f"ruleengine {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if name in argv[:1]:  # Only its module is imported, so that `--help` is instant.
            module = import_module(f"ruleengine.cli.commands.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    return parser.parse_args(argv)


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Loading makes many objects and little garbage.
    atexit.register(gc.freeze)  # Looking for garbage on the way out only delays the prompt.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    arguments = _parse(sys.argv[1:] if argv is None else argv)
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except UsageError as fault:
        print(printable(f"ruleengine {arguments.command}: {fault}"), file=sys.stderr)
        return 2
    except DefinitionError as fault:
        print(fault, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status
