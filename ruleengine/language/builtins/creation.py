"""Built-in steps that make, change and destroy pieces.

Each lowers to a function of its own, which inside `together` waits for the join.
"""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import reserve
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.lowering.coercion import (
    as_piece,
    coerce,
    is_listlike,
    is_present,
    mismatch,
    narrowed,
    one_or_many,
    row_of,
    sure,
)
from ruleengine.language.lowering.reserve import Creation, Wanted
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type
from ruleengine.syntax.expressions import Name, Span, Syntax


@built_in("create(id, zone, number?)", True)
def _create(body: Body, at: Span, id_: Syntax, where: Syntax, third: Syntax | None = None) -> Typed:
    """For a kind that is `per: player`, the third value may be the owner instead."""
    found = sure(body.value(where), where.at)
    if found.type.base != "zone" or found.type.is_list:
        hint = msg("write `{usage}`", usage="create(id, zone, number)")
        raise mismatch(body.context, where.at, found.type, msg("a zone"), hint)
    kind, place = _kind(body, at, found.type), at.place
    row = body.fixed(Typed(body.expect(id_, kind.row_type), kind.row_type), place)
    zone, extra = body.fixed(found, place), body.value(third) if third else None
    if third and extra and kind.owned and extra.type.base != "number":
        owner = coerce(body, extra, PLAYER, third.at).expr
        return _call(body, at, kind, reserve.create, Wanted(row, zone, owner))
    wanted = Wanted(row, zone, _holder(body, at, kind, zone))
    if third is None or extra is None:
        return _call(body, at, kind, reserve.create, wanted)
    times = ex.Range(ex.Const(1), coerce(body, extra, NUMBER, third.at).expr, place)
    made = body.store(literal((), kind.type.listed), place)
    with body.each(typed(times), body.slot(NUMBER), place):
        piece = _call(body, at, kind, reserve.create, wanted).expr
        with body.when(is_present(piece), place):
            more = ex.Concat(made, ex.MakeList((narrowed(piece),)), place)
            body.emit(ins.SetLocal(body.origin(place), made.slot, more))
    return typed(made)


@built_in("copy(piece, zone)", True)
def _copy(body: Body, at: Span, what: Syntax, where: Syntax) -> Typed:
    kind, piece = _one_piece(body, at, body.value(what), what.at)
    zone = body.expect(where, Type("zone", kind.index))
    row, owner = row_of(body.context, piece, kind.index), reserve.owner_of(body, kind, piece)
    return _call(body, at, kind, reserve.copy, Wanted(row, zone, owner), piece)


@built_in("transform(piece, id)", True)
def _transform(body: Body, at: Span, what: Syntax, id_: Syntax) -> Typed:
    """A name that held the old piece goes on to hold the new one."""
    found = body.value(what)
    kind, piece = _one_piece(body, at, found, what.at)
    row, zone = body.expect(id_, kind.row_type), ex.Where(piece, kind.index)
    wanted = Wanted(row, zone, reserve.owner_of(body, kind, piece))
    new = _call(body, at, kind, reserve.transform, wanted, piece)
    if isinstance(what, Name) and isinstance(found.expr, ex.Local) and found.type.base != "row":
        with body.when(is_present(new.expr), at.place):
            body.emit(ins.SetLocal(body.origin(at.place), found.expr.slot, narrowed(new.expr)))
    return new


@built_in("destroy(pieces)", True)
def _destroy(body: Body, at: Span, what: Syntax) -> None:
    found, place = body.value(what), at.place
    if found.type.base not in ("row", "piece", "zone", "target"):
        raise mismatch(body.context, what.at, found.type, msg("a piece"))
    kind = _kind(body, at, found.type)

    def build(inner: Body) -> None:
        piece = inner.parameters[0].expr
        if kind.reserve:
            reserve.destroy(inner, kind, piece)
        else:
            reserve.stand_in(inner, kind, ex.Where(piece, kind.index))

    def destroy(piece: ex.Expr) -> None:
        function = Generated("destroy", place, (), build=build)
        routine = body.context.instance(function, (kind.type,)).routine
        body.emit(ins.Invoke(body.action(place), routine, (piece,), waits_for_join=True))

    if not is_listlike(body.context, found.type):
        destroy(coerce(body, found, kind.type, what.at).expr)
        return
    pieces = coerce(body, one_or_many(body, found, what.at), kind.type.listed, what.at)
    each = body.local(kind.type)
    with body.each(Typed(ex.Pickup(pieces.expr, place), pieces.type), each.slot, place):
        destroy(each)


def _kind(body: Body, at: Span, type_: Type) -> TableSymbol:
    kind, context = body.symbols.tables[type_.table], body.context
    if not kind.is_kind:
        message = problem("unknown-kind", "`{name}` is not a kind of piece", name=kind.name)
        raise error(at.place, message, msg("declare it under `pieces`"))
    if context.is_settled and kind.reserve is None:
        message = problem(
            "not-in-the-rules",
            "the game's rules never create or destroy a `{kind}`",
            kind=kind.name,
        )
        raise error(at.place, message, msg("write `move` instead"))
    context.found.destroyed.add(kind.index)
    return kind


def _one_piece(body: Body, at: Span, found: Typed, written: Span) -> tuple[TableSymbol, ex.Expr]:
    found = sure(as_piece(body, found, written), written)
    if found.type.base != "piece" or found.type.is_list:
        several = is_listlike(body.context, found.type)
        hint = msg("for several, end the step with `for x in {text}`", text=written.text)
        raise mismatch(body.context, written, found.type, msg("a piece"), hint if several else None)
    return _kind(body, at, found.type), body.store(found, at.place)


def _holder(body: Body, at: Span, kind: TableSymbol, zone: ex.Expr) -> ex.Expr:
    """Whose a new piece is, if its step does not say."""
    if not kind.owned:
        return ex.Const(0, PLAYER)
    seats = (family.owner(z, "player") for family in body.program.zones for z in family.slots)
    array = body.program.array(tuple(NONE if seat is None else seat for seat in seats))
    message = problem(
        "no-owner",
        "this zone is no player's, so say whose `{kind}` it is, as in `create(id, zone, p)`",
        kind=kind.name,
    )
    return ex.Need(ex.Lookup(array, zone, PLAYER.maybe), message, at.place)


def _call(
    body: Body,
    at: Span,
    kind: TableSymbol,
    lower: Callable[..., ex.Expr],
    wanted: Wanted,
    *pieces: ex.Expr,
) -> Typed:
    """The new piece, or `none` if it has to wait for a join."""

    def build(inner: Body) -> None:
        row, zone, owner, *rest = (parameter.expr for parameter in inner.parameters)
        inner.returns = kind.type.maybe
        if kind.reserve:
            piece = lower(inner, kind, Wanted(row, zone, owner), *rest)
        else:
            piece = reserve.stand_in(inner, kind, zone)
        inner.emit(ins.Return(inner.origin(inner.place), piece))

    function = Creation(lower.__name__, at.place, (), build=build, table=kind.index)
    types = (kind.row_type, Type("zone", kind.index), PLAYER, *[kind.type] * len(pieces))
    routine = body.context.instance(function, types).routine
    result = body.store(literal(NONE, kind.type.maybe), at.place)
    origin = body.action(at.place)
    body.emit(ins.Invoke(origin, routine, (*wanted, *pieces), result.slot, waits_for_join=True))
    return typed(result)
