"""A folder with a PNG for each face, and an index of how many there are of each."""

from __future__ import annotations

import csv
import io
import struct
import zlib
from collections import Counter
from math import floor, sqrt
from pathlib import Path
from typing import NamedTuple

from ruleengine.export import manifest
from ruleengine.export.file_names import distinct_stems
from ruleengine.export.folders import replacing_export
from ruleengine.export.model import Board, Component, Inventory
from ruleengine.export.raster import PRINT_DPI, Renderer, look, side
from ruleengine.files import spreadsheet_cell

INDEX = "index.csv"
MOST_PIXELS = 30_000_000
"""A larger board gets fewer dots to the inch. A3 has about 17 million at 300 dpi."""
_HEADINGS = "id name group type copies front back width_mm height_mm bleed_mm dpi"
_PNG_HEADER = 33
"""The length of the signature and the `IHDR` chunk."""

_Key = tuple[str, str]
"""`front`, `back` or `board`, and the id of the first piece that shows it."""


class Images(NamedTuple):
    files: list[str]
    coarse: dict[str, int]
    """The dpi of each file that was too large for `PRINT_DPI`."""


def write_images(renderer: Renderer, folder: Path, bleed: float = 0) -> Images:
    box = renderer.box
    backs = _backs(box)
    pieces: dict[_Key, Component | Board] = {("front", each.id): each for each in box.components}
    pieces |= {("back", each.id): each for each in backs.values()}
    pieces |= {("board", each.id): each for each in box.boards}
    names = _names(pieces)
    dpis = {key: _dpi(piece, bleed) for key, piece in pieces.items()}
    rows: list[tuple[object, ...]] = []
    for each in box.components:
        files = names["front", each.id], names["back", backs[each.id].id]
        row = each.id, each.name, box.groups[each.group], each.form, each.copies, *files
        rows.append((*row, each.size.width, each.size.height, bleed, dpis["front", each.id]))
    for board in box.boards:
        row = board.id, board.name, "", "board", board.copies, names["board", board.id], ""
        rows.append((*row, board.size.width, board.size.height, bleed, dpis["board", board.id]))
    sides = (side(piece, key[0] == "back", dpis[key], bleed) for key, piece in pieces.items())
    with replacing_export(folder, "images") as draft:
        for key, png in zip(pieces, renderer.pngs(sides), strict=True):
            draft.add(names[key], _with_dpi(png, dpis[key]))
        draft.add(manifest.file_name("images", box.name), box.manifest.encode())
        draft.add(INDEX, _index(rows))
    coarse = {names[key]: dpi for key, dpi in dpis.items() if dpi < PRINT_DPI}
    return Images(list(names.values()), coarse)


def _backs(box: Inventory) -> dict[str, Component]:
    """For each component, the first of its group that has the same back."""
    first: dict[tuple[str, bytes], Component] = {}
    return {
        each.id: first.setdefault((each.group, look(each, back=True)), each)
        for each in box.components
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


def _dpi(piece: Component | Board, bleed: float) -> int:
    across, down = side(piece, False, PRINT_DPI, bleed).pixels
    return min(PRINT_DPI, floor(PRINT_DPI * sqrt(MOST_PIXELS / (across * down))))


def _with_dpi(png: bytes, dpi: int) -> bytes:
    """Adds a `pHYs` chunk. Pillow would have to encode the whole image again to do so."""
    per_metre = round(dpi / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    whole = struct.pack(">I", 9) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:_PNG_HEADER] + whole + png[_PNG_HEADER:]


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
