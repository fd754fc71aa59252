"""The objects of a save, as the JSON data of `ObjectState`."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from ruleengine.export.model import Board, Component, Size
from ruleengine.export.tts.table import UNITS_PER_MM, Hand
from ruleengine.export.tts.text import plain
from ruleengine.export.tts.textures import is_turned

DICE = {2: "Quarter", 4: "Die_4", 6: "Die_6", 8: "Die_8", 10: "Die_10", 12: "Die_12", 20: "Die_20"}
_TILE_TYPES = {"rectangle": 0, "hexagon": 1, "circle": 2}
_CARD_LENGTH, _TILE_WIDTH = 3.06, 2.0
"""At scale 1: a card's longer side, and the shorter side of a tile's image."""
_BAG, _DIE = 4.0, 1.5
_THICKNESS = 0.1
_SURFACE, _DROP = 1.0, 1.0
"""The table's height, and how far above it loose things start, to fall into place."""


@dataclass(slots=True)
class Thing:
    """An object that has yet to be placed."""

    key: str
    """Its GUID is made from this."""
    state: dict[str, Any]
    room: tuple[float, float]
    """What it takes of the table."""
    scale: float = 1.0
    turn: float = 180.0
    """At 180 degrees, an image is upright from the near side."""
    is_face_down: bool = False
    contents: Sequence[Thing] = field(default_factory=tuple)


def _state(kind: str, name: str, text: str = "", colour: str | None = None) -> dict[str, Any]:
    red, green, blue = (round(part / 255, 3) for part in bytes.fromhex((colour or "#ffffff")[1:]))
    return {
        "Name": kind,
        "Nickname": plain(name),
        "Description": plain(text),
        "ColorDiffuse": {"r": red, "g": green, "b": blue},
        "Locked": False,
        "LuaScript": "",
        "XmlUI": "",
    }


def _room(size: Size) -> tuple[float, float]:
    return size.width * UNITS_PER_MM, size.height * UNITS_PER_MM


def card(piece: Component, copy: int, sheet: int, cell: int, custom: dict[str, Any]) -> Thing:
    """`custom` describes the sheet of that number."""
    state = _state("Card", piece.name, piece.text) | {
        "Hands": True,
        "HideWhenFaceDown": piece.hides_its_front,
        "CardID": 100 * sheet + cell,
        "SidewaysCard": piece.size.width > piece.size.height,
        "CustomDeck": {str(sheet): custom},
    }
    length = max(_room(piece.size))
    return Thing(
        f"{piece.id} {copy}",
        state,
        (length, length),
        length / _CARD_LENGTH,
        is_face_down=piece.hides_its_front,
    )


def deck(name: str, cards: Sequence[Thing]) -> Thing:
    """The program has no deck of one card."""
    top = cards[0]
    if len(cards) == 1:
        return top
    state = _state("Deck", name) | {
        "Hands": False,
        "HideWhenFaceDown": top.is_face_down,
        "SidewaysCard": top.state["SidewaysCard"],
        "DeckIDs": [each.state["CardID"] for each in cards],
        "CustomDeck": {k: v for each in cards for k, v in each.state["CustomDeck"].items()},
    }
    return Thing(f"{top.key} deck", state, top.room, top.scale, top.turn, top.is_face_down, cards)


def _custom_tile(front: str, back: str, outline: str, is_stackable: bool) -> dict[str, Any]:
    return {
        "ImageURL": front,
        "ImageSecondaryURL": back,
        "ImageScalar": 1.0,
        "WidthScale": 0.0,
        "CustomTile": {
            "Type": _TILE_TYPES[outline],
            "Thickness": _THICKNESS,
            "Stackable": is_stackable,
            "Stretch": True,
        },
    }


def _colour(piece: Component) -> str | None:
    colour: str | None = (piece.front.get("seat") or piece.front).get("colour")
    return colour


