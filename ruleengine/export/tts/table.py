"""Where things stand on the table, in Tabletop Simulator's units: x to the right, z away."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

TABLE = "Table_RPG"
UNITS_PER_MM = 3.06 / 88
"""A card at scale 1 is 3.06 units long, and stands for one of 88 mm."""
WIDTH, DEPTH = 52.0, 32.0
"""The part of the table that is clear of the hand zones."""
_GAP = 0.8
_SHRINK = 0.9

COLOURS = ("White", "Red", "Orange", "Yellow", "Green", "Blue", "Purple", "Pink", "Teal", "Brown")
"""One for each player that the program can seat."""


class Hand(NamedTuple):
    colour: str
    x: float
    z: float
    turn: float
    width: float


def hands(players: int) -> list[Hand]:
    """Clockwise from the near side. The short sides seat one each, if they are needed."""
    players = min(players, len(COLOURS))
    ends = 2 if players > 6 or players == 4 else 0
    near, far = (players - ends + 1) // 2, (players - ends) // 2
    width = min(16.0, WIDTH / max(near, 1) - 1)
    places = [
        *((-x, -21.0, 0.0) for x in _spread(near)),
        *([(-31.0, 0.0, 90.0)] if ends else []),
        *((x, 21.0, 180.0) for x in _spread(far)),
        *([(31.0, 0.0, 270.0)] if ends else []),
    ]
    return [Hand(colour, *place, width) for colour, place in zip(COLOURS, places, strict=False)]


def _spread(count: int) -> list[float]:
    return [WIDTH * ((at + 0.5) / count - 0.5) for at in range(count)]


def arrange(sizes: Sequence[tuple[float, float]]) -> tuple[float, list[tuple[float, float]]]:
    """A scale of at most 1 at which everything fits, and the centre of each thing.

    Things stand in centred rows, the deepest first and farthest away. Much smaller things start
    a new row, so that a board has the cards in front of it.
    """
    order = sorted(range(len(sizes)), key=lambda at: -sizes[at][1])
    scale = 1.0
    while True:
        rows = _rows(sizes, order, WIDTH / scale)
        widths = [sum(sizes[at][0] + _GAP for at in row) for row in rows]
        depths = [sizes[row[0]][1] + _GAP for row in rows]
        if max(widths, default=0) * scale <= WIDTH and sum(depths) * scale <= DEPTH:
            break
        scale *= _SHRINK
    centres, far = {}, sum(depths) / 2
    for row, width, depth in zip(rows, widths, depths, strict=True):
        left = -width / 2
        for at in row:
            step = sizes[at][0] + _GAP
            centres[at] = (left + step / 2) * scale, (far - depth / 2) * scale
            left += step
        far -= depth
    return scale, [centres[at] for at in range(len(sizes))]


def _rows(sizes: Sequence[tuple[float, float]], order: list[int], width: float) -> list[list[int]]:
    rows: list[list[int]] = []
    used = 0.0
    for at in order:
        step = sizes[at][0] + _GAP
        if not rows or used + step > width or sizes[at][1] < sizes[rows[-1][0]][1] / 2:
            rows.append([])
            used = 0.0
        rows[-1].append(at)
        used += step
    return rows
