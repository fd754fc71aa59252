"""What is on one place of a board, in a few characters."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from ruleengine.cli.terminal.contents import Contents, Entry, is_empty
from ruleengine.cli.terminal.screen import seat_style, text
from ruleengine.engine.view import Face, VariableView, ZoneView
from ruleengine.i18n import msg, msg_in
from ruleengine.program.ir.values import seat_letter

_GLYPHS = {"king": "♚", "queen": "♛", "rook": "♜", "bishop": "♝", "knight": "♞", "pawn": "♟"}
"""The `PICTURES` that a terminal can print. As on the page, a word with that id needs no hint."""


class Marks:
    """For one board. It notes the words that it shortens, so that `key` can give them in full."""

    def __init__(self, contents: Contents, longest: int = 4) -> None:
        """A word is shortened if it is wider than `longest`."""
        self._contents, self._longest = contents, longest
        self._short: dict[str, str] = {}

    def of(self, entries: Sequence[Entry]) -> Text:
        """The owner's letter comes first, and the rest takes their colour."""
        held = [entry for entry in entries if not is_blank(entry)]
        owners = [seat for entry in held if (seat := _seat(entry)) is not None]
        parts = [part for entry in held if _seat(entry) is None for part in self._parts(entry)]
        mark = Text(" ").join(parts)
        if not owners:
            return mark
        gap = " " if mark.plain[:1].isascii() and mark.plain[:1].isalpha() else ""
        return Text.assemble(
            "".join(map(seat_letter, owners)), gap, mark, style=seat_style(owners[0])
        )

    def key(self) -> Iterator[Text]:
        if told := [f"{short} {word}" for word, short in self._short.items() if short != word]:
            meanings = str(msg_in("list", ", ")).join(told)
            yield text(msg("Key: {meanings}", meanings=meanings), "dim")

    def word(self, label: str) -> str:
        """Its shortest start that no earlier word has taken."""
        if label not in self._short:
            least = self._longest - 1
            starts = (label[:n].rstrip() for n in range(1, len(label)))
            free = (s for s in starts if cell_len(s) >= least and s not in self._short.values())
            is_long = cell_len(label) > self._longest
            self._short[label] = next(free, label) if is_long else label
        return self._short[label]

    def _row(self, table: int, row: int, label: str) -> str:
        id_ = self._contents.program.tables[table].ids[row]
        symbol = self._contents.letters(table, row) or _GLYPHS.get(id_)
        return self._short.setdefault(label, symbol) if symbol else self.word(label)

    def _parts(self, entry: Entry) -> Iterator[Text]:
        if isinstance(entry, ZoneView):
            yield from self._pieces(entry)
        elif (value := entry.value) is None:
            yield Text("?")
        elif value.data is True:
            yield text(self.word(entry.heading.label))
        elif value.type.base == "row" and isinstance(value.data, str):
            row = self._contents.program.tables[value.type.table].ids.index(value.data)
            yield text(self._row(value.type.table, row, value.text))
        else:
            yield text(value.text)

    def _pieces(self, zone: ZoneView) -> Iterator[Text]:
        for face, copies in Counter(piece.face for piece in zone.pieces).items():
            name, style = "?", ""
            if face is not None:
                name = self._row(face.table, face.row, face.label) if self._needs_name(face) else ""
                if face.owner is not None:
                    name, style = seat_letter(face.owner) + name, seat_style(face.owner)
            yield text(name + (f"×{copies}" if copies > 1 else ""), style)

    def _needs_name(self, face: Face) -> bool:
        """A player's letter is enough for the only piece of its kind."""
        return face.owner is None or len(self._contents.program.tables[face.table].ids) > 1


def is_blank(entry: Entry) -> bool:
    value = entry.value if isinstance(entry, VariableView) else None
    return is_empty(entry) or (value is not None and (value.type.base, value.data) == ("number", 0))


def _seat(entry: Entry) -> int | None:
    value = entry.value if isinstance(entry, VariableView) else None
    is_seat = value and value.type.base == "player" and isinstance(value.data, int)
    return value.data if value and is_seat else None
