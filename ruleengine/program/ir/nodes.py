"""The base class of everything in the IR that is, or can hold, an expression."""

from __future__ import annotations

from typing import ClassVar

from msgspec import Struct


class Node(Struct, frozen=True):
    """An expression, an instruction, or a part of one: a phrase, a branch or a field."""

    CHILDREN: ClassVar[tuple[str, ...]] = ()
    """The fields that hold a node, `None`, or a tuple of nodes. Walks follow only these."""
