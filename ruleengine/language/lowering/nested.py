"""Lists of lists, lowered to the core's flat lists.

`NONE` follows each inner list, so `[[1, 2], [3]]` is `1, 2, NONE, 3, NONE`. Joining two of them, or
comparing them, is then what it is for any list. The inner lists are reached by their numbers.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

from ruleengine.diagnostics import Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.builders.routine import Loop
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import (
    as_list,
    coerce,
    is_listlike,
    is_present,
    narrowed,
    unify,
)
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.syntax.expressions import Span


class Parts:
    """The inner lists of a list of lists. What it gives holds inside `around`, or after `store`."""

    def __init__(self, body: Body, lists: Typed, place: Place) -> None:
        self._body, self._value, self._place = body, lists.expr, place
        self.type = lists.type
        self._lists, self._marks = body.local(lists.type), body.local(NUMBER.listed)

    @property
    def whole(self) -> Typed:
        return Typed(self._lists, self.type)

    @property
    def count(self) -> ex.Expr:
        return ex.Arithmetic("-", ex.Length(self._marks), ex.ONE, self._place)

    @property
    def numbers(self) -> ex.Expr:
        """From 1 to the number of inner lists."""
        return ex.Range(ex.ONE, self.count, self._place)

    def part(self, number: ex.Expr) -> Typed:
        """The inner list with that number, which must be one of `numbers`."""
        place, index = self._place, self._body.local(NUMBER)
        before = ex.Item(self._marks, number)
        after = ex.Item(self._marks, ex.Arithmetic("+", number, ex.ONE, place))
        span = ex.Range(
            ex.Arithmetic("+", before, ex.ONE, place),
            ex.Arithmetic("-", after, ex.ONE, place),
            place,
        )
        item = ex.Item(ex.Local(self._lists.slot, self.type.inner), index)
        return Typed(ex.Fold("list", span, index.slot, None, item, place), self.type.inner)

    def part_or_empty(self, number: ex.Expr) -> Typed:
        """The inner list with that number, or an empty one for any other number, and for `NONE`."""
        known = self._body.local(NUMBER.maybe)
        low, high = ex.Compare(">=", narrowed(known), ex.ONE), self.count
        exists = ex.Logic("and", low, ex.Compare("<=", narrowed(known), high))
        found = ex.Either(exists, self.part(narrowed(known)).expr, ex.Const((), self.type.inner))
        return Typed(ex.Let(known.slot, number, found), self.type.inner)

    def picked(self, numbers: ex.Expr) -> Typed:
        """The inner lists with these numbers, in that order."""
        number = self._body.local(NUMBER)
        one = marked(self.part(number), self._place)
        return Typed(ex.Fold("flat", numbers, number.slot, None, one.expr, self._place), self.type)

    def around(self, found: Typed) -> Typed:
        marked = ex.Let(self._marks.slot, self._positions_of_marks(), found.expr)
        return Typed(ex.Let(self._lists.slot, self._value, marked), found.type)

    def store(self) -> None:
        origin = self._body.origin(self._place)
        self._body.emit(ins.SetLocal(origin, self._lists.slot, self._value))
        self._body.emit(ins.SetLocal(origin, self._marks.slot, self._positions_of_marks()))

    def _positions_of_marks(self) -> ex.Expr:
        """They start with 0, since there is no item at that position either."""
        index = self._body.local(NUMBER)
        positions = ex.Range(ex.Const(0), ex.Length(self._lists), self._place)
        is_mark = ex.Compare("==", ex.Item(self._lists, index), ex.Const(NONE, self.type.item))
        return ex.Fold("list", positions, index.slot, is_mark, index, self._place)


def with_parts(body: Body, lists: Typed, place: Place, use: Callable[[Parts], Typed]) -> Typed:
    """What `use` makes of the inner lists. It may emit steps."""
    parts = Parts(body, lists, place)
    with body.aside() as steps:
        found = use(parts)
    if not steps:
        return parts.around(found)
    parts.store()
    body.code += steps
    return found


def stored(body: Body, lists: Typed, place: Place) -> Parts:
    """Works the lists out now, for later steps to read."""
    parts = Parts(body, lists, place)
    parts.store()
    return parts


@contextmanager
def each(body: Body, source: Typed, name: str, place: Place) -> Iterator[Loop]:
    """A loop in which the name is each item of a list, or each list of a list of lists."""
    if not source.type.nested:
        with body.each(source, body.bind(name, source.type.item), place) as loop:
            yield loop
        return
    parts, number = stored(body, source, place), body.local(NUMBER)
    with body.each(typed(parts.numbers), number.slot, place) as loop:
        slot = body.bind(name, source.type.inner)
        body.emit(ins.SetLocal(body.origin(place), slot, parts.part(number).expr))
        yield loop


def closed(body: Body, items: Typed, at: Span) -> Typed:
    """A list of lists that holds just this list, or this zone's pieces."""
    if items.type.nested:
        raise error(
            at.place,
            problem("nested-list", "a list of lists cannot go inside another list"),
            msg("join lists with `+`"),
        )
    items = as_list(body, items, at)
    if items.type.optional:
        items = coerce(body, items, items.type.sure, at)
    return marked(items, at.place)


