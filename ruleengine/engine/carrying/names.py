"""What the numbers of one program are in another: rows, pieces, zones, variables and handlers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from ruleengine.engine.carrying.pairing import pair_triggers
from ruleengine.engine.state.keys import face_key
from ruleengine.engine.state.position import Position
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.values import NONE, Type, Value


class Gone(Exception):
    """The new rules have nothing that the value could stand for."""


class Renumbering:
    """From the position's program to a new one. Of several copies, the position says which stay."""

    def __init__(self, position: Position, new: Program) -> None:
        self.old, self.new = position.layout.program, new
        tables = {table.name: number for number, table in enumerate(new.tables)}
        self._rows: dict[int, dict[int, int]] = {}
        for number, table in enumerate(self.old.tables):
            ids = new.tables[tables[table.name]].ids if table.name in tables else ()
            rows = {id_: row for row, id_ in enumerate(ids)}
            self._rows[number] = {n: rows[id_] for n, id_ in enumerate(table.ids) if id_ in rows}
        self.pieces = _kept_pieces(position, new)
        self.zones = self._slots(self.old.zones, new.zones)
        self.variables = self._slots(self.old.variables, new.variables)

    def fits(self, old: Type, new: Type) -> bool:
        """Whether both types hold the same sort of thing."""
        if old.base == "unknown":
            return old.is_list == new.is_list
        return sort_of(self.old, old) == sort_of(self.new, new)

    def value(self, value: Value, old: Type, new: Type) -> Value:
        """What has gone is left out of a list. Otherwise it raises `Gone`."""
        if isinstance(value, tuple):
            kept = (self.item(item, old) for item in value if item != NONE or new.optional)
            return tuple(item for item in kept if item is not None)
        found = self.item(value, old)
        if found is None or (found == NONE and not new.optional):
            raise Gone
        return found

    def item(self, value: int, type_: Type) -> int | None:
        """None for one that has gone."""
        if value == NONE:
            return value
        match type_.base:
            case "row":
                return self._rows[type_.table].get(value)
            case "piece":
                return self.pieces.get(value) if value >= 0 else value  # A player, as a target.
            case "zone":
                return self.zones.get(value)
            case "text":
                return self._texts.get(value)
        return value

    def handler(self, code: int) -> int | None:
        """The code of a trigger on a piece, or of the game's own. None if either has gone."""
        if code == NONE:
            return code
        old = next(r.origin.trigger for r in self.old.routines if r.origin.trigger)
        piece, number = divmod(code, old.count)
        for routine in self.new.routines:
            trigger = routine.origin.trigger
            if trigger is not None and trigger.number == self.triggers.get(number):
                host = self.pieces.get(piece) if routine.origin.row else 0
                return None if host is None else host * trigger.count + trigger.number
        return None

    def handlers(self, codes: Sequence[int]) -> tuple[int, ...]:
        return tuple(code for code in map(self.handler, codes) if code is not None)

    @cached_property
    def triggers(self) -> dict[int, int]:
        return pair_triggers(self.old, self.new)

    @cached_property
    def _texts(self) -> dict[int, int]:
        """A cell's text is found by its row and column, and any other by its words."""
        worded = {text.parts(None): number for number, text in enumerate(self.new.texts)}
        texts = ((number, text.parts(None)) for number, text in enumerate(self.old.texts))
        found = {number: worded[words] for number, words in texts if words in worded}
        columns = {(t.name, name): c for t in self.new.tables for name, c in t.columns.items()}
        for number, table in enumerate(self.old.tables):
            for name, old in table.columns.items():
                new = columns.get((table.name, name))
                if new is not None and old.type.base == new.type.base == "text":
                    for row, now in self._rows[number].items():
                        was, is_ = old.values[row], new.values[now]
                        if isinstance(was, int) and isinstance(is_, int) and is_ != NONE:
                            found[was] = is_
        return found

    def _slots(self, olds: Sequence[Family], news: Sequence[Family]) -> dict[int, int]:
        """Of zones or variables. A zone must also hold the same kind of piece."""
        named = {family_name(self.new, family): family for family in news}
        found = {}
        for old in olds:
            if (new := named.get(family_name(self.old, old))) is None:
                continue
            slots: dict[tuple[int | None, ...], int] = {new.coordinates(s): s for s in new.slots}
            for slot in old.slots:
                pairs = zip(old.coordinates(slot), old.axes, strict=True)
                if (at := tuple(self.item(value, axis.type) for value, axis in pairs)) in slots:
                    found[slot] = slots[at]
        return found


def sort_of(program: Program, type_: Type) -> Hashable:
    """The type by name, whether or not it may be `none`."""
    if type_.is_amount:  # Its counts are in the order of its words.
        return program.tables[type_.counts].ids
    return type_.base, type_.is_list, program.tables[type_.table].name if type_.table >= 0 else ""


def family_name(program: Program, family: Family) -> Hashable:
    """The same for a zone or a variable in both programs, and for nothing else."""
    axes = tuple(sort_of(program, axis.type) for axis in family.axes)
    name = family.name or _role_in_a_tiling(program, family)
    return name, axes, sort_of(program, family.type)


def _role_in_a_tiling(program: Program, family: Family) -> str:
    """Several of these variables have the same shape, and no name."""
    for table in program.tables:
        if tiling := table.tiling:
            roles = {"number": tiling.number, "site": tiling.site}
            if growth := tiling.growth:
                roles |= {"count": growth.count, "x": growth.x, "y": growth.y}
            for role, variable in roles.items():
                if program.variables[variable].base == family.base:
                    return f"{program.tables[tiling.places].name} {role}"
    return ""


def copies_by_name(program: Program) -> dict[tuple[str, str], list[int]]:
    """The pieces of each face, by their kind and the face's key. Spares pair only with spares."""
    found = defaultdict(list)
    for table in program.tables:
        for piece in table.pieces:
            key = face_key(table, program.faces[piece])
            if piece not in table.printed:
                key += next(
                    zone.name for zone in program.zones if program.homes[piece] in zone.slots
                )
            found[table.name, key].append(piece)
    return found


def _kept_pieces(position: Position, new: Program) -> dict[int, int]:
    """Spare copies go from where they are least missed: their first zone, then hands last."""
    old, now = position.layout.program, copies_by_name(new)

    def claim_to_stay(piece: int) -> tuple[bool, int, int, int]:
        zone = position.where[piece]
        family = position.layout.zone_family[zone]
        seen_by = ("nobody", "everyone", "others", "owner").index(family.seen_by)
        return zone != old.homes[piece], seen_by, zone, position.zones[zone].index(piece)

    found: dict[int, int] = {}
    for name, copies in copies_by_name(old).items():
        if (spare := len(copies) - len(now.get(name, ()))) > 0:
            copies = sorted(sorted(copies, key=claim_to_stay)[spare:])
        found.update(zip(copies, now.get(name, ()), strict=False))
    return found
