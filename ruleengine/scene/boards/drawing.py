"""Gathers what a view has on each board, and makes the boards into things to draw."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from ruleengine.engine.view import (
    AnswerView,
    Heading,
    Part,
    PieceView,
    VariableView,
    View,
    ZoneView,
)
from ruleengine.program.ir.boards import COMPASS
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards import tiles
from ruleengine.scene.boards.contents import Contents, Entry, is_blank
from ruleengine.scene.boards.looks import look_of, pictured, suggested
from ruleengine.scene.boards.shapes import Shape

Data = dict[str, Any]
Spot = tuple[int, int]
"""A table and a row."""


def shapes_of(program: Program, lang: str) -> dict[int, Shape]:
    """By the table of its places, each board that is not drawn as a plain rack of cells."""
    hints = program.hints
    return {
        index: Shape(program, index, lang)
        for index, table in enumerate(program.tables)
        if table.board and table.board.tables["places"] == index and index not in hints.grids
        if table.tiling or not (table.grid and hints.tables.get(index, NO_HINT).form)
    }


def tables_of(shapes: dict[int, Shape]) -> set[int]:
    """The tables whose rows are drawn on those boards: places, edges, parts of tiles and so on."""
    parts = {shape.art.tiling.parts for shape in shapes.values() if shape.art}
    return parts | {table for shape in shapes.values() for table in shape.rows}


class Boards:
    """For one view. It notes in `targets` the id of each place that an answer may name."""

    def __init__(
        self,
        view: View,
        program: Program,
        shapes: dict[int, Shape],
        targets: dict[tuple[object, ...], str],
    ) -> None:
        self._view, self._program, self._shapes, self._targets = view, program, shapes, targets
        self.tables = tables_of(shapes)
        self._arts = [shape.art for shape in shapes.values() if shape.art]
        self._layers: dict[int, dict[Hashable, dict[int, Entry]]] = defaultdict(dict)
        self._markers: dict[tuple[int, str], list[Data]] = defaultdict(list)
        self._picked_zones: dict[Spot, list[ZoneView]] = defaultdict(list)

    def spot_of(self, heading: Heading) -> Spot | None:
        """The place that a variable or a zone lies on, if any."""
        for axis, row in zip(heading.family.axes, heading.coordinates, strict=False):
            if axis.type.base == "row" and axis.type.table in self.tables and row is not None:
                return axis.type.table, row
        return None

    def shows(self, spot: Spot, source: VariableView | ZoneView) -> bool:
        """Whether there is anything to `put`. An empty zone is picked by its place."""
        if isinstance(source, ZoneView) and source.pick is not None:
            self._picked_zones[spot].append(source)
        return not is_blank(source)

    def put(self, spot: Spot, source: VariableView | ZoneView, thing: Data) -> None:
        heading = source.heading
        axes = [axis.type for axis in heading.family.axes if axis.type.base != "player"]
        own = next(
            at for at, axis in enumerate(axes) if axis.base == "row" and axis.table == spot[0]
        )
        rest = [name for at, name in enumerate(heading.at) if at != own]
        thing["label"] = " ".join([heading.label, *(name.label for name in rest)])
        key = thing["kind"], heading.family.base, heading.player, *(name.id for name in rest)
        self._layers[spot[0]].setdefault(key, {})[spot[1]] = Entry(source, thing)

    def mark(self, source: VariableView, thing: Data, host: PieceView | None, path: str) -> None:
        """A variable that names places is a marker on each. On a piece, the marker is the piece."""
        type_, value = source.heading.family.type, source.value
        if type_.base != "row" or type_.table not in self.tables or value is None:
            return
        usual = suggested(source.heading.family.name)
        marker = {
            "seat": thing["player"],
            "count": 1,
            "told": [thing["label"]],
            "colour": thing["colour"],
            "symbols": thing["symbols"] or list(usual.symbols) or ["pawn"],
            "marker": "dot" if type_.is_list else thing["id"],
        }
        if host and (face := host.face):
            look = look_of(self._program, face.table, face.row)
            marker.update(seat=face.owner, told=[face.label], colour=look.colour, label=face.label)
            marker.update(symbols=list(look.symbols), stands_for=path.removesuffix("/"))
            marker |= pictured(look.picture)
        for name in value.data if isinstance(value.data, list) else [value.data]:
            self._markers[type_.table, name].append(marker)

    def preview(self, answer: AnswerView, part: Part) -> Data | None:
        """If the part is how a tile is turned: the tile as it would lie, and its sides in words."""
        for art in self._arts:
            if part.type.base == "row" and part.type.table == art.tiling.turns:
                face = tiles.tile_to_lay(self._view, art.tiling.kind, answer)
                if face and (picture := art.of(face.row, part.value)):
                    told = tiles.sides_of(self._program, self._view.lang, art, face.row, part.value)
                    return {"art": picture, "sides": list(told), "face": face.id}
        return None

    def things(self) -> Iterator[tuple[int, Data]]:
        """Each board, after the `order` that its hint asks for."""
        for index, shape in self._shapes.items():
            board, hint = self._program.tables[index].board, self._program.hints.tables.get(index)
            owners = range(len(self._view.players)) if board and board.is_owned else [None]
            for owner in owners:
                yield (hint or NO_HINT).order, self._board(index, shape, owner)

    def _bare(self, index: int, shape: Shape, owner: int | None) -> dict[int, dict[int, Data]]:
        """By table and row, the places with only their tiles on them."""
        found = {
            table: {row: dict(place) for row, place in enumerate(rows)}
            for table, rows in shape.rows.items()
        }
        tiled = (self._view.tiled or {}).get(index)
        if tiled is None or shape.art is None:
            return found
        if shape.grows:
            found[index] = tiles.grown_places(tiled, owner)
        parts = found[shape.art.tiling.parts] = {}
        for tile in (tile for tile in tiled.tiles if tile.player == owner):
            place = found[index][tile.place]
            parts |= tiles.lay(self._program, self._view.lang, shape.art, tile, place)
        return found

    def _board(self, index: int, shape: Shape, owner: int | None) -> Data:
        program, suffix = self._program, "" if owner is None else f":{owner}"
        drawn: list[Data] = []
        for table, places in self._bare(index, shape, owner).items():
            layers = [
                {row: entry for row, entry in layer.items() if row in places}
                for layer in self._layers[table].values()
                if owner is None or next(iter(layer.values())).thing["player"] in (None, owner)
            ]
            Contents(program, places, owner).fill([layer for layer in layers if layer])
            prefix, ids = f"grid:{program.tables[table].name}{suffix}/", program.tables[table].ids
            for row, place in places.items():
                name = place.pop("key", None) or ids[row]
                place["id"], markers = prefix + name, self._markers.get((table, name), ())
                if own := [m for m in markers if owner is None or m["seat"] in (None, owner)]:
                    place["men"] = [*place.get("men", ()), *own]
            if self._view.question:
                self._claim(table, places, owner)
            drawn += places.values()
        tiled = (self._view.tiled or {}).get(index)
        grown = tiles.grown_frame(tiled, drawn) if tiled and shape.grows else {}
        return {
            "kind": "board",
            "id": f"grid:{program.tables[index].name}{suffix}",
            "label": program.word(program.tables[index].name, self._view.lang),
            "player": owner,
            "place": "middle",
            "form": shape.form,
            "colour": program.hints.tables.get(index, NO_HINT).colour,
            **pictured(program.hints.tables.get(index, NO_HINT).picture),
            "places": drawn,
            **shape.frame,
            **grown,
        }

    def _claim(self, table: int, places: dict[int, Data], owner: int | None) -> None:
        """A place is picked on one's own board, unless the answer has named a player."""
        targets, board = self._targets, self._program.tables[table].board
        if tiled := (self._view.tiled or {}).get(table):
            board = tiled.board
        ways = [
            ((index, COMPASS.index(direction)), steps)
            for index, words in enumerate(self._program.tables)
            if words.ids == COMPASS
            for direction, steps in (board.steps if board else {}).items()
            if direction in COMPASS
        ]
        for row, place in places.items():
            targets["cell", table, row, owner] = place["id"]
            if owner in (None, self._view.seat):
                targets["cell", table, row] = place["id"]
                for way, steps in ways:
                    if steps[row] in places:
                        targets["step", place["id"], *way] = places[steps[row]]["id"]
            for zone in self._picked_zones.get((table, row), ()):
                if owner is None or zone.heading.player in (None, owner):
                    targets["zone", zone.pick] = place["id"]
