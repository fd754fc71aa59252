"""Compares a table's rows before and after a variant, by their ids."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.definition.variants.edits import Address, Edit
from ruleengine.definition.variants.merge import identity
from ruleengine.document.nodes import Mapping, Node, Sequence, entries_of, items_of, plain
from ruleengine.document.paths import nodes_along, replaced


def rows_at(game: Mapping, address: Address) -> dict[str, Mapping]:
    """The rows at an address such as `pieces`, `card`, `rows`, by id or else by place."""
    nodes = list(nodes_along(game, address))
    return _by_id(nodes[-1] if len(nodes) > len(address) else None)


def _by_id(rows: Node | None) -> dict[str, Mapping]:
    listed = (row for row in items_of(rows) if isinstance(row, Mapping))
    return {identity(row) or str(row.place): row for row in listed}


def _differs(one: Node | None, other: Node | None) -> bool:
    return (one and plain(one)) != (other and plain(other))


def cell_edits(card_list: Edit, base: Mapping) -> Iterator[Edit]:
    """What a card list that replaces a table's rows comes to, row by row and cell by cell."""
    address = card_list.address
    old, new = rows_at(base, address), _by_id(card_list.node)
    for name in (name for name in old if name not in new):
        yield Edit((*address, name), "remove", old[name], card_list.place, ())
    for name, row in new.items():
        if name not in old:
            yield Edit((*address, name), "add", row, row.place, ())
            continue
        for column, cell in row.entries.items():
            if _differs(cell, old[name].entries.get(column)):
                yield Edit((*address, name, column), "set", cell, cell.place, ())


def merge_rows(address: Address, base: Mapping, ours: Mapping, theirs: Mapping) -> Mapping:
    """A three-way merge: `theirs`, with what `ours` did to those rows of `base`."""
    old, kept, new = (rows_at(game, address) for game in (base, ours, theirs))
    if not new:
        return theirs
    rows: list[Node] = []
    for name, row in new.items():
        if name in old and name in kept:
            for column, cell in kept[name].entries.items():
                was, own = entries_of(old[name]).get(column), row.entries.get(column)
                if _differs(cell, was) and (own is None or not _differs(own, was)):
                    row = row.with_entry(kept[name].key(column), cell)
        if name in kept or name not in old:
            rows.append(row)
    rows += [row for name, row in kept.items() if name not in old and name not in new]
    return replaced(theirs, {address: Sequence(rows, next(iter(new.values())).place)})
