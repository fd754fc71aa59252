"""Built-in functions of pieces, players, cells and endings. They only read the game."""

from __future__ import annotations

from itertools import product

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, one_of, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import endings, grids, operators, target_values
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import as_piece, is_listlike, mismatch, sure
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type
from ruleengine.syntax.expressions import Name, Span, Syntax


@built_in("position(item, items?)")
def _position(body: Body, at: Span, item: Syntax, items: Syntax | None = None) -> Typed:
    if items is not None:
        return Typed(operators.position(body, item, items, ordered=True), NUMBER)
    found = sure(body.value(item), item.at)
    if found.type.base in ("row", "player") and not found.type.is_list:
        return Typed(ex.Arithmetic("+", found.expr, ex.Const(1), at.place), NUMBER)
    piece, table = _piece(body, found, item.at)

    def in_its_zone(known: Typed) -> ex.Expr:
        return ex.Position(known.expr, ex.Contents(ex.Where(known.expr, table), table))

    return Typed(body.once(Typed(piece, Type("piece", table)), in_its_zone), NUMBER)


def _piece(body: Body, found: Typed, at: Span) -> tuple[ex.Expr, int]:
    found = sure(as_piece(body, found, at), at)
    if found.type.base != "piece" or found.type.is_list:
        raise mismatch(body.context, at, found.type, msg("a piece"))
    return found.expr, found.type.table


@built_in("zone(piece)")
def _zone(body: Body, at: Span, item: Syntax) -> Typed:
    piece, table = _piece(body, body.value(item), item.at)
    return Typed(ex.Where(piece, table), Type("zone", table))


@built_in("holder(piece)")
def _holder(body: Body, at: Span, item: Syntax) -> Typed:
    found = body.value(item)
    if found.type.base == "target" and not found.type.is_list:

        def either(known: Typed) -> ex.Expr:
            piece = _holder(body, at, Lowered(item.at, item, target_values.piece_in(known)))
            player = target_values.player_in(known, at.place)
            assert piece is not None
            return ex.Either(target_values.is_piece(known), piece.expr, player.expr)

        return Typed(body.once(sure(found, item.at), either), PLAYER.maybe)
    if found.type.base == "zone" and not found.type.is_list:
        zone = sure(found, item.at).expr
    else:
        zone = ex.Where(*_piece(body, found, item.at))
    owners = (family.owner(z, "player") for family in body.program.zones for z in family.slots)
    array = body.program.array(tuple(NONE if seat is None else seat for seat in owners))
    return Typed(ex.Lookup(array, zone, PLAYER.maybe), PLAYER.maybe)


@built_in("host(piece)")
def _host(body: Body, at: Span, item: Syntax) -> Typed:
    """The piece, row or cell whose zone it is in, as `ship` for a piece in `ship.cargo`."""
    context = body.context
    piece, table = _piece(body, body.value(item), item.at)
    hosts: list[int] = []
    types: dict[Type, None] = {}
    for family in context.program.zones:
        axes = [axis for axis in family.axes if axis.type != PLAYER]
        if family.type.table != table or len(axes) != 1:
            hosts += [NONE] * len(family.slots)
            continue
        types[axes[0].type] = None
        which = family.axes.index(axes[0])
        hosts += [spot[which] for spot in product(*(axis.values for axis in family.axes))]
    name = context.symbols.tables[table].name
    if not types:
        hint = msg("for the player whose zone it is in, write `holder`")
        raise error(
            at.place,
            problem(
                "no-host", "no zone of `{name}` belongs to a piece, a row or a cell", name=name
            ),
            hint,
        )
    if len(types) > 1:
        message = problem(
            "ambiguous-host",
            "the host could be {types}",
            types=one_of(map(context.symbols.describe, types)),
        )
        hint = msg("say which, as in `first(x in ITEMS if {text} in x.ZONE)`", text=item.at.text)
        raise error(at.place, message, hint)
    found = ex.Lookup(
        context.program.array(tuple(hosts)), ex.Where(piece, table), next(iter(types)).maybe
    )
    return Typed(found, next(iter(types)).maybe)


@built_in("owner(piece)")
def _owner(body: Body, at: Span, item: Syntax) -> Typed:
    found = body.value(item)
    if is_listlike(body.context, found.type):
        raise mismatch(body.context, item.at, found.type, msg("a piece"))
    piece, table = _piece(body, found, item.at)
    kind = body.symbols.tables[table]
    if not kind.owned:
        hint = msg("for the player whose zone it is in, write `holder`")
        raise error(
            at.place,
            problem(
                "no-owner", "`{table}` is not `per: player`, so it has no owner", table=kind.name
            ),
            hint,
        )
    seats = tuple(seat for seat in range(body.context.players) for _ in kind.ids)
    return Typed(ex.Lookup(body.program.array(seats), ex.Face(piece, table), PLAYER), PLAYER)


def _clockwise(body: Body, player: Syntax, skip: int) -> Typed:
    count = body.context.players
    orders = tuple(tuple((p + n) % count for n in range(skip, count)) for p in range(count))
    seat = body.expect(player, PLAYER)
    return Typed(ex.Lookup(body.program.array(orders), seat, PLAYER.listed), PLAYER.listed)


built_in("players_from(player)")(lambda body, at, player: _clockwise(body, player, 0))
built_in("others(player)")(lambda body, at, player: _clockwise(body, player, 1))
built_in("lines(cell, length)")(lambda body, at, cell, length: grids.lines(body, cell, length))


@built_in("winners(ending)")
def _winners(body: Body, at: Span, ending: Syntax) -> Typed:
    if not isinstance(ending, Name):
        raise error(ending.at.place, problem("expected-ending", "expected the name of an ending"))
    return endings.winners(body, ending.name, ending.at.place)
