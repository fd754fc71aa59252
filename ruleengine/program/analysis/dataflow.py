"""The two worklist algorithms that every analysis is built on. Neither recurses."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, TypeVar

Key = TypeVar("Key", bound=Hashable)
Fact = TypeVar("Fact")
_UNKNOWN: Any = object()


def reachable(starts: Iterable[Key], successors: Callable[[Key], Iterable[Key]]) -> list[Key]:
    """The starts and all that they lead to, each once, breadth first."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for following in successors(node):
            if following not in seen:
                seen.add(following)
                found.append(following)
    return found


class FixedPoint(Generic[Key, Fact]):
    """The least solution of a set of equations, worked out on demand.

    `equation(key)` gives the fact for one key, and may read other facts as `self[key]`, in cycles
    too. It must be monotone and must stop growing. Every fact starts as `bottom`. Only the keys
    that an answer depends on are ever evaluated.
    """

    def __init__(self, equation: Callable[[Key], Fact], bottom: Fact) -> None:
        self._equation, self._bottom = equation, bottom
        self._facts: dict[Key, Fact] = {}
        self._readers: defaultdict[Key, dict[Key, None]] = defaultdict(dict)
        self._current: Key | None = None
        self._discovered: list[Key] = []

    def __getitem__(self, key: Key) -> Fact:
        fact = self._facts.get(key, _UNKNOWN)
        if fact is _UNKNOWN:
            fact = self._facts[key] = self._bottom
            if self._current is None:
                self._solve(key)
                return self._facts[key]
            self._discovered.append(key)
        if self._current is not None:
            self._readers[key][self._current] = None
        return fact

    def so_far(self, key: Key) -> Fact:
        """The fact as it stands, for an equation that widens its own result."""
        return self._facts[key]

    def _solve(self, start: Key) -> None:
        pending = {start: None}
        while pending:
            key, _ = pending.popitem()
            self._current, self._discovered = key, []
            fact = self._equation(key)
            if fact != self._facts[key]:
                self._facts[key] = fact
                pending.update(self._readers[key])
            if self._discovered:
                # Waiting beneath its inputs, a key is evaluated again once, not once for each.
                pending[key] = None
                pending.update(dict.fromkeys(self._discovered))
        self._current = None
        self._readers.clear()
