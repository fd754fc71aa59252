"""The images that a save refers to: sheets of cards, and the sides of tiles and boards."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from PIL import Image

from ruleengine.export.file_names import short_hash
from ruleengine.export.folders import Draft
from ruleengine.export.model import Board, Component, Size
from ruleengine.export.raster import PRINT_DPI, Renderer, Side, look, side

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
    return min(PRINT_DPI, 25.4 * across / size.width, 25.4 * down / size.height)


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
        sheet = Image.new("RGB", (width * grid.columns, height * grid.rows), "white")
        cells = [*range(len(cards)), grid.columns * grid.rows - 1]
        for cell, image in zip(cells, self._images(sides), strict=True):
            row, column = divmod(cell, grid.columns)
            sheet.paste(image, (column * width, row * height), image)
        return self._add("backs" if back else "sheet", sheet)

    def sides(self, wanted: Iterable[tuple[Component, bool]]) -> dict[bytes, str]:
        """The URL of each distinct side, by its `look`. The flag picks a piece's back."""
        sides = {look(piece, back): _cut(piece, back, _dpi(piece.size)) for piece, back in wanted}
        return dict(zip(sides, self._single(list(sides.values())), strict=True))

    def boards(self, boards: Sequence[Board]) -> list[str]:
        return list(self._single([_cut(board, False, _dpi(board.size)) for board in boards]))

    def _single(self, sides: Sequence[Side]) -> Iterator[str]:
        for each, image in zip(sides, self._images(sides), strict=True):
            piece = each.piece
            if is_turned(piece):
                image = image.transpose(Image.Transpose.ROTATE_90)
            flat = Image.new("RGB", image.size, "white")
            flat.paste(image, mask=image)
            what = "board" if isinstance(piece, Board) else "back" if each.back else piece.form
            yield self._add(what, flat)

    def _images(self, sides: Sequence[Side]) -> Iterator[Image.Image]:
        for png in self._renderer.pngs(sides):
            yield Image.open(io.BytesIO(png), formats=["PNG"])

    def _add(self, what: str, image: Image.Image) -> str:
        file = io.BytesIO()
        image.save(file, "PNG", compress_level=3)
        name = f"{self._prefix}-{what}-{short_hash(file.getvalue())}.png"
        if name not in self._draft.digests:
            self._draft.add(name, file.getvalue())
            self.files.append(name)
        return self._base + name


def _cut(piece: Component | Board, back: bool, dpi: float) -> Side:
    """A hexagon lies in the middle of a square, as wide as it is from point to point."""
    found = side(piece, back, dpi)._replace(bleed=_BLEED)
    if isinstance(piece, Component) and piece.outline == "hexagon":
        return found._replace(pixels=(max(found.pixels),) * 2)
    return found
