"""A seat's legal answers, each in parts that can be clicked one after another."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from ruleengine.engine.view import AnswerView, Part

Data = dict[str, Any]
Targets = Mapping[tuple[object, ...], str]
"""The id of what is drawn for a piece, a zone, a cell, a column or one side of a piece."""


def clickable(answer: AnswerView, targets: Targets) -> Data:
    """The answer with, for each of its parts, the id of the thing to click if there is one."""
    parts: list[Data] = [{"label": answer.name, "target": None}] if answer.name else []
    for index, part in enumerate(answer.parts):
        target = _target(part, answer.parts[:index], targets)
        parts.append(
            {"label": part.label, "target": target, "field": part.field.label, "text": part.text}
        )
    return {"key": answer.key, "label": answer.label, "parts": parts}


def _target(part: Part, earlier: Sequence[Part], targets: Targets) -> str | None:
    match part.type.base:
        case "player":
            return f"player:{part.value}"
        case "piece" | "zone":
            return targets.get((part.type.base, part.value))
        case "number" if part.field.id == "column":
            return targets.get(("column", part.value))
        case "row":
            # A side that is chosen for a piece is that side of whatever the piece stands on.
            row = part.type.table, part.value
            keys: list[tuple[object, ...]] = [
                ("side", other.value, *row) for other in earlier if other.type.base == "piece"
            ]
            keys.append(("cell", *row))
            return next((targets[key] for key in keys if key in targets), None)
    return None
