"""Values that must be known before play, such as a number of copies or a grid's size."""

from __future__ import annotations

from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Node
from ruleengine.language import expressions
from ruleengine.language.body import Body
from ruleengine.language.catalog import Catalog
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import ARITHMETIC, COMPARISONS, NONE, NUMBER, Type, Value


def value(catalog: Catalog, node: Node, wanted: Type | None = None) -> tuple[Value, Type]:
    found = expressions.stepless(Body(catalog, "", node.place), expressions.read(node), wanted)
    return evaluate(catalog, found.expr, node.place), found.type


def number(catalog: Catalog, node: Node, least: int, most: int) -> int:
    found, _ = value(catalog, node, NUMBER)
    assert isinstance(found, int)
    if not least <= found <= most:
        raise error(node.place, f"this must be from {least} to {most:,}, but it is {found:,}")
    return found


def numbers(catalog: Catalog, node: Node) -> tuple[int, ...]:
    found, _ = value(catalog, node, NUMBER.listed)
    if not isinstance(found, tuple) or not found:
        raise error(node.place, "this range is empty")
    return found


def evaluate(
    catalog: Catalog, expr: ex.Expr, place: Place, bound: dict[int, Value] | None = None
) -> Value:
    def one(part: ex.Expr) -> int:
        found = evaluate(catalog, part, place, bound)
        assert isinstance(found, int)
        return found

    def many(part: ex.Expr) -> tuple[int, ...]:
        found = evaluate(catalog, part, place, bound)
        assert isinstance(found, tuple)
        return found

    match expr:
        case ex.Const():
            return expr.value
        case ex.Local() if bound and expr.slot in bound:
            return bound[expr.slot]
        case ex.Let():
            named = {**(bound or {}), expr.slot: evaluate(catalog, expr.value, place, bound)}
            return evaluate(catalog, expr.body, place, named)
        case ex.Option():
            return catalog.option_values[expr.index]
        case ex.Lookup():
            return list(catalog.arrays)[expr.array][one(expr.index)]
        case ex.Arithmetic():
            left, right = one(expr.left), one(expr.right)
            if right == 0 and expr.op in ("//", "%"):
                raise error(expr.place, "this divides by zero")
            if abs(result := ARITHMETIC[expr.op](left, right)) > limits.LARGEST_NUMBER:
                raise error(expr.place, f"numbers go up to {limits.LARGEST_NUMBER:,}")
            return result
        case ex.Compare():
            sides = (evaluate(catalog, side, place, bound) for side in (expr.left, expr.right))
            return COMPARISONS[expr.op](*sides)  # type: ignore[arg-type]
        case ex.Logic():
            decided = bool(one(expr.left)) == (expr.op == "or")
            return expr.op == "or" if decided else one(expr.right)
        case ex.Not():
            return not one(expr.value)
        case ex.Either():
            return evaluate(
                catalog, expr.then if one(expr.condition) else expr.otherwise, place, bound
            )
        case ex.Need():
            if (found := one(expr.value)) == NONE:
                raise error(expr.place, expr.message)
            return found
        case ex.MakeList():
            return tuple(one(item) for item in expr.items)
        case ex.Range():
            values = range(one(expr.low), one(expr.high) + 1)
            if len(values) > limits.LIST_LENGTH:
                raise error(expr.place, f"a list holds at most {limits.LIST_LENGTH:,} items")
            return tuple(values)
        case ex.Concat():
            return many(expr.left) + many(expr.right)
        case ex.Length():
            return len(many(expr.items))
        case ex.Item():
            items, position = many(expr.items), one(expr.position)
            return items[position - 1] if 1 <= position <= len(items) else NONE
        case ex.Position():
            item, items = one(expr.item), many(expr.items)
            return items.index(item) + 1 if item in items else 0
    hint = "use numbers, options, ids and `count(players)`"
    raise error(place, "this must be known before the game starts", hint)
