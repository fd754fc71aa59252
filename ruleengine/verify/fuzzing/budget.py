"""How long a search may take."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from dataclasses import dataclass

from ruleengine.i18n import Message, msg

_GRACE, _LEAST_GRACE = 0.1, 1.0
_PATIENCE, _LEAST_WAIT = 10, 30.0
"""However busy the machine, a search ends after this many times its seconds, or this long."""


def compiler_time() -> float:
    """The processor time of the programs that this process has run. Windows does not tell it."""
    times = os.times()
    return times.children_user + times.children_system


@dataclass(frozen=True)
class Budget:
    """`seconds` are processor time, so a busy machine takes longer to do the same search. The
    interpreter and C each have that long, on a thread of their own, and `clock` is the caller's.

    With `games`, no clock has a say, so a seed always gives the same result. It counts the games
    that the interpreter chooses, and C adds its own in proportion.
    """

    seconds: float = 30
    games: int | None = None
    clock: Callable[[], float] = time.thread_time
    shrinks: bool = True
    wall_clock: Callable[[], float] = time.monotonic
    is_native: bool = True
    """Whether C may take part."""


class Timer:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._began = budget, budget.clock()
        self._gives_up_at = budget.wall_clock() + max(_LEAST_WAIT, _PATIENCE * budget.seconds)
        self._seconds = budget.seconds
        """Less than the budget's, once the search has given up waiting."""
        self._is_cut_short = False
        self.last_read = 0.0
        """What `elapsed` last gave."""

    def elapsed(self) -> float:
        self.last_read = self._budget.clock() - self._began
        return self.last_read

    def ends_search(self) -> bool:
        if self._budget.games is not None:
            return False
        now = self.elapsed()
        if now < self._seconds and self.has_given_up():
            self._seconds = now
        return now >= self._seconds

    def has_given_up(self) -> bool:
        """Ask only while there is more to do, since a yes is a shortfall."""
        self._is_cut_short |= self._budget.wall_clock() >= self._gives_up_at
        return self._is_cut_short

    def ends_shrinking(self) -> bool:
        """True a little after `ends_search`, so that a fault found last is still shrunk."""
        if not self._budget.shrinks:
            return True
        grace = max(_LEAST_GRACE, _GRACE * self._budget.seconds)
        return self.ends_search() and self.last_read >= self._seconds + grace

    def shortfall(self) -> Message | None:
        """Says so if the search was ended before it had had its time."""
        if not self._is_cut_short:
            return None
        if self._seconds >= self._budget.seconds:
            return msg(
                "This machine was so busy that the search in C was cut short. "
                "Run it again when the machine is idle, or use `--games`."
            )
        return msg(
            "This machine was so busy that the search got only {got:.1f} of its {seconds:g} "
            "seconds. Run it again when the machine is idle, or use `--games`.",
            got=self._seconds,
            seconds=self._budget.seconds,
        )
