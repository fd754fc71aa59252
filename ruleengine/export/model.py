"""What is in a game's box, as plain data. Every length is in millimetres."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import Struct

from ruleengine.diagnostics import Place

Face = dict[str, Any]
"""All that is printed on one side of a component, as JSON data. Equal faces print alike."""


class Size(Struct, frozen=True):
    width: float
    height: float


class Component(Struct, frozen=True):
    """Identical pieces: one row's copies, in one owner's colour if it has owners."""

    id: str
    """The same in every language, and from one export to the next."""
    group: str
    """The id of the deck or supply that it is kept with."""
    name: str
    text: str
    form: Literal["card", "token", "tile"]
    outline: Literal["rectangle", "circle", "hexagon"]
    size: Size
    copies: int
    front: Face
    back: Face
    """With the key `back`, it tells nothing of the front. Without, the piece has two fronts."""
    place: Place | None = None
    """Where its row is written."""
    kind: str = ""
    """The kind of piece, as the rules name it. Empty for a counter or a marker."""


class Board(Struct, frozen=True):
    id: str
    name: str
    size: Size
    copies: int
    face: Face
    places: dict[str, tuple[float, float]] = {}
    """By id, the middle of each place, edge, corner and route, from the top left."""
    place: Place | None = None
    """Where it is declared."""


class Dice(Struct, frozen=True):
    sides: int
    count: int


class Inventory(Struct, frozen=True):
    title: str
    lang: str
    players: int
    groups: dict[str, str]
    """Each group's name, by its id."""
    components: tuple[Component, ...]
    boards: tuple[Board, ...] = ()
    dice: tuple[Dice, ...] = ()
    notes: tuple[str, ...] = ()
    """Sentences for whoever makes up the box: what to supply, keep track of or take out."""
    name: str = ""
    """The game's name, which is the same in every language."""
