"""Pure expressions. None of them waits for an answer or changes what a rule can observe.

Operands are evaluated left to right. A list holds scalars, and never changes once made.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.program.values import Value


@dataclass(frozen=True, slots=True)
class Const:
    value: Value


@dataclass(frozen=True, slots=True)
class Option:
    index: int


@dataclass(frozen=True, slots=True)
class Local:
    slot: int


@dataclass(frozen=True, slots=True)
class Address:
    """`offset + sum(term * stride)`: a zone's number or a variable's slot. Always in range."""

    offset: int
    terms: tuple[Expr, ...]
    strides: tuple[int, ...]
    base: int = 0
    """The first number that it can be."""


@dataclass(frozen=True, slots=True)
class Load:
    variable: int
    address: Expr


@dataclass(frozen=True, slots=True)
class Lookup:
    """An entry of one of the program's constant arrays. Always in range."""

    array: int
    index: Expr


@dataclass(frozen=True, slots=True)
class Face:
    """What a piece is: its row, plus the number of rows times its owner's seat if it has one."""

    piece: Expr
    table: int


@dataclass(frozen=True, slots=True)
class Where:
    piece: Expr
    table: int


@dataclass(frozen=True, slots=True)
class Contents:
    """A zone's pieces, bottom first. Unless `ordered`, a pending shuffle stays unsettled."""

    zone: Expr
    table: int
    ordered: bool = True


@dataclass(frozen=True, slots=True)
class Top:
    """A zone's last piece, or `NONE`. Settles only that piece."""

    zone: Expr
    table: int


@dataclass(frozen=True, slots=True)
class Length:
    items: Expr


@dataclass(frozen=True, slots=True)
class Need:
    """The value, or a fault if it is `NONE`."""

    value: Expr
    message: str
    place: Place


@dataclass(frozen=True, slots=True)
class Arithmetic:
    op: str
    left: Expr
    right: Expr
    place: Place


@dataclass(frozen=True, slots=True)
class Compare:
    """Two lists may be compared with `==` and `!=`."""

    op: str
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Logic:
    """`right` is evaluated only when `left` does not decide."""

    op: Literal["and", "or"]
    left: Expr
    right: Expr


@dataclass(frozen=True, slots=True)
class Not:
    value: Expr


@dataclass(frozen=True, slots=True)
class Either:
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, slots=True)
class MakeList:
    items: tuple[Expr, ...]


@dataclass(frozen=True, slots=True)
class Range:
    """Both ends are included."""

    low: Expr
    high: Expr
    place: Place


@dataclass(frozen=True, slots=True)
class Concat:
    left: Expr
    right: Expr
    place: Place


@dataclass(frozen=True, slots=True)
class Item:
    """The item at a position counted from 1, or `NONE` outside the list."""

    items: Expr
    position: Expr


@dataclass(frozen=True, slots=True)
class Position:
    """Where `item` first occurs, counted from 1, or 0."""

    item: Expr
    items: Expr


@dataclass(frozen=True, slots=True)
class Let:
    """Works `value` out once, into `slot`, for `body` to read."""

    slot: int
    value: Expr
    body: Expr


FoldOp = Literal[
    "list", "flat", "sort", "sum", "count", "any", "all", "first", "min", "max", "least", "most"
]


@dataclass(frozen=True, slots=True)
class Fold:
    """Puts each item of `source` in `slot` and, where `condition` holds, combines `body`.

    `flat` joins bodies that are lists. `sort` (stable), `least` and `most` (the earliest of
    equals) give items, with `body` as the key. `any`, `all` and `first` stop early. With no
    items, `first`, `min`, `max`, `least` and `most` give `NONE`.
    """

    op: FoldOp
    source: Expr
    slot: int
    condition: Expr | None
    body: Expr
    place: Place


@dataclass(frozen=True, slots=True)
class Call:
    """The result of a pure routine."""

    routine: int
    arguments: tuple[Expr, ...]
    place: Place


Expr: TypeAlias = (
    Const
    | Option
    | Local
    | Address
    | Load
    | Lookup
    | Face
    | Where
    | Contents
    | Top
    | Length
    | Need
    | Arithmetic
    | Compare
    | Logic
    | Not
    | Either
    | MakeList
    | Range
    | Concat
    | Item
    | Position
    | Let
    | Fold
    | Call
)


def operands(node: object) -> Iterator[Expr]:
    """The expressions directly inside an expression or an instruction."""
    for name in getattr(node, "__dataclass_fields__", ()):
        value = getattr(node, name)
        for part in value if isinstance(value, tuple) and not isinstance(node, Const) else (value,):
            if type(part) in _EXPRESSIONS:
                yield part
            elif hasattr(part, "HOLDS_EXPRESSIONS"):
                yield from operands(part)


def walk(node: object) -> Iterator[Expr]:
    """Every expression inside `node`, at any depth, and `node` itself if it is one."""
    pending: list[Expr] = [node] if isinstance(node, Expr) else list(operands(node))
    while pending:
        expression = pending.pop()
        yield expression
        pending.extend(operands(expression))


_EXPRESSIONS = frozenset(Expr.__args__)
