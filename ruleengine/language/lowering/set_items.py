"""Expressions on the items of a set, where some items may be copies of others.

Copies share a key. A search tries only one of them in each place, so a hand of ten coppers has
eleven subsets to try and not 1,024.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from ruleengine.diagnostics import Place
from ruleengine.language.lowering.body import Body
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import NUMBER, Type

Likeness = Literal["never", "value", "face", "face and zone"]
"""What two items must share to be copies."""
Test = Callable[[ex.Expr], ex.Expr]

_SINGLING_OUT = (ex.Compare, ex.Position, ex.Where, ex.Address, ex.Lookup, ex.Arithmetic, ex.Kernel)


def likeness(body: Body, listed: Type, test: ex.Expr) -> Likeness:
    """Pieces with one face are copies if the test reads nothing else of a piece of their kind."""
    if listed.base != "piece":
        return "value"
    if test == ex.TRUE or not _has_copies(body, listed):
        return "never"
    routines = body.program.routines

    def callees(number: int) -> list[int]:
        routine = routines[number]
        return [call.routine for _, call in routine.calls] if routine else []

    parts = ex.walk(test)
    for number in reachable([part.routine for part in parts if type(part) is ex.Call], callees):
        if (routine := routines[number]) is None:
            return "never"
        parts += (part for step in routine.code for part in step.expressions)
    read = (x.type for part in parts if isinstance(part, _SINGLING_OUT) for x in ex.operands(part))
    return "never" if any((t.base, t.table) == ("piece", listed.table) for t in read) else "face"


def likeness_in_lists(body: Body, listed: Type) -> Likeness:
    """A pick of one copy stands for whichever copy a list holds, unless they carry anything."""
    if listed.base != "piece":
        return "value"
    families = *body.program.variables, *body.program.zones
    carries = any(axis.type == listed.item for family in families for axis in family.axes)
    return "face and zone" if _has_copies(body, listed) and not carries else "never"


def _has_copies(body: Body, listed: Type) -> bool:
    pieces = body.symbols.tables[listed.table].pieces
    return len({body.program.faces[piece] for piece in pieces}) < len(pieces)


def key_type(listed: Type, alike: Likeness) -> Type:
    return listed.item if alike in ("never", "value") else NUMBER


class Items:
    """Builds expressions in one routine. A method may read its arguments many times."""

    def __init__(self, body: Body, listed: Type, alike: Likeness, place: Place) -> None:
        self._body, self._type, self._alike, self._place = body, listed, alike, place
        self.may_repeat = alike != "never"
        self.empty = ex.Const((), listed)
        self.no_keys = ex.Const((), key_type(listed, alike).listed)

    def key(self, item: ex.Expr) -> ex.Expr:
        if self._alike in ("never", "value"):
            return item
        table, place = self._type.table, self._place
        face = ex.Arithmetic("+", ex.Face(item, table), ex.ONE, place)  # A number, and not a row.
        if self._alike == "face":
            return face
        zones = ex.Const(sum(len(family.slots) for family in self._body.program.zones))
        return ex.Arithmetic(
            "+", ex.Arithmetic("*", face, zones, place), ex.Where(item, table), place
        )

    def keys(self, items: ex.Expr) -> ex.Expr:
        return items if self._alike in ("never", "value") else self._fold("list", items, self.key)

    def with_keys_of(self, keys: ex.Expr, items: ex.Expr) -> ex.Expr:
        """The keys, and those of the items that were not among them."""
        more = self._fold("list", items, self.key, lambda x: ex.Not(contains(keys, self.key(x))))
        return ex.Concat(keys, more, self._place)

    def kept(self, items: ex.Expr, test: Test) -> ex.Expr:
        return self._fold("list", items, _same, test)

    def first(self, items: ex.Expr, test: Test) -> ex.Expr:
        return self._fold("first", items, _same, test)

    def in_order(self, items: ex.Expr, keys: ex.Expr) -> ex.Expr:
        """Sorted by where each one's key first occurs."""
        return self._fold("sort", items, lambda each: ex.Position(self.key(each), keys))

    def added(self, items: ex.Expr, item: ex.Expr) -> ex.Expr:
        return ex.Concat(items, ex.MakeList((item,)), self._place)

    def after(self, items: ex.Expr, count: ex.Expr) -> ex.Expr:
        """All but the first so many."""
        return self._at(items, lambda index: ex.Compare(">", index, count))

    def without(self, items: ex.Expr, item: ex.Expr) -> ex.Expr:
        """Takes the item out once."""
        if self._alike != "value":
            return self.kept(items, lambda each: ex.Compare("!=", each, item))
        return self._at(items, lambda index: ex.Compare("!=", index, ex.Position(item, items)))

    def without_each(self, items: ex.Expr, taken: ex.Expr) -> ex.Expr:
        """Takes out each of those once."""
        if self._alike != "value":
            return self.kept(items, lambda each: ex.Not(contains(taken, each)))

        def stays(index: ex.Expr) -> ex.Expr:
            earlier = self._at(items, lambda other: ex.Compare("<=", other, index))
            item = ex.Item(items, index)
            return ex.Compare(">", self._count(earlier, item), self._count(taken, item))

        return self._at(items, stays)

    def unlike(self, items: ex.Expr, item: ex.Expr) -> ex.Expr:
        """Takes out the item and its copies."""
        return self.kept(items, lambda each: ex.Compare("!=", self.key(each), self.key(item)))

    def includes(self, items: ex.Expr, part: ex.Expr) -> ex.Expr:
        """Whether the items have as many copies of everything as the part has."""

        def has_enough(each: ex.Expr) -> ex.Expr:
            return ex.Compare(">=", self._count(items, each), self._count(part, each))

        return self._fold(
            "all", part, has_enough if self.may_repeat else lambda x: contains(items, x)
        )

    def beyond(self, items: ex.Expr, part: ex.Expr) -> ex.Expr:
        """The items that have more copies than the part has."""

        def has_more(each: ex.Expr) -> ex.Expr:
            return ex.Compare(">", self._count(items, each), self._count(part, each))

        return self.kept(
            items, has_more if self.may_repeat else lambda x: ex.Not(contains(part, x))
        )

    def _count(self, items: ex.Expr, item: ex.Expr) -> ex.Expr:
        return self._fold(
            "count",
            items,
            lambda _: ex.ONE,
            lambda x: ex.Compare("==", self.key(x), self.key(item)),
        )

    def _at(self, items: ex.Expr, test: Test) -> ex.Expr:
        """The items whose positions pass the test."""
        index, positions = self._body.local(NUMBER), ex.Range(ex.ONE, ex.Length(items), self._place)
        item = ex.Item(items, index)
        return ex.Fold("list", positions, index.slot, test(index), item, self._place)

    def _fold(self, op: ex.FoldOp, items: ex.Expr, of: Test, test: Test | None = None) -> ex.Expr:
        each = self._body.local(self._type.item)
        return ex.Fold(op, items, each.slot, test(each) if test else None, of(each), self._place)


def _same(item: ex.Expr) -> ex.Expr:
    return item
