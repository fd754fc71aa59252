"""Typesets the print-and-play file in several runs, if it has too many faces for one.

The first run makes every page, but leaves most sheets blank. Each further run draws a batch of
those, and PDFium puts them in place of the blanks.
"""

from __future__ import annotations

import ctypes
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

import pypdfium2

from ruleengine.export.pdf.sheets import Data
from ruleengine.export.typesetting import Typeset, batches, typeset

_TRAILER_BYTES = 200
_BLANK: Data = {"front": [], "back": [], "marks": [], "partings": []}


def typeset_document(data: Data, lang: str, game_file: Path | None, file: IO[bytes]) -> Typeset:
    """Writes the whole PDF to `file`, and gives the first run, with the warnings of all.

    `data` is that of `document.typ`.
    """
    run = partial(typeset, lang=lang, game_file=game_file)
    sheets = data["sheets"]
    later = list(batches(_replaceable(data), partial(_faces, data)))
    if len(later) <= 1:
        file.write((made := run("pdf/document.typ", data)).pdf)
        return made
    blank = {number for batch in later for number in batch}
    first = [sheet | _BLANK if at in blank else sheet for at, sheet in enumerate(sheets)]
    made = run("pdf/document.typ", _with_sheets(data, first))
    sides, warnings = 2 if data["two_sided"] else 1, list(made.warnings)
    shared: Data = {**data, "cover": None, "book": [], "manifest": None}
    with closing(pypdfium2.PdfDocument(made.pdf)) as document:
        start = len(document) - sides * len(sheets)
        for batch in later:
            numbered = [{**sheets[at], "page": start + sides * at + 1} for at in batch]
            more = run("pdf/later_sheets.typ", _with_sheets(shared, numbered))
            warnings += more.warnings
            pages = [start + sides * at + side for at in batch for side in range(sides)]
            _replace_pages(document, pages, more.pdf)
        document.save(file)
    _settle_id(file, made.pdf)
    return replace(made, warnings=warnings)


def _replaceable(data: Data) -> Iterator[int]:
    """The sheets of pieces that no link or bookmark leads to or from, by their numbers."""
    linked = {row["first"] for row in data["cover"]["rows"]} if data["cover"] else set()
    seen: set[str] = set()
    for number, sheet in enumerate(data["sheets"]):
        parts = set(sheet["parts"])
        if "front" in sheet and number not in linked and parts <= seen and "aids" not in parts:
            yield number
        seen |= parts


def _faces(data: Data, number: int) -> Iterator[Data]:
    for side in ("front", "back"):
        yield from (data["cutouts"][each.piece][side] for each in data["sheets"][number][side])


def _with_sheets(data: Data, sheets: Sequence[Data]) -> Data:
    """Typst is not given the faces, and so the pictures, that these sheets do not show."""
    shown = {each.piece for sheet in sheets for each in sheet.get("front", ())}
    cutouts = [each if at in shown else None for at, each in enumerate(data["cutouts"])]
    return {**data, "sheets": sheets, "cutouts": cutouts}


def _settle_id(file: IO[bytes], seed: bytes) -> None:
    """PDFium ends the trailer with a random id, but equal exports must be equal files."""
    start = file.seek(-_TRAILER_BYTES, os.SEEK_END)
    if found := re.search(rb"<([0-9A-F]{32})>\]", file.read()):
        file.seek(start + found.start(1))
        file.write(hashlib.sha256(seed).hexdigest()[:32].encode())


def _replace_pages(document: pypdfium2.PdfDocument, pages: Sequence[int], pdf: bytes) -> None:
    """Pages that are imported together go on sharing their fonts and pictures."""
    end = len(document)
    with closing(pypdfium2.PdfDocument(pdf)) as source:
        document.import_pages(source)
    for page in pages:
        pypdfium2.raw.FPDF_MovePages(document, (ctypes.c_int * 1)(end), 1, page)
        document.del_page(page + 1)
