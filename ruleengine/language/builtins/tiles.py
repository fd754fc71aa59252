"""Built-in functions and steps of tiles. On a board for each player, the last value says whose."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.i18n import Message, joined, msg, problem, quoted
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import directions
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import (
    as_list,
    as_piece,
    coerce,
    mismatch,
    names_one_piece,
    row_of,
    sure,
)
from ruleengine.language.lowering.tiles import features, laying, members
from ruleengine.language.lowering.tiles.sites import Site, Sites, index
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import COMPASS
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type
from ruleengine.syntax.expressions import Span, Syntax

_WANTED: dict[str, Message] = {
    "kind": msg("a tile"),
    "places": msg("a place that tiles are laid on"),
    "parts": msg("a part of a tile"),
}


def _read(body: Body, node: Syntax, role: str, at: Span) -> tuple[Sites, Typed]:
    """`role` is the field of `Tiling` that names the value's table."""
    found = body.value(node)
    is_thing = found.type.base in ("row", "piece") and not found.type.nested
    tiling = body.symbols.tables[found.type.table].tiling if is_thing else None
    if tiling is None or getattr(tiling, role) != found.type.table:
        members.check_boards(body)
        hint = None
        if not any(table.tiling for table in body.symbols.tables):
            hint = msg("under `boards`, say what is laid on the board, as in `tiles: tile`")
        elif role == "parts":
            hint = msg("the parts of a laid tile are `tile.parts`")
        raise mismatch(body.context, node.at, found.type, _WANTED[role], hint)
    return Sites(body, tiling, at.place), found


def _one(body: Body, node: Syntax, role: str, at: Span) -> tuple[Sites, Typed]:
    sites, found = _read(body, node, role, at)
    if found.type.is_list:
        raise mismatch(body.context, node.at, found.type, _WANTED[role])
    return sites, found


def _row(sites: Sites, tile: Typed, node: Syntax) -> ex.Expr:
    return coerce(sites.body, tile, Type("row", sites.tiling.kind), node.at).expr


def _steps(sites: Sites, node: Syntax) -> Typed:
    found = sure(sites.body.value(node, sites.turn_type), node.at)
    if found.type not in (NUMBER, sites.turn_type):
        hint = msg("give one of `turns(tile)`, or a number of sides to turn clockwise")
        raise mismatch(sites.body.context, node.at, found.type, msg("a turn"), hint)
    return found


def _turn(sites: Sites, node: Syntax | None) -> ex.Expr:
    if node is None:
        return ex.Const(0, sites.turn_type)
    found = _steps(sites, node)
    return laying.turn_of(sites, found.expr) if found.type == NUMBER else found.expr


def _player(sites: Sites, node: Syntax | None, at: Span, usage: str) -> ex.Expr | None:
    if sites.is_owned and node is None:
        message = problem("missing-owner", "each player has a board of their own")
        raise error(at.place, message, msg("write `{usage}`", usage=usage))
    if node is not None and not sites.is_owned:
        message = problem("no-owner", "all the players share this board")
        raise error(node.at.place, message, msg("leave the player out"))
    return sites.body.expect(node, PLAYER) if node else None


@built_in("frontier(places, player?)")
def _frontier(body: Body, at: Span, places: Syntax, player: Syntax | None = None) -> Typed:
    sites, given = _read(body, places, "places", at)
    if not given.type.is_list:
        raise mismatch(body.context, places.at, given.type, given.type.listed)
    found = laying.frontier(sites, _player(sites, player, at, "frontier(places, player)"))
    name = places.at.text
    if body.symbols.place_of(name) == sites.grid.place and not body.scope_of(name):
        return found  # It is the whole board.

    def among(listed: ex.Expr) -> ex.Expr:
        return sites.fold("list", found.expr, lambda c: contains(listed, c))

    return typed(sites.let(given.expr, among))


@built_in("tile_at(place, player?)")
def _tile_at(body: Body, at: Span, place: Syntax, player: Syntax | None = None) -> Typed:
    sites, found = _one(body, place, "places", at)
    return members.tile_at(sites, found, _player(sites, player, at, "tile_at(place, player)"))


@built_in("turns(tile)")
def _turns(body: Body, at: Span, tile: Syntax) -> Typed:
    sites, found = _one(body, tile, "kind", at)
    return typed(laying.different_turns(sites, _row(sites, found, tile)))


