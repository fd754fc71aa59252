"""Where each character of a value was written. Worked out only when somebody asks."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Scalar

_CHARACTER = {
    '"': re.compile(r"\\(?:x..|u....|U........|.|$)|\S"),
    "'": re.compile(r"''|\S"),
}
_VISIBLE = re.compile(r"\S")
_BLANK_ESCAPES = frozenset("tnvfrN_LP \t")


def _stands_for_blank(written: str) -> bool:
    """Whether an escape in double quotes gives white space, or nothing."""
    if not written.startswith("\\"):
        return False
    if len(written) > 2:
        return chr(int(written[2:], 16)).isspace()
    return len(written) == 1 or written[1] in _BLANK_ESCAPES


class YamlLocator:
    """A quoted, folded or block scalar.

    YAML changes only white space and escapes, so the n-th visible character of the value is the
    n-th one in the file.
    """

    __slots__ = ("_last_line", "_lines", "_spots", "_style")

    def __init__(self, lines: list[str], style: str, last_line: int) -> None:
        self._lines = lines
        self._style = style
        self._last_line = last_line
        self._spots: list[tuple[int, int, int]] = []

    def locate(self, scalar: Scalar, start: int, end: int) -> Place:
        spots = self._spots = self._spots or self._align(scalar)
        start = max(0, min(start, len(spots) - 1))
        line, column, _ = spots[start]
        stop = max((stop for at, _, stop in spots[start:end] if at == line), default=column)
        source = self._lines[line]
        return Place(scalar.place.file, line + 1, column + 1, source, width=max(1, stop - column))

    def _align(self, scalar: Scalar) -> list[tuple[int, int, int]]:
        """Line, first column and end column of each character, and of the end of the text."""
        line, stop = scalar.place.line - 1, scalar.place.column - 1 + (self._style in _CHARACTER)
        written = self._visible(line, stop)
        spots = []
        for char in scalar.text:
            gap = (line, stop, stop + 1)
            spot = gap if char.isspace() else next(written, gap)
            line, _, stop = spot
            spots.append(spot)
        if spots and scalar.text.endswith("\n"):
            line, _, stop = spots[max(0, len(scalar.text.rstrip()) - 1)]
        return [*spots, (line, stop, stop + 1)]

    def _visible(self, first: int, column: int) -> Iterator[tuple[int, int, int]]:
        if self._style in ("|", ">"):
            first, column = first + 1, 0
        pattern = _CHARACTER.get(self._style, _VISIBLE)
        for line in range(first, min(self._last_line + 1, len(self._lines))):
            for found in pattern.finditer(self._lines[line], column if line == first else 0):
                if self._style != '"' or not _stands_for_blank(found[0]):
                    yield line, found.start(), found.end()


@dataclass(frozen=True, slots=True)
class CellLocator:
    """A spreadsheet cell: the row and column stay, and the caret moves within its text."""

    text: str
    offset: int = 0

    def locate(self, scalar: Scalar, start: int, end: int) -> Place:
        at = min(self.offset + start, len(self.text))
        line_start = self.text.rfind("\n", 0, at) + 1
        source = self.text[line_start:].partition("\n")[0]
        caret = at - line_start
        width = max(1, min(end - start, len(source) - caret))
        return replace(scalar.place, source=source, caret=caret, width=width, within=(at,))


class WholeLocator:
    """A value with no text of its own in a file, so every span of it has the same place."""

    def locate(self, scalar: Scalar, start: int, end: int) -> Place:
        return scalar.place
