"""What `faces.typ` needs to draw one side of a component."""

from __future__ import annotations

from typing import Any

from ruleengine.export.model import Board, Component


def face_data(piece: Component | Board, back: bool = False) -> dict[str, Any]:
    if isinstance(piece, Board):
        face, form, outline = piece.face, "board", "rectangle"
    else:
        face, form, outline = piece.back if back else piece.front, piece.form, piece.outline
    return {
        "name": piece.name,
        "form": form,
        "outline": outline,
        "width": piece.size.width,
        "height": piece.size.height,
        "label": face.get("label", ""),
        "text": face.get("text") or "",
        "drawing": face.get("drawing"),
    }
