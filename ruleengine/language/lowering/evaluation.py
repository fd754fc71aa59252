"""Compile-time evaluation, for values such as a number of copies or a grid's size."""

from __future__ import annotations

from ruleengine.diagnostics import Place, error
from ruleengine.document.nodes import Node
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering.body import Context
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import Typed
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import ARITHMETIC, COMPARISONS, NONE, NUMBER, Type, Value
from ruleengine.syntax import expressions as sx


def value(
    context: Context, node: Node, wanted: Type | None = None, this: Typed | None = None
) -> tuple[Value, Type]:
    """`this` is the row that the value is for. A game's own `this` comes before it."""
    body = context.body("", node.place)
    if this and not context.symbols.is_global("this") and "this" not in context.symbols.words:
        body.scopes[-1]["this"] = this
    found = body.stepless(read_expression(node), wanted)
    return evaluate(context, found.expr, node.place), found.type


def number(context: Context, node: Node, least: int, most: int, this: Typed | None = None) -> int:
    found, _ = value(context, node, NUMBER, this)
    assert isinstance(found, int)
    if not least <= found <= most:
        raise error(
            node.place,
            problem(
                "out-of-range",
                "this must be from {least} to {most:,}, but it is {found:,}",
                least=least,
                most=most,
                found=found,
            ),
        )
    return found


def numbers(context: Context, node: sx.Syntax) -> tuple[int, ...]:
    place = node.at.scalar.place
    found = evaluate(context, context.body("", place).stepless(node, NUMBER.listed).expr, place)
    if not isinstance(found, tuple) or not found:
        raise error(place, problem("empty-range", "this range is empty"))
    return found


def wide_range(context: Context, node: sx.Syntax) -> range | None:
    """The numbers of a `LOW..HIGH` that is too long to be a list."""
    if not isinstance(node, sx.Binary) or node.op != "..":
        return None
    place = node.at.scalar.place
    body = context.body("", place)
    low, high = (
        evaluate(context, body.stepless(end, NUMBER).expr, place) for end in (node.left, node.right)
    )
    assert isinstance(low, int) and isinstance(high, int)
    if high - low >= limits.LARGEST_NUMBER:
        message = problem(
            "range-too-wide", "a range holds at most {limit:,} numbers", limit=limits.LARGEST_NUMBER
        )
        raise error(place, message)
    return range(low, high + 1) if high - low >= limits.LIST_LENGTH else None


def evaluate(
    context: Context, expr: ex.Expr, place: Place, bound: dict[int, Value] | None = None
) -> Value:
    def one(part: ex.Expr) -> int:
        found = evaluate(context, part, place, bound)
        assert isinstance(found, int)
        return found

    def many(part: ex.Expr) -> tuple[int, ...]:
        found = evaluate(context, part, place, bound)
        assert isinstance(found, tuple)
        return found

    match expr:
        case ex.Const():
            return expr.value
        case ex.Local() if bound and expr.slot in bound:
            return bound[expr.slot]
        case ex.Let():
            named = {**(bound or {}), expr.slot: evaluate(context, expr.value, place, bound)}
            return evaluate(context, expr.body, place, named)
        case ex.Option():
            return context.program.option_values[expr.index]
        case ex.Lookup():
            return context.program.arrays[expr.array][one(expr.index)]
        case ex.Address():
            terms = zip(expr.terms, expr.strides, strict=True)
            return expr.offset + sum(one(term) * stride for term, stride in terms)
        case ex.Arithmetic():
            left, right = one(expr.left), one(expr.right)
            if right == 0 and expr.op in ("//", "%"):
                raise error(expr.place, problem("division-by-zero", "this divides by zero"))
            if abs(result := ARITHMETIC[expr.op](left, right)) > limits.LARGEST_NUMBER:
                raise error(
                    expr.place,
                    problem(
                        "number-too-large",
                        "numbers go up to {limit:,}",
                        limit=limits.LARGEST_NUMBER,
                    ),
                )
            return result
        case ex.Compare():
            sides = (evaluate(context, side, place, bound) for side in (expr.left, expr.right))
            return COMPARISONS[expr.op](*sides)  # type: ignore[arg-type]
        case ex.Logic():
            decided = bool(one(expr.left)) == (expr.op == "or")
            return expr.op == "or" if decided else one(expr.right)
        case ex.Not():
            return not one(expr.value)
        case ex.Either():
            return evaluate(
                context, expr.then if one(expr.condition) else expr.otherwise, place, bound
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
                raise error(
                    expr.place,
                    problem(
                        "list-too-long",
                        "a list holds at most {limit:,} items",
                        limit=limits.LIST_LENGTH,
                    ),
                )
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
    hint = msg("use numbers, options, constants, ids and `count(players)`")
    raise error(place, problem("not-constant", "this must be known before the game starts"), hint)
