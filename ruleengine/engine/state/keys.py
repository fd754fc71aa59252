"""Stable keys: the names of values in records, in oracles' answers and in JSON.

A key is the same in every language and in every release.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ruleengine.engine.state.events import Described, Sight, Spot
from ruleengine.engine.state.tiles import Sited
from ruleengine.program.ir.keys import meaning
from ruleengine.program.ir.model import Program, Table
from ruleengine.program.ir.values import NONE, Type, player_code, seat_letter

HIDDEN = "?"
"""The key of a piece whose face was not seen."""


def face_key(table: Table, face: int) -> str:
    """The row's id, after its owner's letter if each player has a set: `king`, `B.king`."""
    seat, row = divmod(face, len(table.ids))
    return f"{seat_letter(seat)}.{table.ids[row]}" if table.owned else table.ids[row]


class FaceKeys(Sequence[str]):
    """The keys of some pieces. Each is made when it is read, since a draw seldom reads many."""

    def __init__(self, table: Table, faces: Sequence[int], pieces: Sequence[int]) -> None:
        self._table, self._faces, self._pieces = table, faces, pieces

    def __len__(self) -> int:
        return len(self._pieces)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return FaceKeys(self._table, self._faces, self._pieces[index])
        return face_key(self._table, self._faces[self._pieces[index]])

    def __iter__(self) -> Iterator[str]:
        return (face_key(self._table, self._faces[piece]) for piece in self._pieces)


def value_key(program: Program, type_: Type, value: Described, viewers: int = 0) -> str:
    """The key of a value. A piece is `HIDDEN` unless every seat in the mask `viewers` saw it."""
    if isinstance(value, tuple) and type_.is_amount:
        pairs = zip(value, program.tables[type_.counts].ids, strict=True)
        return " + ".join(f"{count} {word}" for count, word in pairs if count) or "[]"
    if isinstance(value, tuple):
        return "[" + ", ".join(value_key(program, type_, item, viewers) for item in value) + "]"
    if isinstance(value, Sight):
        is_seen = value.viewers & viewers == viewers
        return face_key(program.tables[value.table], value.face) if is_seen else HIDDEN
    if isinstance(value, Spot):
        return spot_key(program, value, viewers)
    if value == NONE:
        return "none"
    match type_.base:
        case "player":
            return seat_letter(value)
        case "target":
            return seat_letter(player_code(value))
        case "row":
            return value.key if isinstance(value, Sited) else program.tables[type_.table].ids[value]
        case "bool":
            return "true" if value else "false"
        case "text":
            return program.texts[value].plain(None)
        case "key":
            return value_key(program, *meaning(program, value))
    return str(value)


def spot_key(program: Program, spot: Spot, viewers: int = 0) -> str:
    """The key of a zone or a variable, as the rules would write it: `A.hand`, `board[c3]`."""
    family = spot.family
    if not family.axes:
        return family.name
    pairs = zip(family.axes, spot.coordinates, strict=True)
    keys = [value_key(program, axis.type, value, viewers) for axis, value in pairs]
    owner = f"{keys.pop(0)}." if family.owned else ""
    return owner + family.name + (f"[{', '.join(keys)}]" if keys else "")
