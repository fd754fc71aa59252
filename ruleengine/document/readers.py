"""Reads the parts of a document that has passed its schema."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.i18n import problem


def entries(node: Node | None) -> Iterator[tuple[Scalar, Node]]:
    if isinstance(node, Mapping):
        for key, value in node.entries.items():
            yield node.keys.get(key) or Scalar(key, value.place), value


def items(node: Node | None) -> list[Node]:
    """A list's items; one value counts as a list of one."""
    if node is None:
        return []
    return node.items if isinstance(node, Sequence) else [node]


def scalar(node: Node) -> Scalar:
    if not isinstance(node, Scalar):
        raise error(node.place, problem("expected-single-value", "expected a single value here"))
    return node


def get(node: Node | None, key: str) -> Node | None:
    return node.entries.get(key) if isinstance(node, Mapping) else None


def text_at(node: Node | None, key: str) -> str | None:
    found = get(node, key)
    return found.text if isinstance(found, Scalar) else None
