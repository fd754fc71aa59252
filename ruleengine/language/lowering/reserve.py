"""Takes pieces from the reserve and puts them back. `declarations/reserve` lays it out.

Everyone knows what lies in the open reserve, and sees what leaves it. So a piece whose id is a
secret comes from a second, shuffled reserve, and one that is destroyed unseen is never used again.
"""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.i18n import problem
from ruleengine.language.lowering import triggers
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.lowering.coercion import is_present, narrowed, row_of
from ruleengine.language.symbols.entries import Reserve, TableSymbol, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.values import BOOL, PLAYER, Type

_MOST_NAMED_ROWS = 40
"""With more rows to create than this, the fault of an empty reserve does not say which it was."""


@dataclass(eq=False, kw_only=True)
class Creation(Generated):
    """One step that creates a piece. Its arguments are a `Wanted`, and then any other piece."""

    table: int


class Wanted(NamedTuple):
    row: ex.Expr
    zone: ex.Expr
    owner: ex.Expr
    """Any player, for a kind that has no owner."""


def in_play(body: Body, kind: TableSymbol, place: Place) -> Typed:
    """The kind's pieces, without those that have not been created, or have been destroyed."""
    assert kind.reserve is not None
    every = range(kind.pieces.start, kind.reserve.patterns.start)
    piece, pieces = body.local(kind.type), ex.Const(tuple(every), kind.type.listed)
    return typed(ex.Fold("list", pieces, piece.slot, _exists(kind, piece), piece, place))


def _exists(kind: TableSymbol, piece: ex.Expr) -> ex.Expr:
    assert kind.reserve is not None and kind.reserve.open_zone is not None
    return ex.Compare("<", ex.Where(piece, kind.index), ex.Const(kind.reserve.open_zone.value))


def _is_open(body: Body, zone: ex.Expr) -> ex.Expr:
    seen = tuple(f.seen_by == "everyone" for f in body.program.zones for _ in f.slots)
    return ex.Lookup(body.program.array(seen), zone, BOOL)


def owner_of(body: Body, kind: TableSymbol, piece: ex.Expr) -> ex.Expr:
    if not kind.owned:
        return ex.Const(0, PLAYER)
    seats = tuple(seat for seat in range(body.context.players) for _ in kind.ids)
    return ex.Lookup(body.program.array(seats), ex.Face(piece, kind.index), PLAYER)


def create(body: Body, kind: TableSymbol, wanted: Wanted) -> ex.Expr:
    piece = _fresh(body, kind, wanted)
    triggers.move(body, ins.Move(body.origin(body.place), piece, wanted.zone), kind.type)
    return piece


def copy(body: Body, kind: TableSymbol, wanted: Wanted, original: ex.Expr) -> ex.Expr:
    """Whoever holds the original in a hand knows what the copy is."""
    source, origin = ex.Where(original, kind.index), body.origin(body.place)
    piece = _take(body, kind, wanted, _is_open(body, source))
    _copy_variables(body, kind, original, piece, is_obvious=False)
    if body.place in body.context.needs.secret_creations:
        holders = tuple(
            (family.owner(zone, "player") or 0,) if family.seen_by == "owner" else ()
            for family in body.program.zones
            for zone in family.slots
        )
        audience = ex.Lookup(body.program.array(holders), source, PLAYER.listed)
        body.emit(ins.Show(origin, ex.MakeList((piece,)), audience, unnoticed=True))
    triggers.move(body, ins.Move(origin, piece, wanted.zone), kind.type)
    return piece


def transform(body: Body, kind: TableSymbol, wanted: Wanted, old: ex.Expr) -> ex.Expr:
    """Nothing moves, as far as triggers go. The story knows it by the old piece going under."""
    place, origin = body.place, body.origin(body.place)
    with body.when(ex.Not(_exists(kind, old)), place):
        body.emit(ins.Return(origin, old))
    piece = _fresh(body, kind, wanted)
    position = ex.Position(old, ex.Contents(wanted.zone, kind.index))
    body.emit(ins.Move(origin, piece, wanted.zone, position=position, knowers=ins.ALL_KNOW))
    body.emit(ins.Move(origin, old, _way_out(body, kind, old), bottom=True))
    for family in body.program.zones:
        with ExitStack() as loops:
            if ends := _slots_of(body, loops, family, kind, old, piece):
                rider = body.local(Type("piece", family.type.table))
                with body.each(typed(ex.Contents(ends[0], family.type.table)), rider.slot, place):
                    body.emit(ins.Move(origin, rider, ends[1], with_the_rest=True))
    return piece


def destroy(body: Body, kind: TableSymbol, piece: ex.Expr) -> None:
    place, origin = body.place, body.origin(body.place)
    with body.when(_exists(kind, piece), place):
        for family in body.program.zones:
            with ExitStack() as loops:
                if ends := _slots_of(body, loops, family, kind, piece, piece):
                    riders = ex.Length(ex.Contents(ends[0], family.type.table, ordered=False))
                    message = problem(
                        "destroyed-host",
                        "this `{kind}` cannot be destroyed until its `{zone}` has been emptied",
                        kind=kind.name,
                        zone=family.name,
                    )
                    body.emit(ins.Assert(origin, ex.Compare("==", riders, ex.Const(0)), message))
        triggers.move(body, ins.Move(origin, piece, _way_out(body, kind, piece)), kind.type)


