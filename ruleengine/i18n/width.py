"""Measures and wraps text for a terminal, where a Chinese character takes two columns."""

from __future__ import annotations

import re
import unicodedata

_WIDE = "\u2e80-\ua4cf\uf900-\ufaff\uff00-\uff60"
_OPENING, _CLOSING = "（「『《“‘", "，。、；：！？）」』》”’…"
_UNBREAKABLE = rf" *[{_OPENING}]*(?:[{_WIDE}]|[^ {_WIDE}]+)[{_CLOSING}]*"
"""A word or one wide character, with the spaces before it and the punctuation that clings to it."""


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(char) else 2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
    )


def wrap(text: str, width: int) -> list[str]:
    """Lines of at most `width` columns, broken at spaces or beside wide characters.

    No line starts with closing punctuation. A word that is longer than a line is cut.
    """
    lines: list[str] = []
    words = re.findall(_UNBREAKABLE, " ".join(text.split()))
    for piece in (word[at : at + width] for word in words for at in range(0, len(word), width)):
        if lines and display_width(lines[-1] + piece) <= width:
            lines[-1] += piece
        else:
            lines.append(piece.lstrip())
    return lines
