"""The places of a board that grows: opening them, and finding them by where they are."""

from __future__ import annotations

from ruleengine.i18n import problem
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import is_present, narrowed
from ruleengine.language.lowering.tiles.sites import Site, Sites, Use
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.boards import COMPASS
from ruleengine.program.ir.shorthands import all_hold, any_holds, contains, nothing
from ruleengine.program.ir.tilings import Growth
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.syntax.expressions import Span


def sites_of(body: Body, table: TableSymbol, at: Span) -> Sites | None:
    """Only for the places of a board that grows."""
    return Sites(body, table.tiling, at.place) if table.tiling and table.grows else None


def _growth(sites: Sites) -> Growth:
    assert sites.tiling.growth is not None
    return sites.tiling.growth


def _plus(sites: Sites, value: ex.Expr, more: int) -> ex.Expr:
    return ex.Arithmetic("+", value, ex.Const(more), sites.at) if more else value


def _is_at(sites: Sites, place: ex.Expr, x: ex.Expr, y: ex.Expr) -> ex.Expr:
    growth = _growth(sites)
    pairs = (growth.x, x), (growth.y, y)
    return all_hold(*(ex.Compare("==", sites.load(axis, place), value) for axis, value in pairs))


def _find(sites: Sites, x: ex.Expr, y: ex.Expr) -> ex.Expr:
    return sites.places("first", lambda place: _is_at(sites, place, x, y))


def place_at(sites: Sites, x: ex.Expr, y: ex.Expr) -> Typed:
    """The place there, or `none` if the board has not grown so far."""
    return sites.value("place at", _find, Typed(x, NUMBER), Typed(y, NUMBER))


def _around(sites: Sites, x: ex.Expr, y: ex.Expr) -> ex.Expr:
    """The places that touch this point's place, even at a corner."""
    growth = _growth(sites)

    def touches(place: ex.Expr) -> ex.Expr:
        def is_near(dx: ex.Expr, dy: ex.Expr) -> ex.Expr:
            tests = (
                all_hold(ex.Compare("==", dx, ex.Const(a)), ex.Compare("==", dy, ex.Const(b)))
                for a, b in growth.offsets.values()
            )
            return any_holds(*tests)

        def within(axis: int, middle: ex.Expr, use: Use) -> ex.Expr:
            most = max(offset[axis] for offset in growth.offsets.values())
            own = sites.load((growth.x, growth.y)[axis], place)
            return sites.let(
                ex.Arithmetic("-", own, middle, sites.at),
                lambda d: all_hold(
                    ex.Compare("<=", d, ex.Const(most)),
                    ex.Compare(">=", d, ex.Const(-most)),
                    use(d),
                ),
            )

        return within(0, x, lambda dx: within(1, y, lambda dy: is_near(dx, dy)))

    return sites.places("list", touches)


def _coordinates(sites: Sites, place: ex.Expr) -> list[Typed]:
    growth = _growth(sites)
    return [typed(sites.load(axis, place)) for axis in (growth.x, growth.y)]


def adjacent(sites: Sites, place: ex.Expr) -> ex.Expr:
    def listed(here: ex.Expr) -> ex.Expr:
        around = ex.MakeList(tuple(sites.beside(here, ex.Const(n)) for n in range(sites.sides)))
        return sites.fold("list", around, is_present, narrowed)

    return sites.let(place, listed)


def neighbours(sites: Sites, place: ex.Expr) -> ex.Expr:
    if len(_growth(sites).offsets) == sites.sides:
        return adjacent(sites, place)
    return sites.let(place, lambda c: sites.value("around", _around, *_coordinates(sites, c)).expr)


def _step(sites: Sites, place: ex.Expr, way: ex.Expr, count: ex.Expr) -> ex.Expr:
    growth, words, type_ = _growth(sites), sites.tiling.sides, sites.place_type.maybe
    crossed = sites.table((words.index(w) if w in words else 0 for w in COMPASS), way, NUMBER)
    is_across = sites.table((word in words for word in COMPASS), way, BOOL)
    is_a_way = sites.table((word in growth.offsets for word in COMPASS), way, BOOL)
    ends = []
    for axis, start in enumerate(_coordinates(sites, place)):
        each = sites.table((growth.offsets.get(w, (0, 0))[axis] for w in COMPASS), way, NUMBER)
        far = ex.Arithmetic("*", each, count, sites.at)
        ends.append(ex.Arithmetic("+", start.expr, far, sites.at))
    further = ex.Either(is_a_way, place_at(sites, *ends).expr, nothing(type_))
    is_next = all_hold(is_across, ex.Compare("==", count, ex.Const(1)))
    return ex.Either(is_next, sites.beside(place, crossed), further)


def _ray(sites: Sites, place: ex.Expr, way: ex.Expr) -> ex.Expr:
    body, at = sites.body, sites.at
    found = body.store(literal((), sites.place_type.listed), at)
    here = body.store(Typed(place, sites.place_type.maybe), at)
    turns = Typed(sites.places(), sites.place_type.listed)
    with body.each(turns, body.slot(sites.place_type), at) as loop:
        onward = sites.given(here, lambda c: _step(sites, c, way, ex.Const(1)), here)
        body.emit(ins.SetLocal(body.origin(at), here.slot, onward))
        body.emit(ins.JumpUnless(body.origin(at), is_present(here), loop.done))
        more = sites.given(here, lambda c: ex.MakeList((c,)), nothing(found.type))
        body.emit(ins.SetLocal(body.origin(at), found.slot, ex.Concat(found, more, at)))
    return found


