"""The built-in bots, as the C is told of them."""

from __future__ import annotations

from ctypes import Structure, c_int32, c_void_p
from dataclasses import dataclass

from ruleengine.native.game import NativeGame

RANDOM, POLICY, SEARCH = range(3)


class PlayerStruct(Structure):
    """`Player` in `arena/games.h`."""

    _fields_ = (("kind", c_int32), ("policy", c_void_p))


@dataclass(frozen=True)
class Player:
    """One seat's bot, in any build of a game."""

    kind: int = RANDOM

    @property
    def needs_knowledge(self) -> bool:
        return self.kind != RANDOM

    def seated(self, native: NativeGame) -> PlayerStruct:
        """What the struct points to lasts as long as this player does."""
        return PlayerStruct(self.kind)
