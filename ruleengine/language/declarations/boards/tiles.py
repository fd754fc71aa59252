"""Boards with `tiles`: their tables, the zones that hold the tiles, and their bookkeeping."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from math import gcd

from ruleengine.diagnostics import Place, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar
from ruleengine.document.readers import get, scalar, text_at
from ruleengine.i18n import msg, msg_in, problem
from ruleengine.language.declarations import families, tables
from ruleengine.language.declarations.boards import designs, places
from ruleengine.language.errors import Reported
from ruleengine.language.geometry.lattices import (
    FLAT_HEXES,
    POINTY_HEXES,
    SQUARES,
    Lattice,
    lattice_of,
)
from ruleengine.language.lowering import evaluation, texts
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.symbols.entries import TableSymbol, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.boards import Board
from ruleengine.program.ir.model import Axis, Family
from ruleengine.program.ir.tilings import Growth, Tiling
from ruleengine.program.ir.values import NONE, NUMBER, PLAYER, Type

KEYS = ("tiles", "grows", "room", "features", "parts", "match")
_OUTLINE_KEYS = ("columns", "rows", "size", "shape", "picture", "key", "holes", "edges", "corners")


def grows(node: Node) -> bool:
    return text_at(node, "grows") == "true"


def check_keys(node: Node) -> None:
    assert isinstance(node, Mapping)
    for name, key in node.keys.items():
        if name in KEYS and "tiles" not in node.entries:
            message = problem("missing-key", "`{name}` is only for a board with tiles", name=name)
            raise error(key.place, message, msg("name their kind of piece, as in `tiles: tile`"))
        if name in _OUTLINE_KEYS and grows(node):
            message = problem("unknown-key", "a board that grows has no `{name}`", name=name)
            raise error(key.place, message, msg("it has a place beside each tile that is laid"))
        if name == "room" and not grows(node):
            message = problem("unknown-key", "this board has no use for `{name}`", name=name)
            raise error(key.place, message, msg("it is for a board with `grows: true`"))


def declare_growing(context: Context, key: Scalar, node: Node) -> None:
    """Its other rows are added once it is known how many tiles there are."""
    tables.claim_type_name(context, key)
    if listed := get(context.root.entries.get("tables"), key.text):
        message = problem("board-rows", "the places of a board that grows have no columns")
        raise error(listed.place, message, msg("give the columns to the tiles"))
    table = context.symbols.add_table(key.text, key.place, ["centre"])
    table.is_inferred = True
    hexes = FLAT_HEXES if text_at(node, "top") == "flat" else POINTY_HEXES
    lattice = SQUARES if text_at(node, "kind") == "squares" else hexes
    table.board = Board(
        "squares" if lattice is SQUARES else "hexes",
        "places",
        {"places": table.index},
        sides=lattice.sides,
        is_owned=get(node, "per") is not None,
    )


def _tiled(context: Context) -> Iterator[tuple[Scalar, Node]]:
    for key, node in context.section("boards"):
        if get(node, "tiles") and key.text not in context.report.poisoned:
            yield key, node


@contextmanager
def _recovering(context: Context, key: Scalar) -> Iterator[None]:
    with context.report.recovering(key.text):
        yield
    context.report.has_lost_ids |= key.text in context.report.poisoned


def _kind(context: Context, node: Node) -> TableSymbol:
    name = scalar(get(node, "tiles") or node)
    kind = context.symbols.table_called(name.text)
    if kind is not None and kind.is_kind:
        return kind
    if context.report.is_poisoned(name.text):
        raise Reported
    kinds = [table.name for table in context.symbols.tables if table.is_kind]
    raise error(
        name.place,
        problem("unknown-kind", "`{name}` is not a kind of piece", name=name.text),
        suggestion(name.text, kinds) or msg("declare it under `pieces`"),
    )


def prepare(context: Context) -> None:
    """Call before the types of columns are inferred."""
    for key, node in context.section("boards"):
        if any(get(node, name) for name in KEYS):
            name = scalar(get(node, "parts") or Scalar("part", key.place))
            with _recovering(context, key):
                if key.text in context.report.poisoned:
                    raise Reported
                designs.prepare(_kind(context, node))
                if name.text in context.symbols.table_named and not get(node, "parts"):
                    message = problem(
                        "duplicate-name", "the parts of these tiles cannot be called `part`"
                    )
                    hint = msg("that name is taken; give another, as in `parts: section`")
                    raise error(key.place, message, hint)
                tables.claim_type_name(context, name)
                context.symbols.add_table(name.text, name.place, [])
            if key.text in context.report.poisoned:
                context.report.poisoned.add(name.text)


def declare(context: Context) -> None:
    """Call once the pieces are made, and before the game's own zones and variables."""
    for key, node in _tiled(context):
        with _recovering(context, key):
            _declare(context, key, node)
        if key.text in context.report.poisoned:
            name = text_at(node, "parts") or "part"
            del context.symbols.table_named[name]
            context.report.poisoned.add(name)


