"""Builds C source, line by line. Only whole numbers and names made here ever reach it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ruleengine.program.ir.values import NONE

SLACK = 4
"""In the playout build: the spare words after each list, so short ones are copied in one go."""


class Items(NamedTuple):
    """C for a list: a pointer to its first item, and how many there are."""

    start: str
    length: str


class Buffer(NamedTuple):
    """C for memory that a list may be built in."""

    start: str
    capacity: int
    has_slack: bool = False
    """`SLACK` words after its capacity hold nothing, and every list can be read that far too."""


def number(value: int) -> str:
    return "NONE" if value == NONE else str(int(value)) if value >= 0 else f"({int(value)})"


def initializer(values: Iterable[int]) -> str:
    return "{" + (", ".join(map(number, values)) or "0") + "}"


class Writer:
    def __init__(self, shelf: str | None = None, has_slack: bool = False) -> None:
        self.has_slack = has_slack
        self.shelf = shelf
        """C for memory that buffers are put in, in place of the C stack."""
        self.shelf_words = 0
        self.is_prepaid = False
        """The work of the statement that is being written has been charged already."""
        self.running_line = 0
        """In a build for a profile, the number of the place that is being written."""
        self.lines: list[str] = []
        self._depth = self._names = self._statement_start = self._statement_words = 0
        self._shelved = 0
        self.most_words = 0
        """The most room that any one statement has taken on the C stack."""

    def line(self, text: str) -> None:
        self.lines.append("  " * self._depth + text)

    @contextmanager
    def under(self, heading: str) -> Iterator[None]:
        self.line(f"{heading} {{")
        self._depth += 1
        yield
        self._depth -= 1
        self.line("}")

    @contextmanager
    def statement(self, label: str) -> Iterator[None]:
        """A labelled block. A buffer made anywhere inside it lasts until its end."""
        lasting = self._statement_words, self._shelved
        with self.under(f"{label}:"):
            self._statement_start = len(self.lines)
            yield
        self._statement_words, self._shelved = lasting

    def name(self) -> str:
        self._names += 1
        return f"t{self._names}"

    def variable(self, value: str, kind: str = "int32_t") -> str:
        name = self.name()
        self.line(f"{kind} {name} = {value};")
        return name

    def keep(self, value: str) -> str:
        """A name for the value, so that it is worked out once."""
        return value if value.isidentifier() or value.isdigit() else self.variable(value)

    def buffer(self, capacity: int) -> Buffer:
        """Declares an array at the start of the current statement."""
        name = self.name()
        self.lines.insert(self._statement_start, f"    {self.array(name, capacity)}")
        return Buffer(name, capacity, self.has_slack)

    def array(self, name: str, capacity: int) -> str:
        """The declaration of an array. One made before the first statement lasts through all."""
        capacity += SLACK * self.has_slack
        if self.shelf is None:
            self._statement_words += capacity
            self.most_words = max(self.most_words, self._statement_words)
            return f"int32_t {name}[{max(1, capacity)}];"
        start, self._shelved = self._shelved, self._shelved + capacity
        self.shelf_words = max(self.shelf_words, self._shelved)
        return f"int32_t *{name} = {self.shelf} + {start};"

    def spend(self, work: str | int, is_lap: bool = False) -> None:
        if not self.is_prepaid:
            self.line(f"{'spend_lap' if is_lap else 'spend'}(s, {work});")

    def require(self, condition: str) -> None:
        self.line(f"REQUIRE({condition});")

    def require_room(self, condition: str) -> None:
        self.line(f"REQUIRE_ROOM({condition});")

    def copy(self, items: Items, buffer: Buffer) -> Items:
        if items.start != buffer.start:
            function = "copy_loosely" if buffer.has_slack else "copy"
            self.line(
                f"{function}({buffer.start}, {buffer.capacity}, {items.start}, {items.length});"
            )
        return Items(buffer.start, items.length)
