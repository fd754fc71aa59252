"""Streams the cells of an .xlsx file (ECMA-376 SpreadsheetML, Transitional or Strict).

A card list needs to know what a cell shows and whether that can be trusted, which the usual readers
hide. python-calamine gives an error value as a blank, and tells neither formulas nor percentages.
openpyxl cannot open Strict files, loses the difference between `_x000A_` and a line break, and has
no merged ranges when it streams. So the XML is read here, and openpyxl interprets number formats,
dates and references.
"""

from __future__ import annotations

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import column_index_from_string, range_boundaries
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel, from_ISO8601

from ruleengine.definition import limits

# These have no fixed format code: it depends on the locale (Chinese, Japanese, Korean or Thai).
_LOCAL_FORMATS = {
    **dict.fromkeys((*range(27, 37), *range(50, 59), *range(71, 82)), "yyyy-mm-dd"),
    **dict.fromkeys((67, 68), "0%"),
}
_LITERAL_IN_FORMAT = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_FIRST_ROW = re.compile(rb'<(\w+:|)row r="')
_CHUNK_BYTES = 65_536
_BLANK_BYTES_PER_BYTE = 25
"""A byte of empty rows counts this many times less towards the size limit, as it is not parsed."""


class TooLarge(Exception):
    """The parts that were read unpack to more than `limits.WORKBOOK_UNPACKED_BYTES`."""


class Cell(NamedTuple):
    column: int
    """Counted from 0."""
    text: str
    kind: Literal["value", "date", "error", "unsaved"] = "value"
    """`unsaved` is a formula with no saved result, and its `text` is the formula."""


class Range(NamedTuple):
    """Rows are counted from 1, and columns from 0."""

    rows: range
    columns: range


@dataclass(frozen=True)
class Sheet:
    title: str
    visible: bool
    part: str
    merged: list[Range] = field(default_factory=list)
    """Filled in once `Workbook.rows` has been read to its end."""


