"""Steps written on one line: assignments, calls, and a trailing `if` or `for` on either."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, closest, error
from ruleengine.language import calls, endings, expressions, names, operators
from ruleengine.language.body import Body
from ruleengine.language.catalog import Reported, Typed, check_name
from ruleengine.language.coercion import as_list, coerce, mismatch
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import PLAYER, join
from ruleengine.syntax import expressions as sx

_ONE_WORD = ("nothing", "break", "continue")


def is_plainly_a_step(body: Body, node: sx.Syntax) -> bool:
    match node:
        case sx.Assign() | sx.Let() | sx.Return():
            return True
        case sx.Name():
            return node.name in _ONE_WORD and node.name not in body.catalog.words
        case sx.Words():
            return node.names[0].name == "end"
        case sx.Conditional():
            guard = node.otherwise is None and sx.as_clause(node) is None
            arms = (node.then, node.otherwise or node.then)
            return guard or any(is_plainly_a_step(body, arm) for arm in arms)
    return False


def lower(body: Body, node: sx.Syntax) -> None:
    with body.in_step(node.at.place):
        _lower(body, node)


def _lower(body: Body, node: sx.Syntax) -> None:
    node = _tail_outermost(node)
    place = node.at.place
    match node:
        case sx.Conditional():
            _conditional(body, node)
        case sx.Comprehension():
            first, *rest = node.clauses
            with each(body, first):
                lower(body, replace(node, clauses=tuple(rest)) if rest else node.item)
        case sx.Let():
            _let(body, node)
        case sx.Assign():
            _assign(body, node)
        case sx.Return():
            if body.is_main:
                hint = "to finish the game write `end NAME`, and to leave a loop `break`"
                raise error(place, "`return` leaves a phase or a function, but not `play`", hint)
            if None in body.loops:
                raise error(place, "`return` cannot leave a `together`")
            if node.value is None:
                body.bare_return = place
                body.emit(ins.Return(body.origin(place, "action")))
            else:
                give(body, expressions.value(body, node.value, body.returns), node.value.at)
        case sx.Name() if node.name in _ONE_WORD and node.name not in body.catalog.functions:
            _one_word(body, node)
        case sx.Name():
            _bare_name(body, node)
        case sx.Words() if node.names[0].name == "end" and len(node.names) == 2:
            endings.end(body, node.names[1].name, node.names[1].at.place)
        case sx.Call():
            calls.lower(body, node, False)
        case sx.Member():
            owner = expressions.value(body, node.owner)
            if not calls.is_callable(body, owner.type, node.name.name):
                expressions.value(body, node)
                raise calls.unused_value(node.at)
            calls.lower(body, sx.Call(node.at, node, ()), False)
        case sx.Group():
            lower(body, node.inner)
        case sx.Binary() if node.op == "==":
            raise error(place, "`==` compares, and changes nothing", "did you mean `=`?")
        case _:
            expressions.value(body, node)
            raise calls.unused_value(node.at)


def _tail_outermost(node: sx.Syntax) -> sx.Syntax:
    """In `x = 1 if test` and `p.x = 1 for p in players`, the tail governs the whole step."""
    if not isinstance(node, sx.Assign | sx.Return):
        return node
    tail = node.value
    if isinstance(tail, sx.Conditional) and tail.otherwise is None:
        if sx.as_clause(tail):
            hint = f"for a list, write `[{tail.at.text}]`; for a guard, put the value in (brackets)"
            raise error(tail.at.place, "this `if` could filter the list or guard the step", hint)
        return replace(tail, at=node.at, then=replace(node, value=tail.then))
    if isinstance(tail, sx.Comprehension) and isinstance(node, sx.Assign):
        return replace(tail, at=node.at, item=replace(node, value=tail.item))
    return node


def _conditional(body: Body, node: sx.Conditional) -> None:
    place, done = node.at.place, body.label()
    with body.when(expressions.condition(body, node.condition), place, "if"):
        lower(body, node.then)
        if node.otherwise is not None:
            body.emit(ins.Jump(body.origin(place), done))
    if node.otherwise is not None:
        lower(body, node.otherwise)
    body.mark(done)


@contextmanager
def each(body: Body, clause: sx.Clause) -> Iterator[None]:
    """Loops over the list as it is at the start, testing each item when its turn comes."""
    place = clause.at.place
    source = expressions.items(body, clause.source)
    with body.scope():
        slot = body.bind(clause.name.name, source.type.item)
        with body.each(source, slot, place) as loop, body.inside(loop):
            if clause.condition is not None:
                test = expressions.condition(body, clause.condition)
                body.emit(ins.JumpUnless(body.origin(place, "filter"), test, loop.again))
            yield


def give(body: Body, result: Typed, at: sx.Span) -> None:
    if body.returns and body.returns.is_list:
        result = as_list(body, result, at)
    type_ = join(body.returns or result.type, result.type)
    if type_ is None:
        assert body.returns is not None
        raise mismatch(body.catalog, at, result.type, body.catalog.describe(body.returns))
    body.returns = type_
    body.emit(ins.Return(body.origin(at.place, "action"), result.expr))


def _one_word(body: Body, node: sx.Name) -> None:
    if node.name == "nothing":
        return
    loop = body.loops[-1] if body.loops else None
    if loop is None:
        hint = "to leave a phase or a function, write `return`"
        raise error(node.at.place, f"`{node.name}` is not inside a loop that it can leave", hint)
    body.emit(
        ins.Jump(
            body.origin(node.at.place, "action"), loop.done if node.name == "break" else loop.again
        )
    )


def _bare_name(body: Body, node: sx.Name) -> None:
    catalog = body.catalog
    if node.name in catalog.functions or node.name in calls.BUILT_IN:
        calls.lower(body, sx.Call(node.at, node, ()), False)
        return
    if node.name in catalog.faulty:
        raise Reported
    match = "nothing" if node.name in ("none", "pass") else None
    match = match or closest(node.name, [*catalog.functions, *_ONE_WORD, "return"])
    hint = f"did you mean `{match}`?" if match else "define it under `phases`"
    raise error(node.at.place, f"unknown phase or step `{node.name}`", hint)


def _let(body: Body, node: sx.Let) -> None:
    name = node.name.name
    try:
        check_name(name, node.name.at.place)
        if (None, name) in body.catalog.families or name in body.catalog.options:
            hint = f"to change it, leave out `let`; otherwise choose a name other than `{name}`"
            raise error(node.name.at.place, f"the game already has a `{name}`", hint)
        found = expressions.value(body, node.value)
        check_known_type(found, node.value.at)
    except (DefinitionError, Reported):
        body.scopes[-1][name] = None
        raise
    body.emit(
        ins.SetLocal(body.origin(node.at.place, "action"), body.bind(name, found.type), found.expr)
    )


def check_known_type(found: Typed, at: sx.Span) -> None:
    if found.type.base == "unknown":
        example = "list of number" if found.type.is_list else "no player"
        raise error(at.place, "say what this will hold", f"write it like `{example}`")


def _assign(body: Body, node: sx.Assign) -> None:
    place = node.at.place
    target = names.resolve(body, node.target)
    if isinstance(target, Typed):
        if not isinstance(node.target, sx.Name) or not isinstance(target.expr, ex.Local):
            hint = "only names under `state`, and those made by `let`, can change"
            if isinstance(node.target, sx.Subscript):
                hint = "a list changes whole, or with `+=` and `-=`; or declare `name[1..5]`"
            raise error(node.target.at.place, f"`{node.target.at.text}` cannot be changed", hint)
        body.emit(
            ins.SetLocal(
                body.origin(place, "action"), target.expr.slot, _new_value(body, node, target)
            )
        )
        return
    variable, family, address = target
    if variable < 0:
        hint = "use `move` or `deal` to change what is in it"
        raise error(node.target.at.place, f"`{node.target.at.text}` is a zone", hint)
    outer = body.roll_audience
    if family.seen_by != "everyone":
        body.roll_audience = _who_sees(family, address)
    try:
        value = _new_value(body, node, Typed(ex.Load(variable, address, family.type), family.type))
    finally:
        body.roll_audience = outer
    body.emit(
        ins.Store(
            body.origin(place, "action"), variable, address, value, isinstance(value, ex.Const)
        )
    )


def _who_sees(family: Family, address: ex.Expr) -> ex.Expr:
    if family.seen_by == "owner" and isinstance(address, ex.Address):
        for axis, term in zip(family.axes, address.terms, strict=True):
            if axis.type.base == "player":
                return ex.MakeList((term,))
    return ex.Const((), PLAYER.listed)


def _new_value(body: Body, node: sx.Assign, old: Typed) -> ex.Expr:
    if node.op == "=":
        return expressions.expect(body, node.value, old.type)
    change = sx.Binary(node.at, node.target, node.op[0], node.value)
    return coerce(body, operators.arithmetic(body, change, old), old.type, node.value.at).expr
