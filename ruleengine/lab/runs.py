"""Plays whichever games a study asks for that are not in its store yet.

Each study is a pure function of its games, so to resume one is simply to do it again.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import cached_property, partial, wraps
from itertools import islice
from math import ceil
from typing import Concatenate, ParamSpec, TypeVar

from msgspec import structs

from ruleengine.bots import make_bot
from ruleengine.engine import Game, derive
from ruleengine.engine.lowlevel import chance
from ruleengine.lab.batches import Batches, Workers
from ruleengine.lab.matches import GameResult, Match, play
from ruleengine.lab.store import RunStore
from ruleengine.native.engines import native_game

P = ParamSpec("P")
T = TypeVar("T")

_ROUNDS = (1 / 16, 1 / 4, 1 / 2, 3 / 4, 1)
"""All series advance together, so that a run stopped early has something of each."""


@dataclass(frozen=True)
class Series:
    """A number of games of one set of rules, between the same bots."""

    name: str
    game: Game
    match: Match
    games: int
    seconds: float = 1.0
    """A guess at one game's cost, which weighs it on the progress bar."""
    extends: Series | None = None
    """A shorter series of the very same games, which must not be counted twice."""

    @cached_property
    def key(self) -> str:
        """Names the series in a store: a hash of everything that decides its games."""
        return self.key_in(self.game.program.format)

    def key_in(self, format: int) -> str:
        """The key that the series has when its rules are read in that record format."""
        game = self.game
        settled_by = [game.rules, game.players, game.options, astuple(self.match)]
        if format > 1:  # The first release's keys name no format.
            settled_by.append(format)
        return hashlib.sha256(json.dumps(settled_by).encode()).hexdigest()[:32]


def _means_the_same(game: Game, format: int) -> bool:
    """Whether the rules compile to the same program in that record format as in their own."""
    programs = game.in_format(format).program, game.program
    older, own = (program.unoptimised or program for program in programs)
    return structs.replace(older, format=own.format) == own


class Run:
    """Plays series on the workers, keeps their games in the store, and reads them back."""

    def __init__(
        self,
        seed: int,
        store: RunStore | None = None,
        workers: Workers | None = None,
        engine: str = "auto",
    ) -> None:
        self.seed, self.engine = seed, engine
        self._store, self._workers = store or RunStore(), workers or Workers()
        self.progress: Callable[[float], None] = lambda share: None
        self.met_a_fault = False
        """In any game that has been read back."""
        self.series: list[Series] = []
        self.is_stopped = False
        """Ctrl-C was pressed. No more games are played, and the study goes on without them."""
        self.has_outdated_games = False
        """The store holds games of these rules that were played under an older meaning."""
        self._stored_keys: dict[str, str] = {}

    def _stored_key(self, series: Series) -> str:
        """Where the series' games are read and added.

        Games saved under an older record format are carried on only if that format gives the same
        program. Otherwise they stay untouched, and the series starts again under its own key.
        """
        if series.key not in self._stored_keys:
            key = series.key
            for format in range(1, series.game.program.format):
                if not self._store.count(older := series.key_in(format)):
                    continue
                if _means_the_same(series.game, format):
                    key = older
                else:
                    self.has_outdated_games = True
            self._stored_keys[series.key] = key
        return self._stored_keys[series.key]

    def is_native(self, game: Game) -> bool:
        """Whether C can play the game. If not, the run switches to the interpreter.

        So a missing compiler is reported once, and not by each worker.
        """
        if native_game(game.program, self.engine) is None:
            self.engine = "interpreter"
        return self.engine != "interpreter"

    def seed_for(self, purpose: str) -> int:
        """A seed for one purpose, derived from the run's, so that purposes share no deals."""
        return derive(self.seed, chance.stream_key(purpose))

    def play(self, wanted: Sequence[Series], start: float = 0, stop: float = 1) -> None:
        """Plays the games of each series that the store lacks.

        Meanwhile the progress goes from `start` to `stop`.
        """
        known = {series.key for series in self.series}
        self.series += [series for series in wanted if series.key not in known]
        for series in wanted:
            for name in set(series.match.bots):
                make_bot(name, series.game, "interpreter")
        with self.until_stopped():
            for share in () if self.is_stopped else self._advance(wanted):
                self.progress(start + (stop - start) * share)

    @contextmanager
    def until_stopped(self) -> Iterator[None]:
        """Catches the first Ctrl-C and sets `is_stopped`, so the games so far can be reported.

        A second Ctrl-C, or one before any game has finished, is raised.
        """
        try:
            yield
        except KeyboardInterrupt:
            was_stopped, self.is_stopped = self.is_stopped, True
            if was_stopped or not self.total:
                raise

    def _advance(self, wanted: Sequence[Series]) -> Iterator[float]:
        whole = sum(series.games * series.seconds for series in wanted)
        players = [
            Batches(series.game, partial(play, series.match, self.engine), self._workers)
            for series in wanted
        ]
        done = sum(self.count(series) * series.seconds for series in wanted)
        for part in _ROUNDS if len(wanted) > 1 else (1,):
            for series, batches in zip(wanted, players, strict=True):
                for games in batches.over(range(self.count(series), ceil(series.games * part))):
                    self._store.add(self._stored_key(series), games)
                    done += len(games) * series.seconds
                    yield done / whole

    @property
    def total(self) -> int:
        return sum(max(0, self.count(series) - self._repeats(series)) for series in self.series)

    def _repeats(self, series: Series) -> int:
        return self.count(series.extends) if series.extends else 0

    def every_game(self) -> Iterator[tuple[Series, GameResult]]:
        """Each game of the run once, even if two series share it."""
        for series in self.series:
            for played in islice(self.games(series), self._repeats(series), None):
                yield series, played

    def count(self, series: Series) -> int:
        return min(series.games, self._store.count(self._stored_key(series)))

    def games(self, series: Series) -> Iterator[GameResult]:
        for played in self._store.games(self._stored_key(series), series.games):
            self.met_a_fault |= played.status == "fault"
            yield played

    def finished(self, series: Series) -> Iterator[GameResult]:
        return (played for played in self.games(series) if played.outcome is not None)


def stoppable(study: Callable[Concatenate[Run, P], T]) -> Callable[Concatenate[Run, P], T]:
    """Decorates a study, so that Ctrl-C during its statistics still gives a result.

    The study is called again, and uses only the games already played.
    """

    @wraps(study)
    def guarded(run: Run, /, *arguments: P.args, **named: P.kwargs) -> T:
        with run.until_stopped():
            return study(run, *arguments, **named)
        return study(run, *arguments, **named)

    return guarded
