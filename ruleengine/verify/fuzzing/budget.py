"""How long a search may take."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

_GRACE, _LEAST_GRACE = 0.1, 1.0


@dataclass(frozen=True)
class Budget:
    """With `games`, the clock has no say, so a seed always gives the same result."""

    seconds: float = 30
    games: int | None = None
    clock: Callable[[], float] = time.monotonic
    shrinks: bool = True


class Timer:
    def __init__(self, budget: Budget) -> None:
        self._budget, self._began = budget, budget.clock()

    def ends_search(self) -> bool:
        return self._is_past(self._budget.seconds)

    def ends_shrinking(self) -> bool:
        """True a little after `ends_search`, so that a fault found last is still shrunk."""
        seconds = self._budget.seconds
        grace = max(_LEAST_GRACE, _GRACE * seconds)
        return not self._budget.shrinks or self._is_past(seconds + grace)

    def _is_past(self, seconds: float) -> bool:
        return self._budget.games is None and self._budget.clock() - self._began >= seconds
