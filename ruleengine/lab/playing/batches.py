"""Shares numbered games among processes, and gives the results back in order."""

from __future__ import annotations

import os
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from ruleengine.engine import Game
from ruleengine.native.game import NativeGame
from ruleengine.workers import PerWorker, ProcessPool, pool_size

T = TypeVar("T")
L = TypeVar("L")

_SECONDS_PER_BATCH = 0.1
_GROWTH = 8


class Workers(NamedTuple):
    """Where games are played: an executor and its number of workers, or else this process."""

    executor: Executor | None = None
    size: int = 1


@contextmanager
def processes(jobs: int) -> Iterator[Workers]:
    """Workers on this machine for `--jobs`. Leaving the block stops any unfinished batch."""
    if (size := pool_size(jobs)) == 1:
        yield Workers()
        return
    with ProcessPool(size) as pool:
        yield Workers(pool, size)


class Done(NamedTuple, Generic[T]):
    result: T
    seconds: float
    """Without loading or compiling."""
    process: int


class Tasks:
    """Calls functions of a game on the workers. Each worker builds each game once."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._shipped: dict[Game, PerWorker[Game]] = {}

    def in_order(
        self, tasks: Iterable[tuple[L, Game, Callable[[Game], T]]]
    ) -> Iterator[tuple[L, Done[T]]]:
        """Takes a label, a game and a picklable function for each task, only a few ahead."""
        if (executor := self._workers.executor) is None:
            yield from ((label, _timed(work, game)) for label, game, work in tasks)
            return
        running: deque[tuple[L, Future[Done[T]]]] = deque()
        for label, game, work in tasks:
            if game not in self._shipped:
                self._shipped[game] = PerWorker(Game, game.program)
            running.append((label, executor.submit(_in_worker, work, self._shipped[game])))
            if len(running) > 3 * self._workers.size:
                label, future = running.popleft()
                yield label, future.result()
        for label, future in running:
            yield label, future.result()


class Pace:
    """Cuts game numbers into batches that take about a tenth of a second.

    It goes by the clock, so no result may depend on where a batch begins and ends.
    """

    def __init__(self) -> None:
        self._size = 1

    def batches(self, left: range, workers: int = 1) -> Iterator[range]:
        """With several `workers`, the last batches are smaller, so that all finish together."""
        while left:
            size = min(self._size, max(1, len(left) // workers))
            yield left[:size]
            left = left[size:]

    def note(self, games: int, seconds: float) -> None:
        fitting = games * _SECONDS_PER_BATCH / max(seconds, 1e-9)
        self._size = max(1, min(int(fitting), self._size * _GROWTH))


class Batches(Generic[T]):
    """Calls `work` on consecutive ranges of game numbers, and yields the results in order.

    `work` must be picklable if there is an executor.
    """

    def __init__(self, game: Game, work: Callable[[Game, range], T], workers: Workers) -> None:
        self._game, self._work, self._workers = game, work, workers
        self._tasks, self._pace = Tasks(workers), Pace()
        self._busy: defaultdict[int, float] = defaultdict(float)

    @property
    def seconds(self) -> float:
        """How long the busiest process has played, without starting, loading or compiling."""
        return max(self._busy.values(), default=0.0)

    def over(self, numbers: range) -> Iterator[T]:
        batches = self._pace.batches(numbers, self._workers.size)
        tasks = ((len(b), self._game, partial(_on, self._work, b)) for b in batches)
        for games, done in self._tasks.in_order(tasks):
            self._busy[done.process] += done.seconds
            self._pace.note(games, done.seconds)
            yield done.result


def _on(work: Callable[[Game, range], T], numbers: range, game: Game) -> T:
    return work(game, numbers)


def _timed(work: Callable[[Game], T], game: Game) -> Done[T]:
    started = time.perf_counter() - NativeGame.seconds_building
    result = work(game)
    seconds = time.perf_counter() - NativeGame.seconds_building - started
    return Done(result, seconds, os.getpid())


_one_at_a_time = threading.Lock()
"""A cluster's worker may have several threads, which would share one game."""


def _in_worker(work: Callable[[Game], T], game: PerWorker[Game]) -> Done[T]:
    with _one_at_a_time:
        return _timed(work, game.get())
