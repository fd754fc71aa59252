"""Pure expressions. None of them waits for an answer or changes what a rule can observe.

Operands are evaluated left to right. A list holds scalars, and never changes once made.
Each expression has a `type`: a field, or a property where the operands decide it.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import Any, Literal, TypeAlias

from ruleengine.diagnostics import Place
from ruleengine.i18n import Problem
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import BOOL, NUMBER, Type, Value, join


class Const(Node, frozen=True):
    value: Value
    type: Type = NUMBER


class Option(Node, frozen=True):
    index: int
    type: Type


class Local(Node, frozen=True):
    slot: int
    type: Type


class Address(Node, frozen=True):
    """`offset + sum(term * stride)`: a zone's number or a variable's slot. Always in range."""

    CHILDREN = ("terms",)
    offset: int
    terms: tuple[Expr, ...]
    strides: tuple[int, ...]
    base: int = 0
    """The first number that it can be."""
    type: Type = NUMBER


class Load(Node, frozen=True):
    CHILDREN = ("address",)
    variable: int
    address: Expr
    type: Type


class Lookup(Node, frozen=True):
    """An entry of one of the program's constant arrays. Always in range."""

    CHILDREN = ("index",)
    array: int
    index: Expr
    type: Type


class Face(Node, frozen=True):
    """What a piece is: its row, plus the number of rows times its owner's seat if it has one."""

    CHILDREN = ("piece",)
    piece: Expr
    table: int

    @property
    def type(self) -> Type:
        return NUMBER


class Where(Node, frozen=True):
    CHILDREN = ("piece",)
    piece: Expr
    table: int

    @property
    def type(self) -> Type:
        return Type("zone", self.table)


class Contents(Node, frozen=True):
    """A zone's pieces, bottom first. Unless `ordered`, a pending shuffle stays unsettled."""

    CHILDREN = ("zone",)
    zone: Expr
    table: int
    ordered: bool = True

    @property
    def type(self) -> Type:
        return Type("piece", self.table, is_list=True)


class Top(Node, frozen=True):
    """A zone's last piece, or `NONE`. Settles only that piece."""

    CHILDREN = ("zone",)
    zone: Expr
    table: int

    @property
    def type(self) -> Type:
        return Type("piece", self.table, optional=True)


class Length(Node, frozen=True):
    CHILDREN = ("items",)
    items: Expr

    @property
    def type(self) -> Type:
        return NUMBER


class Need(Node, frozen=True):
    """The value, or a fault if it is `NONE`."""

    CHILDREN = ("value",)
    value: Expr
    message: Problem
    place: Place

    @property
    def type(self) -> Type:
        return self.value.type.sure


class Arithmetic(Node, frozen=True):
    CHILDREN = ("left", "right")
    op: str
    left: Expr
    right: Expr
    place: Place
    type: Type = NUMBER


class Compare(Node, frozen=True):
    """Two lists are compared item by item. One that is the start of the other is the lower."""

    CHILDREN = ("left", "right")
    op: str
    left: Expr
    right: Expr

    @property
    def type(self) -> Type:
        return BOOL


class Logic(Node, frozen=True):
    """`right` is evaluated only when `left` does not decide."""

    CHILDREN = ("left", "right")
    op: Literal["and", "or"]
    left: Expr
    right: Expr

    @property
    def type(self) -> Type:
        return BOOL


class Not(Node, frozen=True):
    CHILDREN = ("value",)
    value: Expr

    @property
    def type(self) -> Type:
        return BOOL


class Either(Node, frozen=True):
    CHILDREN = ("condition", "then", "otherwise")
    condition: Expr
    then: Expr
    otherwise: Expr

    @property
    def type(self) -> Type:
        return _common(self.then.type, self.otherwise.type)


class MakeList(Node, frozen=True):
    CHILDREN = ("items",)
    items: tuple[Expr, ...]

    @property
    def type(self) -> Type:
        return reduce(_common, (item.type for item in self.items), Type("unknown")).listed


class Range(Node, frozen=True):
    """Both ends are included."""

    CHILDREN = ("low", "high")
    low: Expr
    high: Expr
    place: Place

    @property
    def type(self) -> Type:
        return NUMBER.listed