@built_in("facing(tile, direction, turn?)")
def _facing(
    body: Body, at: Span, tile: Syntax, direction: Syntax, turn: Syntax | None = None
) -> Typed:
    sites, found = _one(body, tile, "kind", at)
    words, each = sites.tiling.sides, sites.tiling.per_side
    if not sites.tiling.designs[0].rim:
        raise members.no_sides(sites, at)
    way = directions.read(body, direction)
    if way.type.is_list:
        raise mismatch(body.context, direction.at, way.type, msg("one direction"))
    message = problem("no-such-side", "a tile has no side to the `{text}`", text=direction.at.text)
    numbers = [words.index(word) if word in words else NONE for word in COMPASS]
    side: ex.Expr = ex.Need(
        sites.table(numbers, way.expr, NUMBER.maybe), message, direction.at.place
    )
    if isinstance(way.expr, ex.Const) and isinstance(way.expr.value, int):
        side = ex.Const(numbers[way.expr.value])
        if side.value == NONE:
            hint = msg("its sides are {sides}", sides=joined(quoted(words)))
            raise error(direction.at.place, message, hint)
    if turn is None and (found.type.base == "piece" or names_one_piece(body, found)):
        lie = sites.let(
            sure(typed(as_piece(body, found, tile.at).expr), tile.at).expr,
            lambda t: index(
                row_of(body.context, t, sites.tiling.kind), sites.sides, members.turn_of(sites, t)
            ),
        )
    else:
        lie = index(_row(sites, found, tile), sites.sides, _turn(sites, turn))
    if each == 1:
        return typed(laying.word_at(sites, lie, side))
    runs = (d.rim[n : n + each] for d in sites.lies for n in range(0, len(d.rim), each))
    return typed(sites.table(runs, index(lie, sites.sides, side), sites.word_type.listed))


@built_in("fits(tile, place, turn?, player?)")
def _fits(
    body: Body,
    at: Span,
    tile: Syntax,
    place: Syntax,
    turn: Syntax | None = None,
    player: Syntax | None = None,
) -> Typed:
    sites, found = _one(body, tile, "kind", at)
    row, there = _row(sites, found, tile), body.expect(place, sites.place_type)
    whose = _player(sites, player, at, "fits(tile, place, turn, player)")
    return laying.fits(sites, row, Site(whose, there), _turn(sites, turn))


def _piece(sites: Sites, tile: Typed, node: Syntax) -> ex.Expr:
    return sites.body.store(sure(as_piece(sites.body, tile, node.at), node.at), sites.at)


@built_in("lay(tile, place, turn?, player?)", True)
def _lay(
    body: Body,
    at: Span,
    tile: Syntax,
    place: Syntax,
    turn: Syntax | None = None,
    player: Syntax | None = None,
) -> None:
    sites, found = _one(body, tile, "kind", at)
    piece, given = _piece(sites, found, tile), body.value(place, sites.place_type)
    wanted = sites.place_type.maybe if given.type.optional else sites.place_type
    there = coerce(body, given, wanted, place.at).expr
    if given.type.optional:
        message = problem(
            "no-such-place",
            "there is no place `{text}`: it is off the board, or not beside a tile",
            text=place.at.text,
        )
        there = ex.Need(there, message, place.at.place)
    there = body.fixed(Typed(there, sites.place_type), at.place)
    whose = _player(sites, player, at, "lay(tile, place, turn, player)")
    turned = body.fixed(Typed(_turn(sites, turn), sites.turn_type), at.place)
    site = Site(whose and body.fixed(Typed(whose, PLAYER), at.place), there)
    laying.lay(sites, piece, site, turned, place.at)


@built_in("rotate(tile, turn?)", True)
def _rotate(body: Body, at: Span, tile: Syntax, turn: Syntax | None = None) -> None:
    sites, found = _one(body, tile, "kind", at)
    piece = _piece(sites, found, tile)
    laying.rotate(sites, piece, _steps(sites, turn).expr if turn else ex.Const(1), tile.at)


@built_in("feature(part)")
def _feature(body: Body, at: Span, part: Syntax) -> Typed:
    sites, found = _one(body, part, "parts", at)
    return features.feature(sites, sure(found, part.at).expr)


@built_in("features(parts)")
def _features(body: Body, at: Span, parts: Syntax) -> Typed:
    sites, found = _read(body, parts, "parts", at)
    listed = coerce(body, as_list(body, found, parts.at), sites.part_type.listed, parts.at)
    return features.features(sites, listed.expr)
