"""Zones and state variables, and where each piece starts."""

from __future__ import annotations

import math
import re
from contextlib import ExitStack
from typing import cast

from ruleengine.diagnostics import Place, error, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.language import constants, expressions, names
from ruleengine.language.body import Body
from ruleengine.language.catalog import (
    Catalog,
    Reported,
    TableDraft,
    Typed,
    entries,
    get,
    scalar,
    text_at,
)
from ruleengine.language.statements import check_known_type
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Axis, Family, SeenBy
from ruleengine.program.ir.values import BOOL, NUMBER, Type
from ruleengine.syntax.parser import parse_expression

_KEY = re.compile(r"(?:(?P<owner>[^.\[\]]+)\.)?(?P<name>[^.\[\]]+)(?:\[(?P<axes>[^\[\]]+)\])?")


def _bare_name(key: Scalar) -> str:
    return key.text.split("[")[0].split(".")[-1]


def _shape(catalog: Catalog, key: Scalar, what: str) -> tuple[str, tuple[Axis, ...], bool]:
    """Reads `player.hand` or `bank[resource]` into a name, axes, and whether it has an owner."""
    match = _KEY.fullmatch(key.text)
    if match is None:
        hint = "write it like `deck`, `player.hand` or `bank[resource]`"
        raise error(key.place, f"cannot read the name `{key.text}`", hint)
    axes = [_axis(catalog, key, *match.span("owner"))] if match["owner"] else []
    if match["axes"]:
        start = match.start("axes")
        for part in match["axes"].split(","):
            axes.append(_axis(catalog, key, start, start + len(part)))
            start += len(part) + 1
    owner = axes[0].type if match["owner"] else None
    name = match["name"]
    if owner is not None and owner.table >= 0:
        table = catalog.tables[owner.table]
        if name in table.headings or name in table.columns or name in ("id", "name", "text"):
            raise error(key.place, f"`{table.name}` already has a column `{name}`")
    catalog.declare(name, what, key.place, owner)
    catalog.used_texts.add(name)
    return name, tuple(axes), owner is not None


def _axis(catalog: Catalog, key: Scalar, start: int, end: int) -> Axis:
    word, place = key.text[start:end].strip(), key.place_at(start, end)
    if ".." in word:
        syntax = parse_expression(key, start, end)
        span = expressions.stepless(Body(catalog, "", place), syntax, NUMBER.listed)
        values = constants.evaluate(catalog, span.expr, place)
        if not isinstance(span.expr, ex.Range) or not isinstance(values, tuple) or not values:
            raise error(place, "expected a range with something in it, such as `1..5`")
        return Axis(NUMBER, range(values[0], values[-1] + 1))
    type_ = catalog.type_called(word)
    if type_ is None or type_ == NUMBER:
        if word in catalog.faulty:
            raise Reported
        hint = suggest(word, ["player", *catalog.table_named])
        raise error(place, f"`{word}` is not a kind of thing", hint)
    return Axis(type_, catalog.every(type_))


def _next_base(families: list[Family], axes: tuple[Axis, ...], place: Place) -> int:
    base = families[-1].slots.stop if families else 0
    if base + math.prod(len(axis.values) for axis in axes) > limits.SLOTS:
        raise error(place, f"a game has at most {limits.SLOTS:,} zones, and as many values")
    return base


def _seen_by(node: Node, axes: tuple[Axis, ...], name: str) -> SeenBy:
    seen_by = text_at(node, "seen_by") or "everyone"
    if seen_by == "owner" and all(axis.type.base != "player" for axis in axes):
        place = (get(node, "seen_by") or node).place
        raise error(place, f"`{name}` has no owner to see it", f"name it `player.{name}`")
    return cast(SeenBy, seen_by)


def _register(catalog: Catalog, family: Family, index: int) -> None:
    owner = family.axes[0].type if family.owned else None
    catalog.families[owner, family.name] = (index, family)
    (catalog.zones if index < 0 else catalog.variables).append(family)


def declare_zones(catalog: Catalog) -> None:
    for key, node in catalog.section("zones"):
        with catalog.reporting(_bare_name(key)):
            name, axes, owned = _shape(catalog, key, "zone")
            holds = scalar(get(node, "holds") or node)
            kind = catalog.table_called(holds.text)
            if kind is None or not kind.is_kind:
                if holds.text in catalog.faulty:
                    raise Reported
                kinds = [table.name for table in catalog.tables if table.is_kind]
                hint = suggest(holds.text, kinds) or "declare it under `pieces`"
                raise error(holds.place, f"`{holds.text}` is not a kind of piece", hint)
            base = _next_base(catalog.zones, axes, key.place)
            seen_by, shown = _seen_by(node, axes, name), text_at(node, "covered") != "true"
            type_ = Type("zone", kind.index)
            _register(
                catalog, Family(name, key.place, type_, base, axes, owned, seen_by, shown), -1
            )


