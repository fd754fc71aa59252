"""The usual sizes of cards, and lengths as people type them. All are in millimetres."""

from __future__ import annotations

import re
import unicodedata

CARD_SIZES = {
    "poker": (63, 88),
    "bridge": (57, 88),
    "euro": (59, 92),
    "mini": (44, 63),
    "tarot": (70, 120),
    "square": (70, 70),
    "jumbo": (89, 127),
}

_LENGTH = r"\s*([0-9]{1,4}(?:[.,][0-9]+)?)\s*(?:mm|毫米)?\s*"


def read_length(text: str) -> float | None:
    """As in `3` or `2.5mm`."""
    found = re.fullmatch(_LENGTH, unicodedata.normalize("NFKC", text).lower())
    return float(found[1].replace(",", ".")) if found else None


def read_sides(text: str) -> tuple[float, float] | None:
    """A name in `CARD_SIZES`, or a width and a height, as in `63x88`."""
    words = unicodedata.normalize("NFKC", text).strip().lower()
    if words in CARD_SIZES:
        return CARD_SIZES[words]
    match [read_length(side) for side in re.split("[x×*]", words)]:
        case [float(width), float(height)]:
            return width, height
    return None
