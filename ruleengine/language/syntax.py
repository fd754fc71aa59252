"""The syntax tree of one-line expressions and steps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from ruleengine.definition.nodes import Scalar
from ruleengine.diagnostics import Place


@dataclass(frozen=True, slots=True)
class Span:
    scalar: Scalar
    start: int
    end: int

    @property
    def place(self) -> Place:
        return self.scalar.place_at(self.start, self.end)

    @property
    def text(self) -> str:
        return self.scalar.text[self.start : self.end]


@dataclass(frozen=True, slots=True)
class Number:
    at: Span
    value: int


@dataclass(frozen=True, slots=True)
class Quoted:
    at: Span


@dataclass(frozen=True, slots=True)
class Name:
    at: Span
    name: str


@dataclass(frozen=True, slots=True)
class Words:
    """Names side by side: `no player`, `list of card`, `end bust`."""

    at: Span
    names: tuple[Name, ...]


@dataclass(frozen=True, slots=True)
class Group:
    at: Span
    inner: Syntax


@dataclass(frozen=True, slots=True)
class ListOf:
    at: Span
    items: tuple[Syntax, ...]


@dataclass(frozen=True, slots=True)
class Member:
    at: Span
    owner: Syntax
    name: Name


@dataclass(frozen=True, slots=True)
class Call:
    at: Span
    callee: Syntax
    arguments: tuple[Syntax, ...]


@dataclass(frozen=True, slots=True)
class Subscript:
    at: Span
    owner: Syntax
    indexes: tuple[Syntax, ...]


@dataclass(frozen=True, slots=True)
class Unary:
    at: Span
    op: str
    operand: Syntax


@dataclass(frozen=True, slots=True)
class Binary:
    at: Span
    left: Syntax
    op: str
    right: Syntax


@dataclass(frozen=True, slots=True)
class Conditional:
    at: Span
    then: Syntax
    condition: Syntax
    otherwise: Syntax | None


@dataclass(frozen=True, slots=True)
class Clause:
    at: Span
    name: Name
    source: Syntax
    condition: Syntax | None


@dataclass(frozen=True, slots=True)
class Comprehension:
    at: Span
    item: Syntax
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, slots=True)
class Assign:
    at: Span
    target: Syntax
    op: str
    value: Syntax


@dataclass(frozen=True, slots=True)
class Let:
    at: Span
    name: Name
    value: Syntax


@dataclass(frozen=True, slots=True)
class Return:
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