def _way_out(body: Body, kind: TableSymbol, piece: ex.Expr) -> ex.Expr:
    reserve = kind.reserve
    assert reserve is not None and reserve.open_zone is not None
    if reserve.void_zone is None:
        return reserve.open_zone
    is_seen = _is_open(body, ex.Where(piece, kind.index))
    return ex.Either(is_seen, reserve.open_zone, reserve.void_zone)


def _fresh(body: Body, kind: TableSymbol, wanted: Wanted) -> ex.Expr:
    """A spare may have been in play before, so it gets the variables of its face's pattern."""
    assert kind.reserve is not None
    piece = _take(body, kind, wanted, ex.FALSE)
    patterns = {body.program.faces[each]: each for each in kind.reserve.patterns}
    faces = range(kind.face_count(body.context.players))
    array = body.program.array(tuple(patterns.get(face, kind.pieces.start) for face in faces))
    pattern = ex.Lookup(array, ex.Face(piece, kind.index), kind.type)
    _copy_variables(body, kind, pattern, piece, is_obvious=True)
    return piece


def _take(body: Body, kind: TableSymbol, wanted: Wanted, is_known: ex.Expr) -> ex.Expr:
    """The spare that has waited longest. `is_known` says that all can tell what is wanted."""
    reserve, place, each = kind.reserve, body.place, body.local(kind.type)
    assert reserve is not None and reserve.open_zone is not None
    zone: ex.Expr = reserve.open_zone
    if place in body.context.needs.secret_creations and reserve.secret_zone is not None:
        is_open = ex.Logic("or", is_known, _is_open(body, wanted.zone))
        zone = ex.Either(is_open, zone, reserve.secret_zone)
    fits: ex.Expr = ex.Compare("==", row_of(body.context, each, kind.index), wanted.row)
    if kind.owned:
        fits = ex.Logic("and", fits, ex.Compare("==", owner_of(body, kind, each), wanted.owner))
    first = ex.Fold("first", ex.Contents(zone, kind.index), each.slot, fits, each, place)
    piece = body.store(typed(first), place)
    with body.when(ex.Not(is_present(piece)), place):
        _run_out(body, kind, reserve, wanted.row)
    return narrowed(piece)


def _run_out(body: Body, kind: TableSymbol, reserve: Reserve, row: ex.Expr) -> None:
    origin = body.origin(body.place)
    for number, size in reserve.sizes.items() if len(reserve.sizes) <= _MOST_NAMED_ROWS else ():
        message = problem(
            "reserve-empty",
            "cannot create another `{name}`: the limit is {limit}. `destroy` those that have "
            "left play, or write `reserve: {{{name}: {more}}}` under `{kind}`",
            name=kind.ids[number],
            limit=size,
            more=2 * size,
            kind=kind.name,
        )
        is_other = ex.Compare("!=", row, ex.Const(number, kind.row_type))
        body.emit(ins.Assert(origin, is_other, message))
    message = problem(
        "reserve-empty",
        "cannot create another of this `{kind}`: none is left in its `reserve`",
        kind=kind.name,
    )
    body.emit(ins.Assert(origin, ex.FALSE, message))


def _copy_variables(
    body: Body, kind: TableSymbol, source: ex.Expr, piece: ex.Expr, is_obvious: bool
) -> None:
    def build(inner: Body) -> None:
        pair = [parameter.expr for parameter in inner.parameters]
        for index, family in enumerate(inner.program.variables):
            with ExitStack() as loops:
                if ends := _slots_of(inner, loops, family, kind, *pair):
                    value = ex.Load(index, ends[0], family.type)
                    origin = inner.origin(family.place)
                    inner.emit(ins.Store(origin, index, ends[1], value, is_obvious))

    function = body.context.generated(
        ("copy variables", kind.index, is_obvious),
        lambda: Generated("copy variables", kind.place, (), build=build),
    )
    body.call(function, [Typed(source, kind.type), Typed(piece, kind.type)], body.place, False)


def _slots_of(
    body: Body, loops: ExitStack, family: Family, kind: TableSymbol, *pieces: ex.Expr
) -> list[ex.Expr]:
    """For a family that rides on this kind: opens loops over its other axes, and gives the address
    for each of the pieces. For any other it gives nothing."""
    types = [axis.type for axis in family.axes]
    if kind.type not in types:
        return []
    own, terms = types.index(kind.type), list[ex.Expr]()
    for axis in (*family.axes[:own], *family.axes[own + 1 :]):
        terms.append(term := body.local(axis.type))
        every = literal(tuple(axis.values), axis.type.listed)
        loops.enter_context(body.each(every, term.slot, body.place))
    of_zone = (family.type,) if family in body.program.zones else ()
    return [family.address([*terms[:own], piece, *terms[own:]], *of_zone) for piece in pieces]


def stand_in(body: Body, kind: TableSymbol, zone: ex.Expr) -> ex.Expr:
    """What a step lowers to while the reserve is still to be laid out. It is never run."""
    piece = ex.Const(kind.pieces.start, kind.type)
    triggers.move(body, ins.Move(body.origin(body.place), piece, zone), kind.type)
    return piece
