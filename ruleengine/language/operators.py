"""Arithmetic, comparison, logic, ranges and membership."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.language import expressions, names
from ruleengine.language.body import Body
from ruleengine.language.catalog import Typed
from ruleengine.language.coercion import (
    as_list,
    coerce,
    is_listlike,
    is_present,
    mismatch,
    sure,
    truth,
    unify,
)
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, COMPARISONS, NUMBER, PLAYER, Type, join
from ruleengine.syntax import expressions as sx


def unary(body: Body, node: sx.Unary) -> Typed:
    if node.op == "not":
        return Typed(negate(expressions.condition(body, node.operand)), BOOL)
    if isinstance(node.operand, sx.Number):
        return Typed(ex.Const(-node.operand.value), NUMBER)
    operand = expressions.expect(body, node.operand, NUMBER)
    return Typed(ex.Arithmetic("-", ex.Const(0), operand, node.at.place), NUMBER)


def negate(condition: ex.Expr) -> ex.Expr:
    if isinstance(condition, ex.Compare):
        opposite = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
        return ex.Compare(opposite[condition.op], condition.left, condition.right)
    return ex.Not(condition)


def binary(body: Body, node: sx.Binary, hint: Type | None) -> Typed:
    if node.op == "and":
        return Typed(expressions.condition(body, node), BOOL)
    if node.op == "or":
        return _or(body, node, hint)
    if node.op in COMPARISONS:
        return Typed(_compare(body, node), BOOL)
    if node.op in ("in", "not in"):
        found = position(body, node.left, node.right, ordered=False)
        return Typed(ex.Compare(">" if node.op == "in" else "==", found, ex.Const(0)), BOOL)
    if node.op == "..":
        low, high = (expressions.expect(body, end, NUMBER) for end in (node.left, node.right))
        return Typed(ex.Range(low, high, node.at.place), NUMBER.listed)
    return arithmetic(body, node, expressions.value(body, node.left, hint))


def logic(body: Body, node: sx.Binary, left: ex.Expr) -> ex.Expr:
    with body.aside() as steps:
        right = expressions.condition(body, node.right)
    if not steps:
        return ex.Logic("and" if node.op == "and" else "or", left, right)
    place = node.at.place
    result = body.store(Typed(left, BOOL), place)
    with body.when(result if node.op == "and" else ex.Not(result), place):
        body.code += [*steps, ins.SetLocal(body.origin(place), result.slot, right)]
    return result


def _or(body: Body, node: sx.Binary, hint: Type | None) -> Typed:
    """Between things, `a or b` is `b` when `a` is none or empty."""
    left = expressions.value(body, node.left, hint)
    listlike = is_listlike(body.catalog, left.type)
    if listlike:
        left = as_list(body, left, node.left.at)
    if listlike or (left.type.optional and left.type.base != "bool"):
        with body.aside() as steps:
            right = expressions.value(body, node.right, left.type)
        if listlike and is_listlike(body.catalog, right.type):
            right = as_list(body, right, node.right.at)
        if type_ := join(left.type, right.type):
            sure_type = type_ if listlike or right.type.optional else type_.sure

            def is_there(first: Typed) -> ex.Expr:
                return truth(body, first, node.left.at) if listlike else is_present(first.expr)

            if not steps:
                either = body.once(left, lambda a: ex.Either(is_there(a), a.expr, right.expr))
                return Typed(either, sure_type)
            result = body.store(Typed(left.expr, type_), node.at.place)
            with body.when(negate(is_there(Typed(result, type_))), node.at.place):
                body.code += [
                    *steps,
                    ins.SetLocal(body.origin(node.at.place), result.slot, right.expr),
                ]
            return Typed(result, sure_type)
    return Typed(logic(body, node, truth(body, left, node.left.at)), BOOL)


def _compare(body: Body, node: sx.Binary) -> ex.Expr:
    if names.is_word(body, node.left) and not names.is_word(body, node.right):
        right = expressions.value(body, node.right)
        left = expressions.value(body, node.left, right.type)
    else:
        left = expressions.value(body, node.left, names.shared_table(body, (node.left, node.right)))
        right = expressions.value(body, node.right, left.type)
    spans = [node.left.at, node.right.at]
    if left.type.is_list and not is_listlike(body.catalog, right.type) and right.type != NUMBER:
        raise mismatch(body.catalog, spans[0], left.type, body.catalog.describe(right.type))
    if right.type == NUMBER and left.type.base not in ("number", "unknown"):
        raise mismatch(body.catalog, spans[0], left.type, "a number")
    if node.op not in ("==", "!="):
        left, right = sure(left, spans[0]), sure(right, spans[1])
        check_ordered(body, left.type, spans[0])
    exprs, type_ = unify(body, [left, right], spans)
    if type_.base == "text":
        raise error(node.at.place, "text is only for people to read", "compare ids, unquoted")
    return ex.Compare(node.op, *exprs)


def check_ordered(body: Body, type_: Type, at: sx.Span) -> None:
    """Numbers have an order, and so do players and rows: the order they are listed in."""
    if type_.is_list or type_.base not in ("number", "player", "row", "bool"):
        raise mismatch(body.catalog, at, type_, "a number")


def position(body: Body, item: sx.Syntax, source: sx.Syntax, ordered: bool) -> ex.Expr:
    """Where the item is in the list, from 1, or 0. An id finds any piece that has it."""
    if names.is_word(body, item):
        among = expressions.items(body, source, ordered=ordered)
        found = expressions.value(body, item, among.type.item)
    else:
        found = expressions.value(body, item)
        among = expressions.items(body, source, found.type.listed, ordered)
    if found.type.is_list:
        raise mismatch(body.catalog, item.at, found.type, "one thing")
    if among.type.base == "piece" and found.type.sure == Type("row", among.type.table):
        among = coerce(body, among, Type("row", among.type.table, True, True), source.at)
    if among.type.base != "unknown":
        found = coerce(body, found, among.type.item.maybe, item.at)
    return ex.Position(found.expr, among.expr)


def arithmetic(body: Body, node: sx.Binary, left: Typed) -> Typed:
    place = node.at.place
    if node.op in ("+", "-") and is_listlike(body.catalog, left.type):
        return _list_arithmetic(body, node, as_list(body, left, node.left.at))
    if node.op in ("+", "-") and left.type.base == "player":
        steps = expressions.expect(body, node.right, NUMBER)
        seat = ex.Arithmetic(node.op, sure(left, node.left.at).expr, steps, place)
        return Typed(ex.Arithmetic("%", seat, ex.Const(body.catalog.players), place), PLAYER)
    first = coerce(body, left, NUMBER, node.left.at).expr
    second = expressions.expect(body, node.right, NUMBER)
    return Typed(ex.Arithmetic(node.op, first, second, place), NUMBER)


def _list_arithmetic(body: Body, node: sx.Binary, left: Typed) -> Typed:
    """`+` joins, and `-` takes out the earliest match for each item. One item will do."""
    right = expressions.value(body, node.right, left.type)
    if (
        right.type.base == "number"
        and not right.type.is_list
        and left.type.base not in ("number", "unknown")
    ):
        raise mismatch(body.catalog, node.left.at, left.type, "a number")
    if is_listlike(body.catalog, right.type):
        right = as_list(body, right, node.right.at)
    else:
        right = Typed(ex.MakeList((right.expr,)), right.type.listed)
    (first, second), type_ = unify(body, [left, right], [node.left.at, node.right.at])
    if node.op == "+":
        return Typed(ex.Concat(first, second, node.at.place), type_)
    if right.type.base == "piece" and left.type.base == "piece":
        return Typed(_without_pieces(body, left, second, node.at), left.type)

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

    if first == left.expr and isinstance(second, ex.MakeList) and len(second.items) == 1:
        return Typed(body.once(left, lambda a: without_one(a, second.items[0])), left.type)
    taken = Typed(second, type_)
    return Typed(body.once(left, lambda a: body.once(taken, lambda b: without(a, b))), left.type)


def _without_pieces(body: Body, left: Typed, taken: ex.Expr, at: sx.Span) -> ex.Expr:
    """A piece is only ever one thing, so there are no copies to count."""
    item = body.local(left.type.item)

    def keep(listed: Typed) -> ex.Expr:
        absent = ex.Compare("==", ex.Position(item, listed.expr), ex.Const(0))
        return ex.Fold("list", left.expr, item.slot, absent, item, at.place)

    return body.once(Typed(taken, left.type), keep)
