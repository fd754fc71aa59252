"""What `faces.typ` needs to draw one side of a component."""

from __future__ import annotations

from typing import Any

from ruleengine.export.model import Board, Component, Face, Inventory
from ruleengine.program.ir.art import ICON

Data = dict[str, Any]

_SMALLEST_CARD = 28
"""In millimetres. A narrower piece has no room for a frame, and is laid out as a token."""
_MOST_IN_A_CAPTION = 2


def face_data(box: Inventory, piece: Component | Board, back: bool = False) -> Data:
    """Backs that look alike give equal data."""
    if isinstance(piece, Board):
        face, outline = piece.face, "rectangle"
    else:
        face, outline = piece.back if back else piece.front, piece.outline
    found = {
        "name": face["label"] if face.get("back") else piece.name,
        "place": None if face.get("back") else piece.place,
        "outline": outline,
        "width": piece.size.width,
        "height": piece.size.height,
        "version": face.get("version", ""),
        "note": runs(box, face.get("note")),
        "seat": face.get("seat"),
    }
    if isinstance(piece, Board) or face.get("drawing"):
        return {**found, "style": "drawn", "drawing": _drawing(box, face["drawing"])}
    if "design" in face:
        return {**found, "style": "designed", "design": _design(box, piece, face["design"])}
    return {**found, "style": _style(piece, face), **_usual(box, piece, face)}


def runs(box: Inventory, text: str | None) -> list[str | Data]:
    """The text as plain stretches and icons, as `shown` in `fitting.typ` takes it."""
    text, start = text or "", 0
    found: list[str | Data] = []
    for match in ICON.finditer(text):
        if icon := box.icons.get(match[1]):
            drawn = {key: icon[key] for key in ("symbol", "colour")}
            found += [text[start : match.start()], drawn | _picture(box, icon)]
            start = match.end()
    return [run for run in (*found, text[start:]) if run]


def _picture(box: Inventory, holder: Data, key: str = "picture") -> Data:
    return {key: box.pictures.get(holder.get(key) or "")}


def _style(piece: Component, face: Face) -> str:
    if piece.outline != "rectangle" or min(piece.size.width, piece.size.height) < _SMALLEST_CARD:
        return "token"
    if face.get("back"):
        return "back"
    has_sides = not {"left", "right"}.isdisjoint(face.get("marks", ()))
    if face.get("text") or has_sides:
        return "card"
    if piece.form == "token":
        return "token"
    is_brief = not face.get("key") and len(face.get("stats", ())) <= _MOST_IN_A_CAPTION
    return "playing" if face.get("size") == "small" and is_brief else "card"


def _usual(box: Inventory, piece: Component, face: Face) -> Data:
    def value(given: Data) -> Data:
        label, text = runs(box, given["label"]), runs(box, given["text"])
        return {"label": label, "text": text, "colour": given.get("colour")}

    seat, text_place = face.get("seat"), piece.places.get("text", piece.place)
    return {
        **{key: runs(box, face.get(key)) for key in ("label", "text", "key", "kind", "title")},
        **_picture(box, face),
        "is_back": bool(face.get("back")),
        "text_source": {"place": None if face.get("back") else text_place},
        "marks": {where: value(mark) for where, mark in face.get("marks", {}).items()},
        "stats": [value(stat) for stat in face.get("stats", ())],
        "colour": face.get("colour") or (seat and seat["colour"]),
        "symbols": face.get("symbols", ()),
    }


def _drawing(box: Inventory, drawing: Data) -> Data:
    marks = [
        mark
        | ({"text": runs(box, mark["text"])} if "text" in mark else {})
        | (_picture(box, mark) if "picture" in mark else {})
        for mark in drawing["marks"]
    ]
    return {**drawing, "marks": marks}


def _design(box: Inventory, piece: Component, design: Data) -> Data:
    """Text that is too long is blamed on the first cell that its box shows."""
    boxes = [
        {
            **given,
            **_picture(box, given),
            "text": runs(box, given["text"]),
            "place": next(filter(None, map(piece.places.get, given["shows"])), piece.place),
            "font_source": {"place": piece.places.get(f"font: {given['font']}")},
        }
        for given in design["boxes"]
    ]
    return {**design, **_picture(box, design, "background"), "boxes": boxes}
