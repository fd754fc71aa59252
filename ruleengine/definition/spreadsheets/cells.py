"""The value that a cell of a card list stands for."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache

from ruleengine.definition.spreadsheets.headings import Column, as_key
from ruleengine.definition.spreadsheets.origins import Origin
from ruleengine.definition.spreadsheets.sheets import Row
from ruleengine.definition.spreadsheets.step_cells import holds_yaml, yaml_steps
from ruleengine.definition.spreadsheets.vocabulary import cell_word, folded
from ruleengine.diagnostics import Diagnostic, Place, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.spans import CellLocator
from ruleengine.i18n import Message, msg, problem

_WHOLE = re.compile(r"([-+]?[0-9]{1,30})(?:[.,]0+)?")
_EXPONENT = re.compile(r"-?[0-9](?:\.[0-9]{1,15})?[Ee]\+[0-9]{1,2}")
_BRACKETED = re.compile(r"\(([0-9]+)\)")
_GROUPED = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[.,' ][0-9]{3})+")
_ERROR_VALUE = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|Err:\d+|#{3,}")
_LIST_ITEM = re.compile(r"[^,，、\s](?:[^,，、\n]*[^,，、\s])?")
_SEMICOLON_ITEM = re.compile(r"[^;；\s](?:[^;；\n]*[^;；\s])?")
_AMOUNT = re.compile(r"([^:：]*[^:：\s])\s*[:：]\s*(\d{1,9})")
_RANGE = re.compile(r"\d+(?:[-–—~]\d+| +[–—~] +\d+| - \d+)")
_CELL = msg("row {row}, column {column}")
_NO_EQUALS = msg("a spreadsheet takes a cell that starts with `=` for a formula: delete the `=`")
_TRUTHS = {"true": True, "false": False}
_SWITCHES = {**_TRUTHS, "yes": True, "no": False, "y": True, "n": False, "1": True, "0": False}


@lru_cache(maxsize=1024)
def _argument(name: str, value: int | str) -> tuple[str, int | str]:
    """Every cell has a message, so those of one row or one column share this part of it."""
    return name, value


def cell_place(origin: Origin, row: Row, index: int, heading: str = "") -> Place:
    line = row.cell(index).partition("\n")[0]
    column = f"`{heading}`" if heading else index + 1
    cell = Message(_CELL.english, (_argument("row", row.number), _argument("column", column)))
    return Place(origin.file, row.number, index + 1, line, 0, len(line), origin.describe(cell))


def whole_number(text: str) -> int | None:
    """`3`, `3.0`, `3,00` and `3E+00` are all 3, in full-width digits too."""
    if not text[-1:].isdigit():
        return None
    if _EXPONENT.fullmatch(text) and (number := Fraction(text)).denominator == 1:
        text = str(number)
    found = _WHOLE.fullmatch(_narrowed(text))
    return int(found[1]) if found else None


def _narrowed(text: str) -> str:
    if text.isascii() or any(unicodedata.category(char) == "No" for char in text):
        return text
    return unicodedata.normalize("NFKC", text).replace("\u2212", "-")


def range_fault(cell: Scalar) -> Diagnostic | None:
    """The error for a cell such as `2-4` where a number is needed, which would be subtracted."""
    if not _RANGE.fullmatch(_narrowed(cell.text)):
        return None
    message = problem(
        "range-in-cell", "`{text}` is a range, but one number is needed here", text=cell.text
    )
    hint = msg("write one number, or give the lowest and the highest a column each")
    return Diagnostic(cell.place, message, hint)


def number_hint(cell: Scalar) -> Message | None:
    """Advice for a cell such as `?`, `N/A` or `3 gold`. None if it looks like a calculation."""
    if re.search(r"[(+*]|//", cell.text) and re.search(r"\w", cell.text):
        return None
    if any(char.isdigit() for char in cell.text):
        return msg("write a whole number, and nothing else")
    if not cell.place.cell:
        return msg("write a number in digits, or `none` for no value")
    return msg(
        "write a number in digits, or `none` for no value; a blank cell takes the column's "
        "default. If `{text}` always means no value, add `words: {{{word}: none}}` beside `from`",
        text=cell.text,
        word=as_key(cell.text),
    )


def cell_value(
    origin: Origin,
    row: Row,
    column: Column,
    holds_dates: bool,
    words: dict[str, Scalar],
    warnings: list[Diagnostic],
) -> Node | None:
    """The value of a filled cell, or None if it counts as blank. Raises if it is faulty.

    `holds_dates` says that its whole column is dates, and `words` are the game's own mappings.
    """
    text = row.cell(column.index)
    place = cell_place(origin, row, column.index, column.heading.text)
    if words and column.kind != "text" and (meant := words.get(folded(text))):
        if meant.value is None:
            return None
        text = meant.text
    if column.index in row.unsaved:
        hint = msg("open the file in a spreadsheet program, and save it again")
        hint = _NO_EQUALS if column.kind == "steps" else hint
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
        hint = _NO_EQUALS if column.kind == "steps" and text == "#NAME?" else hint
        raise error(
            place,
            problem("cell-error", "this cell holds the spreadsheet error `{text}`", text=text),
            hint,
        )
    if column.kind == "text":
        return Scalar(text, place, CellLocator(text))
    if column.kind in ("steps", "formula") and holds_yaml(text, column.kind == "formula"):
        steps = yaml_steps(text, place, warnings)
        is_one_trigger = column.key.text == "triggers" and isinstance(steps, Mapping)
        return Sequence([steps], place) if is_one_trigger else steps
    if column.kind == "steps" and text != "none" and len(text) < 9 and cell_word(text) == "none":
        return None
    if column.key.text == "triggers":
        return Scalar(text, place, CellLocator(text))
    if column.kind == "list":
        return list_value(text, place, words)
    if column.kind == "switch":
        answer = _SWITCHES.get(cell_word(text) or _narrowed(text).lower())
        if answer is not None:
            return Scalar(answer, place, CellLocator(text))
    is_sum = column.kind == "formula" or column.key.text == "copies"
    if is_sum and (fault := range_fault(Scalar(text, place))):
        raise error(place, fault.message, fault.hint)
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
    if text[-1:].isdigit() and _GROUPED.fullmatch(digits := _narrowed(text)):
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


def list_value(text: str, place: Place, words: dict[str, Scalar]) -> Node:
    """`a, b` or `a; b` is a list, and `blue: 2, green: 1` is amounts. Brackets may surround it."""
    start = int(text[0] + text[-1] in ("[]", "{}") and text.count(text[0]) == 1)
    pattern = _LIST_ITEM if re.search("[,，、]", text) else _SEMICOLON_ITEM
    amounts: list[tuple[Scalar, int | None]] = []
    for item in pattern.finditer(text, start, len(text) - start):
        amount = _AMOUNT.fullmatch(item[0])
        value = _scalar(amount[1] if amount else item[0], text, item.start(), place)
        if meant := words.get(folded(value.text)) if words else None:
            value = replace(value, value=meant.value)
        if value.value is not None:
            amounts.append((value, int(amount[2]) if amount else None))
    if all(count is None for _, count in amounts):
        return Sequence([value for value, _ in amounts], place)
    if any(not isinstance(value.value, str) for value, _ in amounts):
        found = pattern.finditer(text)
        return Sequence([_scalar(item[0], text, item.start(), place) for item in found], place)
    return amounts_of([(word, 1 if count is None else count) for word, count in amounts], place)


def amounts_of(amounts: list[tuple[Scalar, int]], place: Place) -> Mapping:
    """Amounts as YAML writes them. Those of one word are added up."""
    totals: Counter[str] = Counter()
    for word, count in amounts:
        totals[word.text] += count
    keys = {word.text: word for word, _ in amounts}
    return Mapping({word: Scalar(n, keys[word].place) for word, n in totals.items()}, place, keys)


def _scalar(text: str, cell: str, offset: int, place: Place) -> Scalar:
    number = whole_number(text)
    value = _TRUTHS.get(text.lower(), text) if number is None else number
    scalar = Scalar(value, place, CellLocator(cell, offset))
    return scalar if text is cell else replace(scalar, place=scalar.place_at(0, len(text)))
