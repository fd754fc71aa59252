"""Stand-ins for a position's lists, on which rules can run without reading a secret.

Rules that finish on them have read nothing hidden, so their result tells the reader nothing new.
Nor does a refusal, since all that was read before it was the reader's to know.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NoReturn


class Unseen(Exception):
    """The rules have come to something that the reader cannot know."""


class Guarded:
    """Stands in for a list, and refuses to give a hidden item until that has been written."""

    __slots__ = ("is_hidden", "items", "written")

    def __init__(self, items: Sequence[Any], is_hidden: Callable[[int], bool]) -> None:
        self.items: Any = items
        self.is_hidden = is_hidden
        self.written: set[int] = set()

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):  # A copy of the whole.
            twin = type(self)(self.items[:], self.is_hidden)
            twin.written = self.written.copy()
            return twin
        if index not in self.written and self.is_hidden(index):
            return self._hidden(index)
        return self.items[index]

    def __setitem__(self, index: int, value: Any) -> None:
        self.items[index] = value
        self.written.add(index)

    def _hidden(self, index: int) -> Any:
        raise Unseen


class GuardedZones(Guarded):
    """Anyone can count a hidden zone."""

    def _hidden(self, index: int) -> Any:
        return Backs(len(self.items[index])) if self.items[index] else ()


class Backs:
    """The pieces of a hidden zone: a tuple of which only the length may be read."""

    def __init__(self, length: int) -> None:
        self._length = length

    def __len__(self) -> int:
        return self._length

    def _refuse(self, *_: object) -> NoReturn:
        raise Unseen

    __getitem__ = __iter__ = __contains__ = __add__ = __radd__ = __mul__ = __rmul__ = _refuse
    __eq__ = __ne__ = __lt__ = __gt__ = __hash__ = __getattr__ = _refuse
