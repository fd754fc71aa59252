"""The order of another seat's hand is secret, so a determinization shuffles it."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.position import Answer, Position
from ruleengine.program.ir.instructions import Ask


def other_hands(position: Position, seat: int) -> dict[int, tuple[int, ...]]:
    """By zone, the others' hands, sorted by what the seat knows."""
    assert position.knowledge is not None
    pool, faces, zones = position.knowledge.pools[seat], position.faces, position.zones
    facts = position.knowledge.facts
    ruled_out, stated = facts.layers(seat) if facts else ({}, {})

    def known(piece: int) -> tuple[int, int, int]:
        if pool[piece]:
            return pool[piece], ruled_out.get(piece, 0), stated.get(piece, 0)
        return 0, faces[piece], 0

    return {
        zone: tuple(sorted(zones[zone], key=known))
        for zone in position.layout.hands
        if not position.layout.zone_viewers[zone] >> seat & 1
    }


def reorder(
    copies: Sequence[Position], hands: dict[int, tuple[int, ...]], stream: Stream
) -> dict[int, int]:
    """Shuffles each hand. Gives, for each piece in one, the piece that is now in its slot."""
    replaced: dict[int, int] = {}
    for zone, pieces in hands.items():
        order = list(pieces)
        stream.shuffle(order)
        replaced.update(zip(copies[-1].zones[zone], order, strict=True))
        for copy in copies:
            copy.zones[zone] = tuple(order)
    return replaced


def same_slots(step: Ask, answer: Answer, replaced: dict[int, int]) -> Answer:
    """An answer that picks blindly from a reordered hand goes on naming the same slot."""
    if step.look or not replaced:
        return answer
    pairs = zip(step.branches[answer[0]].fields, answer[1:], strict=True)
    return answer[0], *(replaced.get(v, v) if part.type.base == "piece" else v for part, v in pairs)
