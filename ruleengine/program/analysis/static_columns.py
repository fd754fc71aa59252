"""What is printed on pieces that no search can deal anew, and so is known when code is written."""

from __future__ import annotations

from typing import NamedTuple

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program


class Column(NamedTuple):
    piece: ex.Expr
    first: int
    values: list[int]
    """For each piece of the kind, from the `first`."""


class Printed:
    def __init__(self, program: Program) -> None:
        self._program = program
        shown = ("everyone", "owner") if program.players == 1 else ("everyone",)
        self._hidden = {f.type.table for f in program.zones if f.seen_by not in shown and f.slots}

    def column(self, node: ex.Expr) -> Column | None:
        """The expression as one table, if it depends only on such a piece's face."""
        program = self._program
        if isinstance(node, ex.Face) and node.table not in self._hidden:
            if pieces := program.tables[node.table].pieces:
                return Column(node.piece, pieces[0], [program.faces[piece] for piece in pieces])
        elif isinstance(node, ex.Lookup) and (inner := self.column(node.index)):
            entries = (program.arrays[node.array][index] for index in inner.values)
            values = [entry for entry in entries if isinstance(entry, int)]
            return inner._replace(values=values) if len(values) == len(inner.values) else None
        return None

    def groups(self, fold: ex.Fold) -> tuple[ex.Local, list[list[int]]] | None:
        """For `p in pieces if p.field == key and ...`, the key, and the pieces for each key."""
        test = fold.condition
        while isinstance(test, ex.Logic) and test.op == "and":
            test = test.left
        match fold.source, test:
            case ex.Const(tuple() as pieces), ex.Compare("==", field, ex.Local() as key):
                column = self.column(field)
            case _:
                return None
        if column is None or not ex.is_local(column.piece, fold.slot) or key == column.piece:
            return None
        if min(column.values) < 0 or max(column.values) >= len(pieces):
            return None
        if not all(0 <= piece - column.first < len(column.values) for piece in pieces):
            return None
        groups: list[list[int]] = [[] for _ in range(1 + max(column.values))]
        for piece in pieces:
            groups[column.values[piece - column.first]].append(piece)
        return key, groups