def place_pieces(catalog: Catalog, kind: TableDraft) -> None:
    """Pieces start in the zone that `start` names, or else in the first that can hold them."""
    holding = [zone for zone in catalog.zones if zone.type.table == kind.index]
    own = [("player",)] if kind.owned else []
    fit = [z for z in holding if tuple(axis.type.base for axis in z.axes) in [(), *own]]
    start = get(kind.node, "start")
    if start is not None:
        wanted = scalar(start).text.removeprefix("player.")
        choices, fit = fit, [zone for zone in fit if zone.name == wanted]
        if not fit and wanted not in catalog.faulty:
            message = f"`{wanted}` is not a zone where every `{kind.name}` can start"
            raise error(start.place, message, suggest(wanted, [zone.name for zone in choices]))
    if not fit:
        if catalog.faulty:
            raise Reported
        hint = f"add one under `zones`, such as `box: {kind.name}`"
        raise error(kind.place, f"there is no shared zone for `{kind.name}` to start in", hint)
    home = fit[0]
    catalog.used.add((home.axes[0].type if home.owned else None, home.name))
    for piece in kind.pieces:
        catalog.homes.append(
            home.base + (catalog.faces[piece] // len(kind.ids) if home.axes else 0)
        )


def declare_variables(catalog: Catalog, setup: Body) -> None:
    """Each variable takes the type of its starting value, which `setup` gives it."""
    for key, node in catalog.section("state"):
        with catalog.reporting(_bare_name(key)):
            _variable(catalog, setup, key, node, "variable")
    for key, node in catalog.section("metrics"):
        if is_counter(node):
            with catalog.reporting(key.text):
                _variable(catalog, setup, key, node, "metric")


def is_counter(metric: Node) -> bool:
    return isinstance(metric, Scalar) and metric.text == "0"


def _variable(catalog: Catalog, setup: Body, key: Scalar, node: Node, what: str) -> None:
    name, axes, owned = _shape(catalog, key, what)
    base = _next_base(catalog.variables, axes, key.place)
    written = node.entries["start"] if isinstance(node, Mapping) else node
    amounts = written if isinstance(written, Mapping) else None
    syntax = expressions.read(Scalar(0, written.place) if amounts else written)
    with setup.scope(), ExitStack() as loops:
        terms: list[ex.Expr] = []
        for axis in axes:
            binding = "p" if axis.type.base == "player" else "this"
            slot = (
                setup.slot(axis.type)
                if binding in setup.scopes[-1]
                else setup.bind(binding, axis.type)
            )
            every = Typed(ex.Const(tuple(axis.values)), axis.type.listed)
            loops.enter_context(setup.each(every, slot, key.place))
            terms.append(setup.read(slot))
        start = expressions.stepless(setup, syntax)
        if amounts is not None:
            start = Typed(_amounts(setup, amounts, axes[owned:], terms[owned:]), NUMBER)
        check_known_type(start, syntax.at)
        if start.type.base == "text":
            raise error(syntax.at.place, "text is only for people to read", "use an enum's ids")
        seen_by = _seen_by(node, axes, name)
        redraw = _redraw(catalog, key, node, start.type) if seen_by != "everyone" else ()
        wish = get(node, "shown")
        shown = bool(constants.value(catalog, wish, BOOL)[0]) if wish else what != "metric"
        family = Family(name, key.place, start.type, base, axes, owned, seen_by, shown, redraw)
        index = len(catalog.variables)
        _register(catalog, family, index)
        setup.emit(
            ins.Store(
                setup.origin(key.place, "action"),
                index,
                names.address(family, terms),
                start.expr,
                True,
            )
        )


def _amounts(setup: Body, listed: Mapping, axes: tuple[Axis, ...], terms: list[ex.Expr]) -> ex.Expr:
    """`{food: 12}` gives a number for each index that it lists, and 0 for the rest."""
    if len(axes) != 1:
        hint = "name it like `stock[resource]`"
        raise error(listed.place, "amounts need a variable with one index in [brackets]", hint)
    found: ex.Expr = ex.Const(0)
    for key, amount in entries(listed):
        index = constants.value(setup.catalog, key, axes[0].type)[0]
        if index not in axes[0].values:
            raise error(key.place, f"`{key.text}` is outside this variable's range")
        value = expressions.stepless(setup, expressions.read(amount), NUMBER).expr
        found = ex.Either(ex.Compare("==", terms[0], ex.Const(index)), value, found)
    return found


def _redraw(catalog: Catalog, key: Scalar, node: Node, type_: Type) -> tuple[int, ...]:
    """What a seat that cannot see the variable takes it to be one of."""
    if type_.base in ("piece", "zone"):
        hint = "keep the piece in a hidden zone instead"
        raise error(key.place, f"a secret variable cannot hold {catalog.describe(type_)}", hint)
    if (listed := get(node, "values")) is not None:
        values = constants.value(catalog, listed, type_.sure.listed)[0]
        if isinstance(values, tuple) and values:
            return values
    elif type_.base != "number":
        return (False, True) if type_.base == "bool" else tuple(catalog.every(type_))
    raise error(key.place, "say which values this secret can have", "add `values: 1..6`")


def add_bookkeeping(catalog: Catalog, setup: Body) -> None:
    """The list of `instead` handlers that are running, kept in a variable with no name."""
    base = _next_base(catalog.variables, (), setup.place)
    family = Family("", setup.place, NUMBER.listed, base, (), False, shown=False)
    index = len(catalog.variables)
    _register(catalog, family, index)
    setup.emit(
        ins.Store(
            setup.origin(setup.place, "action"),
            index,
            ex.Const(base),
            ex.Const((), family.type),
            True,
        )
    )
