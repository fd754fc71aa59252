"""Tables of components: a row for each kind of card, tile or table entry."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ruleengine.document.nodes import Scalar, plain
from ruleengine.i18n import msg_in
from ruleengine.language import BUILT_IN_COLUMNS, Printed, TableSymbol
from ruleengine.program.ir.tilings import Design
from ruleengine.program.ir.values import Type
from ruleengine.rulebook.model import Table, line
from ruleengine.rulebook.words import NOTHING, Words

_HEADINGS = {
    "name": msg_in("rulebook", "Name"),
    "copies": msg_in("rulebook", "Copies"),
    "text": msg_in("rulebook", "What it does"),
}


def data_columns(table: TableSymbol) -> list[str]:
    return [name for name in table.headings if name not in (*BUILT_IN_COLUMNS, *table.code)]


def columns_of(table: TableSymbol) -> list[str]:
    """All that a table can show, in the usual order."""
    return ["name", *["copies"] * table.is_kind, *data_columns(table), "text"]


def heading(table: TableSymbol, column: str, words: Words) -> str:
    if column == "copies" and table.owned:
        return words.say(msg_in("rulebook", "Copies for each player"))
    return words.say(_HEADINGS[column]) if column in _HEADINGS else words.heading(column)


def cells(printed: Printed, table: TableSymbol, column: str, words: Words) -> list[str]:
    """One of `columns_of`, for every row."""
    if column in ("name", "text"):
        return [
            words.text(text) for text in (table.labels if column == "name" else table.descriptions)
        ]
    if column == "copies":
        return [str(copies) for copies in table.copies]
    if column == "sides" and table.tiling and table.is_kind:
        return [
            _sides(design, Type("row", table.tiling.words), words)
            for design in table.tiling.designs
        ]
    if found := printed.column(table, column):
        return words.values(found.values, found.type)
    return [words.written(row.cells.get(column, table.defaults.get(column))) for row in table.rows]


def _sides(design: Design, type_: Type, words: Words) -> str:
    """In their order. Where one word has several parts, each has a number."""
    names = [words.value(word, type_) for word in design.rim]
    for word in set(design.rim):
        alike = [part for part in design.parts if part.word == word and part.segments]
        for number, part in enumerate(alike if len(alike) > 1 else (), 1):
            for segment in part.segments:
                names[segment] += f" {number}"
    return words.listed(names)


def usual_columns(
    printed: Printed, table: TableSymbol, words: Words, rows: list[int]
) -> list[tuple[str, list[str]]]:
    """Each heading with its cells, without the columns that add nothing for these rows."""
    columns = []
    for name in columns_of(table):
        column = cells(printed, table, name, words)
        blank = {"1"} if name == "copies" else {"", NOTHING}
        if {column[row] for row in rows} - blank and not _is_redundant(table, name, rows):
            columns.append((heading(table, name, words), column))
    return columns


def _is_redundant(table: TableSymbol, column: str, rows: list[int]) -> bool:
    """Whether each row either leaves the column at zero, or shows it in its own text."""
    if column not in data_columns(table):
        return False
    shown = re.compile(rf"\{{[^{{}}]*\b{re.escape(column)}\b")
    for row in (table.rows[number].cells for number in rows):
        cell, text = row.get(column, table.defaults.get(column)), row.get("text")
        is_zero = isinstance(cell, Scalar) and cell.text in ("0", "false")
        if not is_zero and not (text and shown.search(str(plain(text)))):
            return False
    return True


def rows_in_play(table: TableSymbol) -> list[int]:
    created = table.reserve.sizes if table.reserve else {}
    rows = range(len(table.ids))
    return [row for row in rows if not table.is_kind or table.copies[row] or row in created]


def table_of(columns: list[tuple[str, list[str]]], rows: Iterable[int]) -> Table:
    return Table(
        tuple(line(title) for title, _ in columns),
        tuple(tuple(line(column[row]) for _, column in columns) for row in rows),
    )
