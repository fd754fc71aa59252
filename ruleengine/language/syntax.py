"""The syntax tree of one-line expressions and steps."""

from __future__ import annotations

from typing import TypeAlias

from ruleengine.definition.nodes import Scalar
from ruleengine.diagnostics import Place
from ruleengine.frozen import frozen


@frozen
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


@frozen
class Number:
    at: Span
    value: int


@frozen
class Quoted:
    at: Span


@frozen
class Name:
    at: Span
    name: str


@frozen
class Words:
    """Names side by side: `no player`, `list of card`, `end bust`."""

    at: Span
    names: tuple[Name, ...]


@frozen
class Group:
    at: Span
    inner: Syntax


@frozen
class ListOf:
    at: Span
    items: tuple[Syntax, ...]


@frozen
class Member:
    at: Span
    owner: Syntax
    name: Name


@frozen
class Call:
    at: Span
    callee: Syntax
    arguments: tuple[Syntax, ...]


@frozen
class Subscript:
    at: Span
    owner: Syntax
    indexes: tuple[Syntax, ...]


@frozen
class Unary:
    at: Span
    op: str
    operand: Syntax


@frozen
class Binary:
    at: Span
    left: Syntax
    op: str
    right: Syntax


@frozen
class Conditional:
    at: Span
    then: Syntax
    condition: Syntax
    otherwise: Syntax | None


@frozen
class Clause:
    at: Span
    name: Name
    source: Syntax
    condition: Syntax | None


@frozen
class Comprehension:
    at: Span
    item: Syntax
    clauses: tuple[Clause, ...]


@frozen
class Assign:
    at: Span
    target: Syntax
    op: str
    value: Syntax


@frozen
class Let:
    at: Span
    name: Name
    value: Syntax


@frozen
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
