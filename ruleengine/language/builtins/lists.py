"""Built-in functions of numbers and lists. They only read the game."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.errors import Pending
from ruleengine.language.lowering import (
    amounts,
    comprehensions,
    counts,
    keys,
    names,
    nested,
    sorting,
)
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_list, ordinal, sure
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.expressions import Span, Syntax


def _fold(usage: str, op: ex.FoldOp) -> None:
    built_in(usage)(lambda body, at, items: comprehensions.fold(body, op, items))


_fold("sum(numbers)", "sum")
_fold("any(tests)", "any")
_fold("all(tests)", "all")
_fold("sorted_by(key for x in items)", "sort")
_fold("with_least(key for x in items)", "least")
_fold("with_most(key for x in items)", "most")


def _matching(op: ex.FoldOp) -> None:
    @built_in(f"{op}(items, wanted?)")
    def lower(body: Body, at: Span, items: Syntax, wanted: Syntax | None = None) -> Typed:
        if wanted is not None:
            return comprehensions.fold_matching(body, op, items, wanted, at)
        return comprehensions.fold(body, op, items)


_matching("count")
_matching("first")


def _extreme(op: ex.FoldOp) -> None:
    @built_in(f"{op}(numbers, ...)")
    def lower(body: Body, at: Span, *arguments: Syntax) -> Typed:
        if len(arguments) == 1:
            return comprehensions.fold(body, op, arguments[0])
        first = arguments[0]
        try:
            found = body.value(first, names.shared_table(body, arguments))
        except Pending:
            found = typed(ex.Const(0))  # Only a draft: it is lowered again with its type known.
        first = Lowered(first.at, first, found)
        if found.type.is_amount:
            others = (amounts.read(body, other, found.type) for other in arguments[1:])
            return reduce(lambda a, b: counts.each_word(body, op, a, b, at.place), others, found)
        if found.type.is_list and not found.type.is_amount:
            return comprehensions.fold(body, op, sx.ListOf(at, (first, *arguments[1:])))
        if found.type.base in ("piece", "row", "player") and not found.type.is_list:
            rest = [Lowered(a.at, a, body.value(a, found.type)) for a in arguments[1:]]
            best = comprehensions.fold(body, op, sx.ListOf(at, (first, *rest)))
            return Typed(best.expr, best.type.sure)
        numbers = [body.expect(argument, NUMBER) for argument in (first, *arguments[1:])]
        return Typed(reduce(lambda a, b: ex.Arithmetic(op, a, b, at.place), numbers), NUMBER)


_extreme("min")
_extreme("max")


@built_in("abs(number)")
def _abs(body: Body, at: Span, number: Syntax) -> Typed:
    def magnitude(found: Typed) -> ex.Expr:
        opposite = ex.Arithmetic("-", ex.Const(0), found.expr, at.place)
        return ex.Arithmetic("max", found.expr, opposite, at.place)

    return Typed(body.once(Typed(body.expect(number, NUMBER), NUMBER), magnitude), NUMBER)


@built_in("sorted(numbers)")
def _sorted(body: Body, at: Span, items: Syntax) -> Typed:
    source = _listed(body, items)
    if source.type.nested:
        return keys.of_lists(body, "sort", source, items.at)
    if source.type.base not in ("number", "row", "player", "piece") or source.type.optional:
        hint = msg("say what to sort by, as in `sorted_by(x.value for x in items)`")
        raise error(
            items.at.place,
            problem("no-order", "{type} has no order", type=body.symbols.describe(source.type)),
            hint,
        )
    item = body.local(source.type.item)
    key = ordinal(body, typed(item), items.at).expr
    return sorting.by_keys("sort", source, item.slot, None, [key], at.place)


@built_in("top(zone)")
@built_in("last(items)")
def _last(body: Body, at: Span, items: Syntax) -> Typed:
    found = body.value(items)
    if found.type.base == "zone" and not found.type.is_list:
        top = ex.Top(sure(found, items.at).expr, found.type.table)
        return Typed(top, Type("piece", found.type.table, optional=True))
    if found.type.nested:
        return nested.with_parts(body, found, at.place, lambda p: p.part_or_empty(p.count))
    source = as_list(body, found, items.at)
    last = body.once(source, lambda listed: ex.Item(listed.expr, ex.Length(listed.expr)))
    return Typed(last, source.type.item.maybe)


@built_in("bottom(zone)")
def _bottom(body: Body, at: Span, items: Syntax) -> Typed:
    source = _listed(body, items)
    if source.type.nested:
        return nested.item(body, source, ex.Const(1), at.place)
    return Typed(ex.Item(source.expr, ex.Const(1)), source.type.item.maybe)


def _listed(body: Body, items: Syntax) -> Typed:
    """A list, or a list of lists."""
    found = body.value(items)
    return found if found.type.nested else as_list(body, found, items.at)


def _picked(
    body: Body, source: Typed, positions: Callable[[Typed], ex.Expr], at: Span, keep: bool = False
) -> Typed:
    """The items at these positions; with `keep`, only each item's first occurrence."""
    index = body.local(NUMBER)

    def pick_lists(parts: nested.Parts) -> Typed:
        numbers = positions(typed(parts.numbers))
        if keep:
            first = nested.position_of(body, parts.part(index), parts.whole, at)
            is_first = ex.Compare("==", first, index)
            numbers = ex.Fold("list", numbers, index.slot, is_first, index, at.place)
        return parts.picked(numbers)

    def pick(items: Typed) -> ex.Expr:
        item = ex.Item(items.expr, index)
        test = ex.Compare("==", ex.Position(item, items.expr), index) if keep else None
        return ex.Fold("list", positions(items), index.slot, test, item, at.place)

    if source.type.nested:
        return nested.with_parts(body, source, at.place, pick_lists)
    return Typed(body.once(source, pick), source.type)


def _positions(source: Typed, at: Span) -> ex.Expr:
    return ex.Range(ex.Const(1), ex.Length(source.expr), at.place)


def _backwards(body: Body, numbers: ex.Expr, at: Span) -> ex.Expr:
    index = body.local(NUMBER)
    key = ex.Arithmetic("-", ex.Const(0), index, at.place)
    return ex.Fold("sort", numbers, index.slot, None, key, at.place)


@built_in("reversed(items)")
def _reversed(body: Body, at: Span, items: Syntax) -> Typed:
    source = _listed(body, items)
    return _picked(body, source, lambda items: _backwards(body, _positions(items, at), at), at)


@built_in("distinct(items)")
def _distinct(body: Body, at: Span, items: Syntax) -> Typed:
    if (found := body.value(items)).type.is_amount:
        return counts.present(body, found, at.place)
    source = _listed(body, Lowered(items.at, items, found))
    return _picked(body, source, lambda items: _positions(items, at), at, keep=True)


@built_in("take(items, number)")
def _take(body: Body, at: Span, items: Syntax, number: Syntax) -> Typed:
    source = _listed(body, items)
    wanted = body.expect(number, NUMBER)

    def positions(listed: Typed) -> ex.Expr:
        last = ex.Arithmetic("min", wanted, ex.Length(listed.expr), at.place)
        return ex.Range(ex.Const(1), last, at.place)

    return _picked(body, source, positions, at)
