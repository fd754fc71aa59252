"""The names that tiles bring, such as `n1e2`, `place.tile` and `part.kind`."""

from __future__ import annotations

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import variables
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import as_piece, coerce, is_present, narrowed, sure
from ruleengine.language.lowering.tiles import features, growing
from ruleengine.language.lowering.tiles.sites import Site, Sites
from ruleengine.language.symbols.entries import TableSymbol, Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.shorthands import nothing
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.syntax import expressions as sx

_OF_TILES = ("place", "turn", "parts")
_OF_FEATURES = ("tiles", "closed", "open_sides")
_OF_PARTS = ("kind", "tile", "place", "sides", "neighbours", *_OF_FEATURES)
_OF_GROWING = ("adjacent", "neighbours", "column", "row")


def check_boards(body: Body) -> None:
    """After a fault in a board, what it would have given is not to blame."""
    if any(key.text in body.report.poisoned for key, _ in body.context.section("boards")):
        raise Reported


def every(body: Body, table: TableSymbol, at: sx.Span) -> Typed | None:
    """`places` and `parts` list only those that there are now."""
    if table.tiling and table.index == table.tiling.parts:
        return features.every_part(Sites(body, table.tiling, at.place))
    sites = growing.sites_of(body, table, at)
    return typed(sites.places()) if sites else None


def place_named(body: Body, node: sx.Name, hint: Type | None) -> Typed | None:
    """A place of a board that grows. It is `none` until the board has grown so far."""
    boards = [table for table in body.symbols.tables if table.grows]
    for table in sorted(boards, key=lambda table: not hint or hint.table != table.index):
        sites = growing.sites_of(body, table, node.at)
        assert sites and sites.tiling.growth
        if point := sites.tiling.growth.point(node.name):
            return growing.place_at(sites, ex.Const(point[0]), ex.Const(point[1]))
    return None


def place_at(body: Body, board: sx.Name, indexes: tuple[sx.Syntax, ...]) -> Typed | None:
    """`place[column, row]`, if the board grows."""
    table = body.symbols.table_called(board.name)
    sites = growing.sites_of(body, table, board.at) if table else None
    if sites is None:
        return None
    return growing.place_at(sites, *(body.expect(index, NUMBER) for index in indexes))


def names(body: Body, type_: Type) -> tuple[str, ...]:
    """What may follow a dot."""
    is_thing = type_.base in ("row", "piece") and not type_.nested
    table = body.symbols.tables[type_.table] if is_thing else None
    if table is None or table.tiling is None:
        return ()
    if table.index == table.tiling.parts and type_.is_list:
        own = (name for owner, name in body.symbols.families if owner == table.type)
        return ("kind", *_OF_FEATURES, *own)
    if type_.is_list:
        return ()
    if table.index == table.tiling.parts:
        return _OF_PARTS
    if table.index == table.tiling.kind:
        return _OF_TILES
    kind = body.symbols.tables[table.tiling.kind].name
    return ("tile", kind, *(_OF_GROWING if table.grows else ()))


def read(body: Body, owner: Typed, node: sx.Member) -> Typed | None:
    word, at = node.name.name, node.owner.at
    if word not in names(body, owner.type):
        if word in (*_OF_TILES, *_OF_PARTS, *_OF_GROWING):
            check_boards(body)
        return None
    tiling = body.symbols.tables[owner.type.table].tiling
    assert tiling is not None
    sites = Sites(body, tiling, node.at.place)
    if word == "kind" and tiling.words < 0:
        raise no_sides(sites, node.at)
    if owner.type.table == tiling.kind:
        return _of_tile(sites, sure(as_piece(body, owner, at), at).expr, word)
    if owner.type.table == tiling.places:
        return _of_place(sites, owner, word, at)
    if owner.type.is_list:
        return _of_feature(sites, coerce(body, owner, sites.part_type.listed, at).expr, word, at)
    return _of_part(sites, sure(owner, at).expr, word, at)


