"""Draws squares, hexes and tracks, with their edges and corners."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import pairwise

from ruleengine.export.boards.canvas import (
    FAINT,
    INK,
    WHITE,
    Canvas,
    Data,
    Point,
    ink_on,
    mixed,
    paled,
    rectangle,
)
from ruleengine.export.boards.printing import Place
from ruleengine.export.model import Size
from ruleengine.scene.boards.shapes import Shape, bounds_of

_PLAIN = "#f7efd9"
_DARK = {"checkered": "#c9a277", "points": "#c9705f"}
_LIGHT_DARK = "#dddddd"
_POINT = "#e6cf9f"
_RIM, _SIGN = 0.3, 0.19
_MARGIN, _GUTTER = 4.0, 7.0
"""In millimetres: round the board, and for its coordinates."""


def draw_cells(
    canvas: Canvas,
    shape: Shape,
    places: Sequence[Place],
    form: str,
    colour: str | None,
    picture: str | None,
) -> None:
    """`form` is the shape's, or `discs`. `colour` is that of plain places, or of the dark ones."""
    unit, frame = canvas.unit, shape.frame
    cells = [place for place in places if place.drawn["role"] == "cell"]
    between = [place for place in places if place.drawn["role"] != "cell"]
    for rim in frame["rims"]:
        for line in rim["lines"]:
            canvas.line(line, INK, _RIM * unit + 0.5, light_stroke=rim["colour"])
        for line in rim["lines"]:
            canvas.line(line, rim["colour"], _RIM * unit, light_stroke=paled(rim["colour"]))
    fills = [_ground(canvas, cell, form, colour) for cell in cells]
    _pictures(canvas, cells, picture)
    if form == "track":
        _walls(canvas, cells, frame["arrows"])
    for arrow in frame["arrows"]:
        canvas.arrow(arrow["at"], arrow["angle"], min(0.08 * unit, 2.5))
    for place in between:
        _between(canvas, place)
    if form != "points":
        for cell, fill in zip(cells, fills, strict=True):
            is_hex = len(cell.drawn["outline"]) > 4
            across, down = (0.76, 0.72) if is_hex else (0.8, 0.82) if between else (0.84, 0.88)
            room = Size(across * canvas.scale.width, down * canvas.scale.height)
            inscribe(canvas, cell, room, None if picture or cell.picture else fill)
    for place in between:
        _sign(canvas, place)
    left, top, width, height = _extent(shape, places) if frame["labels"] else (0, 0, 0, 0)
    across, down = (_GUTTER / 2 / side for side in (canvas.scale.width, canvas.scale.height))
    for label in frame["labels"]:
        x = min(max(label["at"][0], left - across), left + width + across)
        y = min(max(label["at"][1], top - down), top + height + down)
        canvas.text(label["text"], (x, y), 4.5, Size(*[min(_GUTTER, unit)] * 2), FAINT)


def cell_bounds(shape: Shape, places: Sequence[Place]) -> Callable[[Size], Sequence[float]]:
    """Gives the board's bounds at a scale. Its margins are as wide however large its places are."""
    left, top, width, height = _extent(shape, places)
    spots = [label["at"] for label in shape.frame["labels"]]
    has_labels = (
        any(x < left for x, _ in spots),
        any(y < top for _, y in spots),
        any(y > top + height for _, y in spots),
    )
    before, above, below = (_GUTTER + 1 if has else _MARGIN for has in has_labels)
    return lambda scale: (
        left - before / scale.width,
        top - above / scale.height,
        width + (before + _MARGIN) / scale.width,
        height + (above + below) / scale.height,
    )


def _extent(shape: Shape, places: Sequence[Place]) -> list[float]:
    """Round all that is drawn, but for the coordinates."""
    points = [point for place in places for point in place.drawn.get("outline", ())]
    reaches = [(place.drawn["sign"], _SIGN) for place in places if place.drawn.get("sign")]
    reaches += [(at, _RIM / 2) for rim in shape.frame["rims"] for at, _ in rim["lines"]]
    points += [(x + way * far, y + way * far) for (x, y), far in reaches for way in (-1, 1)]
    return bounds_of(iter(points), 0)


def _ground(canvas: Canvas, cell: Place, form: str, colour: str | None) -> str:
    """Gives the colour that it filled the cell with."""
    drawn, own = cell.drawn, cell.drawn.get("colour")
    if form in _DARK and drawn.get("dark"):
        fill, light = colour or _DARK[form], _LIGHT_DARK
    else:
        plain = _POINT if form == "points" else _PLAIN
        fill, light = plain if form in _DARK else colour or plain, WHITE
    fill, light = (own, paled(own)) if own else (fill, light)
    if form == "discs":
        canvas.polygon(drawn["outline"], fill=colour or "#a9c4ea", light=WHITE, stroke=FAINT)
        canvas.circle(drawn["at"], 0.44 * canvas.unit, fill=own or WHITE, stroke=INK)
        return own or WHITE
    canvas.polygon(drawn["outline"], fill=fill, light=light, stroke=INK, width=0.35)
    return fill


