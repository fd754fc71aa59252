"""When one type may stand for another, and the expression that converts it."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, error
from ruleengine.i18n import Message, msg, problem
from ruleengine.language.lowering import board_hints, counts, target_values
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.symbols.entries import Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.shorthands import is_filled
from ruleengine.program.ir.values import BOOL, NEGATED, NONE, NUMBER, PLAYER, Type, join
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.expressions import Span

TYPE_MISMATCH = "type-mismatch"


def mismatch(
    context: Context, at: Span, found: Type, wanted: Type | Message, hint: Message | None = None
) -> DefinitionError:
    """The fault of a value that is not of the type, or the sort of thing, that is wanted."""
    if isinstance(wanted, Type):
        if wanted.sure == NUMBER and (found.is_list or found.base == "zone"):
            hint = msg("for how many there are, write `count({text})`", text=at.text)
        elif wanted.sure == NUMBER and found.base == "bool":
            hint = msg("write `(1 if {text} else 0)`", text=at.text)
        elif wanted.sure == NUMBER:
            hint = hint or board_hints.for_number(context, at.text, found)
        wanted = context.symbols.describe(wanted)
    if hint is None and at.text == "this" and found.base == "row":
        table = context.symbols.tables[found.table]
        if not table.is_kind:
            hint = msg(
                "here `this` is a row of the table `{table}`, which no player owns; for every "
                "player, write a step with `p` in it and end it with `for p in players`",
                table=table.name,
            )
    message = problem(
        "type-mismatch",
        "expected {wanted}, but `{text}` is {type}",
        wanted=wanted,
        text=at.text,
        type=context.symbols.describe(found),
    )
    return error(at.place, message, hint)


def retyped(expr: ex.Expr, type_: Type) -> ex.Expr:
    """Gives a constant, such as a bare `none` or `[]`, the type that its use shows it to have."""
    return ex.Const(expr.value, type_) if isinstance(expr, ex.Const) else expr


def sure(value: Typed, at: Span) -> Typed:
    """A scalar that cannot be `none`: a fault in play if it is."""
    if not value.type.optional or value.type.is_list:
        return value
    message = problem("none-value", "`{text}` is none here", text=at.text)
    is_moved = at.text.startswith(("ahead(", "behind(")) and at.text.endswith(")")
    if isinstance(value.expr, ex.Top | ex.Item) and not is_moved:
        message = problem(
            "no-such-item",
            "there is no `{text}`: the zone or list is empty, or too short",
            text=at.text,
        )
    return Typed(ex.Need(value.expr, message, at.place), value.type.sure)


def is_listlike(context: Context, type_: Type) -> bool:
    is_line = type_.base == "row" and context.symbols.tables[type_.table].cells_of is not None
    return type_.is_list or type_.base == "zone" or is_line


def as_list(body: Body, value: Typed, at: Span, ordered: bool = True) -> Typed:
    """A zone stands for its pieces, and a line for its cells."""
    context, type_ = body.context, value.type
    if type_.nested:
        hint: Message | None = msg(
            "take one of its lists, or join them with `x for part in {text} for x in part`",
            text=at.text,
        )
        raise mismatch(context, at, type_, msg("a list or a zone"), hint)
    if type_.is_list:
        return counts.spelt_out(body, value, at.place) if type_.is_amount else value
    if not is_listlike(context, type_):
        hint = msg("to count, write `1..{text}`", text=at.text) if type_.base == "number" else None
        raise mismatch(context, at, type_, msg("a list or a zone"), hint)
    expr = sure(value, at).expr
    if type_.base == "zone":
        pieces = Type("piece", type_.table, is_list=True)
        return Typed(ex.Contents(expr, type_.table, ordered), pieces)
    cells = context.symbols.tables[type_.table].columns["cells"]
    return Typed(ex.Lookup(context.program.array(cells.values), expr, cells.type), cells.type)


def one_or_many(body: Body, value: Typed, at: Span) -> Typed:
    """A list of things that are there, from a list, a zone or one thing."""
    if is_listlike(body.context, value.type):
        found = as_list(body, value, at)
        return coerce(body, found, found.type.sure, at)
    value = sure(value, at)
    return Typed(ex.MakeList((value.expr,)), value.type.listed)


def row_of(context: Context, piece: ex.Expr, table: int) -> ex.Expr:
    face = ex.Face(piece, table)
    if not context.symbols.tables[table].owned:
        return face
    rows = tuple(range(len(context.symbols.tables[table].ids)))
    return ex.Lookup(
        context.program.array(rows * context.players), face, context.symbols.tables[table].row_type
    )


def names_one_piece(body: Body, value: Typed) -> bool:
    """Whether it is an id, written out, of which the game starts with exactly one piece."""
    row = value.expr.value if isinstance(value.expr, ex.Const) else None
    if value.type.base != "row" or not isinstance(row, int) or row == NONE:
        return False
    table = body.symbols.tables[value.type.table]
    return table.is_kind and not table.owned and table.copies[row] == 1


def as_piece(body: Body, value: Typed, at: Span) -> Typed:
    """An id stands for its piece when there is only one such piece. So may a target."""
    if value.type.base == "target" and not value.type.is_list:
        return target_values.must_be(body, value, "piece", at)
    if value.type.base != "row" or value.type.is_list:
        return value
    table = body.symbols.tables[value.type.table]
    if not table.is_kind:
        return value
    row = value.expr.value if isinstance(value.expr, ex.Const) else None
    copies = [table.copies[row]] if isinstance(row, int) and row != NONE else table.copies
    if table.owned or any(count != 1 for count in copies):
        hint = msg("say which, as in `first(x in ZONE if x == {text})`", text=at.text)
        if not any(copies):
            hint = msg("the game starts with none: write `create({text}, ZONE)`", text=at.text)
        raise error(
            at.place,
            problem("ambiguous-piece", "`{text}` does not name exactly one piece", text=at.text),
            hint,
        )
    slot = body.slot(table.type)
    matches = ex.Compare("==", ex.Face(body.read(slot), table.index), sure(value, at).expr)
    pieces = ex.Const(tuple(table.pieces), table.type.listed)
    return Typed(ex.Fold("first", pieces, slot, matches, body.read(slot), at.place), table.type)


def coerce(body: Body, value: Typed, wanted: Type, at: Span) -> Typed:
    context, found = body.context, value.type
    if wanted.is_amount:
        value = as_list(body, value, at, False) if found.base == "zone" else value
        return counts.counted(body, value, wanted, at)
    if wanted.nested:
        if join(found, wanted) != wanted:
            raise mismatch(context, at, found, wanted)
        return Typed(retyped(value.expr, wanted), wanted)
    if wanted.is_list and is_listlike(context, found):
        value = as_list(body, value, at)
        if join(value.type, wanted) == wanted:
            return Typed(retyped(value.expr, wanted), wanted)
        slot = body.slot(value.type.item)
        try:
            item = coerce(body, Typed(body.read(slot), value.type.item), wanted.item, at)
        except DefinitionError:
            raise mismatch(context, at, found, wanted) from None
        return Typed(ex.Fold("list", value.expr, slot, None, item.expr, at.place), wanted)
    if "target" in (found.base, wanted.base) and not found.is_list and not wanted.is_list:
        value = _to_or_from_target(body, value, wanted, at)
        found = value.type if value.type.base == "piece" else found
    if found.is_list == wanted.is_list and found.table == wanted.table:
        if (found.base, wanted.base) == ("row", "piece"):
            value = as_piece(body, value, at)
        elif (found.base, wanted.base) == ("piece", "row"):
            value = as_row(body, value)
    if join(value.type, wanted.maybe) != wanted.maybe:
        raise mismatch(context, at, found, wanted)
    if found.base == "unknown" and not wanted.optional:
        kind = context.symbols.tables[wanted.table].name if wanted.table >= 0 else wanted.base
        hint = msg("a variable that may be none starts as `no {kind}`", kind=kind)
        raise error(
            at.place,
            problem(
                "cannot-be-none",
                "expected {type}, which cannot be `none`",
                type=context.symbols.describe(wanted),
            ),
            hint,
        )
    return Typed(retyped(value.expr, wanted) if wanted.optional else sure(value, at).expr, wanted)


def _to_or_from_target(body: Body, value: Typed, wanted: Type, at: Span) -> Typed:
    match value.type.base, wanted.base:
        case "player", "target":
            return target_values.of_player(body, value, wanted.table)
        case "target", "player":
            return target_values.must_be(body, value, "player", at)
        case ("target", "piece" | "row") | ("row", "target") if value.type.table == wanted.table:
            return as_piece(body, value, at)
    return value


def _with_targets(body: Body, values: list[Typed], spans: list[Span], mixes: bool) -> list[Typed]:
    """Players beside pieces become targets. Beside an id, a target is its piece or else none."""
    if mixes and any(value.type.base == "player" for value in values):
        pairs = zip(values, spans, strict=True)
        values = [as_piece(body, v, at) if names_one_piece(body, v) else v for v, at in pairs]
    types = [value.type for value in values]
    has_target = any(type_.base == "target" for type_ in types)
    if has_target and any(type_.base == "row" and not type_.is_list for type_ in types):
        pairs = zip(values, spans, strict=True)
        return [
            target_values.if_it_is(body, v, "piece", at) if v.type.base == "target" else v
            for v, at in pairs
        ]
    target = target_values.common_type(body, types) if mixes or has_target else None
    return [
        coerce(body, value, replace(value.type, base="target", table=target.table), at)
        if target and value.type.base == "player"
        else value
        for value, at in zip(values, spans, strict=True)
    ]


def as_row(body: Body, piece: Typed) -> Typed:
    """A piece's id, which is read from its face. `none` stays `none`."""
    type_ = replace(piece.type, base="row")
    if not type_.optional:
        return Typed(row_of(body.context, piece.expr, type_.table), type_)

    def unless_none(known: Typed) -> ex.Expr:
        row = row_of(body.context, narrowed(known.expr), type_.table)
        return ex.Either(is_present(known.expr), row, ex.Const(NONE, type_))

    return Typed(body.once(piece, unless_none), type_)


