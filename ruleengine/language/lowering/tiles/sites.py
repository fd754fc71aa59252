"""The expressions that read where tiles lie. A site is a place, on one player's board or on all's.

The zones say which sites hold a tile. Nothing else does, so a rule may `move` a tile away.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.language.lowering.body import Body, Generated
from ruleengine.language.lowering.coercion import is_present, narrowed, row_of
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.shorthands import all_hold, any_holds
from ruleengine.program.ir.tilings import Design, Tiling
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type, Value

Use = Callable[[ex.Expr], ex.Expr]


class Site(NamedTuple):
    """Both are cheap to work out again."""

    player: ex.Expr | None
    place: ex.Expr

    @property
    def terms(self) -> list[ex.Expr]:
        return [self.place] if self.player is None else [self.player, self.place]


def index(major: ex.Expr, size: int, minor: ex.Expr, type_: Type = NUMBER) -> ex.Expr:
    return ex.Address(0, (major, minor), (size, 1), type=type_)


class Sites:
    """Writes expressions for one routine. A lie is a tile's row and its turn, as one number."""

    def __init__(self, body: Body, tiling: Tiling, at: Place) -> None:
        self.body, self.tiling, self.at = body, tiling, at
        self.grid = body.symbols.tables[tiling.places]
        self.zones = body.program.zones[tiling.zone]
        self.is_owned = len(self.zones.axes) > 1
        self.sides = len(tiling.sides)
        self.place_type, self.tile_type = self.grid.row_type, Type("piece", tiling.kind)
        self.part_type, self.turn_type = Type("row", tiling.parts), Type("row", tiling.turns)
        self.word_type = Type("row", tiling.words)

    @property
    def lies(self) -> list[Design]:
        return [lie for turned in self.tiling.lies for lie in turned]

    def call(
        self, name: str, build: Callable[..., ex.Expr | None], *arguments: Typed
    ) -> Typed | None:
        """Calls a routine that is written once: `build(sites, *parameters)` gives its value."""
        tiling, place = self.tiling, self.grid.place

        def written(body: Body) -> None:
            value = build(Sites(body, tiling, place), *(each.expr for each in body.parameters))
            if value is not None:
                body.returns = value.type
                body.emit(ins.Return(body.origin(place), value))

        function = self.body.context.generated(
            (name, "tiles", tiling.places), lambda: Generated(name, place, (), build=written)
        )
        return self.body.call(function, list(arguments), self.at)

    def value(self, name: str, build: Callable[..., ex.Expr], *arguments: Typed) -> Typed:
        found = self.call(name, build, *arguments)
        assert found is not None
        return found

    def arguments(self, site: Site) -> list[Typed]:
        """The place, and then the player if there is one."""
        player = [] if site.player is None else [Typed(site.player, PLAYER)]
        return [Typed(site.place, self.place_type), *player]

    def let(self, value: ex.Expr, use: Use) -> ex.Expr:
        return self.body.once(typed(value), lambda known: use(known.expr))

    def given(self, value: ex.Expr, use: Use, otherwise: ex.Expr) -> ex.Expr:
        """What `use` makes of the value, or `otherwise` if that is `none`."""
        if isinstance(value, ex.Const):
            sure = ex.Const(value.value, value.type.sure)
            return otherwise if value.value == NONE else use(sure)
        return self.let(value, lambda v: ex.Either(is_present(v), use(narrowed(v)), otherwise))

    def fold(
        self, op: ex.FoldOp, source: ex.Expr, test: Use | None = None, body: Use | None = None
    ) -> ex.Expr:
        each = self.body.local(source.type.item)
        condition = test(each) if test else None
        return ex.Fold(op, source, each.slot, condition, body(each) if body else each, self.at)

    def table(self, values: Iterable[Value], at: ex.Expr, type_: Type) -> ex.Expr:
        return ex.Lookup(self.body.program.array(tuple(values)), at, type_)

    def load(self, variable: int, *terms: ex.Expr) -> ex.Expr:
        family = self.body.program.variables[variable]
        return ex.Load(variable, family.address(terms), family.type)

    def store(self, variable: int, terms: list[ex.Expr], value: ex.Expr) -> None:
        address = self.body.program.variables[variable].address(terms)
        self.body.emit(ins.Store(self.body.origin(self.at), variable, address, value))

    def places(self, op: ex.FoldOp = "list", test: Use | None = None) -> ex.Expr:
        """A fold over the places that the board has now."""
        if (growth := self.tiling.growth) is None:
            rows = ex.Const(tuple(range(len(self.grid.ids))), self.place_type.listed)
            return self.fold(op, rows, test)
        last = ex.Arithmetic("-", self.load(growth.count), ex.Const(1), self.at)
        only = (lambda number: test(self.row(number))) if test else None
        return self.fold(op, ex.Range(ex.Const(0), last, self.at), only, self.row)

    def row(self, number: ex.Expr, type_: Type | None = None) -> ex.Expr:
        return ex.Address(0, (number,), (1,), type=type_ or self.place_type)

    def beside(self, place: ex.Expr, side: ex.Expr) -> ex.Expr:
        """The place across that side, or `none`."""
        if growth := self.tiling.growth:
            return self.load(growth.beside, place, side)
        assert self.grid.board is not None
        steps = zip(*(self.grid.board.steps[word] for word in self.tiling.sides), strict=True)
        found = (other for around in steps for other in around)
        return self.table(found, index(place, self.sides, side), self.place_type.maybe)

    def zone(self, site: Site) -> ex.Expr:
        return self.zones.address(site.terms, self.zones.type)

    def tile(self, site: Site) -> ex.Expr:
        return ex.Top(self.zone(site), self.tiling.kind)

    def is_taken(self, site: Site) -> ex.Expr:
        held = ex.Length(ex.Contents(self.zone(site), self.tiling.kind, False))
        return ex.Compare(">", held, ex.Const(0))

    def is_next_to_a_tile(self, site: Site) -> ex.Expr:
        def is_taken(place: ex.Expr) -> ex.Expr:
            return self.is_taken(Site(site.player, place))

        around = (self.beside(site.place, ex.Const(side)) for side in range(self.sides))
        return any_holds(*(self.given(other, is_taken, ex.FALSE) for other in around))

    def with_lie(self, site: Site, use: Use, otherwise: ex.Expr) -> ex.Expr:
        """What `use` makes of the lie of the tile there, or `otherwise` if there is none."""

        def of_tile(tile: ex.Expr) -> ex.Expr:
            row = row_of(self.body.context, tile, self.tiling.kind)
            return self.let(index(row, self.sides, self.load(self.tiling.turn, *site.terms)), use)

        return self.given(self.tile(site), of_tile, otherwise)

    def _at(self, number: ex.Expr, use: Callable[[Site], ex.Expr]) -> ex.Expr:
        """`number` counts the board's zones from the first."""
        if not self.is_owned:
            return use(Site(None, number))
        size, every = len(self.grid.ids), range(len(self.zones.slots))
        player = self.table((n // size for n in every), number, PLAYER)
        place = self.table((n % size for n in every), number, self.place_type)
        return self.let(player, lambda p: self.let(place, lambda c: use(Site(p, c))))

    def with_site(
        self, tile: ex.Expr, use: Callable[[Site], ex.Expr], otherwise: ex.Expr
    ) -> ex.Expr:
        """What `use` makes of a tile's site, or `otherwise` if it is not laid."""
        own, count = self.zones.slots, self.body.program.zones[-1].slots.stop
        numbers = (zone - own.start if zone in own else NONE for zone in range(count))
        type_ = NUMBER if self.is_owned else self.place_type
        number = self.table(numbers, ex.Where(tile, self.tiling.kind), type_.maybe)
        return self.given(number, lambda known: self._at(known, use), otherwise)

    def with_number(
        self, number: ex.Expr, use: Callable[[Site], ex.Expr], otherwise: ex.Expr
    ) -> ex.Expr:
        """What `use` makes of the site of the laid tile with this number, if there is one."""

        def checked(site: Site) -> ex.Expr:
            is_same = ex.Compare("==", self.load(self.tiling.number, *site.terms), number)
            return ex.Either(all_hold(is_same, self.is_taken(site)), use(site), otherwise)

        return self.let(self.load(self.tiling.site, number), lambda n: self._at(n, checked))
