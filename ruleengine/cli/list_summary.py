"""How `check` tells the way in which each card list was read."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ruleengine.diagnostics import Diagnostic, printable
from ruleengine.i18n import Message, joined, msg, plural

if TYPE_CHECKING:
    from ruleengine.definition import Document, ListReport
    from ruleengine.program.ir.model import Program

_MOST_SHOWN = 8
"""Of rows left out and of words respelt. `--json` has them all."""


@dataclass(frozen=True)
class ListSummary:
    """`pieces` and `unused` are None if the game has errors, and `pieces` for a plain table."""

    read: ListReport
    pieces: int | None
    unused: frozenset[str] | None
    """The columns and fields that no rule reads."""

    @property
    def _missing(self) -> list[str]:
        given = {column.key for column in self.read.columns}
        return [name for name in self.read.fields if name not in given]

    @property
    def _unused_fields(self) -> list[str]:
        return [name for name in self.read.fields if name in (self.unused or ())]

    def to_json(self) -> dict[str, Any]:
        read, unused = self.read, self.unused
        return {
            "table": read.table,
            "file": read.file,
            "sheet": read.sheet or None,
            "rows": read.rows,
            "pieces": self.pieces,
            "columns": [
                {
                    "heading": column.heading,
                    "column": column.key,
                    "language": column.language or None,
                    "used": None if unused is None else column.key not in unused,
                }
                for column in read.columns
            ],
            "ignored": list(read.ignored),
            "left_out": [each._asdict() for each in read.left_out],
            "words": dict(read.respelt),
            "fields_without_column": self._missing,
            "unused_fields": None if unused is None else self._unused_fields,
        }

    def lines(self) -> Iterator[str]:
        """A line for the list, and under it one for each thing that there is to say."""
        read = self.read
        sizes = [plural("{n:,} row", "{n:,} rows", read.rows)]
        if self.pieces is not None:
            sizes.append(plural("{n:,} piece", "{n:,} pieces", self.pieces))
        source = os.path.basename(read.file) + (f" [{read.sheet}]" if read.sheet else "")
        title = msg(
            "{file} as `{table}`: {sizes}", file=source, table=read.table, sizes=joined(sizes)
        )
        yield printable(str(title))
        for detail in self._details():
            yield printable(f"  {detail}")

    def _details(self) -> Iterator[Message]:
        from ruleengine.definition import REASONS

        read, unused = self.read, self.unused or ()
        used = [_became(*column) for column in read.columns if column.key not in unused]
        if used:
            yield msg("columns: {names}", names=joined(used))
        if spare := [column.heading for column in read.columns if column.key in unused]:
            yield msg("columns that no rule reads: {names}", names=joined(spare))
        if read.ignored:
            yield msg("columns ignored: {names}", names=joined(read.ignored))
        if self._missing:
            yield msg("fields with no column: {names}", names=joined(self._missing))
        if idle := [name for name in self._unused_fields if name in self._missing]:
            yield msg("fields that no rule reads: {names}", names=joined(idle))
        if read.respelt:
            yield msg("words: {words}", words=_some([f"{a} → {b}" for a, b in read.respelt]))
        if read.left_out:
            rows = [msg("row {row} ({why})", row=n, why=REASONS[why]) for n, why in read.left_out]
            yield msg("left out: {rows}", rows=_some(rows))


def _became(heading: str, key: str, language: str) -> str:
    meaning = f"{key} ({language})" if language else key
    return meaning if heading.lower() == meaning.lower() else f"{heading} → {meaning}"


def _some(items: list[str] | list[Message]) -> Message:
    more = len(items) - _MOST_SHOWN
    rest = [plural("and {n:,} more", "and {n:,} more", more)] if more > 0 else []
    return joined([*items[:_MOST_SHOWN], *rest])


def summarise_lists(
    document: Document, program: Program | None, diagnostics: list[Diagnostic]
) -> list[ListSummary]:
    """`program` is the compiled game, or None if it has errors."""
    from ruleengine.document.nodes import bare_name, entries_of, items_of
    from ruleengine.language import BUILT_IN_COLUMNS

    if program is None:
        return [ListSummary(read, None, None) for read in document.lists]
    idle = {d.message.arguments["name"] for d in diagnostics if d.code == "unused-name"}
    kinds, plain = (entries_of(document.root.entries.get(s)) for s in ("pieces", "tables"))
    summaries = []
    for read in document.lists:
        table = next(table for table in program.tables if table.name == read.table)
        node = entries_of((kinds | plain)[read.table])
        code = {bare_name(name) for name in entries_of(node.get("fields")) if "(" in name}
        names = {*read.fields, *(column.key for column in read.columns)}
        unused = names - {*BUILT_IN_COLUMNS, *table.columns, *(code - idle)}
        unused -= {"x", "y"} if table.board and table.board.kind == "map" else set()
        unused -= {c.heading for (of, _), c in document.art.columns.items() if of == read.table}
        rows = items_of(node.get("rows"))
        first = len(table.ids) - len(rows)
        own = {first + at for at, row in enumerate(rows) if row.place.file == read.file}
        pieces = sum(program.faces[piece] % len(table.ids) in own for piece in table.printed)
        summaries.append(
            ListSummary(read, pieces if read.table in kinds else None, frozenset(unused))
        )
    return summaries
