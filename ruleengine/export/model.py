"""What is in a game's box, as plain data. Every length is in millimetres."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import Struct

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


class Board(Struct, frozen=True):
    id: str
    name: str
    size: Size
    copies: int
    face: Face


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
