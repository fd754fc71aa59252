"""One sheet of an .xlsx workbook, as rows of text."""

from __future__ import annotations

import datetime
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from ruleengine.definition import limits
from ruleengine.definition.spreadsheets.sheets import HEADER_SEARCH_ROWS, Row, Score, check_size
from ruleengine.diagnostics import DefinitionError, Place, error, suggestion
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import joined, msg, problem, quoted

_MOST_CELLS = 5_000_000
_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]{1,3}\d{1,7}:[A-Z]{1,3}\d{1,7})"')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")


def read_workbook(
    data: bytes, file: str, sheet: Scalar | None, at: Place, score: Score
) -> list[Row]:
    """Formulas give the result that was saved with them. `at` is where the file is named."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return _read(data, file, sheet, at, score)
    except DefinitionError:
        raise
    except Exception:  # openpyxl lets almost any exception through on a damaged file.
        hint = msg("open it in a spreadsheet program, and save it as .xlsx with no password")
        raise error(
            at,
            problem("unreadable-file", "`{file}` is not a workbook that can be read", file=file),
            hint,
        ) from None


def _read(data: bytes, file: str, sheet: Scalar | None, at: Place, score: Score) -> list[Row]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if "/media/" not in part.filename]
    if sum(part.file_size for part in parts) > limits.WORKBOOK_UNPACKED_BYTES:
        limit = limits.WORKBOOK_UNPACKED_BYTES // 1_000_000
        raise error(
            at,
            problem(
                "over-limit",
                "`{file}` unpacks to more than the size limit of {limit} MB",
                file=file,
                limit=limit,
            ),
        )
    values = _choose(_open(data, data_only=True), file, sheet, at, score)
    with values._get_source() as stream:
        xml = stream.read()
    formulas = _open(data, data_only=False)[values.title] if _FORMULA.search(xml) else None
    rows: list[Row] = []
    for row in _rows(values, formulas, file):
        rows.append(row)
        check_size(rows, file)
    _fill_merged(rows, xml)
    return rows


def _open(data: bytes, data_only: bool) -> Any:
    stream = io.BytesIO(data)
    return openpyxl.load_workbook(stream, read_only=True, data_only=data_only, keep_links=False)


def _choose(book: Any, file: str, sheet: Scalar | None, at: Place, score: Score) -> Any:
    titles = [page.title for page in book.worksheets]
    if sheet is not None:
        for page in book.worksheets:
            if _folded(page.title) == _folded(sheet.text):
                return page
        message = problem(
            "unknown-sheet", "`{file}` has no sheet `{sheet}`", file=file, sheet=sheet.text
        )
        raise error(sheet.place, message, suggestion(sheet.text, titles))
    if len(titles) == 1:
        return book.worksheets[0]
    heads = [
        (page, list(islice(_rows(page, None, file), HEADER_SEARCH_ROWS)))
        for page in book.worksheets
        if page.sheet_state == "visible"
    ]
    filled = [page for page, head in heads if head]
    likely = [page for page, head in heads if any(map(score, head))] or filled
    if len(likely) > 1:
        names = joined(quoted(page.title for page in likely))
        hint = msg("say which, as in `sheet: {sheet}`", sheet=likely[0].title)
        raise error(
            at,
            problem(
                "ambiguous-sheet",
                "`{file}` has several sheets that could be the list: {names}",
                file=file,
                names=names,
            ),
            hint,
        )
    return (likely or book.worksheets)[0]


def _folded(title: str) -> str:
    return unicodedata.normalize("NFC", title).strip().casefold()


def _cells(page: Any) -> Iterator[Any]:
    # The size that a sheet declares is often wrong, and would cut rows off.
    page.reset_dimensions()
    yield from page.iter_rows()


def _rows(values: Any, formulas: Any, file: str) -> Iterator[Row]:
    written = _cells(formulas) if formulas is not None else iter(())
    seen = 0
    for number, cells in enumerate(_cells(values), 1):
        seen += len(cells) + 4
        if seen > _MOST_CELLS:
            message = problem(
                "over-limit", "this sheet is over the limit of {limit:,} cells", limit=_MOST_CELLS
            )
            raise error(Place(file, number), message, msg("delete its empty rows and columns"))
        row = Row(number, [_text(cell.value) for cell in cells])
        for column, cell in enumerate(cells):
            if isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta):
                row.dates.add(column)
        for column, cell in enumerate(next(written, ())):
            # A formula whose result is empty text is saved with the type `str`.
            result = cells[column]
            if cell.data_type == "f" and result.value is None and result.data_type == "n":
                row.unsaved.add(column)
                row.cells[column] = cell.value if isinstance(cell.value, str) else "="
        if any(row.cells):
            yield row


def _text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        # Spreadsheets show 15 digits, which hides the rounding in a formula such as 0.1 * 30.
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    text = str(value).replace("_x000D_", "").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text).strip()


def _fill_merged(rows: list[Row], xml: bytes) -> None:
    """A cell merged down several rows is stored in the first alone, but is meant for all."""
    by_number = {row.number: row for row in rows}
    filled: set[tuple[int, int]] = set()
    for reference in _MERGED.findall(xml):
        left, top, _, bottom = (bound or 0 for bound in range_boundaries(reference.decode()))
        column = left - 1
        if top not in by_number or not (text := by_number[top].cell(column)):
            continue
        for number in range(top + 1, min(bottom, top + limits.CARD_LIST_ROWS) + 1):
            if (number, column) in filled or len(filled) > limits.VALUES:
                break
            filled.add((number, column))
            if row := by_number.get(number):
                row.cells.extend([""] * (left - len(row.cells)))
                row.cells[column] = text
                if column in by_number[top].dates:
                    row.dates.add(column)
