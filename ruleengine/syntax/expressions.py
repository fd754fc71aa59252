"""The syntax tree of one-line expressions and steps."""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from ruleengine.diagnostics import Place
from ruleengine.document.nodes import Scalar


class Span(Struct, frozen=True):
    scalar: Scalar
    start: int
    end: int

    @property
    def place(self) -> Place:
        return self.scalar.place_at(self.start, self.end)

    @property
    def text(self) -> str:
        return self.scalar.text[self.start : self.end]


class Number(Struct, frozen=True):
    at: Span
    value: int


class Quoted(Struct, frozen=True):
    at: Span


class Name(Struct, frozen=True):
    at: Span
    name: str


class Words(Struct, frozen=True):
    """Names side by side: `no player`, `list of card`, `end bust`."""

    at: Span
    names: tuple[Name, ...]


class Group(Struct, frozen=True):
    at: Span
    inner: Syntax


class ListOf(Struct, frozen=True):
    at: Span
    items: tuple[Syntax, ...]


class Member(Struct, frozen=True):
    at: Span
    owner: Syntax
    name: Name


class Call(Struct, frozen=True):
    at: Span
    callee: Syntax
    arguments: tuple[Syntax, ...]


class Subscript(Struct, frozen=True):
    at: Span
    owner: Syntax
    indexes: tuple[Syntax, ...]


class Unary(Struct, frozen=True):
    at: Span
    op: str
    operand: Syntax


class Binary(Struct, frozen=True):
    at: Span
    left: Syntax
    op: str
    right: Syntax


class Conditional(Struct, frozen=True):
    at: Span
    then: Syntax
    condition: Syntax
    otherwise: Syntax | None


class Clause(Struct, frozen=True):
    at: Span
    name: Name
    source: Syntax
    condition: Syntax | None


class Comprehension(Struct, frozen=True):
    at: Span
    item: Syntax
    clauses: tuple[Clause, ...]


class Assign(Struct, frozen=True):
    at: Span
    target: Syntax
    op: str
    value: Syntax


class Let(Struct, frozen=True):
    at: Span
    name: Name
    value: Syntax


class Return(Struct, frozen=True):
    at: Span
    value: Syntax | None


Syntax: TypeAlias = (
    Number
    | Quoted
    | Name
    | Words
    | Group
    | ListOf
    | Member
    | Call
    | Subscript
    | Unary
    | Binary
    | Conditional
    | Comprehension
    | Assign
    | Let
    | Return
)


def as_clause(node: Syntax) -> Clause | None:
    """`x in items`, with or without a trailing `if`, read as naming each item."""
    condition = None
    inner = node
    if isinstance(node, Conditional) and node.otherwise is None:
        inner, condition = node.then, node.condition
    if isinstance(inner, Binary) and inner.op == "in" and isinstance(inner.left, Name):
        return Clause(node.at, inner.left, inner.right, condition)
    return None
