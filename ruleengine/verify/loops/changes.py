"""What a variant has changed: the rows to try first, and the lines to blame first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from math import inf

from ruleengine.definition import Document
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, entries_of, items_of, text_of
from ruleengine.program.ir.instructions import Branch
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import Origin, RowRef
from ruleengine.syntax import TABLE_SECTIONS
from ruleengine.verify.loops.laps import Row

_WORDS = ("id", "name", "text", "about", "rule", "reading", "stand_in")
"""The keys of a row that change no rule."""
_LIMITS = ("if", "where", "choose")
"""The keys that say when an answer is on offer."""


class Changes:
    def __init__(self, document: Document) -> None:
        self._document = document
        base = document.stack.bottom if document.stack and document.variants else None
        self._base_code = {part for scalar in _scalars(base) for part in _parts(scalar)}
        self._base = base
        self._base_keys = {key for _, mapping in _mappings(base) for key in mapping.entries}
        self._own = [s for s in _scalars(document.root) if self.is_in_variant(s.place)]
        self._is_new: dict[tuple[str, int, RowRef | None], bool] = {}

    def is_in_variant(self, place: Place) -> bool:
        return place.file in self._document.variants

    def depth(self, place: Place) -> int:
        """0 in the base, 2 in the variant that was asked for, and 1 in a variant between them."""
        variants = self._document.variants
        if place.file not in variants:
            return 0
        return 2 if variants[place.file] == variants.get(self._document.file) else 1

    def is_new(self, origin: Origin) -> bool:
        """Whether a variant wrote it, and did not only copy it with the base's function or row."""
        if not self.is_in_variant(origin.place):
            return False
        key = file, line, row = origin.place.file, origin.place.line, origin.row
        if key not in self._is_new:
            old = self._base_code if row is None else self._base_code_of(row)
            above = [s for s in self._own if s.place.file == file and s.place.line <= line]
            start = max((scalar.place.line for scalar in above), default=0)
            self._is_new[key] = not old or any(
                not old.issuperset(_parts(scalar)) for scalar in above if scalar.place.line == start
            )
        return self._is_new[key]

    def _base_code_of(self, row: RowRef) -> set[str]:
        nodes = _row_nodes(self._base, row.table, row.id)
        return {part for node in nodes for scalar in _scalars(node) for part in _parts(scalar)}

    def _differs(self, scalar: Scalar) -> bool:
        return not self._base_code.issuperset(_parts(scalar))

    def new_limits(self, branch: Branch) -> list[Place]:
        """For an answer that the base has too: what a variant changed of when it is on offer."""
        place = branch.place
        if not self.is_in_variant(place) or (branch.name and branch.name not in self._base_keys):
            return []
        for key, mapping in _mappings(self._document.root):
            starts = (
                key,
                *(node.place for node in (*mapping.keys.values(), *mapping.entries.values())),
            )
            if place in starts and (limits := mapping.entries.keys() & _LIMITS):
                scalars = (s for name in sorted(limits) for s in _scalars(mapping.entries[name]))
                return [scalar.place for scalar in scalars if self._differs(scalar)]
        return []

    def first_within(self, edit: Place, places: Iterable[Place]) -> Place | None:
        """The first of those places that is part of the edit that starts there."""
        end = self._end_of(edit)
        return next((p for p in places if p.file == edit.file and edit.line <= p.line < end), None)

    def _end_of(self, edit: Place) -> float:
        """The line on which the next edit in that file starts."""
        layers = self._document.stack.layers if self._document.stack else ()
        starts = (each.place for layer in layers for each in layer.edits)
        return min(
            (s.line for s in starts if s.file == edit.file and s.line > edit.line), default=inf
        )

    def cells(self, table: str, row: str) -> list[Place]:
        """Where a variant has set something of that row that the rules can read."""
        return [
            value.place
            for node in _row_nodes(self._document.root, table, row)
            for key, value in entries_of(node).items()
            if key not in _WORDS and self.is_in_variant(value.place)
        ]

    def rows(self, program: Program) -> list[Row]:
        """The rows that a variant has added, changed or named."""
        if not self._document.variants:
            return []
        words = {word for scalar in self._own for word in _words(scalar.text)}
        return [
            (number, row)
            for number, table in enumerate(program.tables)
            for row, id_ in enumerate(table.ids)
            if id_ in words or (len(table.ids) < 500 and self.cells(table.name, id_))
        ]


def _row_nodes(root: Node | None, table: str, row: str) -> Iterator[Node]:
    for section in TABLE_SECTIONS:
        node = entries_of(entries_of(root).get(section)).get(table)
        for each in items_of(entries_of(node).get("rows")):
            if text_of(entries_of(each).get("id")) == row:
                yield each


def _scalars(node: Node | None) -> Iterator[Scalar]:
    if isinstance(node, Scalar):
        yield node
    elif isinstance(node, Mapping | Sequence):
        for child in entries_of(node).values() if isinstance(node, Mapping) else items_of(node):
            yield from _scalars(child)


def _mappings(
    node: Node | None, key: Place | None = None
) -> Iterator[tuple[Place | None, Mapping]]:
    """Each with the place of the key that it is under."""
    if isinstance(node, Mapping):
        yield key, node
    for name, child in entries_of(node).items():
        assert isinstance(node, Mapping)
        yield from _mappings(child, node.keys.get(name, child).place)
    for child in node.items if isinstance(node, Sequence) else ():
        yield from _mappings(child)


def _parts(scalar: Scalar) -> list[str]:
    """Its steps, without their spaces."""
    return "".join(scalar.text.split()).split(";")


def _words(text: str) -> list[str]:
    return "".join(c if c.isalnum() or c == "_" else " " for c in text).split()
