"""Splits a board over the fewest pages. Every length is in millimetres."""

from __future__ import annotations

import math
from typing import NamedTuple

from ruleengine.export.model import Size

OVERLAP = 8.0
"""A page repeats so much of its neighbours to the right and below, as a strip to glue them on."""
FOOT = 13.0
"""What a page keeps free for its label and its plan of the parts."""


class Part(NamedTuple):
    """What one page holds of a board, with its strips for glue."""

    column: int
    row: int
    left: float
    top: float
    size: Size


class Split(NamedTuple):
    columns: int
    rows: int
    is_turned: bool
    """The board lies on its side on each page."""

    @property
    def pages(self) -> int:
        return self.columns * self.rows

    def parts(self, board: Size) -> list[Part]:
        """Row by row from the top. All are one size, so no page is left with a sliver."""
        across = (board.width - OVERLAP) / self.columns
        down = (board.height - OVERLAP) / self.rows
        size = Size(across + OVERLAP, down + OVERLAP)
        return [
            Part(column, row, column * across, row * down, size)
            for row in range(self.rows)
            for column in range(self.columns)
        ]


def split(board: Size, room: Size) -> Split:
    """`room` is what one page can hold."""
    upright = Split(_pages(board.width, room.width), _pages(board.height, room.height), False)
    turned = Split(_pages(board.width, room.height), _pages(board.height, room.width), True)
    return min(upright, turned, key=lambda way: way.pages)


def _pages(length: float, room: float) -> int:
    return max(1, math.ceil((length - OVERLAP) / (room - OVERLAP) - 1e-9))
