"""Whether two games, played by different rules, have the same things on the table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ruleengine.engine.carrying.names import copies_by_name, family_name
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.keys import face_key, spot_key, value_key
from ruleengine.engine.state.observations import describe, spot
from ruleengine.engine.state.position import Position
from ruleengine.program.ir.model import Family


class Comparison:
    """It looks at the zones and variables that both rules have, and at who knows what is in them.

    A piece that was added or taken out is no difference while it lies where it starts, or where
    nobody sees it. Nor is a value on a piece that is still as printed.
    """

    def __init__(self, old: Machine, new: Machine) -> None:
        counts = [
            {name: len(copies) for name, copies in copies_by_name(machine.program).items()}
            for machine in (old, new)
        ]
        recounted = {name for name, _ in counts[0].items() ^ counts[1].items()}
        self._old, self._new = _Reader(old, recounted), _Reader(new, recounted)

    def differ(self, was: Position, now: Position) -> bool:
        for seat in (None, *(now.forks or ())):
            old, new = (p if seat is None else p.thread(seat) for p in (was, now))
            for name, slots in self._new.zones.items():
                if name in self._old.zones:
                    olds = self._old.zones[name]
                    is_mixed = any(z in old.unsettled for z in olds) or any(
                        z in new.unsettled for z in slots
                    )
                    before = self._old.pieces(old, olds, is_mixed)
                    if _differ(before, self._new.pieces(new, slots, is_mixed)):
                        return True
            for name, slots in self._new.variables.items():
                if name in self._old.variables:
                    before = self._old.values(old, self._old.variables[name])
                    if _differ(before, self._new.values(new, slots)):
                        return True
        return False


def _differ(old: Iterator[Hashable], new: Iterator[Hashable]) -> bool:
    return Counter(old) != Counter(new)


class _Reader:
    """Reads the positions of one program by name. Copies of a piece have one name."""

    def __init__(self, machine: Machine, recounted: set[tuple[str, str]]) -> None:
        program, self._start = machine.program, machine.new_position(0, False)
        tables = (program.tables[table] for table in machine.layout.piece_table)
        self._faces = [(t.name, face_key(t, f)) for t, f in zip(tables, program.faces, strict=True)]
        self._recounted = {piece for piece, face in enumerate(self._faces) if face in recounted}
        self.zones, self.variables = self._named(program.zones), self._named(program.variables)

    def _named(self, families: Sequence[Family]) -> dict[Hashable, list[int]]:
        program = self._start.layout.program
        found: dict[Hashable, list[int]] = {}
        for family in families:
            for slot in family.slots if family.name else ():
                if family.owner(slot, "piece") not in self._recounted:
                    key = spot_key(program, spot(self._start, family, slot))
                    name = family_name(program, family), key
                    found.setdefault(name, []).append(slot)
        return found

    def pieces(self, position: Position, zones: list[int], is_mixed: bool) -> Iterator[Hashable]:
        """Each zone's faces and who knows each: in order, unless a shuffle has yet to decide it."""
        layout, knowledge = position.layout, position.knowledge
        assert knowledge is not None
        for zone in zones:
            faces = [
                (self._faces[piece], knowledge.knowers(piece), self._told(position, piece))
                for piece in position.zones[zone]
                if piece not in self._recounted
                or (layout.zone_viewers[zone] and zone != layout.program.homes[piece])
            ]
            yield tuple(sorted(faces) if is_mixed else faces)

    def _told(self, position: Position, piece: int) -> tuple[tuple[str, ...], ...]:
        """By seat, the faces that revealed facts rule out, among those that both rules share."""
        facts, layout = position.knowledge and position.knowledge.facts, position.layout
        stated = facts.stated_of(piece) if facts else ()
        kind = layout.program.tables[layout.piece_table[piece]].pieces if stated else ()
        names = {position.faces[p]: self._faces[p][1] for p in kind if p not in self._recounted}
        return tuple(
            tuple(sorted(name for face, name in names.items() if mask >> face & 1))
            for mask in stated
        )

    def values(self, position: Position, slots: list[int]) -> Iterator[Hashable]:
        layout, knowledge = position.layout, position.knowledge
        assert knowledge is not None
        for slot in slots:
            family, value = layout.slot_family[slot], position.values[slot]
            if family.is_on_pieces and value == self._start.values[slot]:
                yield None
            else:
                key = value_key(layout.program, family.type, describe(position, family.type, value))
                yield key, knowledge.secret_viewers.get(slot, layout.everyone)
