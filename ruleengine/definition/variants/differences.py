"""What each edit of a variant really changes. A replaced phase is often a copy but for one line."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from ruleengine.definition.variants.edits import Address, Edit
from ruleengine.definition.variants.layers import Layer, Stack
from ruleengine.definition.variants.merge import identity
from ruleengine.definition.variants.rows import cell_edits
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    bare_name,
    entries_of,
    items_of,
)
from ruleengine.syntax import NOTE_KEYS

_NOT_RULES = (
    "format",
    "name",
    "about",
    "translations",
    "layout",
    "icons",
    "designs",
    "labels",
    "strategies",
)
_NOTES = ("id", "name", "text", *NOTE_KEYS)


class Written(NamedTuple):
    """One value in a variant, such as a step or a cell."""

    key: str
    """The nearest key above it: for a cell, its column."""
    value: Scalar
    is_new: bool
    """False if the variant only repeats it from its base."""

    def covers(self, place: Place) -> bool:
        """Whether the place is on this value's line or lines, or in its cell."""
        start = self.value.place
        if place.file != start.file or (start.cell and place.column != start.column):
            return False
        size = len(self.value.text)
        return start.line <= place.line <= self.value.place_at(max(0, size - 1), size).line


class Difference(NamedTuple):
    layer: Layer
    edit: Edit
    """For a card list, one of the rows or cells in which it differs."""
    undo: Edit
    """The edit of the layer that has to be left out to take it back."""
    written: tuple[Written, ...]


def differences(stack: Stack) -> Iterator[Difference]:
    """Each edit that may change how the game plays, in the order in which they are made."""
    for layer in stack.layers:
        for whole in layer.edits:
            for edit in cell_edits(whole, layer.base) if whole.kind == "card list" else (whole,):
                is_note = len(edit.address) > 2 and edit.address[-1] in _NOTES
                if edit.address[0] not in _NOT_RULES and not is_note:
                    yield Difference(layer, edit, whole, _written(edit, layer.base))


def _written(edit: Edit, base: Mapping) -> tuple[Written, ...]:
    if edit.kind == "remove":
        return ()
    ours = list(_values(edit.node, edit.address[-1]))
    repeated: set[int] = set()
    if edit.kind == "set":
        theirs = _values(_nearest(base, edit.address), edit.address[-1])
        old, new = ([value.text for _, value in each] for each in (theirs, ours))
        for _, start, size in SequenceMatcher(None, old, new, False).get_matching_blocks():
            repeated.update(range(start, start + size))
    return tuple(Written(*each, at not in repeated) for at, each in enumerate(ours))


def _values(node: Node | None, key: str) -> Iterator[tuple[str, Scalar]]:
    if isinstance(node, Scalar):
        yield key, node
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from _values(item, key)
    for name, inner in entries_of(node).items():
        if name not in _NOTES:
            yield from _values(inner, bare_name(name))


def _nearest(node: Node, address: Address) -> Node | None:
    """What the game has at that address. A step's address skips the lists that it is in."""
    if not address:
        return node
    name, rest = address[0], address[1:]
    if isinstance(node, Mapping):
        if identity(node) == name and (found := _nearest(node, rest)):
            return found
        inner = [value for key, value in node.entries.items() if name in (key, bare_name(key))]
        return _nearest(inner[0], rest) if inner else None
    if isinstance(node, Sequence):
        return next(filter(None, (_nearest(item, address) for item in items_of(node))), None)
    return None
