"""The pieces that a variant's code belongs to or names, which a search for combos tries first."""

from __future__ import annotations

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import RowRef


def changed_pieces(program: Program) -> list[int]:
    """One piece of each such face."""
    rows: set[RowRef | None] = set()
    for step in (s for routine in program.routines for s in routine.code if s.origin.variant):
        rows.add(step.origin.row)
        for constant in step.find(ex.Const):
            if constant.type.base == "row" and isinstance(row := constant.value, int) and row >= 0:
                table = program.tables[constant.type.table]
                rows.add(RowRef(table.name, table.ids[row]))
    found = {
        (table.name, program.faces[piece]): piece
        for table in program.tables
        for piece in table.pieces
        if RowRef(table.name, table.ids[program.faces[piece] % len(table.ids)]) in rows
    }
    return list(found.values())
