"""Turns faces into pixels. Typst makes a PDF, which PDFium draws several times as fast as Typst."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np
import pypdfium2
from pypdfium2 import raw

from ruleengine.diagnostics import Diagnostic
from ruleengine.export.model import Board, Component, Inventory, Size
from ruleengine.export.raster.encoding import Pixels
from ruleengine.export.typesetting import batches, face_data, typeset

T = TypeVar("T")

PRINT_DPI = 300
MM_PER_INCH = 25.4


class Side(NamedTuple):
    """One side of a component or a board, and the image to make of it."""

    piece: Component | Board
    back: bool
    bleed: float
    view: Size
    """How much the image shows, round the face's middle."""
    dpi: float
    is_clear: bool = False
    """Whether it is transparent round the face, and not white."""

    @property
    def pixels(self) -> tuple[int, int]:
        across, down = (
            length * self.dpi / MM_PER_INCH for length in msgspec.structs.astuple(self.view)
        )
        return max(1, round(across)), max(1, round(down))


def look(piece: Component, back: bool) -> bytes:
    """Equal for sides that are drawn alike."""
    face = piece.back if back and piece.back else piece.front
    return msgspec.json.encode([face, piece.form, piece.outline, piece.size], order="sorted")


@dataclass
class Renderer:
    box: Inventory
    game_file: Path | None = None
    save_ink: bool = False
    warnings: list[Diagnostic] = field(default_factory=list)

    def images(self, sides: Iterable[Side]) -> Iterator[Pixels]:
        """One for each side, in order. Typst, PDFium and the caller each work on a thread."""
        return _one_ahead(_pages(_one_ahead(self._pdfs(sides))))

    def _pdfs(self, sides: Iterable[Side]) -> Iterator[tuple[list[Side], bytes]]:
        faces = ((each, face_data(self.box, each.piece, each.back)) for each in sides)
        for batch in batches(faces, lambda pair: [pair[1]]):
            pages = [{"face": face, "bleed": side.bleed, "view": side.view} for side, face in batch]
            data = {"pages": pages, "save_ink": self.save_ink}
            made = typeset("raster/pages.typ", data, lang=self.box.lang, game_file=self.game_file)
            self.warnings += made.warnings
            yield [side for side, _ in batch], made.pdf


def _one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Makes each item on another thread, while the one before it is being used."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(lambda: next(items, None))
        while (item := coming.result()) is not None:
            coming = pool.submit(lambda: next(items, None))
            yield item


def _pages(pdfs: Iterable[tuple[list[Side], bytes]]) -> Iterator[Pixels]:
    """PDFium allows one caller at a time, so two of these must never be in progress at once."""
    for sides, pdf in pdfs:
        with closing(pypdfium2.PdfDocument(pdf)) as document:
            for number, side in enumerate(sides):
                with closing(document[number]) as page:
                    yield _drawn(page, side)


def _drawn(page: pypdfium2.PdfPage, side: Side) -> Pixels:
    """`page.render` rounds sizes up, and leaves a pale line along two edges."""
    width, height = side.pixels
    if side.is_clear:
        pixels, format = np.zeros((height, width, 4), np.uint8), raw.FPDFBitmap_BGRA
    else:
        pixels, format = np.full((height, width, 3), 255, np.uint8), raw.FPDFBitmap_BGR
    bitmap = raw.FPDFBitmap_CreateEx(width, height, format, pixels.ctypes.data, pixels.strides[0])
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, raw.FPDF_REVERSE_BYTE_ORDER)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels
