"""Many games between random players, played and added up in C."""

from __future__ import annotations

from collections.abc import Iterator
from ctypes import c_int32, c_int64, c_uint64
from itertools import islice
from typing import NamedTuple
from weakref import WeakSet

from ruleengine.engine.lowlevel import chance
from ruleengine.native.game import OUT_OF_ROOM, NativeGame, Result, pointer


class Totals(NamedTuple):
    answers: int
    endings: list[int]
    wins: list[list[int]]
    """By seat, and then by how many others shared the win."""
    sums: list[int]
    """Of each seat's score, and then of each metric."""
    squares: list[int]


_outgrown: WeakSet[NativeGame] = WeakSet()
"""Later runs start in a larger build than these, or each would be played twice."""


class Playouts:
    """The numbered games of a run. If any lacks room, a larger build plays them all."""

    def __init__(
        self, native: NativeGame, seed: int, numbers: range, may_grow: bool = True
    ) -> None:
        self._numbers = numbers
        self._rows = (c_int32 * (native.outcome_words * len(numbers)))()
        while may_grow and native in _outgrown:
            native = native.larger() or native
        self._play(native, seed)
        while may_grow and -OUT_OF_ROOM in self._endings and (larger := self.native.larger()):
            _outgrown.add(self.native)
            self._play(larger, seed)

    def _play(self, native: NativeGame, seed: int) -> None:
        self.native, state = native, pointer(bytearray(native.state_size))
        run = c_uint64(seed & chance.MASK), c_int64(self._numbers.start), len(self._numbers)
        unfinished = native.call("play_out", state, native.options, *run, self._rows)
        self._endings: list[int] = self._rows[:: native.outcome_words] if unfinished else []

    def unfinished(self) -> list[int]:
        """The numbers of the games that are left to the interpreter."""
        return [self._numbers[index] for index, ending in enumerate(self._endings) if ending < 0]

    def results(self) -> Iterator[Result | None]:
        size = self.native.outcome_words
        for at in range(0, len(self._rows), size):
            yield self.native.result(self._rows[at : at + size])

    def totals(self) -> Totals:
        """Of the finished games."""
        return totals_from(self.native, "add_up", self._rows, len(self._numbers))


def totals_from(native: NativeGame, function: str, *arguments: object) -> Totals:
    """Calls a C function whose last parameter is the `Totals` that it adds to."""
    program, players = native.program, native.program.players
    measures = players + len(program.metrics)
    sizes = (1, max(1, len(program.endings)), players * players, measures, measures, measures)
    words = (c_int64 * sum(sizes))()
    native.call(function, *arguments, words)
    rest = iter(words[:])
    (answers,), endings, wins, sums, highs, lows = (list(islice(rest, n)) for n in sizes)
    by_seat = [wins[at : at + players] for at in range(0, len(wins), players)]
    squares = [(high << 32) + low for high, low in zip(highs, lows, strict=True)]
    return Totals(answers, endings, by_seat, sums, squares)
