"""A variant as a list of separate edits, each addressed by the thing that it changes.

Clashes between expansions are found by comparing addresses, and the cause of a fault in the base
by leaving edits out.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from ruleengine.definition.variants.merge import (
    COLUMN_KEYS,
    DIRECTIVES,
    NAMED_SECTIONS,
    SHORT_FORMS,
    WITH_BRACKETS,
    identity,
)
from ruleengine.diagnostics import Place
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Sequence,
    bare_name,
    entries_of,
    items_of,
    plain,
    text_of,
)
from ruleengine.document.paths import Path
from ruleengine.syntax import TABLE_SECTIONS, GameCode, OutlineParser

Address: TypeAlias = tuple[str, ...]
"""The names that lead to a thing. A row or a step is named by its id, and never by a position."""

Kind: TypeAlias = Literal["set", "add", "remove", "before", "after", "card list"]


@dataclass(frozen=True, eq=False)
class Edit:
    address: Address
    kind: Kind
    node: Node
    place: Place
    sources: tuple[Path, ...]
    """Where it is written in the variant."""
    signature: str = ""
    """The key, if that says more than the name: `gain(p, n)`."""

    @property
    def is_to_step(self) -> bool:
        return bool(self.sources) and self.sources[0][0] == "steps"

    def is_same_as(self, other: Edit) -> bool:
        signatures = {self.signature, other.signature} - {""}
        return (
            (self.address, self.kind) == (other.address, other.kind)
            and len(signatures) < 2
            and (self.kind == "remove" or plain(self.node) == plain(other.node))
        )


def edits_of(variant: Mapping, steps: dict[str, Address]) -> list[Edit]:
    """The edits, in the order in which they are made. `steps` has the base's `step_addresses`.

    To remove something and add it again counts as one edit, which sets it.
    """
    removals = list(_removals(variant.entries.get("remove"), (), ("remove",)))
    additions = list(_inside(variant.entries.get("add"), (), ("add",), "add"))
    for index, removal in enumerate(removals):
        size = len(removal.address)
        if again := [edit for edit in additions if edit.address[:size] == removal.address]:
            sources = (*removal.sources, *(edit.sources[0] for edit in again))
            node = Sequence([edit.node for edit in again], again[0].place)
            removals[index] = Edit(removal.address, "set", node, node.place, sources)
            additions = [edit for edit in additions if edit.address[:size] != removal.address]
    changes = _inside(variant.without(*DIRECTIVES), (), (), "set")
    return [*removals, *additions, *changes, *_step_edits(variant.entries.get("steps"), steps)]


def without(variant: Mapping, edits: Iterable[Edit]) -> Mapping:
    """The variant as if these edits had not been written."""
    pruned = _pruned(variant, [source for edit in edits for source in edit.sources])
    return pruned if isinstance(pruned, Mapping) else Mapping({}, variant.place)


def step_addresses(game: Mapping) -> dict[str, Address]:
    """The address of each step that has an id. It starts with that of whatever holds the step."""
    names = {id(step.source): name for name, step in GameCode(game, OutlineParser()).named_steps()}
    found: dict[str, Address] = {}

    def visit(node: Node, address: Address) -> None:
        if isinstance(node, Sequence):
            for item in node.items:
                visit(item, address)
        elif isinstance(node, Mapping):
            if own := identity(node):
                address = (*address, own)
            if id(node) in names:
                found.setdefault(names[id(node)], address)
            for key, inner in node.entries.items():
                visit(inner, (*address, _name(address, key)))

    visit(game, ())
    return found


def _name(parent: Address, key: str) -> str:
    return bare_name(key) if parent and parent[-1] in WITH_BRACKETS else key


def _inside(node: Node | None, address: Address, path: Path, kind: Kind) -> Iterator[Edit]:
    for key, value in entries_of(node).items():
        assert isinstance(node, Mapping)
        if key == "id" and len(address) == 4:
            continue
        name = _name(address, key)
        signature = "".join(key.split()) if name != key else ""
        place = node.key(key).place
        yield from _split(Edit((*address, name), kind, value, place, ((*path, key),), signature))


def _split(edit: Edit) -> Iterator[Edit]:
    """The edit's parts, as finely as the merge treats them."""
    address, node, (path,) = edit.address, edit.node, edit.sources
    section, depth, is_new = address[0], len(address), edit.kind == "add"
    part = address[2] if section in TABLE_SECTIONS and depth > 2 else ""
    if part == "from" and depth == 3:
        yield replace(edit, address=(*address[:2], "rows"), kind="card list")
    elif (part, depth) == ("rows", 3) or (is_new and _is_joined_list(address, node)):
        for index, item in enumerate(items_of(node)):
            inner = (*address, _item_name(item, is_trigger=section == "triggers"))
            source = (*path, index) if isinstance(node, Sequence) else path
            if is_new:
                yield Edit(inner, "add", item, item.place, (source,))
            else:
                yield from _inside(item, inner, source, "set")
    elif section == "players":
        if depth == 1 and isinstance(node, Mapping):
            yield from _inside(node, address, path, "set")
        elif address[-1] in ("players", "values"):
            yield replace(edit, address=("players", "values"))
        elif address[-1] in ("min", "max"):
            yield replace(edit, address=("players", "values", address[-1]))
        else:
            yield edit
    elif isinstance(node, Mapping) and _is_merged(address, is_new):
        # Keys under a name with brackets stand or fall together, and a new table may have none.
        if edit.signature or (is_new and depth == 2 and not node.entries):
            yield edit
        else:
            yield from _inside(node, address, path, edit.kind)
    elif depth == 2 and section in SHORT_FORMS and not is_new:
        yield replace(edit, address=(*address, SHORT_FORMS[section]))
    else:
        yield edit


