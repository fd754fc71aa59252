"""The tiles on a board, the parts that followers stand on, and a tile that is about to be laid."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from ruleengine.engine.view import AnswerView, Face, LaidTile, TiledBoard, View
from ruleengine.program.ir.boards import COMPASS
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.shapes import bounds_of, on_page
from ruleengine.scene.boards.tile_art import TileArt

Data = dict[str, Any]

_MARGIN = 1.95
_LEAST_REACH = 2
"""A growing board shows at least this far round its middle."""


def grown_places(tiled: TiledBoard, owner: int | None) -> dict[int, Data]:
    """By row, the places of a growing board. One with no tile is `vacant`."""
    board, laid = tiled.board, {tile.place for tile in tiled.tiles if tile.player == owner}
    return {
        row: {
            "role": "cell",
            "key": name.id,
            "label": name.label,
            "told": [],
            "at": on_page(board.positions[row]),
            "outline": [on_page(point) for point in board.outlines[row]],
            "vacant": row not in laid,
        }
        for row, name in enumerate(tiled.names)
    }


def grown_frame(tiled: TiledBoard, places: list[Data]) -> Data:
    """It shows what is laid and the places next to that. Its rim counts from the centre."""
    laid = [place["at"] for place in places if not place.get("vacant") or "men" in place]
    xs, ys = zip(*laid or [(0, 0)], strict=True)
    middle = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    least = [[each + way * (_LEAST_REACH - 1) for each in middle] for way in (-1, 1)]
    left, top, width, height = bounds = bounds_of(iter([*laid, *least]), _MARGIN)
    labels = {}
    for point, (column, row) in zip(tiled.board.positions, tiled.board.coordinates, strict=True):
        x, y = on_page(point)
        if left + 0.5 < x < left + width - 0.5:
            labels[x, top + height - 0.2] = _counted(column, x, "←→")
        if top + 0.5 < y < top + height - 0.5:
            labels[left + 0.25, y] = _counted(row, y, "↓↑")
    rim = [{"at": list(at), "text": text} for at, text in labels.items() if text]
    return {"grows": True, "bounds": bounds, "labels": rim}


def _counted(number: int, position: float, arrows: str) -> str:
    """Along a line of hexes a coordinate counts half places, and only whole ones are numbered."""
    if abs(position) == abs(number) / 2:
        if number % 2:
            return ""
        number //= 2
    return f"{arrows[number > 0]}{abs(number)}" if number else "0"


def lay(program: Program, lang: str, art: TileArt, tile: LaidTile, place: Data) -> dict[int, Data]:
    """Puts the tile on its place. Gives its parts, by their rows."""
    place["tile"] = art.of(tile.face.row, tile.turn)
    place["told"] = [*place["told"], *sides_of(program, lang, art, tile.face.row, tile.turn)]
    return {
        part.row: {
            "role": "part",
            "key": part.name.id,
            "label": part.name.label,
            "told": [],
            "at": on_page(part.position),
        }
        for part in tile.parts
    }


def sides_of(program: Program, lang: str, art: TileArt, row: int, turn: int) -> Iterator[str]:
    """What each side of a tile shows, for those who cannot see the picture."""
    tiling = art.tiling
    rim = tiling.designs[row].turned(turn * tiling.per_side).rim
    ways = next((table for table in program.tables if table.ids == COMPASS), None)
    for number, side in enumerate(tiling.sides if rim else ()):
        word = program.tables[tiling.words].labels[
            rim[math.floor((number + 0.5) * tiling.per_side)]
        ]
        way = ways.labels[COMPASS.index(side)].plain(lang) if ways else program.word(side, lang)
        yield f"{way} {word.plain(lang)}"


def tile_to_lay(view: View, kind: int, answer: AnswerView) -> Face | None:
    """The one that the answer or its prompt names, or else one that lies alone off the board."""
    zones = [z for z in view.zones.values() if z.heading.family.type.table == kind and z.pieces]
    picks = [part.value for part in answer.parts if part.type.base == "piece"]
    pieces = (piece for zone in zones for piece in zone.laid_out or zone.pieces)
    if named := next((piece for piece in pieces if piece.pick in picks), None):
        return named.face
    loose = [z for z in zones if z.is_visible and not z.heading.at and z.pieces[-1].face]
    assert view.question is not None
    told = [value.text for value in view.question.prompt.values if value.type.table == kind]
    faces = [piece.face for zone in loose for piece in zone.pieces if piece.face]
    if prompted := next((face for face in faces if face.label in told), None):
        return prompted
    alone = [z for z in loose if len(z.pieces) == 1 and z.heading.player in (None, view.seat)]
    alone.sort(key=lambda zone: zone.heading.player is None)
    return alone[0].pieces[0].face if alone else None
