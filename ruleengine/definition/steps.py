"""The steps that have an `id`. New code uses `Document.code.named_steps()`."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.document.nodes import Mapping, Node
from ruleengine.syntax import TABLE_SECTIONS, GameCode, OutlineParser

__all__ = ["TABLE_SECTIONS", "all_steps"]


def all_steps(root: Mapping) -> Iterator[tuple[str, Node]]:
    for name, step in GameCode(root, OutlineParser()).named_steps():
        assert isinstance(step.source, Mapping)
        yield name, step.source
