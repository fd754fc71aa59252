"""The `zones` and `state` sections, and where each piece starts."""

from __future__ import annotations

import math
import re
from contextlib import ExitStack
from typing import cast

from ruleengine.diagnostics import Place, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import entries, get, scalar, text_at
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import amounts, counts, directions, evaluation, holdings
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.coercion import check_known_type
from ruleengine.language.lowering.endings import is_counter
from ruleengine.language.reading import read_expression
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal
from ruleengine.language.symbols.table import Declaration
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Axis, Family, SeenBy
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.syntax import expressions as sx
from ruleengine.syntax.parser import parse_expression

_KEY = re.compile(r"(?:(?P<owner>[^.\[\]]+)\.)?(?P<name>[^.\[\]]+)(?:\[(?P<axes>[^\[\]]+)\])?")


def _bare_name(key: Scalar) -> str:
    return key.text.split("[")[0].split(".")[-1]


def _shape(context: Context, key: Scalar, what: Declaration) -> tuple[str, tuple[Axis, ...], bool]:
    """Reads `player.hand` or `bank[resource]` into a name, axes, and whether it has an owner."""
    match = _KEY.fullmatch(key.text)
    if match is None:
        hint = msg("write it like `deck`, `player.hand` or `bank[resource]`")
        raise error(
            key.place, problem("invalid-name", "cannot read the name `{name}`", name=key.text), hint
        )
    axes = [_axis(context, key, *match.span("owner"))] if match["owner"] else []
    if match["axes"]:
        start = match.start("axes")
        for part in match["axes"].split(","):
            axes.append(_axis(context, key, start, start + len(part)))
            start += len(part) + 1
    owner = axes[0].type if match["owner"] else None
    name = match["name"]
    if owner is not None and owner.table >= 0:
        table = context.symbols.tables[owner.table]
        if table.board and table.board.is_owned and all(a.type.base != "player" for a in axes):
            raise error(
                key.place,
                problem("no-owner", "each player has their own `{table}`", table=table.name),
                msg("name it `player.{name}`", name=f"{name}[{table.name}]"),
            )
        if name in table.headings or name in table.columns or name in ("id", "name", "text"):
            raise error(
                key.place,
                problem(
                    "duplicate-name",
                    "`{table}` already has a column `{name}`",
                    table=table.name,
                    name=name,
                ),
            )
    context.symbols.declare(name, what, key.place, owner)
    context.symbols.used_texts.add(name)
    return name, tuple(axes), owner is not None


def _axis(context: Context, key: Scalar, start: int, end: int) -> Axis:
    word, place = key.text[start:end].strip(), key.place_at(start, end)
    if ".." in word:
        syntax = parse_expression(key, start, end)
        span = context.body("", place).stepless(syntax, NUMBER.listed)
        values = evaluation.evaluate(context, span.expr, place)
        if not isinstance(span.expr, ex.Range) or not isinstance(values, tuple) or not values:
            raise error(
                place,
                problem("empty-range", "expected a range with something in it, such as `1..5`"),
            )
        return Axis(NUMBER, range(values[0], values[-1] + 1))
    type_ = directions.type_called(context, word)
    if type_ is None or type_ == NUMBER:
        if context.report.is_poisoned(word):
            raise Reported
        hint = suggestion(word, ["player", *context.symbols.table_named])
        raise error(
            place, problem("unknown-kind", "`{name}` is not a kind of thing", name=word), hint
        )
    return Axis(type_, context.symbols.every(type_))


def next_base(families: list[Family], axes: tuple[Axis, ...], place: Place) -> int:
    base = families[-1].slots.stop if families else 0
    if base + math.prod(len(axis.values) for axis in axes) > limits.SLOTS:
        raise error(
            place,
            problem(
                "too-many-slots",
                "a game has at most {limit:,} zones, and as many values",
                limit=limits.SLOTS,
            ),
        )
    return base


def _seen_by(node: Node, axes: tuple[Axis, ...], name: str) -> SeenBy:
    seen_by = text_at(node, "seen_by") or "everyone"
    if seen_by in ("owner", "others") and all(axis.type.base != "player" for axis in axes):
        place = (get(node, "seen_by") or node).place
        raise error(
            place,
            problem("no-owner", "`{name}` has no owner to see it", name=name),
            msg("name it `player.{name}`", name=name),
        )
    is_alone = any(axis.type.base == "player" and len(axis.values) == 1 for axis in axes)
    is_unseen = seen_by == "top" or (seen_by == "others" and is_alone)
    return "nobody" if is_unseen else cast(SeenBy, seen_by)


def _register(context: Context, family: Family, index: int) -> None:
    owner = family.axes[0].type if family.owned else None
    context.symbols.families[owner, family.name] = (index, family)
    (context.program.zones if index < 0 else context.program.variables).append(family)


