"""`f(x) for x in items if test`, and the ways to combine its results."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.language import expressions, operators
from ruleengine.language.body import Body
from ruleengine.language.catalog import Pending, Typed
from ruleengine.language.coercion import as_list, coerce, sure, truth
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.syntax import expressions as sx

_ORDER_FREE = ("sum", "count", "any", "all", "min", "max")
_KEYED = ("sort", "least", "most")


def is_comprehension(node: sx.Syntax) -> bool:
    filtered = isinstance(node, sx.Conditional) and sx.as_clause(node) is not None
    return filtered or isinstance(node, sx.Comprehension)


def fold(body: Body, op: ex.FoldOp, node: sx.Syntax) -> Typed:
    """Combines a comprehension's results, or the items of any other list."""
    try:
        return _fold(body, op, node)
    except Pending:
        if op not in ("sum", "count"):
            raise
        return Typed(ex.Const(0), NUMBER)  # Only a draft: it is checked again with types known.


def _fold(body: Body, op: ex.FoldOp, node: sx.Syntax) -> Typed:
    if isinstance(node, sx.Comprehension):
        if op in _KEYED and len(node.clauses) > 1:
            raise error(node.clauses[1].at.place, "only one `for` can say what to pick from")
        if len(node.clauses) == 1 or op == "list":
            return _clauses(body, op, node.item, node.clauses, True)
    elif is_comprehension(node) and (clause := sx.as_clause(node)):
        return _clauses(body, op, clause.name, (clause,), False)
    return _fold_list(body, op, expressions.items(body, node, None, op not in _ORDER_FREE), node.at)


def _fold_list(body: Body, op: ex.FoldOp, source: Typed, at: sx.Span) -> Typed:
    if op == "count":
        return Typed(length(source.expr), NUMBER)
    item = Typed(body.read(slot := body.slot(source.type.item)), source.type.item)
    result, type_ = _combined(body, op, item, item.type, at, False)
    return Typed(ex.Fold(op, source.expr, slot, None, result, at.place), type_)


def length(items: ex.Expr) -> ex.Expr:
    if isinstance(items, ex.Const) and isinstance(items.value, tuple):
        return ex.Const(len(items.value))
    return ex.Length(items)


def _clauses(
    body: Body, op: ex.FoldOp, item: sx.Syntax, clauses: tuple[sx.Clause, ...], mapped: bool
) -> Typed:
    clause, place = clauses[0], clauses[0].at.place
    for later in clauses[1:]:
        name = later.name.name
        if clause.source.at.text.split(".")[0] == name and body.scope_of(name) is None:
            hint = f"swap them, so that `for {name}` comes first"
            raise error(clause.source.at.place, f"`{name}` is named only by a later `for`", hint)
    source = expressions.items(body, clause.source, ordered=op not in _ORDER_FREE)
    with body.scope():
        slot = body.bind(clause.name.name, source.type.item)
        with body.aside() as test_steps:
            test = expressions.condition(body, clause.condition) if clause.condition else None
        with body.aside() as steps:
            if clauses[1:]:
                op, result = "flat", _clauses(body, "list", item, clauses[1:], mapped)
            elif mapped and op in ("any", "all"):
                result = Typed(expressions.condition(body, item), BOOL)
            else:
                result = expressions.value(body, item)
    if op == "list" and result.type.is_list:
        op = "flat"
    if not steps and not test_steps:
        combined, type_ = _combined(body, op, result, source.type.item, item.at, mapped)
        return Typed(ex.Fold(op, source.expr, slot, test, combined, place), type_)
    if op in _KEYED:
        hint = "work the values out in earlier steps"
        raise error(item.at.place, "a key may only read the game: no rolls or questions", hint)
    gathered = Typed(body.store(Typed(ex.Const(()), result.type.listed), place), result.type.listed)
    assert isinstance(gathered.expr, ex.Local)
    with body.each(source, slot, place) as loop:
        body.code += test_steps
        if test is not None:
            body.emit(ins.JumpUnless(body.origin(place), test, loop.again))
        more = result.expr if result.type.is_list else ex.MakeList((result.expr,))
        longer = ex.Concat(gathered.expr, more, place)
        body.code += [*steps, ins.SetLocal(body.origin(place), gathered.expr.slot, longer)]
        if op == "first":
            body.emit(ins.Jump(body.origin(place), loop.done))
        elif op in ("any", "all"):
            so_far = _fold_list(body, op, gathered, item.at).expr
            body.emit(
                ins.JumpUnless(
                    body.origin(place), ex.Not(so_far) if op == "any" else so_far, loop.done
                )
            )
    if op in ("list", "flat"):
        return gathered
    if op == "count":
        _combined(body, op, result, source.type.item, item.at, mapped)
    return _fold_list(body, op, gathered, item.at)


def _combined(
    body: Body, op: ex.FoldOp, result: Typed, item: Type, at: sx.Span, mapped: bool
) -> tuple[ex.Expr, Type]:
    """The body that the fold takes, and the fold's type."""
    if op == "flat":
        result = as_list(body, result, at)
        return result.expr, result.type
    if op == "list":
        return result.expr, result.type.listed
    if op == "count":
        if mapped and result.type == BOOL:
            hint = "put the test last, as in `count(x in items if test)`"
            raise error(at.place, "this counts every item, whether the test holds or not", hint)
        return ex.Const(1), NUMBER
    if op in ("any", "all"):
        is_thing = result.type.base != "bool" and not result.type.optional and not mapped
        if is_thing and op == "all":
            hint = "put the test first, as in `all(test for x in items)`"
            raise error(at.place, "there is no test here for `all` to make", hint)
        return ex.TRUE if is_thing else truth(body, result, at), BOOL
    if op == "sum":
        return coerce(body, result, NUMBER, at).expr, NUMBER
    if op == "first":
        if result.type.is_list:
            raise error(at.place, "a list cannot hold lists")
        return result.expr, result.type.maybe
    operators.check_ordered(body, result.type, at)
    key = sure(result, at)
    if op in ("min", "max"):
        return key.expr, key.type.maybe
    return key.expr, item.listed if op == "sort" else item.maybe
