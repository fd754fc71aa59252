"""`rules`: the rulebook for players, or the exact rules as a sheet."""

from __future__ import annotations

import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from ruleengine.cli.arguments import GAME, add_common, help_text
from ruleengine.cli.common import note_language, print_json
from ruleengine.diagnostics import DefinitionError, printable
from ruleengine.i18n import msg
from ruleengine.i18n.width import wrap

if TYPE_CHECKING:
    from ruleengine.sheet import Item, Sheet

_WIDTH = 100
_NARROWEST_TEXT = 30


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help=help_text(GAME))
    add_common(parser, "players", "set", "json")
    parser.add_argument(
        "--technical",
        action="store_true",
        help=help_text(msg("print the exact rules, with their code, instead of the rulebook")),
    )


def run(arguments: Namespace) -> int:
    from msgspec import to_builtins

    from ruleengine.definition import read_game
    from ruleengine.language import Compiler, with_cells
    from ruleengine.rulebook import book_faults, book_lines, rulebook
    from ruleengine.sheet import rules_sheet

    document = read_game(arguments.game)
    document, options = with_cells(document, arguments.players, dict(arguments.set))
    compiler = Compiler(document, arguments.players, options)
    program = compiler.program()
    note_language(program, arguments.asked_lang)
    width = min(shutil.get_terminal_size().columns, _WIDTH) if sys.stdout.isatty() else _WIDTH
    if arguments.technical:
        sheet = rules_sheet(document, program, arguments.lang)
        if arguments.json:
            print_json(asdict(sheet))
        else:
            print("\n".join(_Outline(width).lines(sheet)))
        return 0
    if faults := [f for f in book_faults(document, [compiler]) if f.severity == "error"]:
        raise DefinitionError(*faults)
    book = rulebook(document, arguments.players, options, arguments.lang)
    if arguments.json:
        sheet = rules_sheet(document, program, arguments.lang)
        print_json(asdict(sheet) | {"rulebook": to_builtins(book)})
    else:
        print("\n".join(book_lines(book, width)))
    return 0


class _Outline:
    """Plain text, wrapped by the width that its letters take on a screen."""

    def __init__(self, width: int) -> None:
        self._width = width

    def lines(self, sheet: Sheet) -> Iterator[str]:
        from ruleengine.rulebook import underlined

        yield from underlined(sheet.title, "=")
        if sheet.about:
            yield ""
            yield from self._wrapped(sheet.about, "")
        for section in sheet.sections:
            yield from ("", *underlined(section.title, "-"), "")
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
