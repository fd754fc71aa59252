"""Boards that tiles are laid on. The rules are lowered to the core; this is for reading them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cached_property

from msgspec import Struct

from ruleengine.program.ir.boards import Point

_NAME = re.compile(r"(?:([ns])([1-9][0-9]{0,3}))?(?:([ew])([1-9][0-9]{0,3}))?")


class TilePart(Struct, frozen=True):
    """A tile's share of one feature, such as a stretch of road."""

    word: int
    segments: tuple[int, ...]
    """Where it meets the tile's rim. None for the part in the middle."""


class Design(Struct, frozen=True):
    """What is printed on a tile."""

    rim: tuple[int, ...]
    """The word of each segment, clockwise from the start of the first side. A side has
    `Tiling.per_side` segments. Empty if the tiles have no sides."""
    parts: tuple[TilePart, ...]

    def turned(self, segments: int) -> Design:
        """As it lies when it is turned clockwise by so many segments."""
        size = len(self.rim)
        rim = tuple(self.rim[(n - segments) % size] for n in range(size))
        parts = (
            TilePart(part.word, tuple(sorted((n + segments) % size for n in part.segments)))
            for part in self.parts
        )
        return Design(rim, tuple(parts))


class Growth(Struct, frozen=True):
    """A board with no fixed places. Its rows are handed out as tiles are laid, from row 0.

    Each field but `unit` and `offsets` is the index of a variable.
    """

    unit: Point
    """What one step of `x`, and of `y`, measures. On hexes one of them is half a place."""
    offsets: Mapping[str, tuple[int, int]]
    """For each direction, clockwise, the `x` and `y` to add."""
    count: int
    """How many rows are in use."""
    x: int
    y: int
    beside: int
    """By place and side: the place there, or `NONE`."""

    def offsets_of(self, x: int, y: int) -> list[tuple[str, int]]:
        """How many places north or south of the centre, and east or west. A half counts as one."""
        legs = (y, self.unit[1], "north", "south"), (x, self.unit[0], "east", "west")
        return [
            (ahead if far > 0 else back, (abs(far) + 1) // 2 if unit == 0.5 else abs(far))
            for far, unit, ahead, back in legs
            if far
        ]

    def point(self, name: str) -> tuple[int, int] | None:
        """The `x` and `y` that a name such as `n1e2` stands for, if it can be a place."""
        if not (match := _NAME.fullmatch(name)):
            return None
        far = [int(match[4] or 0), int(match[2] or 0)]
        if 0.5 in self.unit:
            axis = self.unit.index(0.5)
            far[axis] = 2 * far[axis] - far[1 - axis] % 2
        if min(far) < 0:
            return None
        return far[0] * (-1 if match[3] == "w" else 1), far[1] * (-1 if match[1] == "s" else 1)


class Tiling(Struct, frozen=True, dict=True):
    """A laid tile has a number, and the row of its part `n` is `number * most_parts + n`."""

    places: int
    kind: int
    parts: int
    turns: int
    """A table. Row `n` is `n` sides clockwise."""
    words: int
    """The table of what sides and parts are: road, town."""
    sides: tuple[str, ...]
    outline: tuple[Point, ...]
    """A tile's corners, from its middle. Side `n` runs from corner `n` to the next."""
    per_side: int
    designs: tuple[Design, ...]
    """For each row of `kind`."""
    most_parts: int
    zone: int
    """The index of the zones that hold the tiles: by player if each has a board, and by place."""
    turn: int
    """This variable, and `number`, have the same axes as `zone`."""
    number: int
    site: int
    """By number: which of those zones the tile was last laid in, counted from the first."""
    growth: Growth | None = None

    @cached_property
    def lies(self) -> list[list[Design]]:
        """Each design at each turn."""
        turns = range(0, len(self.sides) * self.per_side, self.per_side)
        return [[design.turned(turn) for turn in turns] for design in self.designs]
