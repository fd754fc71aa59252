"""The ways that a search may take, as a designer writes them after its other arguments.

    c in cells if TEST                                    the places that may be used
    r in routes if TEST                                   the routes or edges that may be used
    COST for c in cells if TEST                           either of those, with what each costs
    PLACES for c in cells if TEST                         the designer's own links from each place
    COST for a in cells for b in PLACES if TEST           the same, with what each step costs

A way is kept as syntax, and lowered for each place or link that it is asked about.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import NamedTuple

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import (
    as_list,
    is_listlike,
    is_present,
    mismatch,
    narrowed,
)
from ruleengine.language.lowering.tiles import growing
from ruleengine.language.symbols.entries import TableSymbol, Typed, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.shorthands import all_hold, contains, with_lets
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.syntax import expressions as sx


class Way:
    """One argument. It is about the items of `type`: places, or what lies between them."""

    def __init__(self, ways: Ways, node: sx.Syntax, hint: Type | None) -> None:
        self._body = body = ways.body
        self.at = node.at
        self._clause, self.onward, self.item = _parts(node)
        source = self._clause.source if self._clause else node
        found = body.value(source, hint.listed if hint else None)
        if is_listlike(body.context, found.type):
            found = as_list(body, found, source.at, ordered=False)
        if found.type == Type("unknown", is_list=True) and hint:
            found = Typed(ex.Const((), hint.listed), hint.listed)
        if not found.type.is_list or found.type.base not in ("row", "number"):
            advice = msg("name the places that may be used, as in `c in cells if test`")
            raise mismatch(body.context, source.at, found.type, msg("a list of places"), advice)
        self.type = found.type.item.sure
        self.span = _span(found.expr)
        """The items, if they are all those from one number to another."""
        is_whole = self.type.base == "row" and self.span == body.symbols.every(self.type)
        self._members = None if is_whole else found if self.span else ways.let(found)
        self.gives_links = self.onward is not None or self._item_is_links()

    def _item_is_links(self) -> bool:
        if self.item is None:
            return False
        with self._naming(self._clause, self._body.local(self.type)):
            found = self._body.stepless(self.item).type
        return is_listlike(self._body.context, found) or found.base == "row"

    @contextmanager
    def _naming(self, clause: sx.Clause | None, item: ex.Local) -> Iterator[None]:
        with self._body.scope():
            if clause:
                self._body.scopes[-1][clause.name.name] = typed(item)
            yield

    def allows(self, item: ex.Local) -> ex.Expr | None:
        tests: list[ex.Expr] = []
        if self._members and self.span and self.type == NUMBER:
            tests.append(ex.Compare(">=", item, ex.Const(self.span.start)))
            tests.append(ex.Compare("<", item, ex.Const(self.span.stop)))
        elif self._members:
            tests.append(contains(self._members.expr, item))
        if self._clause and self._clause.condition:
            with self._naming(self._clause, item):
                tests.append(self._body.stepless(self._clause.condition, BOOL).expr)
        return all_hold(*tests) if tests else None

    @property
    def has_cost(self) -> bool:
        return self.item is not None and (self.onward is not None or not self.gives_links)

    def cost(self, item: ex.Local, onward: ex.Local | None = None) -> ex.Expr:
        assert self.item is not None
        with self._naming(self._clause, item), self._naming(self.onward, onward or item):
            return self._body.stepless(self.item, NUMBER).expr

    def links(self, here: ex.Local) -> ex.Expr:
        """The designer's own list of places. There may be `NONE` in it."""
        body, node = self._body, self.onward.source if self.onward else self.item
        assert node is not None
        with self._naming(self._clause, here):
            found = body.stepless(node)
        if is_listlike(body.context, found.type):
            found = as_list(body, found, node.at)
        if found.type.item.sure != self.type:
            hint = msg("give the places that one step leads to, or a number for what it costs")
            raise mismatch(body.context, node.at, found.type, self.type.listed, hint)
        return found.expr if found.type.is_list else ex.MakeList((found.expr,))

    def allows_step(self, here: ex.Local, there: ex.Local) -> ex.Expr | None:
        if not (self.onward and self.onward.condition):
            return None
        with self._naming(self._clause, here), self._naming(self.onward, there):
            return self._body.stepless(self.onward.condition, BOOL).expr


