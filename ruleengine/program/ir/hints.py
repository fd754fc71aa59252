"""How a game's `layout` section asks for its table to be drawn. No rule can read any of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ruleengine.program.ir.art import Icon, PictureName
from ruleengine.program.ir.designs import Design
from ruleengine.program.ir.texts import Text

COLOURS = {
    "red": "#c8372d",
    "orange": "#f07d1e",
    "yellow": "#f5c531",
    "green": "#4caf50",
    "teal": "#12a5b0",
    "blue": "#1f62c4",
    "purple": "#8347b5",
    "pink": "#e87ab0",
    "brown": "#6b4a2f",
    "grey": "#636b75",
    "black": "#1d1d22",
    "white": "#f4f1e8",
}
_PICTURES = """
anchor arrow bishop bolt check circle city club coin cross crown diamond drop eye flag gem heart
hexagon house king knight leaf moon mountain paw pawn person queen ring rook sheep shield spade
spikes square star sword tree triangle wheat
"""
PICTURES = tuple(_PICTURES.split())


@dataclass(frozen=True, slots=True)
class Mark:
    """A value that is printed on a piece."""

    text: Text
    colour: str | None = None
    column: str = ""


Shown = tuple[str | int, ...]
"""A mark made of text and of the arguments of its kind's `show`, by their numbers."""


@dataclass(frozen=True, slots=True)
class Hint:
    place: str | None = None
    order: int = 0
    form: str | None = None
    colour: str | None = None
    """Always `#rrggbb`."""
    symbols: tuple[str, ...] = ()
    """Each is the name of a built-in picture, or one or two characters."""
    suit: int = 0
    """A long hand is sorted by this, and then by row."""
    marks: Mapping[str, Mark | Shown] = field(default_factory=dict)
    """By where on the piece it goes."""
    gap: Text | None = None
    """What a track's gaps are called."""
    total: Text | None = None
    """What the sum of the marks that face a gap is called. With none, they are not added up."""
    during: str | None = None
    """A phase. While it runs, the gap whose number it was called with is marked."""
    size: tuple[float, float] | None = None
    """The width and the height in print, in millimetres: of a piece, or of a board's place."""
    sides: str | None = None
    """For a number's counters, the enum whose two words are printed on their two sides."""
    picture: str | None = None
    """A key in `Hints.pictures`, as `back` is."""
    back: str | None = None
    """Only a kind of piece or a zone has one, so it never tells two hidden pieces apart."""
    design: Design | None = None


NO_HINT = Hint()


@dataclass(frozen=True, slots=True)
class Hints:
    zones: Mapping[tuple[str, int], Hint] = field(default_factory=dict)
    """By the family's name and base, as `variables` are."""
    variables: Mapping[tuple[str, int], Hint] = field(default_factory=dict)
    tables: Mapping[int, Hint] = field(default_factory=dict)
    rows: Mapping[tuple[int, int], Hint] = field(default_factory=dict)
    """By table and row, with all that the row inherits from its table and its columns."""
    seats: Mapping[int, Hint] = field(default_factory=dict)
    untold: Mapping[int, tuple[tuple[str, ...], ...]] = field(default_factory=dict)
    """By kind of piece and row: the columns that its name and its text do not give."""
    show_names: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """By kind of piece: what each argument of its `show` is called, or "" if it has no name."""
    grids: frozenset[int] = frozenset()
    """The tables that the `grids` section declares."""
    written: Mapping[int, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)
    """By table of a board and column: each row's cell as it is written, even if no rule reads it.
    An empty cell and a list are ""."""
    board_sides: Mapping[int, tuple[tuple[int, ...], ...]] = field(default_factory=dict)
    """By grid and place: the sides of the whole board that it lies on, as indexes of `COMPASS`."""
    pictures: Mapping[str, PictureName] = field(default_factory=dict)
    icons: Mapping[str, Icon] = field(default_factory=dict)
    """By each word that stands for one, in any language."""
