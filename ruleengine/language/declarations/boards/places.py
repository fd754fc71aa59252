"""The tables of a board. A table of the same name gives their rows names and columns."""

from __future__ import annotations

import re
from collections.abc import Mapping as Table
from collections.abc import Sequence as Items

from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.readers import get, items, scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.declarations import tables
from ruleengine.language.errors import Reported
from ruleengine.language.geometry.meshes import Relation
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.columns import YES_OR_NO
from ruleengine.language.symbols.entries import Row, TableSymbol
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text

MOST_PLACES = 2_500


def check_size(place: Place, count: int) -> None:
    if count > MOST_PLACES:
        message = problem(
            "too-many-places", "a board has at most {limit:,} places", limit=MOST_PLACES
        )
        raise error(place, message)


def add_table(
    context: Context,
    key: Scalar,
    labels: Table[str, Text],
    given: Items[Mapping | None] = (),
    other_ids: Table[str, int] | None = None,
) -> TableSymbol:
    """A table with a row for each of `labels`. `given` has the columns from a picture's key."""
    tables.claim_type_name(context, key)
    table = context.symbols.add_table(key.text, key.place, list(labels))
    for word, row in (other_ids or {}).items():
        context.symbols.words.setdefault(word, {})[table.index] = row
    table.labels, table.descriptions = list(labels.values()), [None] * len(labels)
    node = get(context.root.entries.get("tables"), key.text)
    if node is None and not any(given):
        return table
    table.rows = [Row({"id": Scalar(word, key.place)}, key.place) for word in labels]
    for found, cells in zip(table.rows, given, strict=False):
        if cells:
            found.cells |= cells.entries
            found.keys, found.place = cells.keys, cells.place
    _amend(context, table, node)
    tables.read_columns(context, table, node)
    for row, found in enumerate(table.rows):
        if "name" not in found.cells and get(node, "label") is None:
            table.labels[row] = labels[table.ids[row]]
    for name in table.headings.keys() - table.defaults.keys():
        if any(name not in found.cells for found in table.rows):
            table.defaults[name] = _blank(table, name)
    return table


def _amend(context: Context, table: TableSymbol, node: Node | None) -> None:
    if every := get(node, "every"):
        message = problem("board-rows", "the board makes the rows of `{name}`", name=table.name)
        raise error(every.place, message, msg("take `every` away"))
    seen: dict[int, Place] = {}
    listed = items(get(node, "rows"))
    for number, change in enumerate((*listed, *items(get(node, "except")))):
        assert isinstance(change, Mapping)
        if "id" not in change.entries:
            message = problem("missing-id", "this row does not say which place it is about")
            hint = msg("give it an `id`, such as `{name}`", name=table.ids[0])
            raise error(change.place, message, hint)
        word = scalar(change.entries["id"])
        row = context.symbols.words.get(word.text, {}).get(table.index)
        if row is None:
            raise unknown_place(word, table.ids)
        if row in seen and number < len(listed):
            message = problem(
                "duplicate-name",
                "`{name}` is listed already, at {where}",
                name=word.text,
                where=seen[row],
            )
            raise error(word.place, message)
        seen[row] = word.place
        found = table.rows[row]
        found.cells |= change.entries
        found.keys, found.place = found.keys | change.keys, change.place


def unknown_place(word: Scalar, ids: Items[str]) -> DefinitionError:
    message = problem("unknown-place", "this board has no place `{name}`", name=word.text)
    return error(word.place, message, suggestion(word.text, ids))


def _blank(table: TableSymbol, name: str) -> Node:
    """What a place has in a column that only other places are given."""
    cell = next(row.cells[name] for row in table.rows if name in row.cells)
    if isinstance(cell, Sequence):
        return Sequence([], cell.place)
    if isinstance(cell, Scalar) and cell.text.lower() in YES_OR_NO:
        return Scalar(False, cell.place)
    return Scalar(0 if isinstance(cell, Scalar) and type(cell.value) is int else "none", cell.place)


def listed_table(context: Context, name: Scalar, example: str) -> TableSymbol:
    """The game's own table, which lists the places or the routes."""
    table = context.symbols.table_named.get(name.text)
    if table is None and context.report.is_poisoned(name.text):
        raise Reported
    if table is None or table.is_kind or table.node is None:
        raise error(
            name.place,
            problem("no-such-table", "there is no `{name}` under `tables`", name=name.text),
            msg("list its rows there, as in `{example}`", example=f"{name.text}: {example}"),
        )
    if table.board:
        message = problem("board-twice", "`{name}` is part of a board already", name=name.text)
        raise error(name.place, message)
    return table


def relate(table: TableSymbol, other: TableSymbol, relation: Relation, *names: str) -> None:
    """Offers a column of rows of `other`, under these names."""
    for name in names:
        table.offered[name] = Column(other.row_type.listed, relation)


def set_board(table: TableSymbol, board: Board) -> None:
    table.board = board
    relate(table, table, board.links, "adjacent", "neighbours")


def plural_of(name: str) -> str:
    """The column of a corner's hexes is `hexes`, if the grid is called `hex`."""
    if re.search("[^aeiou]y$", name):
        return f"{name[:-1]}ies"
    return f"{name}es" if name.endswith(("s", "x", "z", "ch", "sh")) else f"{name}s"
