"""The process pool that the lab, mutation testing and the web table share. It is built on loky."""

from __future__ import annotations

import hashlib
import os
import pickle
import signal
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, ParamSpec, TypeVar, cast

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import current_language, msg, speaking

T = TypeVar("T")
P = ParamSpec("P")

_CACHED_OBJECTS = 16


class WorkerKilled(UsageError):
    """A worker process ended in the middle of its work. Its pool takes no more."""


def usable_cores() -> int:
    """How many cores this process may use, given its affinity and any container's quota."""
    import loky  # Slow to import, and one job needs no pool.

    return int(loky.cpu_count())


def pool_size(jobs: int) -> int:
    """How many workers to start for `--jobs`: at most one a core, but two are always allowed."""
    return 1 if jobs <= 1 else min(jobs, max(2, usable_cores()))


class ProcessPool(Executor):
    """A `concurrent.futures` executor of `size` processes, spawned when work first comes.

    Each worker calls `initializer(*initargs)` once. Workers ignore Ctrl-C, which is the parent's
    to handle, and end when the parent does, even if it is killed. If a worker is killed, every
    unfinished future raises `WorkerKilled`. Leaving a `with` block stops unfinished work at once.
    A task speaks the language that was being spoken when it was submitted.
    """

    def __init__(
        self,
        size: int,
        initializer: Callable[..., object] | None = None,
        initargs: tuple[object, ...] = (),
    ) -> None:
        import multiprocessing

        import loky

        self.size = size
        self._unfinished: dict[Future[Any], Future[Any]] = {}
        """The caller's future for each of loky's, which must not be cancelled before a kill."""
        with _safe_start():
            self._executor = loky.ProcessPoolExecutor(
                size,
                context=multiprocessing.get_context("spawn"),
                initializer=_start_worker,
                initargs=(initializer, initargs),
            )

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        """Cancelling the future drops its result. Only `shutdown` stops the work itself."""
        try:
            with _safe_start():
                work = self._executor.submit(
                    _in_language, current_language(), partial(fn, *args, **kwargs)
                )
        except BrokenExecutor as fault:
            raise _explained(fault) from None
        future: Future[T] = Future()
        self._unfinished[work] = future
        work.add_done_callback(self._finish)
        return future

    def _finish(self, work: Future[Any]) -> None:
        future = self._unfinished.pop(work)
        with suppress(InvalidStateError):  # The caller cancelled it.
            if fault := work.exception():
                future.set_exception(_explained(fault))
            else:
                future.set_result(work.result())

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """With `cancel_futures`, running work is stopped too, by killing the workers."""
        abandoned = list(self._unfinished.copy().values()) if cancel_futures else []
        for future in abandoned:
            future.cancel()
        self._executor.shutdown(wait, kill_workers=bool(abandoned))

    def __exit__(self, *_: object) -> None:
        self.shutdown(cancel_futures=True)


def _in_language(lang: str, task: Callable[[], T]) -> T:
    with speaking(lang):
        return task()


def _explained(fault: BaseException) -> BaseException:
    from loky.process_executor import TerminatedWorkerError

    if isinstance(fault, TerminatedWorkerError):
        return WorkerKilled(msg("a worker process was killed, perhaps for lack of memory"))
    return fault


_starting = threading.Lock()


@contextmanager
def _safe_start() -> Iterator[None]:
    """Protects a process started in this block until its initializer runs.

    It does not take a file of the current folder, such as `random.py`, for a standard module.
    Except on Windows, which has no signal mask, Ctrl-C cannot interrupt its imports.
    """
    with _starting:
        was_set = "PYTHONSAFEPATH" in os.environ
        os.environ.setdefault("PYTHONSAFEPATH", "1")
        if sys.platform != "win32":
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            if not was_set:
                del os.environ["PYTHONSAFEPATH"]
            if sys.platform != "win32":
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _start_worker(initializer: Callable[..., object] | None, initargs: tuple[object, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if initializer is not None:
        initializer(*initargs)


def _end_with_parent() -> None:
    import multiprocessing

    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


class PerWorker(Generic[T]):
    """An object that each worker builds once, such as `PerWorker(Game, game.program)`.

    The arguments are pickled once, here. Pass this to any number of tasks, on any executor, and
    call `get` in them. A process keeps the objects it used last (an LRU cache, keyed by content).
    Threads of one process share an object, so they must take turns if it is not thread-safe.
    """

    def __init__(self, build: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> None:
        self._recipe = pickle.dumps(partial(build, *args, **kwargs))
        self.key = hashlib.sha256(self._recipe).digest()

    def get(self) -> T:
        with _building:
            if self.key not in _built:
                _built[self.key] = pickle.loads(self._recipe)()
            _built.move_to_end(self.key)
            if len(_built) > _CACHED_OBJECTS:
                _built.popitem(last=False)
            return cast(T, _built[self.key])


_built: OrderedDict[bytes, object] = OrderedDict()
_building = threading.RLock()
