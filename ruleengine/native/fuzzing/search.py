"""Loads a program's fuzzing build, runs its search, and reads the games that it hands over."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Hashable, Sequence
from ctypes import POINTER, Structure, byref, c_int32, c_int64, c_uint32, c_uint64
from enum import Flag, IntEnum, auto
from typing import NamedTuple

from ruleengine.engine import Draw
from ruleengine.native import cache
from ruleengine.native.codegen.emit import emit
from ruleengine.native.codegen.sites import Resources, Sites
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.fuzzing.changed_pieces import changed_pieces
from ruleengine.native.game import pointer
from ruleengine.program.ir.model import Program

_FLAGS = ("-Og",)
"""A search runs for seconds, so a quick compile is worth more than the fastest code."""
_MOST_WAYS = 32
_LOCK = threading.Lock()
"""The game in hand is in static memory, and other threads run while the C does."""


class Reason(IntEnum):
    """Why a game is handed over. The numbers are the C's."""

    FAULTED = 2
    OUT_OF_ROOM = 3
    NEW_WAY = 5
    LOOP = 6
    CLAIM_MET = 7


class Tactic(Flag):
    """The ways in which the search plays: see `tactics.h`."""

    UNIFORM = auto()
    HABITS = auto()
    MERIT = auto()
    FORESIGHT = auto()
    LOOPS = auto()
    NEAR_MISSES = auto()
    EXTREMES = auto()


EVERY_TACTIC = ~Tactic(0)


class Seen(NamedTuple):
    """What one probe has seen. Large values are rounded."""

    results: int
    """0 if it was never reached, and 2 if its test has gone both ways."""
    least: int
    most: int


class Find(NamedTuple):
    """A game for the interpreter to play. Answers and outcomes are indexes among those on offer."""

    reason: Reason
    setup: int
    seed: int
    picks: Sequence[int]
    draws: dict[Draw, int]
    first: int
    """For a loop: after how many answers it starts. It closes with the last."""
    ways: Sequence[Hashable]
    """The new branches, named alike in every build of the game. Empty if there were many."""


class Tally(Structure):
    """`work` is about one for each answer, replays included. `news` grows with each new thing."""

    _fields_ = tuple((name, c_int64) for name in ("games", "ended", "answers", "work", "news"))


class _Tape(Structure):
    _fields_ = (
        *((name, c_int32) for name in ("setup", "seed", "pick_count", "draw_count")),
        ("picks", POINTER(c_int32)),
        ("draws", POINTER(c_int32)),
    )


class _Find(Structure):
    _fields_ = (
        ("tape", POINTER(_Tape)),
        *((name, c_int32) for name in ("reason", "answers", "first", "way_count")),
        ("ways", c_uint32 * _MOST_WAYS),
    )


_PICK_WORDS, _DRAW_WORDS = 3, 6


class NativeSearch:
    """One search of all the set-ups that share a program's C. Raises `Unavailable`.

    Play is uniform after `biased_answers`, or after the length of the longest uniform game.
    """

    def __init__(
        self,
        program: Program,
        resources: Resources,
        seed: int,
        biased_answers: int,
        room: int = 1,
        tactics: Tactic = EVERY_TACTIC,
    ) -> None:
        self._sites = Sites(program, resources)
        self.unit = unit = TranslationUnit(program, room, sites=self._sites)
        library = cache.load(emit(unit), _FLAGS)
        self._c = ctypes.CDLL(library._name, handle=library._handle)  # This one frees the GIL.
        names = [*(f"roll in {die}" for die in program.dice), *unit.layout.zone_stream]
        keys = [*unit.die_keys, *unit.layout.zone_key]
        self._streams = {unit.streams[key]: name for key, name in zip(keys, names, strict=True)}
        self._memory = pointer(bytearray(self._c.search_size()))
        self.tally = Tally.from_buffer(self._memory)
        self._c.open_search(self._memory, c_uint64(seed), biased_answers, tactics.value)
        for piece in changed_pieces(program):
            self._c.add_changed_piece(self._memory, piece)
        weakref.finalize(self, self._c.close_search, self._memory)

    def add_setup(self, option_values: Sequence[int]) -> bool:
        """Set-ups are numbered from 0 as they are added. False if there is no room for more."""
        options = (c_int32 * len(option_values))(*option_values)
        return bool(self._c.add_setup(self._memory, options) >= 0)

    def explore(self, work: int) -> list[Find]:
        """Does about that much more work, but stops as soon as it has something to hand over."""
        with _LOCK:
            count = self._c.explore(self._memory, c_int64(self.tally.work + work))
        finds = [self._find(number) for number in range(count)]
        self._c.drop_finds(self._memory)
        return finds

    def is_closing_in(self) -> bool:
        """Whether it came nearer to some fault than its first games did, and has not got there."""
        return bool(self._c.is_closing_in(self._memory))

    def seen(self) -> list[Seen]:
        """For each probe, so that tactics can be compared."""
        words = (c_int32 * (3 * max(1, len(self._sites.all))))()
        self._c.read_seen(self._memory, words)
        rows = zip(words[::3], words[1::3], words[2::3], strict=True)
        return [Seen(results.bit_count(), least, most) for results, least, most in rows]

    def _find(self, number: int) -> Find:
        find = _Find()
        self._c.read_find(self._memory, number, byref(find))
        tape = find.tape.contents
        words = tape.draws[: tape.draw_count * _DRAW_WORDS]
        columns = (words[column::_DRAW_WORDS] for column in range(4))
        draws = {
            Draw(self._streams[stream], turn, depth): index
            for stream, turn, depth, index in zip(*columns, strict=True)
        }
        picks = tape.picks[: find.answers * _PICK_WORDS][::_PICK_WORDS]
        ways = [(self._sites.all[way // 2].name, way % 2) for way in find.ways[: find.way_count]]
        return Find(Reason(find.reason), tape.setup, tape.seed, picks, draws, find.first, ways)
