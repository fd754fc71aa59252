"""The flags that several commands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from typing import Any

GAME_HELP = "a game file, or the name of a bundled game"
ENGINES = ("auto", "interpreter", "native")


def at_least(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            if (number := int(text)) >= least:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(f"expected a whole number from {least} up, not {text!r}")

    return read


def setting(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"expected OPTION=VALUE, not {text!r}")
    return name.strip(), value


_COMMON: dict[str, dict[str, Any]] = {
    "players": {"type": at_least(1), "metavar": "N", "help": "the number of players"},
    "set": {
        "type": setting,
        "action": "append",
        "default": [],
        "metavar": "OPTION=VALUE",
        "help": "change one of the game's options (repeatable)",
    },
    "seed": {"type": int, "metavar": "S", "help": "fixes every shuffle, roll and bot"},
    "lang": {"metavar": "TAG", "help": "a language of the game's, such as en or zh"},
    "json": {"action": "store_true", "help": "print the result as JSON"},
}


def add_common(parser: argparse.ArgumentParser, *flags: str) -> None:
    """Adds the named flags, or all of them."""
    for flag in flags or _COMMON:
        parser.add_argument(f"--{flag}", **_COMMON[flag])
