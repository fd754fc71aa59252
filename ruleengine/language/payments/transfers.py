"""Moves an amount between variables that hold one, or between zones whose pieces are the goods."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import amounts, counts, holdings, triggers
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import coerce, mismatch, sure
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.syntax import expressions as sx


def is_zone(value: Typed) -> bool:
    return value.type.base == "zone" and not value.type.is_list


def transfer(
    body: Body, amount: Typed, origin: sx.Syntax, to: sx.Syntax | None, at: sx.Span
) -> None:
    """It is a fault if `origin` has too little. With no `to`, the amount leaves the game."""
    source, place = body.value(origin), at.place
    moved = counts.worked_out(body, amount, place)
    wanted = Typed(counts.made(moved, amount.type), amount.type)
    if is_zone(source):
        source = Typed(body.fixed(sure(source, origin.at), place), source.type.sure)
    message = problem("not-enough", "`{text}` does not have enough", text=origin.at.text)
    held = amounts.of(body, source, origin.at, amount.type)
    body.emit(ins.Assert(body.origin(place), counts.covers(body, held, wanted), message))
    if not is_zone(source):
        ends = [_holding(body, end, amount.type) for end in (origin, to) if end is not None]
        for holding, op in zip(ends, "-+", strict=False):
            holdings.change(body, holding, op, moved, place)
    elif to is None:
        raise error(
            origin.at.place,
            problem(
                "missing-destination", "say where the pieces of `{text}` go", text=origin.at.text
            ),
            msg("add `to`, with a zone"),
        )
    else:
        target = body.fixed(coerce(body, body.value(to), source.type, to.at), place)
        _move_pieces(body, wanted, source, target, at)


def _holding(body: Body, node: sx.Syntax, type_: Type) -> holdings.Holding:
    found = body.value(node)
    holding = holdings.behind(body, found)
    if holding is None:
        hint = msg(
            "name one under `state`, as in `player.purse: amount of {name}`",
            name=body.symbols.tables[type_.counts].name,
        )
        raise mismatch(
            body.context, node.at, found.type, msg("a variable that holds an amount"), hint
        )
    if holding.type != type_:
        raise mismatch(body.context, node.at, found.type, type_)
    return holdings.settled(body, holding, node.at.place)


def _move_pieces(body: Body, amount: Typed, zone: Typed, target: ex.Expr, at: sx.Span) -> None:
    """Word by word, and of each word the pieces that came into the zone first."""
    place, type_ = at.place, Type("piece", zone.type.table)
    piece, word = body.local(type_), body.local(Type("row", amount.type.counts))
    amount = Typed(body.fixed(amount, place), amount.type)
    is_right = ex.Compare("==", counts.word_of(body, typed(piece), amount.type, at), word)
    with body.each(counts.present(body, amount, place), word.slot, place):
        times = ex.Range(ex.ONE, counts.count_of(body, amount, word, place), place)
        with body.each(Typed(times, NUMBER.listed), body.slot(NUMBER), place):
            pieces = ex.Contents(zone.expr, type_.table)
            first = ex.Fold("first", pieces, piece.slot, is_right, piece, place)
            message = problem("not-enough", "`{text}` does not have enough", text=at.text)
            move = ins.Move(body.action(place), ex.Need(first, message, place), target)
            triggers.move(body, move, type_)
