"""A tile's design as SVG paths: towns as areas, roads as lines. A tile is 100 across."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from ruleengine.program.ir.boards import Point
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.tilings import Design, TilePart, Tiling
from ruleengine.scene.boards.looks import look_of, spare_colour, suggested

Data = dict[str, Any]

_LINES = {
    **dict.fromkeys(("road", "path", "street", "trail", "line", "路", "道路"), "#f7f1de"),
    **dict.fromkeys(("river", "stream", "canal", "pipe", "河", "河流"), "#4f9fdc"),
    **dict.fromkeys(("track", "rail", "railway", "铁路", "鐵路"), "#55504a"),
}
_BACKGROUNDS = {
    **dict.fromkeys(("field", "grass", "meadow", "farm", "plain", "草地", "田野"), "#93c261"),
    **dict.fromkeys(("blank", "empty", "nothing", "ground", "land"), "#e3d5ae"),
}
_BUILT = dict.fromkeys(("town", "city", "castle", "城", "城市", "城镇", "城鎮"), "#c9925a")
_PLAIN = "#e3d5ae"
_BEND = 30


class TileArt:
    """Draws the tiles of one board."""

    def __init__(self, program: Program, tiling: Tiling) -> None:
        self._program, self.tiling = program, tiling
        self._corners = corners = [(100 * x, -100 * y) for x, y in tiling.outline]
        self._joints = [
            _between(start, end, n / tiling.per_side)
            for start, end in zip(corners, [*corners[1:], corners[0]], strict=True)
            for n in range(tiling.per_side)
        ]
        rims = [design.rim for design in tiling.designs]
        self._words = words = program.tables[tiling.words].ids if any(rims) else ()
        # Whatever it is called, what only ever meets the middle of a side is narrow.
        per_side = tiling.per_side
        wide = {w for rim in rims for n, w in enumerate(rim) if n % per_side in (0, per_side - 1)}
        self._lines = {n for n, word in enumerate(words) if word in _LINES or n not in wide}
        self._background = next((n for n, word in enumerate(words) if word in _BACKGROUNDS), None)
        self._drawn: dict[tuple[int, int], Data] = {}

    def of(self, row: int, turn: int = 0) -> Data | None:
        """None if the tile has no sides."""
        design = self.tiling.designs[row]
        if design.rim and (row, turn) not in self._drawn:
            self._drawn[row, turn] = self._draw(row, design.turned(turn * self.tiling.per_side))
            if picture := self._program.hints.rows.get((self.tiling.kind, row), NO_HINT).picture:
                self._drawn[row, turn] |= {"picture": picture, "angle": self._angle(turn)}
        return self._drawn.get((row, turn))

    def _angle(self, turn: int) -> int:
        """In degrees, clockwise."""
        first, turned = (math.atan2(y, x) for x, y in (self._corners[0], self._corners[turn]))
        return round(math.degrees(turned - first)) % 360

    def is_pictured(self, word: int) -> bool:
        """Whether a side's word has a look that people know, as a road or a town has."""
        return any(self._words[word] in usual for usual in (_LINES, _BACKGROUNDS, _BUILT))

    def _colour(self, word: int) -> str:
        name = self._words[word]
        hint = self._program.hints.rows.get((self.tiling.words, word), NO_HINT)
        usual = _LINES.get(name) or _BACKGROUNDS.get(name) or _BUILT.get(name)
        return hint.colour or usual or suggested(name).colour or spare_colour(word)

    def _draw(self, row: int, design: Design) -> Data:
        covered = {segment for part in design.parts for segment in part.segments}
        loose = [TilePart(word, (n,)) for n, word in enumerate(design.rim) if n not in covered]
        parts = [part for part in (*design.parts, *loose) if part.segments]
        lines = [part for part in parts if part.word in self._lines]
        areas = [part for part in parts if part not in lines and part.word != self._background]
        middles = [part for part in design.parts if not part.segments]
        ends = [part for part in lines if len(part.segments) != 2]
        return {
            "outline": _path(self._corners) + "z",
            "colour": _PLAIN if self._background is None else self._colour(self._background),
            "lines": [{"path": self._line(p), "colour": self._colour(p.word)} for p in lines],
            "junction": len(ends) > 1 or any(len(part.segments) > 2 for part in ends),
            "areas": [{"path": self._area(p), "colour": self._colour(p.word)} for p in areas],
            "emblems": [*map(self._middle, middles), *self._emblems(row, areas)],
        }

    def _rim_point(self, segment: int) -> Point:
        return _between(self._joints[segment], self._joints[(segment + 1) % len(self._joints)], 0.5)

    def _line(self, part: TilePart) -> str:
        points = [self._rim_point(segment) for segment in part.segments]
        if len(points) != 2:
            return "".join(_path([point, (0, 0)]) for point in points)
        first, second = (self._inward(segment) for segment in part.segments)
        return f"M{_xy(points[0])}C{_xy(first)} {_xy(second)} {_xy(points[1])}"

    def _inward(self, segment: int) -> Point:
        """A line leaves the rim at a right angle, so it runs on smoothly into the next tile."""
        side, (x, y) = segment // self.tiling.per_side, self._rim_point(segment)
        middle = _between(self._corners[side], self._corners[(side + 1) % len(self._corners)], 0.5)
        share = _BEND / math.hypot(*middle)
        return x - middle[0] * share, y - middle[1] * share

    def _area(self, part: TilePart) -> str:
        """Along the rim where the part meets it. In between it curves, if there is open ground."""
        joints, segments = self._joints, sorted(part.segments)
        across = "L0,0 " if self._background is None and not self._lines else "Q0,0 "
        path = f"M{_xy(joints[segments[0]])}"
        for segment, following in zip(segments, [*segments[1:], segments[0]], strict=True):
            end = (segment + 1) % len(joints)
            path += f"L{_xy(joints[end])}"
            if end != following:
                path += across + _xy(joints[following])
        return path + "z"

    def _middle(self, part: TilePart) -> Data:
        look = look_of(self._program, self.tiling.words, part.word)
        symbol = look.symbols[0] if look.symbols else "house"
        return {"symbol": symbol, "colour": look.colour or "#b5442f", "at": [0, 0], "size": 50}

    def _emblems(self, row: int, areas: Sequence[TilePart]) -> Iterator[Data]:
        """The tile's own symbol, or that of a column such as `shield`, in its largest area."""
        symbols = self._program.hints.rows.get((self.tiling.kind, row), NO_HINT).symbols
        for name, column in self._program.tables[self.tiling.kind].columns.items():
            is_flag = column.type.base in ("bool", "number") and not column.type.is_list
            if is_flag and not symbols and isinstance(value := column.values[row], int):
                symbols = suggested(name.removesuffix("s")).symbols if value > 0 else ()
        if symbols:
            segments = max((part.segments for part in areas), key=len, default=(0,))
            size = len(self._joints)
            inner = next((n for n in segments if (n - 1) % size in segments), None)
            spot = self._rim_point(segments[-1]) if inner is None else self._joints[inner]
            at = [round(0.66 * spot[0]), round(0.66 * spot[1])]
            yield {"symbol": symbols[0], "colour": "#33363d", "at": at, "size": 22}


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _xy(point: Point) -> str:
    return f"{round(point[0], 1) + 0:g},{round(point[1], 1) + 0:g}"


def _path(points: Sequence[Point]) -> str:
    return "M" + "L".join(map(_xy, points))
