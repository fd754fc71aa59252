"""Lists the links that a longest trail may use, as the `trail` kernel takes them."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering.ways import Way, Ways
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.shorthands import all_hold
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.syntax.expressions import Span

_DEAD_END = ex.Const(-1)


def links(ways: Ways, at: Span) -> ex.Expr:
    """Four numbers for each link: its two places, its length, and 1 if it is one-way."""
    lines = next((way for way in ways.all if _lines(ways, way) and not way.gives_links), None)
    places = next((way.type for way in ways.all if not lines or way.type != lines.type), None)
    for way in ways.pricing(places) if places else ():
        message = problem(
            "unused-cost", "the length of a trail is that of its links, not its places"
        )
        raise error(way.at.place, message, msg("write only `x in places if test`"))
    if lines:
        return _along_lines(ways, lines, places, at)
    assert places is not None
    return _between_places(ways, places, at)


def _lines(ways: Ways, way: Way) -> Board | None:
    """The way's board, if it is about routes or edges."""
    board = ways.body.symbols.tables[way.type.table].board if way.type.base == "row" else None
    return board if board and board.part in ("routes", "edges") else None


def _ends(board: Board) -> Sequence[Sequence[int]]:
    """On a board that does not declare its corners, edges end where their outlines do."""
    numbers: dict[tuple[float, float], int] = {}
    return board.ends or [
        [numbers.setdefault((round(x, 3), round(y, 3)), len(numbers)) for x, y in line]
        for line in board.outlines
    ]


def _along_lines(ways: Ways, lines: Way, places: Type | None, at: Span) -> ex.Expr:
    """A trail may end at a place that is barred, but not pass through it."""
    body, board = ways.body, _lines(ways, lines)
    assert board is not None
    if places:
        ways.linking(places)
    ends = ways.touching(lines, places) if places else _ends(board)
    usable = tuple(link for link, pair in enumerate(ends) if len(pair) == 2)
    link = body.local(lines.type)

    def end(side: int) -> ex.Expr:
        array = body.program.array(tuple(pair[side] for pair in ends))
        is_open = ways.about(ex.Lookup(array, link, places), ways.allows) if places else None
        number = ex.Lookup(array, link, NUMBER)
        return number if is_open is None else ex.Either(is_open, number, _DEAD_END)

    flags = body.program.array(tuple(int(n in board.one_way) for n in range(len(ends))))
    one = ex.MakeList((end(0), end(-1), ways.cost(link) or ex.ONE, ex.Lookup(flags, link, NUMBER)))
    source = ex.Const(usable, lines.type.listed)
    return ex.Fold("flat", source, link.slot, ways.allows(link), one, at.place)


def _between_places(ways: Ways, places: Type, at: Span) -> ex.Expr:
    """Two places that lead to each other have one link, which the lower of them lists."""
    body, size = ways.body, ways.size(places)
    here, there = body.local(places), body.local(places)
    numbers = body.program.array(tuple(range(size)))
    low, high = (ex.Lookup(numbers, place, NUMBER) for place in (here, there))
    forth, back = ways.steps(here), ways.steps(there)
    is_back = all_hold(back.test, ex.Compare("==", back.there, here))
    leads_back = ex.Fold("any", back.source, back.item.slot, is_back, ex.TRUE, at.place)
    one_way = body.local(NUMBER)
    is_new = ex.Logic("or", ex.Compare("==", one_way, ex.ONE), ex.Compare("<", low, high))
    nothing = ex.Const((), NUMBER.listed)
    one = ex.MakeList((low, high, forth.cost() if forth.cost else ex.ONE, one_way))
    listed: ex.Expr = ex.Let(
        one_way.slot, ex.Either(leads_back, ex.ZERO, ex.ONE), ex.Either(is_new, one, nothing)
    )
    if (is_open := ways.allows(there)) is not None:
        listed = ex.Either(is_open, listed, nothing)
    listed = ex.Let(there.slot, forth.there, listed)
    leaving = ex.Fold("flat", forth.source, forth.item.slot, forth.test, listed, at.place)
    source = ex.Const(tuple(range(size)), places.listed)
    return ex.Fold("flat", source, here.slot, ways.allows(here), leaving, at.place)
