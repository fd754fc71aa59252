"""Lays pieces out on sheets of paper. Lengths are millimetres from a page's top left corner.

Pieces of one size make a block: a grid, in which neighbours share a cut. A straight cut always
parts a block from the others on its sheet, and its cut marks lie in the gap round it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ruleengine.export.model import Size

MARGIN = 6.35
"""A quarter of an inch, which is as much as home printers leave white."""
MARK_OFFSET, MARK_LENGTH = 0.4, 3.4
_GAP = 8.5
_ROUNDING = 1e-6

Line = tuple[float, float, float, float]


class Batch(NamedTuple):
    """Pieces of one size and shape. Each is the caller's own number, once for each copy."""

    size: Size
    pieces: Sequence[int]
    is_hexagon: bool = False
    bleed: float = 0


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def moved(self, right: float, down: float) -> Box:
        return self._replace(x=self.x + right, y=self.y + down)


class Placed(NamedTuple):
    piece: int
    box: Box
    """Where it is cut: without its bleed, and after it is turned."""
    turn: int
    """Degrees clockwise."""


class Sheet(NamedTuple):
    pieces: tuple[Placed, ...]
    marks: tuple[Line, ...]
    used: Box
    """Holds every piece with its bleed."""
    partings: tuple[Line, ...] = ()
    """The first cuts, which run between its blocks."""


def printable(paper: Size) -> Size:
    return Size(paper.width - 2 * MARGIN, paper.height - 2 * MARGIN)


def per_sheet(batch: Batch, paper: Size) -> int:
    """How many of its pieces a sheet can hold, which is 0 if they are too large."""
    return _best_grid(batch, _page(paper)).capacity


def impose(batches: Sequence[Batch], paper: Size) -> list[Sheet]:
    """Fills sheets in order, and puts later batches in the room that earlier ones leave.

    A batch is scattered over that room only where this saves paper. Each must fit on a sheet.
    """
    split = [part for batch in batches[:-1] for part in _last_row_apart(batch, paper)]
    split += batches[-1:]
    ways = (_filled(each, paper, scatter) for each in (batches, split) for scatter in (False, True))
    return [draft.finished(printable(paper)) for draft in min(ways, key=len)]


def _last_row_apart(batch: Batch, paper: Size) -> list[Batch]:
    """As a block of its own, a short last row leaves room beside it."""
    whole = len(batch.pieces) - len(batch.pieces) % _best_grid(batch, _page(paper)).columns
    parts = batch.pieces[:whole], batch.pieces[whole:]
    return [batch._replace(pieces=pieces) for pieces in parts if pieces]


def _filled(batches: Sequence[Batch], paper: Size, always_scatter: bool) -> list[_Draft]:
    drafts: list[_Draft] = []
    for batch in batches:
        rooms = [
            (_best_grid(batch, room.box).capacity, draft, room)
            for draft in drafts
            for room in draft.free
        ]
        count, done = len(batch.pieces), 0
        wanted = count if always_scatter else count % per_sheet(batch, paper)
        if always_scatter or sum(capacity for capacity, _, _ in rooms) >= wanted:
            # The first room that takes them all, or else the largest ones.
            for capacity, draft, room in sorted(rooms, key=lambda each: -min(each[0], wanted)):
                if capacity and done < wanted:
                    done += draft.put(batch, done, room)
        while done < count:
            drafts.append(draft := _Draft([_Room(_page(paper), None)]))
            done += draft.put(batch, done, draft.free[0])
    return drafts


def _page(paper: Size) -> Box:
    room = printable(paper)
    return Box(0, 0, room.width, room.height)


def reverse_side(sheet: Sheet, paper: Size) -> Sheet:
    """The sheet seen from behind, after it is turned over on its long edge like a book's page.

    It has no marks: printers shift one side a little, and only one set can be followed.
    """

    def mirrored(box: Box) -> Box:
        return box._replace(x=paper.width - box.x - box.width)

    pieces = (Placed(each.piece, mirrored(each.box), -each.turn) for each in sheet.pieces)
    return Sheet(tuple(pieces), (), mirrored(sheet.used))


