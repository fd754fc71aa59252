"""Walks and rewrites syntax trees, steps and expressions alike, as Python's `ast` module does."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from msgspec.structs import replace

from ruleengine.syntax.expressions import SyntaxNode
from ruleengine.syntax.steps import Block


def children(node: SyntaxNode) -> Iterator[SyntaxNode]:
    """The nodes directly inside this one, in the order of its fields."""
    for name in _fields(type(node)):
        value = getattr(node, name)
        for item in value if isinstance(value, tuple) else (value,):
            if isinstance(item, SyntaxNode):
                yield item


def walk(node: SyntaxNode) -> Iterator[SyntaxNode]:
    """The node and all that is inside it, each before its own children (pre-order)."""
    waiting = [node]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(list(children(node)))


class NodeVisitor:
    """Calls `visit_If` for an `If`, and so on.

    With no method for the node's class it tries the base classes (`visit_Question`,
    `visit_Block`, `visit_Step`), and then `generic_visit`, which visits the children.
    """

    def visit(self, node: SyntaxNode) -> Any:
        for name in _method_names(type(node)):
            if method := getattr(self, name, None):
                return method(node)
        return self.generic_visit(node)

    def generic_visit(self, node: SyntaxNode) -> Any:
        for child in children(node):
            self.visit(child)


class NodeTransformer(NodeVisitor):
    """A visitor whose methods give the node that takes the visited one's place.

    For an item of a tuple, or for a body, a method may also give a list of nodes, or None to
    remove it. A node in which nothing changed is given back as the same object.
    """

    def generic_visit(self, node: SyntaxNode) -> Any:
        changes: dict[str, object] = {}
        for name in _fields(type(node)):
            old = getattr(node, name)
            if isinstance(old, SyntaxNode):
                if (new := self.transform(old)) is not old:
                    changes[name] = new
            elif isinstance(old, tuple) and old and isinstance(old[0], SyntaxNode):
                items = tuple(new for item in old for new in _listed(self.visit(item)))
                if list(map(id, items)) != list(map(id, old)):
                    changes[name] = items
        return replace(node, **changes) if changes else node

    def transform(self, node: SyntaxNode) -> Any:
        """As `visit`, but what takes the place of a `Block` is always a `Block`."""
        new = self.visit(node)
        if isinstance(node, Block) and not isinstance(new, Block):
            return Block(tuple(_listed(new)), source=node.source, is_part=True)
        return new


def _listed(result: Any) -> list[Any]:
    return result if isinstance(result, list) else [] if result is None else [result]


@cache
def _fields(kind: type[SyntaxNode]) -> tuple[str, ...]:
    """The fields that may hold children. `Line.written` only repeats `Line.steps`."""
    return tuple(name for name in kind.__struct_fields__ if name not in ("at", "written"))


@cache
def _method_names(kind: type[SyntaxNode]) -> tuple[str, ...]:
    return tuple(f"visit_{base.__name__}" for base in kind.__mro__ if issubclass(base, SyntaxNode))
