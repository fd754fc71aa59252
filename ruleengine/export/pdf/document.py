"""Puts the print-and-play file together: the first page, the rulebook, and the sheets to cut."""

from __future__ import annotations

import math
import mmap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ruleengine.diagnostics import Diagnostic, Place, UsageError
from ruleengine.export.manifest import ATTACHMENT
from ruleengine.export.model import Inventory, Size
from ruleengine.export.parts import PARTS
from ruleengine.export.pdf.batching import typeset_document
from ruleengine.export.pdf.book import book_data
from ruleengine.export.pdf.cover import Holding, cover, how_to_print
from ruleengine.export.pdf.imposition import MARGIN, printable
from ruleengine.export.pdf.large_boards import board_sheets
from ruleengine.export.pdf.sheets import (
    Cutout,
    Data,
    PrintSettings,
    check_pieces,
    cutouts,
    fits_a_sheet,
    is_two_sided,
    laid_out,
    sides,
)
from ruleengine.export.typesetting import typeset
from ruleengine.i18n import Message, joined, msg, problem, speaking
from ruleengine.rulebook.model import AID, Book, Section

_KEYWORD = "ruleengine print-and-play"
"""In the file's properties, where `is_export` looks for it."""
_AID_WIDTHS = 96, 190


@dataclass(frozen=True, slots=True)
class PrintAndPlay:
    pages: int
    two_sided: bool
    parts: dict[str, tuple[int, int]]
    """The first and the last page of each part. Parts may share a page."""
    aids: int
    advice: Message
    warnings: list[Diagnostic]

    @property
    def sheets(self) -> int:
        return math.ceil(self.pages / 2) if self.two_sided else self.pages


def is_export(path: Path) -> bool:
    """Whether a file that is not empty was made by `print_and_play`, and not added to since.

    A viewer saves notes by appending to a PDF, after the first of its end markers.
    """
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        is_ours = content[:5] == b"%PDF-" and content.rfind(f"({_KEYWORD})".encode()) >= 0
        return is_ours and content.find(b"\n%%EOF") == content.rfind(b"\n%%EOF")


def print_and_play(
    box: Inventory, book: Book, settings: PrintSettings, game_file: Path | None, file: IO[bytes]
) -> PrintAndPlay:
    """Writes all that is in `box`, and those of the other parts that `settings` asks for.

    Raises `UsageError` if it does not fit, and `DefinitionError` if a font is missing.
    """
    check_pieces(box, settings)
    two_sided = is_two_sided(box, settings)
    aid_sections = book.with_inner(AID) if "aids" in settings.parts else []
    aid = _aid(box, aid_sections, settings, game_file) if aid_sections else None
    sections = list(book.sections) if "rules" in settings.parts else aid_sections
    if aid:
        sections = [section for section in sections if section not in aid_sections]
    cut = [*cutouts(box, settings), *([aid] if aid else [])]
    with speaking(settings.lang or box.lang):
        sheets, held = _sheets(box, cut, settings)
        if not (sheets or sections or "contents" in settings.parts):
            raise UsageError(msg("there is nothing to print: the game has none of those parts"))
        data = {
            **_shared(box, aid_sections, settings),
            "keyword": _KEYWORD,
            "manifest": {"name": ATTACHMENT, "text": box.manifest},
            "margin": MARGIN,
            "two_sided": two_sided,
            "parts": {part: str(name) for part, name in PARTS.items()},
            "blank": str(msg("This side is left blank for two-sided printing.")),
            "cover": cover(box, book, held, aid, settings, two_sided)
            if "contents" in settings.parts
            else None,
            "book": book_data(box, sections),
            "cutouts": [
                {"front": each.front, "back": each.back, "bleed": each.bleed, "size": each.size}
                for each in cut
            ],
            "sheets": sheets,
        }
    made = typeset_document(data, box.lang, game_file, file)
    spans: dict[str, tuple[int, int]] = {}
    for mark in (each for each in made.found if each["kind"] == "page"):
        for part in mark["parts"]:
            spans[part] = spans.get(part, (mark["page"],))[0], mark["page"]
    pages = max(each["page"] for each in made.found if each["kind"] == "page")
    warnings = [*made.warnings, *([_long_aid(game_file)] if aid_sections and not aid else [])]
    advice = how_to_print(settings, two_sided)
    aids = aid.copies if aid else 0
    return PrintAndPlay(pages, two_sided, spans, aids, advice, warnings)


def _shared(box: Inventory, aid: Sequence[Section], settings: PrintSettings) -> Data:
    return {
        "title": box.title,
        "paper": settings.paper,
        "save_ink": settings.save_ink,
        "aid": book_data(box, aid),
    }


def _aid(
    box: Inventory, sections: Sequence[Section], settings: PrintSettings, game_file: Path | None
) -> Cutout | None:
    """Half as wide as the page if it can be, and as high as its text. `None` if it fits no page."""
    data = {**_shared(box, sections, settings), "widths": _AID_WIDTHS}
    measured = typeset("pdf/aid_sizes.typ", data, lang=box.lang, game_file=game_file)
    for size in (each for each in measured.found if each["kind"] == "size"):
        if (height := math.ceil(size["height"])) <= printable(settings.paper).height:
            return Cutout("aids", None, Size(size["width"], height), box.players, None)
    return None


def _long_aid(game_file: Path | None) -> Diagnostic:
    message = problem(
        "aid-too-long",
        "the player aid is longer than a page, so it is printed only once, as part of the rulebook",
    )
    hint = msg("shorten it to get a copy for each player")
    return Diagnostic(Place(str(game_file or "")), message, hint, "warning")


def _sheets(
    box: Inventory, cut: Sequence[Cutout], settings: PrintSettings
) -> tuple[list[Data], list[Holding]]:
    sheets: list[Data] = []
    held: list[Holding] = []
    for sheet in laid_out(cut, settings.paper):
        on_it = [cut[index] for index in dict.fromkeys(each.piece for each in sheet.pieces)]
        held += [(each.of, len(sheets)) for each in on_it]
        parts = list(dict.fromkeys(each.part for each in on_it))
        sheets.append({**sides(sheet, cut, settings.paper), "parts": parts})
    large = [board for board in box.boards if not fits_a_sheet(board.size, settings.paper)]
    for board, part in board_sheets(box, large, settings.paper):
        held.append((board, len(sheets)))
        sheets.append({"board": part, "back": [], "parts": ["boards"]})
    return list(_captioned(sheets, box.title)), held


def _captioned(sheets: Sequence[Data], title: str) -> Iterator[Data]:
    for number, sheet in enumerate(sheets, 1):
        caption = msg(
            "{parts} · sheet {number} of {count} · print at 100% · {title}",
            parts=joined(PARTS[part] for part in sheet["parts"]),
            number=number,
            count=len(sheets),
            title=title,
        )
        yield {**sheet, "caption": str(caption)}
