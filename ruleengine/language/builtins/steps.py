"""Built-in steps that move pieces, roll dice, show secrets or end the game."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import (
    board_hints,
    endings,
    holdings,
    insertion,
    names,
    texts,
    triggers,
)
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import (
    as_list,
    as_piece,
    as_players,
    coerce,
    is_listlike,
    mismatch,
    one_or_many,
    sure,
    truth,
)
from ruleengine.language.lowering.facts import fact_of
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.syntax.expressions import Span, Syntax


def _zone(body: Body, node: Syntax) -> Typed:
    found = sure(body.value(node), node.at)
    if found.type.base != "zone" or found.type.is_list:
        hint = board_hints.for_zone(body.context, node.at.text, found.type)
        if found.type.is_amount:
            hint = msg("to move an amount, write `transfer(amount, from, to)`")
        raise mismatch(body.context, node.at, found.type, msg("a zone"), hint)
    return found


def _move(body: Body, at: Span, what: Syntax, where: Syntax, bottom: bool) -> None:
    found, zone = body.value(what), _zone(body, where)
    type_, place = Type("piece", zone.type.table), at.place
    if not is_listlike(body.context, found.type):
        piece = coerce(body, found, type_, what.at)
        triggers.move(body, ins.Move(body.action(place), piece.expr, zone.expr, bottom), type_)
        return
    pieces = Typed(ex.Pickup(coerce(body, found, type_.listed, what.at).expr, place), type_.listed)
    target, slot = body.fixed(zone, place), body.slot(type_)
    with body.each(pieces, slot, place):
        whole = found.type.base == "zone"
        triggers.move(
            body, ins.Move(body.action(place), body.read(slot), target, bottom, whole), type_
        )


@built_in("move(pieces, zone, position?)", True)
def _move_to(
    body: Body, at: Span, what: Syntax, where: Syntax, position: Syntax | None = None
) -> None:
    if position is None:
        _move(body, at, what, where, False)
    else:
        insertion.insert(body, at, what, body.value(what), _zone(body, where), position)


built_in("move_under(pieces, zone)", True)(lambda body, at, a, b: _move(body, at, a, b, True))


@built_in("deal(from, to, number?)", True)
def _deal(body: Body, at: Span, origin: Syntax, to: Syntax, number: Syntax | None = None) -> None:
    source, place = _zone(body, origin), at.place
    target = Typed(body.expect(to, source.type), source.type)
    type_ = Type("piece", source.type.table)

    def one(zone: ex.Expr, destination: ex.Expr) -> None:
        message = problem(
            "deal-from-empty-zone", "cannot deal from `{text}`: it is empty", text=origin.at.text
        )
        top = ex.Need(ex.Top(zone, type_.table), message, origin.at.place)
        triggers.move(body, ins.Move(body.action(place), top, destination), type_)

    if number is None:
        one(source.expr, target.expr)
        return
    times = ex.Range(ex.Const(1), body.expect(number, NUMBER), place)
    ends = [body.fixed(end, place) for end in (source, target)]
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
        return body.fixed(Typed(body.expect(zone, found.type), found.type), place)

    source, target = body.fixed(found, place), fixed(to)
    times = ex.Range(ex.Const(1), body.expect(number, NUMBER), place)
    spare = fixed(refill) if refill else None
    has_any = truth(body, Typed(source, found.type), at)
    with body.each(Typed(times, NUMBER.listed), body.slot(NUMBER), place) as loop:
        if spare is not None:
            can_refill = truth(body, Typed(spare, found.type), at)
            with body.when(ex.Logic("and", ex.Not(has_any), can_refill), place):
                slot = body.slot(type_)
                with body.each(as_list(body, Typed(spare, found.type), at), slot, place):
                    refilling = ins.Move(body.action(place), body.read(slot), source, False, True)
                    triggers.move(body, refilling, type_)
                body.emit(ins.Shuffle(body.action(place), source))
        body.emit(ins.JumpUnless(body.origin(place), has_any, loop.done))
        triggers.move(
            body, ins.Move(body.action(place), ex.Top(source, type_.table), target), type_
        )


@built_in("shuffle(zone)", True)
def _shuffle(body: Body, at: Span, zone: Syntax) -> None:
    body.emit(ins.Shuffle(body.action(at.place), _zone(body, zone).expr))


def _show(body: Body, at: Span, what: Syntax, audience: ex.Expr | None) -> None:
    found = names.resolve(body, what)
    holding = holdings.behind(body, found) if isinstance(found, Typed) else None
    if holding and holding.family.seen_by != "everyone":
        for slot in holding.addresses:
            body.emit(ins.Disclose(body.action(at.place), holding.variable, slot, audience))
        return
    if not isinstance(found, Typed):
        variable, family, address = found
        if variable >= 0 and family.seen_by != "everyone":
            body.emit(ins.Disclose(body.action(at.place), variable, address, audience))
            return
        found = names.value_of(found)
    shown = as_piece(body, found, what.at)
    if shown.type.base not in ("piece", "zone") and (fact := fact_of(body, found, what.at)):
        origin = body.action(at.place)
        body.emit(ins.Narrow(origin, fact.pieces, fact.values, audience, by_place=fact.by_place))
        return
    pieces = one_or_many(body, shown, what.at)
    if pieces.type.base != "piece":
        message = problem(
            "not-a-secret",
            "`{text}` is not a piece, a zone or a secret variable",
            text=what.at.text,
        )
        raise error(what.at.place, message, msg("to tell a value, use an `announce` step"))
    body.emit(ins.Show(body.action(at.place), pieces.expr, audience))


@built_in("reveal(secret)", True)
def _reveal(body: Body, at: Span, what: Syntax) -> None:
    _show(body, at, what, None)


@built_in("look(player, secret)", True)
def _look(body: Body, at: Span, who: Syntax, what: Syntax) -> None:
    _show(body, at, what, as_players(body, who))


@built_in("roll(sides)", True)
def _roll(body: Body, at: Span, sides: Syntax) -> Typed:
    found = body.value(sides)
    if is_listlike(body.context, found.type):
        found = as_list(body, found, sides.at)
        found = coerce(body, found, found.type.sure, sides.at)
    else:
        highest = coerce(body, found, NUMBER, sides.at).expr
        found = Typed(ex.Range(ex.Const(1), highest, at.place), NUMBER.listed)
    if found.type.base in ("text", "key", "unknown"):
        raise mismatch(body.context, sides.at, found.type, msg("a number, or a list of outcomes"))
    dice = body.program.dice
    die, slot = dice.setdefault(body.name, len(dice)), body.slot(found.type.item)
    body.emit(
        ins.Roll(body.action(at.place), slot, found.expr, found.type.item, die, body.roll_audience)
    )
    return Typed(body.read(slot), found.type.item)


@built_in("say(text)", True)
def _say(body: Body, at: Span, text: Syntax) -> None:
    body.emit(ins.Say(body.action(at.place), texts.quoted_phrase(body, text)))


@built_in("win(players)", True)
def _win(body: Body, at: Span, who: Syntax) -> None:
    endings.win(body, as_players(body, who), at.place)
