"""Boards: places, the links between them, and where each is drawn."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from ruleengine.i18n import msg_in

Point = tuple[float, float]
"""x grows to the right and y upwards. On a grid or a track, neighbours are 1 apart."""

BoardKind = Literal["squares", "hexes", "track", "map"]
BoardPart = Literal["places", "edges", "corners", "routes"]

COMPASS = ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west")
"""Every direction of a grid, clockwise."""
DIRECTION_NAMES = {
    "north": msg_in("direction", "north"),
    "north_east": msg_in("direction", "north-east"),
    "east": msg_in("direction", "east"),
    "south_east": msg_in("direction", "south-east"),
    "south": msg_in("direction", "south"),
    "south_west": msg_in("direction", "south-west"),
    "west": msg_in("direction", "west"),
    "north_west": msg_in("direction", "north-west"),
}


class Board(Struct, frozen=True):
    """One table's share of a board. Each tuple that is not empty has an item for each row."""

    kind: BoardKind
    part: BoardPart
    tables: Mapping[BoardPart, int]
    """The board's tables, this one included. There are always `places`."""
    positions: tuple[Point, ...] = ()
    """The middle of each row. Empty for a map without `x` and `y`, whose scale is its own."""
    outlines: tuple[tuple[Point, ...], ...] = ()
    """For the places of a grid or a track, a polygon. For an edge, the two ends of its line."""
    links: tuple[tuple[int, ...], ...] = ()
    """The rows that each row leads to in one step: its `adjacent`, so no diagonals."""
    steps: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """For each direction, clockwise, the next place that way or `NONE`. Squares have all of
    `COMPASS`, hexes six of it, and a track `ahead` and `behind`."""
    sides: tuple[str, ...] = ()
    """The directions that cross a side of a grid's place, clockwise."""
    coordinates: tuple[tuple[int, int], ...] = ()
    """For the places of a grid: the column and the row, from 1 at the bottom left."""
    ends: tuple[tuple[int, int], ...] = ()
    """The two corners of an edge, or the two places of a route."""
    one_way: frozenset[int] = frozenset()
    """The routes that lead only from their first end to their second."""
    other_ids: Mapping[str, int] = field(default_factory=dict)
    """The further ids that an edge or a corner has from the places beside it, with its row."""
    is_loop: bool = False
    is_owned: bool = False
    """Each player has a board of their own, and there is no shared one."""
