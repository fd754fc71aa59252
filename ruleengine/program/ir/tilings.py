"""Boards that tiles are laid on. The rules are lowered to the core; this is for reading them."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec import Struct

from ruleengine.program.ir.boards import Point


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


class Tiling(Struct, frozen=True):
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
