"""The flags that several commands share."""

from __future__ import annotations

import argparse
import re
from collections.abc import Callable
from typing import Any

from ruleengine.i18n import Message, msg

ENGINES = ("auto", "interpreter", "native")
GAME = msg("a game file, or the name of a bundled game")


def help_text(message: Message) -> str:
    """Words a flag's help for argparse, which takes only a string and gives `%` a meaning."""
    return str(message).replace("%", "%%")


def at_least(least: int) -> Callable[[str], int]:
    """An argparse `type` for whole numbers from `least` up."""

    def read(text: str) -> int:
        try:
            if (number := int(text)) >= least:
                return number
        except ValueError:
            pass
        raise argparse.ArgumentTypeError(
            msg("expected a whole number from {least} up, not {text!r}", least=least, text=text)
        )

    return read


def _whole_number(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise argparse.ArgumentTypeError(
            msg("expected a whole number, not {text!r}", text=text)
        ) from None


def setting(text: str) -> tuple[str, str]:
    """An argparse `type` that splits `OPTION=VALUE` or `ROW.COLUMN=VALUE`."""
    name, equals, value = re.sub("[=＝]", "=", text, count=1).partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(msg("expected OPTION=VALUE, not {text!r}", text=text))
    return name.strip(), value


_COMMON: dict[str, dict[str, Any]] = {
    "players": {"type": at_least(1), "metavar": "N", "help": msg("the number of players")},
    "set": {
        "type": setting,
        "action": "append",
        "default": [],
        "metavar": "OPTION=VALUE",
        "help": msg("change an option, or one cell as ROW.COLUMN=VALUE (repeatable)"),
    },
    "seed": {
        "type": _whole_number,
        "metavar": "S",
        "help": msg("fixes every shuffle, roll and bot"),
    },
    "json": {"action": "store_true", "help": msg("print the result as JSON")},
}


def add_common(parser: argparse.ArgumentParser, *flags: str) -> None:
    """Adds the named flags, or all of them."""
    for flag in flags or _COMMON:
        settings = {**_COMMON[flag], "help": help_text(_COMMON[flag]["help"])}
        parser.add_argument(f"--{flag}", **settings)


def add_language(parser: argparse.ArgumentParser) -> None:
    """Adds `--lang`. It has no default, so a command keeps a value given before its name."""
    about = msg("the language to speak, such as en, zh, zh-Hans or zh-Hant")
    parser.add_argument("--lang", metavar="TAG", default=argparse.SUPPRESS, help=help_text(about))