def unify(
    body: Body, values: list[Typed], spans: list[Span], mixes: bool = True
) -> tuple[list[ex.Expr], Type]:
    """Brings values to one type: zones to lists beside a list, and pieces to ids beside an id.

    If it `mixes`, pieces and players together are targets.
    """
    context = body.context
    if any(value.type.nested for value in values):
        return _unify_nested(body, values, spans)
    if amount := next((value.type for value in values if value.type.is_amount), None):
        pairs = zip(values, spans, strict=True)
        return [coerce(body, value, amount, at).expr for value, at in pairs], amount
    if any(value.type.is_list for value in values):
        values = [as_list(body, value, at) for value, at in zip(values, spans, strict=True)]
    if any(value.type.base in ("player", "target") for value in values):
        values = _with_targets(body, values, spans, mixes)
    ids = {value.type.table for value in values if value.type.base == "row"}
    values = [
        coerce(body, value, replace(value.type, base="row"), at)
        if value.type.base == "piece" and value.type.table in ids
        else value
        for value, at in zip(values, spans, strict=True)
    ]
    type_ = values[0].type
    for value, at in zip(values[1:], spans[1:], strict=True):
        joined = join(type_, value.type)
        if joined is None:
            raise mismatch(context, at, value.type, type_)
        type_ = joined
    return [retyped(v.expr, type_) if v.type.base == "unknown" else v.expr for v in values], type_


