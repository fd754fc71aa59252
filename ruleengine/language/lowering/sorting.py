"""Sorting and picking by one key or by several.

The core sorts by one key, stably. Several keys are one sort for each, from the last key to the
first, as in a least-significant-digit radix sort.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.language.lowering import keys
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import ordinal
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.syntax import expressions as sx


def by_written(
    body: Body,
    op: ex.FoldOp,
    source: Typed,
    slot: int,
    test: ex.Expr | None,
    written: list[keys.Key],
    place: Place,
) -> Typed:
    """`by_keys`, where a key may also be a list of keys."""
    if any(key.value.type.is_list for key in written):
        listed = keys.Key(keys.joined(body, written, place), written[0].at)
        return keys.by_lists(body, op, source, slot, test, listed)
    return by_keys(op, source, slot, test, [keys.number(key) for key in written], place)


def by_keys(
    op: ex.FoldOp,
    source: Typed,
    slot: int,
    test: ex.Expr | None,
    numbers: list[ex.Expr],
    place: Place,
) -> Typed:
    """`sort`, `least` or `most` of the items that pass the test. Ties keep the source's order."""
    items = source.expr
    for key in reversed(numbers[1:]):
        items = ex.Fold(
            "sort", items, slot, test, keys.opposite(key, place) if op == "most" else key, place
        )
        test = None
    type_ = source.type if op == "sort" else source.type.item.maybe
    return Typed(ex.Fold(op, items, slot, test, numbers[0], place), type_)


def settled(items: ex.Expr) -> ex.Expr:
    """The list in its true order, even if it is a zone with a shuffle pending."""
    return replace(items, ordered=True) if isinstance(items, ex.Contents) else items


def extreme_piece(body: Body, op: ex.FoldOp, pieces: Typed, at: sx.Span) -> Typed:
    """`min` or `max` of pieces: the earliest of those with the lowest, or the highest, id."""
    each = body.local(pieces.type.item)
    source, key = Typed(settled(pieces.expr), pieces.type), ordinal(body, typed(each), at).expr
    return by_keys("least" if op == "min" else "most", source, each.slot, None, [key], at.place)