def _pictures(canvas: Canvas, cells: Sequence[Place], picture: str | None) -> None:
    """The board's own, and each cell's. The lines between the cells are drawn again over them."""
    if picture:
        corners = (corner for cell in cells for corner in cell.drawn["outline"])
        canvas.picture(picture, rectangle(*bounds_of(corners, 0)), is_stretched=True)
    for cell in cells:
        if cell.picture:
            canvas.picture(cell.picture, cell.drawn["outline"])
    for cell in cells:
        if picture or cell.picture:
            canvas.polygon(cell.drawn["outline"], stroke=INK, width=0.35)


def _walls(canvas: Canvas, cells: Sequence[Place], arrows: Sequence[Data]) -> None:
    """A track's sides are thick, so that where it folds back nobody steps across."""
    doors = {(round(x, 1), round(y, 1)) for x, y in (arrow["at"] for arrow in arrows)}
    for cell in cells:
        outline = cell.drawn["outline"]
        for one, other in pairwise([*outline, outline[0]]):
            if (round((one[0] + other[0]) / 2, 1), round((one[1] + other[1]) / 2, 1)) not in doors:
                canvas.line([one, other], INK, 1.1)


def inscribe(canvas: Canvas, place: Place, room: Size, ground: str | None) -> None:
    """From the top: its coordinate, symbol, number, name and notes. They share the room.

    `ground` is the colour that they lie on, or None on a picture.
    """
    ink, backed = ink_on(ground), ground is None
    drawn, unit = place.drawn, min(room.width, room.height, 45)
    names = [name for name in (drawn.get("name"), drawn.get("title")) if name]
    notes = "\n".join([*names[1:], *place.notes])
    # A coordinate stays at the top, where a piece covers it least.
    taken = min(0.2 * unit, 4.5) * bool(drawn.get("mark"))
    if taken:
        at, line = canvas.moved(drawn["at"], 0, (taken - room.height) / 2), Size(room.width, taken)
        canvas.text(drawn["mark"], at, 0.9 * taken, line, ink, bold=False, backed=backed)
    wanted = {
        "symbol": 0.42 * bool(drawn.get("symbols") and not place.picture),
        "number": 0.4 * bool(place.number),
        "name": 0.36 * bool(names),
        "notes": min(0.22 + len(notes) / 90, 1.2) * bool(notes),
    }
    total = sum(wanted.values())
    if not total:
        return
    each = min((room.height - taken) / total, 1.25 * unit)
    top = max(-each * total / 2, taken - room.height / 2)
    for part, share in wanted.items():
        if not (height := each * share):
            continue
        at, line = canvas.moved(drawn["at"], 0, top + height / 2), Size(room.width, height)
        top += height
        if part == "symbol":
            canvas.symbol(drawn["symbols"][0], at, 0.9 * height, ink)
        elif part == "number":
            counter(canvas, at, place.number, 0.46 * height)
        elif part == "name":
            canvas.text(names[0], at, min(0.17 * unit, 5), line, ink, backed=backed)
        else:
            canvas.text(notes, at, min(0.14 * unit, 3.5), line, ink, bold=False, backed=backed)


def counter(canvas: Canvas, at: Point, number: str, radius: float) -> None:
    canvas.circle(at, radius, fill=WHITE, stroke=INK)
    canvas.text(number, at, 1.25 * radius, Size(1.7 * radius, 1.4 * radius))


def _between(canvas: Canvas, place: Place) -> None:
    """A corner's dot, an edge's colour, and the piers that lead to a sign off the coast."""
    drawn, unit = place.drawn, canvas.unit
    if sign := drawn.get("sign"):
        for end in drawn.get("line") or [drawn["at"]]:
            canvas.line([end, sign], "#6b4a2f", 0.025 * unit)
    elif drawn["role"] == "edge" and (colour := drawn.get("colour")):
        canvas.line(drawn["line"], colour, 0.07 * unit, light_stroke=mixed(colour, WHITE, 0.5))
    if drawn["role"] == "corner":
        canvas.circle(drawn["at"], 0.04 * unit, fill=drawn.get("colour") or WHITE, stroke=INK)


def _sign(canvas: Canvas, place: Place) -> None:
    """What is printed on an edge or a corner, such as a harbour."""
    drawn, unit = place.drawn, canvas.unit
    number = place.number and f"{place.number_means} {place.number}"
    if not (lines := [line for line in (drawn.get("title"), number, *place.notes) if line]):
        return
    if sign := drawn.get("sign"):
        fill = drawn.get("colour") or WHITE
        canvas.circle(sign, _SIGN * unit, fill=fill, stroke=INK)
        room = Size(0.3 * unit, 0.22 * unit)
        canvas.text("\n".join(lines), sign, 0.075 * unit, room, ink_on(fill))
    else:
        room = Size(0.4 * unit, 0.2 * unit)
        canvas.text("\n".join(lines), drawn["at"], 0.07 * unit, room, backed=True)
