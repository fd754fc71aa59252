"""Built-in functions that move pieces, roll dice, show secrets or ask."""

from __future__ import annotations

from ruleengine.diagnostics import Place, error
from ruleengine.language import endings, expressions, names, questions, texts, triggers
from ruleengine.language.body import Body
from ruleengine.language.calls import built_in
from ruleengine.language.catalog import Typed
from ruleengine.language.coercion import (
    as_list,
    as_piece,
    coerce,
    is_listlike,
    mismatch,
    one_or_many,
    sure,
    truth,
)
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type
from ruleengine.syntax.expressions import Span, Syntax


def _zone(body: Body, node: Syntax) -> Typed:
    found = sure(expressions.value(body, node), node.at)
    if found.type.base != "zone" or found.type.is_list:
        raise mismatch(body.catalog, node.at, found.type, "a zone")
    return found


def _fixed(body: Body, zone: Typed, place: Place) -> ex.Expr:
    """The zone that this names now, whatever the moves that follow may change."""
    return zone.expr if isinstance(zone.expr, ex.Const) else body.store(zone, place)


def _move(body: Body, at: Span, what: Syntax, where: Syntax, bottom: bool) -> None:
    found, zone = expressions.value(body, what), _zone(body, where)
    type_, place = Type("piece", zone.type.table), at.place
    if not is_listlike(body.catalog, found.type):
        piece = coerce(body, found, type_, what.at)
        triggers.move(
            body, ins.Move(body.origin(place, "action"), piece.expr, zone.expr, bottom), type_
        )
        return
    pieces = Typed(ex.Pickup(coerce(body, found, type_.listed, what.at).expr, place), type_.listed)
    target, slot = _fixed(body, zone, place), body.slot(type_)
    with body.each(pieces, slot, place):
        whole = found.type.base == "zone"
        triggers.move(
            body,
            ins.Move(body.origin(place, "action"), body.read(slot), target, bottom, whole),
            type_,
        )


built_in("move(pieces, zone)", True)(lambda body, at, a, b: _move(body, at, a, b, False))
built_in("move_under(pieces, zone)", True)(lambda body, at, a, b: _move(body, at, a, b, True))


@built_in("deal(from, to, number?)", True)
def _deal(body: Body, at: Span, origin: Syntax, to: Syntax, number: Syntax | None = None) -> None:
    source, place = _zone(body, origin), at.place
    target = Typed(expressions.expect(body, to, source.type), source.type)
    type_ = Type("piece", source.type.table)

    def one(zone: ex.Expr, destination: ex.Expr) -> None:
        message = f"cannot deal from `{origin.at.text}`: it is empty"
        top = ex.Need(ex.Top(zone, type_.table), message, origin.at.place)
        triggers.move(body, ins.Move(body.origin(place, "action"), top, destination), type_)

    if number is None:
        one(source.expr, target.expr)
        return
    times = ex.Range(ex.Const(1), expressions.expect(body, number, NUMBER), place)
    ends = [_fixed(body, end, place) for end in (source, target)]
    with body.each(Typed(times, NUMBER.listed), body.slot(NUMBER), place):
        one(*ends)


@built_in("deal_up_to(from, to, number, refill?)", True)
def _deal_up_to(
    body: Body, at: Span, origin: Syntax, to: Syntax, number: Syntax, refill: Syntax | None = None
) -> None:
    """Stops when nothing is left. Only when a piece is needed is `refill` shuffled in."""
    found, place = _zone(body, origin), at.place
    type_ = Type("piece", found.type.table)

    def fixed(zone: Syntax) -> ex.Expr:
        return _fixed(body, Typed(expressions.expect(body, zone, found.type), found.type), place)

    source, target = _fixed(body, found, place), fixed(to)
    times = ex.Range(ex.Const(1), expressions.expect(body, number, NUMBER), place)
    spare = fixed(refill) if refill else None
    has_any = truth(body, Typed(source, found.type), at)
    with body.each(Typed(times, NUMBER.listed), body.slot(NUMBER), place) as loop:
        if spare is not None:
            can_refill = truth(body, Typed(spare, found.type), at)
            with body.when(ex.Logic("and", ex.Not(has_any), can_refill), place):
                slot = body.slot(type_)
                with body.each(as_list(body, Typed(spare, found.type), at), slot, place):
                    triggers.move(
                        body,
                        ins.Move(
                            body.origin(place, "action"), body.read(slot), source, False, True
                        ),
                        type_,
                    )
                body.emit(ins.Shuffle(body.origin(place, "action"), source))
        body.emit(ins.JumpUnless(body.origin(place), has_any, loop.done))
        triggers.move(
            body, ins.Move(body.origin(place, "action"), ex.Top(source, type_.table), target), type_
        )


