"""The words of the compass. A game's own names come first, and only a grid brings these in."""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.geometry.lattices import SQUARES, Lattice, lattice_of
from ruleengine.language.lowering import texts
from ruleengine.language.lowering.body import Body, Context
from ruleengine.language.lowering.coercion import coerce, mismatch
from ruleengine.language.symbols.entries import TableSymbol, Typed, literal
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.boards import COMPASS, DIRECTION_NAMES
from ruleengine.program.ir.values import Type
from ruleengine.syntax import expressions as sx

_LISTS = ("directions", "straight", "diagonal")


def lattices(context: Context) -> list[Lattice]:
    """Those that the game's grids are cut from."""
    found = (lattice_of(table.board) for table in context.symbols.tables)
    return [lattice for lattice in dict.fromkeys(found) if lattice]


def table(context: Context) -> TableSymbol:
    """The enum `direction`, whose ids are `COMPASS`. It is added when it is first needed."""
    symbols = context.symbols
    if symbols.directions is None:
        is_taken = any(
            key.text == "direction"
            for section in ("tables", "pieces", "boards")
            for key, _ in context.section(section)
        )
        symbols.directions = found = symbols.add_table("direction", context.root.place, [*COMPASS])
        found.labels = [
            texts.built_in_label(context, word, DIRECTION_NAMES[word]) for word in COMPASS
        ]
        found.descriptions, found.is_inferred = [None] * len(COMPASS), True
        if is_taken and symbols.table_named["direction"] is found:
            del symbols.table_named["direction"]
    return symbols.directions


def type_called(context: Context, word: str) -> Type | None:
    """Like `SymbolTable.type_called`, but a game with a grid can also name `direction`."""
    if word in ("direction", "directions") and lattices(context):
        return context.symbols.type_called(word) or table(context).row_type
    return context.symbols.type_called(word)


def listed(context: Context, words: Iterable[str]) -> Typed:
    rows = tuple(sorted({COMPASS.index(word) for word in words}))
    return literal(rows, table(context).row_type.listed)


def named(context: Context, node: sx.Name) -> Typed | None:
    """A direction or a list of them, for a word that is not one of the game's own."""
    word = node.name
    if word not in COMPASS and word not in _LISTS:
        return None
    own, grids = context.symbols.table_called(word), lattices(context)
    if not grids or (own and own is not context.symbols.directions):
        return None
    if word in COMPASS:
        return literal(COMPASS.index(word), table(context).row_type)
    if word == "diagonal" and SQUARES not in grids:
        message = problem("no-diagonals", "hexes have no diagonals")
        raise error(node.at.place, message, msg("`directions` lists the six ways out of a hex"))
    if word == "diagonal":
        return listed(context, SQUARES.corners)
    return listed(context, (w for g in grids for w in (g.sides if word == "straight" else g.steps)))


def read(body: Body, node: sx.Syntax) -> Typed:
    """One direction or a list. The ids of the game's own enum count, if they are all directions."""
    context = body.context
    wanted = table(context).row_type
    found = body.value(node, wanted)
    if found.type.base == "unknown" and found.type.is_list:
        return literal((), wanted.listed)
    ids = context.symbols.tables[found.type.table].ids if found.type.base == "row" else ()
    if not ids or not set(ids) <= set(COMPASS) or found.type.nested:
        hint = msg("write a word such as `north_east`, or a list such as `directions`")
        raise mismatch(context, node.at, found.type, msg("a direction"), hint)
    found = coerce(body, found, found.type.sure, node.at)
    if found.type.table == wanted.table:
        return found
    rows = context.program.array(tuple(map(COMPASS.index, ids)))
    if not found.type.is_list:
        return Typed(ex.Lookup(rows, found.expr, wanted), wanted)
    each = body.local(found.type.item)
    same = ex.Fold(
        "list", found.expr, each.slot, None, ex.Lookup(rows, each, wanted), node.at.place
    )
    return Typed(same, wanted.listed)
