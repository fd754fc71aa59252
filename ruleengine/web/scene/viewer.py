"""A view with the engine's own numbers added, which no scene may let out."""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

from ruleengine.engine import Wording
from ruleengine.engine.lowlevel import Machine, Position, Viewer, describe
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Family

Data = dict[str, Any]

_HEADINGS: WeakKeyDictionary[Machine, dict[tuple[str, int, int], Data]] = WeakKeyDictionary()
"""What never changes about a zone or a value, by language, family and slot."""


class LocatingViewer(Viewer):
    def __init__(self, machine: Machine, position: Position, wording: Wording) -> None:
        super().__init__(machine, position, wording)
        self._headings = _HEADINGS.setdefault(machine, {})
        self._plain: dict[tuple[int, int, bool], Data] = {}
        """Pieces with nothing on them, whose copies all look the same."""

    def entry(self, family: Family, slot: int) -> tuple[str, Data]:
        if known := self._headings.get(where := (self.wording.lang, id(family), slot)):
            return known["key"], dict(known)
        key, entry = super().entry(family, slot)
        bases = [axis.type.base for axis in family.axes]
        axes = zip(family.axes, family.coordinates(slot), strict=True)
        rows = [(axis.type.table, row) for axis, row in axes if axis.type.base == "row"]
        if bases.count("piece") == 1:  # Its host's face may change, so the key leaves that out.
            places = (entry["player"], *(at["id"] for at in entry["at"]))
            key = ":".join([family.name, *(str(place) for place in places if place is not None)])
        entry.update(
            family=family,
            slot=slot,
            key=key,
            title=" ".join([entry["label"], *(at["label"] for at in entry["at"])]),
            row=rows[0] if len(rows) == len(entry["at"]) == 1 else (-1, 0),
        )
        # A second piece or player would be named in it, and names change.
        if bases.count("piece") < 2 and bases.count("player") < 2:
            self._headings[where] = dict(entry)
        return key, entry

    def piece(self, piece: int, is_known: bool, is_visible: bool, depth: int) -> Data:
        layout, position, table = self.layout, self.position, self.layout.piece_table[piece]
        if copy := self._plain.get(look := (table, position.faces[piece], is_known)):
            return {**copy, "number": piece}
        entry, kind = (
            super().piece(piece, is_known, is_visible, depth),
            layout.program.tables[table],
        )
        entry["number"] = piece
        if not (kind.show or piece in layout.piece_slots or piece in layout.piece_zones):
            self._plain[look] = entry
        if "show" in entry:
            hint = self.layout.program.hints.rows.get((table, kind.ids.index(entry["id"])), NO_HINT)
            assert kind.show is not None
            frame, closures = [piece] + [0] * kind.show_locals, self.machine.shows(table)
            entry["shown"] = {
                n: (type_, describe(position, type_, closures[n](position, frame)))
                for n, type_ in enumerate(kind.show.types)
                if n in hint.marks.values()
            }
        return entry