def marked(items: Typed, place: Place) -> Typed:
    """`closed`, for a list in which nothing can be `NONE`."""
    type_ = items.type.nest
    if isinstance(items.expr, ex.Const) and isinstance(items.expr.value, tuple):
        return literal((*items.expr.value, NONE), type_)
    return Typed(ex.Concat(items.expr, ex.Const((NONE,), type_), place), type_)


def listing(body: Body, values: list[Typed], spans: Sequence[Span]) -> Typed:
    """`[a, b]`, where those are lists."""
    for value, at in zip(values, spans, strict=True):
        if not is_listlike(body.context, value.type):
            raise error(
                at.place,
                problem("nested-list", "a list cannot hold both lists and single things"),
                msg("join lists with `+`; or, to compare by them in turn, write `keys(...)`"),
            )
    lists = [closed(body, value, at) for value, at in zip(values, spans, strict=True)]
    exprs, type_ = unify(body, lists, list(spans))

    def joined(left: ex.Expr, right: ex.Expr) -> ex.Expr:
        match left, right:
            case ex.Const(tuple() as first), ex.Const(tuple() as second):
                return ex.Const(first + second, type_)
        return ex.Concat(left, right, spans[0].place)

    return Typed(reduce(joined, exprs), type_)


def flattened(body: Body, lists: Typed, place: Place) -> Typed:
    """The items of all the inner lists, as one list."""
    one = body.local(lists.type.item)
    items = ex.Fold("list", lists.expr, one.slot, is_present(one), narrowed(one), place)
    return Typed(items, lists.type.inner)


def count(body: Body, lists: Typed, place: Place) -> Typed:
    one = body.local(lists.type.item)
    is_mark = ex.Compare("==", one, ex.Const(NONE, one.type))
    return typed(ex.Fold("count", lists.expr, one.slot, is_mark, ex.ONE, place))


def item(body: Body, lists: Typed, position: ex.Expr, place: Place) -> Typed:
    """`lists[position]`, which is empty outside the list."""
    return with_parts(body, lists, place, lambda parts: parts.part_or_empty(position))


def position_of(body: Body, wanted: Typed, lists: Typed, at: Span) -> ex.Expr:
    """The number of the first inner list with just these items, in this order, or 0."""
    one = closed(body, wanted, at)
    exprs, type_ = unify(body, [one, lists], [at, at])

    def search(known: Typed, parts: Parts) -> Typed:
        number, found = body.local(NUMBER), body.local(NUMBER.maybe)
        is_it = ex.Compare("==", marked(parts.part(number), at.place).expr, known.expr)
        first = ex.Fold("first", parts.numbers, number.slot, is_it, number, at.place)
        or_zero = ex.Either(is_present(found), narrowed(found), ex.Const(0))
        return Typed(ex.Let(found.slot, first, or_zero), NUMBER)

    def among(known: Typed) -> ex.Expr:
        source = Typed(exprs[1], type_)
        return with_parts(body, source, at.place, lambda parts: search(known, parts)).expr

    return body.once(Typed(exprs[0], type_), among)


def without(body: Body, lists: Typed, taken: Typed, at: Span) -> Typed:
    """The inner lists that are not among those taken."""

    def keep(known: Typed, parts: Parts) -> Typed:
        number = body.local(NUMBER)
        stays = ex.Compare("==", position_of(body, parts.part(number), known, at), ex.Const(0))
        return parts.picked(ex.Fold("list", parts.numbers, number.slot, stays, number, at.place))

    def kept(known: Typed) -> ex.Expr:
        return with_parts(body, lists, at.place, lambda parts: keep(known, parts)).expr

    return Typed(body.once(taken, kept), lists.type)
