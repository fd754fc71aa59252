"""A spreadsheet as rows of text, and the reading of CSV and TSV files."""

from __future__ import annotations

import codecs
import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from ruleengine.definition import files, limits
from ruleengine.diagnostics import Diagnostic, Place, error
from ruleengine.document.nodes import Scalar
from ruleengine.i18n import msg, problem

HEADER_SEARCH_ROWS = 30
"""The headings are looked for among this many filled rows."""

_DELIMITERS = ",;\t|"
_SEPARATOR_LINE = re.compile(r'"?sep=([,;\t|])"?[,;\t]*\n', re.IGNORECASE)
_ENCODING_HINT = msg(
    'save it as "CSV UTF-8", or name its encoding beside `from`: `encoding: '
    "gbk` (simplified Chinese), `big5` (traditional Chinese), `cp932` (Japanese) "
    "or `windows-1252` (Western)"
)
_NOT_CHARACTER_SETS = ("unicode-escape", "raw-unicode-escape", "punycode", "idna", "undefined")
# Windows writes these supersets under the names of the standards.
_SUPERSETS = {"gb2312": "gbk", "big5": "cp950", "shift_jis": "cp932", "iso8859-1": "cp1252"}


@dataclass(frozen=True, slots=True)
class Row:
    """A row with something in it. `number` is the one that a spreadsheet program shows."""

    number: int
    cells: list[str]
    dates: set[int] = field(default_factory=set)
    """The columns that hold a date or a time."""
    unsaved: set[int] = field(default_factory=set)
    """The columns that hold a formula with no saved result."""

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


Score: TypeAlias = Callable[[Row], int]
"""How many of a row's cells are headings that the table expects."""


def check_size(rows: list[Row], file: str) -> None:
    """Call after adding each row."""
    place = Place(file, rows[-1].number)
    if len(rows) > limits.CARD_LIST_ROWS:
        raise error(
            place,
            problem(
                "over-limit",
                "this list is over the limit of {limit:,} rows",
                limit=limits.CARD_LIST_ROWS,
            ),
        )
    if any(rows[-1].cells[limits.CARD_LIST_COLUMNS :]):
        raise error(
            place,
            problem(
                "over-limit",
                "this row is over the limit of {limit} columns",
                limit=limits.CARD_LIST_COLUMNS,
            ),
        )


def read_delimited(
    data: bytes, file: str, encoding: Scalar | None, score: Score
) -> tuple[list[Row], list[Diagnostic]]:
    """The separator is the one under which the most headings are recognised."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise error(
            Place(file),
            problem("wrong-file-kind", "this is a workbook, not a text file"),
            msg("save it as .xlsx or CSV"),
        )
    text, warnings = _decode(data, file, encoding)
    text = files.tidy(text.replace("\x0b", " "), file)
    if declared := _SEPARATOR_LINE.match(text):
        text, delimiter = text[declared.end() :], declared[1]
    else:
        head = text[:100_000]
        delimiter = max(_DELIMITERS, key=lambda delimiter: _fit(head, delimiter, score))
    rows: list[Row] = []
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = line = 0
    try:
        for number, cells in enumerate(reader, 1):
            line = reader.line_num
            if any(cells := [cell.strip() for cell in cells]):
                rows.append(Row(number, cells))
                check_size(rows, file)
    except csv.Error as fault:
        place = Place(
            file, number + 1, 1, text.split("\n")[line], cell=msg("row {row}", row=number + 1)
        )
        if "limit" in str(fault):
            message = problem(
                "over-limit",
                "a cell is over the limit of {limit:,} characters",
                limit=csv.field_size_limit(),
            )
            raise error(place, message, msg("look for a quote that is never closed")) from None
        hint = msg(
            'put the whole cell in quotes, and double each quote inside it: "a ""big"" card"'
        )
        raise error(
            place, problem("unclosed-quote", "a quote is never closed, or has text after it"), hint
        ) from None
    return rows, warnings


def _fit(head: str, delimiter: str, score: Score) -> tuple[int, int]:
    reader = csv.reader(io.StringIO(head), delimiter=delimiter, skipinitialspace=True)
    filled = (cells for cells in reader if any(cells))
    rows = [
        Row(0, [cell.strip() for cell in cells[: limits.CARD_LIST_COLUMNS]])
        for cells in islice(filled, HEADER_SEARCH_ROWS)
    ]
    best = max(map(score, rows), default=0)
    # A one-column list keeps the first delimiter, whatever punctuation its cells have.
    return best, max((len(row.cells) for row in rows if score(row) == best), default=0)


def _decode(data: bytes, file: str, encoding: Scalar | None) -> tuple[str, list[Diagnostic]]:
    if encoding is None:
        return files.decode(data, file, _ENCODING_HINT), []
    try:
        name = codecs.lookup(encoding.text).name
        if name in _NOT_CHARACTER_SETS:
            raise LookupError(name)
        b"test".decode(name, "replace")
    except (LookupError, ValueError):
        message = problem(
            "unknown-encoding", "`{encoding}` is not an encoding", encoding=encoding.text
        )
        raise error(encoding.place, message, _ENCODING_HINT) from None
    if not name.startswith("utf") and not data.isascii() and _is_utf8(data):
        message = problem(
            "needless-key",
            "`{file}` is saved as UTF-8, so it is not read as `{encoding}`",
            file=file,
            encoding=encoding.text,
        )
        warning = Diagnostic(encoding.place, message, msg("delete this line"), "warning")
        return data.decode(), [warning]
    return files.decode(data, file, _ENCODING_HINT, _SUPERSETS.get(name, name)), []


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True
