"""What a game's steps need to have been declared. It is known only once they have been lowered.

So a game that has any such need is lowered again, with the needs that were found the time before.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.program.ir.model import Axis
from ruleengine.program.ir.values import Type

RESULT = -1
"""In `Needs.targets`, the position that stands for what a function gives back."""


class TemporaryChange(NamedTuple):
    """One way in which steps change a variable or a column until the end of a phase."""

    owner: Type | None
    name: str
    type: Type
    axes: tuple[Axis, ...]
    """The values of an axis of pieces are left out, since the reserve adds to them."""
    phase: str
    op: str
    """`=`, `+` or `*`."""
    is_shown: bool = True


@dataclass
class Needs:
    modifiers_recur: bool = False
    """Some modified value may be read while it is being worked out."""
    temporary: dict[TemporaryChange, Place] = field(default_factory=dict)
    created: set[tuple[int, int]] = field(default_factory=set)
    """The kind and the row of each piece that may be created."""
    created_in_secret: set[tuple[int, int]] = field(default_factory=set)
    secret_creations: set[Place] = field(default_factory=set)
    """The steps that may create a piece whose id some player does not know."""
    destroyed: set[int] = field(default_factory=set)
    """The kinds of piece that steps create or destroy."""
    has_targets: bool = False
    """Some value is a piece or a player."""
    targets: dict[tuple[str, int], int] = field(default_factory=dict)
    """By function and position, each input that gets both players and pieces: their kind."""
