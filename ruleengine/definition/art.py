"""Takes the names of pictures, the icons and the designs out of a merged game. It opens no picture.

They are kept beside the rules and not in them, so they change no game, bot, study or record.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ruleengine.definition.mentions import Mentions
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_of,
    items_of,
    text_of,
)
from ruleengine.syntax import BUILT_IN_COLUMNS, TABLE_SECTIONS

ICONS, DESIGNS = "icons", "designs"
SIDES = ("picture", "back")
"""The hints in `layout` that name a picture."""

_ROW_LISTS = ("rows", "except")
# Kinds that cannot be shown are here too, so that the designer is told why.
PICTURE_NAME = re.compile(
    r'[^\n]*\.(png|jpe?g|jfif|webp|gif|bmp|tiff?|svg|psd|heic|avif|xcf)"?\s*', re.IGNORECASE
)
_FRONT = re.compile(r"picture|image|(?<![a-z])(art(work)?|img|photo)(?![a-z])|illustr|[图圖画畫]")
_BACK = re.compile(r"(?<![a-z])(card)?backs?(side)?(?![a-z])|[卡牌]背|背面")


class PictureColumn(NamedTuple):
    heading: str
    table: Mapping
    """The table as it was written, with this column in it."""


@dataclass(frozen=True)
class ArtSource:
    columns: dict[tuple[str, str], PictureColumn] = field(default_factory=dict)
    """By a table's name and one of `SIDES`."""
    hints: tuple[tuple[Scalar, Scalar, Node], ...] = ()
    """From `layout`: what is named, one of `SIDES`, and the name of a file or a column."""
    icons: Node | None = None
    folders: dict[str, str] = field(default_factory=dict)
    """For each file, as places call it: the folder of the game or variant that it belongs to."""
    designs: Node | None = None
    taken: tuple[Mapping, Mapping] | None = None
    """The game with its columns of pictures and without them, if it has any."""

    def put_back(self, rules: Mapping) -> Mapping | None:
        """The rules with their pictures. None if they had none, or have been changed since."""
        return self.taken[0] if self.taken and self.taken[1] is rules else None

    @property
    def is_given(self) -> bool:
        return bool(self.columns or self.hints or self.icons or self.designs)


def art_taken_from(game: Mapping, folders: dict[str, str]) -> tuple[Mapping, ArtSource]:
    """The game as it would be had nobody given it pictures or icons, and those."""
    taker = _Taker(game)
    rules = taker.rules()
    icons, designs = map(game.entries.get, (ICONS, DESIGNS))
    taken = (game, rules) if taker.columns else None
    return rules, ArtSource(taker.columns, taker.hints, icons, folders, designs, taken)


def cells_of(table: Node, heading: str) -> Iterator[Node]:
    """Each cell that is written in the column, and its default."""
    parts = entries_of(table)
    rows = [row for key in _ROW_LISTS for row in items_of(parts.get(key))]
    for row in (*rows, parts.get("fields")):
        if cell := entries_of(row).get(heading):
            yield cell


