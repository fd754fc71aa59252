"""Turns the rows of a spreadsheet into the rows of a table."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter

from ruleengine.definition import limits
from ruleengine.definition.spreadsheets.cells import cell_place, cell_value, whole_number
from ruleengine.definition.spreadsheets.headings import Column, Headings
from ruleengine.definition.spreadsheets.sheets import HEADER_SEARCH_ROWS, Row
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place, error
from ruleengine.document.nodes import Mapping, Node, Scalar, entries_of, text_of
from ruleengine.document.spans import WholeLocator
from ruleengine.i18n import Message, Problem, msg, problem

_WHOLE = WholeLocator()
_TOTAL = re.compile(
    r"(?:(?:grand|sub)[ -]?)?(?:totals?|sum)(?: (?:cards|copies))?[:：]?"
    r"|summe|gesamt|totale?|[合总總小][计計][:：]?",
    re.IGNORECASE,
)


class CardList:
    """`rows` holds the result, and `diagnostics` every fault and every row left out in doubt."""

    def __init__(
        self, sheet: list[Row], file: str, headings: Headings, table: str, language: str
    ) -> None:
        if not sheet:
            raise error(
                Place(file),
                problem("empty-card-list", "this list is empty"),
                msg("its first row should be the headings"),
            )
        self._file, self._table, self._language = file, table, language
        start = _header_index(sheet[:HEADER_SEARCH_ROWS], headings)
        self._header, body = sheet[start], sheet[start + 1 :]
        self._columns, self.diagnostics = headings.columns(self._header, file)
        self._naming = [column for column in self._columns if column.key.text in ("id", "name")]
        self._translated = {column.key.text for column in self._columns if column.language}
        self._check_titles(sheet[:start])
        cards = self._cards(body)
        if sum(map(_filled, cards)) * 2 > limits.VALUES:
            raise error(
                Place(file),
                problem(
                    "over-limit",
                    "this list is over the limit of {limit:,} cells",
                    limit=limits.VALUES // 2,
                ),
            )
        if not cards:
            hint = msg("put the cards below them")
            self._report(
                self._header,
                0,
                problem("empty-card-list", "no rows follow these headings"),
                hint,
                warn=True,
            )
        self._check_unheaded(cards)
        self._date_columns = {
            column.index
            for column in self._columns
            if all(column.index in row.dates for row in cards if row.cell(column.index))
        }
        self._ids: dict[str, int] = {}
        self.rows: list[Node] = [self._row(row) for row in cards]

    def _report(
        self, row: Row, index: int, message: Problem, hint: Message, warn: bool = False
    ) -> None:
        heading = next((c.heading.text for c in self._columns if c.index == index), "")
        place = cell_place(self._file, row, index, heading)
        self.diagnostics.append(Diagnostic(place, message, hint, "warning" if warn else "error"))

    def _check_titles(self, above: list[Row]) -> None:
        for row in above:
            if _filled(row) >= max(2, min(3, _filled(self._header))):
                message = problem(
                    "row-above-headings",
                    "this row is above the headings in row {row}, so it is left out",
                    row=self._header.number,
                )
                hint = msg("if it is a card, move it below them")
                self._report(row, _first(row), message, hint, warn=True)

    def _cards(self, body: list[Row]) -> list[Row]:
        """The rows without repeated headings and totals."""
        cards: list[Row] = []
        overall: Counter[int] = Counter()
        since_total: Counter[int] = Counter()
        headings = [cell for cell in self._header.cells if cell]
        for row in body:
            if [cell for cell in row.cells if cell] == headings:
                continue
            numbers = {
                index: number
                for index, cell in enumerate(row.cells)
                if cell and (number := whole_number(cell)) is not None
            }
            if self._is_total(row, numbers, [overall, since_total], len(cards), row is body[-1]):
                since_total.clear()
                continue
            overall.update(numbers)
            since_total.update(numbers)
            cards.append(row)
        self._check_lone_names(cards)
        return cards

    def _is_total(
        self, row: Row, numbers: dict[int, int], sums: list[Counter[int]], above: int, last: bool
    ) -> bool:
        """A total has at most one word, and no card's name; anything doubtful is reported."""
        words = [
            index
            for index, cell in enumerate(row.cells)
            if index not in row.unsaved and any(map(str.isalpha, cell))
        ]
        labelled = len(words) == 1 and _TOTAL.fullmatch(row.cells[words[0]])
        if not above or (words and not labelled):
            return False
        adds_up = [any(total[index] == n for total in sums) for index, n in numbers.items()]
        named = any(row.cell(column.index) for column in self._naming)
        if not labelled:
            if not self._naming and last and above > 1 and adds_up and all(adds_up):
                message = problem(
                    "doubtful-total",
                    "this row is the sum of those above it, and is read like any other",
                )
                self._report(
                    row, _first(row), message, msg("if it is a total, label it `Total`"), True
                )
            return bool(self._naming) and not named and (any(adds_up) or bool(row.unsaved))
        if named and not all(adds_up) and sum(adds_up) < 2:
            message = problem(
                "doubtful-total",
                "this looks like a row of totals, but its numbers are not the sums above it",
            )
            hint = msg("mend or delete it; if it is a card, give it both an `id` and a `name`")
            self._report(row, words[0], message, hint)
        elif named and above < 2:
            message = problem("doubtful-total", "this row is left out as a total")
            hint = msg("if it is a card, give it both an `id` and a `name`")
            self._report(row, words[0], message, hint, warn=True)
        return True

    def _check_lone_names(self, cards: list[Row]) -> None:
        lone = [row for row in cards if _filled(row) == 1]
        for row in lone if len(lone) * 2 < len(cards) and len(self._columns) > 2 else ():
            if any(row.cell(column.index) for column in self._naming):
                message = problem(
                    "lone-name",
                    "`{name}` is alone in its row, and is read as a card",
                    name=row.cells[_first(row)],
                )
                hint = msg(
                    "if it is a heading or a note, delete the row; if not, fill in another cell"
                )
                self._report(row, _first(row), message, hint, warn=True)

    def _check_unheaded(self, cards: list[Row]) -> None:
        """A cell past the last heading often means that a comma has pushed the row along."""
        last = max(column.index for column in self._columns)
        reported = set()
        for row in cards:
            for index, cell in enumerate(row.cells):
                if not cell or self._header.cell(index):
                    continue
                if index > last and index >= len(self._header.cells) and self._is_text_file():
                    hint = msg("put quotes around a cell that has a comma in it, or add a heading")
                    self._report(
                        row,
                        index,
                        problem("unheaded-cell", "this row has more cells than there are headings"),
                        hint,
                    )
                    break
                if index not in reported:
                    message = problem(
                        "unheaded-cell", "this column has no heading, so it is left out"
                    )
                    self._report(row, index, message, msg("give it a heading"), warn=True)
                    reported.add(index)

    def _is_text_file(self) -> bool:
        return not self._file.lower().endswith(".xlsx")

    def _row(self, row: Row) -> Mapping:
        place = Place(self._file, row.number, cell=msg("row {row}", row=row.number))
        result = Mapping({}, place)
        texts: dict[str, list[tuple[Column, Node]]] = {}
        for column in self._columns:
            if not row.cell(column.index):
                continue
            try:
                value = cell_value(self._file, row, column, column.index in self._date_columns)
            except DefinitionError as fault:
                self.diagnostics += fault.diagnostics
                continue
            key = column.key.text
            result.entries[key] = value
            result.keys[key] = Scalar(key, value.place, _WHOLE)
            if key in self._translated:
                texts.setdefault(key, []).append((column, value))
        for key, versions in texts.items():
            if any(column.language for column, _ in versions):
                tagged = {column.language or self._language: text for column, text in versions}
                result.entries[key] = Mapping(tagged, versions[0][1].place)
        return self._identified(result, row) if self._naming else result

    def _identified(self, card: Mapping, row: Row) -> Mapping:
        given, name = card.entries.get("id"), card.entries.get("name")
        names = entries_of(name)
        name = names.get(self._language) or next(iter(names.values()), name)
        source = given or name
        if source is None:
            if not any(row.cell(column.index) for column in self._naming):
                hint = msg("name it, or delete the row if it is a note")
                self._report(
                    row, _first(row), problem("unnamed-row", "this row has no `id` or `name`"), hint
                )
            return card
        word = text_of(given) or _id_from(text_of(name), self._table)
        if (number := whole_number(word)) is not None:
            word = f"{self._table}_{number}"
        if word in self._ids:
            message = problem(
                "repeated-row-id",
                "row {row} already has the id `{word}`",
                row=self._ids[word],
                word=word,
            )
            hint = msg("give each row its own `id`; for several of one card, use `copies`")
            self.diagnostics.append(Diagnostic(source.place, message, hint))
        self._ids.setdefault(word, row.number)
        identity = Scalar(word, source.place, _WHOLE)
        keys = {**card.keys, "id": Scalar("id", source.place, _WHOLE)}
        return Mapping({"id": identity} | card.entries | {"id": identity}, card.place, keys)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _first(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def _header_index(head: list[Row], headings: Headings) -> int:
    """The first row with the most known headings, or else the first that is not a short title."""
    scores = [headings.score(row) for row in head]
    if max(scores):
        best = [at for at, score in enumerate(scores) if score == max(scores)]
        return next((at for at in best if _filled(head[at]) > 1), best[0])
    widest = max(map(_filled, head))
    return next(at for at, row in enumerate(head) if _filled(row) * 2 > widest)


def _id_from(name: str, table: str) -> str:
    """`King's Guard` gives `kings_guard`. No id starts with a digit, so `7` gives `card_7`."""
    letters = (
        char if unicodedata.category(char)[0] in "LM" or char.isdecimal() else " "
        for char in re.sub("['’]", "", name.lower())
    )
    word = "_".join("".join(letters).split())
    return word if word[:1].isalpha() else f"{table}_{word}"
