"""Paths into a document: the keys and list indexes that lead from its root to one node."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

from ruleengine.document.nodes import Mapping, Node, Sequence, entries_of

Path: TypeAlias = tuple[str | int, ...]


def nodes_along(root: Node, path: Path) -> Iterator[Node]:
    """The root, then each node on the way to `path`, for as far as the document goes."""
    node = root
    yield node
    for key in path:
        if isinstance(node, Sequence) and isinstance(key, int) and key < len(node.items):
            node = node.items[key]
        elif isinstance(node, Mapping) and isinstance(key, str) and key in node.entries:
            node = node.entries[key]
        else:
            return
        yield node


def matching(node: Node, pattern: str, path: Path = ()) -> list[tuple[Path, Node]]:
    """The nodes at a dotted pattern, in which `*` is any key and `#` is any list index.

    Each comes with its path, which starts with `path`.
    """
    found = [(path, node)]
    for part in pattern.split("."):
        if part == "#":
            lists = [(at, outer.items) for at, outer in found if isinstance(outer, Sequence)]
            found = [((*at, n), item) for at, items in lists for n, item in enumerate(items)]
        elif part == "*":
            found = [((*at, k), v) for at, outer in found for k, v in entries_of(outer).items()]
        else:
            found = [((*at, part), v) for at, outer in found if (v := entries_of(outer).get(part))]
    return found


def replaced(root: Mapping, changes: dict[Path, Node]) -> Mapping:
    """A copy with a new node at each path. All that is not on the way to one is shared."""
    result = _replaced(root, changes) if changes else root
    assert isinstance(result, Mapping)
    return result


def _replaced(node: Node, changes: dict[Path, Node]) -> Node:
    if () in changes:
        return changes[()]
    inner: defaultdict[str | int, dict[Path, Node]] = defaultdict(dict)
    for path, new in changes.items():
        inner[path[0]][path[1:]] = new

    def child(key: str | int, old: Node) -> Node:
        return _replaced(old, inner[key]) if key in inner else old

    if isinstance(node, Sequence):
        return Sequence([child(index, item) for index, item in enumerate(node.items)], node.place)
    assert isinstance(node, Mapping)
    return Mapping({k: child(k, value) for k, value in node.entries.items()}, node.place, node.keys)
