"""Carries what is on the table: pieces, variables, and what each seat knows of them."""

from __future__ import annotations

from itertools import groupby

from ruleengine.engine.carrying.facts import carried_facts
from ruleengine.engine.carrying.names import Gone, Renumbering
from ruleengine.engine.carrying.refusal import CannotCarryOn
from ruleengine.engine.operations import table
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Draw, below, consult, stream_key
from ruleengine.engine.state.knowledge import Knowledge
from ruleengine.engine.state.position import Position
from ruleengine.i18n import problem
from ruleengine.program.ir.values import NONE, Value

ARRIVALS = "new pieces"
"""The stream of chance that says where in a shuffled pile a piece is put."""


class TableCarrier:
    """Every shuffle of the positions that it is given has been settled."""

    def __init__(self, old: Machine, new: Machine, names: Renumbering) -> None:
        self.machine, self.names = new, names
        self._old_start = old.new_position(0, False).values
        self._start: list[Value] = new.new_position(0, False).values

    def carried(self, was: Position) -> Position:
        """The table with the pieces that have a place to stay in. It has no stack and no log."""
        now, names = Position(self.machine.layout, 0, was.oracle), self.names
        now.seed, now.turns, now.rolls = was.seed, dict(was.turns), was.rolls
        now.answered, now.seat = was.answered, was.seat
        now.excused = frozenset(claim.text for claim in names.new.invariants)
        now.zones, now.where = [()] * len(now.zones), [NONE] * len(now.where)
        for old, zone in names.zones.items():
            now.zones[zone] = tuple(names.pieces[p] for p in was.zones[old] if p in names.pieces)
            for piece in now.zones[zone]:
                now.where[piece] = zone
        now.values = self._start[:]
        for old, slot in names.variables.items():
            now.values[slot] = self._value(was, old, slot)
        if was.seat is not None and names.new.acting_seat is not None:
            now.values[names.new.acting_seat] = was.seat + 1
        if was.stored is not None:
            kept = (slot for slot in was.stored if slot in names.variables)
            now.stored = {names.variables[slot]: was.stored[slot] for slot in kept}
        now.knowledge = self._knowledge(was)
        return now

    def _value(self, was: Position, slot: int, to: int) -> Value:
        old, new = was.layout.slot_family[slot], self.machine.layout.slot_family[to]
        value = was.values[slot]
        if not old.name and old.type.is_list:
            return self.names.handlers(value)
        if old.is_on_pieces and old.seen_by == "everyone" and value == self._old_start[slot]:
            return self._start[to]  # It is still as printed, so it follows the print.
        try:
            return self.names.value(value, old.type, new.type)
        except Gone:
            if new.type.optional:
                return NONE
        message = problem(
            "carry-variable-gone",
            "`{name}` holds something that the new rules do not allow in it",
            name=new.name,
        )
        raise CannotCarryOn(new.place, message)

    def _knowledge(self, was: Position) -> Knowledge:
        old, names, layout = was.knowledge, self.names, self.machine.layout
        assert old is not None
        new = Knowledge(len(layout.observers), len(layout.program.faces))
        new.last_pool, new.disclosures = old.last_pool[:], old.disclosures
        for pool, old_pool in zip(new.pools, old.pools, strict=True):
            for piece, now in names.pieces.items():
                pool[now] = old_pool[piece]
        new.on_show = {names.pieces[p]: to for p, to in old.on_show.items() if p in names.pieces}
        new.handpicked = frozenset(names.pieces[p] for p in old.handpicked if p in names.pieces)
        new.facts = old.facts and carried_facts(old.facts, was.layout, layout, names.pieces)
        for slot, viewers in old.secret_viewers.items():
            if (to := names.variables.get(slot)) is not None:
                family = layout.slot_family[to]
                if family.seen_by != "everyone":
                    new.secret_viewers[to] = viewers | layout.viewers(family, to)
        return new


def homeless(position: Position) -> list[int]:
    """The pieces of a carried table that are new, or whose zone has gone."""
    return [piece for piece, zone in enumerate(position.where) if zone == NONE]


def send_home(position: Position) -> None:
    """Puts each homeless piece where its kind starts, in the position and in its copies.

    It goes under the others, or into a pile that has been shuffled, at a place that chance picks.
    """
    layout = position.layout
    for piece in homeless(position):
        zone = layout.program.homes[piece]
        is_shuffled = not layout.zone_viewers[zone] and layout.zone_key[zone] in position.turns
        low, high = _unknown_stretch(position, zone) if is_shuffled else (0, 0)
        index = _drawn_place(position, zone, low, high) if is_shuffled else 0
        for copy in position.with_forks():
            assert copy.knowledge is not None
            pieces = copy.zones[zone]
            copy.zones[zone], copy.where[piece] = (*pieces[:index], piece, *pieces[index:]), zone
            for seat in layout.observers if low < high else ():
                copy.knowledge.mix(seat, (piece, *pieces[low:high]), copy.faces)


def _unknown_stretch(position: Position, zone: int) -> tuple[int, int]:
    """The longest run of pieces that no seat knows, so that whoever has looked is still right."""
    assert position.knowledge is not None
    pools = position.knowledge.pools[: position.layout.program.players]
    best, start = (0, 0), 0
    for is_unknown, run in groupby(position.zones[zone], lambda p: all(pool[p] for pool in pools)):
        end = start + len(list(run))
        if is_unknown and end - start > best[1] - best[0]:
            best = start, end
        start = end
    return best


def _drawn_place(position: Position, zone: int, low: int, high: int) -> int:
    """How many pieces are to lie under the new one. A record keeps this as a draw."""
    turn, bits = table.next_key(position, stream_key(ARRIVALS))
    draw, index = Draw(ARRIVALS, turn), low + below(bits, high - low + 1)
    if position.oracle is not None:
        places = [str(count) for count in range(len(position.zones[zone]) + 1)]
        index = consult(position.oracle, draw, places, index)
    position.record(events.Drawn(0, draw, str(index)))
    return index


def look_round(position: Position) -> None:
    """Each seat sees what lies in the zones that the new rules let it see."""
    assert position.knowledge is not None
    for pieces, viewers in zip(position.zones, position.layout.zone_viewers, strict=True):
        for seat, pool in enumerate(position.knowledge.pools):
            for piece in pieces if viewers >> seat & 1 else ():
                pool[piece] = 0
