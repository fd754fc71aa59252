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

_INCH = 25.4
_NUMBER = r"\s*([0-9]{1,4}(?:[.,][0-9]+)?|\.[0-9]+)\s*"
_UNIT = r'(mm|毫米|inches|inch|in|"|英寸)?\s*'


def read_length(text: str) -> float | None:
    """As in `3`, `2.5mm` or `0.125in`."""
    found = re.fullmatch(_NUMBER + _UNIT, _folded(text))
    return _millimetres(found[1], found[2]) if found else None


def read_sides(text: str) -> tuple[float, float] | None:
    """A name in `CARD_SIZES`, or a width and a height, as in `63x88` or `2.5x3.5in`."""
    words = _folded(text)
    if words in CARD_SIZES:
        return CARD_SIZES[words]
    if not (found := re.fullmatch(f"{_NUMBER}{_UNIT}[x×*]{_NUMBER}{_UNIT}", words)):
        return None
    width, first_unit, height, last_unit = found.groups()
    return (
        _millimetres(width, first_unit or last_unit),
        _millimetres(height, last_unit or first_unit),
    )


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _millimetres(number: str, unit: str | None) -> float:
    length = float(number.replace(",", "."))
    return length if unit in (None, "mm", "毫米") else round(length * _INCH, 3)