def _parts(node: sx.Syntax) -> tuple[sx.Clause | None, sx.Clause | None, sx.Syntax | None]:
    """The two clauses, and what is before them unless that only repeats the last one's name."""
    if isinstance(node, sx.Group):
        return _parts(node.inner)
    if isinstance(node, sx.ListOf) and len(node.items) == 1:
        inner = _parts(node.items[0])
        return inner if inner[0] and not inner[1] else (None, None, None)
    if not isinstance(node, sx.Comprehension):
        return sx.as_clause(node), None, None
    first, *others = node.clauses
    if len(others) > 1:
        message = problem("several-for-clauses", "a step has two places, so at most two `for`s")
        raise error(others[1].at.place, message, msg("list the next places in a function"))
    is_name = isinstance(node.item, sx.Name) and node.item.name == node.clauses[-1].name.name
    return first, others[0] if others else None, None if is_name else node.item


def _span(items: ex.Expr) -> range | None:
    match items:
        case ex.Range(ex.Const(int() as low), ex.Const(int() as high)):
            return range(low, high + 1)
        case ex.Const(tuple() as values) if values:
            span = range(values[0], values[0] + len(values))
            return span if tuple(span) == values else None
    return None


class Steps(NamedTuple):
    """A loop over the steps from one place."""

    source: ex.Expr
    item: ex.Local
    test: ex.Expr | None
    there: ex.Expr
    cost: Callable[[], ex.Expr] | None = None


