"""`f(x) for x in items if test`, and the folds that combine its results."""

from __future__ import annotations

from ruleengine.diagnostics import Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Pending
from ruleengine.language.lowering import amounts, counts, keys, nested, sorting
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_list, coerce, mismatch, ordinal, truth
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.syntax import expressions as sx

_ORDER_FREE = ("sum", "count", "any", "all", "min", "max")
_KEYED = ("sort", "least", "most")
_EXTREMES: dict[ex.FoldOp, ex.FoldOp] = {"min": "least", "max": "most"}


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
            raise error(
                node.clauses[1].at.place,
                problem("several-for-clauses", "only one `for` can say what to pick from"),
            )
        if len(node.clauses) == 1 or op == "list":
            return _clauses(body, op, node.item, node.clauses, True)
    elif is_comprehension(node) and (clause := sx.as_clause(node)):
        return _clauses(body, op, clause.name, (clause,), False)
    found = body.value(node)
    if found.type.is_amount and op in ("count", "sum"):
        return Typed(counts.total(body, found, node.at.place), NUMBER)
    return _fold_list(body, op, _source(body, op, Lowered(node.at, node, found)), node.at)


def _source(body: Body, op: ex.FoldOp, node: sx.Syntax) -> Typed:
    found = body.value(node)
    return found if found.type.nested else as_list(body, found, node.at, op not in _ORDER_FREE)


def _fold_list(body: Body, op: ex.FoldOp, source: Typed, at: sx.Span) -> Typed:
    if source.type.nested and op == "count":
        return nested.count(body, source, at.place)
    if source.type.nested and op == "first":
        return nested.item(body, source, ex.Const(1), at.place)
    if source.type.nested and (op in _KEYED or op in _EXTREMES):
        return keys.of_lists(body, _EXTREMES.get(op, op), source, at)
    source = as_list(body, source, at)
    if op == "count":
        return Typed(length(source.expr), NUMBER)
    each = body.local(source.type.item)
    if op in ("min", "max") and each.type.base == "piece":
        return sorting.extreme_piece(body, op, source, at)
    if op in _KEYED:
        key = ordinal(body, typed(each), at).expr
        return sorting.by_keys(op, source, each.slot, None, [key], at.place)
    result, type_ = _combined(body, op, typed(each), at, False)
    return Typed(ex.Fold(op, source.expr, each.slot, None, result, at.place), type_)


def fold_matching(
    body: Body, op: ex.FoldOp, items: sx.Syntax, wanted: sx.Syntax, at: sx.Span
) -> Typed:
    """`count(hand, scout)`, which is short for `count(x in hand if x == scout)`."""
    found = body.value(items)
    if found.type.is_amount and op == "count":
        return amounts.count_of(body, found, wanted)
    source = as_list(body, found, items.at, op not in _ORDER_FREE)
    each = body.local(source.type.item)
    item = Lowered(items.at, items, typed(each))
    test = sx.Binary(at, item, "==", wanted)
    return _over(body, op, source, each.slot, test, item, (), False, at.place)


def length(items: ex.Expr) -> ex.Expr:
    if isinstance(items, ex.Const) and isinstance(items.value, tuple):
        return ex.Const(len(items.value))
    return ex.Length(items)


def _clauses(
    body: Body,
    op: ex.FoldOp,
    item: sx.Syntax,
    clauses: tuple[sx.Clause, ...],
    mapped: bool,
    apart: bool = False,
) -> Typed:
    """`mapped` is false for `x in items if test`, which gives the items themselves.

    Results that are lists are joined, unless they stay `apart`, as under a `for` over lists.
    """
    clause, head = clauses[0], clauses[0].source
    while isinstance(head, sx.Member):
        head = head.owner
    later = [other.name.name for other in clauses[1:]]
    if isinstance(head, sx.Name) and head.name in later and body.scope_of(head.name) is None:
        hint = msg("swap them, so that `for {name}` comes first", name=head.name)
        raise error(
            clause.source.at.place,
            problem("for-clause-order", "`{name}` is named only by a later `for`", name=head.name),
            hint,
        )
    source, place = _source(body, op, clause.source), clause.at.place
    test, inner = clause.condition, clauses[1:]

    def over_lists(parts: nested.Parts) -> Typed:
        number, numbers = body.local(NUMBER), typed(parts.numbers)
        body.scopes[-1][clause.name.name] = parts.part(number)
        is_search = op == "first" and not mapped
        result = Lowered(item.at, item, typed(number)) if is_search else item
        found = _over(body, op, numbers, number.slot, test, result, inner, mapped, place, True)
        if op == "sort":
            return parts.picked(found.expr)
        return parts.part_or_empty(found.expr) if is_search or op in _KEYED else found

    with body.scope():
        if source.type.nested:
            return nested.with_parts(body, source, place, over_lists)
        slot = body.bind(clause.name.name, source.type.item)
        return _over(body, op, source, slot, test, item, inner, mapped, place, apart)


