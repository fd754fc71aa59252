"""The sizes of paper, and sizes in words."""

from __future__ import annotations

from ruleengine.export.model import Size

PAPERS = {"a4": Size(210, 297), "letter": Size(215.9, 279.4)}


def size_in_words(size: Size) -> str:
    """Without the unit, which belongs to the sentence."""
    return f"{round(size.width, 1):g} × {round(size.height, 1):g}"
