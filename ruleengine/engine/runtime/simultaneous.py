"""Simultaneous play.

Each seat runs in its own copy of the position, and the real one stays as it was on entry.
At the join, the real one takes on each seat's variables, and then repeats each seat's moves,
narration and triggers, in seat order. So the order in which answers arrive cannot matter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from ruleengine.engine.faults import Fault
from ruleengine.engine.runtime import operations as table
from ruleengine.engine.state import events
from ruleengine.engine.state.layout import NOBODY
from ruleengine.engine.state.position import WAIT, Frame, Position
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import seat_letter

if TYPE_CHECKING:
    from ruleengine.engine.runtime.machine import Machine


def start(machine: Machine, position: Position, seats: Iterable[int]) -> None:
    """Runs a copy for each seat up to its first question. The position is at the join."""
    kept, position.forks = position.forks or {}, None
    entry, slot = machine.forks[position.pc]
    forks = {}
    for seat in seats:
        fork = forks[seat] = position.clone()
        fork.seat, fork.stored, fork.frame[slot] = seat, {}, seat
        if position.knowledge is not None:
            fork.stored = dict.fromkeys(machine.secret_slots(entry - 1, seat), False)
        machine.run(fork, entry)
    position.forks = dict(sorted({**kept, **forks}.items()))


def join(position: Position, frame: Frame, pc: int) -> int:
    if position.seat is not None:
        position.pc = pc
        return WAIT
    if position.forks is not None:
        forks, position.forks, entry = position.forks.values(), None, position.log
        for fork in forks:
            for event in events.since(fork.log, entry):
                position.record(event)
        for fork in forks:
            for slot, obvious in sorted((fork.stored or {}).items()):
                table.store(position, slot, fork.values[slot], obvious)
        if position.knowledge is not None:
            position.knowledge.disclosures += 1
        frame[-1] = tuple(effect for fork in forks for effect in fork.put_off)
    for done, (what, *details) in enumerate(frame[-1], 1):
        if what == "call":
            frame[-1] = frame[-1][done:]
            position.stack.append((pc, frame, None))
            position.frame = list(details[1])
            return int(details[0])
        _REPEAT[what](position, *details)
    frame[-1] = 0
    return pc + 1


def _holder(position: Position, host: int) -> int:
    layout = position.layout
    kind = layout.program.tables[layout.piece_table[host]]
    if kind.owned:
        return position.faces[host] // len(kind.ids)
    return layout.zone_owner[position.where[host]]


def _claim(position: Position, family: Family, owner: int, step: ins.Instruction) -> None:
    if (owner if owner >= NOBODY else _holder(position, -2 - owner)) != position.seat:
        who = seat_letter(position.seat or 0)
        message = f"inside `together`, {who} changes a `{family.name}` that is not their own"
        raise Fault(step.place, message, "do this after the `together`")


def note_store(position: Position, slot: int, step: ins.Store) -> None:
    family = position.layout.slot_family[slot]
    if family.name and position.stored is not None:
        _claim(position, family, position.layout.slot_owner[slot], step)
        position.stored[slot] = step.obvious and family.seen_by == "everyone"


def note_move(position: Position, piece: int, to: int, step: ins.Move) -> None:
    layout = position.layout
    for zone in (position.where[piece], to):
        _claim(position, layout.zone_family[zone], layout.zone_owner[zone], step)
    position.put_off += (("move", piece, to, step.bottom, step.with_the_rest),)


def record(position: Position, event: events.Event) -> None:
    if position.seat is None:
        position.record(event)
    else:
        position.put_off += (("event", event),)


def show(position: Position, pieces: tuple[int, ...], viewers: int, unnoticed: bool) -> None:
    """A seat sees at once what its own steps show it. The others wait for the join."""
    audience = viewers if unnoticed else position.layout.everyone
    if position.seat is None:
        table.show(position, pieces, viewers, audience)
    elif position.knowledge is not None:
        own = 1 << position.seat
        table.show(position, pieces, viewers & own, viewers & own)
        position.put_off += (("show", pieces, viewers, audience & ~(viewers & own)),)


def look_through(position: Position, pieces: tuple[int, ...], seat: int) -> None:
    """Shows a seat the pieces that it is offered. Nobody else learns how many there are."""
    table.show(position, pieces, 1 << seat, 1 << seat)
    if position.seat is not None:
        position.put_off += (("show", pieces, 1 << seat, 0),)


def disclose(position: Position, slot: int, viewers: int) -> None:
    everyone = position.layout.everyone
    if position.seat is None:
        table.disclose(position, slot, viewers, everyone)
    elif position.knowledge is not None:
        own = 1 << position.seat
        table.disclose(position, slot, viewers & own, own)
        position.put_off += (("disclose", slot, viewers, everyone & ~own),)


_REPEAT: dict[str, Callable[..., None]] = {
    "move": table.move,
    "event": Position.record,
    "show": table.show,
    "disclose": table.disclose,
}
