"""Help for a newcomer: the terminal's commands, the game's rulebook and its cards' texts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.menu import fold
from ruleengine.cli.terminal.screen import text
from ruleengine.engine import Faces, Game
from ruleengine.i18n import best_language, msg

if TYPE_CHECKING:
    from ruleengine.rulebook import Book, Section

READING = ("help", "rules", "aid", "why", "cards")
"""The commands that the guide answers."""
_HELP = msg(
    "To answer, type the number or letter in front of an answer, or the answer itself.\n"
    "  why        the rule behind this question\n"
    "  aid        the rules on one screen\n"
    "  rules      the whole rulebook\n"
    "  cards      what each card does\n"
    "  help NAME  one card, or one section of the rulebook\n"
    "  table      the table again, with every pile in full\n"
    "  story      all that has happened\n"
    "  undo       take back the last move, if that gives nothing away\n"
    "  note TEXT  keep a note on this moment in the record\n"
    "  save FILE  save now, and from now on (FILE may be left out)\n"
    "  quit       save and stop\n"
    "If an answer has the name of a command, put / in front of the command."
)
_WIDEST = 100


class Card(NamedTuple):
    id: str
    label: str
    text: str
    values: str = ""
    """The printed columns that the text leaves out."""


class Guide:
    def __init__(self, game: Game, lang: str) -> None:
        self._game, self._lang = game, lang
        self.about = _about(game, lang)
        self.cards = list(_cards(game, lang))
        uses = Counter(name for table in game.program.tables for name in table.ids)
        self.texts = {card.id: card.text for card in self.cards if uses[card.id] == 1 and card.text}
        """By id, where that names one thing."""

    def answer(self, command: str, name: str, question: str | None, width: int) -> RenderableType:
        """What one of `READING` shows. `question` is the open one's id."""
        from ruleengine.rulebook import AID, book_lines, book_of, section_lines

        if command == "help" and not name:
            return text(_HELP)
        if (name or command == "cards") and (cards := self._draw(name)):
            return cards
        book, width = book_of(self._game, self._lang), min(width, _WIDEST)
        if name:
            sections = _titled(book, name)
            if not sections:
                return text(msg("Nothing called `{name}` has a text.", name=name))
        elif command == "why":
            sections = book.explaining(question)
        else:
            sections = book.with_inner(AID) if command == "aid" else []
        return text("\n".join(section_lines(sections, width) or book_lines(book, width)))

    def _draw(self, name: str) -> RenderableType | None:
        """A table of the cards whose name contains `name`, or None if there are none."""
        table = Table.grid(padding=(0, 2))
        for card in self.cards:
            if fold(name) in fold(card.label) or fold(name) == fold(card.id):
                told = filter(None, [text(card.text), text(card.values, "dim")])
                table.add_row(text(card.label, "bold"), Text("\n").join(told))
        return table if table.row_count else None


def _titled(book: Book, name: str) -> list[Section]:
    """The first section whose title contains `name`."""
    fits = (s.id for s in book.sections if fold(name) in fold(s.title) or fold(name) == fold(s.id))
    return book.with_inner(next(fits, None))


def _cards(game: Game, lang: str) -> Iterator[Card]:
    faces = Faces(game.program, lang)
    for index, table in enumerate(game.program.tables):
        for row, (name, told) in enumerate(zip(table.ids, table.descriptions, strict=True)):
            words = told.plain(lang) if told else ""
            values = " · ".join(map(str, faces.printed(index, row))) if table.pieces else ""
            if words or values:
                yield Card(name, table.labels[row].plain(lang), words, values)


def _about(game: Game, lang: str) -> str:
    about, own = game.rules.get("about", ""), game.program.languages[0]
    given = about if isinstance(about, dict) else {own: str(about)}
    versions = {own: given.get(own) or next(iter(given.values()))}
    for tag, known in (game.rules.get("translations") or {}).items():
        if versions[own] in known:
            versions[tag] = known[versions[own]]
    versions.update(given)
    return str(versions[best_language(lang, versions) or own]).strip()
