"""Shares numbered games among processes, and gives the results back in order."""

from __future__ import annotations

import hashlib
import multiprocessing
import os
import pickle
import signal
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.native.game import NativeGame

T = TypeVar("T")

_SECONDS_PER_BATCH = 0.1
_GROWTH = 8
_MOST_PROCESSES = 61  # Windows allows no more.
_GAMES_REMEMBERED = 16


class Workers(NamedTuple):
    """With no executor, this process does the work."""

    executor: Executor | None = None
    size: int = 1


def cores() -> int:
    is_known = hasattr(os, "sched_getaffinity")
    return len(os.sched_getaffinity(0)) if is_known else os.cpu_count() or 1


@contextmanager
def processes(jobs: int) -> Iterator[Workers]:
    jobs = min(jobs, max(2, cores()), _MOST_PROCESSES)
    if jobs <= 1:
        yield Workers()
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_process)
    try:
        yield Workers(pool, jobs)
    except BrokenProcessPool:
        raise UsageError("a worker process was killed, perhaps for lack of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


class _Done(NamedTuple, Generic[T]):
    result: T
    games: int
    seconds: float
    process: int


class Batches(Generic[T]):
    """Calls `work` on stretches of numbers. It must be picklable if the workers are elsewhere.

    Batches are sized by the clock, so nothing may depend on where they begin and end.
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
        program = pickle.dumps(self._game.program)
        running: deque[Future[_Done[T]]] = deque()
        for numbers in stretches:
            running.append(executor.submit(_in_worker, self._work, program, numbers))
            if len(running) > 3 * self._workers.size:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _timed(work: Callable[[Game, range], T], game: Game, numbers: range) -> _Done[T]:
    started = time.perf_counter() - NativeGame.seconds_building
    result = work(game, numbers)
    seconds = time.perf_counter() - NativeGame.seconds_building - started
    return _Done(result, len(numbers), seconds, os.getpid())


_games: dict[bytes, Game] = {}
_one_at_a_time = threading.Lock()
"""A cluster's worker may have several threads, which would share one game."""
_is_working = _is_stopped = False


def _start_process() -> None:
    signal.signal(signal.SIGINT, _stop_working)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _stop_working(*_: object) -> None:
    """Ctrl-C ends this batch and those that are queued. An idle worker must not print a trace."""
    global _is_stopped
    _is_stopped = True
    if _is_working:
        raise KeyboardInterrupt


def _in_worker(work: Callable[[Game, range], T], program: bytes, numbers: range) -> _Done[T]:
    global _is_working
    with _one_at_a_time:
        _is_working = True
        try:
            if _is_stopped:
                raise KeyboardInterrupt
            key = hashlib.sha256(program).digest()
            _games[key] = _games.pop(key) if key in _games else Game(pickle.loads(program))
            if len(_games) > _GAMES_REMEMBERED:
                del _games[next(iter(_games))]
            return _timed(work, _games[key], numbers)
        finally:
            _is_working = False
