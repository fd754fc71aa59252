"""The endless patterns of squares and of hexes that a grid is cut from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt

from ruleengine.program.ir.boards import COMPASS, Board, Point

Spot = tuple[int, int]
"""A point in units so fine that the middles and the corners of all places are whole numbers."""


def moved(spot: Spot, offset: Spot, times: int = 1) -> Spot:
    return spot[0] + times * offset[0], spot[1] + times * offset[1]


@dataclass(frozen=True, eq=False)
class Lattice:
    unit: Point
    steps: Mapping[str, Spot]
    """From the middle of a place to the middle of each neighbour, clockwise."""
    corners: Mapping[str, Spot]
    """From the middle of a place to each of its corners, clockwise."""
    sides: tuple[str, ...]
    """The steps that cross a side."""

    def position(self, spot: Spot) -> Point:
        return round(spot[0] * self.unit[0], 4), round(spot[1] * self.unit[1], 4)

    def spot(self, position: Point) -> Spot:
        return round(position[0] / self.unit[0]), round(position[1] / self.unit[1])

    def outline(self, spot: Spot) -> tuple[Point, ...]:
        return tuple(self.position(moved(spot, corner)) for corner in self.corners.values())

    def ends(self, side: str) -> tuple[Spot, Spot]:
        """The two corners of a side, clockwise."""
        index = COMPASS.index(side)
        around = [*COMPASS[index + 1 :], *COMPASS[:index]]
        corners = [self.corners[word] for word in around if word in self.corners]
        if side not in self.corners:
            return corners[-1], corners[0]
        # A hex has a corner and a side of the same name. The side's ends add up to its step.
        own = self.corners[side]
        return (
            (own, corners[0]) if moved(own, corners[0]) == self.steps[side] else (corners[-1], own)
        )

    def turned(self, direction: str, turns: int) -> str:
        """So many sides further clockwise. Two of `COMPASS` are the corners of a hex."""
        ring = list(self.sides if direction in self.sides else self.corners)
        return ring[(ring.index(direction) + turns) % len(ring)]

    def jumps(self, far: int, aside: int) -> set[Spot]:
        """`far` steps across one side and `aside` across the next, turned and mirrored."""
        pairs = [(self.steps[side], self.steps[self.turned(side, 1)]) for side in self.sides]
        return {
            moved(moved((0, 0), first, a), second, b)
            for first, second in pairs
            for a, b in ((far, aside), (aside, far))
        }


def _compass(*offsets: Spot | None) -> dict[str, Spot]:
    return {word: offset for word, offset in zip(COMPASS, offsets, strict=True) if offset}


def _hexes(unit: Point, steps: dict[str, Spot], corners: dict[str, Spot]) -> Lattice:
    return Lattice(unit, steps, corners, tuple(steps))


SQUARES = Lattice(
    (0.5, 0.5),
    _compass((0, 2), (2, 2), (2, 0), (2, -2), (0, -2), (-2, -2), (-2, 0), (-2, 2)),
    _compass(None, (1, 1), None, (1, -1), None, (-1, -1), None, (-1, 1)),
    COMPASS[::2],
)
POINTY_HEXES = _hexes(
    (0.5, sqrt(3) / 6),
    _compass(None, (1, 3), (2, 0), (1, -3), None, (-1, -3), (-2, 0), (-1, 3)),
    _compass((0, 2), (1, 1), None, (1, -1), (0, -2), (-1, -1), None, (-1, 1)),
)
FLAT_HEXES = _hexes(
    (sqrt(3) / 6, 0.5),
    _compass((0, 2), (3, 1), None, (3, -1), (0, -2), (-3, -1), None, (-3, 1)),
    _compass(None, (1, 1), (2, 0), (1, -1), None, (-1, -1), (-2, 0), (-1, 1)),
)


def lattice_of(board: Board | None) -> Lattice | None:
    """For the places of a grid, their lattice."""
    lattices = (SQUARES, POINTY_HEXES, FLAT_HEXES)
    return next((each for each in lattices if board and each.sides == board.sides), None)
