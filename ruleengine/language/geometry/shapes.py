"""Which places of a lattice a grid has, and how they are numbered."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ruleengine.language.geometry.lattices import FLAT_HEXES, SQUARES, Lattice, Spot
from ruleengine.program.ir.boards import COMPASS


class Cell(NamedTuple):
    """Cells sort along the bottom row first."""

    row: int
    column: int
    spot: Spot

    @property
    def name(self) -> str:
        """Such as `c4`. The column after `z` is `aa`."""
        first, last = divmod(self.column - 1, 26)
        return f"{chr(ord('a') + first - 1) if first else ''}{chr(ord('a') + last)}{self.row}"


def cell(lattice: Lattice, column: int, row: int, slanted: bool = False) -> Cell:
    """Every second line of hexes is shifted by half a place. If `slanted`, every line is."""
    x, y = column - 1, row - 1
    if lattice is SQUARES:
        return Cell(row, column, (2 * x, 2 * y))
    if lattice is FLAT_HEXES:
        return Cell(row, column, (3 * x, 2 * y + (x if slanted else x % 2)))
    return Cell(row, column, (2 * x + (y if slanted else y % 2), 3 * y))


def shaped(lattice: Lattice, shape: str, columns: int, rows: int) -> list[Cell]:
    """For a hexagon or a triangle, `columns` is the length of a side."""
    sums = range(2, columns + rows + 1)
    if shape == "triangle":
        sums = range(2, columns + 2)
    elif shape == "hexagon":
        sums = range(columns + 1, 3 * columns)
        columns = rows = 2 * columns - 1
    return [
        cell(lattice, column, row, shape != "rectangle")
        for row in range(1, rows + 1)
        for column in range(1, columns + 1)
        if column + row in sums
    ]


def pictured(lattice: Lattice, marks: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Cell]:
    """The cell for each x and y, from 0. Along a line of hexes, they count half places."""
    if lattice is SQUARES:
        return {(x, y): cell(lattice, x + 1, y + 1) for x, y in marks}
    if lattice is FLAT_HEXES:
        return {(x, y): Cell(y // 2 + 1, x + 1, (3 * x, y)) for x, y in marks}
    return {(x, y): Cell(y + 1, x // 2 + 1, (x, 3 * y)) for x, y in marks}


def board_sides(lattice: Lattice, shape: str, cells: Sequence[Cell]) -> list[tuple[int, ...]]:
    """For each cell, the sides of the whole board that it lies on, as indexes of `COMPASS`."""
    sides: Mapping[str, set[Cell]]
    if lattice is SQUARES or shape in ("rectangle", "rhombus"):
        sides = _outermost_lines(cells)
    else:
        sides = _straight_sides(lattice, cells)
        if shape == "picture":
            ragged = _outermost_lines(cells) | _ends_of_lines(lattice, cells)
            is_closed = set[Cell]().union(*sides.values()) >= set[Cell]().union(*ragged.values())
            sides = sides if is_closed and len(sides) in (3, 6) else ragged
    return [tuple(COMPASS.index(word) for word in sides if each in sides[word]) for each in cells]


def _highest(heights: Mapping[Cell, int]) -> set[Cell]:
    top = max(heights.values())
    return {each for each, height in heights.items() if height == top}


def _outermost_lines(cells: Sequence[Cell]) -> dict[str, set[Cell]]:
    return {
        "north": _highest({c: c.row for c in cells}),
        "east": _highest({c: c.column for c in cells}),
        "south": _highest({c: -c.row for c in cells}),
        "west": _highest({c: -c.column for c in cells}),
    }


def _straight_sides(lattice: Lattice, cells: Sequence[Cell]) -> dict[str, set[Cell]]:
    """The sides that a hexagon or a triangle has."""
    across, up = (3, 1) if lattice is not FLAT_HEXES else (1, 3)
    every = {
        word: _highest({c: across * dx * c.spot[0] + up * dy * c.spot[1] for c in cells})
        for word, (dx, dy) in lattice.corners.items()
    }
    return {word: found for word, found in every.items() if len(found) > 1}


def _ends_of_lines(lattice: Lattice, cells: Sequence[Cell]) -> dict[str, set[Cell]]:
    """The first and the last hex of each row, or of each column if their tops are flat."""
    is_flat = lattice is FLAT_HEXES
    lines: dict[int, list[Cell]] = {}
    for each in sorted(cells):
        lines.setdefault(each.column if is_flat else each.row, []).append(each)
    first, last = ("south", "north") if is_flat else ("west", "east")
    return {
        first: {line[0] for line in lines.values()},
        last: {line[-1] for line in lines.values()},
    }
