"""Draws a map: its stops and their names, and its routes with a box for each unit of length."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain, pairwise

from ruleengine.export.boards.canvas import FAINT, INK, WHITE, Canvas, Point, ink_on, mixed, upright
from ruleengine.export.boards.cells import counter
from ruleengine.export.boards.printing import Place
from ruleengine.export.model import Size
from ruleengine.scene.boards.routes import name_spots, name_width
from ruleengine.scene.boards.shapes import Shape, bounds_of

_PLAIN = "#d9d5c7"
STOP_RADIUS = 0.27
_CLEAR = 0.33
"""How much of each end of a route is left for the stop there."""
_GAUGE = 0.24
_MOST_BOXES = 12
_SHORTEST_BOX = 2.0
"""In millimetres. A route whose boxes would be shorter has its length as a number."""
_NAME, _NOTE = 0.21, 0.125
_WEB_LETTERS = 0.32
"""The size of letters that `name_width` is for."""
_LEAST_LETTERS = 5.0
"""The millimetres for each unit of `name_width` at which a word can still be read."""
_LONG_NAME = 1.0
_MARGIN = 0.25
_WAYS = [
    (far * math.sin(math.radians(turn)), far * math.cos(math.radians(turn)))
    for far in (1, 1.2, 1.4)
    for turn in sorted(range(0, 360, 15), key=lambda turn: (turn % 180 > 0, turn % 90 > 0))
    if far > 1 or turn % 90 == 0
]
"""Where a name may lie from its stop, the best first."""


class Map:
    """Routes and stops lie as on the web table. Names are placed again, for their size on paper."""

    def __init__(self, shape: Shape, places: Sequence[Place]) -> None:
        self._routes = [place for place in places if place.drawn["role"] == "route"]
        self._stops = [place for place in places if place.drawn["role"] == "stop"]
        self._links, self._labels = shape.frame.get("links", []), [*map(_Label, self._stops)]
        bands = [_Way(route.drawn["line"]).band(0, 1, 0.6 * _GAUGE) for route in self._routes]
        middles = [tuple(stop.drawn["at"]) for stop in self._stops]
        sizes = [(label.width, label.height) for label in self._labels]
        # Each line counts three times, since paper cannot be zoomed to see under a name.
        lines = 3 * [*self._links, *bands]
        self._spots = name_spots(middles, sizes, lines, STOP_RADIUS + 0.06, _WAYS)
        boxes = [*zip(self._spots, sizes, strict=True), *((at, (0.6, 0.6)) for at in middles)]
        corners = [
            (x + way * width / 2, y + way * height / 2)
            for (x, y), (width, height) in boxes
            for way in (-1, 1)
        ]
        self.bounds = bounds_of(chain(corners, *self._links, *bands), _MARGIN)

    def draw(self, canvas: Canvas) -> None:
        for line in self._links:
            canvas.line(line, FAINT, 0.05 * canvas.unit)
        for route in self._routes:
            _route(canvas, route)
        for route in self._routes:
            _label_route(canvas, route)
        for stop in self._stops:
            fill = stop.drawn.get("colour") or WHITE
            canvas.circle(
                stop.drawn["at"], STOP_RADIUS * canvas.unit, fill=fill, stroke=INK, width=0.7
            )
        for stop in self._stops:
            if stop.picture:
                canvas.picture(stop.picture, _ring(stop.drawn["at"], 0.95 * STOP_RADIUS))
        for stop, label, spot in zip(self._stops, self._labels, self._spots, strict=True):
            _stop(canvas, stop)
            label.draw(canvas, spot)


class _Way:
    """A route's line between its two stops."""

    def __init__(self, line: Sequence[Point]) -> None:
        self._line = line
        whole = sum(math.dist(*pair) for pair in pairwise(line))
        self._start = min(_CLEAR, whole / 3)
        self.length = whole - 2 * self._start

    def at(self, share: float) -> tuple[Point, float]:
        """The point so far along it, and the way on in radians."""
        left = self._start + share * self.length
        for one, other in pairwise(self._line):
            if left <= (step := math.dist(one, other)):
                break
            left -= step
        angle = math.atan2(other[1] - one[1], other[0] - one[0])
        return (one[0] + left * math.cos(angle), one[1] + left * math.sin(angle)), angle

    def band(self, start: float, end: float, width: float) -> list[tuple[float, float]]:
        """The outline of a stretch of it."""
        steps = 1 if len(self._line) <= 3 else math.ceil(12 * (end - start))
        middles = [self.at(start + (end - start) * n / steps) for n in range(steps + 1)]
        return [
            (x - side * math.sin(angle) * width / 2, y + side * math.cos(angle) * width / 2)
            for side in (1, -1)
            for (x, y), angle in middles[::side]
        ]


def _boxes(canvas: Canvas, route: Place, way: _Way) -> int:
    length: int = route.drawn.get("length", 0)
    return length if 0 < length <= min(way.length * canvas.unit / _SHORTEST_BOX, _MOST_BOXES) else 0


