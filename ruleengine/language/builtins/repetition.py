"""Counting how often a position has occurred: `remember_position` and `times_seen`.

A position is kept as a fingerprint of 56 bits, in a ring of the latest ones. The ring is an
ordinary variable with no name, so tries, searches, samples and records need know nothing of it.
Its row 0 holds how many positions have been remembered. Each other row holds two numbers: the
first part of a fingerprint, and the second part times `_SEATS` plus a code for whose turn it was.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from ruleengine.diagnostics import Place, error
from ruleengine.i18n import msg, problem
from ruleengine.language.builtins.registry import built_in
from ruleengine.language.lowering import position
from ruleengine.language.lowering.body import Body, Context, Generated
from ruleengine.language.symbols.entries import Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Axis, Family
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx

_SEATS = 64
_ANYONE = 0
"""The code for a position that was remembered with no player. A player's is 1 plus the seat."""


@dataclass(eq=False, kw_only=True)
class _History(Generated):
    """The function that gives the present position's fingerprint, and the ring of those kept."""

    variable: int
    ring: Family
    memory: int
    is_written: bool = False
    first_read: Place | None = None

    def word(self, row: ex.Expr, column: int) -> ex.Load:
        return ex.Load(self.variable, self.ring.address([row, ex.Const(column)]), NUMBER)

    @property
    def count(self) -> ex.Load:
        return self.word(ex.Const(0), 0)


@built_in("remember_position(player?)", True)
def _remember_position(body: Body, at: sx.Span, player: sx.Syntax | None = None) -> None:
    history, place = _history(body.context, at.place), at.place
    history.is_written = True
    turn = body.store(typed(_turn_code(body, player, place)), place)
    found = body.store(_fingerprint(body, history, place), place)
    oldest = ex.Arithmetic("%", history.count, ex.Const(history.memory), place)
    row = body.store(typed(ex.Arithmetic("+", oldest, ex.Const(1), place)), place)
    second = ex.Arithmetic("*", _part(found, 2, place), ex.Const(_SEATS), place)
    _set(body, history.word(row, 0), _part(found, 1, place), place)
    _set(body, history.word(row, 1), ex.Arithmetic("+", second, turn, place), place)
    _set(body, history.count, ex.Arithmetic("+", history.count, ex.Const(1), place), place)


@built_in("forget_positions()", True)
def _forget_positions(body: Body, at: sx.Span) -> None:
    _set(body, _history(body.context, at.place).count, ex.Const(0), at.place)


@built_in("times_seen(player?)")
def _times_seen(body: Body, at: sx.Span, player: sx.Syntax | None = None) -> Typed:
    history, place = _history(body.context, at.place), at.place
    history.first_read = history.first_read or place
    turn, first, row = (body.local(NUMBER) for _ in range(3))
    found = body.local(NUMBER.listed)
    second, code = (
        ex.Arithmetic(op, history.word(row, 1), ex.Const(_SEATS), place) for op in ("//", "%")
    )
    is_rest_equal: ex.Expr = ex.Compare("==", second, _part(found, 2, place))
    if player is not None:
        same_turn = ex.Logic(
            "or", ex.Compare("==", code, turn), ex.Compare("==", code, ex.Const(_ANYONE))
        )
        is_rest_equal = ex.Logic("and", is_rest_equal, same_turn)
    is_equal = ex.Logic("and", ex.Compare("==", history.word(row, 0), first), is_rest_equal)
    kept = ex.Arithmetic("min", history.count, ex.Const(history.memory), place)
    times: ex.Expr = ex.Fold(
        "count", ex.Range(ex.Const(1), kept, place), row.slot, is_equal, row, place
    )
    code_of_player = _turn_code(body, player, place)
    times = ex.Let(first.slot, _part(found, 1, place), times)
    times = ex.Let(found.slot, _fingerprint(body, history, place).expr, times)
    return typed(ex.Let(turn.slot, code_of_player, times))


def check(context: Context) -> None:
    """Call it once all steps are lowered."""
    position.check(context)
    histories = {function for function, _ in context.instances if isinstance(function, _History)}
    for history in histories if not context.report.has_errors else ():
        if history.first_read and not history.is_written:
            with context.report.recovering():
                raise error(
                    history.first_read,
                    problem(
                        "no-position-remembered",
                        "this is always 0, because no step remembers a position",
                    ),
                    msg("write the step `remember_position(p)` at the start of each turn"),
                )


def _set(body: Body, word: ex.Load, value: ex.Expr, place: Place) -> None:
    body.emit(ins.Store(body.action(place), word.variable, word.address, value))


def _turn_code(body: Body, player: sx.Syntax | None, place: Place) -> ex.Expr:
    if player is None:
        return ex.Const(_ANYONE)
    return ex.Arithmetic("+", body.expect(player, PLAYER), ex.Const(1), place)


def _part(fingerprint: ex.Expr, number: int, place: Place) -> ex.Expr:
    return _sure(ex.Item(fingerprint, ex.Const(number)), place)


def _sure(value: ex.Expr, place: Place) -> ex.Expr:
    return ex.Need(value, problem("none-value", "`{text}` is none here", text="position"), place)


def _fingerprint(body: Body, history: _History, place: Place) -> Typed:
    found = body.call(history, [], place)
    assert found is not None
    return found


