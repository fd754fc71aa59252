"""Finds the expressions whose value is fixed for each piece, such as a pawn's `owner`.

A piece's face can change only when hidden pieces are dealt anew for a sample or a search. So if
a kind of piece never lies in a hidden zone, each column of it is known before play starts.
"""

from __future__ import annotations

from typing import NamedTuple, cast

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program


class StaticColumn(NamedTuple):
    piece: ex.Expr
    table: int
    arrays: tuple[int, ...]
    """The constant arrays that the piece's face is passed through, in order."""


class StaticColumns:
    def __init__(self, program: Program) -> None:
        self._program = program
        shown = ("everyone", "owner") if program.players == 1 else ("everyone",)
        hidden = {f.type.table for f in program.zones if f.seen_by not in shown and f.slots}
        self.kinds = {n for n, table in enumerate(program.tables) if table.pieces} - hidden
        """The kinds of piece whose faces never change."""

    def match(self, node: ex.Expr) -> StaticColumn | None:
        """The column that `node` reads, if it is a single value fixed by such a piece's face."""
        if isinstance(node, ex.Face) and node.table in self.kinds:
            return StaticColumn(node.piece, node.table, ())
        if isinstance(node, ex.Lookup) and not node.type.is_list:
            inner = self.match(node.index)
            return inner and inner._replace(arrays=(*inner.arrays, node.array))
        return None

    def values(self, column: StaticColumn) -> tuple[int, ...] | None:
        """Its value for each piece of the kind, in order. `None` if some piece has no entry."""
        program = self._program
        found = [program.faces[piece] for piece in program.tables[column.table].pieces]
        for number in column.arrays:
            array = program.arrays[number]
            if min(found) < 0 or max(found) >= len(array):
                return None
            found = cast("list[int]", [array[index] for index in found])
        return tuple(found)