class _Grid(NamedTuple):
    cell: Size
    """With the bleed."""
    turn: int
    columns: int
    rows: int
    stagger: float
    """How far every second column is lowered. It puts the edges of hexagons on straight lines."""

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    def extent(self, count: int) -> Size:
        columns, rows = min(count, self.columns), -(-count // self.columns)
        lowered = self.stagger if columns > 1 else 0
        return Size(columns * self.cell.width, rows * self.cell.height + lowered)


def _best_grid(batch: Batch, room: Box) -> _Grid:
    """Upright, unless more fit on their side."""
    grids = list(_grids(batch, room))
    staggered = [grid for grid in grids if grid.stagger and grid.capacity > 4]
    return max(staggered or grids, key=lambda grid: grid.capacity)


def _grids(batch: Batch, room: Box) -> Iterator[_Grid]:
    width, height = batch.size.width + 2 * batch.bleed, batch.size.height + 2 * batch.bleed
    for turn, cell in ((0, Size(width, height)), (90, Size(height, width))):
        points_up = batch.is_hexagon and cell.height > cell.width
        for stagger in (cell.height / 2, 0) if points_up else (0,):
            columns = int((room.width + _ROUNDING) // cell.width)
            rows = int((room.height - stagger + _ROUNDING) // cell.height)
            yield _Grid(cell, turn, columns, max(rows, 0), stagger)


@dataclass
class _Block:
    batch: Batch
    pieces: Sequence[int]
    grid: _Grid
    box: Box

    def placed(self) -> Iterator[Placed]:
        cell, bleed = self.grid.cell, self.batch.bleed
        for number, piece in enumerate(self.pieces):
            row, column = divmod(number, self.grid.columns)
            x = self.box.x + column * cell.width + bleed
            y = self.box.y + row * cell.height + column % 2 * self.grid.stagger + bleed
            box = Box(x, y, cell.width - 2 * bleed, cell.height - 2 * bleed)
            yield Placed(piece, box, self.grid.turn)

    def marks(self) -> Iterator[Line]:
        boxes = [each.box for each in self.placed()]
        left, top, width, height = self.box
        before, after = -MARK_OFFSET - MARK_LENGTH, MARK_OFFSET
        for x in sorted({round(x, 4) for box in boxes for x in (box.x, box.x + box.width)}):
            for start in (top + before, top + height + after):
                yield x, start, x, start + MARK_LENGTH
        if self.grid.stagger:  # A level cut would go through every second hexagon.
            return
        for y in sorted({round(y, 4) for box in boxes for y in (box.y, box.y + box.height)}):
            for start in (left + before, left + width + after):
                yield start, y, start + MARK_LENGTH, y


class _Room(NamedTuple):
    box: Box
    parting: Line | None
    """The cut that would part it from the block before. An empty sheet has none."""


@dataclass
class _Draft:
    free: list[_Room]
    blocks: list[_Block] = field(default_factory=list)
    partings: list[Line] = field(default_factory=list)

    def put(self, batch: Batch, done: int, room: _Room) -> int:
        """Fills one of its rooms with the pieces after the first `done`. Gives how many fitted."""
        box, grid = room.box, _best_grid(batch, room.box)
        pieces = batch.pieces[done : done + grid.capacity]
        size = grid.extent(len(pieces))
        self.blocks.append(_Block(batch, pieces, grid, Box(box.x, box.y, size.width, size.height)))
        if room.parting:
            self.partings.append(room.parting)
        else:  # Only a sheet's first block may leave its marks in the margin.
            box = Box(0, 0, box.width - MARK_LENGTH, box.height - MARK_LENGTH)
        self.free.remove(room)
        self.free += _left_over(box, size)
        return len(pieces)

    def finished(self, room: Size) -> Sheet:
        """Centred as if its first block were full, so that a deck's sheets stack for cutting."""
        width = max(block.box.x + block.box.width for block in self.blocks)
        height = max(block.box.y + block.box.height for block in self.blocks)
        grid = self.blocks[0].grid
        full = grid.extent(grid.capacity)
        right = MARGIN + (room.width - max(width, full.width)) / 2
        down = MARGIN + (room.height - max(height, full.height)) / 2
        for block in self.blocks:
            block.box = block.box.moved(right, down)
        return Sheet(
            tuple(each for block in self.blocks for each in block.placed()),
            tuple(mark for block in self.blocks for mark in block.marks()),
            Box(right, down, width, height),
            tuple(
                (x + right, y + down, min(u, width) + right, v + down)
                for x, y, u, v in self.partings
            ),
        )


def _left_over(room: Box, taken: Size) -> Iterator[_Room]:
    """The room beside a block in the top left corner, and the room under it."""
    x, y = room.x + taken.width + _GAP, room.y + taken.height + _GAP
    right, bottom, half = room.x + room.width, room.y + room.height, _GAP / 2
    if x < right:
        yield _Room(Box(x, room.y, right - x, taken.height), (x - half, room.y, x - half, y - _GAP))
    if y < bottom:
        yield _Room(Box(room.x, y, room.width, bottom - y), (room.x, y - half, right, y - half))
