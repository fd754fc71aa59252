"""Pure expressions. None of them waits for an answer or changes what a rule can observe.

Operands are evaluated left to right. A list holds scalars, and never changes once made.
Each expression has a `type`: a field, or a property where the operands decide it.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from typing import Literal, TypeAlias

from msgspec import Struct

from ruleengine.diagnostics import Place
from ruleengine.i18n import Problem
from ruleengine.program.ir.values import BOOL, NUMBER, Type, Value, join


class Const(Struct, frozen=True):
    value: Value
    type: Type = NUMBER


class Option(Struct, frozen=True):
    index: int
    type: Type


class Local(Struct, frozen=True):
    slot: int
    type: Type


class Address(Struct, frozen=True):
    """`offset + sum(term * stride)`: a zone's number or a variable's slot. Always in range."""

    offset: int
    terms: tuple[Expr, ...]
    strides: tuple[int, ...]
    base: int = 0
    """The first number that it can be."""
    type: Type = NUMBER


class Load(Struct, frozen=True):
    variable: int
    address: Expr
    type: Type


class Lookup(Struct, frozen=True):
    """An entry of one of the program's constant arrays. Always in range."""

    array: int
    index: Expr
    type: Type


class Face(Struct, frozen=True):
    """What a piece is: its row, plus the number of rows times its owner's seat if it has one."""

    piece: Expr
    table: int

    @property
    def type(self) -> Type:
        return NUMBER


class Where(Struct, frozen=True):
    piece: Expr
    table: int

    @property
    def type(self) -> Type:
        return Type("zone", self.table)


class Contents(Struct, frozen=True):
    """A zone's pieces, bottom first. Unless `ordered`, a pending shuffle stays unsettled."""

    zone: Expr
    table: int
    ordered: bool = True

    @property
    def type(self) -> Type:
        return Type("piece", self.table, is_list=True)


class Top(Struct, frozen=True):
    """A zone's last piece, or `NONE`. Settles only that piece."""

    zone: Expr
    table: int

    @property
    def type(self) -> Type:
        return Type("piece", self.table, optional=True)


class Length(Struct, frozen=True):
    items: Expr

    @property
    def type(self) -> Type:
        return NUMBER


class Need(Struct, frozen=True):
    """The value, or a fault if it is `NONE`."""

    value: Expr
    message: Problem | str
    place: Place

    @property
    def type(self) -> Type:
        return self.value.type.sure


class Arithmetic(Struct, frozen=True):
    op: str
    left: Expr
    right: Expr
    place: Place
    type: Type = NUMBER


class Compare(Struct, frozen=True):
    """Two lists may be compared with `==` and `!=`."""

    op: str
    left: Expr
    right: Expr

    @property
    def type(self) -> Type:
        return BOOL


class Logic(Struct, frozen=True):
    """`right` is evaluated only when `left` does not decide."""

    op: Literal["and", "or"]
    left: Expr
    right: Expr

    @property
    def type(self) -> Type:
        return BOOL


class Not(Struct, frozen=True):
    value: Expr

    @property
    def type(self) -> Type:
        return BOOL


class Either(Struct, frozen=True):
    condition: Expr
    then: Expr
    otherwise: Expr

    @property
    def type(self) -> Type:
        return _common(self.then.type, self.otherwise.type)


class MakeList(Struct, frozen=True):
    items: tuple[Expr, ...]

    @property
    def type(self) -> Type:
        return reduce(_common, (item.type for item in self.items), Type("unknown")).listed


class Range(Struct, frozen=True):
    """Both ends are included."""

    low: Expr
    high: Expr
    place: Place

    @property
    def type(self) -> Type:
        return NUMBER.listed


class Concat(Struct, frozen=True):
    left: Expr
    right: Expr
    place: Place

    @property
    def type(self) -> Type:
        return _common(self.left.type, self.right.type)


class Item(Struct, frozen=True):
    """The item at a position counted from 1, or `NONE` outside the list."""

    items: Expr
    position: Expr

    @property
    def type(self) -> Type:
        return self.items.type.item.maybe


class Position(Struct, frozen=True):
    """Where `item` first occurs, counted from 1, or 0."""

    item: Expr
    items: Expr

    @property
    def type(self) -> Type:
        return NUMBER


class Let(Struct, frozen=True):
    """Works `value` out once, into `slot`, for `body` to read."""

    slot: int
    value: Expr
    body: Expr

    @property
    def type(self) -> Type:
        return self.body.type


FoldOp = Literal[
    "list", "flat", "sort", "sum", "count", "any", "all", "first", "min", "max", "least", "most"
]


class Fold(Struct, frozen=True):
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

    @property
    def type(self) -> Type:
        match self.op:
            case "list" | "flat":
                return self.body.type.listed
            case "sort":
                return self.source.type
            case "least" | "most":
                return self.source.type.item.maybe
            case "sum" | "count":
                return NUMBER
            case "any" | "all":
                return BOOL
        return self.body.type.maybe


class Call(Struct, frozen=True):
    """The result of a pure routine."""

    routine: int
    arguments: tuple[Expr, ...]
    place: Place
    type: Type


class Pickup(Struct, frozen=True):
    """Pieces that are about to move, in the order to pick them up. `move_order` removes it."""

    pieces: Expr
    place: Place

    @property
    def type(self) -> Type:
        return self.pieces.type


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
    | Pickup
)

TRUE = Const(True, BOOL)
FALSE = Const(False, BOOL)


def is_local(node: Expr | None, slot: int) -> bool:
    return isinstance(node, Local) and node.slot == slot


def _common(first: Type, second: Type) -> Type:
    return join(first, second) or first


def operands(node: object) -> Iterator[Expr]:
    """The expressions directly inside an expression or an instruction."""
    for name in getattr(node, "__struct_fields__", ()):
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
