"""Grids: cells with a column and a row, their neighbours, and the lines through them."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.diagnostics import error
from ruleengine.language import constants, expressions, tables
from ruleengine.language.body import Body
from ruleengine.language.catalog import Catalog, TableDraft, Typed, get
from ruleengine.language.coercion import mismatch, sure
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NONE, NUMBER, Type, Value
from ruleengine.syntax.expressions import Span, Syntax

_LONGEST_SIDE = 26
_STRAIGHT = ((0, -1), (-1, 0), (1, 0), (0, 1))
_AROUND = ((-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1))
_LINE_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def declare(catalog: Catalog) -> None:
    for key, node in catalog.section("grids"):
        with catalog.reporting(key.text):
            tables.claim_type_name(catalog, key)
            width, height = (
                constants.number(catalog, get(node, side) or node, 1, _LONGEST_SIDE)
                for side in ("columns", "rows")
            )
            ids = [f"{chr(ord('a') + x)}{y + 1}" for y in range(height) for x in range(width)]
            grid = _named(catalog, catalog.add_table(key.text, key.place, ids))
            grid.grid = (width, height)
            cells = range(len(ids))
            grid.columns["column"] = Column(NUMBER, tuple(cell % width + 1 for cell in cells))
            grid.columns["row"] = Column(NUMBER, tuple(cell // width + 1 for cell in cells))
            for name, offsets in (("adjacent", _STRAIGHT), ("neighbours", _AROUND)):
                near = tuple(_offset_cells(grid, cell, offsets) for cell in cells)
                grid.columns[name] = Column(grid.row_type.listed, near)


def _named(catalog: Catalog, table: TableDraft) -> TableDraft:
    table.labels = [Text({catalog.language: (word,)}) for word in table.ids]
    table.descriptions = [None] * len(table.ids)
    return table


def _offset_cells(
    grid: TableDraft, cell: int, offsets: Iterable[tuple[int, int]]
) -> tuple[int, ...]:
    assert grid.grid is not None
    width, height = grid.grid
    points = ((cell % width + dx, cell // width + dy) for dx, dy in offsets)
    return tuple(y * width + x for x, y in points if 0 <= x < width and 0 <= y < height)


def cell_at(body: Body, grid: TableDraft, indexes: tuple[Syntax, ...], at: Span) -> Typed:
    """`cell[column, row]`, which is `none` off the grid."""
    assert grid.grid is not None
    if len(indexes) != 2:
        raise error(at.place, f"a cell is written `{grid.name}[column, row]`")
    width, height = grid.grid
    column, row = (expressions.expect(body, index, NUMBER) for index in indexes)
    tests = [
        ex.Compare(op, side, ex.Const(bound))
        for side, size in ((column, width), (row, height))
        for op, bound in ((">=", 1), ("<=", size))
    ]
    inside = ex.Logic("and", ex.Logic("and", *tests[:2]), ex.Logic("and", *tests[2:]))
    cell = ex.Address(-1 - width, (column, row), (1, width), type=grid.row_type)
    return Typed(ex.Either(inside, cell, ex.Const(NONE, grid.row_type.maybe)), grid.row_type.maybe)


def lines(body: Body, where: Syntax, length: Syntax) -> Typed:
    """The straight and diagonal runs of that length through a cell, or on the whole grid."""
    catalog = body.catalog
    found = sure(expressions.value(body, where), where.at)
    grid = catalog.tables[found.type.table] if found.type.base == "row" else None
    if grid is None or grid.grid is None:
        raise mismatch(catalog, where.at, found.type, "a cell of a grid")
    size = constants.evaluate(catalog, expressions.expect(body, length, NUMBER), length.at.place)
    if not isinstance(size, int) or not 2 <= size <= _LONGEST_SIDE:
        raise error(length.at.place, f"a line has from 2 to {_LONGEST_SIDE} cells")
    table = _lines_table(catalog, grid, size)
    type_ = Type("row", table.index, is_list=True)
    if found.type.is_list:
        if found.expr != ex.Const(tuple(range(len(grid.ids))), found.type):
            raise mismatch(catalog, where.at, found.type, "one cell, or the whole grid")
        return Typed(ex.Const(tuple(range(len(table.ids)))), type_)
    through: list[list[int]] = [[] for _ in grid.ids]
    for line, cells in enumerate(table.columns["cells"].values):
        for cell in cells if isinstance(cells, tuple) else ():
            through[cell].append(line)
    return Typed(ex.Lookup(catalog.array(tuple(map(tuple, through))), found.expr, type_), type_)


def _lines_table(catalog: Catalog, grid: TableDraft, size: int) -> TableDraft:
    name = f"line of {size}"
    for table in catalog.tables:
        if table.cells_of == grid.index and table.name == name:
            return table
    runs = [
        _offset_cells(grid, cell, ((dx * step, dy * step) for step in range(size)))
        for cell in range(len(grid.ids))
        for dx, dy in _LINE_DIRECTIONS
    ]
    runs = [run for run in runs if len(run) == size]
    ids = [f"{grid.ids[run[0]]}_{grid.ids[run[-1]]}" for run in runs]
    table = _named(catalog, catalog.add_table(name, grid.place, ids, words=False))
    table.cells_of = grid.index
    values: tuple[Value, ...] = tuple(runs)
    table.columns["cells"] = Column(grid.row_type.listed, values)
    return table
