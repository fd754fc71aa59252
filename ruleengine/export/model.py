"""What is in a game's box, as plain data. Every length is in millimetres."""

from __future__ import annotations

from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ruleengine.art import Picture
from ruleengine.diagnostics import Diagnostic, Place

Face = dict[str, Any]
"""All that is printed on one side of a component, as JSON data. Equal faces print alike."""
Form = Literal["card", "token", "tile"]
Outline = Literal["rectangle", "circle", "hexagon"]


class Size(Struct, frozen=True):
    width: float
    height: float


POKER = Size(63, 88)
"""The size of a card, unless the layout or the call gives another."""


class Component(Struct, frozen=True):
    """Identical pieces: one row's copies, in one owner's colour if it has owners."""

    id: str
    """The same in every language, and from one export to the next."""
    group: str
    """The id of the deck or supply that it is kept with."""
    name: str
    text: str
    form: Form
    outline: Outline
    size: Size
    copies: int
    front: Face
    back: Face
    """With the key `back`, it tells nothing of the front. Without, the piece has two fronts."""
    place: Place | None = None
    """Where its row is written."""
    kind: str = ""
    """The kind of piece, as the rules name it. Empty for a counter or a marker."""
    places: dict[str, Place] = {}
    """Where the cells that it prints are written, by column, and its design's `font: NAME`."""
    optional: int = 0
    """So many of the copies are there only to be safe, and are not worth a new sheet of paper."""

    @property
    def hides_its_front(self) -> bool:
        """Whether its other side is a true back."""
        return "back" in self.back

    @property
    def has_two_fronts(self) -> bool:
        return self.back not in ({}, self.front) and not self.hides_its_front

    def noted(self, note: str) -> Component:
        """With more small print on its front, before any that is there."""
        notes = filter(None, [note, self.front["note"]])
        return replace(self, front={**self.front, "note": " · ".join(notes)})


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
    base_title: str = ""
    """For a variant, the title of the game that it extends. For any other game, its own."""
    pictures: dict[str, Picture] = {}
    """By the digest that a face or an icon has as its `picture`."""
    icons: dict[str, dict[str, Any]] = {}
    """By the word that a text has in brackets: its `word`, `symbol`, `picture` and `colour`."""
    warnings: tuple[Diagnostic, ...] = ()
    counts: tuple[int, ...] = ()
    """The player counts that it serves, if there are several. `players` is the largest."""
    manifest: str = ""
    """What the export carries for `--since`: the text of a `Manifest`."""