class Concat(Node, frozen=True):
    CHILDREN = ("left", "right")
    left: Expr
    right: Expr
    place: Place

    @property
    def type(self) -> Type:
        return _common(self.left.type, self.right.type)


class Item(Node, frozen=True):
    """The item at a position counted from 1, or `NONE` outside the list."""

    CHILDREN = ("items", "position")
    items: Expr
    position: Expr

    @property
    def type(self) -> Type:
        return self.items.type.item.maybe


class Position(Node, frozen=True):
    """Where `item` first occurs, counted from 1, or 0."""

    CHILDREN = ("item", "items")
    item: Expr
    items: Expr
    by_bits: bool = False
    """`items` is a local that is worth keeping as a bit set too, and only 0 or not matters. Set by
    `bit_sets`."""

    @property
    def type(self) -> Type:
        return NUMBER


class Let(Node, frozen=True):
    """Works `value` out once, into `slot`, for `body` to read."""

    CHILDREN = ("value", "body")
    slot: int
    value: Expr
    body: Expr
    once_in: int | None = None
    """The `slot` of a fold around it, for all of whose items `value` is the same. It is worked
    out only when it is first reached. Set by `hoisting`."""

    @property
    def type(self) -> Type:
        return self.body.type


FoldOp = Literal[
    "list", "flat", "sort", "sum", "count", "any", "all", "first", "min", "max", "least", "most"
]


class Fold(Node, frozen=True):
    """Puts each item of `source` in `slot` and, where `condition` holds, combines `body`.

    `flat` joins bodies that are lists. `sort` (stable), `least` and `most` (the earliest of
    equals) give items, with `body` as the key. `any`, `all` and `first` stop early. With no
    items, `first`, `min`, `max`, `least` and `most` give `NONE`.
    """

    CHILDREN = ("source", "condition", "body", "stop_at")
    op: FoldOp
    source: Expr
    slot: int
    condition: Expr | None
    body: Expr
    place: Place
    work: int | None = None
    """The work to charge, if that is not one for each item of `source`. Set by `grouping`."""
    is_copy: bool = False
    """It gives `source` unchanged, so no loop is needed. Set by `peepholes`."""
    stop_at: Expr | None = None
    """No `body` can beat this value, so the loop may stop on reaching it. Set by `peepholes`."""
    bit_tests: int = 0
    """So many of the first `conjuncts` of `condition` can be worked out for all the rows at once.
    Set by `bit_sets`."""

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


KernelOp = Literal["ranks", "groups", "sets", "runs", "split", "rest", "trail", "fingerprint"]


class Kernel(Node, frozen=True):
    """A search that folds would do too slowly. It reads only its lists, and gives numbers.

    `ranks(lists)` gives each inner list's place among the different ones. The others give
    positions of items, with 0 after each inner list: `groups(keys)`, `sets(keys, sizes)`,
    `runs(groups, places, sizes)`, and `split` and `rest` of `(items, costs, melds)`. `sizes` are
    the least, the greatest, and the number of wild items, whose positions follow the others.

    `trail(links)` gives one number, the length of the longest trail. A link is four numbers: its
    two places, its length, and 1 if it is one-way. A place below 0 joins no other link.
    """

    CHILDREN = ("lists",)
    op: KernelOp
    lists: tuple[Expr, ...]
    place: Place

    @property
    def type(self) -> Type:
        return NUMBER.listed


SearchOp = Literal["group", "groups", "joined", "reach", "distance", "path"]