def declare_zones(context: Context) -> None:
    for key, node in context.section("zones"):
        with context.report.recovering(_bare_name(key)):
            name, axes, owned = _shape(context, key, "zone")
            holds = scalar(get(node, "holds") or node)
            kind = context.symbols.table_called(holds.text)
            if kind is None or not kind.is_kind:
                if context.report.is_poisoned(holds.text):
                    raise Reported
                kinds = [table.name for table in context.symbols.tables if table.is_kind]
                hint = suggestion(holds.text, kinds) or msg("declare it under `pieces`")
                raise error(
                    holds.place,
                    problem("unknown-kind", "`{name}` is not a kind of piece", name=holds.text),
                    hint,
                )
            base = next_base(context.program.zones, axes, key.place)
            seen_by, shown = _seen_by(node, axes, name), text_at(node, "covered") != "true"
            type_ = Type("zone", kind.index)
            shows_top = text_at(node, "seen_by") == "top"
            family = Family(
                name, key.place, type_, base, axes, owned, seen_by, shown, shows_top=shows_top
            )
            _register(context, family, -1)


def _zones_of_rows(context: Context, zones: list[Family]) -> list[tuple[TableSymbol, Family]]:
    """Those such as `space.pawns`, of which each row of a table has one."""
    return [
        (context.symbols.tables[zone.axes[0].type.table], zone)
        for zone in zones
        if zone.owned and [axis.type.base for axis in zone.axes] == ["row"]
    ]


def _zone_of_row(context: Context, zones: list[Family], written: Scalar) -> int | None:
    """The slot of the zone that is written like `harbour.ships`."""
    word, _, name = written.text.partition(".")
    for table, zone in _zones_of_rows(context, zones):
        row = context.symbols.words.get(word, {}).get(table.index)
        if zone.name == name and row is not None and not table.grows:
            context.symbols.used.add((table.row_type, name))
            return zone.base + row
    return None


