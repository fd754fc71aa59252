"""Plays whichever games a study asks for that are not in its store yet.

Each study is a pure function of its games, so to resume one is simply to do it again.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial, wraps
from math import ceil
from typing import Concatenate, ParamSpec, TypeVar

from msgspec import structs

from ruleengine.bots import make_bot
from ruleengine.engine import Game, derive
from ruleengine.engine.lowlevel import chance
from ruleengine.lab.playing.batches import Pace, Tasks, Workers
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.preparation import Preparation
from ruleengine.lab.playing.series import Series, without_training
from ruleengine.lab.playing.skill import Skill
from ruleengine.lab.playing.store import Packed, RunStore
from ruleengine.native.engines import native_game

__all__ = ["Run", "Series", "stoppable"]

P = ParamSpec("P")
T = TypeVar("T")
Summing = tuple[str, Callable[[], Callable[[Game], bytes]]]
"""A key in the store, and what makes the picklable work for it, only if that is still to do."""

_ROUNDS = (1 / 16, 1 / 3, 2 / 3, 1)
"""All series advance together, so that a run stopped early has something of each."""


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
        self.seed, self.engine, self.asked_engine = seed, engine, engine
        self._store, self._workers = store or RunStore(), workers or Workers()
        self.progress: Callable[[float], None] = lambda share: None
        self.on_training: Callable[[int], None] = lambda bots: None
        """Called with the number of bots, before any are trained."""
        self._tasks = Tasks(self._workers)
        self._preparation = Preparation(self._tasks)
        self._used = 0.0
        """The share of the progress bar that `play_first` took."""
        self.skill: Skill | None = None
        """The study's main bots, once they are chosen."""
        self.met_a_fault = False
        """In any game that has been read back."""
        self.handed_back = 0
        """How many games C has left to the interpreter, though their rules did not fail."""
        self.series: list[Series] = []
        self.is_stopped = False
        """Ctrl-C was pressed. No more games are played, and the study goes on without them."""
        self.has_outdated_games = False
        """The store holds games of these rules that were played under an older meaning."""
        self._stored_keys: dict[str, str] = {}

    def aside(self) -> Run:
        """A run with the same seed, store and workers, whose games and bots are counted apart."""
        other = Run(self.seed, self._store, self._workers, self.asked_engine)
        other.engine, other.progress, other.on_training = (
            self.engine,
            self.progress,
            self.on_training,
        )
        return other

    def _stored_key(self, series: Series) -> str:
        """Where the series' games are read and added.

        Games saved under an older record format are carried on only if that format gives the same
        program, and the bots are no better. Otherwise they stay untouched, and the series starts
        again under its own key.
        """
        if series.key not in self._stored_keys:
            key = series.key
            for format in range(1, series.game.program.format):
                if not self._store.count(older := series.key_in(format)):
                    continue
                if not series.has_better_guesses and _means_the_same(series.game, format):
                    key = older
                else:
                    self.has_outdated_games = True
            plain_key = series.key_in(series.game.program.format)
            if series.has_better_guesses and self._store.count(plain_key):
                self.has_outdated_games = True
            self._stored_keys[series.key] = key
        return self._stored_keys[series.key]

    def is_native(self, *games: Game) -> bool:
        """Compiles the games on the workers. If C cannot play one, the run uses the interpreter.

        So a missing compiler is reported once, and not by each worker.
        """
        if self.engine != "interpreter" and (failed := self._preparation.without_c(games)):
            native_game(failed[0].program, self.engine, arena=True)  # It says why, or raises.
            self.engine = "interpreter"
        return self.engine != "interpreter"

    def can_train(self, games: Sequence[Game]) -> bool:
        """Training needs C, whichever engine plays the games."""
        return not self._preparation.without_c(games)

    def each(self, games: Sequence[Game], work: Callable[[Game], T]) -> list[T]:
        """Calls a picklable function of each game, on the workers."""
        return [done.result for _, done in self._tasks.in_order((None, g, work) for g in games)]

    def seed_for(self, purpose: str) -> int:
        """A seed for one purpose, derived from the run's, so that purposes share no deals."""
        return derive(self.seed, chance.stream_key(purpose))

    def play(self, wanted: Sequence[Series], start: float = 0, stop: float = 1) -> None:
        """Plays the games of each series that the store lacks.

        Meanwhile the progress goes from `start` to `stop`.
        """
        wanted = list({series.key: series for series in wanted}.values())
        known = {series.key for series in self.series}
        self.series += [series for series in wanted if series.key not in known]
        for series in wanted:
            for name in set(series.match.bots):
                make_bot(without_training(name, "random"), series.game, "interpreter")
        with self.until_stopped():
            for share in () if self.is_stopped else self._advance(wanted):
                self.progress(self._used + (1 - self._used) * (start + (stop - start) * share))

    def play_first(self, wanted: Sequence[Series], share: float) -> None:
        """Plays with that share of the progress bar. For later calls, 0 to 1 is the rest."""
        self.play(wanted, stop=share)
        self._used += (1 - self._used) * share

    def compute(
        self, game: Game, wanted: Sequence[Summing], start: float, stop: float
    ) -> list[bytes | None]:
        """For games of which only sums are kept: each task's result, from the store or a worker.

        A task that a stopped run never did gives None.
        """
        missing = [(key, make) for key, make in wanted if not self._store.count(key)]
        tasks = ((key, game, make()) for key, make in ([] if self.is_stopped else missing))
        with self.until_stopped():
            for done, (key, (sums, _, _)) in enumerate(self._tasks.in_order(tasks), 1):
                self._store.add_sums(key, sums)
                share = start + (stop - start) * done / len(missing)
                self.progress(self._used + (1 - self._used) * share)
        return [self._store.sums(key) for key, _ in wanted]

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
        kept = [(at, s) for at, one in enumerate(wanted) for p in one.parts for s in p.stored]
        missing = {s.key: range(self._kept(s), s.games) for _, s in kept}
        kept = [(at, series) for at, series in kept if missing[series.key]]
        self.is_native(*(series.game for _, series in kept))
        if lessons := self._preparation.missing([series for _, series in kept]):
            self.on_training(len(lessons))
        whole = sum(len(missing[series.key]) * series.seconds for _, series in kept)
        whole, done = whole + sum(lesson.training.seconds for lesson in lessons), 0.0
        for lesson in self._preparation.train(lessons):
            done += lesson.training.seconds
            yield done / whole
        paces: defaultdict[tuple[int, bool], Pace] = defaultdict(Pace)

        def tasks() -> Iterator[tuple[tuple[Series, Pace], Game, Callable[[Game], Packed]]]:
            for share in _ROUNDS if len(kept) > 1 else (1,):
                for at, series in kept:
                    left, pace = missing[series.key], paces[at, series.match.watched]
                    now = range(left.start, max(left.start, ceil(series.games * share)))
                    missing[series.key] = left[len(now) :]
                    player = self._preparation.player(series, self.engine)
                    for numbers in pace.batches(now, self._workers.size if len(kept) == 1 else 1):
                        yield (series, pace), series.game, partial(player, numbers)

        for (series, pace), (packed, seconds, _) in self._tasks.in_order(tasks()):
            self._store.add(self._stored_key(series), packed)
            self.handed_back += packed.handed_back
            pace.note(packed.stop - packed.start, seconds)
            done += (packed.stop - packed.start) * series.seconds
            yield done / whole

    @property
    def total(self) -> int:
        return sum(map(self.count, self.series))

    def _kept(self, series: Series) -> int:
        return min(series.games, self._store.count(self._stored_key(series)))

    def count(self, series: Series) -> int:
        """How many of the series' games have been played."""
        return sum(max(map(self._kept, part.stored)) for part in series.parts)

    def games(self, series: Series, traces: bool = True) -> Iterator[GameResult]:
        """The games played so far, part by part. Without `traces`, they may be quicker to read."""
        for part in series.parts:
            start = 0
            for kept in part.stored if traces else [max(reversed(part.stored), key=self._kept)]:
                for played in self._store.games(self._stored_key(kept), range(start, kept.games)):
                    self.met_a_fault |= played.status == "fault"
                    start += 1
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
