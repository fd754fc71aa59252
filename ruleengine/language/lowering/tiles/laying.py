"""Where a tile may go, whether it fits there, and the steps that lay and turn it."""

from __future__ import annotations

from ruleengine.document.readers import get
from ruleengine.i18n import problem
from ruleengine.language.lowering import functions, triggers
from ruleengine.language.lowering.tiles import growing
from ruleengine.language.lowering.tiles.sites import Site, Sites, index
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.shorthands import all_hold, nothing
from ruleengine.program.ir.tilings import Tiling
from ruleengine.program.ir.values import BOOL, NUMBER, PLAYER, Type
from ruleengine.syntax.expressions import Span


def across(tiling: Tiling, segment: int) -> int:
    """The segment of the next tile that this one touches. The two sides run opposite ways."""
    side, along = divmod(segment, tiling.per_side)
    opposite = (side + len(tiling.sides) // 2) % len(tiling.sides)
    return (opposite + 1) * tiling.per_side - 1 - along


def frontier(sites: Sites, player: ex.Expr | None) -> Typed:
    return sites.value("frontier", _frontier, *([Typed(player, PLAYER)] if player else []))


def _frontier(sites: Sites, player: ex.Expr | None = None) -> ex.Expr:
    def is_open(place: ex.Expr) -> ex.Expr:
        site = Site(player, place)
        return all_hold(ex.Not(sites.is_taken(site)), sites.is_next_to_a_tile(site))

    first = ex.Const((0,), sites.place_type.listed) if sites.tiling.growth else sites.places()
    laid = sites.places("first", lambda place: sites.is_taken(Site(player, place)))
    return sites.given(laid, lambda _: sites.places("list", is_open), first)


def different_turns(sites: Sites, row: ex.Expr) -> ex.Expr:
    """Of the turns that look the same, only the first."""
    looks = [(design.rim, frozenset(design.parts)) for design in sites.lies]
    each = (looks[start : start + sites.sides] for start in range(0, len(looks), sites.sides))
    turns = (tuple(n for n, look in enumerate(own) if own.index(look) == n) for own in each)
    return sites.table(turns, row, sites.turn_type.listed)


def word_at(sites: Sites, lie: ex.Expr, segment: ex.Expr) -> ex.Expr:
    words = (word for design in sites.lies for word in design.rim)
    size = sites.sides * sites.tiling.per_side
    return sites.table(words, index(lie, size, segment), sites.word_type)


def fits(sites: Sites, row: ex.Expr, site: Site, turn: ex.Expr) -> Typed:
    tile = Typed(row, Type("row", sites.tiling.kind)), Typed(turn, sites.turn_type)
    return sites.value("fits", _fits, *tile, *sites.arguments(site))


def _fits(
    sites: Sites, row: ex.Expr, turn: ex.Expr, place: ex.Expr, player: ex.Expr | None = None
) -> ex.Expr:
    tiling = sites.tiling

    def suits(lie: ex.Expr, side: int) -> ex.Expr:
        def agrees(theirs: ex.Expr) -> ex.Expr:
            tests = []
            for segment in range(side * tiling.per_side, (side + 1) * tiling.per_side):
                other = word_at(sites, theirs, ex.Const(across(tiling, segment)))
                tests.append(_matches(sites, word_at(sites, lie, ex.Const(segment)), other))
            return all_hold(*tests)

        other = sites.beside(place, ex.Const(side))
        return sites.given(
            other, lambda c: sites.with_lie(Site(player, c), agrees, ex.TRUE), ex.TRUE
        )

    sides = range(sites.sides if tiling.designs[0].rim else 0)
    return all_hold(
        ex.Not(sites.is_taken(Site(player, place))),
        sites.let(
            index(row, sites.sides, turn), lambda lie: all_hold(*(suits(lie, n) for n in sides))
        ),
    )


def _matches(sites: Sites, new: ex.Expr, old: ex.Expr) -> ex.Expr:
    context = sites.body.context
    rule = get(get(context.root.entries.get("boards"), sites.grid.name), "match")
    if rule is None:
        return ex.Compare("==", new, old)
    function = context.generated(
        ("match", "tiles", sites.grid.index),
        lambda: functions.reader("match", rule, BOOL, "a", "b", kind="function"),
    )
    found = sites.body.call(function, [typed(new), typed(old)], rule.place)
    assert found is not None
    return found.expr


def lay(sites: Sites, tile: ex.Expr, site: Site, turn: ex.Expr, where: Span) -> None:
    """The tile's turn and number are stored before it moves, so that its triggers find them."""
    body, at = sites.body, sites.at
    is_free = sites.given(sites.tile(site), lambda t: _is_in(sites, tile, site), ex.TRUE)
    message = problem("place-is-taken", "there is a tile at `{text}` already", text=where.text)
    body.emit(ins.Assert(body.origin(where.place), is_free, message))
    number = sites.with_site(
        tile, lambda old: sites.load(sites.tiling.number, *old.terms), nothing(NUMBER)
    )
    given = Typed(number, NUMBER.maybe), Typed(turn, sites.turn_type), *sites.arguments(site)
    sites.call("lay", _record_tile, *given)
    triggers.move(body, ins.Move(body.action(at), tile, sites.zone(site)), sites.tile_type)


def _is_in(sites: Sites, tile: ex.Expr, site: Site) -> ex.Expr:
    return ex.Compare("==", ex.Where(tile, sites.tiling.kind), sites.zone(site))


def _record_tile(
    sites: Sites, old: ex.Expr, turn: ex.Expr, place: ex.Expr, player: ex.Expr | None = None
) -> None:
    """A tile that is laid already keeps its number, so that its followers go with it."""
    tiling, site = sites.tiling, Site(player, place)
    numbers = sites.body.program.variables[tiling.site].axes[0].values
    unused = sites.fold(
        "first",
        ex.Const(tuple(numbers), NUMBER.listed),
        lambda n: sites.with_number(n, lambda _: ex.FALSE, ex.TRUE),
    )
    chosen = sites.given(old, lambda n: n, sites.given(unused, lambda n: n, ex.Const(0)))
    number = sites.body.store(Typed(chosen, NUMBER), sites.at)
    sites.store(tiling.turn, site.terms, turn)
    sites.store(tiling.number, site.terms, number)
    sites.store(
        tiling.site, [number], index(player, len(sites.grid.ids), place) if player else place
    )
    if tiling.growth:
        growing.open_around(sites, place)


def rotate(sites: Sites, tile: ex.Expr, steps: ex.Expr, which: Span) -> None:
    """The tile then moves to where it is, which is how the story hears of it."""
    body, at, variable = sites.body, sites.at, sites.tiling.turn
    message = problem(
        "tile-not-laid",
        "`{text}` is not on the board, so it cannot be rotated: give its turn to `lay`",
        text=which.text,
    )

    def laid(pick: int, type_: Type) -> ex.Expr:
        found = sites.with_site(tile, lambda site: site.terms[pick], nothing(type_))
        return body.store(Typed(ex.Need(found, message, which.place), type_), at)

    site = Site(laid(0, PLAYER) if sites.is_owned else None, laid(-1, sites.place_type))
    total = ex.Arithmetic("+", sites.load(variable, *site.terms), steps, at)
    sites.store(variable, site.terms, turn_of(sites, total))
    body.emit(ins.Move(body.action(at), tile, sites.zone(site)))


def turn_of(sites: Sites, steps: ex.Expr) -> ex.Expr:
    if isinstance(steps, ex.Const) and isinstance(steps.value, int):
        return ex.Const(steps.value % sites.sides, sites.turn_type)
    return sites.row(ex.Arithmetic("%", steps, ex.Const(sites.sides), sites.at), sites.turn_type)
