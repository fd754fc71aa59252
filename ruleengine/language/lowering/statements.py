"""Steps with no steps inside them: assignments, calls, jumps and narration."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, Place, did_you_mean, error
from ruleengine.i18n import msg, one_of, problem, quoted
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import (
    amounts,
    calls,
    constants,
    counts,
    endings,
    functions,
    holdings,
    names,
    operators,
    targets,
    temporary,
    texts,
    until,
)
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import (
    as_players,
    check_known_type,
    coerce,
    is_present,
    narrowed,
)
from ruleengine.language.reading import check_name, fault_of
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import PLAYER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax import steps as st


def invalid(body: Body, step: st.Invalid) -> None:
    body.lost_names |= step.may_define_names
    raise fault_of(step)


def action(body: Body, step: st.Action) -> None:
    """An expression that stands as a step must be a call that does something."""
    node = step.expression
    match node:
        case sx.Call():
            call = node
        case sx.Name():
            call = _bare_name(body, node)
        case sx.Member() if not constants.map_named(body, node.owner):
            owner = body.value(node.owner)
            call = calls.method_call(node, owner)
            if not calls.is_callable(body, owner.type, node.name.name):
                body.value(call.callee)
                raise calls.unused_value(node.at)
        case sx.Binary(op="=="):
            raise error(
                node.at.place,
                problem("comparison-as-step", "`==` compares, and changes nothing"),
                msg("did you mean `=`?"),
            )
        case _:
            body.value(node)
            raise calls.unused_value(node.at)
    calls.lower(body, call, False)


def _bare_name(body: Body, node: sx.Name) -> sx.Call:
    if node.name in body.symbols.functions or node.name in body.context.built_ins:
        return sx.Call(node.at, node, ())
    if body.report.is_poisoned(node.name):
        raise Reported
    word = "nothing" if node.name in ("none", "pass") else node.name
    near = did_you_mean(word, [*body.symbols.functions, *st.ONE_WORD_STEPS, "return"])
    raise error(
        node.at.place,
        problem("unknown-step", "unknown phase or step `{name}`", name=node.name),
        near or msg("define it under `phases`"),
    )


def keyword(body: Body, step: st.Keyword) -> None:
    if step.word in body.symbols.functions:
        calls.lower(body, sx.Call(step.at, sx.Name(step.at, step.word), ()), False)
    elif not isinstance(step, st.Nothing):
        loop = body.loops[-1] if body.loops else None
        if loop is None:
            hint = msg("to leave a phase or a function, write `return`")
            raise error(
                step.place,
                problem(
                    "not-in-a-loop",
                    "`{word}` is not inside a loop that it can leave",
                    word=step.word,
                ),
                hint,
            )
        target = loop.done if isinstance(step, st.Break) else loop.again
        body.emit(ins.Jump(body.action(step.place), target))


def leave(body: Body, step: st.Return) -> None:
    if body.kind == "play":
        hint = msg("to finish the game write `end NAME`, and to leave a loop `break`")
        raise error(
            step.place,
            problem("misplaced-return", "`return` leaves a phase or a function, but not `play`"),
            hint,
        )
    if None in body.loops:
        raise error(step.place, problem("misplaced-return", "`return` cannot leave a `together`"))
    if step.value is None:
        body.bare_return = step.place
        body.emit(ins.Return(body.action(step.place)))
    else:
        functions.give(body, body.value(step.value, body.returns), step.value.at)


def end(body: Body, step: st.End) -> None:
    endings.end(body, step.ending.text, step.ending.place)


def let(body: Body, step: st.Let) -> None:
    name = step.name.name
    try:
        check_name(name, step.name.at.place)
        if body.symbols.is_global(name):
            hint = msg(
                "to change it, leave out `let`; otherwise choose a name other than `{name}`",
                name=name,
            )
            raise error(
                step.name.at.place,
                problem("duplicate-name", "the game already has a `{name}`", name=name),
                hint,
            )
        found = body.value(step.value)
        check_known_type(found, step.value.at)
    except (DefinitionError, Reported):
        body.scopes[-1][name] = None
        raise
    body.emit(ins.SetLocal(body.action(step.place), body.bind(name, found.type), found.expr))


def _variables_of(body: Body, member: sx.Member) -> list[str]:
    """The owner's variables of the member's type, written as they would be in its place."""
    with body.aside():
        owner, wanted = body.value(member.owner).type.sure, body.value(member).type.sure
    return [
        f"{member.owner.at.text}.{name}"
        for (holder, name), (_, family) in body.symbols.families.items()
        if holder == owner and family.type.sure == wanted
    ]


def assign(body: Body, step: st.Assign) -> None:
    if member := targets.member_of(body, step.target):
        targets.change(body, step.target, *member, lambda t: assign(body, replace(step, target=t)))
    elif step.until:
        until.assign(body, step, step.until)
    else:
        _assign(body, step)


def _assign(body: Body, step: st.Assign) -> None:
    target, at, origin = names.resolve(body, step.target), step.target.at, body.action(step.place)
    if isinstance(target, Typed) and (holding := holdings.behind(body, target)):
        _assign_amount(body, step, holding)
        return
    if isinstance(target, Typed):
        if not isinstance(step.target, sx.Name) or not isinstance(target.expr, ex.Local):
            hint = msg("only names under `state`, and those made by `let`, can change")
            if isinstance(step.target, sx.Member) and (own := _variables_of(body, step.target)):
                hint = msg("what can change in play is {names}", names=one_of(quoted(own)))
            if isinstance(step.target, sx.Subscript) and not constants.map_named(
                body, step.target.owner
            ):
                hint = msg("a list changes whole, or with `+=` and `-=`; or declare `name[1..5]`")
            raise error(
                at.place,
                problem("not-assignable", "`{text}` cannot be changed", text=at.text),
                hint,
            )
        body.emit(ins.SetLocal(origin, target.expr.slot, _new_value(body, step, target)))
        return
    variable, family, address = target
    if variable < 0:
        hint = msg("use `move` or `deal` to change what is in it")
        raise error(at.place, problem("not-assignable", "`{text}` is a zone", text=at.text), hint)
    outer = body.roll_audience
    if family.seen_by != "everyone":
        body.roll_audience = _who_sees(body, family, address)
    cancels = step.op == "=" and (family.owner_type, family.name) in body.symbols.temporary
    with body.aside() as addressing:  # It follows any steps that the value has.
        address = address if step.op == "=" and not cancels else _reusable(body, address, at.place)
    try:
        value = _new_value(body, step, typed(ex.Load(variable, address, family.type)))
    finally:
        body.roll_audience = outer
    body.code += [
        *addressing,
        ins.Store(origin, variable, address, value, isinstance(value, ex.Const)),
    ]
    if cancels:
        terms = target._replace(address=address).terms
        temporary.cancel(
            body, temporary.parts(body, family.owner_type, family.name, terms), at.place
        )
    if family.is_amount:
        holdings.require_not_negative(body, variable, address, at)


def _assign_amount(body: Body, step: st.Assign, holding: holdings.Holding) -> None:
    outer = body.roll_audience
    if holding.family.seen_by != "everyone":
        body.roll_audience = _who_sees(body, holding.family, holding.first)
    try:
        if step.op == "*=":
            value = Typed(_new_value(body, step, holding.value), holding.type)
        else:
            value = amounts.read(body, step.value, holding.type)
    finally:
        body.roll_audience = outer
    numbers, op = (
        counts.worked_out(body, value, step.place),
        {"+=": "+", "-=": "take"}.get(step.op, "="),
    )
    holdings.change(body, holdings.settled(body, holding, step.place), op, numbers, step.place)


def _reusable(body: Body, expr: ex.Expr, place: Place) -> ex.Expr:
    """An address that `+=` can read and write, with its operands worked out once into locals.

    What is left in place still shows whose slot it is: a variable's value, or another seat's.
    """
    match expr:
        case ex.Const() | ex.Local():
            return expr
        case ex.Address():
            return replace(expr, terms=tuple(_reusable(body, term, place) for term in expr.terms))
        case ex.Load(address=ex.Const()):
            return expr
        case ex.Load():
            return replace(expr, address=_reusable(body, expr.address, place))
        case ex.Arithmetic(op="%") if expr.type == PLAYER:
            return replace(expr, left=body.store(typed(expr.left), place))
    return body.store(Typed(expr, expr.type.sure), place)


def _who_sees(body: Body, family: Family, address: ex.Expr) -> ex.Expr:
    if family.seen_by in ("owner", "others") and isinstance(address, ex.Address):
        for axis, term in zip(family.axes, address.terms, strict=True):
            if axis.type.base == "player" and family.seen_by == "owner":
                return ex.MakeList((term,))
            if axis.type.base == "player":
                seats, each = ex.Const(tuple(axis.values), PLAYER.listed), body.local(PLAYER)
                is_other = ex.Compare("!=", each, term)
                return ex.Fold("list", seats, each.slot, is_other, each, family.place)
    return ex.Const((), PLAYER.listed)


def _new_value(body: Body, step: st.Assign, old: Typed) -> ex.Expr:
    if step.op == "=":
        return body.expect(step.value, old.type)
    change = sx.Binary(step.at, step.target, step.op[0], step.value)
    return coerce(body, operators.arithmetic(body, change, old), old.type, step.value.at).expr


def say(body: Body, step: st.Say) -> None:
    """An announcement also shows the pieces that it names."""
    place = step.text.place
    audience = as_players(body, step.audience) if step.audience else None
    phrase = texts.phrase(body, step.text)
    arguments = list(phrase.arguments)
    for index, type_ in enumerate(phrase.types if step.is_announcement else ()):
        if type_.base != "piece":
            continue
        named = arguments[index] = body.fixed(Typed(arguments[index], type_), place)
        if audience is not None and not isinstance(audience, ex.Local):
            audience = body.fixed(Typed(audience, PLAYER.listed), place)
        pieces = named if type_.is_list else ex.MakeList((named,))
        if type_.optional:
            each = body.local(type_.item)
            pieces = ex.Fold("list", pieces, each.slot, is_present(each), narrowed(each), place)
        body.emit(ins.Show(body.action(place), pieces, audience, unnoticed=True))
    phrase = replace(phrase, arguments=tuple(arguments))
    body.emit(ins.Say(body.action(place), phrase, audience, step.is_announcement))
