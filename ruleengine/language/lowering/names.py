"""What a name, a `.member` or an `[index]` refers to."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ruleengine.diagnostics import DefinitionError, closest, did_you_mean, error, suggestion
from ruleengine.i18n import Message, all_of, joined, msg, one_of, problem, quoted
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import (
    amounts,
    board_hints,
    calls,
    constants,
    directions,
    glossary,
    grids,
    holdings,
    nested,
    reserve,
    triggers,
    variables,
)
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import as_list, as_piece, is_listlike, sure
from ruleengine.language.lowering.tiles import members
from ruleengine.language.symbols.entries import ConstantMap, Typed, literal, typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Axis, Family
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import STEPS_ARE_NOT_PROSE, is_sentence

_LITERALS = {
    "true": typed(ex.TRUE),
    "false": typed(ex.FALSE),
    "none": literal(NONE, Type("unknown", optional=True)),
}
_MEANT = {"yes": "true", "no": "false"}


def is_word(body: Body, node: sx.Syntax) -> bool:
    """Whether the node is a bare id, which nothing else in scope hides."""
    return (
        isinstance(node, sx.Name)
        and node.name in body.symbols.words
        and (body.scope_of(node.name) is None or node.name in body.optional_inputs)
        and not body.symbols.is_global(node.name)
    )


def shared_table(body: Body, nodes: Iterable[sx.Syntax]) -> Type | None:
    """The one table that has all the bare ids among the nodes."""
    words = [n.name for n in nodes if isinstance(n, sx.Name) and is_word(body, n)]
    tables = set.intersection(*(set(body.symbols.words[w]) for w in words)) if words else set()
    return Type("row", tables.pop()) if len(tables) == 1 and len(words) > 1 else None


def name(body: Body, node: sx.Name, hint: Type | None) -> Typed:
    context, word = body.context, node.name
    if word in _LITERALS:
        return _LITERALS[word]
    rows = context.symbols.words.get(word, {})
    wants_id = hint is not None and hint.base in ("row", "piece") and hint.table in rows
    if scope := body.scope_of(word):
        if (found := scope[word]) is None:
            raise Reported
        if not wants_id or (hint and found.type.table == hint.table):
            return found
    elif word in context.symbols.options or (None, word) in context.symbols.families:
        type_ = (context.symbols.options.get(word) or context.symbols.families[None, word][1]).type
        if not wants_id or (hint and type_.table == hint.table):
            context.symbols.used.add((None, word))
            return context.symbols.options.get(word) or read(body, resolve(body, node))
    elif word in context.symbols.constants:
        constant = constants.resolve(context, word)
        if not wants_id or (hint and constant.type.table == hint.table):
            context.symbols.used.add((None, word))
            if isinstance(constant, ConstantMap):
                raise constants.needs_keys(constant, node.at)
            return constant
    if wants_id and hint:
        return literal(rows[hint.table], Type("row", hint.table))
    if word in context.symbols.functions and not context.symbols.functions[word].required:
        return calls.value(body, sx.Call(node.at, node, ()))
    if rows:
        return _word(body, node, rows)
    if direction := directions.named(context, node):
        return direction
    if (every := context.symbols.type_called(word)) and every != NUMBER and word != "player":
        if body.lost_names:  # A faulty question may have had a field that is named for its kind.
            raise Reported
        if every.base == "piece" and context.symbols.tables[every.table].reserve:
            return reserve.in_play(body, context.symbols.tables[every.table], node.at.place)
        table = context.symbols.tables[every.table] if every.base == "row" else None
        present = members.every(body, table, node.at) if table else None
        return present or literal(tuple(context.symbols.every(every)), every.listed)
    if place := members.place_named(body, node, hint):
        return place
    raise _unknown(body, node, hint)


def _word(body: Body, node: sx.Name, rows: dict[int, int]) -> Typed:
    tables = [body.symbols.tables[index] for index in rows]
    tables = [table for table in tables if table is not body.symbols.directions] or tables
    tables = [table for table in tables if not table.is_inferred] or tables
    if len(tables) > 1:
        choices = one_of(f"`{table.name}.{node.name}`" for table in tables)
        raise error(
            node.at.place,
            problem("ambiguous-name", "`{name}` could mean several things", name=node.name),
            msg("write {choices}", choices=choices),
        )
    return literal(rows[tables[0].index], tables[0].row_type)


def _unknown(body: Body, node: sx.Name, wanted: Type | None) -> DefinitionError | Reported:
    symbols, word, place = body.symbols, node.name, node.at.place
    if body.lost_names or body.report.has_lost_ids or body.report.is_poisoned(word):
        return Reported()
    if function := symbols.functions.get(word):
        call = f"{word}({', '.join(function.parameters)})"
        return error(
            place,
            problem("function-as-value", "`{name}` is a function", name=word),
            msg("call it as `{call}`", call=call),
        )
    for owner, member in symbols.families:
        if owner is not None and member == word:
            if owner == PLAYER:
                whose, message = (
                    "p",
                    problem("missing-owner", "there is one `{name}` for each player", name=word),
                )
            else:
                whose = symbols.tables[owner.table].name
                message = problem(
                    "missing-owner",
                    "there is one `{name}` for each `{whose}`",
                    name=word,
                    whose=whose,
                )
            return error(
                place, message, msg("say whose, as in `{whose}.{name}`", whose=whose, name=word)
            )
    nearby = [name for scope in body.scopes for name in scope]
    known = [*nearby, "players", *_LITERALS, *(n for owner, n in symbols.declared if owner is None)]
    if word == "this":
        hint: Message | None = msg(
            "only the code and triggers of a row have `this`; a function can be given it"
        )
    elif word in _MEANT:
        hint = msg("write `{text}`", text=_MEANT[word])
    elif word == "player" and body.scope_of("p"):
        hint = msg("here the player is called `p`")
    elif body.scope_of("value") and f"it.{word}" in _members_in_scope(body):
        hint = msg("write `value` for the value so far, or `it.{name}`", name=word)
    elif not closest(word, known) and (off := board_hints.for_unknown_name(body.context, word)):
        hint = off
    elif wanted and wanted.base in ("row", "piece") and not closest(word, known):
        hint = suggestion(word, symbols.tables[wanted.table].ids)
    else:
        hint = did_you_mean(word, [*known, *symbols.table_named, *symbols.words])
    hint = hint or glossary.hint(body.context, word, [*_members_in_scope(body), *known])
    if hint is None and body.scope_of("this") and place.cell and is_sentence(place.source):
        hint = STEPS_ARE_NOT_PROSE
    if hint is None and nearby:
        names = joined(quoted(nearby))
        hint = msg(
            "declare it under `state`, or make it with `let {name} = ...`; the "
            "names here are {names}",
            name=word,
            names=names,
        )
    elif hint is None:
        hint = msg("declare it under `state`, or make it with `let {name} = ...`", name=word)
    return error(place, problem("unknown-name", "unknown name `{name}`", name=word), hint)


def _members(body: Body, type_: Type) -> list[str]:
    """The names that may follow a dot after a value of this type."""
    known = [member for holder, member in body.symbols.families if holder == type_]
    known += members.names(body, type_)
    if type_.table >= 0:
        table = body.symbols.tables[type_.table]
        known += [*table.headings, *table.columns, *table.offered, *table.code, "id", "name"]
    return known


def _members_in_scope(body: Body) -> list[str]:
    """Such as `this.power` and `this.owner.score`."""
    found = []
    for name, value in (pair for scope in body.scopes for pair in scope.items()):
        if value is not None and not value.type.is_list:
            found += [f"{name}.{member}" for member in _members(body, value.type.sure)]
            if value.type.base == "piece" and body.symbols.tables[value.type.table].owned:
                found += [f"{name}.owner.{member}" for member in _members(body, PLAYER)]
    return found


class Location(NamedTuple):
    """One slot of a variable, or one zone."""

    variable: int
    """-1 for a zone."""
    family: Family
    address: ex.Expr

    @property
    def terms(self) -> tuple[ex.Expr, ...]:
        """The value on each of the family's axes."""
        return self.address.terms if isinstance(self.address, ex.Address) else ()


