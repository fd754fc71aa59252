"""The cells of a grid by column and row, and the lines through them."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import TypeGuard

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import evaluation, places
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.coercion import mismatch, sure
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NONE, NUMBER, Type, Value
from ruleengine.syntax.expressions import Span, Syntax

LONGEST_SIDE = 26
_LINE_DIRECTIONS = ("east", "north", "north_east", "south_east")


def label_by_id(context: Context, table: TableSymbol) -> TableSymbol:
    table.labels = [Text({context.language: (word,)}) for word in table.ids]
    table.descriptions = [None] * len(table.ids)
    return table


def is_grid(table: TableSymbol | None) -> TypeGuard[TableSymbol]:
    return table is not None and table.board is not None and bool(table.board.coordinates)


def cell_at(body: Body, grid: TableSymbol, indexes: tuple[Syntax, ...], at: Span) -> Typed:
    """`cell[column, row]`, which is `none` off the grid."""
    assert grid.board is not None
    if len(indexes) != 2:
        raise error(
            at.place,
            problem(
                "wrong-index-count", "a cell is written `{table}[column, row]`", table=grid.name
            ),
        )
    rows = {spot: row for row, spot in enumerate(grid.board.coordinates)}
    width, height = (max(side) for side in zip(*rows, strict=True))
    column, row = (Typed(body.expect(index, NUMBER), NUMBER) for index in indexes)

    def within(side: Typed, size: int, then: Callable[[ex.Expr], ex.Expr]) -> ex.Expr:
        def tested(known: Typed) -> ex.Expr:
            low, high = (
                ex.Compare(">=", known.expr, ex.Const(1)),
                ex.Compare("<=", known.expr, ex.Const(size)),
            )
            outside = ex.Const(NONE, grid.row_type.maybe)
            return ex.Either(ex.Logic("and", low, high), then(known.expr), outside)

        return body.once(side, tested)

    def cell(x: ex.Expr, y: ex.Expr) -> ex.Expr:
        if len(rows) == width * height:
            return ex.Address(-1 - width, (x, y), (1, width), type=grid.row_type)
        every = product(range(1, height + 1), range(1, width + 1))
        found = body.program.array(tuple(rows.get((c, r), NONE) for r, c in every))
        return ex.Lookup(found, ex.Address(-1 - width, (x, y), (1, width)), grid.row_type.maybe)

    return typed(within(column, width, lambda x: within(row, height, partial(cell, x))))


def lines(body: Body, where: Syntax, length: Syntax) -> Typed:
    """The straight and diagonal runs of that length through a cell, or on the whole grid."""
    context = body.context
    found = sure(body.value(where), where.at)
    grid = context.symbols.tables[found.type.table] if found.type.base == "row" else None
    if grid:
        places.check_fixed(grid, where.at)
    if not is_grid(grid):
        raise mismatch(context, where.at, found.type, msg("a cell of a grid"))
    size = evaluation.evaluate(context, body.expect(length, NUMBER), length.at.place)
    if not isinstance(size, int) or not 2 <= size <= LONGEST_SIDE:
        raise error(
            length.at.place,
            problem("out-of-range", "a line has from 2 to {limit} cells", limit=LONGEST_SIDE),
        )
    table = _lines_table(context, grid, size)
    type_ = Type("row", table.index, is_list=True)
    if found.type.is_list:
        if found.expr != ex.Const(tuple(range(len(grid.ids))), found.type):
            raise mismatch(context, where.at, found.type, msg("one cell, or the whole grid"))
        return literal(tuple(range(len(table.ids))), type_)
    through: list[list[int]] = [[] for _ in grid.ids]
    for line, cells in enumerate(table.columns["cells"].values):
        for cell in cells if isinstance(cells, tuple) else ():
            through[cell].append(line)
    return Typed(
        ex.Lookup(context.program.array(tuple(map(tuple, through))), found.expr, type_), type_
    )


def _lines_table(context: Context, grid: TableSymbol, size: int) -> TableSymbol:
    name = f"line of {size}"
    for table in context.symbols.tables:
        if table.cells_of == grid.index and table.name == name:
            return table
    assert grid.board is not None
    steps = [grid.board.steps[way] for way in _LINE_DIRECTIONS if way in grid.board.steps]

    def run_from(cell: int, onward: tuple[int, ...]) -> tuple[int, ...]:
        cells = [cell]
        while len(cells) < size and onward[cells[-1]] != NONE:
            cells.append(onward[cells[-1]])
        return tuple(cells)

    runs = [run_from(cell, onward) for cell in range(len(grid.ids)) for onward in steps]
    runs = [run for run in runs if len(run) == size]
    ids = [f"{grid.ids[run[0]]}_{grid.ids[run[-1]]}" for run in runs]
    table = label_by_id(context, context.symbols.add_table(name, grid.place, ids, words=False))
    table.cells_of = grid.index
    values: tuple[Value, ...] = tuple(runs)
    table.columns["cells"] = Column(grid.row_type.listed, values)
    return table
