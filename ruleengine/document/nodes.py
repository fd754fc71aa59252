"""A document in which every value remembers where it was written."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias

from ruleengine.diagnostics import Place


class Locator(Protocol):
    """Places part of a value whose text differs from what is in the file, such as quoted text."""

    def locate(self, scalar: Scalar, start: int, end: int) -> Place: ...


@dataclass(frozen=True, slots=True)
class Scalar:
    value: str | int | bool | None
    place: Place
    locator: Locator | None = field(default=None, compare=False, repr=False)

    @property
    def text(self) -> str:
        """The value as it would be typed in an expression."""
        if isinstance(self.value, str):
            return self.value
        if isinstance(self.value, bool):
            return "true" if self.value else "false"
        return "none" if self.value is None else str(self.value)

    def place_at(self, start: int, end: int) -> Place:
        """The place of `text[start:end]`."""
        if self.locator is not None:
            return self.locator.locate(self, start, end)
        at, width = self.place, max(1, end - start)
        return Place(at.file, at.line, at.column + start, at.source, at.caret, width, at.cell)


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

    def __post_init__(self) -> None:
        # A key that nobody wrote, such as the `default` of a short option, points at its value.
        for name in self.entries.keys() - self.keys.keys():
            self.keys[name] = Scalar(name, self.entries[name].place)

    def key(self, name: str) -> Scalar:
        return self.keys[name]

    def with_entry(self, key: Scalar, value: Node) -> Mapping:
        """A copy with one entry set. Nodes are shared by aliases, so they are never edited."""
        return Mapping({**self.entries, key.text: value}, self.place, {**self.keys, key.text: key})

    def without(self, *names: str) -> Mapping:
        entries = {name: value for name, value in self.entries.items() if name not in names}
        return Mapping(entries, self.place, {name: self.key(name) for name in entries})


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


def entries_of(node: Node | None) -> dict[str, Node]:
    """The entries of a mapping, or none: for reading a document that is not yet validated."""
    return node.entries if isinstance(node, Mapping) else {}


def items_of(node: Node | None) -> list[Node]:
    """The items of a list; anything else that is given counts as a list of one."""
    if isinstance(node, Sequence):
        return node.items
    return [] if node is None or is_empty(node) else [node]


def is_empty(node: Node | None) -> bool:
    return isinstance(node, Scalar) and node.value is None


def text_of(node: Node | None) -> str:
    """The text of a scalar, and "" for anything else."""
    return node.text if isinstance(node, Scalar) and node.value is not None else ""


def bare_name(signature: str) -> str:
    """`gain(p, n)` and `bank[resource]` are named `gain` and `bank`."""
    return signature.partition("(")[0].partition("[")[0].strip()
