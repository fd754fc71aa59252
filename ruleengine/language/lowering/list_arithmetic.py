"""`+` and `-` on lists."""

from __future__ import annotations

from ruleengine.language.lowering import nested
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import as_list, coerce, is_listlike, mismatch, unify
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NUMBER
from ruleengine.syntax import expressions as sx


def lower(body: Body, node: sx.Binary, left: Typed) -> Typed:
    """`+` joins, and `-` takes out the earliest match for each item. One item will do."""
    right = body.value(node.right, left.type)
    if left.type.nested or (right.type.nested and node.op == "+"):
        return _of_lists(body, node, left, right)
    if right.type.nested:
        right = nested.flattened(body, right, node.at.place)
    if (
        right.type.base == "number"
        and not right.type.is_list
        and left.type.base not in ("number", "unknown")
    ):
        raise mismatch(body.context, node.left.at, left.type, NUMBER)
    if is_listlike(body.context, right.type):
        right = as_list(body, right, node.right.at)
    else:
        right = Typed(ex.MakeList((right.expr,)), right.type.listed)
    (first, second), type_ = unify(body, [left, right], [node.left.at, node.right.at])
    if node.op == "+":
        return Typed(ex.Concat(first, second, node.at.place), type_)
    if right.type.base == "piece" and left.type.base == "piece":
        return Typed(_without_pieces(body, left, Typed(second, type_), node.at), left.type)

    def without(kept: Typed, taken: Typed) -> ex.Expr:
        """An item stays if more of its like come up to it than are taken."""
        place = node.at.place
        index, earlier = (body.local(NUMBER) for _ in range(2))
        other = body.local(type_.item)

        def key(position: ex.Expr) -> ex.Expr:
            item = Typed(ex.Item(kept.expr, position), left.type.item)
            return coerce(body, item, type_.item, node.left.at).expr

        def count(source: ex.Expr, each: ex.Local, value: ex.Expr) -> ex.Expr:
            alike = ex.Compare("==", value, key(index))
            return ex.Fold("count", source, each.slot, alike, ex.Const(1), place)

        so_far = count(ex.Range(ex.Const(1), index, place), earlier, key(earlier))
        stays = ex.Logic(
            "or",
            ex.Compare("==", ex.Position(key(index), taken.expr), ex.Const(0)),
            ex.Compare(">", so_far, count(taken.expr, other, other)),
        )
        positions = ex.Range(ex.Const(1), ex.Length(kept.expr), place)
        return ex.Fold("list", positions, index.slot, stays, ex.Item(kept.expr, index), place)

    def without_one(kept: Typed, item: ex.Expr) -> ex.Expr:
        index = body.local(NUMBER)

        def skipping(found: Typed) -> ex.Expr:
            positions = ex.Range(ex.Const(1), ex.Length(kept.expr), node.at.place)
            stays, each = ex.Compare("!=", index, found.expr), ex.Item(kept.expr, index)
            return ex.Fold("list", positions, index.slot, stays, each, node.at.place)

        return body.once(Typed(ex.Position(item, kept.expr), NUMBER), skipping)

    if first is left.expr and isinstance(second, ex.MakeList) and len(second.items) == 1:
        return Typed(body.once(left, lambda a: without_one(a, second.items[0])), left.type)
    taken = Typed(second, type_)
    return Typed(body.once(left, lambda a: body.once(taken, lambda b: without(a, b))), left.type)


def _of_lists(body: Body, node: sx.Binary, left: Typed, right: Typed) -> Typed:
    """The same for a list of lists, beside which one list will do."""
    if not right.type.nested and right.type.base != "unknown":
        right = nested.closed(body, right, node.right.at)
    (first, second), type_ = unify(body, [left, right], [node.left.at, node.right.at])
    if node.op == "+":
        return Typed(ex.Concat(first, second, node.at.place), type_)
    return nested.without(body, left, Typed(second, type_), node.at)


def _without_pieces(body: Body, left: Typed, taken: Typed, at: sx.Span) -> ex.Expr:
    """A piece is only ever one thing, so there are no copies to count."""
    item = body.local(left.type.item)

    def keep(listed: Typed) -> ex.Expr:
        absent = ex.Compare("==", ex.Position(item, listed.expr), ex.Const(0))
        return ex.Fold("list", left.expr, item.slot, absent, item, at.place)

    return body.once(taken, keep)
