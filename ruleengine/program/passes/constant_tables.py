"""Replaces each chain of look-ups from a piece whose face never changes with one table."""

from __future__ import annotations

from ruleengine.program.analysis.static_columns import StaticColumns
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import Type
from ruleengine.program.ir.visitor import Transformer


def tabulate_columns(program: Program) -> Program:
    columns = StaticColumns(program)
    return _Tabulator(program, columns).run() if columns.kinds else program


class _Tabulator(Transformer):
    def __init__(self, program: Program, columns: StaticColumns) -> None:
        super().__init__(program)
        self._columns = columns
        self._arrays: dict[tuple[int, ...], int | None] = {}

    def is_affected(self, step: ins.Instruction) -> bool:
        return ex.Face in map(type, step.expressions)

    def visit_lookup(self, node: ex.Lookup | ex.Face) -> ex.Expr:
        column = self._columns.match(node)
        if column is None:
            return self.generic_visit(node)
        key = column.table, *column.arrays
        if key not in self._arrays:
            values = self._columns.values(column)
            self._arrays[key] = None if values is None else self.constant_array(values)
        if (array := self._arrays[key]) is None:
            return self.generic_visit(node)
        piece, first = self.visit(column.piece), self.program.tables[column.table].pieces[0]
        is_row = isinstance(node, ex.Face) and not self.program.tables[node.table].owned
        type_ = Type("row", column.table) if is_row else node.type
        return ex.Lookup(array, ex.Address(-first, (piece,), (1,)) if first else piece, type_)

    visit_face = visit_lookup
