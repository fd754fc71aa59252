"""One sheet of an .xlsx workbook, as rows of text."""

from __future__ import annotations

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice

from ruleengine.definition import limits
from ruleengine.definition.spreadsheets.sheets import (
    HEADER_SEARCH_ROWS,
    Row,
    Score,
    check_size,
    standard_error,
)
from ruleengine.definition.spreadsheets.vocabulary import is_total
from ruleengine.definition.spreadsheets.xlsx import Range, Sheet, TooLarge, Workbook
from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import joined, msg, problem, quoted

_LINE_BREAK = re.compile(r"\r\n?|\x0b")
_CONTROL = re.compile(r"[\x00-\x08\x0c\x0e-\x1f\x7f-\x9f]")


def read_workbook(
    data: bytes, file: str, sheet: Scalar | None, at: Place, score: Score
) -> list[Row]:
    """The filled rows of the named sheet, or of the only one that looks like a list.

    A formula gives the result that was saved with it, and a percentage its text, such as `50%`.
    `at` is where the game names the file, and is blamed if the file cannot be read.
    """
    try:
        book = Workbook(data)
        chosen = _named(book, file, sheet) if sheet else _likeliest(book, file, at, score)
        rows: list[Row] = []
        for row in _rows(book, chosen):
            rows.append(row)
            check_size(rows, file)
    except DefinitionError:
        raise
    except TooLarge:
        message = problem(
            "over-limit",
            "`{file}` unpacks to more than the size limit of {limit} MB",
            file=file,
            limit=limits.WORKBOOK_UNPACKED_BYTES // 1_000_000,
        )
        raise error(at, message) from None
    except Exception:  # Damage can surface in zipfile, zlib, expat or any conversion.
        hint = msg("open it in a spreadsheet program, and save it as .xlsx with no password")
        raise error(
            at,
            problem("unreadable-file", "`{file}` is not a workbook that can be read", file=file),
            hint,
        ) from None
    if rows and chosen.merged:
        _fill_merged(rows, chosen.merged, score)
    return rows


def _named(book: Workbook, file: str, name: Scalar) -> Sheet:
    for sheet in book.sheets:
        if _folded(sheet.title) == _folded(name.text):
            return sheet
    message = problem(
        "unknown-sheet", "`{file}` has no sheet `{sheet}`", file=file, sheet=name.text
    )
    raise error(name.place, message, suggestion(name.text, [s.title for s in book.sheets]))


def _likeliest(book: Workbook, file: str, at: Place, score: Score) -> Sheet:
    """The one visible sheet with a known heading, or else the one that is not empty."""
    if len(book.sheets) == 1:
        return book.sheets[0]
    heads = [
        (sheet, list(islice(_rows(book, sheet), HEADER_SEARCH_ROWS)))
        for sheet in book.sheets
        if sheet.visible
    ]
    filled = [sheet for sheet, head in heads if head]
    likely = [sheet for sheet, head in heads if any(map(score, head))] or filled
    if len(likely) > 1:
        message = problem(
            "ambiguous-sheet",
            "`{file}` has several sheets that could be the list: {names}",
            file=file,
            names=joined(quoted(sheet.title for sheet in likely)),
        )
        raise error(at, message, msg("say which, as in `sheet: {sheet}`", sheet=likely[0].title))
    return (likely or book.sheets)[0]


def _folded(title: str) -> str:
    return unicodedata.normalize("NFC", title).strip().casefold()


def _rows(book: Workbook, sheet: Sheet) -> Iterator[Row]:
    for number, cells in book.rows(sheet):
        row = Row(number, [])
        for column, text, kind in cells:
            if not (text := _tidied(text)):
                continue
            _put(row, column, standard_error(text, is_error=kind == "error"))
            if kind == "date":
                row.dates.add(column)
            elif kind == "unsaved":
                row.unsaved.add(column)
        if row.cells:
            yield row


def _tidied(text: str) -> str:
    """With one kind of line break, one form of each letter, and no control characters."""
    if not text.isprintable():
        text = _CONTROL.sub("", _LINE_BREAK.sub("\n", text))
    return unicodedata.normalize("NFC", text).strip()


def _put(row: Row, column: int, text: str) -> None:
    row.cells.extend([""] * (column + 1 - len(row.cells)))
    row.cells[column] = text


def _fill_merged(rows: list[Row], merged: list[Range], score: Score) -> None:
    """Copies the value of each merged range, which only its first cell stores, to the others.

    It goes down into every filled row, and across into every column that has a heading. It does not
    go across in a title, the headings, a row that it has to itself, or the label of a total.
    """
    header = max(rows[:HEADER_SEARCH_ROWS], key=lambda row: (score(row), _filled(row)))
    headed = [column for column, heading in enumerate(header.cells) if heading]
    numbers = [row.number for row in rows]
    budget = limits.VALUES  # Ranges in a sound file never overlap, so they cannot use this up.
    for area in dict.fromkeys(merged):
        first, last = (bisect_left(numbers, n) for n in (area.rows.start, area.rows.stop))
        if first >= last or numbers[first] != area.rows.start or budget < 0:
            continue
        source, left = rows[first], area.columns.start
        if not (text := source.cell(left)):
            continue
        columns = {left}
        if source.number > header.number and _filled(source) > 1 and not is_total(text):
            columns.update(column for column in headed if column in area.columns)
        budget -= len(columns) * (last - first)
        for row in rows[first:last]:
            for column in columns:
                _put(row, column, text)
            if left in source.dates:
                row.dates.update(columns)
            if left in source.unsaved:
                row.unsaved.update(columns)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))