class Search(Node, frozen=True):
    """Follows links from `starts`. Places are rows, or numbers from 0, below `size`.

    `slot` is a place in `links`, `condition`, `cost` and `link_costs`, which are worked out only
    for the places that the search meets. Whatever in a list is not a place is passed over.

    `group` gives the places that pass `condition` and are linked to a start by others that do,
    `groups` one such list for each start that is in none yet, and `joined` whether a goal is among
    them. The others do not test a start: `reach` gives the other places within `limit`, `distance`
    that of the nearest goal or `NONE`, and `path` the way there, with both its ends. A step costs
    the `cost` of the place entered plus its item of `link_costs`, or 1 if there is neither.
    Lists other than a path are in the order of the places.
    """

    CHILDREN = ("starts", "goals", "limit", "condition", "links", "cost", "link_costs")
    op: SearchOp
    size: int
    starts: Expr
    slot: int
    links: Expr
    condition: Expr | None
    cost: Expr | None
    link_costs: Expr | None
    goals: Expr | None
    limit: Expr | None
    place: Place
    type: Type
    by_bits: bool = False
    """The links are a constant table, and `condition` is all bit tests. Set by `bit_sets`."""

    @property
    def source(self) -> Const:
        """Every value that `slot` may have."""
        return Const(tuple(range(self.size)), self.starts.type.sure)

    @property
    def has_costs(self) -> bool:
        return self.cost is not None or self.link_costs is not None

    @property
    def work(self) -> int:
        """It does not depend on the places met, so a back end may find them in any way."""
        return 1 + self.size // 4


class Call(Node, frozen=True):
    """The result of a pure routine."""

    CHILDREN = ("arguments",)
    routine: int
    arguments: tuple[Expr, ...]
    place: Place
    type: Type
    discount: int = 1
    """For a call that gives a list: the work done inside it counts this many times less."""


class Pickup(Node, frozen=True):
    """Pieces that are about to move, in the order to pick them up. `move_order` removes it."""

    CHILDREN = ("pieces",)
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
    | Kernel
    | Search
    | Call
    | Pickup
)

Binder: TypeAlias = Let | Fold | Search
"""The expressions that put a value in the local `slot`."""
TRUE = Const(True, BOOL)
FALSE = Const(False, BOOL)
ZERO = Const(0)
ONE = Const(1)


def is_local(node: Expr | None, slot: int) -> bool:
    return isinstance(node, Local) and node.slot == slot


def reads(node: Expr | None, slot: int) -> bool:
    """Whether that local is anywhere in it."""
    return any(is_local(part, slot) for part in walk(node))


def conjuncts(test: Expr | None) -> list[Expr]:
    """`a`, `b` and `c`, for `a and b and c`."""
    if isinstance(test, Logic) and test.op == "and":
        return conjuncts(test.left) + conjuncts(test.right)
    return [] if test is None else [test]


def conjunction(tests: Iterable[Expr]) -> Expr | None:
    found = None
    for test in reversed([*tests]):
        found = test if found is None else Logic("and", test, found)
    return found


def kept_in(loop: Fold) -> list[Let]:
    """What is worked out at most once in each run of the loop."""
    inside = (*walk(loop.condition), *walk(loop.body))
    return [part for part in inside if type(part) is Let and part.once_in == loop.slot]


def is_plain(*nodes: Expr | None) -> bool:
    """Whether none of them can fail or cost work, so that no rule can tell if they are skipped."""
    return not any(type(part) in _COSTLY for node in nodes for part in walk(node))


def is_skippable(node: Expr) -> bool:
    """Whether it is plain, and reads no zone either, so that it cannot settle a shuffle."""
    return is_plain(node) and not any(isinstance(part, Contents | Top) for part in walk(node))


def _common(first: Type, second: Type) -> Type:
    return join(first, second) or first


def operands(node: Node) -> list[Expr]:
    """The outermost expressions inside `node`, in the order of its fields."""
    found: list[Expr] = []
    for name in node.CHILDREN:
        child = getattr(node, name)
        if type(child) in EXPRESSIONS:
            found.append(child)
        elif child is not None:
            for part in child if type(child) is tuple else (child,):
                found += (part,) if type(part) in EXPRESSIONS else operands(part)
    return found


def walk(node: Node | None) -> list[Expr]:
    """Every expression inside `node`, at any depth, and `node` itself if it is one.

    An instruction remembers this as its `expressions`.
    """
    found = []
    pending: list[Any] = [node]
    while pending:
        part = pending.pop()
        if type(part) is tuple:
            pending += part
        elif part is not None:
            if type(part) in EXPRESSIONS:
                found.append(part)
            for name in part.CHILDREN:
                pending.append(getattr(part, name))
    return found


_COSTLY = frozenset((Fold, Kernel, Search, Call, Need, Arithmetic, Range, Concat))
EXPRESSIONS = frozenset(Expr.__args__)
