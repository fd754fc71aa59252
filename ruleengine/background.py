"""Long work in a process of its own, at low priority, that can be stopped at any moment.

A pool can only kill its workers, which would leave their scratch files and a running compiler
behind. This process leads a group that is asked to end, so every `finally` in it runs. Windows has
no such signal, so there it is asked by closing its input.
"""

from __future__ import annotations

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

T = TypeVar("T")

_START = "import sys; sys.path.insert(0, sys.argv[1]); import ruleengine.background as b; b._work()"
_NICENESS = 15
_SECONDS_FOR_CHILDREN = 0.1
_SECONDS_TO_END = 3


class Background(Generic[T]):
    """Calls `job(tell)`, which must pickle. The process ends if its parent does, or is killed."""

    def __init__(self, job: Callable[[Callable[[T], None]], None]) -> None:
        """Raises `OSError` if no process can be started."""
        self._job = job
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[1])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            process_group=None if sys.platform == "win32" else 0,
            creationflags=getattr(subprocess, "IDLE_PRIORITY_CLASS", 0)
            | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def results(self) -> Iterator[T]:
        """Sets the job going, and gives what it tells until it ends, dies or is stopped."""
        with suppress(OSError, EOFError, pickle.UnpicklingError), self._process as process:
            assert process.stdin and process.stdout
            job = pickle.dumps(self._job)
            with suppress(ValueError):  # `stop` has closed it.
                process.stdin.write(job)
                process.stdin.flush()
            while True:
                yield pickle.load(process.stdout)

    def stop(self) -> None:
        """Returns once the process has ended. Any thread may call it."""
        if self._process.poll() is None:
            with suppress(OSError):
                if sys.platform == "win32":
                    assert self._process.stdin
                    self._process.stdin.close()
                else:
                    os.killpg(self._process.pid, signal.SIGTERM)
            try:
                self._process.wait(_SECONDS_TO_END)
            except subprocess.TimeoutExpired:
                self._process.kill()


def _work() -> None:
    if sys.platform != "win32":
        os.nice(_NICENESS)
    with suppress(EOFError, pickle.UnpicklingError, BrokenPipeError):  # The parent has gone.
        job = pickle.load(sys.stdin.buffer)
        signal.signal(signal.SIGTERM, _unwind)
        threading.Thread(target=_end_with_parent, args=(_take_input(),), daemon=True).start()
        with open(sys.stdout.fileno(), "wb", closefd=False) as parent:

            def tell(result: object) -> None:
                pickle.dump(result, parent)
                parent.flush()

            job(tell)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # A compiler got the signal too, and must remove its own files before `subprocess` kills it.
    time.sleep(_SECONDS_FOR_CHILDREN)
    raise SystemExit


def _take_input() -> int:
    """Moves standard input to a descriptor that no library knows of.

    On Windows, importing NumPy hangs while a thread is reading standard input (numpy issue 24290).
    """
    taken = os.dup(0)
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return taken


def _end_with_parent(pipe: int) -> None:
    os.read(pipe, 1)
    if sys.platform == "win32":
        import psutil

        children = psutil.Process().children(recursive=True)
        signal.raise_signal(signal.SIGTERM)
        for child in children:
            with suppress(psutil.Error):
                child.kill()
    else:
        os.killpg(os.getpid(), signal.SIGTERM)
