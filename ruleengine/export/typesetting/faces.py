"""What `faces.typ` needs to draw one side of a component."""

from __future__ import annotations

from typing import Any

from ruleengine.export.model import Board, Component, Face

Data = dict[str, Any]

_SMALLEST_CARD = 28
"""In millimetres. A narrower piece has no room for a frame, and is laid out as a token."""


def face_data(piece: Component | Board, back: bool = False) -> Data:
    """Backs that look alike give equal data."""
    if isinstance(piece, Board):
        face, outline = piece.face, "rectangle"
    else:
        face, outline = piece.back if back else piece.front, piece.outline
    size = {"outline": outline, "width": piece.size.width, "height": piece.size.height}
    blame: Data = {"name": piece.name, "place": piece.place}
    if face.get("back"):
        blame = {"name": face["label"], "place": None}
    found = {**size, **blame, "version": face.get("version", "")}
    if isinstance(piece, Board) or face.get("drawing"):
        return {**found, "style": "drawn", "drawing": face["drawing"]}

    def runs(text: str | None) -> list[str]:
        return [text] if text else []

    def value(given: Data) -> Data:
        label, text = runs(given["label"]), runs(given["text"])
        return {"label": label, "text": text, "colour": given.get("colour")}

    seat = face.get("seat")
    return {
        **found,
        **{key: runs(face.get(key)) for key in ("label", "key", "kind", "note", "title")},
        "style": _style(piece, face),
        "text": runs(face.get("text")),
        "text_source": blame,
        "marks": {where: value(mark) for where, mark in face.get("marks", {}).items()},
        "stats": [value(stat) for stat in face.get("stats", ())],
        "colour": face.get("colour") or (seat and seat["colour"]),
        "symbols": face.get("symbols", ()),
        "seat": seat,
        "picture": None,
    }


def _style(piece: Component, face: Face) -> str:
    if piece.outline != "rectangle" or min(piece.size.width, piece.size.height) < _SMALLEST_CARD:
        return "token"
    if face.get("back"):
        return "back"
    has_sides = not {"left", "right"}.isdisjoint(face.get("marks", ()))
    if face.get("text") or face.get("stats") or face.get("key") or has_sides:
        return "card"
    if piece.form == "token":
        return "token"
    return "playing" if face.get("size") == "small" else "card"
