"""Shares numbered games among processes, and gives the results back in order."""

from __future__ import annotations

import os
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from ruleengine.engine import Game
from ruleengine.native.game import NativeGame
from ruleengine.workers import PerWorker, ProcessPool, pool_size

T = TypeVar("T")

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


class _Done(NamedTuple, Generic[T]):
    result: T
    games: int
    seconds: float
    process: int


class Batches(Generic[T]):
    """Calls `work` on consecutive ranges of game numbers, and yields the results in order.

    `work` must be picklable if there is an executor. Ranges are sized to take about a tenth of a
    second, so no result may depend on where they begin and end.
    """

    def __init__(self, game: Game, work: Callable[[Game, range], T], workers: Workers) -> None:
        self._game, self._work, self._workers = game, work, workers
        self._size = 1
        self._busy: defaultdict[int, float] = defaultdict(float)

    @property
    def seconds(self) -> float:
        """How long the busiest process has played, without starting, loading or compiling."""
        return max(self._busy.values(), default=0.0)

    def over(self, numbers: range) -> Iterator[T]:
        executor, stretches = self._workers.executor, self._stretches(numbers)
        here = (_timed(self._work, self._game, stretch) for stretch in stretches)
        for done in here if executor is None else self._elsewhere(executor, stretches):
            self._busy[done.process] += done.seconds
            fitting = done.games * _SECONDS_PER_BATCH / max(done.seconds, 1e-9)
            self._size = max(1, min(int(fitting), self._size * _GROWTH))
            yield done.result

    def _stretches(self, left: range) -> Iterator[range]:
        while left:
            size = min(self._size, max(1, len(left) // self._workers.size))
            yield left[:size]
            left = left[size:]

    def _elsewhere(self, executor: Executor, stretches: Iterator[range]) -> Iterator[_Done[T]]:
        game = PerWorker(Game, self._game.program)
        running: deque[Future[_Done[T]]] = deque()
        for numbers in stretches:
            running.append(executor.submit(_in_worker, self._work, game, numbers))
            if len(running) > 3 * self._workers.size:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _timed(work: Callable[[Game, range], T], game: Game, numbers: range) -> _Done[T]:
    started = time.perf_counter() - NativeGame.seconds_building
    result = work(game, numbers)
    seconds = time.perf_counter() - NativeGame.seconds_building - started
    return _Done(result, len(numbers), seconds, os.getpid())


_one_at_a_time = threading.Lock()
"""A cluster's worker may have several threads, which would share one game."""


def _in_worker(work: Callable[[Game, range], T], game: PerWorker[Game], numbers: range) -> _Done[T]:
    with _one_at_a_time:
        return _timed(work, game.get(), numbers)
