"""What a name, a `.member` or an `[index]` refers to."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.diagnostics import DefinitionError, closest, error, suggest
from ruleengine.language import calls, expressions, grids, triggers
from ruleengine.language.body import Body
from ruleengine.language.catalog import Reported, Typed
from ruleengine.language.coercion import as_list, as_piece, coerce, is_listlike, sure
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Axis, Family
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, PLAYER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import is_name

_LITERALS = {
    "true": Typed(ex.TRUE, BOOL),
    "false": Typed(ex.FALSE, BOOL),
    "none": Typed(ex.Const(NONE), Type("unknown", optional=True)),
}


def is_word(body: Body, node: sx.Syntax) -> bool:
    """Whether the node is a bare id, which nothing else in scope hides."""
    return (
        isinstance(node, sx.Name)
        and node.name in body.catalog.words
        and body.scope_of(node.name) is None
        and node.name not in body.catalog.options
        and (None, node.name) not in body.catalog.families
    )


def shared_table(body: Body, nodes: Iterable[sx.Syntax]) -> Type | None:
    """The one table that has all the bare ids among the nodes."""
    words = [n.name for n in nodes if isinstance(n, sx.Name) and is_word(body, n)]
    tables = set.intersection(*(set(body.catalog.words[w]) for w in words)) if words else set()
    return Type("row", tables.pop()) if len(tables) == 1 and len(words) > 1 else None


def name(body: Body, node: sx.Name, hint: Type | None) -> Typed:
    catalog, word = body.catalog, node.name
    if word in _LITERALS:
        return _LITERALS[word]
    rows = catalog.words.get(word, {})
    wants_id = hint is not None and hint.base in ("row", "piece") and hint.table in rows
    if scope := body.scope_of(word):
        if (found := scope[word]) is None:
            raise Reported
        if not wants_id or (hint and found.type.table == hint.table):
            return found
    elif word in catalog.options or (None, word) in catalog.families:
        type_ = (catalog.options.get(word) or catalog.families[None, word][1]).type
        if not wants_id or (hint and type_.table == hint.table):
            catalog.used.add((None, word))
            return catalog.options.get(word) or part(body, node)
    if wants_id and hint:
        return Typed(ex.Const(rows[hint.table]), Type("row", hint.table))
    if word in catalog.functions and not catalog.functions[word].parameters:
        return calls.value(body, sx.Call(node.at, node, ()))
    if rows:
        return _word(body, node, rows)
    if (every := catalog.type_called(word)) and every != NUMBER and word != "player":
        return Typed(ex.Const(tuple(catalog.every(every))), every.listed)
    raise _unknown(body, node, hint)


def _word(body: Body, node: sx.Name, rows: dict[int, int]) -> Typed:
    tables = [body.catalog.tables[index] for index in rows]
    tables = [table for table in tables if not table.is_inferred] or tables
    if len(tables) > 1:
        choices = " or ".join(f"`{table.name}.{node.name}`" for table in tables)
        raise error(node.at.place, f"`{node.name}` could mean several things", f"write {choices}")
    return Typed(ex.Const(rows[tables[0].index]), tables[0].row_type)


def _unknown(body: Body, node: sx.Name, hint: Type | None) -> DefinitionError | Reported:
    catalog, word = body.catalog, node.name
    if body.lost_names or word in catalog.faulty:
        return Reported()
    if function := catalog.functions.get(word):
        call = f"{word}({', '.join(function.parameters)})"
        return error(node.at.place, f"`{word}` is a function", f"call it as `{call}`")
    for owner, member in catalog.families:
        if owner is not None and member == word:
            whose = "p" if owner == PLAYER else catalog.tables[owner.table].name
            message = f"there is one `{word}` for each {catalog.describe(owner).split(' ', 1)[1]}"
            return error(node.at.place, message, f"say whose, as in `{whose}.{word}`")
    known = [*(n for scope in body.scopes for n in scope), "players", *_LITERALS]
    known += [n for owner, n in catalog.declared if owner is None]
    if hint and hint.base in ("row", "piece") and not closest(word, known):
        advice = suggest(word, catalog.tables[hint.table].ids)
    else:
        match = closest(word, [*known, *catalog.table_named, *catalog.words])
        advice = f"did you mean `{match}`?" if match else ""
    if word == "this":
        advice = "only the code and triggers of a row have `this`; a function can be given it"
    elif not advice:
        advice = f"declare it under `state`, or make it with `let {word} = ...`"
        if nearby := [f"`{n}`" for scope in body.scopes for n in scope if is_name(n)]:
            advice += f"; the names here are {', '.join(nearby)}"
    return error(node.at.place, f"unknown name `{word}`", advice)


def part(body: Body, node: sx.Name | sx.Member | sx.Subscript) -> Typed:
    found = resolve(body, node)
    if isinstance(found, Typed):
        return found
    index, family, address = found
    return Typed(address if index < 0 else ex.Load(index, address, family.type), family.type)


Location = tuple[int, Family, ex.Expr]
"""A variable's number (-1 for a zone), its family and its address."""


