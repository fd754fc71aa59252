"""The share of a view that says where tiles lie, and how far their board has grown."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import hypot

from msgspec.structs import replace

from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import tiles
from ruleengine.engine.state.events import Sight
from ruleengine.engine.state.observations import sight
from ruleengine.engine.state.position import Position
from ruleengine.engine.view import Face, LaidPart, LaidTile, Name, TiledBoard
from ruleengine.program.ir.boards import Board, Point
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.tilings import Growth, TilePart, Tiling
from ruleengine.program.ir.values import NONE, Type

_OUTWARDS = 0.62
"""How far towards its sides a follower stands. It is nearer the middle if they face apart."""


def tiled_boards(
    position: Position, wording: Wording, face: Callable[[Sight], Face]
) -> dict[int, TiledBoard] | None:
    found = {}
    for index, table in enumerate(wording.program.tables):
        if (tiling := table.tiling) and tiling.places == index and table.board:
            rows = range(tiles.place_count(position, tiling))
            growth = tiling.growth
            board = _grown(position, tiling, growth, table.board) if growth else table.board
            names = tuple(_name(position, wording, index, row) for row in rows)
            laid = tuple(_tiles(position, wording, tiling, board, face))
            found[index] = TiledBoard(board, names, laid)
    return found or None


def in_use(position: Position, family: Family, slot: int) -> bool:
    """Whether the places and parts that a zone or a variable belongs to are there now."""
    pairs = zip(family.axes, family.coordinates(slot), strict=True)
    return all(
        isinstance(tiles.sited(position, axis.type.table, row), tiles.Sited)
        for axis, row in pairs
        if position.layout.program.is_sited(axis.type)
    )


def _name(position: Position, wording: Wording, table: int, row: int) -> Name:
    type_, named = Type("row", table), tiles.sited(position, table, row)
    return Name(wording.key(type_, named), wording.label(type_, named))


def _grown(position: Position, tiling: Tiling, growth: Growth, board: Board) -> Board:
    rows = range(tiles.place_count(position, tiling))
    points = {
        (tiles.read(position, growth.x, row), tiles.read(position, growth.y, row)): row
        for row in rows
    }
    middles = tuple((round(x * growth.unit[0], 4), round(y * growth.unit[1], 4)) for x, y in points)
    steps = {
        word: tuple([points.get((x + dx, y + dy), NONE) for x, y in points])
        for word, (dx, dy) in growth.offsets.items()
    }
    around = zip(*(steps[word] for word in tiling.sides), strict=True)
    return replace(
        board,
        positions=middles,
        outlines=tuple(tuple([(x + dx, y + dy) for dx, dy in tiling.outline]) for x, y in middles),
        links=tuple(tuple(sorted(n for n in near if n != NONE)) for near in around),
        steps=steps,
        coordinates=tuple(points),
    )


def _tiles(
    position: Position,
    wording: Wording,
    tiling: Tiling,
    board: Board,
    face: Callable[[Sight], Face],
) -> Iterator[LaidTile]:
    for site in range(len(wording.program.zones[tiling.zone].slots)):
        if laid := tiles.laid_at(position, tiling, site):
            (x, y), parts = board.positions[laid.place], []
            for row, part in enumerate(laid.design.parts, laid.number * tiling.most_parts):
                dx, dy = _stand(tiling, part)
                name = _name(position, wording, tiling.parts, row)
                parts.append(LaidPart(row, name, (round(x + dx, 4), round(y + dy, 4))))
            seen = face(sight(position, laid.piece))
            yield LaidTile(laid.place, laid.player, seen, laid.turn, laid.design, tuple(parts))


def _stand(tiling: Tiling, part: TilePart) -> Point:
    """From the tile's middle. A part that runs right across is stood on near its first side."""
    points = []
    for segment in part.segments:
        side, nth = divmod(segment, tiling.per_side)
        start, end = tiling.outline[side], tiling.outline[(side + 1) % len(tiling.outline)]
        along = (nth + 0.5) / tiling.per_side
        points.append([a + (b - a) * along for a, b in zip(start, end, strict=True)])
    if not points:
        return 0, 0
    x, y = (sum(values) / len(points) for values in zip(*points, strict=True))
    if hypot(x, y) < 0.2:
        x, y = points[0] if len(points) == 2 or hypot(x, y) < 0.01 else (2.5 * x, 2.5 * y)
    return x * _OUTWARDS, y * _OUTWARDS
