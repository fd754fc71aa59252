"""The cells of a grid by column and row, and the lines through them."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.coercion import mismatch, sure
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NONE, NUMBER, Type, Value
from ruleengine.syntax.expressions import Span, Syntax

LONGEST_SIDE = 26
_LINE_DIRECTIONS = ((1, 0), (0, 1), (1, 1), (1, -1))


def label_by_id(context: Context, table: TableSymbol) -> TableSymbol:
    table.labels = [Text({context.language: (word,)}) for word in table.ids]
    table.descriptions = [None] * len(table.ids)
    return table


def offset_cells(
    grid: TableSymbol, cell: int, offsets: Iterable[tuple[int, int]]
) -> tuple[int, ...]:
    assert grid.grid is not None
    width, height = grid.grid
    points = ((cell % width + dx, cell // width + dy) for dx, dy in offsets)
    return tuple(y * width + x for x, y in points if 0 <= x < width and 0 <= y < height)


def cell_at(body: Body, grid: TableSymbol, indexes: tuple[Syntax, ...], at: Span) -> Typed:
    """`cell[column, row]`, which is `none` off the grid."""
    assert grid.grid is not None
    if len(indexes) != 2:
        raise error(
            at.place,
            problem(
                "wrong-index-count", "a cell is written `{table}[column, row]`", table=grid.name
            ),
        )
    width, height = grid.grid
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
        return ex.Address(-1 - width, (x, y), (1, width), type=grid.row_type)

    return typed(within(column, width, lambda x: within(row, height, partial(cell, x))))


def lines(body: Body, where: Syntax, length: Syntax) -> Typed:
    """The straight and diagonal runs of that length through a cell, or on the whole grid."""
    context = body.context
    found = sure(body.value(where), where.at)
    grid = context.symbols.tables[found.type.table] if found.type.base == "row" else None
    if grid is None or grid.grid is None:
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
    runs = [
        offset_cells(grid, cell, ((dx * step, dy * step) for step in range(size)))
        for cell in range(len(grid.ids))
        for dx, dy in _LINE_DIRECTIONS
    ]
    runs = [run for run in runs if len(run) == size]
    ids = [f"{grid.ids[run[0]]}_{grid.ids[run[-1]]}" for run in runs]
    table = label_by_id(context, context.symbols.add_table(name, grid.place, ids, words=False))
    table.cells_of = grid.index
    values: tuple[Value, ...] = tuple(runs)
    table.columns["cells"] = Column(grid.row_type.listed, values)
    return table
