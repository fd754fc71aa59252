"""What is printed on a piece: its front on the web table, and all that pointing at it would add."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from ruleengine.document.nodes import entries_of, plain, text_of
from ruleengine.engine import BLANK, PrintedPieces
from ruleengine.engine.view import PieceView
from ruleengine.export.box.edition import Edition
from ruleengine.export.model import Face
from ruleengine.language import TableSymbol
from ruleengine.program.ir.hints import COLOURS, NO_HINT
from ruleengine.program.ir.values import NONE

_KEPT = ("label", "text", "key", "symbols")
_CHINESE_COLOURS = "红紅 橙 黄黃 绿綠 青 蓝藍 紫 粉 棕褐 灰 黑 白"
_COLOUR_WORDS = COLOURS | {
    word + ending: colour
    for words, colour in zip(_CHINESE_COLOURS.split(), COLOURS.values(), strict=True)
    for word in words
    for ending in ("", "色")
}


class KindFronts:
    """The fronts of one kind of piece."""

    def __init__(self, edition: Edition, pieces: PrintedPieces, kind: TableSymbol) -> None:
        self._edition, self._pieces, self._kind = edition, pieces, kind
        self._table = edition.program.tables[kind.index]
        self._has_marks = bool(edition.program.hints.tables.get(kind.index, NO_HINT).marks)
        zones = (z for z in edition.program.zones if z.type.table == kind.index)
        self.hidden_zones = [z for z in zones if z.seen_by != "everyone" and not z.is_reserve]
        flags = pieces.flags(kind.index)
        self._turned = flags.pop() if len(flags) == 1 and not self.hidden_zones else None
        """The variable that says which side is up, for a kind that is printed on both."""
        self._sided = set() if self._turned is None else pieces.columns(kind.index)

    def sides(self, piece: int) -> list[Face]:
        """Its front, and a second one if the rules turn it over to show other values."""
        flags = [None] if self._turned is None else [None, self._turned]
        return [self._front(self._pieces.view(piece, flag)) for flag in flags]

    def _front(self, piece: PieceView) -> Face:
        edition, face = self._edition, piece.face
        assert face is not None
        if piece.show and not self._has_marks and BLANK in piece.show.values:
            piece = replace(piece, show=None)  # Its words make no sense round a blank.
        drawn = edition.fronts.front(piece, face)
        marks = {at: mark for at, mark in edition.fronts.faces.marks(piece).items() if mark.text}
        told = {mark.name for mark in marks.values()} | (self._sided if piece.show else set())
        if piece.show and drawn["label"] == piece.show.text:
            told.update(edition.program.hints.show_names[face.table])
            if face.label not in piece.show.text and self._has_own_name(face.row):
                drawn["text"] = "\n".join(filter(None, [piece.show.text, face.text]))
                drawn.update(label=face.label, key="")
        hint = edition.program.hints.rows.get((face.table, face.row), NO_HINT)
        is_small = edition.fronts.size(face.table) == "small"
        stats = {name: text for name, text in self._stats(face.row) if name not in told}
        return {
            **{key: drawn[key] for key in _KEPT},
            "colour": drawn["colour"]
            or (None if self._kind.owned else self._named_colour(face.row)),
            "marks": {
                at: {"label": mark.label, "text": mark.text, "colour": mark.colour}
                for at, mark in marks.items()
            },
            "stats": [{"label": edition.words.name(n), "text": text} for n, text in stats.items()],
            "kind": edition.words.name(self._kind.name),
            "size": "small" if is_small else "large",
            "picture": edition.pictures.digest(hint.picture),
            "seat": edition.seat(face.owner),
            "note": "",
        }

    def _named_colour(self, row: int) -> str | None:
        """A card whose cells name just one colour has it, even with no hint."""
        words = (text_of(cell).lower() for cell in self._kind.rows[row].cells.values())
        named = {_COLOUR_WORDS[word] for word in words if word in _COLOUR_WORDS}
        return named.pop() if len(named) == 1 else None

    def _has_own_name(self, row: int) -> bool:
        return "name" in self._kind.rows[row].cells

    def _stats(self, row: int) -> Iterator[tuple[str, str]]:
        """Each value that the rules read and that its name and its text leave out, by its name."""
        kind, faces = self._kind, self._edition.fronts.faces
        for each in (
            *faces.printed(kind.index, row),
            *faces.columns(kind.index, row, [*self._also(row)]),
        ):
            yield each.name, each.text
        cells = kind.rows[row].cells
        for name in kind.code:  # A formula's cell may be just a number, as `points: 3` is.
            text = text_of(cells.get(name))
            if text.lstrip("-").isdecimal() and not self._is_in_text(row, name):
                yield name, text

    def _also(self, row: int) -> Iterator[str]:
        """What the page leaves out: the columns of `every`, and cells that `fields` fills in."""
        kind = self._kind
        for name, column in self._table.columns.items():
            if name in self._axes:
                if self._has_namesakes:
                    yield name
            elif name in kind.defaults and name not in (*kind.rows[row].cells, "name", "text"):
                value = column.values[row]
                is_nothing = value in (NONE, ()) or (value == 0 and column.type.base != "row")
                if not is_nothing and not self._is_in_text(row, name):
                    yield name

    @cached_property
    def _axes(self) -> set[str]:
        return set(entries_of(entries_of(self._kind.node).get("every")))

    @cached_property
    def _has_namesakes(self) -> bool:
        """Whether two rows would look alike."""
        hints, lang = self._edition.program.hints.rows, self._edition.lang
        looks = Counter(
            (label.plain(lang), hints.get((self._kind.index, row), NO_HINT).symbols)
            for row, label in enumerate(self._table.labels)
        )
        return len(looks) < len(self._table.labels)

    def _is_in_text(self, row: int, column: str) -> bool:
        text = self._kind.rows[row].cells.get("text", self._kind.defaults.get("text"))
        return text is not None and bool(re.search(rf"\bthis\.{column}\b", str(plain(text))))
