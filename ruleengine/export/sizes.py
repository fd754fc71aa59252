"""The usual sizes of cards and of paper, and lengths as people type them."""

from __future__ import annotations

import re
import unicodedata

from ruleengine.export.model import Size

PAPERS = {"a4": Size(210, 297), "letter": Size(215.9, 279.4)}
CARD_SIZES = {
    "poker": Size(63, 88),
    "bridge": Size(57, 88),
    "euro": Size(59, 92),
    "mini": Size(44, 63),
    "tarot": Size(70, 120),
    "square": Size(70, 70),
    "jumbo": Size(89, 127),
}
SHORTEST_SIDE, LONGEST_SIDE = 20, 300
"""Of a card, in millimetres."""

_LENGTH = r"\s*([0-9]{1,4}(?:[.,][0-9]+)?)\s*(?:mm|毫米)?\s*"


def read_length(text: str) -> float | None:
    """Millimetres, as in `3` or `2.5mm`."""
    found = re.fullmatch(_LENGTH, unicodedata.normalize("NFKC", text).lower())
    return float(found[1].replace(",", ".")) if found else None


def read_size(text: str) -> Size | None:
    """A name in `CARD_SIZES`, or a width and a height, as in `63x88`."""
    words = unicodedata.normalize("NFKC", text).strip().lower()
    if words in CARD_SIZES:
        return CARD_SIZES[words]
    match [read_length(side) for side in re.split("[x×*]", words)]:
        case [float(width), float(height)]:
            return Size(width, height)
    return None


def size_in_words(size: Size) -> str:
    """Without the unit, which belongs to the sentence."""
    return f"{round(size.width, 1):g} × {round(size.height, 1):g}"
