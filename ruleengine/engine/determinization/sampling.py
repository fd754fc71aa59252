"""Redraws all that one seat does not know.

The result depends on the seed and on what the seat knows, and on nothing else. It infers
nothing from how the others have played.
"""

from __future__ import annotations

from functools import partial

from ruleengine.engine.faults import Fault
from ruleengine.engine.runtime import operations as table
from ruleengine.engine.runtime import simultaneous as together
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.position import Position
from ruleengine.program import limits
from ruleengine.program.ir.values import Value

_ATTEMPTS = 200


def sample(machine: Machine, position: Position, seat: int, seed: int) -> Position:
    """Tries again while the redrawn secrets leave a waiting player with no answer."""
    stream = Stream(seed, "sample")
    for _ in range(_ATTEMPTS - 1):
        try:
            return _attempt(machine, position.clone(), seat, stream)
        except Fault:
            continue
    return _attempt(machine, position.clone(), seat, stream)


def _attempt(machine: Machine, position: Position, seat: int, stream: Stream) -> Position:
    own = position.thread(seat)
    others = [other for other in position.forks or () if other != seat]
    if position.forks:
        position.forks = {seat: own} if own is not position else {}
    copies = [position] if own is position else [position, own]
    replaced = _redraw_pieces(copies, seat, stream)
    if own.answers is not None and own.asked == seat:
        _keep_slots(machine, own, replaced)
    _redraw_values(copies, seat, stream)
    future = stream.bits()
    own_events = events.since(own.log, position.log)
    position.record(events.Sampled(0, seat))
    for copy in copies:
        copy.seed, copy.oracle, copy.turns, copy.log = future, None, {}, position.log
        copy.work, copy.answered = limits.WORK_BETWEEN_ANSWERS, 0
    for event in own_events:
        own.record(event)
    if position.forks is not None:
        together.start(machine, position, others)
        if not position.waiting():
            raise Fault(machine.instruction(position.pc).place, "nobody is left to answer")
    elif position.answers is not None and position.asked != seat:
        question = machine.questions[position.pc]
        position.answers = question.offer(position, position.frame, position.asked)
        if not position.answers:
            raise Fault(question.step.place, "no guess at the secrets lets this be answered")
    return position


def _redraw_pieces(copies: list[Position], seat: int, stream: Stream) -> dict[int, int]:
    """Gives, for each piece in another's hand, the piece that is now in its slot."""
    own = copies[-1]
    assert own.knowledge is not None
    layout, pool, faces = own.layout, own.knowledge.pools[seat], list(own.faces)
    for copy in copies:
        if len(copies) > 1:  # The copies must agree on where each piece is.
            knowledge, copy.knowledge, copy.oracle = copy.knowledge, None, None  # Logs no draws.
            for zone in list(copy.unsettled):
                table.settle(copy, zone)
            copy.knowledge = knowledge
        copy.unsettled = {}
    replaced: dict[int, int] = {}
    members: dict[int, list[int]] = {}
    for zone, pieces in enumerate(own.zones):
        viewers = layout.zone_viewers[zone]
        is_others_hand = viewers and not viewers >> seat & 1
        if is_others_hand:
            pieces = tuple(sorted(pieces, key=lambda p: (pool[p], 0 if pool[p] else faces[p])))
        for piece in pieces:
            if pool[piece]:
                members.setdefault(pool[piece], []).append(piece)
        if is_others_hand:
            order = list(pieces)
            stream.shuffle(order)
            replaced.update(zip(own.zones[zone], order, strict=True))
            for copy in copies:
                copy.zones[zone] = tuple(order)
    for pieces_in_pool in members.values():
        has_fields = not layout.piece_slots.keys().isdisjoint(pieces_in_pool)
        by_fields = sorted(pieces_in_pool, key=partial(_fields, own)) if has_fields else None
        drawn = sorted(by_fields or pieces_in_pool, key=faces.__getitem__)
        stream.shuffle(drawn)
        for piece, source in zip(pieces_in_pool, drawn, strict=True):
            faces[piece] = own.faces[source]
        # A piece's changing fields are as hidden as its face, and go with it.
        for copy in copies if has_fields else ():
            carried = [_fields(copy, source) for source in drawn]
            for piece, values in zip(pieces_in_pool, carried, strict=True):
                for slot, value in zip(layout.piece_slots.get(piece, ()), values, strict=True):
                    copy.values[slot] = value
    for copy in copies:
        copy.faces = tuple(faces)
    return replaced


def _fields(position: Position, piece: int) -> list[Value]:
    return [position.values[slot] for slot in position.layout.piece_slots.get(piece, ())]


def _keep_slots(machine: Machine, own: Position, replaced: dict[int, int]) -> None:
    """An answer that picks blindly from a reordered hand goes on naming the same slot."""
    step = machine.questions[own.pc].step
    if own.answers is None or step.look:
        return
    own.answers = [
        (
            number,
            *(
                replaced.get(value, value) if field.type.base == "piece" else value
                for field, value in zip(step.branches[number].fields, values, strict=True)
            ),
        )
        for number, *values in own.answers
    ]


def _redraw_values(copies: list[Position], seat: int, stream: Stream) -> None:
    own = copies[-1]
    assert own.knowledge is not None
    for slot, viewers in sorted(own.knowledge.secret_viewers.items()):
        if viewers >> seat & 1:
            continue
        family, old = own.layout.slot_family[slot], own.values[slot]
        choices = family.redraw
        if isinstance(old, tuple):
            new: int | tuple[int, ...] = tuple(choices[stream.below(len(choices))] for _ in old)
        else:
            new = choices[stream.below(len(choices))]
        for copy in copies:
            copy.values[slot] = new
