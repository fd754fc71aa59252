"""What goes round a grid: the letters and numbers of its squares, and the colours of its sides."""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from ruleengine.program.ir.boards import COMPASS, Board, Point
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program

Data = dict[str, Any]

_OUTSIDE = 0.76


def rim_labels(board: Board, ids: Sequence[str]) -> list[Data]:
    """Letters below and numbers on the left, as the squares' own names have them."""
    left, bottom = (min(axis) for axis in zip(*board.positions, strict=True))
    labels = {}
    for name, (x, y) in zip(ids, board.positions, strict=True):
        if found := re.fullmatch(r"(?:\w+_)?([a-z]{1,2})([0-9]+)", name):
            labels[x, bottom - _OUTSIDE] = found[1]
            labels[left - _OUTSIDE, y] = found[2]
    return [{"at": [round(x, 3), round(-y, 3)], "text": text} for (x, y), text in labels.items()]


def rims(program: Program, index: int, board: Board, lang: str) -> list[Data]:
    """The lines along each side of the board whose direction has a colour in the layout."""
    words = next((i for i, table in enumerate(program.tables) if table.ids == COMPASS), None)
    if words is None:
        return []
    colours = [program.hints.rows.get((words, row), NO_HINT).colour for row in range(len(COMPASS))]
    if not any(colours):
        return []
    sides: dict[int, set[int]] = defaultdict(set)
    for place, rows in enumerate(program.hints.board_sides[index]):
        for row in rows:
            sides[row].add(place)
    lines: dict[int, list[list[list[float]]]] = {row: [] for row in sides}
    for place, start, end in _border(board):
        middle = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        # A place at a corner is on two sides, and each half of a line goes with the nearer.
        for tip in (start, end):
            spot = (tip[0] + middle[0]) / 2, (tip[1] + middle[1]) / 2
            nearness = {
                row: min((math.dist(spot, board.positions[p]) for p in side - {place}), default=9)
                for row, side in sides.items()
                if place in side
            }
            if nearness:
                half = [[round(x, 3), round(-y, 3)] for x, y in (tip, middle)]
                lines[min(nearness, key=nearness.__getitem__)].append(half)
    labels = program.tables[words].labels
    return [
        {"label": labels[row].plain(lang), "colour": colours[row], "lines": found}
        for row, found in lines.items()
        if colours[row]
    ]


def _border(board: Board) -> Iterator[tuple[int, Point, Point]]:
    """Each line of a place's outline that no other place shares."""
    lines = [
        (place, start, end)
        for place, outline in enumerate(board.outlines)
        for start, end in zip(outline, (*outline[1:], outline[0]), strict=True)
    ]
    keys = [(round(a[0] + b[0], 2), round(a[1] + b[1], 2)) for _, a, b in lines]
    shared = Counter(keys)
    return (line for line, key in zip(lines, keys, strict=True) if shared[key] == 1)
