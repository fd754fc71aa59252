"""Built-in functions that only read the game."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from itertools import product

from ruleengine.diagnostics import error
from ruleengine.language import comprehensions, endings, expressions, grids, operators
from ruleengine.language.body import Body
from ruleengine.language.calls import built_in
from ruleengine.language.catalog import Typed
from ruleengine.language.coercion import as_list, as_piece, is_listlike, mismatch, sure
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type
from ruleengine.syntax.expressions import Binary, Conditional, Name, Span, Syntax


def _fold(usage: str, op: ex.FoldOp) -> None:
    built_in(usage)(lambda body, at, items: comprehensions.fold(body, op, items))


_fold("sum(numbers)", "sum")
_fold("any(tests)", "any")
_fold("all(tests)", "all")
_fold("sorted_by(key for x in items)", "sort")
_fold("with_least(key for x in items)", "least")
_fold("with_most(key for x in items)", "most")


def _matching(op: ex.FoldOp) -> None:
    """`count(hand, scout)` is short for `count(x in hand if x == scout)`."""

    @built_in(f"{op}(items, wanted?)")
    def lower(body: Body, at: Span, items: Syntax, wanted: Syntax | None = None) -> Typed:
        if wanted is not None:
            each = Name(items.at, " each")
            test = Binary(at, each, "==", wanted)
            items = Conditional(at, Binary(at, each, "in", items), test, None)
        return comprehensions.fold(body, op, items)


_matching("count")
_matching("first")


def _extreme(op: ex.FoldOp) -> None:
    @built_in(f"{op}(numbers, ...)")
    def lower(body: Body, at: Span, *arguments: Syntax) -> Typed:
        if len(arguments) == 1:
            return comprehensions.fold(body, op, arguments[0])
        numbers = [expressions.expect(body, argument, NUMBER) for argument in arguments]
        return Typed(reduce(lambda a, b: ex.Arithmetic(op, a, b, at.place), numbers), NUMBER)


_extreme("min")
_extreme("max")


@built_in("abs(number)")
def _abs(body: Body, at: Span, number: Syntax) -> Typed:
    found = expressions.expect(body, number, NUMBER)
    opposite = ex.Arithmetic("-", ex.Const(0), found, at.place)
    return Typed(ex.Arithmetic("max", found, opposite, at.place), NUMBER)


@built_in("sorted(numbers)")
def _sorted(body: Body, at: Span, items: Syntax) -> Typed:
    source = expressions.items(body, items)
    if source.type.base not in ("number", "row", "player") or source.type.optional:
        hint = "say what to sort by, as in `sorted_by(x.value for x in items)`"
        raise error(items.at.place, f"{body.catalog.describe(source.type)} has no order", hint)
    item = body.local(source.type.item)
    return Typed(ex.Fold("sort", source.expr, item.slot, None, item, at.place), source.type)


@built_in("top(zone)")
@built_in("last(items)")
def _last(body: Body, at: Span, items: Syntax) -> Typed:
    found = expressions.value(body, items)
    if found.type.base == "zone" and not found.type.is_list:
        top = ex.Top(sure(found, items.at).expr, found.type.table)
        return Typed(top, Type("piece", found.type.table, optional=True))
    source = as_list(body, found, items.at)
    last = body.once(source, lambda listed: ex.Item(listed.expr, ex.Length(listed.expr)))
    return Typed(last, source.type.item.maybe)


@built_in("bottom(zone)")
def _bottom(body: Body, at: Span, items: Syntax) -> Typed:
    source = expressions.items(body, items)
    return Typed(ex.Item(source.expr, ex.Const(1)), source.type.item.maybe)


def _picked(
    body: Body, source: Typed, positions: Callable[[Typed], ex.Expr], at: Span, keep: bool = False
) -> Typed:
    """The items at these positions; with `keep`, only each item's first occurrence."""
    index = body.local(NUMBER)

    def pick(items: Typed) -> ex.Expr:
        item = ex.Item(items.expr, index)
        test = ex.Compare("==", ex.Position(item, items.expr), index) if keep else None
        return ex.Fold("list", positions(items), index.slot, test, item, at.place)

    return Typed(body.once(source, pick), source.type)


def _positions(source: Typed, at: Span) -> ex.Expr:
    return ex.Range(ex.Const(1), ex.Length(source.expr), at.place)


def _backwards(body: Body, numbers: ex.Expr, at: Span) -> ex.Expr:
    index = body.local(NUMBER)
    key = ex.Arithmetic("-", ex.Const(0), index, at.place)
    return ex.Fold("sort", numbers, index.slot, None, key, at.place)


@built_in("reversed(items)")
def _reversed(body: Body, at: Span, items: Syntax) -> Typed:
    source = expressions.items(body, items)
    return _picked(body, source, lambda items: _backwards(body, _positions(items, at), at), at)


@built_in("distinct(items)")
def _distinct(body: Body, at: Span, items: Syntax) -> Typed:
    source = expressions.items(body, items)
    return _picked(body, source, lambda items: _positions(items, at), at, keep=True)