def read(body: Body, found: Location | Typed) -> Typed:
    """Like `value_of`, which gives what is stored, but as `modify` and `until` leave it."""
    if isinstance(found, Location) and found.variable >= 0:
        return variables.read(body, found.variable, found.address)
    return value_of(found)


def value_of(found: Location | Typed) -> Typed:
    if isinstance(found, Typed):
        return found
    variable, family, address = found
    return Typed(address if variable < 0 else ex.Load(variable, address, family.type), family.type)


def resolve(body: Body, node: sx.Syntax) -> Location | Typed:
    """The variable or zone that the node names, or else its value."""
    if body.symbols.constants and (mapped := constants.entry(body, node)):
        return mapped
    indexes = node.indexes if isinstance(node, sx.Subscript) else ()
    head = node.owner if isinstance(node, sx.Subscript) else node
    found: Location | Typed
    if isinstance(head, sx.Member):
        found, used = _member(body, head, indexes)
    elif isinstance(head, sx.Name) and not body.scope_of(head.name):
        if entry := body.symbols.families.get((None, head.name)):
            body.symbols.used.add((None, head.name))
            found, used = _locate(body, entry, None, indexes, head.at)
        elif len(indexes) > 1 and grids.is_grid(table := body.symbols.table_called(head.name)):
            return grids.cell_at(body, table, indexes, node.at)
        elif len(indexes) == 2 and (place := members.place_at(body, head, indexes)):
            return place
        else:
            found, used = body.value(head), False
    else:
        found, used = body.value(head), False
    if used or not isinstance(node, sx.Subscript):
        return found
    if len(indexes) == 1 and (amount := value_of(found)).type.is_amount:
        return amounts.count_of(body, amount, indexes[0])
    if len(indexes) != 1:
        raise error(
            node.at.place,
            problem("wrong-index-count", "a list takes one position, as in `items[1]`"),
        )
    if isinstance(indexes[0], sx.Number) and indexes[0].value == 0:
        raise error(indexes[0].at.place, problem("position-from-one", "positions count from 1"))
    if isinstance(indexes[0], sx.Unary) and isinstance(indexes[0].operand, sx.Number):
        raise error(
            indexes[0].at.place,
            problem("position-from-one", "positions count from 1"),
            msg("for the end, use `last(...)`"),
        )
    if (lists := read(body, found)).type.nested:
        return nested.item(body, lists, body.expect(indexes[0], NUMBER), node.at.place)
    source = as_list(body, lists, head.at)
    position = body.expect(indexes[0], NUMBER)
    return Typed(ex.Item(source.expr, position), source.type.item.maybe)


