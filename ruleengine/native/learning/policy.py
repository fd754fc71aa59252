"""A trained policy: as stored numbers, and made ready for one compiled game."""

from __future__ import annotations

import ctypes
import zlib
from ctypes import addressof, c_uint64, c_void_p
from functools import cached_property, lru_cache
from typing import NamedTuple

from ruleengine.engine.lowlevel import Position
from ruleengine.native.game import NativeGame, pointer
from ruleengine.native.importing import DoesNotFit, Importer
from ruleengine.native.learning.feature_tables import feature_tables
from ruleengine.native.learning.network import network_library, zeroed

_LARGEST_BYTES = 2**24


class Policy(NamedTuple):
    """The network's numbers, compressed. They are the same on every machine."""

    weights: bytes

    @property
    def is_whole(self) -> bool:
        return bool(self.numbers())

    def numbers(self) -> bytes:
        """The C's `Network`. It is empty if the bytes are damaged."""
        unpacker = zlib.decompressobj()
        try:
            numbers = unpacker.decompress(self.weights, _LARGEST_BYTES)
        except zlib.error:
            return b""
        return numbers if unpacker.eof else b""


class BoundPolicy:
    """`address` is that of the C's `Policy`, for as long as this object lives.

    With no policy, the network is blank. Raises `Unavailable`.
    """

    def __init__(self, native: NativeGame, policy: Policy | None = None) -> None:
        self.native, self.library = native, network_library(native.call("vector_level"))
        self.network = zeroed(self.library.room_for_network())
        if policy is not None:
            numbers = policy.numbers()[: len(self.network)]
            ctypes.memmove(self.network, numbers, len(numbers))
            if not self.library.is_sound(self.network, len(numbers)):
                raise ValueError("not a policy")
        self._tables = feature_tables(native.unit)
        calls = addressof(ctypes.c_char.in_dll(self.library, "network_calls"))
        parts = calls, addressof(self.network), *(t.buffer_info()[0] for t in self._tables)
        self._struct = (c_void_p * len(parts))(*parts)
        self.address = c_void_p(addressof(self._struct))

    def pick(
        self, position: Position, seat: int, allowed: bytes, bits: int, iterations: int = 0
    ) -> int | None:
        """The index of the seat's answer, given a flag for each. None if the C cannot say.

        With `iterations`, the policy guides a search of so many playouts.
        """
        try:
            words = self._importer.waiting(position, seat)
        except DoesNotFit:
            return None
        state = pointer(bytearray(self.native.state_size))
        known = c_void_p(words.buffer_info()[0]), self.address, allowed, c_uint64(bits)
        name, more = ("answer_by_search", [iterations]) if iterations else ("answer_by_policy", [])
        index = self.native.call(name, state, self.native.options, *known, *more)
        return index if index >= 0 else None

    @cached_property
    def _importer(self) -> Importer:
        return Importer(self.native.unit)


@lru_cache(maxsize=32)
def bound_policy(native: NativeGame, policy: Policy) -> BoundPolicy:
    """As `BoundPolicy`, but those that were used last are kept."""
    return BoundPolicy(native, policy)
