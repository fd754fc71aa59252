"""The `grids` section: cells with a column, a row and their neighbours."""

from __future__ import annotations

from ruleengine.document.readers import get
from ruleengine.language.declarations import tables
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.grids import LONGEST_SIDE, label_by_id, offset_cells
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.values import NUMBER

_STRAIGHT = ((0, -1), (-1, 0), (1, 0), (0, 1))
_AROUND = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))


def declare(context: Context) -> None:
    for key, node in context.section("grids"):
        with context.report.recovering(key.text):
            tables.claim_type_name(context, key)
            width, height = (
                evaluation.number(context, get(node, side) or node, 1, LONGEST_SIDE)
                for side in ("columns", "rows")
            )
            ids = [f"{chr(ord('a') + x)}{y + 1}" for y in range(height) for x in range(width)]
            grid = label_by_id(context, context.symbols.add_table(key.text, key.place, ids))
            grid.grid = (width, height)
            cells = range(len(ids))
            grid.columns["column"] = Column(NUMBER, tuple(cell % width + 1 for cell in cells))
            grid.columns["row"] = Column(NUMBER, tuple(cell // width + 1 for cell in cells))
            for name, offsets in (("adjacent", _STRAIGHT), ("neighbours", _AROUND)):
                near = tuple(offset_cells(grid, cell, offsets) for cell in cells)
                grid.columns[name] = Column(grid.row_type.listed, near)
        context.report.has_lost_ids |= key.text in context.report.poisoned
