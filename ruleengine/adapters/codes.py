"""One value of a view, as a fixed number of numbers."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ruleengine.engine.lowlevel import events, keys
from ruleengine.program.analysis.intervals import ANY, Interval, Intervals, Scope
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.model import Program, Table
from ruleengine.program.ir.values import Type, seat_letter

Numbers = NDArray[np.float32]
_WIDEST_RANGE = 32
_LONGEST_LIST = 32


def bounds(intervals: Intervals, expression: Expr, routine: int) -> Interval:
    try:
        return intervals.of(expression, Scope(routine))
    except RecursionError:  # Hundreds of values, each made from the last.
        return ANY


def face_count(program: Program, kind: Table) -> int:
    return len(kind.ids) * (program.players if kind.owned else 1)


class Code:
    """`hidden`, then an item; or for a list `hidden`, its length, and its first items.

    An item is `none`, then a plain number, then a flag for each thing that it could be.
    """

    def __init__(self, program: Program, type_: Type, interval: Interval) -> None:
        self.is_list, self.is_plain = type_.is_list, type_.base in ("number", "bool")
        flagged = dict.fromkeys(_choices(program, type_, interval))
        self.flags = {choice: at for at, choice in enumerate(flagged, 1 + self.is_plain)}
        self.item_width = 1 + self.is_plain + len(self.flags)
        self.items = int(min(interval.length, _LONGEST_LIST)) if self.is_list else 1
        self.width = 1 + self.is_list + self.items * self.item_width

    def write(self, out: Numbers, value: Any, hidden: bool = False) -> None:
        if hidden:
            out[0] = 1
            return
        items = value if self.is_list else [value]
        if self.is_list:
            out[1] = len(items)
        for at, item in zip(
            range(1 + self.is_list, self.width, self.item_width), items, strict=False
        ):
            if item is None:
                out[at] = 1
                continue
            if self.is_plain:
                out[at + 1] = item
            if flag := self.flags.get(item):
                out[at + flag] = 1


def _choices(program: Program, type_: Type, interval: Interval) -> Iterable[int | str]:
    """As a view's data names them. An unseen piece, or a zone on a piece, is none of them."""
    match type_.base:
        case "number" if 0 < interval.high - interval.low < _WIDEST_RANGE:
            return range(int(interval.low), int(interval.high) + 1)
        case "player":
            return range(program.players)
        case "row":
            return program.tables[type_.table].ids
        case "piece":
            kind = program.tables[type_.table]
            return [keys.face_key(kind, face) for face in range(face_count(program, kind))]
        case "target":
            return [
                *_choices(program, type_.erased, interval),
                *map(seat_letter, range(program.players)),
            ]
        case "zone":
            return [
                keys.spot_key(program, events.Spot(family, family.coordinates(zone)))
                for family in program.zones
                if family.type.table == type_.table and not family.is_on_pieces
                for zone in family.slots
            ]
        case "text":
            return [text.plain(None) for text in program.texts]
    return ()