def _over(
    body: Body,
    op: ex.FoldOp,
    source: Typed,
    slot: int,
    condition: sx.Syntax | None,
    item: sx.Syntax,
    inner: tuple[sx.Clause, ...],
    mapped: bool,
    place: Place,
    apart: bool = False,
) -> Typed:
    """One `Fold` if the test and the item only read the game, and otherwise a loop."""
    with body.aside() as test_steps:
        test = body.condition(condition) if condition else None
    if op in _KEYED:
        with body.aside() as steps:
            written = keys.written(body, item)
        if steps or test_steps:
            hint = msg("work the values out in earlier steps")
            raise error(
                item.at.place,
                problem("steps-not-allowed", "a key may only read the game: no rolls or questions"),
                hint,
            )
        return sorting.by_written(body, op, source, slot, test, written, place)
    with body.aside() as steps:
        if inner:
            op, result = "flat", _clauses(body, "list", item, inner, mapped, apart)
        elif mapped and op in ("any", "all"):
            result = Typed(body.condition(item), BOOL)
        else:
            result = body.value(item)
    is_pure = not steps and not test_steps
    if result.type.is_amount and is_pure and op == "sum":
        return counts.summed(body, source.expr, slot, test, result, place)
    if result.type.is_amount:
        result = as_list(body, result, item.at)
    picks_a_list = result.type.is_list and op in ("first", "min", "max") and (apart or is_pure)
    stays_whole = picks_a_list or (apart and op in ("list", "count"))
    if stays_whole and result.type.is_list and not result.type.nested:
        result = nested.closed(body, result, item.at)
    if op == "list" and result.type.is_list:
        op = "flat"
    if is_pure and picks_a_list:
        lists = ex.Fold("flat", sorting.settled(source.expr), slot, test, result.expr, place)
        return _fold_list(body, op, Typed(lists, result.type), item.at)
    if is_pure:
        if op in ("min", "max") and result.type.base == "piece" and not result.type.is_list:
            pieces = ex.Fold("list", sorting.settled(source.expr), slot, test, result.expr, place)
            return sorting.extreme_piece(body, op, Typed(pieces, result.type.listed), item.at)
        combined, type_ = _combined(body, op, result, item.at, mapped)
        return Typed(ex.Fold(op, source.expr, slot, test, combined, place), type_)
    so_far = body.store(literal((), result.type.listed), place)
    gathered = typed(so_far)
    with body.each(source, slot, place) as loop:
        body.code += test_steps
        if test is not None:
            body.emit(ins.JumpUnless(body.origin(place), test, loop.again))
        more = result.expr if result.type.is_list else ex.MakeList((result.expr,))
        body.code += [
            *steps,
            ins.SetLocal(body.origin(place), so_far.slot, ex.Concat(so_far, more, place)),
        ]
        if op == "first":
            body.emit(ins.Jump(body.origin(place), loop.done))
        elif op in ("any", "all"):
            holds = _fold_list(body, op, gathered, item.at).expr
            undecided = ex.Not(holds) if op == "any" else holds
            body.emit(ins.JumpUnless(body.origin(place), undecided, loop.done))
    if op in ("list", "flat"):
        return gathered
    if op == "count":
        _combined(body, op, result, item.at, mapped)
    return _fold_list(body, op, gathered, item.at)


def _combined(
    body: Body, op: ex.FoldOp, result: Typed, at: sx.Span, mapped: bool
) -> tuple[ex.Expr, Type]:
    """The body that the fold takes, and the fold's type."""
    if op == "flat":
        return result.expr, result.type
    if op == "list":
        return result.expr, result.type.listed
    if op == "count":
        if mapped and result.type == BOOL:
            hint = msg("put the test last, as in `count(x in items if test)`")
            raise error(
                at.place,
                problem("misplaced-test", "this counts every item, whether the test holds or not"),
                hint,
            )
        return ex.Const(1), NUMBER
    if op in ("any", "all"):
        is_thing = result.type.base != "bool" and not result.type.optional and not mapped
        if is_thing and op == "all":
            hint = msg("put the test first, as in `all(test for x in items)`")
            raise error(
                at.place, problem("misplaced-test", "there is no test here for `all` to make"), hint
            )
        return ex.TRUE if is_thing else truth(body, result, at), BOOL
    if op == "sum" and result.type.base == "row":
        hint = msg("to add up goods, write `amount(...)` in place of `sum(...)`")
        raise mismatch(body.context, at, result.type, NUMBER, hint)
    if op == "sum":
        return coerce(body, result, NUMBER, at).expr, NUMBER
    if op == "first":
        return result.expr, result.type.maybe
    key = ordinal(body, result, at)
    return key.expr, key.type.maybe
