"""Lays sheets out as an .xlsx file."""

from __future__ import annotations

import io
import re

from openpyxl import Workbook
from openpyxl.comments import Comment
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet
from rich.cells import cell_len

from ruleengine.cli.workbook.contents import Column, Sheet
from ruleengine.definition import limits

_WRAPPED = Alignment(wrap_text=True, horizontal="left", vertical="top")
_NARROWEST, _WIDEST = 10, 64
_LINE_POINTS, _MOST_POINTS = 16, 409
_LONGEST_INLINE_LIST = 255
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9A-Fa-f]{4}_)|[\x00-\x08\x0b-\x1f]")


def workbook_bytes(sheets: list[Sheet]) -> bytes:
    book = Workbook()
    book.remove(book.worksheets[0])
    pages = [book.create_sheet(sheet.title) for sheet in sheets]
    for sheet, page in zip(sheets, pages, strict=True):
        page.freeze_panes = "C2"
        page.page_setup.orientation, page.page_setup.fitToHeight = "landscape", 0
        page.sheet_properties.pageSetUpPr.fitToPage = True
        for number, column in enumerate(sheet.columns, 1):
            _write_column(page, number, column)
            if column.choices:
                _offer(book, page, get_column_letter(number), column.choices)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def _write_column(page: Worksheet, number: int, column: Column) -> None:
    values = [column.heading, *column.cells]
    lengths = [[cell_len(line) for line in str(value or "").split("\n")] for value in values]
    width = min(max(max(map(max, lengths)) + 3, _NARROWEST), _WIDEST)
    # In the Text format, `1, 2`, `2-4` and `=1` stay as they are typed, in new rows too.
    number_format = "General" if column.is_number else "@"
    whole = page.column_dimensions[get_column_letter(number)]
    whole.width, whole.number_format, whole.alignment = width, number_format, _WRAPPED
    for row, value in enumerate(values, 1):
        cell = page.cell(row, number, _escaped(value) if isinstance(value, str) else value)
        cell.number_format, cell.alignment = number_format, _WRAPPED
        if isinstance(value, str):
            cell.data_type = "s"  # Or else `=1+1` would be stored as a formula.
        lines = sum(1 + length // (width - 2) for length in lengths[row - 1])
        if lines > 1:
            height = max(page.row_dimensions[row].height or 0, lines * _LINE_POINTS)
            page.row_dimensions[row].height = min(height, _MOST_POINTS)
    heading, note = page.cell(1, number), "\n".join(map(str, column.note))
    heading.font, heading.fill = Font(bold=True), PatternFill("solid", fgColor="DDE6F3")
    heading.comment = Comment(_escaped(note), "ruleengine", 90 + cell_len(note) // 2, 340)


def _offer(book: Workbook, page: Worksheet, letter: str, choices: list[str]) -> None:
    """Adds a drop-down list. It refuses nothing, since a cell may name a row added later."""
    listed = ",".join(choices)
    source = f'"{listed}"'
    if len(listed) > _LONGEST_INLINE_LIST or re.search('[,"]', "".join(choices)):
        hidden = book.create_sheet(f"choices.{len(book.worksheets)}")
        hidden.sheet_state = "hidden"
        for row, choice in enumerate(choices, 1):
            hidden.cell(row, 1, _escaped(choice)).data_type = "s"
        source = f"'{hidden.title}'!$A$1:$A${len(choices)}"
    validation = DataValidation("list", formula1=source, allow_blank=True)
    validation.add(f"{letter}2:{letter}{limits.CARD_LIST_ROWS}")
    page.add_data_validation(validation)


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
