"""Finds a sheet's heading row, and tells its cards from its titles, totals and comments."""

from __future__ import annotations

import re
from collections import Counter

from ruleengine.definition.spreadsheets import vocabulary
from ruleengine.definition.spreadsheets.cells import cell_place, whole_number
from ruleengine.definition.spreadsheets.expectations import Expected
from ruleengine.definition.spreadsheets.headings import Column, Headings
from ruleengine.definition.spreadsheets.origins import Origin
from ruleengine.definition.spreadsheets.report import LeftOut
from ruleengine.definition.spreadsheets.sheets import HEADER_SEARCH_ROWS, Row
from ruleengine.diagnostics import Diagnostic
from ruleengine.i18n import Message, Problem, msg, problem

_TOTAL = re.compile(
    r"(?:(?:grand|sub)_?)?(?:totals?|sum)(?:_(?:cards|copies))?"
    r"|summe|gesamt|totale?|[合总總小][计計]"
)
_SUMMARY = re.compile(
    r".*(?:_(?:sub)?totals?|_sum|[合总總小共][计計]|[总總][数數])"
    r"|(?:total|sum)_(?:of|in|for|number|count|deck)\b.*"
    r"|(?:average|avg\.?|mean|median|平均).{0,12}"
)
_COMMENT = re.compile(r"(?:[#＃](?![\d#]|[0-9a-fA-F]{6}$|N/A|[A-Z/0]+[!?])|##+ |//)")
_IF_A_CARD = msg("if it is a card, give it both an `id` and a `name`")


def filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def first_filled(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def header_index(sheet: list[Row], headings: Headings, expected: Expected) -> int:
    """The first row with the most known headings, or else the first that is not a short title.

    A card can hold a word such as `Rule` or `Count`, so a row under a full row of words is taken
    for the headings only if its cells suit that.
    """
    head = sheet[:HEADER_SEARCH_ROWS]
    widest = max(map(filled, head))
    first = next(at for at, row in enumerate(head) if filled(row) * 2 > widest)
    scores = [headings.score(row) for row in head]
    if not max(scores):
        return first
    tied = [at for at, score in enumerate(scores) if score == max(scores)]
    best = next((at for at in tied if filled(head[at]) > 1), tied[0])
    if best <= first or filled(head[first]) < filled(head[best]) or _numbers(head[first]):
        return best
    for index, cell in enumerate(head[best].cells):
        key = headings.key_of(cell) if cell else None
        kind = expected.kinds.get(key or "")
        has_numbers = any(index in _numbers(row) for row in head[best + 1 :])
        is_apt = has_numbers if kind == "number" else kind not in (None, "text")
        if key in ("id", "name") or is_apt:
            return first if _numbers(head[best]) and scores[best] == 1 else best
    return first


def _numbers(row: Row) -> dict[int, int]:
    found = ((index, whole_number(cell)) for index, cell in enumerate(row.cells) if cell)
    return {index: number for index, number in found if number is not None}


class RowSorter:
    """Sorts a sheet's rows into `cards` and `left_out`. Each doubt is in `diagnostics`."""

    def __init__(self, sheet: list[Row], start: int, columns: list[Column], origin: Origin) -> None:
        self._origin, self._header, self._columns = origin, sheet[start], columns
        self._naming = [column for column in columns if column.key.text in ("id", "name")]
        self.cards: list[Row] = []
        self.left_out = [LeftOut(row.number, "title") for row in sheet[:start]]
        self.diagnostics: list[Diagnostic] = []
        self._check_titles(sheet[:start])
        self._sort(sheet[start + 1 :])
        if not self.cards:
            message = problem("empty-card-list", "no rows follow these headings")
            self._warn(self._header, 0, message, msg("put the cards below them"))
        self._check_lone_names()
        self._check_comments()
        self._check_unheaded()

    def _warn(
        self, row: Row, index: int, message: Problem, hint: Message, is_error: bool = False
    ) -> None:
        heading = next((c.heading.text for c in self._columns if c.index == index), "")
        place = cell_place(self._origin, row, index, heading)
        self.diagnostics.append(
            Diagnostic(place, message, hint, "error" if is_error else "warning")
        )

    def _check_titles(self, above: list[Row]) -> None:
        for row in above:
            if filled(row) >= max(2, min(3, filled(self._header))):
                message = problem(
                    "row-above-headings",
                    "this row is above the headings in row {row}, so it is left out",
                    row=self._header.number,
                )
                hint = msg("if it is a card, move it below them")
                self._warn(row, first_filled(row), message, hint)

    def _sort(self, body: list[Row]) -> None:
        overall: Counter[int] = Counter()
        since_total: Counter[int] = Counter()
        headings = [cell for cell in self._header.cells if cell]
        for row in body:
            cells = [cell for cell in row.cells if cell]
            numbers = _numbers(row)
            adds_up = [n in (overall[index], since_total[index]) for index, n in numbers.items()]
            if cells == headings:
                self.left_out.append(LeftOut(row.number, "headings"))
            elif len(cells) == 1 < len(headings) and _COMMENT.match(cells[0]):
                self.left_out.append(LeftOut(row.number, "comment"))
            elif self.cards and self._is_total(row, adds_up, row is body[-1]):
                self.left_out.append(LeftOut(row.number, "total"))
                since_total.clear()
            else:
                overall.update(numbers)
                since_total.update(numbers)
                self.cards.append(row)

    def _is_total(self, row: Row, adds_up: list[bool], is_last: bool) -> bool:
        """`adds_up` says of each of the row's numbers whether it is the sum of those above it."""
        words = [
            index
            for index, cell in enumerate(row.cells)
            if index not in row.unsaved and any(map(str.isalpha, cell))
        ]
        names = sum(bool(row.cell(column.index)) for column in self._naming)
        if not words:
            return self._is_bare_total(row, adds_up, is_last, names > 0)
        if names > 1 and len(words) > 1:
            return False
        above, label = len(self.cards), vocabulary.folded(row.cells[words[0]]).rstrip(":_")
        is_total = _TOTAL.fullmatch(label) is not None
        is_summary = is_total or _SUMMARY.fullmatch(label) or vocabulary.is_total(label)
        if is_total and len(words) == 1:
            if names and not all(adds_up) and sum(adds_up) < 2:
                message = problem(
                    "doubtful-total",
                    "this looks like a row of totals, but its numbers are not the sums above it",
                )
                hint = msg("mend or delete it; if it is a card, give it both an `id` and a `name`")
                self._warn(row, words[0], message, hint, is_error=True)
            elif names and above < 2:
                self._warn_left_out(row)
            return True
        is_sum = len(words) == 1 and above > 1 and any(adds_up) and all(adds_up)
        follows_total = bool(self.left_out) and self.left_out[-1] == (row.number - 1, "total")
        if is_summary and len(words) == 1 and (is_sum or follows_total):
            return True
        has_gaps = filled(row) < min(map(filled, self.cards[-3:]))
        if is_summary and (is_last or has_gaps or any(adds_up)):
            message = problem(
                "doubtful-total", "this looks like a row of totals, but is read as a card"
            )
            hint = msg("delete it; if it is a card, give it both an `id` and a `name`")
            self._warn(row, words[0], message, hint)
        elif is_sum and is_last and (above > 2 or has_gaps):
            self._warn_kept(row)
        return False

    def _is_bare_total(self, row: Row, adds_up: list[bool], is_last: bool, is_named: bool) -> bool:
        """For a row with no words. Unless it is a total, one with no name is an error later."""
        several = len(self.cards) > 1
        if is_named or not self._naming:
            if not self._naming and is_last and several and adds_up and all(adds_up):
                self._warn_kept(row)
            return False
        if row.unsaved:
            return True
        has_subtotals = any(each.reason == "total" for each in self.left_out)
        if not any(adds_up) or not (several or has_subtotals or all(adds_up)):
            return False
        is_sure = several and all(adds_up) and (is_last or has_subtotals or len(adds_up) > 1)
        if not (is_sure or is_last or all(adds_up) or sum(adds_up) > 1):
            return False
        if not is_sure:
            self._warn_left_out(row)
        return True

    def _warn_left_out(self, row: Row) -> None:
        message = problem("doubtful-total", "this row is left out as a total")
        self._warn(row, first_filled(row), message, _IF_A_CARD)

    def _warn_kept(self, row: Row) -> None:
        message = problem(
            "doubtful-total", "this row is the sum of those above it, and is read like any other"
        )
        labels = (index for index, cell in enumerate(row.cells) if any(map(str.isalpha, cell)))
        self._warn(
            row, next(labels, first_filled(row)), message, msg("if it is a total, label it `Total`")
        )

    def _check_lone_names(self) -> None:
        lone = [row for row in self.cards if filled(row) == 1]
        for row in lone if len(lone) * 2 < len(self.cards) and len(self._columns) > 2 else ():
            if not self._naming or any(row.cell(column.index) for column in self._naming):
                message = problem(
                    "lone-name",
                    "`{name}` is alone in its row, and is read as a card",
                    name=row.cells[first_filled(row)],
                )
                hint = msg(
                    "if it is a heading or a note, delete the row; if not, fill in another cell"
                )
                self._warn(row, first_filled(row), message, hint)

    def _check_comments(self) -> None:
        """A full row that starts with `#` may be a card that was switched off, or a real one."""
        for index in {0, *(column.index for column in self._naming)}:
            marked = [row for row in self.cards if _COMMENT.match(row.cell(index))]
            for row in marked if len(marked) < len(self.cards) else ():
                if sum(bool(row.cell(column.index)) for column in self._naming) < 2:
                    message = problem(
                        "doubtful-comment",
                        "`{text}` looks like a comment, but is read as a card",
                        text=row.cell(index),
                    )
                    hint = msg("delete it; if it is a card, give it both an `id` and a `name`")
                    self._warn(row, index, message, hint)

    def _check_unheaded(self) -> None:
        """A cell past the last heading often means that a comma has pushed the row along."""
        is_text_file = not self._origin.file.lower().endswith(".xlsx")
        reported = set()
        for row in self.cards:
            for index, cell in enumerate(row.cells):
                if not cell or self._header.cell(index):
                    continue
                if index >= len(self._header.cells) and is_text_file:
                    message = problem(
                        "unheaded-cell", "this row has more cells than there are headings"
                    )
                    hint = msg("put quotes around a cell that has a comma in it, or add a heading")
                    self._warn(row, index, message, hint, is_error=True)
                    break
                if index not in reported:
                    message = problem(
                        "unheaded-cell", "this column has no heading, so it is left out"
                    )
                    self._warn(row, index, message, msg("give it a heading"))
                    reported.add(index)
