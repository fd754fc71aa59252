"""Checks that a workbook, read back, gives the tables that it was written from."""

from __future__ import annotations

from pathlib import Path

from ruleengine.definition import read_game
from ruleengine.diagnostics import DefinitionError, UsageError
from ruleengine.i18n import msg
from ruleengine.language import Compiler
from ruleengine.program.ir.model import Program, Table
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NONE, Value


def check_round_trip(base: Program, variant: Path) -> None:
    """Raises `UsageError` if the variant is faulty, or if any table differs from the base's.

    A game file can hold values that a cell cannot, such as a list of texts with commas in them.
    """
    try:
        copy = Compiler(read_game(variant)).program(optimise=False)
    except DefinitionError as fault:
        first = fault.diagnostics[0]
        raise UsageError(
            msg(
                "this game cannot be put in a workbook ({where}): {reason}",
                where=first.place.cell or first.place.line,
                reason=first.message,
            )
        ) from None
    read = {table.name: _values(copy, table, base.languages) for table in copy.tables}
    for table in base.tables:
        if read.get(table.name) != _values(base, table, base.languages):
            raise UsageError(
                msg("`{table}` has values that a sheet cannot hold exactly", table=table.name)
            )


def _values(program: Program, table: Table, languages: tuple[str, ...]) -> object:
    """The ids, pieces, texts and columns of a table, in a form that two programs can share."""

    def worded(text: Text | None) -> list[str]:
        return [text.plain(tag).strip() if text else "" for tag in languages]

    def cell(value: int | tuple[Value, ...], is_text: bool) -> object:
        if isinstance(value, tuple):
            return [cell(item, is_text) for item in value]
        return worded(program.texts[value]) if is_text and value != NONE else value

    columns = {key: cell(c.values, c.type.base == "text") for key, c in table.columns.items()}
    texts = [worded(text) for text in (*table.labels, *table.descriptions)]
    return table.ids, [program.faces[piece] for piece in table.pieces], texts, columns
