"""The value that a cell of a card list stands for."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from ruleengine.definition.spreadsheets.headings import Column
from ruleengine.definition.spreadsheets.sheets import Row
from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Node, Scalar, Sequence
from ruleengine.document.spans import CellLocator
from ruleengine.i18n import Message, msg, problem

_WHOLE = re.compile(r"([-+]?[0-9]{1,30})(?:[.,]0+)?")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]{1,15})?[Ee]\+[0-9]{1,2}")
_BRACKETED = re.compile(r"\(([0-9]+)\)")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+")
_ERROR_VALUE = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|Err:\d+|#{3,}")
_LIST_ITEM = re.compile(r"[^,，、\s](?:[^,，、\n]*[^,，、\s])?")
_CELL = msg("row {row}, column {column}")
_TRUTHS = {"true": True, "false": False}
_SWITCHES = {**_TRUTHS, "yes": True, "no": False, "y": True, "n": False, "1": True, "0": False}


@lru_cache(maxsize=1024)
def _argument(name: str, value: int | str) -> tuple[str, int | str]:
    """Every cell has a message, so those of one row or one column share this part of it."""
    return name, value


def cell_place(file: str, row: Row, index: int, heading: str = "") -> Place:
    line = row.cell(index).partition("\n")[0]
    column = f"`{heading}`" if heading else index + 1
    cell = Message(_CELL.english, (_argument("row", row.number), _argument("column", column)))
    return Place(file, row.number, index + 1, line, 0, len(line), cell)


def whole_number(text: str) -> int | None:
    """`3`, `3.0`, `3,00` and `3E+00` are all 3, in full-width digits too."""
    if _EXPONENT.fullmatch(text) and (number := Fraction(text)).denominator == 1:
        text = str(number)
    found = _WHOLE.fullmatch(_narrowed(text))
    return int(found[1]) if found else None


def _narrowed(text: str) -> str:
    if text.isascii() or any(unicodedata.category(char) == "No" for char in text):
        return text
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-")


def cell_value(file: str, row: Row, column: Column, holds_dates: bool) -> Node:
    """The value of a filled cell. `holds_dates` says that its whole column is dates."""
    text = row.cell(column.index)
    place = cell_place(file, row, column.index, column.heading.text)
    if column.index in row.unsaved:
        hint = msg("open the file in a spreadsheet program, and save it again")
        raise error(place, problem("unsaved-formula", "this formula has no saved result"), hint)
    if column.index in row.dates and not (holds_dates and column.kind == "extra"):
        hint = msg("format the column as Text, and type the value again")
        raise error(
            place,
            problem("cell-is-date", "the spreadsheet has turned this cell into a date or a time"),
            hint,
        )
    if _ERROR_VALUE.fullmatch(text):
        hint = msg("mend the formula; for text that starts with `=`, `+` or `-`, format it as Text")
        raise error(
            place,
            problem("cell-error", "this cell holds the spreadsheet error `{text}`", text=text),
            hint,
        )
    if column.kind == "text":
        return Scalar(text, place, CellLocator(text))
    if column.kind == "list":
        items = [_scalar(item[0], text, item.start(), place) for item in _LIST_ITEM.finditer(text)]
        return Sequence(list(items), place)
    if column.kind == "switch" and text.lower() in _SWITCHES:
        return Scalar(_SWITCHES[text.lower()], place, CellLocator(text))
    if found := _BRACKETED.fullmatch(text):
        hint = msg("write `-{number}` or `{number}`", number=found[1])
        raise error(
            place,
            problem(
                "ambiguous-number",
                "`{text}` is how some spreadsheets show a negative number",
                text=text,
            ),
            hint,
        )
    if _GROUPED.fullmatch(digits := _narrowed(text)):
        if column.kind == "extra":
            return Scalar(text, place, CellLocator(text))
        message = problem(
            "ambiguous-number", "`{text}` is a different number in different countries", text=text
        )
        plain = re.sub(r"[.,' ]", "", digits)
        raise error(
            place,
            message,
            msg("write a whole number with no separator, such as `{plain}`", plain=plain),
        )
    return _scalar(text, text, 0, place)


def _scalar(text: str, cell: str, offset: int, place: Place) -> Scalar:
    number = whole_number(text)
    value = _TRUTHS.get(text.lower(), text) if number is None else number
    scalar = Scalar(value, place, CellLocator(cell, offset))
    return scalar if text is cell else replace(scalar, place=scalar.place_at(0, len(text)))
