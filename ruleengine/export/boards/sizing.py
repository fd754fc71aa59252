"""How large a board's places are printed, so that what lies on them fits."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from ruleengine.export.boards.maps import STOP_RADIUS
from ruleengine.export.boards.printing import Place
from ruleengine.export.boards.tiling import FOOT, split
from ruleengine.export.model import Size
from ruleengine.program.ir.model import Program
from ruleengine.scene.boards.shapes import Shape

MAN = 16.0
"""The width of a disc or a marker, in millimetres."""
TILE = 45.0
"""The usual width of a tile, between parallel sides."""
_PAGE = Size(197, 266 - FOOT)
"""What both A4 and Letter can hold, so that a board has one size everywhere."""
_PLAY = 2.0
"""The room that a place has to spare round a piece."""
_STEP = 0.5


def scale_of(
    program: Program,
    index: int,
    shape: Shape,
    places: Sequence[Place],
    sizes: Mapping[int, Size],
    whole: Callable[[Size], Size],
) -> Size:
    """The millimetres in one of the board's units, each way. Neighbours are one unit apart.

    It takes the fewest pages on which it can be played, and then grows to make good use of them.
    `sizes` are by kind of piece, and `whole` gives the board's size at a scale.
    """
    board = program.tables[index].board
    assert board is not None
    least = _least(board.kind, shape, places)
    scale = Size(least, least)
    for size in _lying(program, index, sizes):
        needed = _holding(board.kind, shape.form, size)
        scale = Size(max(scale.width, needed.width), max(scale.height, needed.height))
    if max(scale.width, scale.height) >= TILE:
        return scale
    if scale.width != scale.height:
        scale = Size(*[max(scale.width, scale.height)] * 2)
    most = max(TILE if shape.art or len(places) <= 25 else 32, scale.width)
    most = min(most, 1.5 * scale.width) if board.kind == "map" or shape.form == "points" else most
    pages = split(whole(scale), _PAGE).pages
    while scale.width + _STEP <= most:
        larger = Size(scale.width + _STEP, scale.height + _STEP)
        if split(whole(larger), _PAGE).pages > pages:
            break
        scale = larger
    return scale


def given_scale(kind: str, place: Size, has_art: bool) -> Size:
    """From the designer's size for one place. A hex is measured between parallel sides."""
    if kind in ("squares", "track") and not has_art:
        return place
    across = min(place.width, place.height) / (2 * STOP_RADIUS if kind == "map" else 1)
    return Size(across, across)


def _least(kind: str, shape: Shape, places: Sequence[Place]) -> float:
    """For men to stand on it, and for its words to be read."""
    cells = [place for place in places if place.drawn["role"] == "cell"]
    longest = max((len("".join(place.notes)) for place in cells), default=0)
    has_words = any(p.drawn.get("name") or p.drawn.get("title") or p.notes for p in cells)
    needs = [MAN + _PLAY, 24 * has_words, min(22 + longest / 4, 60) * (longest > 0)]
    if kind == "map":
        needs.append(20)
    elif kind == "track" and shape.form != "points":
        needs.append(20)  # Several players' markers share a space.
    elif len(cells) < len(places):
        needs.append(TILE if kind == "hexes" else 30)  # A road lies between two corners' houses.
    if shape.art:
        needs.append(30)
    return math.ceil(max(needs))


def _lying(program: Program, index: int, sizes: Mapping[int, Size]) -> Iterator[Size]:
    """The sizes of the pieces that may lie on a place."""
    for zone in program.zones:
        if zone.type.table in sizes and any(axis.type.table == index for axis in zone.axes):
            yield sizes[zone.type.table]


def _holding(kind: str, form: str, piece: Size) -> Size:
    """The scale at which a place holds the piece. One as wide as it is tall counts as round."""
    width, height = piece.width + _PLAY, piece.height + _PLAY
    if kind in ("squares", "track") and form != "points":
        return Size(width, height)
    across = width if form == "points" or width == height else math.hypot(width, height)
    if kind == "map":
        across /= 0.9 if max(width, height) < TILE else 1.6
    return Size(across, across)
