"""Targets: values that are a piece of one kind, or a player, as in `minions + players`.

A piece is its own number, and a player is `player_code` of the seat, which is below 0. Only the
language knows the type: `passes/targets` turns it into the piece's before any analysis.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ruleengine.diagnostics import Place
from ruleengine.i18n import Problem, problem
from ruleengine.language.lowering.body import Body
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import NONE, PLAYER, Type, player_code
from ruleengine.syntax.expressions import Span


def mixed_kind(types: Iterable[Type]) -> int | None:
    """The kind, if these are players together with pieces or targets of just one kind."""
    sorts = {(type_.base, type_.table) for type_ in types if type_.base != "unknown"}
    bases, kinds = {base for base, _ in sorts}, {table for _, table in sorts if table >= 0}
    is_mix = "player" in bases and len(kinds) == 1 and bases <= {"piece", "player", "target"}
    return kinds.pop() if is_mix else None


def common_type(body: Body, types: Iterable[Type]) -> Type | None:
    """The type of one target, if only that can hold them all. The game then has targets."""
    if (kind := mixed_kind(types)) is None:
        return None
    body.context.has_targets = True
    return Type("target", kind)


def of_player(body: Body, player: Typed, kind: int) -> Typed:
    """`none` stays `none`."""
    type_ = Type("target", kind, player.type.optional)
    codes = body.program.array(tuple(map(player_code, range(body.context.players))))

    def unless_none(known: Typed) -> ex.Expr:
        code = ex.Lookup(codes, _read_as(known, PLAYER), type_.sure)
        is_there = ex.Compare("!=", known.expr, ex.Const(NONE, PLAYER.maybe))
        return ex.Either(is_there, code, ex.Const(NONE, type_))

    if type_.optional:
        return Typed(body.once(player, unless_none), type_)
    return Typed(ex.Lookup(codes, player.expr, type_), type_)


def _read_as(known: Typed, type_: Type) -> ex.Expr:
    if isinstance(known.expr, ex.Local):
        return ex.Local(known.expr.slot, type_)
    assert isinstance(known.expr, ex.Const) and isinstance(known.expr.value, int)
    return ex.Const(0 if known.expr.value == NONE else known.expr.value, type_)


def is_piece(known: Typed) -> ex.Expr:
    """Here and below, `known` is a local or a constant."""
    return ex.Compare(">=", _read_as(known, known.type.sure), ex.Const(0))


def piece_in(known: Typed) -> Typed:
    """For where a test has shown that it is one."""
    type_ = Type("piece", known.type.table)
    return Typed(_read_as(known, type_), type_)


def player_in(known: Typed, place: Place) -> Typed:
    code = _read_as(known, known.type.sure)
    return Typed(ex.Arithmetic("-", ex.Const(player_code(0)), code, place, PLAYER), PLAYER)


def _unless_none(body: Body, target: Typed, type_: Type, use: Callable[[Typed], ex.Expr]) -> Typed:
    def checked(known: Typed) -> ex.Expr:
        is_there = ex.Compare("!=", known.expr, ex.Const(NONE, known.type))
        return ex.Either(is_there, use(known), ex.Const(NONE, type_.maybe))

    is_optional = target.type.optional
    value = body.once(target, checked if is_optional else use)
    return Typed(value, type_.maybe if is_optional else type_)


def if_it_is(body: Body, target: Typed, base: str, at: Span) -> Typed:
    """The `player`, or else the piece, that it is. `none` if it is the other."""
    type_ = (PLAYER if base == "player" else Type("piece", target.type.table)).maybe
    return _unless_none(body, target, type_, lambda known: _side(known, type_, at))


def _side(known: Typed, type_: Type, at: Span) -> ex.Expr:
    missing = ex.Const(NONE, type_.maybe)
    if type_.base == "player":
        return ex.Either(is_piece(known), missing, player_in(known, at.place).expr)
    return ex.Either(is_piece(known), piece_in(known).expr, missing)


def must_be(body: Body, target: Typed, base: str, at: Span, fault: Problem | None = None) -> Typed:
    """As `if_it_is`, but the other is a fault in play."""
    kind = body.symbols.tables[target.type.table]
    type_ = PLAYER if base == "player" else kind.type
    if base == "player":
        usual = problem(
            "wrong-target",
            "`{text}` is a `{kind}` here, but a player is needed: test `is_player({text})` first",
            text=at.text,
            kind=kind.name,
        )
    else:
        usual = problem(
            "wrong-target",
            "`{text}` is a player here, but a `{kind}` is needed: test `is_player({text})` first",
            text=at.text,
            kind=kind.name,
        )
    return _unless_none(
        body, target, type_, lambda it: ex.Need(_side(it, type_, at), fault or usual, at.place)
    )
