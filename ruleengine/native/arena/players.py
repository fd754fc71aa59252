"""The built-in bots, as the C is told of them."""

from __future__ import annotations

from collections.abc import Callable
from ctypes import POINTER, Structure, c_int32, c_void_p
from dataclasses import dataclass
from typing import NamedTuple

from ruleengine.native.codegen.preferences import all_preferences
from ruleengine.native.codegen.shapes import Label
from ruleengine.native.game import NativeGame
from ruleengine.native.learning.policy import Policy, bound_policy
from ruleengine.program.ir.model import Preference
from ruleengine.program.ir.values import NONE, Type

RANDOM, POLICY, SEARCH = range(3)
_NARROWINGS = ("never", "prefer", "avoid", "most", "fewest")


class _NarrowingStruct(Structure):
    """`Narrowing` in `arena/narrowing.h`."""

    _fields_ = (("kind", c_int32), ("preference", c_int32), ("barred", POINTER(c_int32)))


class PlayerStruct(Structure):
    """`Player` in `arena/games.h`."""

    _fields_ = (
        ("kind", c_int32),
        ("narrowing_count", c_int32),
        ("narrowings", POINTER(_NarrowingStruct)),
        ("policy", c_void_p),
        ("iterations", c_int32),
    )


class Never(NamedTuple):
    """A barred word. `value_as` gives what it means as a value of some type, or else `NONE`."""

    word: str
    value_as: Callable[[Type], int]

    def under(self, label: Label) -> int:
        if label.type is not None:
            return self.value_as(label.type)
        return 0 if label.branch == self.word else NONE


@dataclass(frozen=True)
class Player:
    """One seat's bot, in any build of a game. The `narrowings` come first, in order."""

    kind: int = RANDOM
    narrowings: tuple[Never | Preference, ...] = ()
    policy: Policy | None = None
    iterations: int = 0
    """Of a search, which the `policy` may guide. A search with none is `greedy`."""

    @property
    def needs_knowledge(self) -> bool:
        return self.kind != RANDOM

    def seated(self, native: NativeGame) -> PlayerStruct:
        """The struct keeps alive all that it points to."""
        steps = [_narrowing(native, each) for each in self.narrowings]
        struct = PlayerStruct(self.kind, len(steps), (_NarrowingStruct * len(steps))(*steps))
        struct.iterations = self.iterations
        if self.policy is not None:
            struct.bound = bound_policy(native, self.policy)
            struct.policy = struct.bound.address
        return struct


def _narrowing(native: NativeGame, step: Never | Preference) -> _NarrowingStruct:
    if isinstance(step, Preference):
        number = all_preferences(native.program).index(step)
        return _NarrowingStruct(_NARROWINGS.index(step.kind), number)
    barred = list(map(step.under, native.unit.shapes.labels))
    return _NarrowingStruct(_NARROWINGS.index("never"), 0, (c_int32 * len(barred))(*barred))
