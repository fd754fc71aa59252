"""Takes the cells out of a call's settings, and makes them changes to the document."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ruleengine.definition import Document, cell_variant, folded, plain
from ruleengine.diagnostics import UsageError
from ruleengine.document.nodes import entries_of
from ruleengine.i18n import msg
from ruleengine.language.cells.names import Address, CellNames, names_a_cell
from ruleengine.language.cells.values import Cell
from ruleengine.language.compiler import Compiler
from ruleengine.program.ir.values import NUMBER

Settings = Mapping[str, object]


class Cells:
    """The cells of a game, for one player count and the options among `settings`.

    Raises `DefinitionError` if the game is faulty as it is.
    """

    def __init__(self, document: Document, players: int | None, settings: Settings) -> None:
        self._document = document
        self._context = Compiler(document, players, _options(settings)).sound_context()
        self._names = CellNames(self._context, document.lists)

    def find(self, name: str) -> Cell:
        """Raises `UsageError` unless the name means one cell."""
        at = self._names.find(name)
        lists = (read for read in self._document.lists if read.table == at.table.name)
        words = {folded(word): meant for read in lists for word, meant in read.respelt}
        return Cell(self._context, at, self._names.usual_name(at), words)

    @property
    def first(self) -> str | None:
        """The name of a cell with a number in it, for an example."""
        for table in self._names.tables:
            numbers = [name for name, column in table.columns.items() if column.type == NUMBER]
            for column in (*numbers, *["copies"] * table.is_kind):
                return self._names.usual_name(Address(table, 0, column))
        return None

    def refuse_half_a_name(self, name: str) -> None:
        """Raises `UsageError` if the name, which is no option's, is a row or a column alone."""
        if example := self._names.example(name):
            raise UsageError(
                msg(
                    "there is no option `{name}`: for one cell, give its row and its column, as "
                    "in `{example}`",
                    name=name,
                    example=example,
                )
            )

    def applied(self, settings: Settings) -> tuple[Document, dict[str, object]]:
        """The document with the cells among `settings` set, and the rest of the settings.

        A cell that has the value already is left alone, so the rules stay the very same.
        """
        given = self._read(settings)
        changes = [
            cell.change(value, line)
            for line, (cell, value) in enumerate(given, 1)
            if repr(value) != repr(cell.present)
        ]
        cells = self._document.cells | {cell.name: value for cell, value in given}
        return replace(self._document.changed(changes), cells=cells), _options(settings)

    def variant(self, settings: Settings) -> dict[str, Any]:
        """The sections of a variant file that sets the cells among `settings`."""
        changes = (cell.change(value) for cell, value in self._read(settings))
        return dict(plain(cell_variant(changes)))

    def _read(self, settings: Settings) -> list[tuple[Cell, int | bool | str]]:
        """Of two settings of one cell, the later counts."""
        cells = [(self.find(name), given) for name, given in settings.items() if names_a_cell(name)]
        return list({cell.name: (cell, cell.read(given)) for cell, given in cells}.values())


def with_cells(
    document: Document, players: int | None, settings: Settings | None
) -> tuple[Document, dict[str, object]]:
    """As `Cells.applied`, at no cost if the settings are all options."""
    settings, known = settings or {}, entries_of(document.root.entries.get("options"))
    unknown = [name for name in _options(settings) if name not in known]
    if unknown:
        Cells(document, players, {}).refuse_half_a_name(str(unknown[0]))
    if not any(map(names_a_cell, settings)):
        return document, dict(settings)
    return Cells(document, players, settings).applied(settings)


def _options(settings: Settings) -> dict[str, object]:
    return {name: value for name, value in settings.items() if not names_a_cell(name)}
