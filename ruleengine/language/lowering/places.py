"""The places that a built-in function of boards is given, and the constant tables that it reads."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ruleengine.diagnostics import error
from ruleengine.i18n import Message, msg, problem
from ruleengine.language.geometry.lattices import Lattice, Spot, lattice_of
from ruleengine.language.lowering import board_hints
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import is_present, mismatch, narrowed
from ruleengine.language.symbols.entries import TableSymbol, Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.values import NONE, Type, Value
from ruleengine.syntax.expressions import Span, Syntax


class Places(NamedTuple):
    """One place or a list of them, with their board."""

    value: Typed
    table: TableSymbol
    board: Board

    @property
    def lattice(self) -> Lattice:
        found = lattice_of(self.board)
        assert found is not None
        return found

    @property
    def spots(self) -> dict[Spot, int]:
        return {self.lattice.spot(point): row for row, point in enumerate(self.board.positions)}

    @property
    def rows(self) -> range:
        return range(len(self.table.ids))


def read(
    body: Body,
    node: Syntax,
    wanted: Message,
    fits: Callable[[Board], object],
    is_list: bool = False,
    hint: Message | None = None,
    may_grow: bool = False,
) -> Places:
    """`wanted` says in words which boards `fits` accepts. `hint` is for a place of another."""
    found = body.value(node)
    table = body.symbols.tables[found.type.table] if found.type.base == "row" else None
    if table is None or table.board is None or found.type.nested or found.type.is_list != is_list:
        for_piece = board_hints.for_piece(node.at.text, found.type)
        raise mismatch(body.context, node.at, found.type, wanted, for_piece)
    if not may_grow:
        check_fixed(table, node.at)
    if not fits(table.board):
        raise mismatch(body.context, node.at, found.type, wanted, hint)
    return Places(found, table, table.board)


def check_fixed(table: TableSymbol, at: Span) -> None:
    if table.grows:
        message = problem("board-grows", "this cannot be worked out on a board that grows")
        hint = msg("use `step`, `ray`, `.adjacent`, `.neighbours`, `.column` or `.row`")
        raise error(at.place, message, hint)


def on_grid(body: Body, node: Syntax, may_grow: bool = False) -> Places:
    hint = msg("only grids have directions; elsewhere use `.adjacent`, or `ahead(...)` on a track")
    return read(body, node, msg("a cell of a grid"), lattice_of, hint=hint, may_grow=may_grow)


def lookup(body: Body, values: Iterable[Value], type_: Type, *axes: tuple[ex.Expr, int]) -> ex.Expr:
    """An entry of a table. Each axis is an index and its length, and the last varies fastest.

    An index that is a constant is applied now, so only the entries that it leaves are kept.
    """
    entries, stride = tuple(values), 1
    terms: list[ex.Expr] = []
    strides: list[int] = []
    for index, length in reversed(axes):
        if isinstance(index, ex.Const):
            entries = tuple(e for n, e in enumerate(entries) if n // stride % length == index.value)
        else:
            terms, strides, stride = [index, *terms], [stride, *strides], stride * length
    if not terms:
        return ex.Const(entries[0], type_)
    address = terms[0] if len(terms) == 1 else ex.Address(0, tuple(terms), tuple(strides))
    return ex.Lookup(body.program.array(entries), address, type_)


def unless_none(
    body: Body, place: Typed, use: Callable[[ex.Expr], ex.Expr], or_: ex.Const
) -> Typed:
    """What `use` makes of the place, or else `or_` if there is no place."""
    if isinstance(place.expr, ex.Const):
        return Typed(or_ if place.expr.value == NONE else use(place.expr), or_.type)

    def tested(known: Typed) -> ex.Expr:
        return ex.Either(is_present(known.expr), use(narrowed(known.expr)), or_)

    return Typed(body.once(place, tested) if place.type.optional else use(place.expr), or_.type)