def place_pieces(context: Context, kind: TableSymbol) -> None:
    """Pieces start in the zone that `start` names, or else in the first that can hold them."""
    holding = [zone for zone in context.program.zones if zone.type.table == kind.index]
    own = [("player",)] if kind.owned else []
    fit = [z for z in holding if tuple(axis.type.base for axis in z.axes) in [(), *own]]
    start = get(kind.node, "start")
    if start is not None and (slot := _zone_of_row(context, holding, scalar(start))) is not None:
        context.program.homes += [slot] * len(kind.pieces)
        return
    if start is not None:
        wanted = scalar(start).text.removeprefix("player.")
        choices, fit = fit, [zone for zone in fit if zone.name == wanted]
        if not fit and not context.report.is_poisoned(wanted):
            message = problem(
                "no-start-zone",
                "`{name}` is not a zone where every `{table}` can start",
                name=wanted,
                table=kind.name,
            )
            known = [zone.name for zone in choices]
            for table, zone in _zones_of_rows(context, holding):
                word = wanted.partition(".")[0]
                known.append(f"{word if word in table.ids else table.ids[0]}.{zone.name}")
            raise error(start.place, message, suggestion(wanted, known))
    if not fit and not any(kind.copies):
        context.program.homes += [0] * len(kind.pieces)  # All are spares, which get homes later.
        return
    if not fit:
        if context.report.poisoned:
            raise Reported
        hint = msg("add one under `zones`, such as `box: {table}`", table=kind.name)
        raise error(
            kind.place,
            problem(
                "no-start-zone",
                "there is no shared zone for `{table}` to start in",
                table=kind.name,
            ),
            hint,
        )
    home = fit[0]
    context.symbols.used.add((home.axes[0].type if home.owned else None, home.name))
    for piece in kind.pieces:
        context.program.homes.append(
            home.base + (context.program.faces[piece] // len(kind.ids) if home.axes else 0)
        )


def declare_variables(context: Context, setup: Body) -> None:
    """Each variable takes the type of its starting value, which `setup` gives it."""
    for key, node in context.section("state"):
        with context.report.recovering(_bare_name(key)):
            _variable(context, setup, key, node, "variable")
    for key, node in context.section("metrics"):
        if is_counter(node):
            with context.report.recovering(key.text):
                _variable(context, setup, key, node, "metric")


def _variable(context: Context, setup: Body, key: Scalar, node: Node, what: Declaration) -> None:
    name, axes, owned = _shape(context, key, what)
    base = next_base(context.program.variables, axes, key.place)
    written = node.entries["start"] if isinstance(node, Mapping) else node
    listed = written if isinstance(written, Mapping) else None
    syntax = read_expression(Scalar(0, written.place) if listed else written)
    with setup.scope(), ExitStack() as loops:
        terms: list[ex.Expr] = []
        for axis in axes:
            binding = "p" if axis.type.base == "player" else "this"
            slot = (
                setup.slot(axis.type)
                if binding in setup.scopes[-1]
                else setup.bind(binding, axis.type)
            )
            every = literal(tuple(axis.values), axis.type.listed)
            loops.enter_context(setup.each(every, slot, key.place))
            terms.append(setup.read(slot))
        start = setup.stepless(syntax)
        if listed is not None and not axes[owned:]:
            start = amounts.from_mapping(setup, listed)
        elif listed is not None:
            start = Typed(_amounts(setup, listed, axes[owned:], terms[owned:]), NUMBER)
        check_known_type(start, syntax.at)
        if start.type.nested or start.type.base == "key":
            noun = context.symbols.describe(start.type)
            raise error(
                syntax.at.place,
                problem("unstorable-value", "a variable cannot hold {type}", type=noun),
                msg("keep the pieces in zones, such as `meld[1..5]`, and work this out from them"),
            )
        if start.type.base == "target":
            message = problem("target-variable", "a variable cannot hold both pieces and players")
            raise error(syntax.at.place, message, msg("use one variable for each"))
        if start.type.base == "text":
            raise error(
                syntax.at.place,
                problem("text-as-value", "text is only for people to read"),
                msg("use an enum's ids"),
            )
        seen_by = _seen_by(node, axes, name)
        type_ = start.type
        if start.type.is_amount:
            if event := context.symbols.modified.get(key.place):
                raise holdings.only_stored(name, context.symbols.triggers[event][0].place)
            word = Type("row", start.type.counts)
            type_, axes = NUMBER, (*axes, Axis(word, context.symbols.every(word)))
            base = next_base(context.program.variables, axes, key.place)
        redraw = _redraw(context, key, node, type_) if seen_by != "everyone" else ()
        wish = get(node, "shown")
        shown = bool(evaluation.value(context, wish, BOOL)[0]) if wish else what != "metric"
        family = Family(
            name,
            key.place,
            type_,
            base,
            axes,
            owned,
            seen_by,
            shown,
            redraw,
            is_amount=start.type.is_amount,
        )
        index = len(context.program.variables)
        _register(context, family, index)
        if family.is_amount:
            for row, count in enumerate(counts.worked_out(setup, start, key.place)):
                slot_of = family.address([*terms, ex.Const(row, axes[-1].type)])
                setup.emit(ins.Store(setup.origin(key.place), index, slot_of, count, True))
            return
        match syntax:
            case sx.Member(owner=sx.Name(name="this"), name=column) if len(axes) == 1:
                if axes[0].type.base == "piece":
                    context.symbols.tables[axes[0].type.table].started_from[index] = column.name
        setup.emit(
            ins.Store(
                setup.origin(key.place),
                index,
                family.address(terms),
                start.expr,
                True,
            )
        )


def _amounts(setup: Body, listed: Mapping, axes: tuple[Axis, ...], terms: list[ex.Expr]) -> ex.Expr:
    """`{food: 12}` gives a number for each index that it lists, and 0 for the rest."""
    if len(axes) != 1:
        hint = msg("name it like `stock[resource]`")
        raise error(
            listed.place,
            problem("wrong-index-count", "amounts need a variable with one index in [brackets]"),
            hint,
        )
    found: ex.Expr = ex.Const(0)
    for key, amount in entries(listed):
        index = evaluation.value(setup.context, key, axes[0].type)[0]
        if index not in axes[0].values:
            raise error(
                key.place,
                problem("out-of-range", "`{name}` is outside this variable's range", name=key.text),
            )
        value = setup.stepless(read_expression(amount), NUMBER).expr
        found = ex.Either(ex.Compare("==", terms[0], ex.Const(index, axes[0].type)), value, found)
    return found


def _redraw(context: Context, key: Scalar, node: Node, type_: Type) -> tuple[int, ...] | range:
    """What a seat that cannot see the variable takes it to be one of."""
    if type_.base in ("piece", "zone"):
        hint = msg("keep the piece in a hidden zone instead")
        raise error(
            key.place,
            problem(
                "secret-piece-variable",
                "a secret variable cannot hold {type}",
                type=context.symbols.describe(type_),
            ),
            hint,
        )
    if (listed := get(node, "values")) is not None:
        is_number = type_.base == "number" and isinstance(listed, Scalar)
        if is_number and (wide := evaluation.wide_range(context, read_expression(listed))):
            return wide
        values = evaluation.value(context, listed, type_.sure.listed)[0]
        if isinstance(values, tuple) and values:
            return values
    elif type_.base != "number":
        return (False, True) if type_.base == "bool" else tuple(context.symbols.every(type_))
    raise error(
        key.place,
        problem("missing-secret-values", "say which values this secret can have"),
        msg("add `values: 1..6`"),
    )


def add_bookkeeping(context: Context, setup: Body) -> None:
    """Adds the variable, with no name, that lists the `instead` handlers that are running."""
    variables, type_ = context.program.variables, NUMBER.listed
    base = next_base(variables, (), setup.place)
    running = context.program.running_handlers = ex.Load(len(variables), ex.Const(base), type_)
    variables.append(Family("", setup.place, type_, base, (), False, shown=False))
    empty = ex.Const((), type_)
    setup.emit(ins.Store(setup.origin(setup.place), running.variable, running.address, empty, True))
