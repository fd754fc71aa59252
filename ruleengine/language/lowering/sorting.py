"""Sorting and picking by one key or by several.

The core sorts by one key, stably. Several keys are one sort for each, from the last key to the
first, as in a least-significant-digit radix sort.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.language.errors import Pending
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import ordinal
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.syntax import expressions as sx


def keys(body: Body, node: sx.Syntax) -> list[ex.Expr]:
    """The keys of `key` or `[first, second, ...]`."""
    listed = node.items if isinstance(node, sx.ListOf) else ()
    return [_key(body, part) for part in listed or (node,)]


def _key(body: Body, node: sx.Syntax) -> ex.Expr:
    """A minus sign turns round the order of any key, not only of a number."""
    if isinstance(node, sx.Unary) and node.op == "-":
        return _opposite(_key(body, node.operand), node.at.place)
    try:
        return ordinal(body, body.value(node), node.at).expr
    except Pending:
        return ex.Const(0)  # Only a draft: the function is lowered again with its type known.


def _opposite(key: ex.Expr, place: Place) -> ex.Expr:
    return ex.Arithmetic("-", ex.Const(0), key, place)


def by_keys(
    op: ex.FoldOp, source: Typed, slot: int, test: ex.Expr | None, keys: list[ex.Expr], place: Place
) -> Typed:
    """`sort`, `least` or `most` of the items that pass the test. Ties keep the source's order."""
    items = source.expr
    for key in reversed(keys[1:]):
        items = ex.Fold(
            "sort", items, slot, test, _opposite(key, place) if op == "most" else key, place
        )
        test = None
    type_ = source.type if op == "sort" else source.type.item.maybe
    return Typed(ex.Fold(op, items, slot, test, keys[0], place), type_)


def settled(items: ex.Expr) -> ex.Expr:
    """The list in its true order, even if it is a zone with a shuffle pending."""
    return replace(items, ordered=True) if isinstance(items, ex.Contents) else items


def extreme_piece(body: Body, op: ex.FoldOp, pieces: Typed, at: sx.Span) -> Typed:
    """`min` or `max` of pieces: the earliest of those with the lowest, or the highest, id."""
    each = body.local(pieces.type.item)
    source, key = Typed(settled(pieces.expr), pieces.type), ordinal(body, typed(each), at).expr
    return by_keys("least" if op == "min" else "most", source, each.slot, None, [key], at.place)
