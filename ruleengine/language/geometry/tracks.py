"""Where the spaces of a track lie. The first is at the bottom left, and the second to its right."""

from __future__ import annotations

from math import ceil, sqrt

_LONGEST_ROW = 12


def folded(size: int, rows: int | None) -> list[tuple[int, int]]:
    """Rows that run right and left in turn, each above the last."""
    width = ceil(size / rows) if rows else min(size, max(_LONGEST_ROW, ceil(sqrt(size))))
    places = (divmod(space, width) for space in range(size))
    return [(width - 1 - x if y % 2 else x, y) for y, x in places]


def most_loop_rows(size: int) -> int:
    return max(2, ceil(size / 2))


def ring(size: int, rows: int | None) -> list[tuple[int, int]]:
    """Around the outside of a rectangle. An odd number of spaces leaves its last corner empty."""
    half = max(2, ceil(size / 2))
    top = rows - 1 if rows else half // 2
    right = half - top
    spaces = [
        *((x, 0) for x in range(right)),
        *((right, y) for y in range(top)),
        *((x, top) for x in range(right, 0, -1)),
        *((0, y) for y in range(top, 0, -1)),
    ]
    return [space for space in spaces if len(spaces) == size or space != (0, top)][:size]
