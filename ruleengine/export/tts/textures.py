"""The images that a save refers to: sheets of cards, and the sides of tiles and boards."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from ruleengine.export.file_names import short_hash
from ruleengine.export.folders import Draft
from ruleengine.export.model import Board, Component, Size
from ruleengine.export.raster import MM_PER_INCH, PRINT_DPI, Pixels, Renderer, Side, look, png

MOST_PIXELS = 4096
MOST_COLUMNS, MOST_ROWS = 10, 7
SHEET_CARDS = MOST_COLUMNS * MOST_ROWS - 1
"""The last cell is what other players see of a card in a hand."""
_FEWEST = 2
_BLEED = 3.0
"""The program cuts a piece's outline itself, so its colour runs on past the edge."""


class Grid(NamedTuple):
    columns: int
    rows: int
    dpi: float


def grid(cards: int, size: Size) -> Grid:
    """The grid with the sharpest cards, then the fewest cells, that leaves its last cell free."""
    grids = (
        Grid(columns, rows, _dpi(size, columns, rows))
        for columns in range(_FEWEST, MOST_COLUMNS + 1)
        for rows in [max(_FEWEST, ceil((cards + 1) / columns))]
        if rows <= MOST_ROWS
    )
    return max(grids, key=lambda each: (each.dpi, -each.columns * each.rows))


def _dpi(size: Size, columns: int = 1, rows: int = 1) -> float:
    across, down = floor(MOST_PIXELS / columns), floor(MOST_PIXELS / rows)
    return min(PRINT_DPI, MM_PER_INCH * across / size.width, MM_PER_INCH * down / size.height)


def is_turned(piece: Component | Board) -> bool:
    """The program's hexagon has a flat top, so the image of a pointed one is turned to the left."""
    is_hexagon = isinstance(piece, Component) and piece.outline == "hexagon"
    return is_hexagon and piece.size.height > piece.size.width


class Textures:
    """Writes images, and gives their URLs. The program caches by URL, so a name holds a hash."""

    def __init__(self, renderer: Renderer, draft: Draft, game: str, base: str) -> None:
        self._renderer, self._draft, self._base = renderer, draft, base
        self._prefix = game if game.isascii() else short_hash(game.encode())
        self.files: list[str] = []

    def sheet(self, cards: Sequence[Component], back: bool, grid: Grid) -> str:
        """Cards fill the rows from the top left. The last cell has the first card's back."""
        sides = [_cut(card, back, grid.dpi) for card in cards] + [_cut(cards[0], True, grid.dpi)]
        width, height = sides[0].pixels
        sheet = np.full((height * grid.rows, width * grid.columns, 3), 255, np.uint8)
        cells = [*range(len(cards)), grid.columns * grid.rows - 1]
        for cell, pixels in zip(cells, self._renderer.images(sides), strict=True):
            top, left = cell // grid.columns * height, cell % grid.columns * width
            sheet[top : top + height, left : left + width] = pixels
        return self._add("backs" if back else "sheet", sheet, grid.dpi)

    def sides(self, wanted: Iterable[tuple[Component, bool]]) -> dict[bytes, str]:
        """The URL of each distinct side, by its `look`. The flag picks a piece's back."""
        sides = {look(piece, back): _cut(piece, back, _dpi(piece.size)) for piece, back in wanted}
        return dict(zip(sides, self._single(list(sides.values())), strict=True))

    def boards(self, boards: Sequence[Board]) -> list[str]:
        return list(self._single([_cut(board, False, _dpi(board.size)) for board in boards]))

    def _single(self, sides: Sequence[Side]) -> Iterator[str]:
        for side, pixels in zip(sides, self._renderer.images(sides), strict=True):
            piece = side.piece
            what = "board" if isinstance(piece, Board) else "back" if side.back else piece.form
            yield self._add(what, np.rot90(pixels) if is_turned(piece) else pixels, side.dpi)

    def _add(self, what: str, pixels: Pixels, dpi: float) -> str:
        data = png(pixels, dpi)
        name = f"{self._prefix}-{what}-{short_hash(data)}.png"
        if name not in self._draft.digests:
            self._draft.add(name, data)
            self.files.append(name)
        return self._base + name


def _cut(piece: Component | Board, back: bool, dpi: float) -> Side:
    """A hexagon lies in the middle of a square, as wide as it is from point to point.

    A piece with no back shows its front on both sides.
    """
    view = piece.size
    if isinstance(piece, Board):
        return Side(piece, False, 0, view, dpi)
    if piece.outline == "hexagon":
        view = Size(*[max(view.width, view.height)] * 2)
    return Side(piece, back and bool(piece.back), _BLEED, view, dpi)
