"""Lays short texts out in lines, by their positions on a board."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from rich.text import Text

from ruleengine.program.ir.boards import Point


def plotted(things: Sequence[tuple[Point, Text]], width: int) -> list[Text] | None:
    """A line for each height. None if there is nothing, or if the lines would be too wide.

    Each text is centred on its x, at the smallest scale at which no two touch.
    """
    by_height: dict[float, list[tuple[float, Text]]] = {}
    for (x, y), thing in sorted(things, key=lambda pair: pair[0]):
        by_height.setdefault(round(y, 2), []).append((x, thing))
    lines = [by_height[y] for y in sorted(by_height, reverse=True)]
    needs = (
        ((left.cell_len + right.cell_len + 1) // 2 + 1) / (x - before)
        for line in lines
        for (before, left), (x, right) in pairwise(line)
    )
    scale = 2 * ceil(round(max(needs, default=2) / 2, 6))  # Half a step is then a whole column.
    starts = [[round(x * scale) - thing.cell_len // 2 for x, thing in line] for line in lines]
    margin, drawn = min(map(min, starts), default=0), []
    for line, columns in zip(lines, starts, strict=True):
        written = Text(no_wrap=True)
        for (_, thing), column in zip(line, columns, strict=True):
            written += Text(" " * (column - margin - written.cell_len)) + thing
        drawn.append(written)
    return drawn if drawn and max(line.cell_len for line in drawn) <= width else None
