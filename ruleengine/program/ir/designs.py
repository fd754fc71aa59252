"""A designer's own layout for the printed fronts of a kind of piece. Lengths are millimetres."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ruleengine.diagnostics import Place
from ruleengine.program.ir.texts import Text

OWN = "own"
"""As a colour or a picture: whichever the piece has on the web table."""
SYMBOL = "symbol"
"""As a picture: the piece's symbols."""
VALUES = ("name", "text", "owner", "corner", "left", "right", "foot")
"""What a box can show besides columns. A column of the same name comes first."""

Cell = tuple[tuple[Text, int], ...]
"""As it is written, since no rule need read it: each value, and how many times it is there."""


@dataclass(frozen=True, slots=True)
class Box:
    x: float
    y: float
    width: float
    height: float
    text: Text | None
    """A part that is a number stands for that one of `shows`."""
    shows: tuple[str, ...]
    picture: str | tuple[str | None, ...] | None
    """`OWN`, `SYMBOL`, a built-in picture's name, or for each row a key in `Hints.pictures`."""
    font: str | None
    font_size: float
    bold: bool
    italic: bool
    colour: str | None
    """`#rrggbb` or `OWN`, as `fill` is."""
    fill: str | None
    radius: float
    align: str
    vertical: str
    rotate: int
    """Clockwise, in degrees. The box stays where it is, and what it shows is turned."""


@dataclass(frozen=True, slots=True)
class Design:
    is_round: bool
    colour: str | None
    background: str | tuple[str | None, ...] | None
    """As a box's `picture`."""
    boxes: tuple[Box, ...]
    cells: Mapping[str, tuple[Cell, ...]]
    """By each column that a box shows, and by row."""
    fonts: Mapping[str, Place]
    """Where each font is asked for."""
