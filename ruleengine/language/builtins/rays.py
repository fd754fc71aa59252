"""Built-in functions that go along a straight line of a grid. Each reads a constant table."""

from __future__ import annotations

from itertools import chain

from ruleengine.diagnostics import error
from ruleengine.i18n import joined, msg, problem, quoted
from ruleengine.language.builtins import tracks
from ruleengine.language.builtins.registry import BUILT_IN, built_in
from ruleengine.language.geometry.lattices import lattice_of, moved
from ruleengine.language.lowering import directions, places
from ruleengine.language.lowering.body import Body, Lowered
from ruleengine.language.lowering.coercion import coerce, is_present, narrowed, sure
from ruleengine.language.lowering.places import Places
from ruleengine.language.lowering.tiles import growing
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import COMPASS, Board
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.expressions import Span, Syntax

_WAYS = len(COMPASS)
_LARGEST_TABLE = 16_384
"""Entries. What would need more is worked out in play, from smaller tables."""


def _rays(board: Board) -> list[tuple[int, ...]]:
    """For each place, and in it for each direction, the places up to the border or a hole."""

    def ray(place: int, word: str) -> tuple[int, ...]:
        found: list[int] = []
        while word in board.steps and (place := board.steps[word][place]) != NONE:
            found.append(place)
        return tuple(found)

    return [ray(place, word) for place in range(len(board.links)) for word in COMPASS]


def _ways(body: Body, start: Places, node: Syntax) -> Typed:
    found = directions.read(body, node)
    way = found.expr.value if isinstance(found.expr, ex.Const) else None
    if isinstance(way, int) and COMPASS[way] not in start.lattice.steps:
        raise error(
            node.at.place,
            problem(
                "no-such-direction", "no hex has a neighbour to the `{name}`", name=COMPASS[way]
            ),
            msg(
                "on this board the directions are {ways}", ways=joined(quoted(start.lattice.steps))
            ),
        )
    return found


def _each_way(
    body: Body, start: Places, ways: Typed, runs: list[tuple[int, ...]], at: Span
) -> Typed:
    """The run in one direction, or those in several, joined. `runs` is laid out like `_rays`."""
    type_, size = start.table.row_type.listed, len(start.rows)

    def use(row: ex.Expr) -> ex.Expr:
        if not ways.type.is_list:
            return places.lookup(body, runs, type_, (row, size), (ways.expr, _WAYS))
        if isinstance(ways.expr, ex.Const) and isinstance(listed := ways.expr.value, tuple):
            joined = (tuple(chain(*(runs[p * _WAYS + w] for w in listed))) for p in start.rows)
            return places.lookup(body, joined, type_, (row, size))
        way = body.local(ways.type.item)

        def gathered(known: Typed) -> ex.Expr:
            run = places.lookup(body, runs, type_, (known.expr, size), (way, _WAYS))
            return ex.Fold("flat", ways.expr, way.slot, None, run, at.place)

        return body.once(Typed(row, type_.item), gathered)

    return places.unless_none(body, start.value, use, ex.Const((), type_))


@built_in("ray(place, direction)")
def _ray(body: Body, at: Span, place: Syntax, direction: Syntax) -> Typed:
    start = places.on_grid(body, place, may_grow=True)
    if sites := growing.sites_of(body, start.table, at):
        return growing.ray(sites, start.value, _ways(body, start, direction))
    return _each_way(body, start, _ways(body, start, direction), _rays(start.board), at)


