"""Makes argparse speak the current language, and lay out wide characters correctly."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ruleengine.i18n import msg_in

_OWN_WORDS = {
    "usage: ": msg_in("command line", "usage: "),
    "positional arguments": msg_in("command line", "positional arguments"),
    "options": msg_in("command line", "options"),
    "show this help message and exit": msg_in("command line", "show this help message and exit"),
    "%(prog)s: error: %(message)s\n": msg_in(
        "command line", "{command}: error: {message}", command="%(prog)s", message="%(message)s\n"
    ),
    "argument %(argument_name)s: %(message)s": msg_in(
        "command line",
        "argument {name}: {message}",
        name="%(argument_name)s",
        message="%(message)s",
    ),
    "unrecognized arguments: %s": msg_in(
        "command line", "unrecognized arguments: {arguments}", arguments="%s"
    ),
    "the following arguments are required: %s": msg_in(
        "command line", "the following arguments are required: {arguments}", arguments="%s"
    ),
    "not allowed with argument %s": msg_in(
        "command line", "not allowed with argument {name}", name="%s"
    ),
    "ignored explicit argument %r": msg_in(
        "command line", "ignored explicit argument {value}", value="%r"
    ),
    "expected one argument": msg_in("command line", "expected one argument"),
    "expected at least one argument": msg_in("command line", "expected at least one argument"),
    "ambiguous option: %(option)s could match %(matches)s": msg_in(
        "command line",
        "ambiguous option: {flag} could match {flags}",
        flag="%(option)s",
        flags="%(matches)s",
    ),
    "invalid choice: %(value)r (choose from %(choices)s)": msg_in(
        "command line",
        "invalid choice: {value} (choose from {choices})",
        value="%(value)r",
        choices="%(choices)s",
    ),
}
"""By argparse's gettext id. Each gap is filled with the `%` field that argparse will fill."""

_PLACEHOLDERS = {
    message.english: message
    for message in (
        msg_in("placeholder in help", "ADDRESS"),
        msg_in("placeholder in help", "COMMAND"),
        msg_in("placeholder in help", "EARLIER"),
        msg_in("placeholder in help", "FILE"),
        msg_in("placeholder in help", "FOLDER"),
        msg_in("placeholder in help", "GAME"),
        msg_in("placeholder in help", "ID"),
        msg_in("placeholder in help", "MM"),
        msg_in("placeholder in help", "NAME"),
        msg_in("placeholder in help", "OPTION"),
        msg_in("placeholder in help", "PART"),
        msg_in("placeholder in help", "PERCENT"),
        msg_in("placeholder in help", "SIZE"),
        msg_in("placeholder in help", "TAG"),
        msg_in("placeholder in help", "TARGET"),
        msg_in("placeholder in help", "URL"),
        msg_in("placeholder in help", "VALUE"),
    )
}
_FILLER = "\0"


@contextmanager
def translating() -> Iterator[None]:
    """Gives argparse our catalogue in place of gettext's global one, which has no other hook."""
    names = vars(argparse)
    original, names["_"] = names["_"], lambda text: text and str(_OWN_WORDS.get(text, text))
    try:
        yield
    finally:
        names["_"] = original


def translate_placeholders(parser: argparse.ArgumentParser) -> None:
    """Translates each `metavar`, such as `GAME`. Call it once the parser has all its arguments."""
    for action in parser._actions:
        if isinstance(action.metavar, str):
            action.metavar = re.sub(
                "[A-Z]+", lambda word: str(_PLACEHOLDERS.get(word[0], word[0])), action.metavar
            )


class WideFormatter(argparse.HelpFormatter):
    """Help whose columns line up in Chinese.

    argparse measures with `len`, so each wide text is padded to its width with a filler, which is
    taken out of the finished help.
    """

    def format_help(self) -> str:
        return super().format_help().replace(_FILLER, "")

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        lead = str(_OWN_WORDS["usage: "]) if prefix is None else prefix
        super().add_usage(usage, actions, groups, _padded(lead))

    def _metavar_formatter(self, action: argparse.Action, default_metavar: str) -> Any:
        names = super()._metavar_formatter(action, default_metavar)
        return lambda count: tuple(map(_padded, names(count)))

    def _split_lines(self, text: str, width: int) -> list[str]:
        if text.isascii():
            return super()._split_lines(text, width)
        from ruleengine.i18n.width import wrap

        return wrap(text, width)

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))


def _padded(text: str) -> str:
    if text.isascii():
        return text
    from ruleengine.i18n.width import display_width

    return _FILLER * (display_width(text) - len(text)) + text
