"""Gives each row, back, board and icon the picture that the game names for it.

Every fault here is a warning, since a game plays as well without its pictures.
"""

from __future__ import annotations

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from ruleengine.definition import ArtSource, PictureColumn
from ruleengine.diagnostics import DefinitionError, Place, closest, did_you_mean, suggestion
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    bare_name,
    entries_of,
    items_of,
    text_of,
)
from ruleengine.document.readers import entries, get
from ruleengine.i18n import joined, msg, problem
from ruleengine.language.declarations import designs, layout
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.art import ICON, Icon, PictureName
from ruleengine.program.ir.hints import NO_HINT, PICTURES, Hint, Hints

_BLANK = ("", "none", "-", "—", "无", "無")


def added(
    context: Context, hints: Hints, source: ArtSource, is_own: Callable[[Place], bool]
) -> Hints:
    """The hints, with their pictures and icons. An inherited entry may name what is gone."""
    if context.report.has_errors or not source.is_given:
        return hints
    reader = _Reader(context, hints, source)
    icons = dict(reader.icons())
    for (name, side), column in source.columns.items():
        context.symbols.used_texts.add(column.heading)
        if table := context.symbols.table_named.get(name):
            reader.column(table, side, column)
    for named, side_key, value in source.hints:
        reader.hint(named, side_key, value, is_own(side_key.place))
    reader.hand_down()
    reader.share_backs()
    for table, node in designs.designed_kinds(context, source, is_own):
        with context.report.recovering():
            reader.design(table, node, is_own)
    if icons:
        _check_texts(context, icons)
    return replace(hints, **reader.sections, pictures=reader.pictures, icons=icons)


def _is_blank(node: Node | None) -> bool:
    return isinstance(node, Scalar | None) and text_of(node).strip() in _BLANK