def tile(piece: Component, copy: int, front: str, back: str) -> Thing:
    """A token or a tile. One that can lie face down can be held in a hand too."""
    state = _state("Custom_Tile", piece.name, piece.text) | {
        "Hands": piece.hides_its_front,
        "HideWhenFaceDown": piece.hides_its_front,
        "CustomImage": _custom_tile(front, back, piece.outline, not piece.hides_its_front),
    }
    room = _room(piece.size)
    width = max(room) if piece.outline == "hexagon" else min(room)
    turn = 270.0 if is_turned(piece) else 180.0
    return Thing(f"{piece.id} {copy}", state, room, width / _TILE_WIDTH, turn)


def stack(piece: Component, front: str, back: str) -> Thing:
    found = tile(piece, 0, front, back)
    if piece.copies > 1:
        found.state |= {"Name": "Custom_Tile_Stack", "Number": piece.copies}
        found.state |= {"MaterialIndex": -1, "MeshIndex": -1}
        found.state["CustomImage"]["CustomTile"]["Stackable"] = True
    return found


def bag(name: str, pieces: Sequence[Component], contents: Sequence[Thing]) -> Thing:
    """It has the colour of its pieces, if they share one."""
    colours = {_colour(piece) for piece in pieces}
    colour = colours.pop() if len(colours) == 1 else None
    state = _state("Bag", name, colour=colour or "#b45e00")
    state |= {"MaterialIndex": -1, "MeshIndex": -1}
    return Thing(f"{contents[0].key} bag", state, (_BAG, _BAG), contents=contents)


def board(piece: Board, copy: int, image: str) -> Thing:
    """A locked tile, since the program's own board adds a frame of unknown size.

    Snap points are in the tile's own space, in which the image's right is -x and its top is -z.
    """
    size, room = piece.size, _room(piece.size)
    per_mm = _TILE_WIDTH / min(size.width, size.height)
    points = [
        {
            "Position": {
                "x": round((size.width / 2 - x) * per_mm, 5),
                "y": _THICKNESS,
                "z": round((y - size.height / 2) * per_mm, 5),
            }
        }
        for x, y in piece.places.values()
    ]
    state = _state("Custom_Tile", piece.name) | {
        "Locked": True,
        "Tooltip": False,
        "Hands": False,
        "CustomImage": _custom_tile(image, "", "rectangle", False),
        "AttachedSnapPoints": points,
    }
    return Thing(f"{piece.id} {copy} board", state, room, min(room) / _TILE_WIDTH)


def die(key: str, sides: int, name: str, text: str) -> Thing:
    return Thing(key, _state(DICE[sides], name, text), (_DIE, _DIE))


class Placer:
    """Gives objects their positions, and GUIDs that are unique and the same in every export."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self._guids: set[str] = set()

    def thing(self, thing: Thing, x: float, z: float) -> dict[str, Any]:
        height = _SURFACE if thing.state["Locked"] else _SURFACE + _DROP
        scale = thing.scale * self._scale
        is_flat = "CustomDeck" in thing.state or "CustomImage" in thing.state
        transform = _transform(
            (x, height, z),
            (0.0, thing.turn, 180.0 if thing.is_face_down else 0.0),
            (scale, 1.0 if is_flat else scale, scale),
        )
        state = {"GUID": self._guid(thing.key), **thing.state, "Transform": transform}
        if thing.contents:
            state["ContainedObjects"] = [self.thing(each, x, z) for each in thing.contents]
        return state

    def hand(self, hand: Hand) -> dict[str, Any]:
        return {
            "GUID": self._guid(f"{hand.colour} hand"),
            **_state("HandTrigger", ""),
            "ColorDiffuse": {"r": 1.0, "g": 1.0, "b": 1.0, "a": 0.0},
            "Locked": True,
            "FogColor": hand.colour,
            "Transform": _transform((hand.x, 4.0, hand.z), (0, hand.turn, 0), (hand.width, 6, 4)),
        }

    def _guid(self, key: str) -> str:
        tries = (hashlib.sha256(f"{key} {n}".encode()).hexdigest()[:6] for n in count())
        guid = next(each for each in tries if each not in self._guids)
        self._guids.add(guid)
        return guid


def _transform(*vectors: tuple[float, float, float]) -> dict[str, float]:
    return {
        f"{name}{axis}": round(float(value), 4)
        for name, vector in zip(("pos", "rot", "scale"), vectors, strict=True)
        for axis, value in zip("XYZ", vector, strict=True)
    }
