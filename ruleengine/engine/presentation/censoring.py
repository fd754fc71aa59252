"""A position that lets a pure routine read only what some seats can see.

A routine that finishes on one has read nothing else, so its result tells those seats nothing new.
Nor does a refusal, since all that was read before it was theirs to see.
"""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from typing import Any, NoReturn

from ruleengine.engine.state.position import Position
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import NONE


class Unseen(Exception):
    """Something was read that the seats cannot see."""


def censored(position: Position, viewers: int, is_open: Callable[[Family], bool]) -> Position:
    """`viewers` is a mask of seats. `is_open` judges the variables that views leave out."""
    layout, knowledge = position.layout, position.knowledge

    def sees_zone(zone: int) -> bool:
        return layout.zone_viewers[zone] & viewers == viewers

    def seen(piece: int) -> int:
        if not sees_zone(position.where[piece]):
            raise Unseen
        return piece

    def contents(zone: int) -> object:
        pieces = position.zones[zone]
        return pieces if sees_zone(zone) or not pieces else _Backs(len(pieces))

    def value(slot: int) -> Any:
        family, found = layout.slot_family[slot], position.values[slot]
        if knowledge is not None:
            knowers = knowledge.secret_viewers.get(slot, layout.everyone)
        else:
            knowers = layout.viewers(family, slot)
        if knowers & viewers != viewers or (viewers and not family.shown and not is_open(family)):
            raise Unseen
        if family.type.base == "piece":
            for piece in found if isinstance(found, tuple) else (found,):
                if piece != NONE:
                    seen(piece)
        return found

    twin: Any = copy(position)
    twin.zones, twin.values, twin.unsettled = _Lookup(contents), _Lookup(value), {}
    twin.where = _Lookup(lambda piece: position.where[seen(piece)])
    twin.faces = _Lookup(lambda piece: position.faces[seen(piece)])
    result: Position = twin
    return result


class _Lookup:
    def __init__(self, read: Callable[[int], object]) -> None:
        self._read = read

    def __getitem__(self, index: int) -> object:
        return self._read(index)


class _Backs:
    """The pieces of a hidden zone, which can be counted and no more."""

    def __init__(self, count: int) -> None:
        self._count = count

    def __len__(self) -> int:
        return self._count

    def _refuse(self, *_: object) -> NoReturn:
        raise Unseen

    __getitem__ = __getattr__ = __add__ = __radd__ = __eq__ = __hash__ = _refuse