class _Reader:
    def __init__(self, context: Context, hints: Hints, source: ArtSource) -> None:
        self._context, self._source = context, source
        self.pictures: dict[str, PictureName] = {}
        self.sections: dict[str, Any] = {
            name: dict(getattr(hints, name)) for name in ("zones", "tables", "rows")
        }
        self._folders = list(dict.fromkeys(source.folders.values()))
        self._named = layout.subjects_by_name(context)

    def _key(self, node: Node | None, is_board: bool = False) -> str | None:
        """Notes the picture. Its key stays the same while other pictures come and go."""
        if node is None or _is_blank(node) or node.place.file not in self._source.folders:
            return None
        if not isinstance(node, Scalar):
            message = problem("bad-picture-name", "a picture is the name of one file")
            self._context.report.warn(node.place, message, msg("write it as `art/fox.png`"))
            return None
        folder, text = self._source.folders[node.place.file], node.text.strip()
        beside = os.path.realpath(os.path.dirname(node.place.file))
        identity = ascii((self._folders.index(folder), beside.removeprefix(folder), text))
        key = hashlib.sha256(identity.encode()).hexdigest()[:12]
        known = self.pictures.setdefault(key, PictureName(text, node.place, folder, beside))
        if is_board:
            self.pictures[key] = replace(known, is_board=True)
        return key

    def _set(self, section: str, where: object, side: str, key: str | None) -> None:
        hints: dict[object, Hint] = self.sections[section]
        if key or where in hints:
            change: dict[str, Any] = {side: key}
            hints[where] = replace(hints.get(where, NO_HINT), **change)

    def column(self, table: TableSymbol, side: str, column: PictureColumn) -> None:
        cells = dict(_cells(table, column))
        if side == "picture":
            for row, cell in cells.items():
                self._set("rows", (table.index, row), side, self._key(cell))
            return
        named = [cell for cell in cells.values() if not _is_blank(cell)]
        other = next((cell for cell in named if text_of(cell) != text_of(named[0])), None)
        if other is not None:
            self._refuse_back(other.place, table)
        elif named and table.is_kind:
            self._set("tables", table.index, side, self._key(named[0]))

    def _refuse_back(self, place: Place, table: TableSymbol) -> None:
        message = problem(
            "telling-back",
            "backs that differ would give a hidden `{kind}` away, so they are not used",
            kind=table.name,
        )
        hint = msg("give all its rows one back, or make a kind of piece for each back")
        self._context.report.warn(place, message, hint)

    def hint(self, name: Scalar, side: Scalar, value: Node, is_own: bool) -> None:
        context, column = self._context, self._source.columns.get((name.text, side.text))
        if column and column.heading == text_of(value):
            return
        subjects = self._named.get(bare_name(name.text), [])
        suited = [(s.section, s.key) for s in subjects if self._takes(s.section, s.key, side.text)]
        for section, where in suited:
            table = context.symbols.tables[where] if section == "tables" else None
            if table and side.text == "picture" and text_of(value) == "id":
                for row, word in enumerate(table.ids):
                    self._set("rows", (where, row), "picture", self._key(Scalar(word, value.place)))
            else:
                key = self._key(value, bool(table and layout.is_board(table)))
                self._set(section, where, side.text, key)
        if suited or not is_own or (not subjects and layout.may_be_absent(context, name.text)):
            return
        tables = [context.symbols.tables[s.key[0]] for s in subjects if s.section == "rows"]
        if kind := next((table for table in tables if table.is_kind), None):
            self._refuse_back(side.place, kind)
        elif subjects:
            message = problem(
                "unsuitable-layout",
                "`{told}` does not suit the {noun} `{name}`",
                told=side.text,
                noun=subjects[0].noun,
                name=name.text,
            )
            hint = msg(
                "a `picture` goes on a row, a table, a kind of piece or a board, and a `back` on a "
                "kind of piece or a zone"
            )
            context.report.warn(side.place, message, hint)
        else:
            message = problem(
                "unknown-layout-name",
                "the game has no zone, value, table, row or seat called `{name}`",
                name=name.text,
            )
            context.report.warn(name.place, message, suggestion(name.text, self._named))

    def _takes(self, section: str, where: Any, side: str) -> bool:
        if side == "picture":
            return section in ("tables", "rows")
        is_kind = section == "tables" and self._context.symbols.tables[where].is_kind
        return is_kind or section == "zones"

    def design(self, table: TableSymbol, node: Node, is_own: Callable[[Place], bool]) -> None:
        hint = self.sections["tables"].get(table.index, NO_HINT)
        size = designs.size_of(node)
        reader = designs.DesignReader(self._context, table, self._source, self._key, is_own)
        self.sections["tables"][table.index] = replace(
            hint, size=size, design=reader.design(node, size)
        )

    def hand_down(self) -> None:
        """A row with no picture takes that of a word in its columns, or else its table's."""
        context, own = self._context, dict(self.sections["rows"])
        for table in context.symbols.table_named.values():
            usual = self.sections["tables"].get(table.index, NO_HINT).picture
            for row in range(len(table.ids)):
                words = {key: layout.named_row(context, table, row, key) for key in table.headings}
                given = {key: own.get(where, NO_HINT).picture for key, where in words.items()}
                table.drawn.update(heading for heading, key in given.items() if key)
                keys = (own.get((table.index, row), NO_HINT).picture, *given.values())
                key = next(filter(None, keys), None if layout.is_board(table) else usual)
                self._set("rows", (table.index, row), "picture", key)

    def share_backs(self) -> None:
        """Where a kind's zones name only one back between them, that is the back of the kind."""
        backs: dict[int, set[str]] = {}
        for zone in self._context.program.zones:
            if back := self.sections["zones"].get((zone.name, zone.base), NO_HINT).back:
                backs.setdefault(zone.type.table, set()).add(back)
        for kind, (back, *others) in backs.items():
            if not others and not self.sections["tables"].get(kind, NO_HINT).back:
                self._set("tables", kind, "back", back)

    def icons(self) -> Iterator[tuple[str, Icon]]:
        """Each icon under its name, and under that name's translations."""
        for name, node in entries(self._source.icons):
            words = [
                word for (word,) in texts.word_label(self._context, name.text).versions.values()
            ]
            if not ICON.fullmatch(f"[{name.text}]"):
                message = problem("bad-icon", "an icon's name is one short word or a few")
                self._context.report.warn(name.place, message, msg("leave out the brackets"))
            elif icon := self._icon(name, node):
                yield from ((str(word), icon) for word in (name.text, *words))

    def _icon(self, name: Scalar, node: Node) -> Icon | None:
        given = get(node, "symbol") or get(node, "picture") if isinstance(node, Mapping) else node
        given = given if given is not None and text_of(given) else name
        text, colour = text_of(given), None
        if isinstance(written := get(node, "colour"), Scalar):
            try:
                colour = layout.colour_of(written)
            except DefinitionError as fault:
                first = fault.diagnostics[0]
                self._context.report.warn(first.place, first.message, first.hint)
        if text in PICTURES:
            return Icon(symbol=text, colour=colour)
        if "." in text:
            return Icon(picture=self._key(given))
        hint = did_you_mean(text, PICTURES) or msg(
            "write a file's name, such as `art/gold.png`, or one of: {names}",
            names=joined(PICTURES),
        )
        message = problem("bad-icon", "`{text}` is not a built-in picture or a file", text=text)
        self._context.report.warn(given.place, message, hint)
        return None


def _cells(table: TableSymbol, column: PictureColumn) -> Iterator[tuple[int, Node]]:
    """Each row's number and its cell. A later pair overrules an earlier one."""
    parts, numbers = column.table.entries, {word: row for row, word in enumerate(table.ids)}
    if default := entries_of(parts.get("fields")).get(column.heading):
        yield from ((row, default) for row in numbers.values())
    listed = items_of(parts.get("rows"))
    # The rows that `every` makes come before those that are written.
    for at, row in enumerate(
        (*listed, *items_of(parts.get("except"))), len(table.ids) - len(listed)
    ):
        cells = entries_of(row)
        number = numbers.get(text_of(cells["id"])) if "id" in cells else at
        if number is not None and column.heading in cells:
            yield number, cells[column.heading]


def _check_texts(context: Context, icons: dict[str, Icon]) -> None:
    """Warns of a word in brackets, in a row's text, that is nearly an icon."""
    cells = (row.cells.get("text") for table in context.symbols.tables for row in table.rows)
    seen = set(icons)
    for text in (each for cell in cells for each in entries_of(cell).values() or [cell]):
        for found in ICON.finditer(text_of(text)):
            if found[1] not in seen and isinstance(text, Scalar):
                seen.add(found[1])
                if near := closest(found[1], icons):
                    message = problem("unknown-icon", "there is no icon `{name}`", name=found[1])
                    hint = msg("did you mean `{name}`?", name=near)
                    context.report.warn(text.place_at(*found.span(1)), message, hint)