def _route(canvas: Canvas, route: Place) -> None:
    drawn, way = route.drawn, _Way(route.drawn["line"])
    fill, boxes = drawn.get("colour") or _PLAIN, _boxes(canvas, route, way)
    gap, count = 0.02 / (way.length or 1), boxes or 1
    light = mixed(fill, WHITE, 0.35) if drawn.get("colour") else WHITE
    for box in range(count):
        band = way.band(box / count + gap, (box + 1) / count - gap, _GAUGE if boxes else 0.13)
        canvas.polygon(band, fill=fill, light=light, stroke=INK)
    if drawn["one_way"]:
        tip, angle = way.at(max(0.5, 1 - 0.1 / (way.length or 1)))
        canvas.arrow(tip, math.degrees(angle), 0.2 * canvas.unit)


def _label_route(canvas: Canvas, route: Place) -> None:
    """Its word is printed too, for a grey printer and for those who cannot tell its colour."""
    drawn, way, unit = route.drawn, _Way(route.drawn["line"]), canvas.unit
    boxes, notes = _boxes(canvas, route, way), list(route.notes)
    number = route.number
    if "length" in drawn and not boxes:
        notes.insert(0, route.length_means)
    if title := drawn.get("title"):
        needed, whole = _LEAST_LETTERS * name_width(title), way.length * unit - 1
        is_boxed = boxes > 2 * bool(number) and whole / boxes - 1 > needed
        if is_boxed or (boxes and whole > needed and not number):
            box = (0 if number else boxes // 2) + 0.5
            at, angle = way.at(box / boxes if is_boxed else 0.5)
            room = Size(whole / boxes - 1 if is_boxed else whole, 0.85 * _GAUGE * unit)
            ink = ink_on(drawn.get("colour"))
            canvas.text(title, at, 0.11 * unit, room, ink, bold=False, angle=upright(angle))
        else:
            notes.insert(0, title)
    middle, angle = way.at(0.5)
    if number:
        counter(canvas, middle, number, 0.17 * unit)
    if notes:
        turn, room = upright(angle), Size(max(way.length, 0.8) * unit, 0.3 * unit)
        aside, down = 0.33 * unit * bool(number or boxes), math.radians(turn + 90)
        at = canvas.moved(middle, aside * math.cos(down), aside * math.sin(down))
        canvas.text(" · ".join(notes), at, 0.12 * unit, room, bold=False, backed=True, angle=turn)


def _ring(at: Point, radius: float) -> list[Point]:
    turns = (math.radians(turn) for turn in range(0, 360, 10))
    return [(at[0] + radius * math.cos(turn), at[1] + radius * math.sin(turn)) for turn in turns]


def _stop(canvas: Canvas, stop: Place) -> None:
    drawn, radius = stop.drawn, STOP_RADIUS * canvas.unit
    fill = drawn.get("colour") or WHITE
    if stop.number:
        room, ink = Size(1.6 * radius, 1.2 * radius), INK if stop.picture else ink_on(fill)
        canvas.text(stop.number, drawn["at"], radius, room, ink, backed=bool(stop.picture))
    elif drawn.get("symbols") and not stop.picture:
        canvas.symbol(drawn["symbols"][0], drawn["at"], 1.25 * radius, ink_on(fill))


class _Label:
    """A stop's name, on two lines if it is long, and under that its notes. Sizes are in units."""

    def __init__(self, stop: Place) -> None:
        drawn = stop.drawn
        # With a symbol, the key says what its colour means.
        title = (
            "" if drawn.get("symbols") and not (stop.number or stop.picture) else stop.title_means
        )
        self._name, self._notes = drawn["name"], "\n".join(filter(None, [title, *stop.notes]))
        name = _NAME / _WEB_LETTERS * name_width(self._name)
        notes = [_NOTE / _WEB_LETTERS * name_width(line) for line in self._notes.splitlines()]
        longest = max(map(name_width, self._name.split()), default=0) * _NAME / _WEB_LETTERS
        narrowest = name if name < _LONG_NAME else max(longest, 0.6 * name)
        self.width = min(max(narrowest, *(min(note, 1.6) for note in notes), 0.3), 2.4)
        self._name_height = 1.12 * _NAME * min(math.ceil(name / self.width), 3)
        lines = sum(math.ceil(note / self.width) for note in notes)
        self.height = self._name_height + 1.12 * _NOTE * min(lines, 6)

    def draw(self, canvas: Canvas, at: Point) -> None:
        unit, top, rest = canvas.unit, at[1] - self.height / 2, self.height - self._name_height
        middle = at[0], top + self._name_height / 2
        room = Size(self.width * unit, self._name_height * unit)
        canvas.text(self._name, middle, min(_NAME * unit, 8), room, backed=True)
        if self._notes:
            middle, room = (at[0], top + self.height - rest / 2), Size(room.width, rest * unit)
            canvas.text(self._notes, middle, min(_NOTE * unit, 4), room, bold=False, backed=True)
