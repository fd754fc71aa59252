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
# A cell between tabs is in quotes if they close at its end, and do not span both a tab and a line.
_TAB_CELL = re.compile(
    r' *"(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)"(?![^\t\n])|(?P<literal> *"[^\t\n]*)|[^\t\n]+'
)
_STANDARD_ERROR = re.compile(r"#N/A|#[A-Z/0]+[!?]|Err:\d+")
_LOCAL_ERROR = re.compile(r"#[¡¿]?([\w/.]{2,20})([!?！？]?)")
_ERROR_NAMES = {
    "#N/A": "NV N/D N/B N.A. Н/Д I/T SAKNAS PUUTTUU YOK BRAK HIÁNYZIK NENÍ_K_DISPOZICI Δ/Υ",
    "#REF!": "REF ССЫЛКА ODWOŁANIE BAŞV ΑΝΑΦ",
    "#DIV/0!": "DIV/0 ДЕЛ/0 DĚLENÍ_NULOU ZÉRÓOSZTÓ ΔΙΑΙΡ/0",
    "#NAME?": "NOMBRE ИМЯ NÁZEV NÉV ΟΝΟΜΑ",
    "#NUM!": "NUM ЧИСЛО ČÍSLO SZÁM ΑΡΙΘ",
    "#NULL!": "NULO ПУСТО BOŞ ΚΕΝΟ",
}
_ERRORS = {name: standard for standard, names in _ERROR_NAMES.items() for name in names.split()}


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


def standard_error(text: str, is_error: bool = False) -> str:
    """An error value in any language under its standard name: `#¡REF!` gives `#REF!`.

    Other text is returned as it is. An error whose name is not listed here gives `#VALUE!`.
    `is_error` says that the file marks the cell as an error, whatever it looks like.
    """
    if not (is_error or text.startswith("#")) or _STANDARD_ERROR.fullmatch(text):
        return text
    found = _LOCAL_ERROR.fullmatch(text)
    if found and found[1] in _ERRORS and (found[2] or _ERRORS[found[1]] == "#N/A"):
        return _ERRORS[found[1]]
    return "#VALUE!" if is_error or (found and found[2] and found[1].isupper()) else text


def check_size(rows: list[Row], file: str) -> None:
    """Raises if the row that was just added is one too many, or is too wide."""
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
    """The filled rows of a CSV or TSV file, and any warnings.

    The separator is the one under which the most headings are recognised.
    """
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
    reader = csv.reader(
        _lines(text, delimiter), delimiter=delimiter, skipinitialspace=True, strict=True
    )
    number = line = 0
    try:
        for number, cells in enumerate(reader, 1):
            line = reader.line_num
            if any(cells) and any(cells := [standard_error(cell.strip()) for cell in cells]):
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


def _lines(text: str, delimiter: str) -> io.StringIO:
    """The text, ready for `csv`. Many programs write TSV unquoted, so `"Big" Bob` is one cell."""

    def quoted(cell: re.Match[str]) -> str:
        return '"' + cell[0].replace('"', '""') + '"' if cell["literal"] else cell[0]

    return io.StringIO(_TAB_CELL.sub(quoted, text) if delimiter == "\t" and '"' in text else text)


def _fit(head: str, delimiter: str, score: Score) -> tuple[int, int]:
    """How well a separator suits the start of a file: the headings found, then the columns."""
    reader = csv.reader(_lines(head, delimiter), delimiter=delimiter, skipinitialspace=True)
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
