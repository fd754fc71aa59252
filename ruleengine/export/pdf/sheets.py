"""Decides what is printed on each sheet that is cut up, and on its back."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ruleengine.diagnostics import UsageError
from ruleengine.export.model import Board, Component, Inventory, Size
from ruleengine.export.parts import PART_OF_FORM, PARTS
from ruleengine.export.pdf.imposition import (
    Batch,
    Sheet,
    impose,
    per_sheet,
    printable,
    reverse_side,
)
from ruleengine.export.sizes import size_in_words
from ruleengine.export.typesetting import face_data
from ruleengine.i18n import msg

MOST_PIECES = 5000
_PACKING_ORDER = ("cards", "tiles", "boards", "aids", "tokens")
"""Small things come last, to fill the room that large ones leave."""

Data = dict[str, Any]


@dataclass(frozen=True, slots=True)
class PrintSettings:
    paper: Size
    parts: Collection[str] = tuple(PARTS)
    bleed: float = 0
    save_ink: bool = False
    backs: bool = True
    lang: str | None = None
    """Of the instructions, if it is not that of the game's own texts."""


@dataclass(frozen=True, slots=True)
class Cutout:
    """Identical things to cut out."""

    part: str
    of: Component | Board | None
    """`None` for the player aid."""
    size: Size
    copies: int
    front: Data | None
    back: Data | None = None
    bleed: float = 0

    @property
    def is_hexagon(self) -> bool:
        return isinstance(self.of, Component) and self.of.outline == "hexagon"


def is_two_sided(box: Inventory, settings: PrintSettings) -> bool:
    return settings.backs and any(map(_needs_its_back, box.components))


def _needs_its_back(piece: Component) -> bool:
    """A counter has nothing to hide, and nor has a man whose back repeats its name."""
    hides = piece.kind != "" and piece.back.get("label") != piece.front.get("label")
    return bool(piece.back) and (piece.form == "card" or hides or piece.has_two_fronts)


def fits_a_sheet(size: Size, paper: Size, bleed: float = 0) -> bool:
    return per_sheet(Batch(size, (), bleed=bleed), paper) > 0


def check_pieces(box: Inventory, settings: PrintSettings) -> None:
    """Raises `UsageError` if there are too many, or if one is larger than the paper."""
    count = sum(each.copies for each in box.components) + sum(each.copies for each in box.boards)
    if count > MOST_PIECES:
        raise UsageError(
            msg(
                "this would print {count:,} pieces, and one file holds at most {most:,}. "
                "Print one part at a time with --only, or give the game fewer copies.",
                count=count,
                most=MOST_PIECES,
            )
        )
    for piece in box.components:
        if not fits_a_sheet(piece.size, settings.paper, settings.bleed):
            bleed = 2 * settings.bleed
            raise UsageError(
                msg(
                    "`{name}` needs {size} mm, and a page has room for {room} mm. "
                    "Choose a smaller size, or less bleed.",
                    name=piece.name,
                    size=size_in_words(Size(piece.size.width + bleed, piece.size.height + bleed)),
                    room=size_in_words(printable(settings.paper)),
                )
            )


def cutouts(box: Inventory, settings: PrintSettings) -> Iterator[Cutout]:
    """The components, and the boards that fit on one sheet.

    On one-sided sheets, a piece with two fronts is printed as two, to be glued together.
    """
    two_sided, bleed = is_two_sided(box, settings), settings.bleed
    for piece in box.components:
        part, size, copies = PART_OF_FORM[piece.form], piece.size, piece.copies
        back = face_data(box, piece, back=True) if piece.back else None
        yield Cutout(
            part, piece, size, copies, face_data(box, piece), back if two_sided else None, bleed
        )
        if not two_sided and piece.has_two_fronts:
            yield Cutout(part, piece, size, copies, back, None, bleed)
    for board in box.boards:
        if fits_a_sheet(board.size, settings.paper):
            yield Cutout("boards", board, board.size, board.copies, face_data(box, board))


def laid_out(cut: Sequence[Cutout], paper: Size) -> list[Sheet]:
    """On these sheets, a piece is an index into `cut`."""
    alike: dict[tuple[str, Size, bool, float], list[int]] = {}
    for index, each in enumerate(cut):
        key = each.part, each.size, each.is_hexagon, each.bleed
        alike.setdefault(key, []).extend([index] * each.copies)
    order = sorted(alike, key=lambda key: (_PACKING_ORDER.index(key[0]), -key[1].height))
    return impose([Batch(key[1], alike[key], key[2], key[3]) for key in order], paper)


def sides(sheet: Sheet, cut: Sequence[Cutout], paper: Size) -> Data:
    """The sheet as `sheets.typ` draws it."""
    behind = [each for each in reverse_side(sheet, paper).pieces if cut[each.piece].back]
    return {
        "front": sheet.pieces,
        "back": behind,
        "marks": sheet.marks,
        "partings": sheet.partings,
        "used": sheet.used,
    }