@built_in("shuffle(zone)", True)
def _shuffle(body: Body, at: Span, zone: Syntax) -> None:
    body.emit(ins.Shuffle(body.origin(at.place, "action"), _zone(body, zone).expr))


def _show(body: Body, at: Span, what: Syntax, audience: ex.Expr | None) -> None:
    found = names.resolve(body, what)
    if not isinstance(found, Typed):
        variable, family, address = found
        if variable >= 0 and family.seen_by != "everyone":
            body.emit(ins.Disclose(body.origin(at.place, "action"), variable, address, audience))
            return
        found = Typed(
            address if variable < 0 else ex.Load(variable, address, family.type), family.type
        )
    pieces = one_or_many(body, as_piece(body, found, what.at), what.at)
    if pieces.type.base != "piece":
        message = f"`{what.at.text}` is not a piece, a zone or a secret variable"
        raise error(what.at.place, message, "to tell a value, use an `announce` step")
    body.emit(ins.Show(body.origin(at.place, "action"), pieces.expr, audience))


@built_in("reveal(secret)", True)
def _reveal(body: Body, at: Span, what: Syntax) -> None:
    _show(body, at, what, None)


@built_in("look(player, secret)", True)
def _look(body: Body, at: Span, who: Syntax, what: Syntax) -> None:
    _show(body, at, what, names.players(body, who))


@built_in("roll(sides)", True)
def _roll(body: Body, at: Span, sides: Syntax) -> Typed:
    found = expressions.value(body, sides)
    if is_listlike(body.catalog, found.type):
        found = as_list(body, found, sides.at)
        found = coerce(body, found, found.type.sure, sides.at)
    else:
        highest = coerce(body, found, NUMBER, sides.at).expr
        found = Typed(ex.Range(ex.Const(1), highest, at.place), NUMBER.listed)
    if found.type.base in ("text", "unknown"):
        raise mismatch(body.catalog, sides.at, found.type, "a number, or a list of outcomes")
    dice = body.catalog.dice
    die, slot = dice.setdefault(body.name, len(dice)), body.slot(found.type.item)
    body.emit(
        ins.Roll(
            body.origin(at.place, "action"),
            slot,
            found.expr,
            found.type.item,
            die,
            body.roll_audience,
        )
    )
    return Typed(body.read(slot), found.type.item)


def _inline_question(
    body: Body, at: Span, who: ex.Expr, branches: list[ins.Branch], prompt: Syntax | None
) -> None:
    phrase = texts.quoted_phrase(body, prompt) if prompt else None
    name = questions.question_id(body, at.place, branches)
    body.emit(ins.Ask(body.origin(at.place, "action"), name, who, tuple(branches), phrase))


def _unnamed_field(body: Body, source: Typed, at: Span) -> ins.Field:
    name = body.catalog.tables[source.type.table].name if source.type.table >= 0 else ""
    with body.scope():
        return questions.field(body, name or source.type.base, source, at)


