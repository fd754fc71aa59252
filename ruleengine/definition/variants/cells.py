"""Single cells that a call sets, such as `baji.strength=5`, as one more variant."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ruleengine.definition.variants.layers import Layer, Stack
from ruleengine.definition.variants.merge import apply_variant
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence

TYPED = "<command line>"
"""What places call the variant that a call's cells make."""


class CellChange(NamedTuple):
    section: str
    table: str
    row: str
    column: str
    value: Node
    """Its place is in `TYPED`, and quotes the whole setting."""


def cell_variant(changes: Iterable[CellChange]) -> Mapping:
    """The sections of a variant that makes these changes."""
    sections: dict[str, dict[str, dict[str, Mapping]]] = {}
    for section, table, word, column, value in changes:
        rows = sections.setdefault(section, {}).setdefault(table, {})
        row = rows.get(word) or Mapping({"id": Scalar(word, value.place)}, value.place)
        rows[word] = row.with_entry(Scalar(column, value.place), value)
    place = Place(TYPED)

    def section_of(tables: dict[str, dict[str, Mapping]]) -> Mapping:
        listed = {name: Sequence([*rows.values()], place) for name, rows in tables.items()}
        return Mapping(
            {name: Mapping({"rows": rows}, place) for name, rows in listed.items()}, place
        )

    return Mapping({name: section_of(tables) for name, tables in sections.items()}, place)


def stacked(below: Stack, game: Mapping, changes: Iterable[CellChange]) -> Stack:
    """The stack with the changes on top. `game` is its result, after it has been checked."""
    layer = Layer(cell_variant(changes), game, frozenset(below.layers), (TYPED,))
    merged, faults = apply_variant(game, layer.variant)
    assert not faults, "each change names a cell that the compiler has found"
    return Stack(below.bottom, (*below.layers, layer), merged)