def _locate(
    body: Body,
    entry: tuple[int, Family],
    owner: ex.Expr | None,
    indexes: tuple[sx.Syntax, ...],
    at: sx.Span,
) -> tuple[Location | Typed, bool]:
    index, family = entry
    axes = family.axes[family.owned :]
    is_whole = family.is_amount and len(indexes) < len(axes)
    axes = axes[:-1] if is_whole else axes
    if axes and len(indexes) != len(axes):
        wanted = all_of(body.symbols.describe(axis.type) for axis in axes)
        values, kind = axes[0].values, axes[0].type
        every = f"{values.start}..{values.stop - 1}" if kind == NUMBER else "players"
        every = body.symbols.tables[kind.table].name if kind.table >= 0 else every
        hint = msg(
            "for all of them, use `{text}[x]` with `for x in {every}`", text=at.text, every=every
        )
        raise error(
            at.place,
            problem(
                "wrong-index-count",
                "`{text}` needs {wanted} in [brackets]",
                text=at.text,
                wanted=wanted,
            ),
            hint,
        )
    terms = [] if owner is None else [owner]
    terms += [_coordinate(body, axis, node) for axis, node in zip(axes, indexes, strict=False)]
    if is_whole:
        first = family.address([*terms, ex.Const(0, family.axes[-1].type)])
        assert isinstance(first, ex.Address)
        return holdings.Holding(index, family, first).value, bool(axes)
    found = family.address(terms, family.type if index < 0 else NUMBER)
    return Location(index, family, found), bool(axes)