def resolve(body: Body, node: sx.Syntax) -> Location | Typed:
    """The variable or zone that the node names, or else its value."""
    indexes = node.indexes if isinstance(node, sx.Subscript) else ()
    head = node.owner if isinstance(node, sx.Subscript) else node
    found: Location | Typed
    if isinstance(head, sx.Member):
        found, used = _member(body, head, indexes)
    elif isinstance(head, sx.Name) and not body.scope_of(head.name):
        if entry := body.catalog.families.get((None, head.name)):
            body.catalog.used.add((None, head.name))
            found, used = _locate(body, entry, None, indexes, head.at)
        elif indexes and (table := body.catalog.table_called(head.name)) and table.grid:
            return grids.cell_at(body, table, indexes, node.at)
        else:
            found, used = expressions.value(body, head), False
    else:
        found, used = expressions.value(body, head), False
    if used or not isinstance(node, sx.Subscript):
        return found
    if not isinstance(found, Typed):
        index, family, address = found
        found = Typed(address if index < 0 else ex.Load(index, address, family.type), family.type)
    if len(indexes) != 1:
        raise error(node.at.place, "a list takes one position, as in `items[1]`")
    if isinstance(indexes[0], sx.Number) and indexes[0].value == 0:
        raise error(indexes[0].at.place, "positions count from 1")
    if isinstance(indexes[0], sx.Unary) and isinstance(indexes[0].operand, sx.Number):
        raise error(indexes[0].at.place, "positions count from 1", "for the end, use `last(...)`")
    source = as_list(body, found, head.at)
    position = expressions.expect(body, indexes[0], NUMBER)
    return Typed(ex.Item(source.expr, position), source.type.item.maybe)


def _locate(
    body: Body,
    entry: tuple[int, Family],
    owner: ex.Expr | None,
    indexes: tuple[sx.Syntax, ...],
    at: sx.Span,
) -> tuple[Location, bool]:
    index, family = entry
    axes = family.axes[family.owned :]
    if axes and len(indexes) != len(axes):
        wanted = " and ".join(body.catalog.describe(axis.type) for axis in axes)
        values, kind = axes[0].values, axes[0].type
        every = f"{values.start}..{values.stop - 1}" if kind == NUMBER else "players"
        every = body.catalog.tables[kind.table].name if kind.table >= 0 else every
        hint = f"for all of them, use `{at.text}[x]` with `for x in {every}`"
        raise error(at.place, f"`{at.text}` needs {wanted} in [brackets]", hint)
    terms = [] if owner is None else [owner]
    terms += [_coordinate(body, axis, node) for axis, node in zip(axes, indexes, strict=False)]
    return (index, family, address(family, terms)), bool(axes)


def _coordinate(body: Body, axis: Axis, node: sx.Syntax) -> ex.Expr:
    term = expressions.expect(body, node, axis.type)
    if axis.type != NUMBER:
        return term
    place, values = node.at.place, axis.values
    position = ex.Arithmetic("-", term, ex.Const(values.start - 1), place)
    message = f"`{node.at.text}` is outside {values.start}..{values.stop - 1}"
    return ex.Need(ex.Item(ex.Const(tuple(values), NUMBER.listed), position), message, place)


def address(family: Family, terms: list[ex.Expr]) -> ex.Expr:
    offset, stride = family.base, 1
    strides: list[int] = []
    for axis in reversed(family.axes):
        strides.insert(0, stride)
        offset -= axis.values.start * stride
        stride *= len(axis.values)
    return (
        ex.Address(offset, tuple(terms), tuple(strides), family.base) if terms else ex.Const(offset)
    )


def _member(
    body: Body, node: sx.Member, indexes: tuple[sx.Syntax, ...]
) -> tuple[Location | Typed, bool]:
    catalog, word = body.catalog, node.name.name
    if isinstance(node.owner, sx.Name) and (table := catalog.table_named.get(node.owner.name)):
        hidden = body.scope_of(table.name) or (None, table.name) in catalog.families
        if table.index in catalog.words.get(word, {}) and not (hidden and word in table.headings):
            return Typed(ex.Const(catalog.words[word][table.index]), table.row_type), False
    owner = expressions.value(body, node.owner)
    type_ = owner.type.sure
    if type_.base == "row" and not type_.is_list:
        piece = Type("piece", type_.table)
        if (piece, word) in catalog.families:
            owner, type_ = as_piece(body, owner, node.owner.at), piece
    if entry := catalog.families.get((type_, word)):
        catalog.used.add((type_, word))
        return _locate(body, entry, sure(owner, node.owner.at).expr, indexes, node.at)
    if type_.base in ("row", "piece") and not type_.is_list:
        column = triggers.column(body, sure(owner, node.owner.at), word, node.at.place)
        if column is not None:
            return column, False
    if calls.is_callable(body, type_, word):
        return calls.method_value(body, node, owner, ()), False
    if word in catalog.faulty:
        raise Reported
    known = [member for holder, member in catalog.families if holder == type_]
    hint = ""
    if is_listlike(catalog, type_):
        known = ["top", "bottom", "count", "first", "last"]
        if word in ("size", "length", "len"):
            hint = f"write `count({node.owner.at.text})`"
    elif type_.table >= 0:
        table = catalog.tables[type_.table]
        known += [*table.headings, *table.columns, *table.code, "id", "name"]
    match = closest(word, [*known, *catalog.functions, *calls.BUILT_IN])
    hint = hint or (f"did you mean `{match}`?" if match else suggest(word, known))
    raise error(node.name.at.place, f"{catalog.describe(type_)} has no `{word}`", hint)


def players(body: Body, node: sx.Syntax) -> ex.Expr:
    """A list of players, from a list or from one player."""
    found = expressions.value(body, node)
    if found.type.is_list:
        return coerce(body, found, PLAYER.listed, node.at).expr
    return ex.MakeList((coerce(body, found, PLAYER, node.at).expr,))
