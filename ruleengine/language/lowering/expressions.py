"""Type-checks an expression and lowers it.

Steps inside an expression (a roll, a question, a function that moves things) are emitted
first, in the order written, and their results are read from locals.
"""

from __future__ import annotations

from ruleengine.diagnostics import DefinitionError, error, suggestion
from ruleengine.i18n import Message, msg, problem
from ruleengine.language.errors import Pending, Reported
from ruleengine.language.lowering import (
    amounts,
    calls,
    comprehensions,
    counts,
    directions,
    names,
    nested,
    operators,
    targets,
    texts,
)
from ruleengine.language.lowering.body import ONLY_READS, Body, Lowered
from ruleengine.language.lowering.coercion import as_list, coerce, mismatch, truth, unify
from ruleengine.language.reading import fault_of
from ruleengine.language.symbols.entries import Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, TEXT, Type
from ruleengine.syntax import expressions as sx


def value(body: Body, node: sx.Syntax, hint: Type | None = None) -> Typed:
    match node:
        case sx.Number():
            return literal(node.value, NUMBER)
        case sx.Quoted():
            return literal(body.program.text_value(texts.quoted_label(body, node)), TEXT)
        case sx.Name():
            return names.name(body, node, amounts.word_hint(hint))
        case sx.Quantity():
            return amounts.quantity(body, node, hint)
        case sx.Words():
            return _empty_value(body, node)
        case Lowered():
            return node.value
        case sx.Group():
            return value(body, node.inner, hint)
        case sx.ListOf():
            return _list(body, node, amounts.word_hint(hint))
        case sx.Member() | sx.Subscript():
            if member := targets.member_of(body, node):
                return targets.read(body, node, *member)
            return names.read(body, names.resolve(body, node))
        case sx.Call():
            return calls.value(body, node)
        case sx.Unary():
            return operators.unary(body, node)
        case sx.Binary():
            return operators.binary(body, node, hint)
        case sx.Comprehension():
            return comprehensions.fold(body, "list", node)
        case sx.Conditional() if node.otherwise is not None:
            return _either(body, node, node.otherwise, hint)
        case sx.Conditional() if sx.as_clause(node):
            return comprehensions.fold(body, "list", node)
        case sx.Conditional():
            raise error(
                node.at.place,
                problem("missing-else", "this `if` needs an `else`, to give a value either way"),
            )
        case sx.InvalidExpression():
            raise fault_of(node)
        case sx.Assign() if node.op == "=":
            start = node.target.at.end + node.at.scalar.text[node.target.at.end :].index("=")
            place = node.at.scalar.place_at(start, start + 1)
            raise error(
                place,
                problem("assignment-as-value", "`=` changes a value, and cannot compare"),
                msg("did you mean `==`?"),
            )
    raise error(
        node.at.place,
        problem(
            "step-as-value", "`{text}` is a step, but a value is needed here", text=node.at.text
        ),
    )


def expect(body: Body, node: sx.Syntax, wanted: Type) -> ex.Expr:
    try:
        if wanted.is_amount:
            return amounts.read(body, node, wanted).expr
        return coerce(body, value(body, node, wanted), wanted, node.at).expr
    except Pending:
        if wanted.is_amount:
            return counts.nothing(body.context, wanted).expr
        return ex.Const(() if wanted.is_list else 0, wanted)  # Only a draft, as in `condition`.


def items(body: Body, node: sx.Syntax, hint: Type | None = None, ordered: bool = True) -> Typed:
    return as_list(body, value(body, node, hint), node.at, ordered)


def condition(body: Body, node: sx.Syntax) -> ex.Expr:
    while type(node) is sx.Group:
        node = node.inner
    try:
        if isinstance(node, sx.Binary) and node.op in ("and", "or"):
            return operators.logic(body, node, condition(body, node.left))
        return truth(body, value(body, node), node.at)
    except Pending:
        return ex.TRUE  # Only a draft: the function is checked again with its type known.