def step(sites: Sites, place: Typed, ways: Typed, count: ex.Expr) -> Typed:
    """As on a fixed grid: several directions give the list of the places that there are."""

    def one(start: ex.Expr, way: ex.Expr, number: ex.Expr) -> ex.Expr:
        words, fixed = sites.tiling.sides, way.value if isinstance(way, ex.Const) else None
        if isinstance(fixed, int) and COMPASS[fixed] in words and number == ex.Const(1):
            return sites.beside(start, ex.Const(words.index(COMPASS[fixed])))
        given = Typed(start, sites.place_type), Typed(way, ways.type.item), Typed(number, NUMBER)
        return sites.value("step", _step, *given).expr

    def several(start: ex.Expr, number: ex.Expr) -> ex.Expr:
        found = sites.fold("list", ways.expr, None, lambda way: one(start, way, number))
        return sites.fold("list", found, is_present, narrowed)

    if ways.type.is_list:
        type_ = sites.place_type.listed
        return unless_none(sites, place, lambda c: sites.let(count, lambda n: several(c, n)), type_)
    return unless_none(sites, place, lambda c: one(c, ways.expr, count), sites.place_type.maybe)


def ray(sites: Sites, place: Typed, ways: Typed) -> Typed:
    """It stops where the board has not grown yet."""

    def one(start: ex.Expr, way: ex.Expr) -> ex.Expr:
        given = Typed(start, sites.place_type), Typed(way, ways.type.item)
        return sites.value("ray", _ray, *given).expr

    def use(start: ex.Expr) -> ex.Expr:
        if ways.type.is_list:
            return sites.fold("flat", ways.expr, None, lambda way: one(start, way))
        return one(start, ways.expr)

    return unless_none(sites, place, use, sites.place_type.listed)


def unless_none(sites: Sites, place: Typed, use: Use, type_: Type) -> Typed:
    if place.type.optional:
        return Typed(sites.given(place.expr, use, nothing(type_)), type_)
    return Typed(sites.let(place.expr, use), type_)


def open_around(sites: Sites, place: ex.Expr) -> None:
    """Emits the steps that give a place all its neighbours."""
    body, growth = sites.body, _growth(sites)
    x, y = (each.expr for each in _coordinates(sites, place))
    for side, word in enumerate(sites.tiling.sides):
        with body.when(ex.Not(is_present(sites.beside(place, ex.Const(side)))), sites.at):
            dx, dy = growth.offsets[word]
            ends = typed(_plus(sites, x, dx)), typed(_plus(sites, y, dy))
            sites.call("open a place", _open, *ends, Typed(place, sites.place_type))


def _open(sites: Sites, x: ex.Expr, y: ex.Expr, wanted: ex.Expr) -> None:
    body, growth, at = sites.body, _growth(sites), sites.at
    count, size = sites.load(growth.count), len(sites.grid.ids)
    has_room = ex.Compare("<", count, ex.Const(size))
    spare = ex.Either(has_room, sites.row(count), _abandoned(sites, wanted))
    message = problem(
        "board-is-full",
        "the board needs more than its {limit:,} places: give it more, as in `room: {more}`",
        limit=size,
        more=2 * size,
    )
    new = body.store(Typed(ex.Need(spare, message, at), sites.place_type), at)
    near = body.store(sites.value("around", _around, typed(x), typed(y)), at)
    other = body.local(sites.place_type.maybe)
    opposites = [ex.Const((side + sites.sides // 2) % sites.sides) for side in range(sites.sides)]

    def link(found: ex.Expr, side: int, back: ex.Expr) -> None:
        body.emit(ins.SetLocal(body.origin(at), other.slot, found))
        with body.when(is_present(other), at):
            sites.store(growth.beside, [ex.Need(other, message, at), opposites[side]], back)

    with body.when(ex.Not(has_room), at):
        for side in range(sites.sides):
            link(sites.beside(new, ex.Const(side)), side, nothing(sites.place_type))
    with body.when(has_room, at):
        sites.store(growth.count, [], _plus(sites, count, 1))
    sites.store(growth.x, [new], x)
    sites.store(growth.y, [new], y)
    for side, word in enumerate(sites.tiling.sides):
        there = [_plus(sites, v, d) for v, d in zip((x, y), growth.offsets[word], strict=True)]
        each = body.local(sites.place_type)
        link(ex.Fold("first", near, each.slot, _is_at(sites, each, *there), each, at), side, new)
        sites.store(growth.beside, [new, ex.Const(side)], other)


def _abandoned(sites: Sites, wanted: ex.Expr) -> ex.Expr:
    """A place that tiles have moved away from, to use again. None if the game may remember it."""
    body, type_ = sites.body, sites.place_type
    own = [family for _, family in body.symbols.families.values()]
    if any(axis.type == type_ for family in own for axis in family.axes):
        return nothing(type_)
    kept = [family for family in body.program.variables if family.name and not family.axes]
    held = [sites.load(body.program.variables.index(f)) for f in kept if f.type.item.sure == type_]

    def is_free(place: ex.Expr) -> ex.Expr:
        def is_used(player: ex.Expr | None) -> ex.Expr:
            site = Site(player, place)
            return any_holds(sites.is_taken(site), sites.is_next_to_a_tile(site))

        players = body.context.everyone
        lists = [each if each.type.is_list else ex.MakeList((each,)) for each in held]
        lists += [ex.MakeList((wanted, ex.Const(0, type_))), adjacent(sites, wanted)]
        return ex.Not(
            any_holds(
                sites.fold("any", players, None, is_used) if sites.is_owned else is_used(None),
                *(contains(each, place) for each in lists),
            )
        )

    return sites.places("first", is_free)