def no_sides(sites: Sites, at: sx.Span) -> Exception:
    name = sites.body.symbols.tables[sites.tiling.kind].name
    message = problem(
        "unknown-column", "`{table}` has no column `{name}`", table=name, name="sides"
    )
    return error(at.place, message, msg("for example, `sides: [road, field, ...]`"))


def _of_tile(sites: Sites, tile: ex.Expr, word: str) -> Typed:
    if word == "place":
        return typed(sites.with_site(tile, lambda site: site.place, nothing(sites.place_type)))
    if word == "turn":
        return Typed(turn_of(sites, tile), sites.turn_type)
    none = nothing(sites.part_type.listed)
    return typed(sites.with_site(tile, lambda site: features.parts_at(sites, site), none))


def turn_of(sites: Sites, tile: ex.Expr) -> ex.Expr:
    """One that is not laid is not turned."""
    upright = ex.Const(0, sites.turn_type)
    return sites.with_site(tile, lambda site: sites.load(sites.tiling.turn, *site.terms), upright)


def _of_place(sites: Sites, owner: Typed, word: str, at: sx.Span) -> Typed:
    if word not in _OF_GROWING:
        if sites.is_owned:
            message = problem("missing-owner", "each player has a board of their own")
            hint = msg("say whose, as in `tile_at({text}, p)`", text=at.text)
            raise error(at.place, message, hint)
        return tile_at(sites, owner, None)
    growth, place = sites.tiling.growth, sure(owner, at).expr
    assert growth is not None
    if word in ("column", "row"):
        return typed(sites.load(growth.x if word == "column" else growth.y, place))
    return typed((growing.adjacent if word == "adjacent" else growing.neighbours)(sites, place))


def tile_at(sites: Sites, place: Typed, player: ex.Expr | None) -> Typed:
    """Where there is no place there is no tile, so `step(c, north).tile` never fails."""
    type_ = sites.tile_type.maybe
    return growing.unless_none(sites, place, lambda c: sites.tile(Site(player, c)), type_)


def _of_part(sites: Sites, part: ex.Expr, word: str, at: sx.Span) -> Typed:
    if word in _OF_FEATURES:
        return _of_feature(sites, features.feature(sites, part).expr, word, at)
    if word in ("sides", "neighbours"):
        return typed((features.sides if word == "sides" else features.neighbours)(sites, part))
    if word == "kind":
        found = features.kind(sites, part)
    elif word == "tile":
        found = features.with_site(sites, part, sites.tile, nothing(sites.tile_type))
    else:
        found = features.with_site(sites, part, lambda s: s.place, nothing(sites.place_type))
    return _on_the_board(found, at)


def _on_the_board(value: ex.Expr, at: sx.Span) -> Typed:
    message = problem("tile-not-laid", "`{text}` is not on the board", text=at.text)
    return typed(ex.Need(value, message, at.place))


def _of_feature(sites: Sites, parts: ex.Expr, word: str, at: sx.Span) -> Typed:
    """A zone or a variable of the parts gives all that is on any of them."""
    body = sites.body
    if entry := body.symbols.families.get((sites.part_type, word)):
        body.symbols.used.add((sites.part_type, word))
        variable, family = entry
        if len(family.axes) > 1:
            message = problem("wrong-index-count", "`{name}` is read one part at a time", name=word)
            raise error(at.place, message, msg("write `for x in {text}`", text=at.text))

        def held(part: ex.Expr) -> ex.Expr:
            if variable < 0:
                return ex.Contents(family.address([part], family.type), family.type.table)
            return variables.read(body, variable, family.address([part])).expr

        is_list = variable < 0 or family.type.is_list
        found = sites.fold("flat" if is_list else "list", parts, None, held)
        return typed(
            sites.fold("list", found, is_present, narrowed) if family.type.optional else found
        )
    if word == "tiles":
        return features.tiles(sites, parts)
    if word == "kind":
        first, none = ex.Item(parts, ex.Const(1)), nothing(sites.word_type)
        return _on_the_board(sites.given(first, lambda p: features.kind(sites, p), none), at)
    count = features.open_sides(sites, parts)
    return typed(ex.Compare("==", count.expr, ex.Const(0))) if word == "closed" else count
