"""A folder with a PNG for each face, and an index of how many there are of each."""

from __future__ import annotations

import csv
import io
from collections import Counter
from math import floor, prod, sqrt
from pathlib import Path
from typing import NamedTuple

from ruleengine.export import manifest
from ruleengine.export.file_names import distinct_stems
from ruleengine.export.folders import replacing_export
from ruleengine.export.model import Board, Component, Inventory, Size
from ruleengine.export.raster import PRINT_DPI, Renderer, Side, look, png
from ruleengine.files import spreadsheet_cell

INDEX = "index.csv"
MOST_PIXELS = 30_000_000
"""A larger board gets fewer dots to the inch. A3 has about 17 million at 300 dpi."""
_HEADINGS = "id name group type copies front back width_mm height_mm bleed_mm dpi"

_Key = tuple[str, str]
"""`front`, `back` or `board`, and the id of the first piece that shows it."""


class Images(NamedTuple):
    files: list[str]
    coarse: dict[str, float]
    """The dpi of each file that was too large for `PRINT_DPI`."""


def write_images(renderer: Renderer, folder: Path, bleed: float = 0) -> Images:
    box = renderer.box
    backs = _backs(box)
    pieces: dict[_Key, Component | Board] = {("front", each.id): each for each in box.components}
    pieces |= {("back", each.id): each for each in backs.values()}
    pieces |= {("board", each.id): each for each in box.boards}
    names = _names(pieces)
    sides = {key: _side(piece, key[0] == "back", bleed) for key, piece in pieces.items()}
    dpis = {key: side.dpi for key, side in sides.items()}
    rows: list[tuple[object, ...]] = []
    row: tuple[object, ...]
    for each in box.components:
        front = names["front", each.id]
        files = front, names["back", backs[each.id].id] if each.id in backs else front
        row = each.id, each.name, box.groups[each.group], each.form, each.copies, *files
        rows.append((*row, each.size.width, each.size.height, bleed, dpis["front", each.id]))
    for board in box.boards:
        row = board.id, board.name, "", "board", board.copies, names["board", board.id], ""
        rows.append((*row, board.size.width, board.size.height, bleed, dpis["board", board.id]))
    with replacing_export(folder, "images") as draft:
        for key, pixels in zip(sides, renderer.images(sides.values()), strict=True):
            draft.add(names[key], png(pixels, dpis[key]))
        draft.add(manifest.file_name("images", box.name), box.manifest.encode())
        draft.add(INDEX, _index(rows))
    coarse = {names[key]: dpi for key, dpi in dpis.items() if dpi < PRINT_DPI}
    return Images(list(names.values()), coarse)


def _backs(box: Inventory) -> dict[str, Component]:
    """For each component whose sides differ, the first of its group that has the same back."""
    first: dict[tuple[str, bytes], Component] = {}
    return {
        each.id: first.setdefault((each.group, look(each, back=True)), each)
        for each in box.components
        if each.back not in ({}, each.front)
    }


def _names(pieces: dict[_Key, Component | Board]) -> dict[_Key, str]:
    """A back is named after its group, unless the group has several."""
    groups = {
        key: piece.group
        for key, piece in pieces.items()
        if key[0] == "back" and isinstance(piece, Component)
    }
    backs = Counter(groups.values())
    wanted = {}
    for key in pieces:
        what, id = key
        if what == "back":
            wanted[key] = f"back-{groups[key] if backs[groups[key]] == 1 else id}"
        else:
            wanted[key] = id if what == "front" or id.startswith(what) else f"{what}-{id}"
    return {key: f"{stem}.png" for key, stem in distinct_stems(wanted).items()}


def _side(piece: Component | Board, back: bool, bleed: float) -> Side:
    view = Size(piece.size.width + 2 * bleed, piece.size.height + 2 * bleed)
    is_clear = isinstance(piece, Component) and piece.outline != "rectangle"
    side = Side(piece, back, bleed, view, PRINT_DPI, is_clear)
    room = sqrt(MOST_PIXELS / prod(side.pixels))
    return side._replace(dpi=min(PRINT_DPI, floor(PRINT_DPI * room)))


def _index(rows: list[tuple[object, ...]]) -> bytes:
    """With a byte order mark, without which Excel misreads Chinese."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(_HEADINGS.split())
    for row in rows:
        writer.writerow(
            f"{round(cell, 2):g}" if isinstance(cell, float) else spreadsheet_cell(cell)
            for cell in row
        )
    return text.getvalue().encode("utf-8-sig", "replace")
