"""Pure expressions. None of them waits for an answer or changes what a rule can observe.

Operands are evaluated left to right. A list holds scalars, and never changes once made.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.frozen import frozen
from ruleengine.program.values import Value


@frozen
class Const:
    value: Value


@frozen
class Option:
    index: int


@frozen
class Local:
    slot: int


@frozen
class Address:
    """`offset + sum(term * stride)`: a zone's number or a variable's slot. Always in range."""

    offset: int
    terms: tuple[Expr, ...]
    strides: tuple[int, ...]
    base: int = 0
    """The first number that it can be."""


@frozen
class Load:
    variable: int
    address: Expr


@frozen
class Lookup:
    """An entry of one of the program's constant arrays. Always in range."""

    array: int
    index: Expr


@frozen
class Face:
    """What a piece is: its row, plus the number of rows times its owner's seat if it has one."""

    piece: Expr
    table: int


@frozen
class Where:
    piece: Expr
    table: int


@frozen
class Contents:
    """A zone's pieces, bottom first. Unless `ordered`, a pending shuffle stays unsettled."""

    zone: Expr
    table: int
    ordered: bool = True


@frozen
class Top:
    """A zone's last piece, or `NONE`. Settles only that piece."""

    zone: Expr
    table: int


@frozen
class Length:
    items: Expr


@frozen
class Need:
    """The value, or a fault if it is `NONE`."""

    value: Expr
    message: str
    place: Place


@frozen
class Arithmetic:
    op: str
    left: Expr
    right: Expr
    place: Place


@frozen
class Compare:
    """Two lists may be compared with `==` and `!=`."""

    op: str
    left: Expr
    right: Expr


@frozen
class Logic:
    """`right` is evaluated only when `left` does not decide."""

    op: Literal["and", "or"]
    left: Expr
    right: Expr


@frozen
class Not:
    value: Expr


@frozen
class Either:
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen
class MakeList:
    items: tuple[Expr, ...]


@frozen
class Range:
    """Both ends are included."""

    low: Expr
    high: Expr
    place: Place


@frozen
class Concat:
    left: Expr
    right: Expr
    place: Place


@frozen
class Item:
    """The item at a position counted from 1, or `NONE` outside the list."""

    items: Expr
    position: Expr


@frozen
class Position:
    """Where `item` first occurs, counted from 1, or 0."""

    item: Expr
    items: Expr


@frozen
class Let:
    """Works `value` out once, into `slot`, for `body` to read."""

    slot: int
    value: Expr
    body: Expr


FoldOp = Literal[
    "list", "flat", "sort", "sum", "count", "any", "all", "first", "min", "max", "least", "most"
]


@frozen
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


@frozen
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
