"""Whole games between built-in bots, played and traced in C."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from ctypes import POINTER, Structure, byref, c_int32, c_int64, c_uint64, c_void_p
from ctypes import pointer as pointer_to
from itertools import islice, repeat
from typing import NamedTuple

from ruleengine.engine import Outcome
from ruleengine.engine.lowlevel import chance
from ruleengine.native.arena.players import Player, PlayerStruct
from ruleengine.native.game import OUT_OF_ROOM, NativeGame, building, pointer
from ruleengine.native.playouts import Totals, totals_from

CUT_OFF = 5
"""Why a game did not finish, besides `FAULTED` and `OUT_OF_ROOM`."""
STAGES = 10
"""The leader is kept at each tenth of the game."""

NO_LIMIT = 2**31 - 1
_GAMES_PER_CALL = 2048
_MOST_NAMES = 1 << 14
_TALLY_ENTRIES_PER_GAME = 512
"""A first guess, which is doubled as needed."""


class Lineup(NamedTuple):
    """Who plays a series, and how. `players` is by seat, in game 0."""

    players: Sequence[Player]
    seed: int
    rotate: bool = False
    is_traced: bool = False
    limit: int = NO_LIMIT
    options: Sequence[int] = ()
    """Values for the options, in place of the program's own."""


class _TracesStruct(Structure):
    _fields_ = (
        *((name, c_int32) for name in ("room", "used", "name_count")),
        *((name, c_void_p) for name in ("labels", "values", "leads", "sizes", "names", "counts")),
    )


class _SeriesStruct(Structure):
    _fields_ = (
        ("seed", c_uint64),
        ("numbers", POINTER(c_int64)),
        *((name, c_int32) for name in ("count", "rotate", "limit", "is_tracked")),
        ("options", POINTER(c_int32)),
        ("players", POINTER(PlayerStruct)),
        ("traces", POINTER(_TracesStruct)),
    )


class Traces:
    """The traces of one batch, as `arena/trace.h` writes them."""

    def __init__(self, players: int, games: int, room: int) -> None:
        self.tallies_per_game = 3 + 4 * players
        sizes = (
            _MOST_NAMES,
            _MOST_NAMES,
            games * STAGES,
            games * self.tallies_per_game,
            room,
            room,
        )
        parts = [_words(size) for size in sizes]
        self._labels, self._values, self.leads, self._sizes, self._names, self._counts = parts
        self.struct = _TracesStruct(room, 0, 0, *(part.buffer_info()[0] for part in parts))

    def named(self) -> Iterator[tuple[int, int]]:
        """The label and the value of each name that was met."""
        return islice(zip(self._labels, self._values, strict=True), self.struct.name_count)

    def tallies(self, names: Sequence[str], games: int) -> list[dict[str, int]]:
        """Every game's tallies, end to end. `names` words what `named` gave."""
        entries = zip(map(names.__getitem__, self._names), self._counts, strict=True)
        sizes = self._sizes[: games * self.tallies_per_game]
        return list(map(dict, map(islice, repeat(entries), sizes)))


class Batch:
    """The games that one call played: the first of `numbers`, and perhaps not all of them."""

    def __init__(
        self, native: NativeGame, lineup: Lineup, numbers: Sequence[int], room: int
    ) -> None:
        self.native, width = native, native.outcome_words
        self.traces = Traces(len(lineup.players), len(numbers), room) if lineup.is_traced else None
        with building():
            seated = [player.seated(native) for player in lineup.players]
        series = _SeriesStruct(
            lineup.seed & chance.MASK,
            (c_int64 * len(numbers)).from_buffer(array("q", numbers)),
            len(numbers),
            lineup.rotate,
            min(lineup.limit, NO_LIMIT),
            any(player.needs_knowledge for player in lineup.players),
            type(native.options)(*lineup.options) if lineup.options else native.options,
            (PlayerStruct * len(seated))(*seated),
            self.traces and pointer_to(self.traces.struct),
        )
        self._rows = rows = _words(width * len(numbers))
        state, outcomes = pointer(bytearray(native.state_size)), c_void_p(rows.buffer_info()[0])
        self.numbers = numbers[: native.call("play_series", state, byref(series), outcomes)]
        del rows[width * len(self.numbers) :]
        self.endings, self.answers = rows[::width], rows[1::width]

    def unfinished(self) -> list[tuple[int, int]]:
        """The index of each game that did not finish, and why."""
        endings = self.endings[: len(self.numbers)]
        return [(at, -ending) for at, ending in enumerate(endings) if ending < 0]

    def totals(self, remainder: int, step: int) -> Totals:
        """Of the finished games whose numbers leave that remainder when divided by `step`.

        The batch's numbers must be consecutive.
        """
        rows, first = c_void_p(self._rows.buffer_info()[0]), (remainder - self.numbers[0]) % step
        return totals_from(self.native, "add_up_every", rows, first, len(self.numbers), step)

    def outcomes(self) -> Iterator[Outcome]:
        """One for each game. That of an unfinished game means nothing."""
        program = self.native.program
        width = 1 + program.players
        winners, scores, payoffs = (
            map(_listed, self._columns(2 + part * width, width)) for part in range(3)
        )
        metrics = (
            self._columns(2 + 3 * width, len(program.metrics)) if program.metrics else repeat(())
        )
        rows = zip(self.endings, winners, scores, payoffs, metrics, strict=False)
        return map(Outcome._make, rows)

    def _columns(self, start: int, count: int) -> Iterator[tuple[int, ...]]:
        width = self.native.outcome_words
        return zip(*(self._rows[at::width] for at in range(start, start + count)), strict=True)


def batches(native: NativeGame, lineup: Lineup, numbers: Sequence[int]) -> Iterator[Batch]:
    """Plays the numbered games in order. A game that lacks room is played in a larger build."""
    room = _TALLY_ENTRIES_PER_GAME
    while numbers:
        wanted = numbers[:_GAMES_PER_CALL]
        batch = Batch(native, lineup, wanted, room * len(wanted))
        if batch.numbers and batch.endings[-1] == -OUT_OF_ROOM:
            if larger := native.larger():
                native, batch.numbers = larger, batch.numbers[:-1]
        elif not batch.numbers:
            room *= 2
        if batch.numbers:
            yield batch
        numbers = numbers[len(batch.numbers) :]


def _listed(words: tuple[int, ...]) -> tuple[int, ...] | None:
    return words[1 : 1 + words[0]] if words[0] >= 0 else None


def _words(count: int) -> array[int]:
    return array("i", (0,)) * count
