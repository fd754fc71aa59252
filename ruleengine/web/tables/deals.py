"""Which deals are still being played. A seed tells every card, so theirs are told to no seat."""

from __future__ import annotations

from collections.abc import Callable


class Deals:
    """The seeds of the unfinished games at every open table, kept games included."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._seeds: dict[int, set[int]] = {}

    def note(self, table: int, seeds: set[int]) -> None:
        if seeds != self._seeds.get(table):
            self._seeds[table] = seeds
            self._on_change()

    def tables_playing(self, seed: int) -> list[int]:
        return [table for table, seeds in self._seeds.items() if seed in seeds]
