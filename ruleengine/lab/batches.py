"""Shares the numbered games of a run among processes, and gives the results back in order."""

from __future__ import annotations

import multiprocessing
import os
import signal
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import Generic, NamedTuple, TypeVar

from ruleengine.engine.game import Game
from ruleengine.native.library import NativeGame
from ruleengine.program.model import Program

T = TypeVar("T")

_SECONDS_PER_BATCH = 0.1
_GROWTH = 8
_MOST_PROCESSES = 61  # Windows allows no more.


class _Done(NamedTuple, Generic[T]):
    result: T
    games: int
    seconds: float
    process: int


class Batches(Generic[T]):
    """Calls `work` on stretches of `range(games)`. It must be picklable if there are several jobs.

    Batches are sized by the clock, so nothing may depend on where they begin and end.
    """

    def __init__(self, game: Game, work: Callable[[Game, range], T], games: int, jobs: int) -> None:
        self._game, self._work, self._games = game, work, games
        self._jobs = min(jobs, games, max(2, os.cpu_count() or 1), _MOST_PROCESSES)
        self._size = 1
        self._busy: defaultdict[int, float] = defaultdict(float)

    @property
    def seconds(self) -> float:
        """How long the busiest process has played, without starting, loading or compiling."""
        return max(self._busy.values(), default=0.0)

    def __iter__(self) -> Iterator[T]:
        here = (_timed(self._work, self._game, numbers) for numbers in self._stretches())
        for done in here if self._jobs <= 1 else self._in_pool():
            self._busy[done.process] += done.seconds
            fitting = done.games * _SECONDS_PER_BATCH / max(done.seconds, 1e-9)
            self._size = max(1, min(int(fitting), self._size * _GROWTH))
            yield done.result

    def _stretches(self) -> Iterator[range]:
        start = 0
        while start < self._games:
            share = max(1, (self._games - start) // self._jobs)
            numbers = range(start, start + min(self._size, share))
            yield numbers
            start = numbers.stop

    def _in_pool(self) -> Iterator[_Done[T]]:
        context = multiprocessing.get_context("spawn")
        pool = ProcessPoolExecutor(self._jobs, context, _start_worker, (self._game.program,))
        running: deque[Future[_Done[T]]] = deque()
        try:
            for numbers in self._stretches():
                running.append(pool.submit(_in_worker, self._work, numbers))
                if len(running) > 2 * self._jobs:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)


def _timed(work: Callable[[Game, range], T], game: Game, numbers: range) -> _Done[T]:
    started = time.perf_counter() - NativeGame.seconds_building
    result = work(game, numbers)
    seconds = time.perf_counter() - NativeGame.seconds_building - started
    return _Done(result, len(numbers), seconds, os.getpid())


_worker_game: Game | None = None
_is_working = _is_stopped = False


def _start_worker(program: Program) -> None:
    global _worker_game
    signal.signal(signal.SIGINT, _stop_working)
    _worker_game = Game(program)


def _stop_working(*_: object) -> None:
    """Ctrl-C ends this batch and those that are queued. An idle worker must not print a trace."""
    global _is_stopped
    _is_stopped = True
    if _is_working:
        raise KeyboardInterrupt


def _in_worker(work: Callable[[Game, range], T], numbers: range) -> _Done[T]:
    global _is_working
    assert _worker_game is not None
    _is_working = True
    try:
        if _is_stopped:
            raise KeyboardInterrupt
        return _timed(work, _worker_game, numbers)
    finally:
        _is_working = False
