"""Components that are not pieces of the game, but stand for its variables."""

from __future__ import annotations

from math import ceil

from ruleengine.export.boards.sizing import MAN
from ruleengine.export.box.edition import Edition
from ruleengine.export.model import Component, Face, Size
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import seat_letter
from ruleengine.scene.boards.looks import Look, suggested

DISC = Size(MAN, MAN)
_SLACK = 1.25


def with_slack(seen: int, step: int = 5) -> int:
    """More than was seen, as a round number, so that a small change of rules leaves it alone."""
    return step * max(1, ceil(seen * _SLACK / step))


class Supplies:
    """Collects those of one edition."""

    def __init__(self, edition: Edition) -> None:
        self.edition = edition
        self.components: list[Component] = []
        self.groups: dict[str, str] = {}
        self.notes: list[str] = []
        self.served: set[int] = set()
        """The `base` of each variable that a component stands for."""

    def look(self, family: Family) -> Look:
        hint, usual = self.edition.hint(family), suggested(family.name)
        return Look(hint.colour or usual.colour, hint.symbols or usual.symbols)

    def front(
        self, label: str, look: Look, seat: int | None = None, number: int | None = None
    ) -> Face:
        corner = {"label": "", "text": str(number), "colour": None}
        return {
            "label": label,
            "text": "",
            "key": "",
            "colour": look.colour if seat is None else None,
            "symbols": list(look.symbols),
            "marks": {} if number is None else {"corner": corner},
            "stats": [],
            "kind": "",
            "size": "large",
            "seat": self.edition.seat(seat),
            "note": "",
            "picture": self.edition.pictures.digest(look.picture),
        }

    def add(
        self,
        family: Family,
        part: str,
        front: Face,
        copies: int,
        seat: int | None = None,
        size: Size = DISC,
        back: Face | None = None,
        optional: int = 0,
    ) -> None:
        """`part` tells apart the components of one variable, in the same way in every language."""
        edition, tables = self.edition, self.edition.program.tables
        owners = [
            tables[a.type.table].name if a.type.table >= 0 else a.type.base for a in family.axes
        ]
        group = f"({'.'.join([*owners, family.name])})"
        title, name = edition.words.name(family.name), front["label"]
        if corner := front["marks"].get("corner"):
            name = f"{name} {corner['text']}"
        if seat is not None:
            group += f".{seat_letter(seat)}"
            title, name = edition.of_seat(title, seat), edition.of_seat(name, seat)
        self.groups[group] = title
        self.served.add(family.base)
        self.components.append(
            Component(
                ".".join(filter(None, [group, part])),
                group,
                name,
                "",
                "token",
                "circle" if size.width == size.height else "rectangle",
                size,
                copies,
                front,
                back or self._back(family, front, seat),
                family.place,
                optional=optional,
            )
        )

    def _back(self, family: Family, front: Face, seat: int | None) -> Face:
        """That of a secret tells nothing of its value."""
        if family.seen_by != "everyone":
            look = self.look(family)
            return self.edition.back(family.name, look.colour, look.symbols, seat)
        back = self.edition.back(family.name, front["colour"], tuple(front["symbols"]), seat)
        return {**back, "label": front["label"]}
