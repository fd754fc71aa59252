"""`move(pieces, zone, position)`: putting pieces between others."""

from __future__ import annotations

from ruleengine.diagnostics import Place
from ruleengine.i18n import problem
from ruleengine.language.lowering import triggers
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import coerce, is_listlike
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NONE, NUMBER, Type
from ruleengine.syntax.expressions import Span, Syntax


def insert(body: Body, at: Span, what: Syntax, found: Typed, zone: Typed, where: Syntax) -> None:
    """The pieces of a list go in one after another, from the position upwards."""
    type_, place = Type("piece", zone.type.table), at.place
    is_list = is_listlike(body.context, found.type)
    moved = coerce(body, found, type_.listed if is_list else type_, what.at)
    pieces = body.store(
        Typed(ex.Pickup(moved.expr, place), moved.type) if is_list else moved, place
    )
    target = body.fixed(zone, place)
    position = body.store(Typed(body.expect(where, NUMBER), NUMBER), place)
    _require_room(body, position, Typed(target, zone.type), where.at)

    def one(piece: ex.Expr) -> None:
        step = ins.Move(body.action(place), piece, target, position=position, knowers=ins.ALL_KNOW)
        triggers.move(body, step, type_)

    if not is_list:
        one(pieces)
        return
    slot = body.slot(type_)
    with body.each(Typed(pieces, type_.listed), slot, place):
        one(body.read(slot))
        body.emit(ins.SetLocal(body.origin(place), position.slot, _plus_one(position, place)))


def _require_room(body: Body, position: ex.Local, zone: Typed, at: Span) -> None:
    top = _plus_one(ex.Length(ex.Contents(zone.expr, zone.type.table, ordered=False)), at.place)
    fits = ex.Logic("and", ex.Compare(">=", position, ex.Const(1)), ex.Compare("<=", position, top))
    message = problem(
        "no-such-position",
        "`{text}` is not a position in this zone: 1 is the bottom, "
        "and one more than its number of pieces is the top",
        text=at.text,
    )
    checked = ex.Need(ex.Either(fits, position, ex.Const(NONE, NUMBER.maybe)), message, at.place)
    body.emit(ins.SetLocal(body.origin(at.place), position.slot, checked))


def _plus_one(number: ex.Expr, place: Place) -> ex.Expr:
    return ex.Arithmetic("+", number, ex.Const(1), place)