@built_in("take(items, number)")
def _take(body: Body, at: Span, items: Syntax, number: Syntax) -> Typed:
    source = expressions.items(body, items)
    wanted = expressions.expect(body, number, NUMBER)

    def positions(listed: Typed) -> ex.Expr:
        last = ex.Arithmetic("min", wanted, ex.Length(listed.expr), at.place)
        return ex.Range(ex.Const(1), last, at.place)

    return _picked(body, source, positions, at)


@built_in("position(item, items?)")
def _position(body: Body, at: Span, item: Syntax, items: Syntax | None = None) -> Typed:
    if items is not None:
        return Typed(operators.position(body, item, items, ordered=True), NUMBER)
    found = sure(expressions.value(body, item), item.at)
    if found.type.base in ("row", "player") and not found.type.is_list:
        return Typed(ex.Arithmetic("+", found.expr, ex.Const(1), at.place), NUMBER)
    piece, table = _piece(body, found, item.at)
    return Typed(ex.Position(piece, ex.Contents(ex.Where(piece, table), table)), NUMBER)


def _piece(body: Body, found: Typed, at: Span) -> tuple[ex.Expr, int]:
    found = sure(as_piece(body, found, at), at)
    if found.type.base != "piece" or found.type.is_list:
        raise mismatch(body.catalog, at, found.type, "a piece")
    return found.expr, found.type.table


@built_in("zone(piece)")
def _zone(body: Body, at: Span, item: Syntax) -> Typed:
    piece, table = _piece(body, expressions.value(body, item), item.at)
    return Typed(ex.Where(piece, table), Type("zone", table))


@built_in("holder(piece)")
def _holder(body: Body, at: Span, item: Syntax) -> Typed:
    found = expressions.value(body, item)
    if found.type.base == "zone" and not found.type.is_list:
        zone = sure(found, item.at).expr
    else:
        zone = ex.Where(*_piece(body, found, item.at))
    owners = (family.owner(z, "player") for family in body.catalog.zones for z in family.slots)
    array = body.catalog.array(tuple(NONE if seat is None else seat for seat in owners))
    return Typed(ex.Lookup(array, zone, PLAYER.maybe), PLAYER.maybe)


@built_in("host(piece)")
def _host(body: Body, at: Span, item: Syntax) -> Typed:
    """The piece, row or cell whose zone it is in, as `ship` for a piece in `ship.cargo`."""
    catalog = body.catalog
    piece, table = _piece(body, expressions.value(body, item), item.at)
    hosts: list[int] = []
    types: dict[Type, None] = {}
    for family in catalog.zones:
        axes = [axis for axis in family.axes if axis.type != PLAYER]
        if family.type.table != table or len(axes) != 1:
            hosts += [NONE] * len(family.slots)
            continue
        types[axes[0].type] = None
        which = family.axes.index(axes[0])
        hosts += [spot[which] for spot in product(*(axis.values for axis in family.axes))]
    name = catalog.tables[table].name
    if not types:
        hint = "for the player whose zone it is in, write `holder`"
        raise error(at.place, f"no zone of `{name}` belongs to a piece, a row or a cell", hint)
    if len(types) > 1:
        message = f"the host could be {' or '.join(map(catalog.describe, types))}"
        hint = f"say which, as in `first(x in ITEMS if {item.at.text} in x.ZONE)`"
        raise error(at.place, message, hint)
    found = ex.Lookup(catalog.array(tuple(hosts)), ex.Where(piece, table), next(iter(types)).maybe)
    return Typed(found, next(iter(types)).maybe)


@built_in("owner(piece)")
def _owner(body: Body, at: Span, item: Syntax) -> Typed:
    found = expressions.value(body, item)
    if is_listlike(body.catalog, found.type):
        raise mismatch(body.catalog, item.at, found.type, "a piece")
    piece, table = _piece(body, found, item.at)
    kind = body.catalog.tables[table]
    if not kind.owned:
        hint = "for the player whose zone it is in, write `holder`"
        raise error(at.place, f"`{kind.name}` is not `per: player`, so it has no owner", hint)
    seats = tuple(seat for seat in range(body.catalog.players) for _ in kind.ids)
    return Typed(ex.Lookup(body.catalog.array(seats), ex.Face(piece, table), PLAYER), PLAYER)


def _clockwise(body: Body, player: Syntax, skip: int) -> Typed:
    count = body.catalog.players
    orders = tuple(tuple((p + n) % count for n in range(skip, count)) for p in range(count))
    seat = expressions.expect(body, player, PLAYER)
    return Typed(ex.Lookup(body.catalog.array(orders), seat, PLAYER.listed), PLAYER.listed)


built_in("players_from(player)")(lambda body, at, player: _clockwise(body, player, 0))
built_in("others(player)")(lambda body, at, player: _clockwise(body, player, 1))
built_in("lines(cell, length)")(lambda body, at, cell, length: grids.lines(body, cell, length))


@built_in("winners(ending)")
def _winners(body: Body, at: Span, ending: Syntax) -> Typed:
    if not isinstance(ending, Name):
        raise error(ending.at.place, "expected the name of an ending")
    return endings.winners(body, ending.name, ending.at.place)
