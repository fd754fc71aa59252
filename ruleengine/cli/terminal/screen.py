"""The screen and the keyboard. Text from a game is never markup, and cannot drive the terminal."""

from __future__ import annotations

import io
import sys

from rich.console import RenderableType
from rich.text import Text

from ruleengine.cli import streams
from ruleengine.cli.console import SafeConsole
from ruleengine.diagnostics import printable
from ruleengine.i18n import Message
from ruleengine.i18n.width import wrap

_LONGEST_LINE = 10_000
_ERASE_SCROLLBACK = "\x1b[3J"
_SEAT_COLOURS = ("red", "cyan", "green", "magenta", "yellow", "blue")


def text(words: Message | str, style: str = "") -> Text:
    return Text(printable(str(words)), style)


def seat_style(seat: int) -> str:
    return f"bold {_SEAT_COLOURS[seat % len(_SEAT_COLOURS)]}"


class Screen:
    def __init__(self) -> None:
        self.console = SafeConsole(sys.stdout, markup=False, emoji=False, highlight=False)
        self.is_typed = sys.stdin is not None and sys.stdin.isatty()

    def show(self, drawing: RenderableType) -> None:
        self.console.print(drawing)

    def say(self, words: Message | str = "", style: str = "") -> None:
        self.console.print(text(words, style), soft_wrap=not self.console.is_terminal)

    def tell(self, sentence: str) -> None:
        """Prints a line of the story. On a terminal, what wraps keeps the line's indent."""
        if not self.console.is_terminal:
            self.say(sentence)
            return
        indent = sentence.removesuffix(sentence.lstrip())
        for paragraph in printable(sentence).splitlines():
            for line in wrap(paragraph, max(self.console.width - len(indent), 2)):
                self.say(indent + line)

    def say_unbroken(self, words: Message) -> None:
        """Prints a line without wrapping it, so that it can be copied."""
        self.console.print(text(words), soft_wrap=True)

    def clear(self) -> None:
        if self.console.is_terminal and not self.console.is_dumb_terminal:
            self.console.clear()
            if not self.console.legacy_windows:
                self.console.file.write(_ERASE_SCROLLBACK)
        else:
            self.console.line(self.console.height if sys.stdout.isatty() else 1)

    def read(self, prompt: Text) -> str:
        """Reads a line, or raises `EOFError`.

        It keeps no line history, since one seat could find another's answers there.
        """
        self.console.print(prompt, end="")
        if streams.failure_of(sys.stdout):  # Nobody sees the question.
            raise EOFError
        line = sys.stdin.readline(_LONGEST_LINE) if sys.stdin else ""
        if not line or not self.is_typed:
            self.say(line.strip())
        if not line:
            raise EOFError
        return line.lstrip("\ufeff").strip()

    def accept_any_bytes(self) -> None:
        """Makes input UTF-8 if it is piped, and replaces invalid bytes. Call it before any read."""
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding=None if self.is_typed else "utf-8", errors="replace")
