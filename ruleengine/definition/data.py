"""Plain data, as a record stores it, to nodes."""

from __future__ import annotations

from ruleengine.definition import limits
from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.spans import CellLocator
from ruleengine.i18n import msg, problem


def to_nodes(data: object, file: str) -> Node:
    """There are no lines to point at, so values are numbered in order and quote themselves."""
    count = 0

    def convert(value: object, depth: int) -> Node:
        nonlocal count
        count += 1
        place = Place(file, count)
        if depth > limits.NESTING:
            raise error(
                place,
                problem(
                    "over-limit",
                    "this is nested deeper than the limit of {limit} levels",
                    limit=limits.NESTING,
                ),
            )
        if count > limits.VALUES:
            raise error(
                place,
                problem(
                    "over-limit",
                    "the game is over the limit of {limit:,} values",
                    limit=limits.VALUES,
                ),
            )
        if isinstance(value, str):
            return text(value)
        if value is None or (isinstance(value, int) and abs(value) < 10**30):
            return Scalar(value, place)
        if isinstance(value, list):
            return Sequence([convert(item, depth + 1) for item in value], place)
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            mapping = Mapping({}, place)
            for key, item in value.items():
                count += 1
                mapping.keys[key] = text(key)
                mapping.entries[key] = convert(item, depth + 1)
            return mapping
        hint = msg(
            "rules hold only text, whole numbers, true and false, lists, and keys that are text"
        )
        raise error(
            place,
            problem(
                "not-plain-data", "this {kind} cannot be part of a game", kind=type(value).__name__
            ),
            hint,
        )

    def text(value: str) -> Scalar:
        source = value.partition("\n")[0]
        return Scalar(value, Place(file, count, 1, source, width=len(source)), CellLocator(value))

    return convert(data, 0)
