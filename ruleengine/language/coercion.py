"""When one type may stand for another, and the expression that converts it."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.diagnostics import DefinitionError, error
from ruleengine.language.body import Body
from ruleengine.language.catalog import Catalog, Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import BOOL, NONE, Type, join
from ruleengine.syntax.expressions import Span


def mismatch(catalog: Catalog, at: Span, found: Type, wanted: str) -> DefinitionError:
    hint = ""
    if wanted == "a number" and (found.is_list or found.base == "zone"):
        hint = f"for how many there are, write `count({at.text})`"
    elif wanted == "a number" and found.base == "bool":
        hint = f"write `(1 if {at.text} else 0)`"
    return error(at.place, f"expected {wanted}, but `{at.text}` is {catalog.describe(found)}", hint)


def sure(value: Typed, at: Span) -> Typed:
    """A scalar that cannot be `none`: a fault in play if it is."""
    if not value.type.optional or value.type.is_list:
        return value
    message = f"`{at.text}` is none here"
    if isinstance(value.expr, ex.Top | ex.Item):
        message = f"there is no `{at.text}`: the zone or list is empty, or too short"
    return Typed(ex.Need(value.expr, message, at.place), value.type.sure)


def is_listlike(catalog: Catalog, type_: Type) -> bool:
    is_line = type_.base == "row" and catalog.tables[type_.table].cells_of is not None
    return type_.is_list or type_.base == "zone" or is_line


def as_list(body: Body, value: Typed, at: Span, ordered: bool = True) -> Typed:
    """A zone stands for its pieces, and a line for its cells."""
    catalog, type_ = body.catalog, value.type
    if type_.is_list:
        return value
    if not is_listlike(catalog, type_):
        fault = mismatch(catalog, at, type_, "a list or a zone")
        if type_.base == "number":
            raise error(at.place, fault.diagnostics[0].message, f"to count, write `1..{at.text}`")
        raise fault
    expr = sure(value, at).expr
    if type_.base == "zone":
        pieces = Type("piece", type_.table, is_list=True)
        return Typed(ex.Contents(expr, type_.table, ordered), pieces)
    cells = catalog.tables[type_.table].columns["cells"]
    return Typed(ex.Lookup(catalog.array(cells.values), expr, cells.type), cells.type)


def one_or_many(body: Body, value: Typed, at: Span) -> Typed:
    """A list of things that are there, from a list, a zone or one thing."""
    if is_listlike(body.catalog, value.type):
        found = as_list(body, value, at)
        return coerce(body, found, found.type.sure, at)
    value = sure(value, at)
    return Typed(ex.MakeList((value.expr,)), value.type.listed)


def row_of(catalog: Catalog, piece: ex.Expr, table: int) -> ex.Expr:
    face = ex.Face(piece, table)
    if not catalog.tables[table].owned:
        return face
    rows = tuple(range(len(catalog.tables[table].ids)))
    return ex.Lookup(catalog.array(rows * catalog.players), face, catalog.tables[table].row_type)


def as_piece(body: Body, value: Typed, at: Span) -> Typed:
    """An id stands for its piece when there is only one such piece."""
    if value.type.base != "row" or value.type.is_list:
        return value
    table = body.catalog.tables[value.type.table]
    if not table.is_kind:
        return value
    known = isinstance(value.expr, ex.Const) and isinstance(value.expr.value, int)
    rows = [value.expr.value] if known else range(len(table.ids))  # type: ignore[union-attr]
    if table.owned or any(table.copies[row] != 1 for row in rows):  # type: ignore[index]
        hint = f"say which, as in `first(x in ZONE if x == {at.text})`"
        raise error(at.place, f"`{at.text}` does not name exactly one piece", hint)
    slot = body.slot(table.type)
    matches = ex.Compare("==", ex.Face(body.read(slot), table.index), sure(value, at).expr)
    pieces = ex.Const(tuple(table.pieces), table.type.listed)
    return Typed(ex.Fold("first", pieces, slot, matches, body.read(slot), at.place), table.type)


def coerce(body: Body, value: Typed, wanted: Type, at: Span) -> Typed:
    catalog, found = body.catalog, value.type
    if wanted.is_list and is_listlike(catalog, found):
        value = as_list(body, value, at)
        if join(value.type, wanted) == wanted:
            return Typed(value.expr, wanted)
        slot = body.slot(value.type.item)
        try:
            item = coerce(body, Typed(body.read(slot), value.type.item), wanted.item, at)
        except DefinitionError:
            raise mismatch(catalog, at, found, catalog.describe(wanted)) from None
        return Typed(ex.Fold("list", value.expr, slot, None, item.expr, at.place), wanted)
    if found.is_list == wanted.is_list and found.table == wanted.table:
        if (found.base, wanted.base) == ("row", "piece"):
            value = as_piece(body, value, at)
        elif (found.base, wanted.base) == ("piece", "row"):
            value = as_row(catalog, value)
    if join(value.type, wanted.maybe) != wanted.maybe:
        raise mismatch(catalog, at, found, catalog.describe(wanted))
    if found.base == "unknown" and not wanted.optional:
        noun = catalog.tables[wanted.table].name if wanted.table >= 0 else wanted.base
        hint = f"a variable that may be none starts as `no {noun}`"
        raise error(at.place, f"expected {catalog.describe(wanted)}, which cannot be `none`", hint)
    return Typed(value.expr if wanted.optional else sure(value, at).expr, wanted)


def as_row(catalog: Catalog, piece: Typed) -> Typed:
    row = row_of(catalog, piece.expr, piece.type.table)
    if piece.type.optional:
        row = ex.Either(is_present(piece.expr), row, ex.Const(NONE, row.type.maybe))
    return Typed(row, replace(piece.type, base="row"))


def unify(body: Body, values: list[Typed], spans: list[Span]) -> tuple[list[ex.Expr], Type]:
    """Brings values to one type: zones to lists beside a list, and pieces to ids beside an id."""
    catalog = body.catalog
    if any(value.type.is_list for value in values):
        values = [as_list(body, value, at) for value, at in zip(values, spans, strict=True)]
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
            raise mismatch(catalog, at, value.type, catalog.describe(type_))
        type_ = joined
    return [value.expr for value in values], type_


def is_present(expr: ex.Expr) -> ex.Expr:
    return ex.Compare("!=", expr, ex.Const(NONE))


def truth(body: Body, value: Typed, at: Span) -> ex.Expr:
    """A list or a zone is true when it has something in it, and a thing when it is not `none`."""
    type_ = value.type
    if type_.is_list or type_.base == "zone":
        items = as_list(body, value, at, ordered=False)
        return ex.Compare(">", ex.Length(items.expr), ex.Const(0))
    if type_.base == "bool":
        return coerce(body, value, BOOL, at).expr
    if type_.base == "number":
        hint = f"write `{at.text} > 0`" + (f" or `{at.text} != none`" if type_.optional else "")
        raise error(at.place, f"`{at.text}` is a number, not a condition", hint)
    if not type_.optional:
        noun = body.catalog.describe(type_)
        raise error(at.place, f"`{at.text}` is {noun}, not a condition", "compare it with `==`")
    return is_present(value.expr)
