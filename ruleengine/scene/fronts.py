"""What is on the front of a piece, for the page and for print alike."""

from __future__ import annotations

from typing import Any

from ruleengine.engine import Faces, Imprint
from ruleengine.engine.view import Face, PieceView
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, Value
from ruleengine.scene.boards.drawing import shapes_of, tables_of
from ruleengine.scene.boards.looks import look_of, pictured, spare_colour

Data = dict[str, Any]


class Fronts:
    """For one program in one language."""

    def __init__(self, program: Program, lang: str) -> None:
        self._program, self._hints, self._lang = program, program.hints, lang
        self.faces = Faces(program, lang)
        self.shapes = shapes_of(program, lang)
        self._places = tables_of(self.shapes)
        self._arts = [shape.art for shape in self.shapes.values() if shape.art]
        self._sizes: dict[int, str] = {}

    def front(self, piece: PieceView, face: Face) -> Data:
        hint = self._hints.rows.get((face.table, face.row), NO_HINT)
        faces, marks, show = self.faces, self.faces.marks(piece), piece.show and piece.show.text
        return {
            "face": f"{face.table}.{face.owner}.{face.id}",
            "label": face.label if hint.marks else show or face.label,
            "name": show or face.label,
            "text": face.text,
            "owner": face.owner,
            "remembered": False,
            "marks": {where: _mark(mark) for where, mark in marks.items()},
            "stats": [imprint(stat) for stat in faces.stats(piece)],
            "details": [imprint(detail) for detail in faces.details(piece)],
            "key": faces.show_key(face.table) if show and not marks else "",
            "changes": [
                {
                    "name": change.name.id,
                    "label": change.name.label,
                    "now": change.now.text,
                    "printed": change.printed.text,
                    "text": change.text,
                }
                for change in piece.changes
            ],
            "things": [],
            "colour": hint.colour,
            "symbols": list(hint.symbols),
            **pictured(hint.picture),
            **self._from_boards(face),
        }

    def shape(self, kind: int) -> str:
        """`card`, or `token` for a kind that is hinted so or is a player's own man on a board."""
        zones = (zone for zone in self._program.zones if zone.type.table == kind)
        is_placed = any(axis.type.table in self._places for zone in zones for axis in zone.axes)
        is_man = is_placed and self._program.tables[kind].owned and not self._is_tile(kind)
        return self._hints.tables.get(kind, NO_HINT).form or ("token" if is_man else "card")

    def size(self, kind: int) -> str:
        """The same for every piece of a kind, so that backs match faces and tell nothing."""
        if kind not in self._sizes:
            self._sizes[kind] = self._size(kind)
        return self._sizes[kind]

    def _size(self, kind: int) -> str:
        if self._is_tile(kind):
            return "tile"
        table = self._program.tables[kind]
        hosts = (
            next((axis.type.table for axis in family.axes if axis.type.base == "piece"), None)
            for family in self._program.zones
            if family.slots
        )
        rows = [self._hints.rows.get((kind, row), NO_HINT) for row in range(len(table.ids))]
        has_indices = all(len(hint.symbols) > 1 for hint in rows)  # As playing cards have.
        marks = self._hints.tables.get(kind, NO_HINT).marks
        has_stats = not marks and any(self._hints.untold[kind]) and not has_indices
        if any(table.descriptions) or table.show or kind in hosts or has_stats:
            return "large"
        if any(hint.picture for hint in rows) and not has_indices:
            return "medium"
        pairs = zip((label.plain(self._lang) for label in table.labels), rows, strict=True)
        is_brief = all(len(label) <= 3 or len(hint.symbols) > 1 for label, hint in pairs)
        return "small" if is_brief else "medium"

    def _is_tile(self, kind: int) -> bool:
        """Whether the kind of piece is drawn as tiles with sides."""
        return any(art.tiling.kind == kind and art.of(0) for art in self._arts)

    def _from_boards(self, face: Face) -> Data:
        """What a board adds to a piece: how a tile looks, and the places that its columns name."""
        tables = self._program.tables
        art = next((a.of(face.row) for a in self._arts if a.tiling.kind == face.table), None)
        names = [
            f"grid:{tables[column.type.table].name}/{tables[column.type.table].ids[row]}"
            for column in tables[face.table].columns.values()
            if column.type.base == "row" and column.type.table in self._places
            for row in _items(column.values[face.row])
            if row != NONE
        ]
        added: Data = {key: found for key, found in (("art", art), ("names", names)) if found}
        if not art and any(each.tiling.kind == face.table for each in self._arts):
            look = look_of(self._program, face.table, face.row)
            added.update(colour=look.colour or spare_colour(face.row), symbols=list(look.symbols))
        return added


def imprint(value: Imprint) -> Data:
    return {"label": value.label, "text": value.text}


def _mark(mark: Imprint) -> Data:
    """It names the `change` that it shows, if its value is not the printed one."""
    return {**imprint(mark), "colour": mark.colour, "change": mark.change and mark.change.name.id}


def _items(value: Value) -> tuple[int, ...]:
    return value if isinstance(value, tuple) else (value,)
