"""A position that lets a pure routine read only what some seats can see."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any

from ruleengine.engine.state.guards import Guarded, GuardedZones
from ruleengine.engine.state.position import Position
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE


def censored(position: Position, viewers: int, is_open: Callable[[Family], bool]) -> Position:
    """`viewers` is a mask of seats. `is_open` judges the variables that views leave out.

    Reading anything else raises `Unseen`.
    """

    def hides_zone(zone: int) -> bool:
        return position.layout.zone_viewers[zone] & viewers != viewers

    def hides_piece(piece: int) -> bool:
        return hides_zone(position.where[piece])

    twin: Any = copy(position)
    twin.zones, twin.unsettled = GuardedZones(position.zones, hides_zone), {}
    twin.where = Guarded(position.where, hides_piece)
    twin.faces = Guarded(position.faces, hides_piece)
    twin.values = Guarded(
        position.values, lambda slot: hides_value(position, slot, viewers, is_open, hides_piece)
    )
    result: Position = twin
    return result


def hides_value(
    position: Position,
    slot: int,
    viewers: int,
    is_open: Callable[[Family], bool],
    hides_piece: Callable[[int], bool],
) -> bool:
    """A variable that holds a hidden piece is hidden too: it could follow one through a shuffle."""
    layout, knowledge = position.layout, position.knowledge
    family, held = layout.slot_family[slot], position.values[slot]
    if knowledge is not None:
        knowers = knowledge.secret_viewers.get(slot, layout.everyone)
    else:
        knowers = layout.viewers(family, slot)
    if knowers & viewers != viewers or (viewers and not family.shown and not is_open(family)):
        return True
    pieces = held if isinstance(held, tuple) else (held,)
    return family.type.base == "piece" and any(p != NONE and hides_piece(p) for p in pieces)
