"""What lies around each place of a board, for a policy to describe the place by."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE

_REACH_ON_A_TRACK = 6
"""As far as one die goes."""


class Near(NamedTuple):
    how: Hashable
    """The same for all rows that lie in the same way, such as `north`."""
    table: int
    row: int


def surroundings(program: Program, table: int) -> list[list[Near]]:
    """For each row of a board's table: its neighbours, and the other parts that it touches."""
    board = program.tables[table].board
    assert board is not None
    found = [list(_neighbours(board, table, row)) for row in range(len(program.tables[table].ids))]
    for part, other in board.tables.items():
        theirs = program.tables[other].board
        if other != table and theirs is not None:
            for ours, row in _touching(board, theirs):
                found[ours].append(Near(part, other, row))
    return found


def _neighbours(board: Board, table: int, row: int) -> Iterator[Near]:
    if not board.steps:
        yield from (Near("linked", table, other) for other in board.links[row])
    for direction, steps in board.steps.items():
        other = row
        for distance in range(_REACH_ON_A_TRACK if board.kind == "track" else 1):
            if (other := steps[other]) == NONE:
                break
            yield Near((direction, distance), table, other)


def _touching(ours: Board, theirs: Board) -> Iterator[tuple[int, int]]:
    """Pairs of rows, from two tables of one board."""
    ends = "places" if ours.kind == "map" else "corners"
    if ours.ends and theirs.part == ends:
        yield from ((row, end) for row, pair in enumerate(ours.ends) for end in pair)
    elif ours.part == "places" and ours.kind != "map":
        at = {_rounded(point): row for row, point in enumerate(theirs.positions)}
        for row, outline in enumerate(ours.outlines):
            sides = zip(outline, (*outline[1:], outline[0]), strict=True)
            middles = (((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in sides)
            points = map(_rounded, outline if theirs.part == "corners" else middles)
            yield from ((row, at[point]) for point in points if point in at)
    else:
        yield from ((row, other) for other, row in _touching(theirs, ours))


def _rounded(point: tuple[float, float]) -> tuple[int, int]:
    return round(point[0] * 100), round(point[1] * 100)


def straight_lines(board: Board, length: int) -> Iterator[list[int]]:
    """Each run of that many places in one direction, once."""
    for steps in list(board.steps.values())[: len(board.steps) // 2]:
        for start in range(len(steps)):
            line = [start]
            while len(line) < length and steps[line[-1]] != NONE:
                line.append(steps[line[-1]])
            if len(line) == length:
                yield line