def _declare(context: Context, key: Scalar, node: Node) -> None:
    grid, kind = context.symbols.table_named[key.text], _kind(context, node)
    parts = context.symbols.table_named[text_at(node, "parts") or "part"]
    lattice, place = lattice_of(grid.board), key.place
    assert lattice is not None and grid.board is not None
    if kind.tiling:
        message = problem("board-twice", "`{name}` is laid on another board", name=kind.name)
        raise error(place, message, msg("for a board each, write `per: player`"))
    words = designs.words_of(context, kind)
    printed = designs.read(context, kind, words, lattice.sides, get(node, "features"))
    growth = _growth(context, node, grid, kind, lattice) if grows(node) else None
    turns = _turns(context, len(lattice.sides), place)
    axes: tuple[Axis, ...] = (Axis(grid.row_type, range(len(grid.ids))),)
    if grid.board.is_owned:
        axes = (Axis(PLAYER, range(context.players)), *axes)
    zones = context.program.zones
    base = families.next_base(zones, axes, place)
    zones.append(Family(kind.name, place, Type("zone", kind.index), base, axes, True))
    numbers = Axis(NUMBER, range(max(1, min(len(kind.pieces), len(zones[-1].slots)))))
    most_parts = max(1, *(len(design.parts) for design in printed))
    places.check_size(place, len(numbers.values))
    _fill(
        context, parts, [f"{n + 1}_{nth + 1}" for n in numbers.values for nth in range(most_parts)]
    )
    grid.tiling = kind.tiling = parts.tiling = Tiling(
        places=grid.index,
        kind=kind.index,
        parts=parts.index,
        turns=turns.index,
        words=words.index if words else -1,
        sides=lattice.sides,
        outline=tuple(lattice.position(lattice.ends(side)[0]) for side in lattice.sides),
        per_side=max(1, len(printed[0].rim) // len(lattice.sides)),
        designs=printed,
        most_parts=most_parts,
        zone=len(zones) - 1,
        turn=_variable(context, place, turns.row_type, *axes),
        number=_variable(context, place, NUMBER, *axes),
        site=_variable(context, place, NUMBER if grid.board.is_owned else grid.row_type, numbers),
        growth=growth,
    )


def _fill(context: Context, table: TableSymbol, endings: Iterable[object]) -> None:
    """These ids only tell rows apart. In play, a row is named after where it is."""
    table.ids += [f"{table.name}_{ending}" for ending in endings]
    table.labels = [texts.word_label(context, word) for word in table.ids]
    table.descriptions = [None] * len(table.ids)


def _turns(context: Context, count: int, place: Place) -> TableSymbol:
    angles = range(0, 360, 360 // count)
    ids = [f"turned_{angle}" if angle else "not_turned" for angle in angles]
    for table in context.symbols.tables:
        if table.ids == ids and table.is_inferred:
            return table
    table = context.symbols.add_table("turn", place, ids)
    names = [msg_in("board", "turned {angle}°", angle=angle) for angle in angles]
    names[0] = msg_in("board", "not turned")
    table.labels = [texts.built_in_label(context, *pair) for pair in zip(ids, names, strict=True)]
    table.descriptions, table.is_inferred = [None] * count, True
    return table


def _growth(
    context: Context, node: Node, grid: TableSymbol, kind: TableSymbol, lattice: Lattice
) -> Growth:
    """Tiles need most places in a line: three each, and four more at its ends, on hexes.

    A tile that moves opens its new neighbours before it has left the old ones.
    """
    sides, place = len(lattice.sides), grid.place
    size = 3 * len(kind.pieces) + 4 + sides
    if room := get(node, "room"):
        size = evaluation.number(context, room, 1 + sides, places.MOST_PLACES)
    elif size > places.MOST_PLACES:
        message = problem(
            "too-many-places",
            "{tiles:,} tiles could need {count:,} places, but a board has at most {limit:,}",
            tiles=len(kind.pieces),
            count=size,
            limit=places.MOST_PLACES,
        )
        hint = msg("if games need fewer, say how many, as in `room: 1000`")
        raise error(place, message, hint)
    _fill(context, grid, range(2, size + 1))
    across, up = (gcd(*(step[axis] for step in lattice.steps.values())) for axis in (0, 1))
    rows = Axis(grid.row_type, range(size))
    return Growth(
        unit=(across * lattice.unit[0], up * lattice.unit[1]),
        offsets={word: (x // across, y // up) for word, (x, y) in lattice.steps.items()},
        count=_variable(context, place, NUMBER),
        x=_variable(context, place, NUMBER, rows),
        y=_variable(context, place, NUMBER, rows),
        beside=_variable(context, place, grid.row_type.maybe, rows, Axis(NUMBER, range(sides))),
    )


def _variable(context: Context, place: Place, type_: Type, *axes: Axis) -> int:
    variables = context.program.variables
    base = families.next_base(variables, axes, place)
    variables.append(Family("", place, type_, base, axes, False, shown=False))
    return len(variables) - 1


def start(setup: Body) -> None:
    """Gives the bookkeeping its starting values. A board that grows has only its centre."""
    for table in setup.symbols.tables:
        if (tiling := table.tiling) and table.index == tiling.places:
            values = dict.fromkeys((tiling.turn, tiling.number, tiling.site), 0)
            if growth := tiling.growth:
                values |= {growth.count: 1, growth.x: 0, growth.y: 0, growth.beside: NONE}
            for variable, value in values.items():
                _set_all(setup, variable, value)


def _set_all(setup: Body, variable: int, value: int) -> None:
    family = setup.program.variables[variable]
    terms = [setup.local(axis.type) for axis in family.axes]
    with ExitStack() as loops:
        for axis, term in zip(family.axes, terms, strict=True):
            every = literal(tuple(axis.values), axis.type.listed)
            loops.enter_context(setup.each(every, term.slot, family.place))
        origin, start = setup.origin(family.place), ex.Const(value, family.type)
        setup.emit(ins.Store(origin, variable, family.address(terms), start, True))
