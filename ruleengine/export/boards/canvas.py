"""A flat drawing as plain data, which `typesetting/drawing.typ` prints.

A canvas is drawn on in a board's own units, with y downwards. Its marks are kept in millimetres,
and each has the `box` that it covers, so that a page needs only the marks that show on it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

from ruleengine.export.model import Face, Size

Data = dict[str, Any]
Point = Sequence[float]

INK = "#1d1d22"
FAINT = "#6b6353"
WHITE = "#ffffff"
_LIGHT_INK = 0.22
"""The share of a colour that is left when ink is saved."""


def mixed(colour: str, other: str, share: float) -> str:
    """`share` of the first colour, and the rest of the other."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(one * share + two * (1 - share)) for one, two in pairs).hex()


def paled(colour: str) -> str:
    return mixed(colour, WHITE, _LIGHT_INK)


def ink_on(colour: str | None) -> str:
    """Black or white, whichever can be read on the colour."""
    red, green, blue = ((part / 255) ** 2.2 for part in bytes.fromhex((colour or WHITE)[1:]))
    return INK if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2 else WHITE


def upright(angle: float) -> float:
    """The degrees for text along a line at these radians, so that it is not upside down."""
    return (math.degrees(angle) + 90) % 180 - 90


def rectangle(left: float, top: float, width: float, height: float) -> list[Point]:
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


class Canvas:
    """`origin` is the point at the top left, and `scale` the millimetres in a unit each way.

    Points are in units. Widths, radii and the sizes of text are in millimetres.
    """

    def __init__(self, origin: Point, scale: Size) -> None:
        self._origin, self.scale = origin, scale
        self.unit = min(scale.width, scale.height)
        self._marks: list[Data] = []

    def point(self, at: Point) -> tuple[float, float]:
        """In millimetres from the top left."""
        x, y = at[0] - self._origin[0], at[1] - self._origin[1]
        return round(x * self.scale.width, 2), round(y * self.scale.height, 2)

    def moved(self, at: Point, right: float, down: float) -> tuple[float, float]:
        """The point so many millimetres from another."""
        return at[0] + right / self.scale.width, at[1] + down / self.scale.height

    def polygon(self, points: Iterable[Point], **paint: Any) -> None:
        corners = [self.point(point) for point in points]
        self.path(_joined(corners) + "z", corners, **paint)

    def line(self, points: Iterable[Point], colour: str, width: float, **paint: Any) -> None:
        corners = [self.point(point) for point in points]
        self.path(_joined(corners), corners, stroke=colour, width=width, **paint)

    def circle(self, at: Point, radius: float, **paint: Any) -> None:
        (x, y), r = self.point(at), round(radius, 2)
        path = f"M{x - r:.2f},{y}a{r},{r} 0 1 1 {2 * r},0a{r},{r} 0 1 1 {-2 * r},0z"
        self.path(path, [(x - r, y - r), (x + r, y + r)], **paint)

    def arrow(self, at: Point, angle: float, size: float) -> None:
        """A triangle that points so many degrees clockwise from the right."""
        turns = (math.radians(angle + turn) for turn in (0, 125, -125))
        tips = [self.moved(at, size * math.cos(turn), size * math.sin(turn)) for turn in turns]
        self.polygon(tips, fill=INK, light=INK, stroke=WHITE)

    def path(
        self,
        path: str,
        extremes: Sequence[Point],
        fill: str | None = None,
        light: str | None = None,
        stroke: str | None = None,
        width: float = 0.3,
        light_stroke: str | None = None,
        is_blunt: bool = False,
    ) -> None:
        """An SVG path in millimetres. The `light` colours stand in when ink is saved."""
        xs, ys = zip(*extremes, strict=True)
        self._add(
            (min(xs) - width, min(ys) - width, max(xs) + width, max(ys) + width),
            path=path,
            fill=[fill or "none", light or (paled(fill) if fill else "none")],
            stroke=[stroke or "none", light_stroke or stroke or "none"],
            width=round(width, 2),
            cap="butt" if is_blunt else "round",
        )

    def text(
        self,
        text: str,
        at: Point,
        size: float,
        room: Size,
        colour: str = INK,
        *,
        bold: bool = True,
        backed: bool = False,
        angle: float = 0,
    ) -> None:
        """Centred on a point. It wraps and shrinks to fit. `backed` puts white behind it."""
        x, y = self.point(at)
        across, down = room.width / 2, room.height / 2
        if angle:
            across = down = math.hypot(across, down)
        self._add(
            (x - across, y - down, x + across, y + down),
            text=text,
            at=[x, y],
            size=round(size, 2),
            room=[round(room.width, 2), round(room.height, 2)],
            colour=[colour, INK if colour == WHITE else colour],
            bold=bold,
            backed=backed,
            angle=round(angle, 1),
        )

    def picture(self, digest: str, outline: Iterable[Point], is_stretched: bool = False) -> None:
        """It fills the outline, and is cropped unless it is stretched. Saving ink leaves it out."""
        corners = [self.point(point) for point in outline]
        xs, ys = zip(*corners, strict=True)
        box = min(xs), min(ys), max(xs), max(ys)
        self._add(box, picture=digest, corners=corners, fit="stretch" if is_stretched else "cover")

    def symbol(self, name: str, at: Point, size: float, colour: str = INK) -> None:
        """A built-in picture, or one or two characters."""
        (x, y), half = self.point(at), size / 2
        self._add(
            (x - half, y - half, x + half, y + half),
            symbol=name,
            at=[x, y],
            size=round(size, 2),
            colour=[colour, INK if colour == WHITE else colour],
        )

    def _add(self, box: Iterable[float], **mark: Any) -> None:
        self._marks.append({**mark, "box": [round(side, 2) for side in box]})

    def face(self, size: Size) -> Face:
        return {"drawing": {"width": size.width, "height": size.height, "marks": self._marks}}


def cropped(face: Face, left: float, top: float, size: Size) -> Face:
    """With only the marks that reach into that part of it. They keep their places."""
    right, bottom = left + size.width, top + size.height
    marks = [
        mark
        for mark in face["drawing"]["marks"]
        if (box := mark["box"])[0] < right and box[2] > left and box[1] < bottom and box[3] > top
    ]
    return {**face, "drawing": {**face["drawing"], "marks": marks}}


def _joined(points: Sequence[Point]) -> str:
    return "M" + "L".join(f"{x},{y}" for x, y in points)