def _choose(usage: str, optional: bool) -> None:
    @built_in(usage, True)
    def lower(
        body: Body, at: Span, who: Syntax, items: Syntax, prompt: Syntax | None = None
    ) -> Typed:
        player, place = expressions.expect(body, who, PLAYER), at.place
        source = expressions.items(body, items)
        field = _unnamed_field(body, source, items.at)
        branches = [ins.Branch(body.origin(place, "action"), "", body.label(), fields=(field,))]
        if optional:
            branches.append(ins.Branch(body.origin(place, "action"), "pass", body.label()))
            body.locals[field.slot] = field.type.maybe
        _inline_question(body, at, player, branches, prompt)
        if optional:
            body.code += [
                branches[1].target,
                ins.SetLocal(body.origin(place), field.slot, ex.Const(NONE)),
            ]
        body.mark(branches[0].target)
        return Typed(body.read(field.slot), body.locals[field.slot])


_choose("choose(player, items, prompt?)", False)
_choose("may_choose(player, items, prompt?)", True)


@built_in("choose_some(player, items, fewest, most, prompt?)", True)
def _choose_some(
    body: Body,
    at: Span,
    who: Syntax,
    items: Syntax,
    fewest: Syntax,
    most: Syntax,
    prompt: Syntax | None = None,
) -> Typed:
    """Asks for one item at a time. With too few items to reach `fewest`, all are chosen."""
    place = at.place
    player = body.store(Typed(expressions.expect(body, who, PLAYER), PLAYER), place)
    source = expressions.items(body, items)
    source = coerce(body, source, source.type.sure, items.at)
    left, chosen = body.store(source, place), body.store(Typed(ex.Const(()), source.type), place)
    low, high = (
        body.store(Typed(expressions.expect(body, bound, NUMBER), NUMBER), place)
        for bound in (fewest, most)
    )
    field = _unnamed_field(body, Typed(left, source.type), items.at)
    again, done, picked = body.label(), body.label(), body.read(field.slot)
    pick = ins.Branch(body.origin(place, "action"), "", body.label(), fields=(field,))
    stop = ins.Branch(
        body.origin(place, "action"), "done", done, ex.Compare(">=", ex.Length(chosen), low)
    )
    has_room = ex.Compare("<", ex.Length(chosen), high)
    has_more = ex.Compare(">", ex.Length(left), ex.Const(0))
    body.code += [
        again,
        ins.JumpUnless(body.origin(place), ex.Logic("and", has_room, has_more), done),
    ]
    _inline_question(body, at, player, [pick, stop], prompt)
    index = body.local(NUMBER)
    positions = ex.Range(ex.Const(1), ex.Length(left), place)
    is_other = ex.Compare("!=", index, ex.Position(picked, left))
    rest = ex.Fold("list", positions, index.slot, is_other, ex.Item(left, index), place)
    body.code += [
        pick.target,
        ins.SetLocal(
            body.origin(place), chosen.slot, ex.Concat(chosen, ex.MakeList((picked,)), place)
        ),
        ins.SetLocal(body.origin(place), left.slot, rest),
        ins.Jump(body.origin(place), again),
        done,
    ]
    return Typed(chosen, source.type)


@built_in("agrees(player, prompt?)", True)
def _agrees(body: Body, at: Span, who: Syntax, prompt: Syntax | None = None) -> Typed:
    player, place = expressions.expect(body, who, PLAYER), at.place
    answer = body.store(Typed(ex.TRUE, BOOL), place)
    yes, no = (
        ins.Branch(body.origin(place, "action"), "yes", body.label()),
        ins.Branch(body.origin(place, "action"), "no", body.label()),
    )
    _inline_question(body, at, player, [yes, no], prompt)
    body.code += [no.target, ins.SetLocal(body.origin(place), answer.slot, ex.FALSE), yes.target]
    return Typed(answer, BOOL)


@built_in("say(text)", True)
def _say(body: Body, at: Span, text: Syntax) -> None:
    body.emit(ins.Say(body.origin(at.place, "action"), texts.quoted_phrase(body, text)))


@built_in("win(players)", True)
def _win(body: Body, at: Span, who: Syntax) -> None:
    endings.win(body, names.players(body, who), at.place)
