"""The faces of tiles: those with sides, and terrain that is dealt onto a board's places."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import Literal

from ruleengine.engine import Faces
from ruleengine.export.boards.canvas import (
    INK,
    WHITE,
    Canvas,
    Data,
    ink_on,
    mixed,
    rectangle,
    upright,
)
from ruleengine.export.boards.cells import inscribe
from ruleengine.export.boards.printing import Place
from ruleengine.export.model import Face, Size
from ruleengine.program.ir.boards import Point
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.contents import MOSTLY
from ruleengine.scene.boards.looks import look_of, spare_colour, suggested
from ruleengine.scene.boards.tile_art import TileArt

_DRAWN = ("sides", "parts", "middle")
_MOST_SPARE = 1.5
"""A kind with more pieces than this for each place is a supply, and not the ground."""


class Tiles:
    """One kind of piece, in the shape of a place. `corners` are from its middle, with y down."""

    def __init__(
        self,
        program: Program,
        lang: str,
        kind: int,
        corners: list[Point],
        scale: Size,
        art: TileArt | None,
    ) -> None:
        self._program, self._lang, self._kind, self._art = program, lang, kind, art
        self._corners, self._scale, self._faces = corners, scale, Faces(program, lang)
        self._origin = min(x for x, _ in corners), min(y for _, y in corners)
        self.outline: Literal["rectangle", "hexagon"]
        self.outline = "hexagon" if len(corners) == 6 else "rectangle"
        width, height = -2 * self._origin[0] * scale.width, -2 * self._origin[1] * scale.height
        self.size = Size(round(width, 2), round(height, 2))

    def face(self, row: int, front: Face) -> Face:
        """Adds a `drawing` to the front that the piece would have as a card."""
        canvas, scale = Canvas(self._origin, self._scale), self._scale
        picture = front.get("picture")
        art = self._art and self._art.of(row)
        emblems = {emblem["symbol"] for emblem in art["emblems"]} if art else set()
        printed = [
            each
            for each in self._faces.printed(self._kind, row)
            if not (art and each.name in _DRAWN)
            if each.text not in ("", "1") or not emblems & {*suggested(each.name).symbols}
        ]
        marks = [f"{mark['label']} {mark['text']}".strip() for mark in front["marks"].values()]
        notes = [*dict.fromkeys(filter(None, [*marks, *map(str, printed), front["text"]]))]
        if self._art and art:
            _draw_art(canvas, art, self._corners)
            if picture:
                canvas.picture(picture, self._corners)
            self._name_sides(canvas, self._art, row)
            if notes:
                room = Size(
                    0.6 * scale.width, min(0.1 + len("".join(notes)) / 250, 0.4) * scale.height
                )
                at = (0.0, 0.2 if self.outline == "hexagon" else 0.24)
                canvas.text(" · ".join(notes), at, 2.6, room, bold=False, backed=True)
        else:
            look = look_of(self._program, self._kind, row)
            colour = look.colour or spare_colour(row)
            canvas.polygon(self._corners, fill=colour, stroke=mixed(colour, INK, 0.7))
            drawn = {"at": (0, 0), "name": front["label"], "symbols": look.symbols}
            room = Size(0.76 * scale.width, 0.7 * scale.height)
            if picture:
                canvas.picture(picture, self._corners)
            place = Place(self._kind, row, drawn, picture=picture, notes=notes)
            inscribe(canvas, place, room, None if picture else colour)
        if seat := front.get("seat"):
            at, radius = (-0.3, -0.27), 0.07 * canvas.unit
            canvas.circle(at, radius, fill=seat["colour"], stroke=WHITE)
            canvas.symbol(seat["letter"], at, 1.3 * radius, ink_on(seat["colour"]))
        return {**front, **canvas.face(self.size)}

    def _name_sides(self, canvas: Canvas, art: TileArt, row: int) -> None:
        """A colour alone does not say which word a side has."""
        tiling, corners = art.tiling, self._corners
        rim, labels = tiling.designs[row].rim, self._program.tables[tiling.words].labels
        for segment, word in enumerate(rim):
            if art.is_pictured(word):
                continue
            side, part = divmod(segment, tiling.per_side)
            (x, y), (to_x, to_y) = corners[side], corners[(side + 1) % len(corners)]
            share = (part + 0.5) / tiling.per_side
            at = 0.86 * (x + (to_x - x) * share), 0.86 * (y + (to_y - y) * share)
            length = math.hypot(to_x - x, to_y - y) * canvas.unit / tiling.per_side
            angle = upright(math.atan2(to_y - y, to_x - x))
            room = Size(0.75 * length, 0.11 * canvas.unit)
            label = labels[word].plain(self._lang)
            canvas.text(label, at, 0.075 * canvas.unit, room, backed=True, angle=angle)


def _draw_art(canvas: Canvas, art: Data, corners: list[Point]) -> None:
    """As `drawTile` does on the web table. The art is 100 across."""
    unit, extremes = canvas.unit / 100, [canvas.point(corner) for corner in corners]

    def placed(point: re.Match[str]) -> str:
        return "{},{}".format(*canvas.point((float(point[1]) / 100, float(point[2]) / 100)))

    def path(drawn: Data) -> str:
        return re.sub(r"(-?[0-9.]+),(-?[0-9.]+)", placed, drawn["path"])

    canvas.polygon(corners, fill=art["colour"], light=WHITE, light_stroke="#bbbbbb")
    for line in art["lines"]:
        canvas.path(path(line), extremes, stroke="#4a4130", width=13 * unit, is_blunt=True)
        light = mixed(line["colour"], WHITE, 0.35)
        paint = {"stroke": line["colour"], "light_stroke": light, "is_blunt": True}
        canvas.path(path(line), extremes, width=10 * unit, **paint)
    if art["junction"]:
        square = rectangle(-0.1, -0.1, 0.2, 0.2)
        canvas.polygon(square, fill="#7a4a32", stroke=INK, width=1.5 * unit)
    for area in art["areas"]:
        edge = mixed(area["colour"], "#000000", 0.55)
        canvas.path(path(area), extremes, fill=area["colour"], stroke=edge, width=unit)
    for emblem in art["emblems"]:
        at = [each / 100 for each in emblem["at"]]
        canvas.symbol(emblem["symbol"], at, emblem["size"] * unit, emblem["colour"])


def laid_kinds(program: Program, index: int) -> Iterator[int]:
    """The kinds of piece that cover the places of a board."""
    table = program.tables[index]
    if table.tiling:
        yield table.tiling.kind
        return
    if not table.board or table.board.kind not in ("squares", "hexes"):
        return
    on_places = {z.type.table for z in program.zones if any(a.type.table == index for a in z.axes)}
    held = {zone.type.table for zone in program.zones if zone.is_held}
    for number in sorted(on_places - held):
        kind, hint = program.tables[number], program.hints.tables.get(number, NO_HINT)
        rows = (program.hints.rows.get((number, row), NO_HINT) for row in range(len(kind.ids)))
        is_card = hint.form or hint.marks or any(len(row.symbols) > 1 for row in rows)
        is_plain = not (is_card or kind.owned or any(kind.descriptions))
        if is_plain and MOSTLY <= len(kind.printed) / len(table.ids) <= _MOST_SPARE:
            yield number
