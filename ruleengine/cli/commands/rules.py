"""`rules`: the game as a readable sheet."""

from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import note_language, print_json
from ruleengine.diagnostics import printable
from ruleengine.i18n.width import display_width, wrap

if TYPE_CHECKING:
    from ruleengine.sheet import Item, Sheet

_WIDTH = 100
_NARROWEST_TEXT = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=help_text(GAME))
    add_common(parser, "players", "set", "json")


def run(arguments: Namespace) -> int:
    from ruleengine.definition import read_game
    from ruleengine.language import Compiler, with_cells
    from ruleengine.sheet import rules_sheet

    document = read_game(arguments.game)
    document, options = with_cells(document, arguments.players, dict(arguments.set))
    program = Compiler(document, arguments.players, options).program()
    note_language(program, arguments.asked_lang)
    sheet = rules_sheet(document, program, arguments.lang)
    if arguments.json:
        print_json(asdict(sheet))
    else:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _WIDTH
        print("\n".join(_Outline(min(width, _WIDTH)).lines(sheet)))
    return 0


class _Outline:
    """Plain text, wrapped by the width that its letters take on a screen."""

    def __init__(self, width: int) -> None:
        self._width = width

    def lines(self, sheet: Sheet) -> Iterator[str]:
        yield from _underlined(sheet.title, "=")
        if sheet.about:
            yield ""
            yield from self._wrapped(sheet.about, "")
        for section in sheet.sections:
            yield from ("", *_underlined(section.title, "-"), "")
            yield from self._items(section.items, "")

    def _items(self, items: Iterable[Item], indent: str) -> Iterator[str]:
        for item in items:
            sources = "".join(f" [{source}]" for source in (item.rule, item.place) if source)
            yield from self._wrapped(item.text + sources, f"{indent}- ")
            if item.about:
                yield from self._wrapped(item.about, f"{indent}  ")
            yield from self._items(item.items, f"{indent}  ")

    def _wrapped(self, text: str, lead: str) -> Iterator[str]:
        room = max(_NARROWEST_TEXT, self._width - len(lead))
        for number, line in enumerate(wrap(printable(text), room)):
            yield (" " * len(lead) if number else lead) + line


def _underlined(title: str, rule: str) -> tuple[str, str]:
    title = printable(" ".join(title.split()))
    return title, rule * display_width(title)
