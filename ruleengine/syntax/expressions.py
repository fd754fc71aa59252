"""The syntax tree of expressions.

The grammar reads one-line steps too, so `Assign`, `Let` and `Return` are here as it finds them.
`step_parser` turns those into steps: one is left in a finished tree only by a designer's slip,
such as `if: x = 1`.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from ruleengine.diagnostics import Diagnostic, Place
from ruleengine.document.nodes import Scalar


class SyntaxNode(Struct, frozen=True):
    """Any node of the tree. A field that holds such nodes, alone or in a tuple, is a child."""


class Span(Struct, frozen=True):
    """The characters `start:end` of a scalar. `scalar.place` is the place of the whole value."""

    scalar: Scalar
    start: int
    end: int

    @property
    def place(self) -> Place:
        return self.scalar.place_at(self.start, self.end)

    @property
    def text(self) -> str:
        return self.scalar.text[self.start : self.end]

    def replaced(self, text: str) -> Scalar:
        """The whole scalar, with `text` in place of this span."""
        whole = self.scalar.text
        return Scalar(whole[: self.start] + text + whole[self.end :], self.scalar.place)


class Number(SyntaxNode, frozen=True):
    at: Span
    value: int


class Quoted(SyntaxNode, frozen=True):
    at: Span


class Name(SyntaxNode, frozen=True):
    at: Span
    name: str


class Words(SyntaxNode, frozen=True):
    """Names side by side: `no player`, `list of card`, `end bust`."""

    at: Span
    names: tuple[Name, ...]


class Quantity(SyntaxNode, frozen=True):
    """`2 wood`."""

    at: Span
    count: Number
    word: Name


class Group(SyntaxNode, frozen=True):
    at: Span
    inner: Syntax


class ListOf(SyntaxNode, frozen=True):
    at: Span
    items: tuple[Syntax, ...]


class Member(SyntaxNode, frozen=True):
    at: Span
    owner: Syntax
    name: Name


class Call(SyntaxNode, frozen=True):
    at: Span
    callee: Syntax
    arguments: tuple[Syntax, ...]


class Subscript(SyntaxNode, frozen=True):
    at: Span
    owner: Syntax
    indexes: tuple[Syntax, ...]


class Unary(SyntaxNode, frozen=True):
    at: Span
    op: str
    operand: Syntax


class Binary(SyntaxNode, frozen=True):
    at: Span
    left: Syntax
    op: str
    right: Syntax


class Conditional(SyntaxNode, frozen=True):
    at: Span
    then: Syntax
    condition: Syntax
    otherwise: Syntax | None


class Clause(SyntaxNode, frozen=True):
    at: Span
    name: Name
    source: Syntax
    condition: Syntax | None


class Comprehension(SyntaxNode, frozen=True):
    at: Span
    item: Syntax
    clauses: tuple[Clause, ...]


class Assign(SyntaxNode, frozen=True):
    at: Span
    target: Syntax
    op: str
    value: Syntax


class Let(SyntaxNode, frozen=True):
    at: Span
    name: Name
    value: Syntax


class Return(SyntaxNode, frozen=True):
    at: Span
    value: Syntax | None


class InvalidExpression(SyntaxNode, frozen=True):
    """What could not be parsed. It has no diagnostics if they were already reported."""

    at: Span
    diagnostics: tuple[Diagnostic, ...]


Syntax: TypeAlias = (
    InvalidExpression
    | Number
    | Quoted
    | Name
    | Words
    | Quantity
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
