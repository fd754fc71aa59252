"""Decides which copies of a piece are one answer to a question."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from ruleengine.engine.faults import Fault
from ruleengine.engine.state.position import Position
from ruleengine.program.limits import WORK_BETWEEN_ANSWERS

CopyKeys = Callable[[int], Hashable]
"""Gives the values of a field's `copy_keys` for a piece."""


def is_visible(position: Position, piece: int, seat: int) -> bool:
    """Whether the piece lies in a zone that the seat sees."""
    return bool(position.layout.zone_viewers[position.where[piece]] >> seat & 1)


def identity(position: Position, piece: int, seat: int, look: bool) -> Hashable:
    """Equal for pieces that the seat sees to have the same face, zone and changing fields.

    With `look`, the seat sees every piece. A piece that has zones of its own equals no other.
    """
    layout = position.layout
    if piece in layout.piece_zones or not (look or is_visible(position, piece, seat)):
        return piece
    slots = layout.piece_slots.get(piece, ())
    fields = tuple(position.values[slot] for slot in slots)
    return position.faces[piece], position.where[piece], fields


def first_copies(
    position: Position, pieces: Sequence[int], seat: int, look: bool, keys: CopyKeys | None
) -> dict[int, int]:
    """For each piece, the first one in the list that is the same answer.

    Two pieces are the same answer if they have the same `identity` and the same `keys`. The keys
    are worked out only for a piece that shares its identity with another.
    """
    alike = {piece: identity(position, piece, seat, look) for piece in pieces}
    if keys is not None:
        copies = Counter(alike.values())
        for piece, same in alike.items():
            if copies[same] > 1:
                alike[piece] = same, _free_of_charge(position, keys, piece)
    first: dict[Hashable, int] = {}
    return {piece: first.setdefault(same, piece) for piece, same in alike.items()}


def _free_of_charge(position: Position, keys: CopyKeys, piece: int) -> Hashable:
    """The rules did not ask for the keys here, so they cost no work, and cannot end the game.

    Copies whose keys fail at the same place count as alike.
    """
    work, depth, position.work = position.work, position.depth, WORK_BETWEEN_ANSWERS
    try:
        return keys(piece)
    except Fault as fault:
        return fault.place
    finally:
        position.work, position.depth = work, depth
