"""Loads a program's C, and calls it."""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from ctypes import c_int32, c_uint64
from functools import cached_property
from typing import ClassVar, TypeAlias

from ruleengine.engine import Outcome
from ruleengine.engine.lowlevel import chance
from ruleengine.native import cache
from ruleengine.native.codegen.emit import emit
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.compilers import Unavailable
from ruleengine.program.ir.model import Program

WAITING, OVER, FAULTED, OUT_OF_ROOM = range(4)
"""`FAULTED`: only the interpreter can say what happens. `OUT_OF_ROOM`: `larger` may help."""

Result: TypeAlias = tuple[Outcome, int]
"""How a game came out, and how many answers were given."""

MORE_ROOM = {1: 4, 4: 16, 16: 80}
# The C has static scratch memory, and lets Python run when it looks for Ctrl-C.
LOCK = threading.RLock()


class NativeGame:
    """A state is a `bytearray`, and any copy of it is a clone.

    `room` multiplies each size that had to be guessed, and `arena` picks the build with bots in it.
    The `playouts` build is the fastest, but serves `Playouts` alone. Raises `Unavailable`.
    """

    seconds_building: ClassVar[float] = 0.0
    """What this process has spent so far on writing, compiling and loading C."""

    def __init__(
        self, program: Program, room: int = 1, arena: bool = False, playouts: bool = False
    ) -> None:
        with building():
            self.program = program
            self.unit = self.new_unit(room, arena, playouts)
            self._c = cache.load(emit(self.unit))
        self.call("watch_signals", ctypes.pythonapi.PyErr_CheckSignals)
        self.state_size = self.call("state_size")
        self.options = (c_int32 * len(program.option_values))(*program.option_values)
        self.outcome_words = 2 + 3 * (1 + program.players) + max(1, len(program.metrics))

    def new_unit(self, room: int, arena: bool, playouts: bool) -> TranslationUnit:
        return TranslationUnit(self.program, room, arena, playouts=playouts)

    @classmethod
    def if_cached(
        cls, program: Program, arena: bool = False, playouts: bool = False
    ) -> NativeGame | None:
        with building():
            is_cached = cache.holds(emit(TranslationUnit(program, arena=arena, playouts=playouts)))
        return cls(program, arena=arena, playouts=playouts) if is_cached else None

    def larger(self) -> NativeGame | None:
        """The same game with more room, if there can be one. Its states are laid out otherwise."""
        return self._larger

    @cached_property
    def _larger(self) -> NativeGame | None:
        if (unit := self.unit).room in MORE_ROOM:
            with suppress(Unavailable):
                return type(self)(self.program, MORE_ROOM[unit.room], unit.arena, unit.playouts)
        return None

    def call(self, name: str, *arguments: object) -> int:
        """Runs a C function that gives an `int`. A plain Python number is passed as one too."""
        with LOCK:
            result: int = getattr(self._c, name)(*arguments)
        return result

    def start(self, seed: int) -> tuple[bytearray, int]:
        state = bytearray(self.state_size)
        return state, self.call("start", pointer(state), self.options, c_uint64(seed & chance.MASK))

    def answer(self, state: bytearray, index: int) -> int:
        return self.call("answer", pointer(state), index)

    def question(self, state: bytearray) -> tuple[int, int]:
        """The seat that is asked, and how many answers it has."""
        words = memoryview(state).cast("i")
        return words[0], words[1]

    def outcome(self, state: bytearray) -> Result | None:
        words = (c_int32 * self.outcome_words)()
        self.call("read_outcome", pointer(state), words)
        return self.result(words[:])

    def result(self, words: Sequence[int]) -> Result | None:
        """Reads the C's `Outcome`, if it is that of a finished game."""
        ending, answered = words[:2]
        if ending < 0:
            return None
        width = 1 + self.program.players
        *starts, end = range(2, 2 + 4 * width, width)
        winners, scores, payoffs = (tuple(words[at + 1 : at + 1 + words[at]]) for at in starts)
        metrics = tuple(words[end : end + len(self.program.metrics)])
        has_payoffs = words[starts[2]] >= 0
        return Outcome(ending, winners, scores, payoffs if has_payoffs else None, metrics), answered


def pointer(state: bytearray) -> ctypes.Array[ctypes.c_char]:
    return (ctypes.c_char * len(state)).from_buffer(state)


@contextmanager
def building() -> Iterator[None]:
    """Counts the time in the block as `seconds_building`. Blocks may be nested."""
    started = time.perf_counter() - NativeGame.seconds_building
    try:
        yield
    finally:
        NativeGame.seconds_building = time.perf_counter() - started
