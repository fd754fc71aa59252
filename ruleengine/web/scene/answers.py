"""A seat's legal answers, each in parts that can be clicked one after another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

from ruleengine.engine import Wording
from ruleengine.engine.lowlevel import (
    Machine,
    Position,
    actions,
    describe,
    identity,
    is_visible,
    name_pieces,
    numbered,
)
from ruleengine.program.ir.instructions import Ask, Branch, Field

Data = dict[str, Any]
Targets = Mapping[tuple[object, ...], str]
"""The id of what is drawn for a piece, a zone, a cell, a column or one side of a piece."""


class Offer:
    """What the seat is being asked to choose from. It is empty if the seat is not asked."""

    def __init__(
        self, machine: Machine, position: Position, seat: int | None, wording: Wording
    ) -> None:
        self.position, self.wording = position, wording
        self.step: Ask | None = None
        self.chosen: list[tuple[Branch, list[tuple[Field, int]]]] = []
        if position.answers is not None and position.asked == seat:
            self.step = machine.questions[position.pc].step
            for number, *values in position.answers:
                branch = self.step.branches[number]
                self.chosen.append((branch, list(zip(branch.fields, values, strict=True))))
        self.looks = self.step is not None and self.step.look
        self.pieces: dict[int, Hashable] = {
            piece: identity(position, piece, position.asked, self.looks)
            for piece in self._values("piece")
        }
        """Each piece on offer. Those with equal values are one answer."""
        self.zones = {*self._values("zone"), *(position.where[piece] for piece in self.pieces)}

    def _values(self, base: str) -> list[int]:
        return [v for _, fields in self.chosen for field, v in fields if field.type.base == base]

    def answers(self, targets: Targets) -> list[Data]:
        if self.step is None:
            return []
        wording, labels = self.wording, self._labels()
        found = []
        named = actions(self.position, self.step, wording)
        for action, (branch, fields) in zip(named, self.chosen, strict=True):
            parts: list[Data] = []
            if branch.name:
                parts.append({"label": wording.word(branch.name), "target": None})
            for index, (field, value) in enumerate(fields):
                parts.append(
                    {
                        "label": labels[branch.name, field.name][value],
                        "target": self._target(field, value, fields[:index], targets),
                        "field": wording.word(field.name),
                        "text": self._text(field, value),
                    }
                )
            found.append({"key": action.key, "label": action.label, "parts": parts})
        return found

    def _labels(self) -> dict[tuple[str, str], dict[int, str]]:
        """For each branch's field, a label of its own for each value."""
        position, wording = self.position, self.wording
        pieces = name_pieces(position, list(self.pieces), self.looks, wording)
        found: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
        for branch, fields in self.chosen:
            for field, value in fields:
                if value not in (labels := found[branch.name, field.name]):
                    labels[value] = (
                        pieces[value][1]
                        if field.type.base == "piece"
                        else wording.label(field.type, describe(position, field.type, value))
                    )
        return {
            key: dict(zip(labels, numbered(list(labels.values()), "{} ({})"), strict=True))
            for key, labels in found.items()
        }

    def _text(self, field: Field, value: int) -> str:
        """What the row or the piece does, unless it is face down."""
        position = self.position
        if field.type.base == "piece" and (
            self.looks or is_visible(position, value, position.asked)
        ):
            value = position.faces[value]
        elif field.type.base != "row":
            return ""
        texts = self.wording.program.tables[field.type.table].descriptions
        text = texts[value % len(texts)]
        return text.plain(self.wording.lang) if text else ""

    def _target(
        self, field: Field, value: int, earlier: list[tuple[Field, int]], targets: Targets
    ) -> str | None:
        match field.type.base:
            case "player":
                return f"player:{value}"
            case "piece" | "zone":
                return targets.get((field.type.base, value))
            case "number" if field.name == "column":
                return targets.get(("column", value))
            case "row":
                # A side that is chosen for a piece is that side of whatever the piece stands on.
                hosts = [self._host(piece) for f, piece in earlier if f.type.base == "piece"]
                keys: list[tuple[object, ...]] = [
                    ("side", host, field.type.table, value) for host in hosts
                ]
                keys.append(("cell", field.type.table, value))
                return next((targets[key] for key in keys if key in targets), None)
        return None

    def _host(self, piece: int) -> int | None:
        zone = self.position.where[piece]
        return self.position.layout.zone_family[zone].owner(zone, "piece")
