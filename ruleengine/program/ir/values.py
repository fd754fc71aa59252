"""Types, and the whole numbers that stand for their values."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

NONE = -(2**31)
"""The missing value of any optional type. No arithmetic can produce it."""

Value: TypeAlias = int | tuple[int, ...]

Base = Literal[
    "number", "bool", "player", "row", "piece", "target", "zone", "text", "key", "unknown"
]


class Type(Struct, frozen=True):
    """`unknown` is the base of a bare `none` or `[]`, which fit any other base."""

    base: Base
    table: int = -1
    """For a row, its table. For a piece, or a zone, the table of that kind of piece."""
    optional: bool = False
    """The value, or each item of a list, may be `NONE`."""
    is_list: bool = False
    nested: bool = False
    """A list of lists. It is one flat list, in which `NONE` follows each inner list."""
    counts: int = -1
    """For an amount, the table whose ids it counts. It is a list of numbers, one for each id."""

    @property
    def is_amount(self) -> bool:
        return self.counts >= 0

    @property
    def item(self) -> Type:
        return Type(self.base, self.table, self.optional, False)

    @property
    def listed(self) -> Type:
        return self if self.is_list else Type(self.base, self.table, self.optional, True)

    @property
    def erased(self) -> Type:
        """A `target` is a piece of the kind `table`, or a player. Analyses take it for a piece."""
        return replace(self, base="piece") if self.base == "target" else self

    @property
    def maybe(self) -> Type:
        is_fixed = self.nested or self.counts >= 0
        return self if is_fixed else Type(self.base, self.table, True, self.is_list)

    @property
    def sure(self) -> Type:
        is_fixed = self.nested or self.counts >= 0
        return self if is_fixed else Type(self.base, self.table, False, self.is_list)

    @property
    def nest(self) -> Type:
        """A list of lists of such items."""
        return Type(self.base, self.table, True, True, nested=True)

    @property
    def inner(self) -> Type:
        """One of the lists in a list of lists. Its items are never `NONE`."""
        return Type(self.base, self.table, False, True)


NUMBER = Type("number")
BOOL = Type("bool")
PLAYER = Type("player")
TEXT = Type("text")

ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "//": operator.floordiv,
    "%": operator.mod,
    "min": min,
    "max": max,
}
"""Division rounds down, and a remainder takes the divisor's sign. Overflow is a fault."""

COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
NEGATED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
"""For each comparison, the one that holds whenever it does not."""


def amount_of(table: int) -> Type:
    return Type("number", is_list=True, counts=table)


def join(first: Type, second: Type) -> Type | None:
    """The narrowest type that holds both, if any does."""
    if first.is_list != second.is_list:
        return None
    if first.nested != second.nested:
        lists, other = (first, second) if first.nested else (second, first)
        return lists if other.base == "unknown" and not other.optional else None
    if first.counts != second.counts:  # The core builds an amount as a plain list of numbers.
        amount, other = (first, second) if first.is_amount else (second, first)
        return amount if other.base in ("number", "unknown") and not other.is_amount else None
    optional = first.optional or second.optional
    if first.base != second.base and first.erased.base == second.erased.base:
        return join(replace(first, base="target"), replace(second, base="target"))
    if first.base == "unknown":
        return replace(second, optional=optional)
    if second.base == "unknown" or (first.base, first.table) == (second.base, second.table):
        return replace(first, optional=optional)
    return None


def inner_lists(value: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """The lists in a value whose type is `nested`."""
    start = 0
    while start < len(value):
        end = value.index(NONE, start)
        yield value[start:end]
        start = end + 1


def player_code(seat: int) -> int:
    """A player as a target. It also turns such a target back into the seat."""
    return -1 - seat


def seat_letter(seat: int) -> str:
    """People and scenarios call seat 0 `A`, so that no count starts in two places."""
    return chr(ord("A") + seat)
