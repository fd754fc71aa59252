"""Fills a designer's own design with the values of one front."""

from __future__ import annotations

from dataclasses import fields
from typing import Any

from ruleengine.diagnostics import Place
from ruleengine.export.box.edition import Edition
from ruleengine.export.model import Face
from ruleengine.i18n import joined
from ruleengine.language import TableSymbol
from ruleengine.program.ir.designs import OWN, SYMBOL, Box, Design
from ruleengine.program.ir.values import NONE

Data = dict[str, Any]


def places_of(kind: TableSymbol, row: int, design: Design | None) -> dict[str, Place]:
    """As `Component.places` has them."""
    written = {**kind.defaults, **kind.rows[row].cells}
    shown = ("text", *(design.cells if design else ()))
    fonts = design.fonts if design else {}
    return {name: written[name].place for name in shown if name in written} | {
        f"font: {font}": place for font, place in fonts.items()
    }


class Filling:
    def __init__(self, edition: Edition, kind: int, row: int, design: Design, front: Face) -> None:
        self._edition, self._design, self._front = edition, design, front
        self._columns, self._row = edition.program.tables[kind].columns, row

    def design(self) -> Data:
        design = self._design
        return {
            "colour": self._colour(design.colour),
            "background": self._picture(design.background),
            "boxes": [filled for box in design.boxes if (filled := self._box(box))],
        }

    def _box(self, box: Box) -> Data | None:
        """None if all that it has in braces is blank, so that no empty badge is printed."""
        values = [self._value(name) for name in box.shows]
        if values and not any(values):
            return None
        parts = box.text.parts(self._edition.lang) if box.text else ()
        symbols = [box.picture] if isinstance(box.picture, str) and box.picture != OWN else []
        picture = self._picture(box.picture)
        if box.picture == SYMBOL or (box.picture == OWN and picture is None):
            symbols = self._front["symbols"]
        return {
            **{field.name: getattr(box, field.name) for field in fields(box)},
            "text": "".join(part if isinstance(part, str) else values[part] for part in parts),
            "picture": picture,
            "symbols": symbols,
            "colour": self._colour(box.colour),
            "fill": self._colour(box.fill),
        }

    def _colour(self, colour: str | None) -> str | None:
        if colour != OWN:
            return colour
        own: str | None = self._front["colour"] or (self._front["seat"] or {}).get("colour")
        return own

    def _picture(self, given: str | tuple[str | None, ...] | None) -> str | None:
        if isinstance(given, tuple):
            return self._edition.pictures.digest(given[self._row])
        return self._front["picture"] if given == OWN else None

    def _value(self, name: str) -> str:
        front = self._front
        if name in self._design.cells:
            return self._cell(name)
        values = {at: mark["text"] for at, mark in front["marks"].items()}
        values.update(name=front["label"], text=front["text"])
        values.update(owner=front["seat"] and front["seat"]["letter"])
        return values.get(name) or ""

    def _cell(self, name: str) -> str:
        """As the rules read it if they do, since an option may set it. Otherwise as written."""
        lang, row = self._edition.lang, self._row
        if column := self._columns.get(name):
            value = column.values[row]
            if column.type.base == "bool" and not column.type.is_list:
                return self._edition.words.name(name) if value == 1 else ""
            is_nothing = column.type.is_amount and isinstance(value, tuple) and not any(value)
            if is_nothing or value in (NONE, ()):
                return ""
            return self._edition.fronts.faces.cell(column, row)
        cell = self._design.cells[name][row]
        items = [word.plain(lang) + (f" ×{n}" if n > 1 else "") for word, n in cell if n]
        return joined(items).text(lang)
