"""A document in which every value remembers where it was written."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from ruleengine.diagnostics import Place


@dataclass(frozen=True, slots=True)
class Scalar:
    value: str | int | bool | None
    place: Place

    @property
    def text(self) -> str:
        """The value as it would be typed in an expression."""
        if isinstance(self.value, bool):
            return "true" if self.value else "false"
        return "none" if self.value is None else str(self.value)

    def place_at(self, start: int, end: int) -> Place:
        """The place of `text[start:end]`."""
        return replace(self.place, column=self.place.column + start, width=max(1, end - start))


@dataclass(frozen=True, slots=True)
class Sequence:
    items: list[Node]
    place: Place


@dataclass(frozen=True, slots=True)
class Mapping:
    entries: dict[str, Node]
    place: Place
    keys: dict[str, Scalar] = field(default_factory=dict)
    """Each key of `entries`, as written."""


@dataclass(frozen=True, slots=True)
class Broken:
    """Stands for a step whose fault is already reported, so the rest can still be checked."""

    place: Place


Node: TypeAlias = Scalar | Sequence | Mapping | Broken


def plain(node: Node) -> Any:
    """The node as JSON-ready data."""
    if isinstance(node, Mapping):
        return {key: plain(value) for key, value in node.entries.items()}
    if isinstance(node, Sequence):
        return [plain(item) for item in node.items]
    return node.value if isinstance(node, Scalar) else None
