"""The part of a board's drawing that no play changes. Here y grows downwards, as on a page."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

from ruleengine.program.ir.boards import Board, Point
from ruleengine.program.ir.hints import COLOURS, NO_HINT
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.values import NONE
from ruleengine.scene.boards import map_layout, routes
from ruleengine.scene.boards.looks import Look, look_of, pictured, spare_colour, suggested
from ruleengine.scene.boards.rims import rim_labels, rims
from ruleengine.scene.boards.tile_art import TileArt

Data = dict[str, Any]

_ROLES = {"places": "cell", "edges": "edge", "corners": "corner", "routes": "route"}
GEOMETRY = ("id", "name", "label", "text", "x", "y", "from", "to", "one_way", "column", "row")
LENGTHS = ("length", "distance", "长度", "長度")
_MANY_PIECES = 8
_POINT_HEIGHT = 4.3
_BAR = 0.6
_OFFSHORE = 0.32


class Shape:
    """One board. `rows` has, for each of its tables, each row as it looks with nothing on it."""

    def __init__(self, program: Program, index: int, lang: str) -> None:
        self._program, self._index, self._lang = program, index, lang
        self._board = board = _board_of(program, index)
        tiling = program.tables[index].tiling
        self.art = TileArt(program, tiling) if tiling else None
        self.grows = bool(tiling and tiling.growth)
        self.form = board.kind if tiling else self._form()
        self.frame: Data = {"rims": [], "labels": [], "arrows": [], "legend": []}
        if self.grows:
            self.rows: dict[int, list[Data]] = {index: []}
            return
        self.rows = {
            table: [self._printed(table, row) for row in range(len(program.tables[table].ids))]
            for _, table in sorted(board.tables.items(), key=lambda pair: pair[0] != "places")
            if program.tables[table].board
        }
        if board.kind == "map":
            self._place_map()
        elif self.form == "points":
            self._place_points()
        else:
            self._place_cells()
        self.frame["bounds"] = bounds_of(self._extremes(), 0.3 if self.frame["labels"] else 0.35)

    def _families(self, families: Sequence[Family]) -> list[Family]:
        """Those on the places, which people are shown."""
        on_places = (f for f in families if f.name and f.shown)
        return [f for f in on_places if any(a.type.table == self._index for a in f.axes)]

    def _form(self) -> str:
        """Squares are `checkered` for men of several kinds. A track is `points` for tall stacks."""
        program, board = self._program, self._board
        values = self._families(program.variables)
        kinds = [program.tables[zone.type.table] for zone in self._families(program.zones)]
        sets = [len(kind.printed) // program.players for kind in kinds if kind.owned]
        types = {family.type.base for family in values}
        if board.kind == "squares" and not board.is_owned and len(board.tables) == 1:
            has_men = sets or ("player" in types and types & {"row", "bool"})
            return "checkered" if has_men else "squares"
        if board.kind == "track" and len({y for _, y in board.positions}) == 2:
            is_counted = {"player", "number"} <= types or any(
                family.type.base == "number" and len(family.axes) > 1 for family in values
            )
            if max(sets, default=0) >= _MANY_PIECES or (is_counted and not board.is_loop):
                return "points"
        return board.kind

    def _printed(self, index: int, row: int) -> Data:
        """A row's first word gives it a colour, and its numbers are printed on it."""
        program = self._program
        table, board = program.tables[index], _board_of(program, index)
        hint, text = program.hints.rows.get((index, row), NO_HINT), table.descriptions[row]
        role = "stop" if board.kind == "map" and board.part == "places" else _ROLES[board.part]
        place: Data = {"role": role, "label": table.labels[row].plain(self._lang), "told": []}
        for heading, word, look in self.cells(index, row):
            place["told"].append(f"{program.word(heading, self._lang)} {word}")
            if look is None and role == "route" and heading in LENGTHS:
                place["length"] = int(word)
            elif look is None:
                place["numbers"] = [*place.get("numbers", ()), word]
            elif "title" not in place:
                place.update(title=word, colour=look.colour, symbols=list(look.symbols))
        place |= pictured(hint.picture)
        if hint.colour:
            place["colour"] = hint.colour
        if hint.symbols:
            place["symbols"] = list(hint.symbols)
        if text:
            place["told"].append(text.plain(self._lang))
        return place

    def cells(self, index: int, row: int) -> Iterator[tuple[str, str, Look | None]]:
        """A heading, the cell in words, and its look unless it is a number."""
        program = self._program
        for heading, written in program.hints.written.get(index, {}).items():
            column, word = program.tables[index].columns.get(heading), written[row]
            if heading in GEOMETRY or (column and column.type.is_list):
                continue
            value = column.values[row] if column else None
            if column and column.type.base == "row" and isinstance(value, int):
                if value != NONE and not program.tables[column.type.table].board:
                    look = look_of(program, column.type.table, value)
                    label = program.tables[column.type.table].labels[value].plain(self._lang)
                    yield heading, label, look._replace(colour=look.colour or spare_colour(value))
            elif re.fullmatch(r"-?[0-9]+", word):
                if int(word):
                    yield heading, word, None
            elif word in ("true", "yes"):
                look, spare = suggested(heading), spare_colour(len(heading))
                title = program.word(heading, self._lang)
                yield heading, title, look._replace(colour=look.colour or spare)
            elif word.isidentifier() and word not in ("false", "no", "none"):
                look, spare = suggested(word), spare_colour(written.index(word))
                yield heading, word.replace("_", " "), look._replace(colour=look.colour or spare)

    def _place_cells(self) -> None:
        program, board = self._program, self._board
        for index, places in self.rows.items():
            part = _board_of(program, index)
            for row, place in enumerate(places):
                place["at"] = on_page(part.positions[row])
                if part.outlines:
                    points = [on_page(point) for point in part.outlines[row]]
                    place["line" if part.part == "edges" else "outline"] = points
                if part.part != "places" and (place.get("title") or place.get("numbers")):
                    place["sign"] = _sign(part.positions[row], board.positions)
        cells, ids = self.rows[self._index], program.tables[self._index].ids
        for row, (cell, name) in enumerate(zip(cells, ids, strict=True)):
            if not (name[-1].isdigit() and cell["label"][-1:].isdigit()):
                cell["name"] = cell["label"]
            elif board.kind != "squares":
                cell["mark"] = str(row + 1) if board.kind == "track" else cell["label"]
            if self.form == "checkered":
                cell["dark"] = sum(board.coordinates[row]) % 2 == 0
        if board.kind == "track":
            self.frame["arrows"] = list(_arrows(board))
        else:
            self.frame["rims"] = rims(program, self._index, board, self._lang)
            self.frame["labels"] = rim_labels(board, ids) if board.kind == "squares" else []

    def _place_points(self) -> None:
        """Two rows of tall triangles that face each other, with a bar between their halves."""
        positions = self._board.positions
        xs, top = sorted({x for x, _ in positions}), max(y for _, y in positions)
        for row, (place, (x, y)) in enumerate(zip(self.rows[self._index], positions, strict=True)):
            across = xs.index(x) + _BAR * (len(xs) % 2 == 0 and xs.index(x) >= len(xs) / 2)
            way = 1 if y == top else -1
            base, tip = -way * (_POINT_HEIGHT + 0.2), -way * 0.5
            place.update(at=[across, (base + tip) / 2], stack=[base, way], dark=row % 2 == 0)
            place["outline"] = [[across - 0.5, base], [across + 0.5, base], [across, tip]]
            self.frame["labels"].append({"at": [across, base - way * 0.25], "text": str(row + 1)})

    def _place_map(self) -> None:
        board, stops = self._board, self.rows[self._index]
        table = board.tables.get("routes")
        lines = [] if table is None else self.rows[table]
        pairs = [(one, other) for one, links in enumerate(board.links) for other in links]
        ways = None if table is None else _board_of(self._program, table)
        ends = ways.ends if ways else sorted({(min(pair), max(pair)) for pair in pairs})
        lengths = [max(1, line.get("length", 1)) ** 0.6 for line in lines] or [1] * len(ends)
        weighted = [(*pair, length) for pair, length in zip(ends, lengths, strict=True)]
        given = board.positions or map_layout.laid_out(len(stops), weighted)
        points = [(x, -y) for x, y in map_layout.scaled(given)]
        drawn = routes.route_lines(points, ends)
        sizes = [(routes.name_width(stop["label"]), 0.36) for stop in stops]
        spots = routes.name_spots(points, sizes, drawn, 0.36)
        for stop, point, spot in zip(stops, points, spots, strict=True):
            stop.update(at=_rounded(point), name=stop["label"], name_at=_rounded(spot))
        kinds = {stop["title"]: stop["colour"] for stop in stops if "title" in stop}
        kinds |= {route["title"]: route["colour"] for route in lines if "title" in route}
        self.frame["legend"] = [
            {"label": label, "colour": colour}
            for label, colour in kinds.items()
            if colour not in COLOURS.values() or label not in self._colour_names()
        ]
        if ways is None:
            self.frame["links"] = [[_rounded(point) for point in line] for line in drawn]
        for row, (route, line) in enumerate(zip(lines, drawn, strict=False)):
            route.update(at=_rounded(line[len(line) // 2]), line=[_rounded(p) for p in line])
            route["one_way"] = bool(ways and row in ways.one_way)

    def _colour_names(self) -> set[str]:
        return {self._program.word(name, self._lang) for name in COLOURS}

    def _extremes(self) -> Iterator[Sequence[float]]:
        yield from (label["at"] for label in self.frame["labels"])
        for place in (place for places in self.rows.values() for place in places):
            yield from place.get("outline") or place.get("line") or [place["at"]]
            if place.get("sign"):
                yield place["sign"]
            if "name_at" in place:
                (x, y), half = place["name_at"], routes.name_width(place["name"]) / 2
                yield from ((x - half, y), (x + half, y))
                yield from ([at + by for at in place["at"]] for by in (-0.3, 0.3))


def bounds_of(points: Iterator[Sequence[float]], margin: float) -> list[float]:
    """The left, the top, the width and the height."""
    xs, ys = zip(*points, strict=True)
    left, top = min(xs) - margin, min(ys) - margin
    return [round(n, 3) for n in (left, top, max(xs) + margin - left, max(ys) + margin - top)]


def _board_of(program: Program, index: int) -> Board:
    board = program.tables[index].board
    assert board is not None
    return board


def _sign(point: Point, cells: Sequence[Point]) -> list[float] | None:
    """Where the sign of an edge or a corner stands: off the coast, if that is where it is."""
    near = [cell for cell in cells if math.dist(cell, point) < 0.8]
    x, y = (sum(point[axis] - cell[axis] for cell in near) for axis in (0, 1))
    if (length := math.hypot(x, y)) < 0.01:
        return None
    return on_page((point[0] + x / length * _OFFSHORE, point[1] + y / length * _OFFSHORE))


def _arrows(board: Board) -> Iterator[Data]:
    """Where one space of a track meets the next, and the way on in degrees."""
    for here, ahead in zip(board.positions, board.steps.get("ahead", ()), strict=False):
        if ahead != NONE and math.dist(here, there := board.positions[ahead]) < 1.5:
            middle = (here[0] + there[0]) / 2, (here[1] + there[1]) / 2
            angle = math.degrees(math.atan2(here[1] - there[1], there[0] - here[0]))
            yield {"at": on_page(middle), "angle": round(angle)}


def _rounded(point: Point) -> list[float]:
    return [round(point[0], 3), round(point[1], 3)]


def on_page(point: Point) -> list[float]:
    return _rounded((point[0], -point[1]))