class Ways:
    """All the ways of one search. What it gives holds inside `around`."""

    def __init__(
        self, body: Body, at: sx.Span, nodes: Sequence[sx.Syntax], hint: Type | None = None
    ) -> None:
        self.body, self._at = body, at
        self._lets: list[tuple[int, ex.Expr]] = []
        self.all = [Way(self, node, hint) for node in nodes]

    def let(self, value: Typed) -> Typed:
        if isinstance(value.expr, ex.Local | ex.Const):
            return value
        local = self.body.local(value.type)
        self._lets.append((local.slot, value.expr))
        return typed(local)

    def around(self, found: ex.Expr, type_: Type) -> Typed:
        return Typed(with_lets(self._lets, found), type_)

    def allows(self, item: ex.Local) -> ex.Expr | None:
        tests = [way.allows(item) for way in self.all if way.type == item.type]
        return all_hold(*tests) if any(tests) else None

    def pricing(self, type_: Type) -> list[Way]:
        """The ways that say what a place or a link of that type costs."""
        return [w for w in self.all if w.type == type_ and w.has_cost and not w.gives_links]

    def cost(self, item: ex.Local) -> ex.Expr | None:
        costs = [way.cost(item) for way in self.pricing(item.type)]
        place = self._at.place
        return reduce(lambda a, b: ex.Arithmetic("+", a, b, place), costs) if costs else None

    def size(self, places: Type) -> int:
        """Every place is a number below this."""
        if places.base == "row":
            return len(self.body.symbols.every(places))
        spans = [way.span for way in self.all if way.type == places and way.span]
        if not spans or spans[0].start < 0 or spans[0].stop > LIST_LENGTH:
            message = problem(
                "unbounded-places",
                "numbers that stand for places need a fixed range, within 0..{limit}",
                limit=LIST_LENGTH - 1,
            )
            hint = msg("give it with the links, as in `next_to(n) for n in 1..100`")
            raise error(self._at.place, message, hint)
        return spans[0].stop

    def linking(self, places: Type) -> Way | None:
        """The way that says how places are linked, if the board's own `adjacent` does not."""
        found = [way for way in self.all if way.gives_links or way.type != places]
        for way in found:
            if way.gives_links and way.type != places:
                raise mismatch(self.body.context, way.at, way.type.listed, places.listed)
            if way is not found[0] and (way.gives_links or way.type != found[0].type):
                message = problem("links-twice", "this says a second time how places are linked")
                raise error(way.at.place, message, msg("put both tests in one list of links"))
        return found[0] if found else None

    def steps(self, here: ex.Local, is_mutual: bool = False) -> Steps:
        """If `is_mutual`, a one-way route may be taken backwards too."""
        body, places = self.body, here.type
        way = self.linking(places)
        table = body.symbols.tables[places.table] if places.base == "row" else None
        if way is None and table and (sites := growing.sites_of(body, table, self._at)):
            there = body.local(places)
            return Steps(growing.adjacent(sites, here), there, None, there)
        if way is None:
            there, near = body.local(places), body.program.array(self._adjacent(places, is_mutual))
            return Steps(ex.Lookup(near, here, places.listed), there, None, there)
        if not way.gives_links:
            return self._crossings(way, here, is_mutual)
        links, there = way.links(here), body.local(places)
        if links.type.optional:
            each = body.local(links.type.item)
            links = ex.Fold(
                "list", links, each.slot, is_present(each), narrowed(each), way.at.place
            )
        cost = (lambda: way.cost(here, there)) if way.has_cost else None
        return Steps(links, there, way.allows_step(here, there), there, cost)

    def _adjacent(self, places: Type, is_mutual: bool) -> tuple[tuple[int, ...], ...]:
        board = self.body.symbols.tables[places.table].board if places.base == "row" else None
        if board is None:
            if places.base == "row" and self.body.report.is_poisoned(
                self.body.symbols.tables[places.table].name
            ):
                raise Reported
            raise error(
                self._at.place,
                problem(
                    "not-a-board",
                    "{type} is not a place on a board, so nothing says what is next to it",
                    type=self.body.symbols.describe(places),
                ),
                msg("declare it under `boards`, or give links, as in `next_to(x) for x in places`"),
            )
        if not is_mutual or board.kind != "map":
            return board.links
        both = [set(near) for near in board.links]
        for place, near in enumerate(board.links):
            for other in near:
                both[other].add(place)
        return tuple(tuple(sorted(near)) for near in both)

    def _crossings(self, way: Way, here: ex.Local, is_mutual: bool) -> Steps:
        """Steps by way of another part of the board, such as a route. Each has a number."""
        body, array = self.body, self.body.program.array
        between = body.symbols.tables[way.type.table] if way.type.base == "row" else None
        touching = self.touching(way, here.type)
        one_way = between.board.one_way if between and between.board and not is_mutual else ()
        crossings = [
            (start, link, end)
            for link, ends in enumerate(touching)
            for start in (ends[:1] if link in one_way else ends)
            for end in ends
            if end != start
        ]
        leaving: list[list[int]] = [[] for _ in body.symbols.every(here.type)]
        for number, (start, _, _) in enumerate(crossings):
            leaving[start].append(number)
        crossing = body.local(NUMBER)
        link = ex.Lookup(array(tuple(link for _, link, _ in crossings)), crossing, way.type)
        there = ex.Lookup(array(tuple(end for _, _, end in crossings)), crossing, here.type)
        source = ex.Lookup(array(tuple(map(tuple, leaving))), here, NUMBER.listed)

        def cost() -> ex.Expr:
            return self.about(link, self.cost) or ex.Const(1)

        test = self.about(link, self.allows)
        return Steps(source, crossing, test, there, cost if self.pricing(way.type) else None)

    def about(self, item: ex.Expr, rule: Callable[[ex.Local], ex.Expr | None]) -> ex.Expr | None:
        """What a rule says of a place or a link that has no name yet."""
        local = self.body.local(item.type)
        found = rule(local)
        return None if found is None else ex.Let(local.slot, item, found)

    def touching(self, way: Way, places: Type) -> Sequence[Sequence[int]]:
        """For each route, edge or corner that the way is about, the places that it joins."""
        tables = self.body.symbols.tables
        if way.type.base == places.base == "row":
            found = _touching(tables[way.type.table], tables[places.table])
            if found is not None:
                return found
        describe = self.body.symbols.describe
        message = problem(
            "not-a-link",
            "{link} does not lead from {place} to another",
            link=describe(way.type),
            place=describe(places),
        )
        hint = msg("name the places themselves, or the routes or edges of their board")
        raise error(way.at.place, message, hint)


def _touching(links: TableSymbol, places: TableSymbol) -> Sequence[Sequence[int]] | None:
    between, board = links.board, places.board
    if between is None or board is None or between.tables["places"] != board.tables["places"]:
        return None
    match between.part, board.part:
        case ("routes", "places") | ("edges", "corners"):
            return between.ends
        case ("places", "routes") | ("corners", "edges"):
            meeting: list[list[int]] = [[] for _ in links.ids]
            for link, ends in enumerate(board.ends):
                for end in ends:
                    meeting[end].append(link)
            return meeting
        case ("edges" | "corners", "places"):
            return [row for row in links.offered["places"].values if isinstance(row, tuple)]
    return None
