"""Has Typst draw faces at exact sizes in pixels, a batch at a time."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ruleengine.diagnostics import Diagnostic
from ruleengine.export.model import Board, Component, Inventory
from ruleengine.export.typesetting import face_data, typeset

PRINT_DPI = 300
_MM_PER_INCH = 25.4
_BATCH_PIXELS, _BATCH_FACES = 16_000_000, 24
"""Typst keeps what it drew in its last few runs, so the size of a batch bounds the memory."""


class Side(NamedTuple):
    """One side of a component or a board, and the image to make of it."""

    piece: Component | Board
    back: bool
    pixels: tuple[int, int]
    pixels_per_mm: float
    bleed: float


def side(piece: Component | Board, back: bool, dpi: float, bleed: float = 0) -> Side:
    """The image holds the bleed. Its size is rounded, and the face is scaled to cover it."""
    width, height = piece.size.width + 2 * bleed, piece.size.height + 2 * bleed
    across, down = (max(1, round(length * dpi / _MM_PER_INCH)) for length in (width, height))
    return Side(piece, back, (across, down), max(across / width, down / height), bleed)


@dataclass
class Renderer:
    box: Inventory
    game_file: Path | None = None
    save_ink: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)

    def pngs(self, sides: Iterable[Side]) -> Iterator[bytes]:
        """An RGBA image for each side, in order."""
        for batch in _batches(sides):
            data = {"pages": [self._page(each) for each in batch], "save_ink": self.save_ink}
            made = typeset(
                "raster/pages.typ",
                data,
                lang=self.box.lang,
                game_file=self.game_file,
                format="png",
                ppi=72,
            )
            self.warnings += made.warnings
            yield from made.files

    def _page(self, side: Side) -> dict[str, Any]:
        return {
            "face": face_data(self.box, side.piece, side.back),
            "pixels": side.pixels,
            "pixels_per_mm": side.pixels_per_mm,
            "bleed": side.bleed,
        }


def _batches(sides: Iterable[Side]) -> Iterator[list[Side]]:
    batch: list[Side] = []
    pixels = 0
    for each in sides:
        batch.append(each)
        pixels += each.pixels[0] * each.pixels[1]
        if pixels >= _BATCH_PIXELS or len(batch) == _BATCH_FACES:
            yield batch
            batch, pixels = [], 0
    if batch:
        yield batch


def look(piece: Component, back: bool) -> bytes:
    """Equal for sides that are drawn alike."""
    face = piece.back if back else piece.front
    return msgspec.json.encode([face, piece.form, piece.outline, piece.size], order="sorted")
