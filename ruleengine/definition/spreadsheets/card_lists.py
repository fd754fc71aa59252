"""Turns the rows of a spreadsheet into the rows of a table."""

from __future__ import annotations

from ruleengine.definition import limits
from ruleengine.definition.spreadsheets.cells import cell_place, cell_value, whole_number
from ruleengine.definition.spreadsheets.expectations import Expected
from ruleengine.definition.spreadsheets.headings import Column, Headings
from ruleengine.definition.spreadsheets.ids import distinct_ids, id_from
from ruleengine.definition.spreadsheets.mappings import Mappings
from ruleengine.definition.spreadsheets.origins import Origin
from ruleengine.definition.spreadsheets.rows import RowSorter, filled, first_filled, header_index
from ruleengine.definition.spreadsheets.sheets import Row
from ruleengine.definition.spreadsheets.vocabulary import folded
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, entries_of, text_of
from ruleengine.document.spans import WholeLocator
from ruleengine.i18n import msg, problem

_WHOLE = WholeLocator()


class CardList:
    """`rows` holds the result, and `diagnostics` every fault and every doubt.

    All the rows share one dictionary of keys, which are the headings. So a row also tells of the
    columns in which it is blank, and of those that `ignore` names.
    """

    def __init__(
        self, sheet: list[Row], origin: Origin, expected: Expected, mappings: Mappings
    ) -> None:
        self._origin, file = origin, origin.file
        if not sheet:
            raise error(
                Place(file),
                problem("empty-card-list", "this list is empty"),
                msg("its first row should be the headings"),
            )
        self.file, self.expected, self.mappings = file, expected, mappings
        headings = Headings(expected, mappings)
        start = header_index(sheet, headings, expected)
        header = sheet[start]
        self.place = Place(
            file,
            header.number,
            cell=origin.describe(msg("row {row}, the headings", row=header.number)),
        )
        self.columns, self.diagnostics = headings.columns(header, sheet[start + 1 :], origin)
        self.ignored = [cell for cell in header.cells if cell and headings.is_ignored(cell)]
        sorter = RowSorter(sheet, start, self.columns, origin)
        self.left_out = sorter.left_out
        self.diagnostics += sorter.diagnostics
        if sum(map(filled, sorter.cards)) * 2 > limits.VALUES:
            message = problem(
                "over-limit",
                "this list is over the limit of {limit:,} cells",
                limit=limits.VALUES // 2,
            )
            raise error(Place(file), message)
        self.keys = {headings.key_of(h.text) or h.text: h for h in mappings.ignored.values()}
        self.keys |= {column.key.text: column.key for column in self.columns}
        self._naming = [column for column in self.columns if column.key.text in ("id", "name")]
        if self._naming:
            self.keys.setdefault("id", Scalar("id", self._naming[0].key.place, _WHOLE))
        self.rows = [
            Mapping(
                {},
                Place(file, row.number, cell=origin.describe(msg("row {row}", row=row.number))),
                self.keys,
            )
            for row in sorter.cards
        ]
        for column in self.columns:
            self._read_column(column, sorter.cards)
        if self._naming:
            self._identify(sorter.cards)

    def _read_column(self, column: Column, cards: list[Row]) -> None:
        index, key = column.index, column.key.text
        holds_dates = all(index in row.dates for row in cards if row.cell(index))
        words = self.mappings.words(column.heading.text, key)
        samples = self.expected.samples.get(key, ()) if key not in self.expected.defaults else ()
        may_be_empty = any(isinstance(cell, Sequence) and not cell.items for cell in samples)
        for row, card in zip(cards, self.rows, strict=True):
            value: Node | None = None
            try:
                if row.cell(index):
                    value = cell_value(
                        self._origin, row, column, holds_dates, words, self.diagnostics
                    )
                elif may_be_empty and column.kind == "list":
                    value = Sequence([], cell_place(self._origin, row, index, column.heading.text))
            except DefinitionError as fault:
                self.diagnostics += fault.diagnostics
            if value is None:
                continue
            earlier = card.entries.get(key)
            if column.language or earlier:
                own = self.expected.around.language
                versions = entries_of(earlier) or ({own: earlier} if earlier else {})
                value = Mapping(
                    versions | {column.language or own: value}, (earlier or value).place
                )
            card.entries[key] = value

    def _identify(self, cards: list[Row]) -> None:
        """Puts an id first in each row: the one that it gives, or else one made from its name."""
        table, language = self.expected.table, self.expected.around.language
        ids: dict[int, Scalar] = {}
        unnamed: dict[int, Node] = {}
        first_rows: dict[tuple[str, str], int] = {}
        for at, (row, card) in enumerate(zip(cards, self.rows, strict=True)):
            given, name = card.entries.get("id"), card.entries.get("name")
            versions = entries_of(name)
            name = versions.get(language) or next(iter(versions.values()), name)
            source = given or name
            if source is None:
                self._report_unnamed(row)
                continue
            word = text_of(given) or self._needed_id(text_of(name))
            if (number := whole_number(word)) is not None:
                word = f"{table}_{number}"
            if word:
                ids[at] = Scalar(word, source.place, _WHOLE)
            else:
                unnamed[at] = source
            identity = ("id", word) if word else ("name", folded(text_of(name)))
            if (first := first_rows.setdefault(identity, row.number)) != row.number:
                self._report_repeat(source, first, word)
        texts = [text_of(name) for name in unnamed.values()]
        made = distinct_ids(texts, table, (word.text for word in ids.values()))
        for (at, name), word in zip(unnamed.items(), made, strict=True):
            ids[at] = Scalar(word, name.place, _WHOLE)
        for at, own in ids.items():
            card = self.rows[at]
            self.rows[at] = Mapping({"id": own} | card.entries | {"id": own}, card.place, self.keys)

    def _needed_id(self, name: str) -> str:
        """The id of the base's row of this name, in any language, if the game needs that id."""
        around, table = self.expected.around, self.expected.table
        word = around.spellings(table).get(folded(name), "") if self.expected.base_rows else ""
        return (
            word if word and word != id_from(name, table) and self.expected.is_needed(word) else ""
        )

    def _report_unnamed(self, row: Row) -> None:
        if not any(row.cell(column.index) for column in self._naming):
            index = first_filled(row)
            heading = next((c.heading.text for c in self.columns if c.index == index), "")
            self.diagnostics.append(
                Diagnostic(
                    cell_place(self._origin, row, index, heading),
                    problem("unnamed-row", "this row has no `id` or `name`"),
                    msg("name it, or delete the row if it is a note"),
                )
            )

    def _report_repeat(self, source: Node, first: int, word: str) -> None:
        """Names under a mapped or translated heading may repeat, with a warning."""
        hint = msg("give each row its own `id`; for several of one card, use `copies`")
        if word or any(folded(c.heading.text).startswith("name") for c in self._naming):
            message = problem(
                "repeated-row-id",
                "row {row} already has the id `{word}`",
                row=first,
                word=word or id_from(text_of(source), self.expected.table),
            )
            self.diagnostics.append(Diagnostic(source.place, message, hint))
        else:
            message = problem(
                "repeated-name",
                "row {row} is also called `{name}`, and they are read as different cards",
                row=first,
                name=text_of(source),
            )
            self.diagnostics.append(Diagnostic(source.place, message, hint, "warning"))
