"""The key under a board, which says what its numbers and colours mean."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine.export.boards.canvas import INK, WHITE, Canvas, ink_on
from ruleengine.export.boards.printing import Place
from ruleengine.export.model import Size
from ruleengine.scene.boards.routes import name_width

_LINE = 7.0
_DISC = 2.5
_TEXT = 3.2
_MARGIN = 4.0


class Entry(NamedTuple):
    label: str
    colour: str = WHITE
    symbol: str = ""


class Key:
    def __init__(self, places: Sequence[Place], heading: str) -> None:
        """`heading` tells the board from the game's others, if it has any."""
        entries = [Entry(heading)] if heading else []
        for place in places:
            drawn = place.drawn
            if place.number and drawn["role"] in ("cell", "stop", "route"):
                entries.append(Entry(place.number_means, symbol="#"))
            if drawn["role"] == "stop" and place.title_means and drawn.get("symbols"):
                entries.append(Entry(place.title_means, drawn["colour"], drawn["symbols"][0]))
        self._entries = list(dict.fromkeys(entries))

    def height(self, width: float) -> float:
        spots = self._spots(width)
        return spots[-1][1] + _LINE if spots else 0

    def draw(self, canvas: Canvas, corner: Sequence[float], width: float) -> None:
        """`corner` is its top left, in the canvas's units."""
        for entry, (left, top, room) in zip(self._entries, self._spots(width), strict=True):
            at = canvas.moved(corner, left + _DISC, top + _DISC + 0.5)
            if entry.symbol:
                canvas.circle(at, _DISC, fill=entry.colour, stroke=INK)
                canvas.symbol(entry.symbol, at, 1.3 * _DISC, ink_on(entry.colour))
            middle = canvas.moved(at, _DISC + 1 + room / 2, 0)
            canvas.text(entry.label, middle, _TEXT, Size(room, _LINE - 1), bold=not entry.symbol)

    def _spots(self, width: float) -> list[tuple[float, float, float]]:
        """For each entry its left, its top, and the room for its label."""
        spots, left, top = [], _MARGIN, 0.0
        for entry in self._entries:
            room = min(2.9 * _TEXT * name_width(entry.label) + 1, width - 2 * _MARGIN - 3 * _DISC)
            if left > _MARGIN and left + 3 * _DISC + room > width - _MARGIN:
                left, top = _MARGIN, top + _LINE
            spots.append((left, top, room))
            left += 3 * _DISC + room + _MARGIN
        return spots