@built_in("step(place, direction, steps?)")
def _step(
    body: Body, at: Span, place: Syntax, direction: Syntax, steps: Syntax | None = None
) -> Typed:
    start = places.on_grid(body, place, may_grow=True)
    ways, rays = _ways(body, start, direction), _rays(start.board)
    count = body.expect(steps, NUMBER) if steps else ex.Const(1)
    if sites := growing.sites_of(body, start.table, at):
        return growing.step(sites, start.value, ways, count)
    type_, size = start.table.row_type.maybe, len(start.rows)

    def landings(n: int) -> list[int]:
        """A number below 0 goes the other way."""
        turn = _WAYS // 2 if n < 0 else 0
        lines = (
            (p, *rays[p * _WAYS + (w + turn) % _WAYS]) for p in start.rows for w in range(_WAYS)
        )
        return [line[abs(n)] if abs(n) < len(line) else NONE for line in lines]

    def one(row: ex.Expr, way: ex.Expr, number: ex.Expr) -> ex.Expr:
        axes = (row, size), (way, _WAYS)
        if isinstance(number, ex.Const) and isinstance(number.value, int):
            return places.lookup(body, landings(number.value), type_, *axes)
        lines = (
            (*reversed(rays[p * _WAYS + (w + _WAYS // 2) % _WAYS]), p, *rays[p * _WAYS + w])
            for p in start.rows
            for w in range(_WAYS)
        )
        own = (
            len(rays[p * _WAYS + (w + _WAYS // 2) % _WAYS]) + 1
            for p in start.rows
            for w in range(_WAYS)
        )
        position = ex.Arithmetic("+", places.lookup(body, own, NUMBER, *axes), number, at.place)
        return ex.Item(places.lookup(body, lines, type_.sure.listed, *axes), position)

    def several(row: ex.Expr, number: ex.Expr) -> ex.Expr:
        way, each = body.local(ways.type.item), body.local(type_)
        found = ex.Fold("list", ways.expr, way.slot, None, one(row, way, number), at.place)
        return ex.Fold("list", found, each.slot, is_present(each), narrowed(each), at.place)

    def use(row: ex.Expr) -> ex.Expr:
        if isinstance(count, ex.Const):
            return one(row, ways.expr, count)
        if ways.type.is_list:
            rest, inner = Typed(count, NUMBER), several
            return body.once(typed(row), lambda r: body.once(rest, lambda n: inner(r.expr, n.expr)))
        return body.once(
            typed(row), lambda r: body.once(ways, lambda w: one(r.expr, w.expr, count))
        )

    if not ways.type.is_list:
        return places.unless_none(body, start.value, use, ex.Const(NONE, type_))
    if isinstance(count, ex.Const) and isinstance(count.value, int):
        runs: list[tuple[int, ...]] = [() if to == NONE else (to,) for to in landings(count.value)]
        return _each_way(body, start, ways, runs, at)
    return places.unless_none(body, start.value, use, ex.Const((), type_.sure.listed))


def _heading(body: Body, grid: Places, start: ex.Expr, end: ex.Expr, at: Span) -> ex.Expr:
    """The direction of the straight line from one place to another, or `NONE`.

    It depends only on the difference of their spots, which is one number if spots are numbered
    along rows that are twice as long as the board.
    """
    spots, type_ = list(grid.spots), directions.table(body.context).row_type.maybe
    width, height = (max(s[i] for s in spots) - min(s[i] for s in spots) for i in (0, 1))
    numbers = [x + y * (2 * width + 1) for x, y in spots]
    middle = max(numbers) - min(numbers)
    ways = [NONE] * (2 * middle + 1)
    for word, offset in grid.lattice.steps.items():
        for x, y in (moved((0, 0), offset, n) for n in range(1, max(width, height) + 1)):
            if abs(x) <= width and abs(apart := x + y * (2 * width + 1)) <= middle:
                ways[middle + apart] = COMPASS.index(word)
    size = len(spots)
    if size * size <= _LARGEST_TABLE:
        pairs = (ways[middle + b - a] for a in numbers for b in numbers)
        return places.lookup(body, pairs, type_, (start, size), (end, size))
    first = places.lookup(body, (middle - n for n in numbers), NUMBER, (start, size))
    index = ex.Arithmetic("+", first, places.lookup(body, numbers, NUMBER, (end, size)), at.place)
    return places.lookup(body, ways, type_, (index, len(ways)))


@built_in("direction_to(start, end)")
def _direction_to(body: Body, at: Span, start: Syntax, end: Syntax) -> Typed:
    grid = places.on_grid(body, start)
    first, last = sure(grid.value, start.at).expr, body.expect(end, grid.table.row_type)
    return Typed(
        _heading(body, grid, first, last, at), directions.table(body.context).row_type.maybe
    )


@built_in("between(start, end)")
def _between(body: Body, at: Span, start: Syntax, end: Syntax) -> Typed:
    wanted = msg("a place of a grid or a track")
    hint = msg("for what joins two places, use `routes_between` or `edge_between`")
    grid = places.read(body, start, wanted, lambda board: board.steps, hint=hint)
    first, last = sure(grid.value, start.at), body.expect(end, grid.table.row_type)
    if not lattice_of(grid.board):
        return tracks.between(body, grid, first.expr, last, at)
    type_, size, rays = first.type.listed, len(grid.rows), _rays(grid.board)
    if size * size <= _LARGEST_TABLE:
        pairs: list[tuple[int, ...]] = [()] * (size * size)
        for number, ray in enumerate(rays):
            for steps, place in enumerate(ray):
                pairs[number // _WAYS * size + place] = ray[:steps]
        return Typed(places.lookup(body, pairs, type_, (first.expr, size), (last, size)), type_)

    def found(a: ex.Expr, b: ex.Expr) -> ex.Expr:
        def along(way: ex.Expr) -> ex.Expr:
            ray = Typed(places.lookup(body, rays, type_, (a, size), (way, _WAYS)), type_)
            steps = ex.Arithmetic("-", ex.Position(b, ray.expr), ex.Const(1), at.place)
            return _taken(body, ray, steps, start)

        way = Typed(_heading(body, grid, a, b, at), directions.table(body.context).row_type.maybe)
        return places.unless_none(body, way, along, ex.Const((), type_)).expr

    other = Typed(last, first.type)
    return Typed(
        body.once(first, lambda a: body.once(other, lambda b: found(a.expr, b.expr))), type_
    )


def _taken(body: Body, items: Typed, count: ex.Expr, node: Syntax) -> ex.Expr:
    """The start of a list. That of an entry of a small table is looked up too."""
    lookup = items.expr
    if isinstance(lookup, ex.Lookup):
        lists = [entry for entry in body.program.arrays[lookup.array] if isinstance(entry, tuple)]
        lengths = max(map(len, lists)) + 1
        if len(lists) * lengths <= _LARGEST_TABLE:
            starts = (entry[:n] for entry in lists for n in range(lengths))
            low = ex.Arithmetic("max", count, ex.Const(0), node.at.place)
            axes = (lookup.index, len(lists)), (low, lengths)
            return places.lookup(body, starts, items.type, *axes)
    arguments = (Lowered(node.at, node, value) for value in (items, Typed(count, NUMBER)))
    taken = BUILT_IN["take"].lower(body, node.at, *arguments)
    assert taken is not None
    return taken.expr


def _cut(name: str, keeps_it: bool) -> None:
    usage = f"{name}(x in items if test)"

    @built_in(usage)
    def lower(body: Body, at: Span, search: Syntax) -> Typed:
        clause = sx.as_clause(search)
        if clause is None or clause.condition is None:
            message = problem("misplaced-test", "`{name}` needs a test to stop at", name=name)
            raise error(search.at.place, message, msg("write `{usage}`", usage=usage))
        source = clause.source
        is_ray = isinstance(source, sx.Call) and len(source.arguments) == 2
        callee = source.callee if isinstance(source, sx.Call) else None
        is_ray &= isinstance(callee, sx.Name) and callee.name == "ray"
        if not (is_ray and isinstance(source, sx.Call)) or "ray" in body.symbols.functions:
            return _until(body, body.items(source), clause, keeps_it)
        start = places.on_grid(body, source.arguments[0], may_grow=True)
        ways, rays = _ways(body, start, source.arguments[1]), _rays(start.board)
        type_ = start.table.row_type.listed

        def cut(row: Typed, way: Typed) -> ex.Expr:
            if sites := growing.sites_of(body, start.table, at):
                return _until(body, growing.ray(sites, row, way), clause, keeps_it).expr
            ray = places.lookup(body, rays, type_, (row.expr, len(start.rows)), (way.expr, _WAYS))
            return _until(body, Typed(ray, type_), clause, keeps_it).expr

        def each_ray(row: Typed) -> ex.Expr:
            if not ways.type.is_list:
                return cut(row, ways)
            way = body.local(ways.type.item)
            return ex.Fold("flat", ways.expr, way.slot, None, cut(row, typed(way)), at.place)

        return places.unless_none(
            body,
            start.value,
            lambda row: body.once(Typed(row, type_.item), each_ray),
            ex.Const((), type_),
        )


def _until(body: Body, items: Typed, clause: sx.Clause, keeps_it: bool) -> Typed:
    """The items before the first one that passes the clause's test."""
    assert clause.condition is not None
    place = clause.at.place
    items = coerce(body, items, items.type.sure, clause.source.at)
    with body.scope(), body.aside() as steps:
        each = body.read(body.bind(clause.name.name, items.type.item))
        test = body.condition(clause.condition)
    if steps:
        message = problem(
            "steps-not-allowed", "this test may only read the game: no rolls or questions"
        )
        raise error(clause.condition.at.place, message)

    def start_of(listed: ex.Expr) -> ex.Expr:
        def shortened(stop: ex.Expr) -> ex.Expr:
            count: ex.Expr = ex.Position(stop, listed)
            if not keeps_it:
                count = ex.Arithmetic("-", count, ex.Const(1), place)
            return _taken(body, Typed(listed, items.type), count, clause.source)

        first = Typed(ex.Fold("first", listed, each.slot, test, each, place), each.type.maybe)
        return body.once(
            first,
            lambda stop: ex.Either(is_present(stop.expr), shortened(narrowed(stop.expr)), listed),
        )

    if isinstance(lookup := items.expr, ex.Lookup):
        found = body.once(
            typed(lookup.index), lambda i: start_of(ex.Lookup(lookup.array, i.expr, lookup.type))
        )
        return Typed(found, items.type)
    return Typed(body.once(items, lambda known: start_of(known.expr)), items.type)


_cut("before_first", False)
_cut("up_to_first", True)