def _item_name(item: Node, is_trigger: bool) -> str:
    """An item with no id is named by its place, so that it is like no other."""
    is_one_line = is_trigger and not isinstance(item, Mapping)
    return ("" if is_one_line else identity(item)) or str(item.place)


def _is_joined_list(address: Address, node: Node) -> bool:
    is_words = (address[0], len(address)) == ("enums", 2) or address[2:-1] == ("every",)
    return address == ("triggers",) or (is_words and isinstance(node, Sequence))


def _is_merged(address: Address, is_new: bool) -> bool:
    """Whether a mapping here changes only the keys that it gives."""
    section, depth = address[0], len(address)
    if section in TABLE_SECTIONS:
        return depth < 3 or (depth == 3 and address[2] in COLUMN_KEYS)
    if depth == 1 or section == "constants":
        return section in NAMED_SECTIONS
    return depth == 2 and not is_new and section in (*SHORT_FORMS, "boards", "grids", "endings")


def _removals(request: Node | None, address: Address, path: Path) -> Iterator[Edit]:
    if isinstance(request, Mapping):
        for key, inner in request.entries.items():
            yield from _removals(inner, (*address, _name(address, key)), (*path, key))
        return
    for index, name in enumerate(items_of(request)):
        source = (*path, index) if isinstance(request, Sequence) else path
        yield Edit((*address, _name(address, text_of(name))), "remove", name, name.place, (source,))


def _step_edits(section: Node | None, steps: dict[str, Address]) -> Iterator[Edit]:
    for name, edit in entries_of(section).items():
        assert isinstance(section, Mapping)
        address, path = steps.get(name, ("steps", name)), ("steps", name)
        if not isinstance(edit, Mapping):
            yield Edit(address, "remove", edit, section.key(name).place, (path,))
            continue
        kinds: dict[str, Kind] = {"replace": "set", "before": "before", "after": "after"}
        for key, kind in kinds.items():
            if key in edit.entries:
                yield Edit(address, kind, edit.entries[key], edit.key(key).place, ((*path, key),))
        if isinstance(change := edit.entries.get("change"), Mapping):
            for key, value in change.entries.items():
                source = (*path, "change", key)
                yield Edit((*address, key), "set", value, change.key(key).place, (source,))


def _pruned(node: Node, paths: list[Path]) -> Node | None:
    """The node without what is at these paths, or `None` if that leaves nothing."""
    if not paths:
        return node
    if () in paths:
        return None
    inner: dict[str | int, list[Path]] = {}
    for path in paths:
        inner.setdefault(path[0], []).append(path[1:])
    if isinstance(node, Sequence):
        items = [_pruned(item, inner.get(index, [])) for index, item in enumerate(node.items)]
        kept = [item for item in items if item is not None]
        return Sequence(kept, node.place) if kept else None
    assert isinstance(node, Mapping)
    values = {key: _pruned(value, inner.get(key, [])) for key, value in node.entries.items()}
    entries = {key: value for key, value in values.items() if value is not None}
    if entries.keys() <= {"id"}:
        return None
    return Mapping(entries, node.place, {key: node.key(key) for key in entries})
