"""Reads a print-and-play file back, as someone with a ruler would. Lengths are millimetres."""

import ctypes
import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from cli_support import run
from native_support import TOOLS_ARE_REQUIRED

from ruleengine.export.pdf.imposition import MARK_LENGTH
from ruleengine.export.typesetting import fonts

MM = 25.4 / 72


@pytest.fixture
def chinese_font():
    names = " ".join(fonts.families_for("zh-Hans", fonts.installed(None).families()))
    if not any(word in names for word in (" SC", "Hei")) and not TOOLS_ARE_REQUIRED:
        pytest.skip("there is no Chinese font")


class Letter(NamedTuple):
    text: str
    x: float
    y: float
    degrees: int


class Cell(NamedTuple):
    """What four cuts enclose, from the page's bottom left corner."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def size(self):
        return round(self.right - self.left, 1), round(self.top - self.bottom, 1)

    @property
    def middle(self):
        return (self.left + self.right) / 2, (self.bottom + self.top) / 2

    def holds(self, x, y):
        return self.left < x < self.right and self.bottom < y < self.top


class Page:
    def __init__(self, page):
        self.page = page
        self.size = tuple(round(side * MM, 1) for side in page.get_size())

    @cached_property
    def _text(self):
        return self.page.get_textpage()

    @cached_property
    def text(self):
        return squeezed(self._text.get_text_range())

    @cached_property
    def letters(self):
        text, found = self._text, []
        for index in range(text.count_chars()):
            letter = chr(pdfium.FPDFText_GetUnicode(text, index))
            left, bottom, right, top = text.get_charbox(index)
            angle = round(math.degrees(pdfium.FPDFText_GetCharAngle(text, index))) % 360
            if not letter.isspace():
                found.append(
                    Letter(letter, (left + right) * MM / 2, (bottom + top) * MM / 2, angle)
                )
        return found

    def letters_in(self, cell):
        left, right, bottom, top = cell
        return [each for each in self.letters if left < each.x < right and bottom < each.y < top]

    def text_in(self, cell):
        sides = cell.left, cell.bottom, cell.right, cell.top
        return squeezed(self._text.get_text_bounded(*(side / MM for side in sides)))

    @cached_property
    def lines(self):
        """Each straight line that stands alone: its middle, its length, and if it is upright."""
        found = []
        for path in self.page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1):
            if pdfium.FPDFPath_CountSegments(path) == 2:
                left, bottom, right, top = (side * MM for side in path.get_bounds())
                wide, high = right - left, top - bottom
                middle = round(left + wide / 2, 2), round(bottom + high / 2, 2)
                found.append((*middle, round(abs(high - wide), 1), high > wide))
        return found

    @cached_property
    def cells(self):
        """What you get by cutting from each mark to the one that faces it."""
        marks = [(x, y, up) for x, y, length, up in self.lines if length == MARK_LENGTH]
        columns, rows = defaultdict(list), defaultdict(list)
        for x, y, is_upright in sorted(marks):
            (columns[x] if is_upright else rows[y]).append(y if is_upright else x)
        down, across = defaultdict(list), defaultdict(list)
        for cuts, ends in ((down, columns), (across, rows)):
            for at, points in sorted(ends.items()):
                for span in zip(points[::2], points[1::2], strict=True):
                    cuts[span].append(at)
        found = []
        for (low, high), xs in down.items():
            for (first, last), ys in across.items():
                inside = [x for x in xs if first < x < last], [y for y in ys if low < y < high]
                found += [Cell(*x, *y) for x in pairwise(inside[0]) for y in pairwise(inside[1])]
        return found

    def behind(self, cell):
        """Where a cell of the other side is, after the sheet is turned like a book's page."""
        return cell._replace(left=self.size[0] - cell.right, right=self.size[0] - cell.left)

    def middle_of_ink(self, cell):
        """Of the largest shape that is drawn at the cell."""
        near = [each for each in self._shapes if cell.holds(*each.middle)]
        return max(near, key=lambda each: math.prod(each.size)).middle

    @cached_property
    def _shapes(self):
        paths = self.page.get_objects([pdfium.FPDF_PAGEOBJ_PATH], max_depth=1)
        bounds = ([side * MM for side in path.get_bounds()] for path in paths)
        return [Cell(left, right, bottom, top) for left, bottom, right, top in bounds]

    def links(self):
        found, at, link, pdf = [], ctypes.c_int(), pdfium.FPDF_LINK(), self.page.pdf
        while pdfium.FPDFLink_Enumerate(self.page, at, link):
            if target := pdfium.FPDFLink_GetDest(pdf, link):
                found.append(f"page {pdfium.FPDFDest_GetDestPageIndex(pdf, target) + 1}")
            else:
                address = ctypes.create_string_buffer(200)
                pdfium.FPDFAction_GetURIPath(pdf, pdfium.FPDFLink_GetAction(link), address, 200)
                found.append(address.value.decode())
        return found

    def fonts(self):
        """Whether each font is embedded, by its name."""
        texts = self.page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT])
        used = (text.get_font() for text in texts)
        return {font.get_base_name(): bool(pdfium.FPDFFont_GetIsEmbedded(font)) for font in used}


class Piece(NamedTuple):
    page: int
    cell: Cell
    front: str
    back: str


@dataclass
class Printed:
    said: dict
    document: pypdfium2.PdfDocument

    @cached_property
    def pages(self):
        return [Page(page) for page in self.document]

    def part(self, name):
        span = self.said["pdf"]["parts"][name]
        return self.pages[span["first"] - 1 : span["last"]]

    def text(self, part):
        return "".join(page.text for page in self.part(part))

    def pieces(self):
        """All that can be cut out and has text, with what the next page has behind."""
        found = []
        spans = [v for k, v in self.said["pdf"]["parts"].items() if k not in ("contents", "rules")]
        first = min(span["first"] for span in spans)
        for number, page in enumerate(self.pages[first - 1 :], first):
            for cell in page.cells:
                if front := page.text_in(cell):
                    back = "".join(
                        each.text_in(each.behind(cell)) for each in self.pages[number : number + 1]
                    )
                    found.append(Piece(number, cell, front, back))
        return found


def squeezed(text):
    """Without spaces, since lines break anywhere."""
    return "".join(text.split()).replace("\u200b", "")


def printed(folder, game, *flags):
    path = folder / "out.pdf"
    result = run("export", game, "--pdf", path, "--json", *flags)
    assert result.status == 0, result.err
    return Printed(result.json, pypdfium2.PdfDocument(path.read_bytes()))
