"""The files of a game as a stack: one base, and the variants that are applied to it in order."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from ruleengine.definition.variants.edits import Edit, edits_of, step_addresses
from ruleengine.document.nodes import Mapping


@dataclass(frozen=True, eq=False)
class Layer:
    """One variant, with its card lists read."""

    variant: Mapping
    base: Mapping
    """The game that it was written for."""
    ancestors: frozenset[Layer]
    files: tuple[str, ...]
    """Its own file and its card lists, as places call them."""

    @cached_property
    def edits(self) -> list[Edit]:
        has_steps = "steps" in self.variant.entries
        return edits_of(self.variant, step_addresses(self.base) if has_steps else {})


@dataclass(frozen=True, eq=False)
class Stack:
    bottom: Mapping
    """The game that extends nothing."""
    layers: tuple[Layer, ...]
    """Each variant once, after all those that it extends."""
    game: Mapping
    """The result."""