def _unify_nested(body: Body, values: list[Typed], spans: list[Span]) -> tuple[list[ex.Expr], Type]:
    type_ = next(value.type for value in values if value.type.nested)
    ids = {value.type.table for value in values if value.type.base == "row"}
    exprs = []
    for value, at in zip(values, spans, strict=True):
        if value.type.nested and value.type.base == "piece" and value.type.table in ids:
            each = body.local(value.type.item)
            id_ = as_row(body, Typed(each, each.type))
            rows = ex.Fold("list", value.expr, each.slot, None, id_.expr, at.place)
            type_ = id_.type.nest if type_ == value.type else type_
            value = Typed(rows, id_.type.nest)
        if (joined := join(type_, value.type)) is None:
            raise mismatch(body.context, at, value.type, type_)
        type_ = joined
        exprs.append(value)
    return [retyped(v.expr, type_) if v.type.base == "unknown" else v.expr for v in exprs], type_


def is_present(expr: ex.Expr) -> ex.Expr:
    return ex.Compare("!=", expr, ex.Const(NONE, expr.type.maybe))


def narrowed(expr: ex.Expr) -> ex.Expr:
    """A local, read where a test has shown that it is not `none`."""
    return ex.Local(expr.slot, expr.type.sure) if isinstance(expr, ex.Local) else expr


def negate(condition: ex.Expr) -> ex.Expr:
    if isinstance(condition, ex.Compare):
        return ex.Compare(NEGATED[condition.op], condition.left, condition.right)
    return ex.Not(condition)


def ordinal(body: Body, value: Typed, at: Span) -> Typed:
    """What a value is compared and sorted by.

    Players and ids are in the order that they are listed in. A piece is compared by its id, never
    by its own number, which would tell copies apart and give hidden pieces away.
    """
    if value.type.is_list or value.type.base in ("zone", "target", "text", "unknown"):
        raise mismatch(body.context, at, value.type, NUMBER)
    value = sure(value, at)
    return as_row(body, value) if value.type.base == "piece" else value


def truth(body: Body, value: Typed, at: Span) -> ex.Expr:
    """A list or a zone is true when it has something in it, and a thing when it is not `none`."""
    type_ = value.type
    if type_.is_amount:
        return ex.Compare(">", counts.total(body, value, at.place), ex.Const(0))
    if type_.is_list or type_.base == "zone":
        items = value if type_.nested else as_list(body, value, at, ordered=False)
        return is_filled(items.expr)
    if type_.base == "bool":
        return coerce(body, value, BOOL, at).expr
    if type_.base == "number":
        hint = msg("write `{text} > 0`", text=at.text)
        if type_.optional:
            hint = msg("write `{text} > 0` or `{text} != none`", text=at.text)
        raise error(
            at.place,
            problem("not-a-condition", "`{text}` is a number, not a condition", text=at.text),
            hint,
        )
    if not type_.optional:
        noun = body.symbols.describe(type_)
        raise error(
            at.place,
            problem(
                "not-a-condition", "`{text}` is {type}, not a condition", text=at.text, type=noun
            ),
            msg("compare it with `==`"),
        )
    return is_present(value.expr)


def check_known_type(found: Typed, at: sx.Span) -> None:
    if found.type.base == "unknown":
        example = "list of number" if found.type.is_list else "no player"
        raise error(
            at.place,
            problem("untyped-value", "say what this will hold"),
            msg("write it like `{example}`", example=example),
        )


def as_players(body: Body, node: sx.Syntax) -> ex.Expr:
    """A list of players, from a list or from one player."""
    found = body.value(node)
    if found.type.is_list:
        return coerce(body, found, PLAYER.listed, node.at).expr
    return ex.MakeList((coerce(body, found, PLAYER, node.at).expr,))