def stepless(
    body: Body,
    node: sx.Syntax,
    wanted: Type | None = None,
    hint: Message = ONLY_READS,
) -> Typed:
    """A value that takes no steps to work out."""
    with body.aside() as steps:
        if wanted == BOOL:
            found = Typed(condition(body, node), BOOL)
        else:
            found = Typed(expect(body, node, wanted), wanted) if wanted else value(body, node)
    if steps:
        raise error(
            node.at.place,
            problem(
                "steps-not-allowed", "this may only read the game: no rolls, moves or questions"
            ),
            hint,
        )
    return found


def _list(body: Body, node: sx.ListOf, hint: Type | None) -> Typed:
    if not node.items:
        return literal((), Type("unknown", is_list=True))
    first = node.items[0]
    if len(node.items) == 1 and comprehensions.is_comprehension(first):
        return value(body, first)
    hint = hint.item if hint else names.shared_table(body, node.items)
    values = [value(body, item, hint) for item in node.items]
    if any(found.type.is_list for found in values):
        return nested.listing(body, values, [item.at for item in node.items])
    try:
        exprs, type_ = unify(body, values, [item.at for item in node.items])
    except DefinitionError as fault:
        (found,) = fault.diagnostics
        advice = msg("the items of a list are alike; to compare by them in turn, write `keys(...)`")
        raise error(found.place, found.message, found.hint or advice) from None
    known = [e.value for e in exprs if isinstance(e, ex.Const) and isinstance(e.value, int)]
    made = (
        ex.Const(tuple(known), type_.listed)
        if len(known) == len(exprs)
        else ex.MakeList(tuple(exprs))
    )
    return Typed(made, type_.listed)


def _either(body: Body, node: sx.Conditional, otherwise: sx.Syntax, hint: Type | None) -> Typed:
    test = condition(body, node.condition)
    arms = (node.then, otherwise)
    hint = hint or names.shared_table(body, arms)
    values, steps = [], []
    for arm in arms:
        with body.aside() as code:
            try:
                values.append(value(body, arm, hint))
            except Pending:
                continue
        steps.append(code)
    if len(values) < 2:
        if not values:
            raise Pending
        return values[0]
    exprs, type_ = unify(body, values, [arm.at for arm in arms])
    if not any(steps):
        return Typed(ex.Either(test, *exprs), type_)
    place, slot, done = node.at.place, body.slot(type_), body.label()
    with body.when(test, place):
        body.code += [
            *steps[0],
            ins.SetLocal(body.origin(place), slot, exprs[0]),
            ins.Jump(body.origin(place), done),
        ]
    body.code += [*steps[1], ins.SetLocal(body.origin(place), slot, exprs[1]), done]
    return Typed(body.read(slot), type_)


def _empty_value(body: Body, node: sx.Words) -> Typed:
    """`no card` and `list of card`: nothing yet, but of a known type."""
    *lead, last = (word.name for word in node.names)
    if lead not in (["no"], ["list", "of"], ["amount", "of"]):
        second = node.names[1]
        hint = msg(
            "an operator or brackets are missing, as in `{function}({name})`",
            function=lead[0],
            name=second.name,
        )
        if second.name == "is":
            hint = msg("did you mean `==`?")
        elif lead == ["list", "of"] * 2:
            hint = msg("a variable cannot hold a list of lists: use zones, such as `meld[1..5]`")
        raise error(
            second.at.place,
            problem("unexpected-word", "did not expect `{name}` here", name=second.name),
            hint,
        )
    context = body.context
    type_ = directions.type_called(context, last)
    if type_ is None:
        if context.report.is_poisoned(last):
            raise Reported
        near = suggestion(last, ["player", "number", *context.symbols.table_named])
        raise error(
            node.names[-1].at.place,
            problem("unknown-kind", "`{name}` is not a kind of thing", name=last),
            near,
        )
    if lead == ["amount", "of"]:
        if type_.table < 0:
            raise mismatch(
                context, node.names[-1].at, type_, msg("an enum, a table or a kind of piece")
            )
        return counts.nothing(context, counts.type_for(context, type_.table, node.at.place))
    return literal(NONE, type_.maybe) if lead == ["no"] else literal((), type_.listed)