class _Taker:
    def __init__(self, game: Mapping) -> None:
        self._game = game
        layout = game.entries.get("layout")
        self._layout = layout if isinstance(layout, Mapping) else Mapping({}, game.place)
        self.hints = tuple(
            (self._layout.key(name), entry.key(side), entry.entries[side])
            for name, entry in self._layout.entries.items()
            for side in SIDES
            if isinstance(entry, Mapping) and side in entry.entries
        )
        self.columns: dict[tuple[str, str], PictureColumn] = {}

    def rules(self) -> Mapping:
        game = self._game
        if ICONS in game.entries or DESIGNS in game.entries:
            game = game.without(ICONS, DESIGNS)
        for section in TABLE_SECTIONS:
            for name, table in entries_of(game.entries.get(section)).items():
                if isinstance(table, Mapping) and (headings := self._spare_columns(name, table)):
                    tables = game.entries[section]
                    assert isinstance(tables, Mapping)
                    tables = tables.with_entry(tables.key(name), _without(table, headings))
                    game = game.with_entry(game.key(section), tables)
        if not self.hints:
            return game
        layout = self._layout
        for named, side, _ in self.hints:
            entry = layout.entries[named.text]
            assert isinstance(entry, Mapping)
            layout = _with_or_without(layout, named.text, entry.without(side.text))
        return _with_or_without(game, "layout", layout)

    def _spare_columns(self, name: str, table: Mapping) -> list[str]:
        """Notes the table's columns of pictures, and gives those that nothing else uses."""
        rows = [row for key in _ROW_LISTS for row in items_of(table.entries.get(key))]
        written = (key for row in (*rows, table.entries.get("fields")) for key in entries_of(row))
        headings = [key for key in dict.fromkeys(written) if key not in BUILT_IN_COLUMNS]
        asked = {
            side.text: text_of(value)
            for named, side, value in self.hints
            if named.text == name and text_of(value) in headings
        }
        found = _evident_columns(table, [key for key in headings if key not in asked.values()])
        found |= asked
        self.columns |= {(name, side): PictureColumn(key, table) for side, key in found.items()}
        return [key for key in found.values() if not self._is_used(key, table)]

    @cached_property
    def _mentions(self) -> Mentions:
        return Mentions([self._game])

    def _is_used(self, heading: str, table: Mapping) -> bool:
        """Whether a rule, a text or another hint may read it, so that it stays in the rules."""
        if heading in self._mentions.members or heading in entries_of(table.entries.get("every")):
            return True
        marks = (
            text_of(value)
            for entry in self._layout.entries.values()
            for key, value in entries_of(entry).items()
            if key not in SIDES
        )
        worded = (table.entries.get("label"), *cells_of(table, "name"), *cells_of(table, "text"))
        texts = (text_of(each) for text in worded for each in entries_of(text).values() or [text])
        in_braces = re.compile(rf"\{{[^{{}}]*(?<!\w){re.escape(heading)}(?!\w)")
        return heading in marks or any(map(in_braces.search, texts))


def _evident_columns(table: Mapping, headings: list[str]) -> dict[str, str]:
    """By side. Under a heading such as `image`, one file name is enough to tell."""
    found: dict[str, str] = {}
    for heading in sorted(headings, key=lambda key: not _FRONT.search(key.lower())):
        side = "back" if _BACK.search(heading.lower()) else "picture"
        texts = [text for cell in cells_of(table, heading) if (text := text_of(cell))]
        if side == "back" or _FRONT.search(heading.lower()):
            is_evident = any(PICTURE_NAME.fullmatch(text) or "://" in text for text in texts)
        else:
            is_evident = bool(texts) and all(map(PICTURE_NAME.fullmatch, texts))
        if is_evident and "(" not in heading:
            found.setdefault(side, heading)
    return found


def _with_or_without(outer: Mapping, key: str, inner: Mapping | Sequence) -> Mapping:
    is_empty = not (inner.entries if isinstance(inner, Mapping) else inner.items)
    return outer.without(key) if is_empty else outer.with_entry(outer.key(key), inner)


def _without(table: Mapping, headings: list[str]) -> Mapping:
    shared_keys: dict[int, dict[str, Scalar]] = {}

    def bare(row: Node) -> Node:
        if not isinstance(row, Mapping):
            return row
        # The rows of a card list share their keys, which also tell of the blank cells.
        if id(row.keys) not in shared_keys:
            shared_keys[id(row.keys)] = {k: v for k, v in row.keys.items() if k not in headings}
        cells = {key: cell for key, cell in row.entries.items() if key not in headings}
        return Mapping(cells, row.place, shared_keys[id(row.keys)])

    result = table
    for key in _ROW_LISTS:
        if isinstance(listed := table.entries.get(key), Sequence) and listed.items:
            rows = [bare(row) for row in listed.items]
            rows = [row for row in rows if key == "rows" or len(entries_of(row)) > 1]
            result = _with_or_without(result, key, Sequence(rows, listed.place))
    if isinstance(fields := table.entries.get("fields"), Mapping) and fields.entries:
        result = _with_or_without(result, "fields", fields.without(*headings))
    return result
