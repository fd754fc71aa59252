"""The bookkeeping of `together`, in which several seats play at once.

Each seat runs in its own copy of the position, and the real one stays as it was on entry.
At the join, the real one takes on each seat's variables, and then repeats each seat's moves,
narration and deferred calls, in seat order. So the order in which answers arrive cannot matter.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ruleengine.engine.faults import Fault
from ruleengine.engine.operations import table
from ruleengine.engine.state import events
from ruleengine.engine.state.layout import NOBODY
from ruleengine.engine.state.position import WAIT, Frame, Position
from ruleengine.i18n import msg, problem
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import seat_letter


def join(position: Position, frame: Frame, pc: int) -> int:
    """Runs the `Join` at `pc`, and gives the next program counter.

    A deferred call returns to the same `Join`, which keeps what is left to do in `frame[-1]`.
    """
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
                table.store(position, slot, fork.values[slot], obvious, False)
        if position.knowledge is not None:
            position.knowledge.disclosures += 1
        frame[-1] = _in_order(position, forks)
    for done, (what, *details) in enumerate(frame[-1], 1):
        if what == "call":
            frame[-1] = frame[-1][done:]
            position.stack.append((pc, frame, None))
            position.frame = list(details[1])
            return int(details[0])
        _REPEAT[what](position, *details)
    frame[-1] = 0
    return pc + 1


def _in_order(position: Position, forks: Iterable[Position]) -> tuple[tuple[Any, ...], ...]:
    """What the seats have put off, with the calls of `afterwards` at the end."""
    effects: list[tuple[Any, ...]] = []
    last: list[tuple[Any, ...]] = []
    gifts: dict[int, tuple[int, ...]] = {}
    """By seat, the pieces that earlier seats have moved into its zones."""
    for fork in forks:
        received = gifts.get(fork.seat or 0)
        for what, *details in fork.put_off:
            if what == "last call":
                last.append(("call", *details))
            elif what == "move" and received:
                effects.append(("move past", received, *details))
            else:
                effects.append((what, *details))
            if what == "move" and (seat := position.layout.zone_owner[details[1]]) != fork.seat:
                gifts[seat] = (*gifts.get(seat, ()), details[0])
    return (*effects, *last)


def _move_past(position: Position, gifts: tuple[int, ...], piece: int, to: int, *how: Any) -> None:
    """A seat chose its move before the gifts came, so nobody mistakes the piece for one of them."""
    origin, zones = position.where[piece], position.zones
    pieces = zones[origin]
    if origin == to or not position.layout.zone_viewers[origin]:
        table.move(position, piece, to, *how)
        return
    zones[origin] = tuple(each for each in pieces if each == piece or each not in gifts)
    table.move(position, piece, to, *how)
    zones[origin] = tuple(each for each in pieces if each != piece)


def _holding_seat(position: Position, host: int) -> int:
    layout = position.layout
    kind = layout.program.tables[layout.piece_table[host]]
    if kind.owned:
        return position.faces[host] // len(kind.ids)
    return layout.zone_owner[position.where[host]]


def _require_own(position: Position, family: Family, owner: int, step: ins.Instruction) -> None:
    if (owner if owner >= NOBODY else _holding_seat(position, -2 - owner)) != position.seat:
        message = problem(
            "together-changes-another",
            "inside `together`, {seat} changes a `{name}` that is not their own",
            seat=seat_letter(position.seat or 0),
            name=family.name,
        )
        raise Fault(step.place, message, msg("do this after the `together`"))


def note_store(position: Position, slot: int, step: ins.Store) -> None:
    """Checks that a seat's copy may set the variable, and notes it for the join."""
    family = position.layout.slot_family[slot]
    if family.name and position.stored is not None:
        _require_own(position, family, position.layout.slot_owner[slot], step)
        position.stored[slot] = step.obvious and family.seen_by == "everyone"


def note_move(
    position: Position,
    piece: int,
    to: int,
    step: ins.Move,
    insertion: events.Insertion | None = None,
) -> None:
    """Checks that a seat's copy may make the move, and notes it for the join."""
    layout, origin = position.layout, position.where[piece]
    _require_own(position, layout.zone_family[origin], layout.zone_owner[origin], step)
    position.put_off += (("move", piece, to, step.bottom, step.with_the_rest, insertion),)


def record(position: Position, event: events.Event) -> None:
    """Logs the event now or, in a seat's copy, at the join."""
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


def look_through(
    position: Position, pieces: tuple[int, ...], seat: int, is_again: bool = False
) -> None:
    """Shows a seat the pieces that it is offered. Nobody else learns how many there are.

    If they are shown again, for a later pick of one set, the story does not repeat them.
    """
    table.show(position, pieces, 1 << seat, 0 if is_again else 1 << seat)
    if position.seat is not None:
        position.put_off += (("show", pieces, 1 << seat, 0),)


def disclose(position: Position, slot: int, viewers: int) -> None:
    """As `show`, for a secret variable."""
    everyone = position.layout.everyone
    if position.seat is None:
        table.disclose(position, slot, viewers, everyone)
    elif position.knowledge is not None:
        own = 1 << position.seat
        table.disclose(position, slot, viewers & own, own)
        position.put_off += (("disclose", slot, viewers, everyone & ~own),)


_REPEAT: dict[str, Callable[..., None]] = {
    "move": table.move,
    "move past": _move_past,
    "event": Position.record,
    "show": table.show,
    "disclose": table.disclose,
    "apply": lambda position, change, *details: change(position, *details),
}
