"""The parts of laid tiles, and the features that they form across tiles."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.language.lowering import directions
from ruleengine.language.lowering.coercion import is_present, narrowed
from ruleengine.language.lowering.tiles.laying import across
from ruleengine.language.lowering.tiles.sites import Site, Sites, index
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import COMPASS
from ruleengine.program.ir.shorthands import nothing
from ruleengine.program.ir.tilings import Design, TilePart
from ruleengine.program.ir.values import NONE, NUMBER, Type, Value


def _rows(sites: Sites) -> range:
    return sites.body.symbols.every(sites.part_type)


def _number(sites: Sites, part: ex.Expr) -> ex.Expr:
    return sites.table((row // sites.tiling.most_parts for row in _rows(sites)), part, NUMBER)


def with_site(
    sites: Sites, part: ex.Expr, use: Callable[[Site], ex.Expr], otherwise: ex.Expr
) -> ex.Expr:
    """`otherwise` is for a part whose tile has left the board."""
    return sites.let(_number(sites, part), lambda n: sites.with_number(n, use, otherwise))


def _with_shape(
    sites: Sites, part: ex.Expr, use: Callable[[Site, ex.Expr], ex.Expr], otherwise: ex.Expr
) -> ex.Expr:
    """A shape is a lie and one of its parts, as an index for `_by_shape`."""
    most = sites.tiling.most_parts

    def of(known: ex.Expr) -> ex.Expr:
        nth = sites.table((row % most for row in _rows(sites)), known, NUMBER)

        def at(site: Site) -> ex.Expr:
            return sites.with_lie(site, lambda lie: use(site, index(lie, most, nth)), otherwise)

        return with_site(sites, known, at, otherwise)

    return sites.let(part, of)


def _by_shape(
    sites: Sites, shape: ex.Expr, read: Callable[[Design, TilePart], Value], type_: Type
) -> ex.Expr:
    blank, most = nothing(type_).value, sites.tiling.most_parts
    values = (
        read(lie, lie.parts[nth]) if nth < len(lie.parts) else blank
        for lie in sites.lies
        for nth in range(most)
    )
    return sites.table(values, shape, type_)


def _read(
    sites: Sites, part: ex.Expr, read: Callable[[Design, TilePart], Value], type_: Type
) -> ex.Expr:
    return _with_shape(
        sites, part, lambda _, shape: _by_shape(sites, shape, read, type_), nothing(type_)
    )


def _part(sites: Sites, site: Site, nth: ex.Expr) -> ex.Expr:
    number = sites.load(sites.tiling.number, *site.terms)
    return index(number, sites.tiling.most_parts, nth, sites.part_type)


def kind(sites: Sites, part: ex.Expr) -> ex.Expr:
    return _read(sites, part, lambda _, own: own.word, sites.word_type.maybe)


def sides(sites: Sites, part: ex.Expr) -> ex.Expr:
    """The directions in which it leaves its tile."""
    tiling = sites.tiling

    def ways(_: Design, own: TilePart) -> Value:
        return tuple(
            sorted({COMPASS.index(tiling.sides[n // tiling.per_side]) for n in own.segments})
        )

    return _read(sites, part, ways, directions.table(sites.body.context).row_type.listed)


def neighbours(sites: Sites, part: ex.Expr) -> ex.Expr:
    """The parts of its own tile that are next to it on the rim. The middle is next to all."""

    def touching(lie: Design, own: TilePart) -> Value:
        near = {(n + way) % len(lie.rim) for n in own.segments for way in (-1, 1)}
        return tuple(
            nth
            for nth, other in enumerate(lie.parts)
            if other is not own and (near & {*other.segments} or not (near and other.segments))
        )

    def use(site: Site, shape: ex.Expr) -> ex.Expr:
        others = _by_shape(sites, shape, touching, NUMBER.listed)
        return sites.fold("list", others, None, lambda nth: _part(sites, site, nth))

    return _with_shape(sites, part, use, nothing(sites.part_type.listed))


def parts_at(sites: Sites, site: Site) -> ex.Expr:
    def listed(lie: ex.Expr) -> ex.Expr:
        own = sites.table((tuple(range(len(d.parts))) for d in sites.lies), lie, NUMBER.listed)
        return sites.fold("list", own, None, lambda nth: _part(sites, site, nth))

    return sites.with_lie(site, listed, nothing(sites.part_type.listed))


def every_part(sites: Sites) -> Typed:
    def build(own: Sites) -> ex.Expr:
        numbers = own.body.program.variables[own.tiling.site].axes[0].values
        none = nothing(own.part_type.listed)
        return own.fold(
            "flat",
            ex.Const(tuple(numbers), NUMBER.listed),
            None,
            lambda n: own.with_number(n, lambda site: parts_at(own, site), none),
        )

    return sites.value("parts", build)


def _segments(sites: Sites, shape: ex.Expr) -> ex.Expr:
    return _by_shape(sites, shape, lambda _, own: own.segments, NUMBER.listed)


def _next_place(sites: Sites, site: Site, segment: ex.Expr) -> ex.Expr:
    each = sites.tiling.per_side
    sides = (n // each for n in range(sites.sides * each))
    return sites.beside(site.place, segment if each == 1 else sites.table(sides, segment, NUMBER))


def _links(sites: Sites, part: ex.Expr) -> ex.Expr:
    """The parts of other tiles that it runs into. Different words never join."""
    tiling, none = sites.tiling, nothing(sites.part_type)
    size = sites.sides * tiling.per_side

    def facing(lie: Design, segment: int) -> tuple[int, int]:
        found = (
            (nth, own.word)
            for nth, own in enumerate(lie.parts)
            if across(tiling, segment) in own.segments
        )
        return next(found, (0, NONE))

    met = [facing(lie, segment) for lie in sites.lies for segment in range(size)]

    def use(site: Site, shape: ex.Expr) -> ex.Expr:
        word = _by_shape(sites, shape, lambda _, own: own.word, sites.word_type.maybe)

        def onward(segment: ex.Expr) -> ex.Expr:
            def joined(there: Site, lie: ex.Expr) -> ex.Expr:
                at = index(lie, size, segment)
                nth = sites.table((n for n, _ in met), at, NUMBER)
                theirs = sites.table((w for _, w in met), at, sites.word_type.maybe)
                return ex.Either(ex.Compare("==", word, theirs), _part(sites, there, nth), none)

            def into(place: ex.Expr) -> ex.Expr:
                there = Site(site.player, place)
                return sites.with_lie(there, lambda lie: joined(there, lie), none)

            return sites.given(_next_place(sites, site, segment), into, none)

        return sites.fold("list", _segments(sites, shape), None, onward)

    if tiling.words < 0:
        return nothing(sites.part_type.listed)
    return _with_shape(sites, part, use, nothing(sites.part_type.maybe.listed))


def _search(sites: Sites, op: ex.SearchOp, starts: ex.Expr, type_: Type) -> ex.Expr:
    here = sites.body.local(sites.part_type)
    size, links = len(_rows(sites)), _links(sites, here)
    return ex.Search(
        op, size, starts, here.slot, links, None, None, None, None, None, sites.at, type_
    )


def feature(sites: Sites, part: ex.Expr) -> Typed:
    def build(own: Sites, start: ex.Expr) -> ex.Expr:
        return _search(own, "group", ex.MakeList((start,)), own.part_type.listed)

    return sites.value("feature", build, Typed(part, sites.part_type))


def features(sites: Sites, parts: ex.Expr) -> Typed:
    return Typed(_search(sites, "groups", parts, sites.part_type.nest), sites.part_type.nest)


def open_sides(sites: Sites, parts: ex.Expr) -> Typed:
    """How many segments face an empty place. The border of a fixed board closes a side."""

    def of_part(own: Sites, part: ex.Expr) -> ex.Expr:
        def use(site: Site, shape: ex.Expr) -> ex.Expr:
            def is_open(segment: ex.Expr) -> ex.Expr:
                place = _next_place(own, site, segment)
                return own.given(
                    place, lambda c: ex.Not(own.is_taken(Site(site.player, c))), ex.FALSE
                )

            return own.fold("count", _segments(own, shape), is_open)

        return _with_shape(own, part, use, ex.Const(0))

    def build(own: Sites, listed: ex.Expr) -> ex.Expr:
        return own.fold("sum", listed, None, lambda part: of_part(own, part))

    return sites.value("open sides", build, Typed(parts, sites.part_type.listed))


def tiles(sites: Sites, parts: ex.Expr) -> Typed:
    """Each tile once, even if it has several of the parts."""

    def build(own: Sites, listed: ex.Expr) -> ex.Expr:
        def is_first(part: ex.Expr) -> ex.Expr:
            def is_alike(other: ex.Expr) -> ex.Expr:
                return ex.Compare("==", _number(own, other), _number(own, part))

            return ex.Compare("==", own.fold("first", listed, is_alike), part)

        none = nothing(own.tile_type)
        found = own.fold("list", listed, is_first, lambda p: with_site(own, p, own.tile, none))
        return own.fold("list", found, is_present, narrowed)

    return sites.value("tiles", build, Typed(parts, sites.part_type.listed))
