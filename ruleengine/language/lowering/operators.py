"""Arithmetic, comparison, logic, ranges and membership."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builders.routine import Code
from ruleengine.language.errors import Pending
from ruleengine.language.lowering import (
    amounts,
    constants,
    counts,
    keys,
    list_arithmetic,
    names,
    nested,
    target_values,
    targets,
)
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import (
    as_list,
    coerce,
    is_listlike,
    is_present,
    mismatch,
    negate,
    ordinal,
    sure,
    truth,
    unify,
)
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, COMPARISONS, NUMBER, PLAYER, Type, join
from ruleengine.syntax import expressions as sx


def unary(body: Body, node: sx.Unary) -> Typed:
    if node.op == "not":
        return Typed(negate(body.condition(node.operand)), BOOL)
    if isinstance(node.operand, sx.Number):
        return literal(-node.operand.value, NUMBER)
    operand = body.expect(node.operand, NUMBER)
    return Typed(ex.Arithmetic("-", ex.Const(0), operand, node.at.place), NUMBER)


def binary(body: Body, node: sx.Binary, hint: Type | None) -> Typed:
    if node.op == "and":
        return Typed(body.condition(node), BOOL)
    if node.op == "or":
        return _or(body, node, hint)
    if node.op in COMPARISONS:
        return Typed(_compare(body, node), BOOL)
    if node.op in ("in", "not in"):
        found = position(body, node.left, node.right, ordered=False)
        return Typed(ex.Compare(">" if node.op == "in" else "==", found, ex.Const(0)), BOOL)
    if node.op == "..":
        low, high = (body.expect(end, NUMBER) for end in (node.left, node.right))
        return Typed(ex.Range(low, high, node.at.place), NUMBER.listed)
    return arithmetic(body, node, body.value(node.left, hint))


def logic(body: Body, node: sx.Binary, left: ex.Expr) -> ex.Expr:
    with body.aside() as steps:
        right = body.condition(node.right)
    return _short_circuit(body, node, left, steps, right)


def _short_circuit(
    body: Body, node: sx.Binary, left: ex.Expr, steps: Code, right: ex.Expr
) -> ex.Expr:
    """`and` or `or`. The steps that `right` needs run only if `left` does not decide."""
    if not steps:
        return ex.Logic("and" if node.op == "and" else "or", left, right)
    place = node.at.place
    result = body.store(Typed(left, BOOL), place)
    with body.when(result if node.op == "and" else ex.Not(result), place):
        body.code += [*steps, ins.SetLocal(body.origin(place), result.slot, right)]
    return result


def _or(body: Body, node: sx.Binary, hint: Type | None) -> Typed:
    """Between things of one type, `a or b` is `b` when `a` is none or empty. Else it is a test."""
    left, place = body.value(node.left, hint), node.at.place
    listlike = is_listlike(body.context, left.type)
    if listlike:
        left = left if left.type.nested else as_list(body, left, node.left.at)
    elif not left.type.optional or left.type.base == "bool":
        return Typed(logic(body, node, truth(body, left, node.left.at)), BOOL)
    with body.aside() as steps:
        right = written = body.value(node.right, left.type)
    if listlike and is_listlike(body.context, right.type) and not right.type.nested:
        right = as_list(body, right, node.right.at)
    left, right = targets.alternatives(body, node, left, right, hint)
    type_ = join(left.type, right.type)
    if type_ is None:
        tests = truth(body, left, node.left.at), truth(body, written, node.right.at)
        return Typed(_short_circuit(body, node, tests[0], steps, tests[1]), BOOL)
    result_type = type_ if listlike or right.type.optional else type_.sure

    def is_there(first: Typed) -> ex.Expr:
        return truth(body, first, node.left.at) if listlike else is_present(first.expr)

    def either(first: Typed) -> ex.Expr:
        known = (
            ex.Local(first.expr.slot, result_type)
            if isinstance(first.expr, ex.Local)
            else first.expr
        )
        return ex.Either(is_there(first), known, right.expr)

    if not steps:
        return Typed(body.once(left, either), result_type)
    result = body.store(Typed(left.expr, type_), place)
    with body.when(negate(is_there(typed(result))), place):
        body.code += [*steps, ins.SetLocal(body.origin(place), result.slot, right.expr)]
    return typed(ex.Local(result.slot, result_type))


def _compare(body: Body, node: sx.Binary) -> ex.Expr:
    is_order = node.op not in ("==", "!=")
    if is_order and keys.is_written(node.left) and keys.is_written(node.right):
        return keys.compare_written(body, node)
    if names.is_word(body, node.left) and not names.is_word(body, node.right):
        right = body.value(node.right)
        left = body.value(node.left, right.type)
    else:
        left = body.value(node.left, names.shared_table(body, (node.left, node.right)))
        right = amounts.beside(body, node.right, left.type)
    if (test := amounts.comparison(body, node, left, right)) is not None:
        return test
    spans = [node.left.at, node.right.at]
    if left.type.is_list and not is_listlike(body.context, right.type) and right.type != NUMBER:
        raise mismatch(body.context, spans[0], left.type, right.type)
    if right.type == NUMBER and left.type.base not in ("number", "unknown"):
        raise mismatch(body.context, spans[0], left.type, NUMBER)
    if is_order and left.type.is_list and right.type.is_list:
        return keys.compare(body, node, left, right)
    if is_order:
        left = ordinal(body, left, spans[0])
        is_piece = right.type.base == "piece" and left.type.table == right.type.table
        right = ordinal(body, right, spans[1]) if is_piece else sure(right, spans[1])
    exprs, type_ = unify(body, [left, right], spans, mixes=False)
    if type_.base == "text":
        raise error(
            node.at.place,
            problem("text-as-value", "text is only for people to read"),
            msg("compare ids, unquoted"),
        )
    return ex.Compare(node.op, *exprs)


def position(body: Body, item: sx.Syntax, source: sx.Syntax, ordered: bool) -> ex.Expr:
    """Where the item is in the list, from 1, or 0. An id finds any piece that has it."""
    if not ordered and (keyed := constants.map_named(body, source)):
        return constants.has_key(body, keyed, item)
    if names.is_word(body, item):
        among = _searched(body, body.value(source), source.at, ordered)
        found = body.value(item, among.type.item)
    else:
        found = body.value(item)
        among = body.value(source, found.type.listed)
        if among.type.nested:
            return nested.position_of(body, found, among, item.at)
        among = _searched(body, among, source.at, ordered)
    if found.type.is_list:
        raise mismatch(body.context, item.at, found.type, msg("one thing"))
    if found.type.base == "target" and among.type.base in ("piece", "row", "player"):
        found = target_values.if_it_is(body, found, among.type.base, item.at)
    if among.type.base == "target" and found.type.base == "row":
        each = body.local(among.type.item)
        piece = target_values.if_it_is(body, typed(each), "piece", item.at)
        among = typed(ex.Fold("list", among.expr, each.slot, None, piece.expr, item.at.place))
    if among.type.base == "piece" and found.type.sure == Type("row", among.type.table):
        among = coerce(body, among, Type("row", among.type.table, True, True), source.at)
    if among.type.base != "unknown":
        found = coerce(body, found, among.type.item.maybe, item.at)
    return ex.Position(found.expr, among.expr)


def _searched(body: Body, among: Typed, at: sx.Span, ordered: bool) -> Typed:
    if among.type.is_amount and not ordered:
        return counts.present(body, among, at.place)
    return as_list(body, among, at, ordered)


def _right_operand(body: Body, node: sx.Binary, left: Type) -> Typed:
    if node.op in ("+", "-") and left.is_list:
        return amounts.beside(body, node.right, left)
    if node.op == "*" and names.is_word(body, node.right):
        return body.value(node.right, amounts.goods_of(body, node.right.at.text))
    try:
        return body.value(node.right, NUMBER)
    except Pending:
        return literal(0, NUMBER)  # Only a draft: it is lowered again with its type known.


def arithmetic(body: Body, node: sx.Binary, left: Typed) -> Typed:
    if node.op in ("+", "-") and not left.type.is_list and is_listlike(body.context, left.type):
        left = as_list(body, left, node.left.at)
    place, right = node.at.place, _right_operand(body, node, left.type)
    if amount := amounts.arithmetic(body, node, left, right):
        return amount
    node = replace(node, right=Lowered(node.right.at, node.right, right))
    if node.op in ("+", "-") and is_listlike(body.context, left.type):
        listed = left if left.type.nested else as_list(body, left, node.left.at)
        return list_arithmetic.lower(body, node, listed)
    if node.op in ("+", "-") and left.type.base == "player":
        steps = body.expect(node.right, NUMBER)
        seat = ex.Arithmetic(node.op, sure(left, node.left.at).expr, steps, place)
        return Typed(
            ex.Arithmetic("%", seat, ex.Const(body.context.players), place, PLAYER), PLAYER
        )
    first = coerce(body, left, NUMBER, node.left.at).expr
    second = body.expect(node.right, NUMBER)
    return Typed(ex.Arithmetic(node.op, first, second, place), NUMBER)
