"""A seat's legal answers, each in parts that can be clicked one after another."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ruleengine.engine.view import AnswerView, Part, QuestionView

Data = dict[str, Any]
Targets = Mapping[tuple[object, ...], str]
"""The id of what is drawn for a piece, a zone, a cell, a column or one side of a piece."""
Preview = Callable[[AnswerView, Part], Data | None]
"""For a part that turns a tile, the tile as it would lie."""


def offered_answers(question: QuestionView, targets: Targets, preview: Preview) -> list[Data]:
    """One answer stands for each long run of numbers. Its last part says what may be typed."""
    found = {at: clickable(answer, targets) for at, answer in enumerate(question.answers)}
    for answer, drawn in zip(question.answers, found.values(), strict=True):
        for part, own in zip(answer.parts, drawn["parts"][bool(answer.name) :], strict=True):
            own.update(preview(answer, part) or {})
    for choice in question.numbers:
        first, *others = choice.answers
        parts = found[first]["parts"]
        at = choice.part + bool(question.answers[first].name)
        if parts[at]["target"]:
            continue
        number = {
            "runs": [[run[0], run[-1], run.step] for run in choice.runs],
            "suggested": list(choice.suggested),
            "before": choice.before,
            "after": choice.after,
        }
        part = parts.pop(at)
        parts.append({"label": part["field"], "target": None, "number": number})
        for other in others:
            del found[other]
    for drawn in found.values():
        _turn_in_place(drawn["parts"])
    return list(found.values())


def _turn_in_place(parts: list[Data]) -> None:
    """A tile is turned `on` its place, so that is picked first, whatever order the rules have."""
    turn = next((part for part in parts if "art" in part), None)
    places = [part for part in parts if (part["target"] or "").startswith("grid:")] if turn else []
    if turn and places:
        earlier = [part for part in places if parts.index(part) < parts.index(turn)]
        place = earlier[-1] if earlier else places[0]
        parts.remove(turn)
        parts.insert(parts.index(place) + 1, {**turn, "on": place["target"]})


def stands_for(answer: Data, key: str) -> bool:
    """Whether the answer is a number to type, and one such number has this key."""
    if not (number := answer["parts"][-1].get("number")):
        return False
    pattern = f"{re.escape(number['before'])}-?[0-9]+{re.escape(number['after'])}"
    return re.fullmatch(pattern, key) is not None


def clickable(answer: AnswerView, targets: Targets) -> Data:
    """The answer with, for each of its parts, the id of the thing to click if there is one."""
    parts: list[Data] = [{"label": answer.name, "target": None}] if answer.name else []
    for index, part in enumerate(answer.parts):
        target = _target(part, answer.parts[:index], targets)
        if index and not target and part.type.base == "row":
            # A direction that follows a place is picked on the next place that way.
            target = targets.get(("step", parts[-1]["target"], part.type.table, part.value))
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
            keys += [("cell", *row, one.value) for one in earlier if one.type.base == "player"]
            keys.append(("cell", *row))
            return next((targets[key] for key in keys if key in targets), None)
    return None
