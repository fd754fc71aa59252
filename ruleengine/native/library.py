"""Builds a program's C, keeps the result by its content, and calls it."""

from __future__ import annotations

import ctypes
import hashlib
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from ctypes import c_int32, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path

from ruleengine.engine.position import Outcome
from ruleengine.native.emit import emit
from ruleengine.program.model import Program

COMPILER = (
    "cc",
    "-std=c11",
    "-O2",
    "-w",
    "-fno-tree-loop-distribute-patterns",
    "-fno-tree-vectorize",
)
WAITING, OVER, FAULTED = range(3)


def build(source: str, cache: Path, compiler: Sequence[str] = COMPILER) -> Path:
    digest = hashlib.sha256("\0".join((*compiler, source)).encode()).hexdigest()
    library = cache / f"{digest[:32]}.so"
    if not library.exists():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            text, built = Path(folder, "game.c"), Path(folder, "game.so")
            text.write_text(source, encoding="ascii")
            subprocess.run([*compiler, "-shared", "-fPIC", "-o", built, text], check=True)
            # On Windows this fails if another process has already loaded the same file.
            with suppress(PermissionError):
                built.replace(library)
    return library


class NativeGame:
    """A state is a `bytearray`, and any copy of it is a clone."""

    def __init__(self, program: Program, cache: Path, compiler: Sequence[str] = COMPILER) -> None:
        self.program = program
        # The C has static scratch memory, so its calls keep the global interpreter lock.
        self._c = c = ctypes.PyDLL(str(build(emit(program), cache, compiler)))
        c.state_size.restype, c.outcome_of.restype, c.play_out.restype = c_size_t, c_void_p, None
        c.start.argtypes = [c_void_p, c_void_p, c_uint64]
        c.play_out.argtypes = [c_void_p, c_void_p, c_uint64, c_int64, c_int64, c_void_p]
        self.state_size: int = c.state_size()
        self._options = (c_int32 * len(program.option_values))(*program.option_values)
        self._outcome_words = 2 + 3 * (1 + program.players) + max(1, len(program.metrics))

    def start(self, seed: int) -> tuple[bytearray, int]:
        state = bytearray(self.state_size)
        return state, self._c.start(_pointer(state), self._options, seed)

    def answer(self, state: bytearray, index: int) -> int:
        return int(self._c.answer(_pointer(state), index))

    def question(self, state: bytearray) -> tuple[int, int]:
        """The seat that is asked, and how many answers it has."""
        words = memoryview(state).cast("i")
        return words[0], words[1]

    def outcome(self, state: bytearray) -> tuple[Outcome, int] | None:
        words = (c_int32 * self._outcome_words).from_address(self._c.outcome_of(_pointer(state)))
        return self._read(words[:])

    def play_out_raw(self, seed: int, numbers: range) -> ctypes.Array[c_int32]:
        words, state = (
            (c_int32 * (self._outcome_words * len(numbers)))(),
            bytearray(self.state_size),
        )
        self._c.play_out(_pointer(state), self._options, seed, numbers.start, len(numbers), words)
        return words

    def play_out(self, seed: int, numbers: range) -> list[tuple[Outcome, int] | None]:
        """For each game, its outcome and number of answers, or `None` to use the interpreter."""
        words, size = self.play_out_raw(seed, numbers), self._outcome_words
        return [self._read(words[at : at + size]) for at in range(0, len(words), size)]

    def _read(self, words: list[int]) -> tuple[Outcome, int] | None:
        if words[0] < 0:
            return None
        *starts, end = range(2, 2 + 4 * (1 + self.program.players), 1 + self.program.players)
        winners, scores, payoffs = (tuple(words[at + 1 : at + 1 + words[at]]) for at in starts)
        metrics = tuple(words[end : end + len(self.program.metrics)])
        has_payoffs = words[starts[2]] >= 0
        return Outcome(words[0], winners, scores, payoffs if has_payoffs else None, metrics), words[
            1
        ]


def _pointer(state: bytearray) -> ctypes.Array[ctypes.c_char]:
    return (ctypes.c_char * len(state)).from_buffer(state)