def _coordinate(body: Body, axis: Axis, node: sx.Syntax) -> ex.Expr:
    term = body.expect(node, axis.type)
    if axis.type != NUMBER:
        return term
    place, values = node.at.place, axis.values
    position = ex.Arithmetic("-", term, ex.Const(values.start - 1), place)
    message = problem(
        "out-of-range",
        "`{text}` is outside {low}..{high}",
        text=node.at.text,
        low=values.start,
        high=values.stop - 1,
    )
    return ex.Need(ex.Item(ex.Const(tuple(values), NUMBER.listed), position), message, place)


def _member(
    body: Body, node: sx.Member, indexes: tuple[sx.Syntax, ...]
) -> tuple[Location | Typed, bool]:
    context, word = body.context, node.name.name
    if isinstance(node.owner, sx.Name) and (
        table := context.symbols.table_named.get(node.owner.name)
    ):
        hidden = body.scope_of(table.name) or (None, table.name) in context.symbols.families
        if table.index in context.symbols.words.get(word, {}) and not (
            hidden and word in table.headings
        ):
            return literal(context.symbols.words[word][table.index], table.row_type), False
    owner = body.value(node.owner)
    type_ = owner.type.sure
    if type_.is_amount and type_.counts in context.symbols.words.get(word, ()):
        return amounts.count_of(body, owner, node.name), False
    if type_.base == "row" and not type_.is_list:
        piece = Type("piece", type_.table)
        if (piece, word) in context.symbols.families:
            owner, type_ = as_piece(body, owner, node.owner.at), piece
    if entry := context.symbols.families.get((type_, word)):
        context.symbols.used.add((type_, word))
        return _locate(body, entry, sure(owner, node.owner.at).expr, indexes, node.at)
    if type_.base in ("row", "piece") and not type_.is_list:
        column = triggers.column(body, sure(owner, node.owner.at), word, node.at.place)
        if column is not None:
            return column, False
    if of_tiles := members.read(body, owner, node):
        return of_tiles, False
    if calls.is_callable(body, type_, word):
        return calls.value(body, calls.method_call(node, owner)), False
    if context.report.is_poisoned(word):
        raise Reported
    known = _members(body, type_)
    hint = board_hints.for_unknown_member(context, node.owner.at.text, type_, word)
    hint = hint or glossary.hint(context, word, known)
    if is_listlike(context, type_):
        if type_.table >= 0 and word in _members(body, context.symbols.tables[type_.table].type):
            hint = msg(
                "each item has its own: write `x.{name} for x in {text}`, or take one with `first`",
                name=word,
                text=node.owner.at.text,
            )
        known = ["top", "bottom", "count", "first", "last"]
        if word in ("size", "length", "len"):
            hint = msg("write `count({text})`", text=node.owner.at.text)
    own = [*known, *context.symbols.functions]
    near = did_you_mean(word, own) or did_you_mean(word, context.built_ins)
    hint = hint or near or suggestion(word, known)
    raise error(
        node.name.at.place,
        problem(
            "unknown-member",
            "{type} has no `{name}`",
            type=context.symbols.describe(type_),
            name=word,
        ),
        hint,
    )