class Workbook:
    """Any method may raise `TooLarge`, and almost any other exception if the file is damaged."""

    def __init__(self, data: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower().replace("\\", "/"): name for name in self._archive.namelist()}
        self._unpacked = 0
        main = next(part for kind, part in self._links("").values() if kind == "officeDocument")
        links = self._links(main)
        self._parts = dict(links.values())
        self.sheets: list[Sheet] = []
        self._epoch, self._never_calculated = WINDOWS_EPOCH, False
        for tag, element in self._elements(main, "sheet", "workbookPr", "calcPr"):
            if tag == "sheet":
                link = next((to for key, to in element.items() if key.endswith("}id")), "")
                kind, part = links.get(link, ("", ""))
                if kind == "worksheet":
                    visible = element.get("state", "visible") == "visible"
                    self.sheets.append(Sheet(_unescaped(element.attrib["name"]), visible, part))
            elif element.get("date1904") in ("1", "true"):
                self._epoch = MAC_EPOCH
            elif element.get("fullCalcOnLoad") in ("1", "true"):
                self._never_calculated = True

    def rows(self, sheet: Sheet) -> Iterator[tuple[int, list[Cell]]]:
        """The number and the filled cells of each row that has any."""
        number = 0
        for tag, element in self._elements(sheet.part, "row", "mergeCell"):
            if tag == "mergeCell":
                left, top, right, bottom = (n or 1 for n in range_boundaries(element.attrib["ref"]))
                sheet.merged.append(Range(range(top, bottom + 1), range(left - 1, right)))
                continue
            number = int(float(element.get("r", number + 1)))
            namespace, column, cells = element.tag.removesuffix("row"), -1, []
            for source in element.findall(namespace + "c"):
                letters = source.get("r", "").rstrip("0123456789")
                column = column_index_from_string(letters) - 1 if letters else column + 1
                if len(source) and (cell := self._cell(source, column, namespace)).text:
                    cells.append(cell)
            if cells:
                yield number, cells

    def _cell(self, source: Element, column: int, namespace: str) -> Cell:
        kind, value = source.get("t", "n"), source.findtext(namespace + "v", "")
        formula = source.findtext(namespace + "f")
        # A program that cannot calculate stores nothing, or stores 0 and asks for a calculation.
        is_placeholder = not value or (value == "0" and self._never_calculated)
        if formula is not None and kind == "n" and is_placeholder:
            return Cell(column, f"={formula}", "unsaved")
        if kind == "inlineStr":
            return Cell(column, "".join(map(_string, source.findall(namespace + "is"))))
        if not value:
            return Cell(column, "")
        match kind:
            case "s":
                return Cell(column, self._strings[int(value)])
            case "b":
                return Cell(column, str(value in ("1", "true")))
            case "e":
                return Cell(column, value, "error")
            case "d":
                return _date(column, from_ISO8601(value))
            case "n":
                return self._number(column, value, int(source.get("s") or 0))
        return Cell(column, _unescaped(value))

    def _number(self, column: int, value: str, style: int) -> Cell:
        # Spreadsheets show 15 digits, which hides the rounding in a formula such as 0.1 * 30.
        number, shown_as = float(value), self._styles.get(style)
        if shown_as == "percent":
            return Cell(column, f"{number * 100:.15g}%")
        if shown_as is None:
            is_whole = value.lstrip("-").isdecimal()
            return Cell(column, str(int(value)) if is_whole else f"{number:.15g}")
        try:
            moment = from_excel(number, self._epoch, shown_as == "duration")
        except (OverflowError, ValueError):
            return Cell(column, "#VALUE!", "error")
        return _date(column, moment)

    @cached_property
    def _strings(self) -> list[str]:
        return [_string(item) for _, item in self._elements(self._parts["sharedStrings"], "si")]

    @cached_property
    def _styles(self) -> dict[int, str]:
        """`date`, `duration` or `percent`, for each style that shows a number as one of them."""
        if "styles" not in self._parts:
            return {}
        codes, formats = BUILTIN_FORMATS | _LOCAL_FORMATS, []
        for tag, element in self._elements(self._parts["styles"], "numFmts", "cellXfs"):
            if tag == "numFmts":
                codes |= {int(f.attrib["numFmtId"]): f.get("formatCode", "") for f in element}
            else:
                formats = [int(style.get("numFmtId", 0)) for style in element]
        kinds = {number: _shown_as(codes.get(number, "")) for number in set(formats)}
        return {style: kind for style, number in enumerate(formats) if (kind := kinds[number])}

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """For each relationship of a part, by id: the last word of its type, and its target."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        return {
            link.attrib["Id"]: (
                posixpath.basename(link.attrib["Type"]),
                posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/"),
            )
            for _, link in self._elements(listing, "Relationship")
        }

    def _elements(self, part: str, *tags: str) -> Iterator[tuple[str, Element]]:
        """Each element with one of these names, in any namespace. It is emptied after its turn."""
        parser: XMLPullParser[Element] = XMLPullParser()
        with self._archive.open(self._names[part.lower()]) as stream:
            while whole := stream.read(_CHUNK_BYTES):
                chunk = _without_blank_rows(whole)
                self._unpacked += max(len(chunk), len(whole) // _BLANK_BYTES_PER_BYTE)
                if self._unpacked > limits.WORKBOOK_UNPACKED_BYTES:
                    raise TooLarge
                if b"<!DOCTYPE" in chunk:
                    raise ValueError("the format allows no DTD, whose entities could expand")
                parser.feed(chunk)
                for event in parser.read_events():
                    element = event[-1]
                    assert isinstance(element, Element)
                    if (tag := element.tag.rpartition("}")[2]) in tags:
                        yield tag, element
                        element.clear()
        parser.close()


def _without_blank_rows(chunk: bytes) -> bytes:
    """Cuts from the first row's start to the last row's, if no value or formula lies between.

    Formatting a whole column can store a million such rows. The last row states its own number, so
    the cut changes nothing that is read.
    """
    if not (first := _FIRST_ROW.search(chunk)):
        return chunk
    start, end = first.start(), chunk.rfind(first[0])
    if any(b"<" + first[1] + tag in chunk[start:end] for tag in (b"v", b"f", b"is")):
        return chunk
    return chunk[:start] + chunk[end:]


def _shown_as(code: str) -> str | None:
    if is_date_format(code):
        return "duration" if is_timedelta_format(code) else "date"
    return "percent" if "%" in _LITERAL_IN_FORMAT.sub("", code) else None


def _date(column: int, moment: object) -> Cell:
    return Cell(column, str(moment).removesuffix(" 00:00:00"), "date")


def _string(item: Element) -> str:
    """Plain or rich text, without the phonetic guides that Japanese Excel stores beside it."""
    namespace = item.tag[: item.tag.find("}") + 1]
    runs = (item, *item.findall(namespace + "r"))
    return "".join(_unescaped(run.findtext(namespace + "t", "")) for run in runs)


def _unescaped(text: str) -> str:
    """`_x000A_` is one UTF-16 code unit, here a line break."""
    if "_x" not in text:
        return text
    units = _ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
