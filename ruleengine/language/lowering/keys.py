"""Lists of keys, which are compared as words are in a dictionary: the first difference decides."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from ruleengine.diagnostics import Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Pending
from ruleengine.language.lowering import nested
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import as_list, coerce, mismatch, ordinal, unify
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.keys import KEY, offset
from ruleengine.program.ir.values import NUMBER
from ruleengine.syntax import expressions as sx


class Key(NamedTuple):
    """One value, or a list of them, ready to be compared."""

    value: Typed
    at: sx.Span
    is_reversed: bool = False


def written(body: Body, node: sx.Syntax) -> list[Key]:
    """The keys of `key` or `[first, second, ...]`."""
    if isinstance(node, sx.ListOf) and is_written(node):
        return [key(body, part, len(node.items) > 1) for part in node.items]
    return [key(body, node)]


def is_written(node: sx.Syntax) -> bool:
    """Whether it lists its keys one by one."""
    items = node.items if isinstance(node, sx.ListOf) else ()
    if len(items) == 1 and isinstance(items[0], sx.Conditional):
        return sx.as_clause(items[0]) is None
    return any(not isinstance(item, sx.Comprehension) for item in items)


def key(body: Body, node: sx.Syntax, is_listed: bool = False) -> Key:
    """A minus sign turns round the order of any key, not only of a number."""
    if isinstance(node, sx.Unary) and node.op == "-":
        found = key(body, node.operand, is_listed)
        return Key(found.value, node.at, not found.is_reversed)
    try:
        value = body.value(node)
    except Pending:
        value = typed(ex.Const(0))  # Only a draft: it is lowered again with its type known.
    if value.type.base == "unknown":
        raise mismatch(body.context, node.at, value.type, NUMBER)
    return Key((ordinals if is_listed else comparable)(body, value, node.at), node.at)


def comparable(body: Body, value: Typed, at: sx.Span) -> Typed:
    """`ordinals`, but not for a list that was more likely meant to be counted."""
    if value.type.is_list and (value.type.base in ("piece", "player") or value.type.is_amount):
        raise mismatch(body.context, at, value.type, NUMBER)
    return ordinals(body, value, at)


def ordinals(body: Body, value: Typed, at: sx.Span) -> Typed:
    """What a value, or each item of a list, is compared by."""
    if not value.type.is_list:
        return ordinal(body, value, at)
    items = as_list(body, value, at)
    if items.type.base == "unknown":
        return items
    each = body.local(items.type.item)
    found = ordinal(body, typed(each), at)
    if found.expr is each:
        return items
    listed = ex.Fold("list", items.expr, each.slot, None, found.expr, at.place)
    return Typed(listed, found.type.listed)


def opposite(value: ex.Expr, place: Place) -> ex.Expr:
    return ex.Arithmetic("-", ex.Const(0), value, place)


def number(found: Key) -> ex.Expr:
    """What a single key is sorted by."""
    return opposite(found.value.expr, found.at.place) if found.is_reversed else found.value.expr


def joined(body: Body, keys: Sequence[Key], place: Place) -> Typed:
    """One list of them all. A key that is a list gives each of its items."""

    def encoded(value: Typed, is_reversed: bool) -> ex.Expr:
        sign, shift = -1 if is_reversed else 1, offset(value.type)
        if isinstance(value.expr, ex.Const) and isinstance(value.expr.value, int):
            return ex.Const(sign * (value.expr.value + shift), KEY)
        op = "-" if is_reversed else "+"
        return ex.Arithmetic(op, ex.Const(sign * shift), value.expr, place, KEY)

    lists: list[ex.Expr] = []
    for value, _, is_reversed in keys:
        if value.type.base == "unknown":
            continue
        if value.type == KEY.listed and not is_reversed:
            lists.append(value.expr)
        elif value.type.is_list:
            each = body.local(value.type.item)
            item = encoded(typed(each), is_reversed)
            lists.append(ex.Fold("list", value.expr, each.slot, None, item, place))
        else:
            earlier = lists[-1].items if lists and isinstance(lists[-1], ex.MakeList) else ()
            lists[len(lists) - bool(earlier) :] = [
                ex.MakeList((*earlier, encoded(value, is_reversed)))
            ]
    whole = reduce(lambda a, b: ex.Concat(a, b, place), lists or [ex.Const((), KEY.listed)])
    return Typed(whole, KEY.listed)


def compare_written(body: Body, node: sx.Binary) -> ex.Expr:
    """`<` and its like, where each side is `[first, second, ...]`."""
    left, right = written(body, node.left), written(body, node.right)
    for one, other in zip(left, right, strict=False):
        first, second = one.value.type, other.value.type
        if first.item != second.item and not {first.base, second.base} & {"key", "unknown"}:
            raise mismatch(body.context, other.at, second.item, first.item)
        if first.is_list or second.is_list:
            break
    place = node.at.place
    return ex.Compare(node.op, joined(body, left, place).expr, joined(body, right, place).expr)


def compare(body: Body, node: sx.Binary, left: Typed, right: Typed) -> ex.Expr:
    """`<` and its like, for two lists."""
    spans = [node.left.at, node.right.at]
    sides = [comparable(body, side, at) for side, at in zip((left, right), spans, strict=True)]
    if KEY.listed in (left.type, right.type):
        sides = [joined(body, [Key(side, node.at)], node.at.place) for side in sides]
    elif left.type.base == "row":
        message = problem("ambiguous-comparison", "two lists of ids can be compared in two ways")
        hint = msg(
            "write `keys({text})` to compare them one by one, or `amount({text})` to count each id",
            text=node.left.at.text,
        )
        raise error(node.at.place, message, hint)
    return ex.Compare(node.op, *unify(body, sides, spans)[0])


def of_ranking(body: Body, node: sx.Syntax) -> Typed:
    """What an ending ranks a player by: a number, or a list of keys."""
    with body.aside() as steps:
        found = joined(body, written(body, node), node.at.place) if is_written(node) else None
    if found is None or steps:
        found = body.stepless(node)
    if found.type.is_list and not found.type.nested:
        return comparable(body, found, node.at)
    return coerce(body, found, NUMBER, node.at)


def ranks(items: ex.Expr, slot: int, keys: Typed, place: Place) -> ex.Expr:
    """For each item, the place of its list of keys among all the different ones, from 1."""
    lists = ex.Fold("flat", items, slot, None, nested.marked(keys, place).expr, place)
    return ex.Kernel("ranks", (lists,), place)


def by_lists(
    body: Body, op: ex.FoldOp, source: Typed, slot: int, test: ex.Expr | None, keys: Key
) -> Typed:
    """`sort`, `least` or `most` of the items that pass the test, by a list of keys for each."""
    place, type_ = keys.at.place, source.type
    items, levels, index = body.local(type_), body.local(NUMBER.listed), body.local(NUMBER)
    positions = ex.Range(ex.Const(1), ex.Length(items), place)
    chosen = ex.Fold(op, positions, index.slot, None, ex.Item(levels, index), place)
    if op == "sort":
        found = Typed(
            ex.Fold("list", chosen, index.slot, None, ex.Item(items, index), place), type_
        )
    else:
        found = Typed(ex.Item(items, chosen), type_.item.maybe)
    kept = ex.Fold("list", source.expr, slot, test, body.read(slot), place)
    ranked = ex.Let(levels.slot, ranks(items, slot, keys.value, place), found.expr)
    return Typed(ex.Let(items.slot, kept, ranked), found.type)


def of_lists(body: Body, op: ex.FoldOp, lists: Typed, at: sx.Span) -> Typed:
    """`sort`, `least` or `most` of a list of lists, each of which is its own list of keys."""

    def pick(parts: nested.Parts) -> Typed:
        index = body.local(NUMBER)
        keys = Key(comparable(body, parts.part(index), at), at)
        found = by_lists(body, op, typed(parts.numbers), index.slot, None, keys).expr
        return parts.picked(found) if op == "sort" else parts.part_or_empty(found)

    return nested.with_parts(body, lists, at.place, pick)