def _history(context: Context, place: Place) -> _History:
    def make() -> _History:
        rules, variables = position.read(context), context.program.variables
        for _, family in rules.parts:
            context.symbols.used.add((family.owner_type, family.name))
        axes = (Axis(NUMBER, range(rules.memory + 1)), Axis(NUMBER, range(2)))
        base = variables[-1].slots.stop if variables else 0
        variables.append(Family("", place, NUMBER, base, axes, False, shown=False))

        def build(body: Body) -> None:
            found: ex.Expr = ex.Const((0, 0), NUMBER.listed)
            for numbers in _Describer(body, rules.parts).lists():
                found = ex.Kernel("fingerprint", (found, numbers), place)
            body.returns = NUMBER.listed
            body.emit(ins.Return(body.origin(place), found))

        return _History(
            "position",
            place,
            (),
            build=build,
            kind="dispatch",
            variable=len(variables) - 1,
            ring=variables[-1],
            memory=rules.memory,
        )

    history = context.generated("position history", make)
    assert isinstance(history, _History)
    return history


class _Describer:
    """Lists that are equal in two positions just if what counts is equal in them.

    Copies of a piece are not told apart, and order counts only in a pile on a board.
    """

    def __init__(self, body: Body, parts: tuple[position.Part, ...]) -> None:
        self._body, self._parts, self._place = body, parts, body.place

    def lists(self) -> Iterator[ex.Expr]:
        for index, family in self._parts:
            yield self._over(family.axes, [], self._describing(index, family))

    def _describing(self, index: int, family: Family) -> Callable[[list[ex.Expr]], ex.Expr]:
        def slot(terms: list[ex.Expr]) -> ex.Expr:
            if index < 0:
                return self._closed(self._pile(family, family.address(terms, family.type)))
            value = self._faces(ex.Load(index, family.address(terms), family.type))
            return self._closed(value) if family.type.is_list else value

        return slot

    def _over(
        self, axes: tuple[Axis, ...], terms: list[ex.Expr], slot: Callable[[list[ex.Expr]], ex.Expr]
    ) -> ex.Expr:
        """What `slot` gives for each combination of the axes, as one list."""
        if not axes:
            value = slot(terms)
            return value if value.type.is_list else ex.MakeList((value,))
        term, rest = self._body.local(axes[0].type), axes[1:]
        value = self._over(rest, [*terms, term], slot) if rest else slot([*terms, term])
        source: ex.Expr = literal(tuple(axes[0].values), axes[0].type.listed).expr
        if axes[0].type.base == "piece":
            source = self._in_order(source, axes[0].type)
        op: ex.FoldOp = "flat" if value.type.is_list else "list"
        return ex.Fold(op, source, term.slot, None, value, self._place)

    def _in_order(self, pieces: ex.Expr, kind: Type) -> ex.Expr:
        """Sorted by face, zone and values, so that two copies may have changed places."""
        piece = self._body.local(kind)
        keys: list[ex.Expr] = [
            self._faces(ex.Load(index, family.address([piece]), family.type))
            for index, family in self._parts
            if index >= 0 and not family.type.is_list and [a.type for a in family.axes] == [kind]
        ]
        if any(index < 0 and family.type.table == kind.table for index, family in self._parts):
            keys.append(ex.Where(piece, kind.table))
        for key in (*keys, ex.Face(piece, kind.table)):
            pieces = self._by(pieces, piece, key)
        return pieces

    def _by(self, items: ex.Expr, item: ex.Local, key: ex.Expr) -> ex.Expr:
        if key.type.optional:
            is_there = ex.Compare("!=", key, ex.Const(NONE, key.type))
            key = ex.Either(is_there, _sure(key, self._place), ex.Const(-1, key.type.sure))
        return ex.Fold("sort", items, item.slot, None, key, self._place)

    def _pile(self, family: Family, zone: ex.Expr) -> ex.Expr:
        is_stack = position.is_on_a_board(self._body.context, family)
        pieces: ex.Expr = ex.Contents(zone, family.type.table, is_stack)
        if not is_stack:
            piece = self._body.local(pieces.type.item)
            pieces = self._by(pieces, piece, ex.Face(piece, family.type.table))
        return self._faces(pieces)

    def _faces(self, value: ex.Expr) -> ex.Expr:
        """The value, with a face in place of each piece."""
        type_, place = value.type, self._place
        if type_.base != "piece":
            return value
        if type_.is_list:
            piece = self._body.local(replace(type_, is_list=False, nested=False))
            return ex.Fold("list", value, piece.slot, None, self._faces(piece), place)
        if not type_.optional:
            return ex.Face(value, type_.table)
        kind = self._body.symbols.tables[type_.table]
        nothing = ex.Const(NONE, (NUMBER if kind.owned else Type("row", kind.index)).maybe)
        is_there = ex.Compare("!=", value, ex.Const(NONE, type_))
        return ex.Either(is_there, ex.Face(_sure(value, place), type_.table), nothing)

    def _closed(self, items: ex.Expr) -> ex.Expr:
        """With a mark after the last item, so that the lists of two slots stay apart."""
        return ex.Concat(
            items, ex.Const((NONE,), Type("unknown", optional=True, is_list=True)), self._place
        )
