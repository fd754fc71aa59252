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

from ruleengine.bots import make_bot
from ruleengine.engine import Game, derive
from ruleengine.engine.lowlevel import stream_key
from ruleengine.lab.batches import Batches, Workers
from ruleengine.lab.matches import Match, Played, play
from ruleengine.lab.store import Store
from ruleengine.native.engines import native_game

P = ParamSpec("P")
T = TypeVar("T")

_ROUNDS = (1 / 16, 1 / 4, 1 / 2, 3 / 4, 1)
"""All series advance together, so that a run stopped early has something of each."""


@dataclass(frozen=True)
class Series:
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
        game = self.game
        settled_by = json.dumps([game.rules, game.players, game.options, astuple(self.match)])
        return hashlib.sha256(settled_by.encode()).hexdigest()[:32]


class Run:
    def __init__(
        self,
        seed: int,
        store: Store | None = None,
        workers: Workers | None = None,
        engine: str = "auto",
    ) -> None:
        self.seed, self.engine = seed, engine
        self._store, self._workers = store or Store(), workers or Workers()
        self.progress: Callable[[float], None] = lambda share: None
        self.met_a_fault = False
        """In any game that has been read back."""
        self.series: list[Series] = []
        self.is_stopped = False
        """Ctrl-C was pressed. No more games are played, and the study goes on without them."""

    def is_native(self, game: Game) -> bool:
        """If there is no compiler, this says so once, for all the workers."""
        if native_game(game.program, self.engine) is None:
            self.engine = "interpreter"
        return self.engine != "interpreter"

    def seed_for(self, purpose: str) -> int:
        """Series with different purposes share no deals."""
        return derive(self.seed, stream_key(purpose))

    def play(self, wanted: Sequence[Series], start: float = 0, stop: float = 1) -> None:
        """Moves the progress bar from `start` to `stop`."""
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
        """Ctrl-C leaves the block. A second one, or one with no game to report, ends the study."""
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
                    self._store.add(series.key, games)
                    done += len(games) * series.seconds
                    yield done / whole

    @property
    def total(self) -> int:
        return sum(max(0, self.count(series) - self._repeats(series)) for series in self.series)

    def _repeats(self, series: Series) -> int:
        return self.count(series.extends) if series.extends else 0

    def every_game(self) -> Iterator[tuple[Series, Played]]:
        """Each once."""
        for series in self.series:
            for played in islice(self.games(series), self._repeats(series), None):
                yield series, played

    def count(self, series: Series) -> int:
        return min(series.games, self._store.count(series.key))

    def games(self, series: Series) -> Iterator[Played]:
        for played in self._store.games(series.key, series.games):
            self.met_a_fault |= played.status == "fault"
            yield played

    def finished(self, series: Series) -> Iterator[Played]:
        return (played for played in self.games(series) if played.outcome is not None)


def stoppable(study: Callable[Concatenate[Run, P], T]) -> Callable[Concatenate[Run, P], T]:
    """If Ctrl-C comes while figures are worked out, the study is done again from the games."""

    @wraps(study)
    def guarded(run: Run, /, *arguments: P.args, **named: P.kwargs) -> T:
        with run.until_stopped():
            return study(run, *arguments, **named)
        return study(run, *arguments, **named)

    return guarded
