"""Tells a loop that never ends from work that only takes long. `count_lap` in C is the twin."""

from __future__ import annotations

import sys
import threading

from ruleengine.diagnostics import Place
from ruleengine.engine.faults import Endless, OutOfWork
from ruleengine.engine.state.position import Position
from ruleengine.program import limits

_PYTHON_FRAMES_PER_CALL = 16


def lap(position: Position, place: Place) -> None:
    """Counts a turn of an open loop, or a recursive call, once the usual work has been spent."""
    laps, work_at_first = position.overtime or (0, position.work)
    position.overtime = laps + 1, work_at_first
    is_heavy = laps >= limits.HEAVY_LAPS and work_at_first - position.work > limits.HEAVY_LAPS_WORK
    if laps >= limits.OVERTIME_LAPS or is_heavy:
        raise Endless(place)
    if position.work < 0:
        raise OutOfWork(place)


class _DeepStack:
    """Raises Python's limit on recursion for as long as any thread is in a recursive rule.

    Calls between Python functions take no C stack, so this is safe. Elsewhere the usual limit
    must hold, since it guards the parsers that are written in C.
    """

    def __init__(self) -> None:
        self._lock, self._users, self._usual = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._usual = sys.getrecursionlimit()
                sys.setrecursionlimit(self._usual + limits.CALL_DEPTH * _PYTHON_FRAMES_PER_CALL)
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                sys.setrecursionlimit(self._usual)


DEEP_STACK = _DeepStack()
