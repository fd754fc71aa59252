"""The data columns of tables: what type each is, and its values."""

from __future__ import annotations

from collections import Counter

from ruleengine.diagnostics import DefinitionError, Diagnostic, closest, error, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.language import constants, tables, texts
from ruleengine.language.catalog import Catalog, Reported, TableDraft, Typed, entries, items, scalar
from ruleengine.language.coercion import row_of
from ruleengine.language.settings import YES_OR_NO
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import BOOL, NONE, NUMBER, TEXT, Type, Value
from ruleengine.program.limits import LARGEST_NUMBER, LIST_LENGTH
from ruleengine.syntax.parser import is_name


def _is_none(cell: Node) -> bool:
    return isinstance(cell, Scalar) and cell.text == "none"


def _is_declaration(cell: Node | None) -> bool:
    return isinstance(cell, Scalar) and cell.text.startswith(("no ", "list of "))


def _spelt_out(cell: Node) -> Node:
    """Amounts are a list: `{wood: 2, clay: 1}` is `[wood, wood, clay]`."""
    if not isinstance(cell, Mapping):
        return cell
    if not any(isinstance(n, Scalar) and type(n.value) is int for n in cell.entries.values()):
        return cell
    listed: list[Node] = []
    for key, node in entries(cell):
        amount = scalar(node).value
        if type(amount) is not int or not 0 <= amount <= LIST_LENGTH - len(listed):
            raise error(node.place, f"an amount is a whole number from 0 to {LIST_LENGTH:,}")
        listed += [key] * amount
    return Sequence(listed, cell.place)


def infer_types(catalog: Catalog) -> None:
    """Words in a column that no table lists become an enum named after the column."""
    new_words: dict[str, dict[str, Scalar]] = {}
    waiting: list[tuple[TableDraft, str, bool]] = []
    for table in list(catalog.tables):
        for name in table.headings:
            default = table.defaults.get(name)
            with catalog.reporting(name):
                for row in table.rows:
                    if name in row.cells:
                        row.cells[name] = _spelt_out(row.cells[name])
                cells = [row.cells[name] for row in table.rows if name in row.cells]
                if default is not None and _is_declaration(default):
                    declared = constants.value(catalog, default)[1]
                    base = "row" if declared.base == "piece" else declared.base
                    type_ = Type(base, declared.table, declared.optional, declared.is_list)
                    table.column_types[name] = type_
                    continue
                cells += [default] if default is not None else []
                is_list = any(isinstance(cell, Sequence) for cell in cells)
                present = [item for cell in cells for item in items(cell) if not _is_none(item)]
                if found := _type_of(catalog, table, name, present):
                    table.column_types[name] = found.listed if is_list else found
                else:
                    words = new_words.setdefault(name, {})
                    words.update({scalar(cell).text: scalar(cell) for cell in present})
                    waiting.append((table, name, is_list))
    enums = {}
    for name, words in new_words.items():
        listed = list(words.values())
        enums[name] = tables.add_enum(catalog, name, listed[0].place, listed)
        enums[name].is_inferred = True
    for table, name, is_list in waiting:
        table.column_types[name] = Type("row", enums[name].index, is_list=is_list)


def _type_of(catalog: Catalog, table: TableDraft, name: str, cells: list[Node]) -> Type | None:
    if any(not isinstance(cell, Scalar) for cell in cells):
        return TEXT
    values = [scalar(cell).value for cell in cells]
    if any(isinstance(value, bool) for value in values):
        return BOOL
    if not values or any(isinstance(value, int) for value in values):
        return NUMBER
    words = {str(value) for value in values}
    if (named := catalog.table_called(name)) and not named.is_inferred:
        return named.row_type
    if all(word in catalog.options for word in words):
        return catalog.options[words.pop()].type
    votes = Counter(index for word in sorted(words) for index in catalog.words.get(word, ()))
    for index, count in votes.most_common(1):
        if count * 2 > len(words) and (index != table.index or count == len(words)):
            return catalog.tables[index].row_type
    if all(word.lower() in YES_OR_NO for word in words):
        return BOOL
    return None if all(is_name(word) for word in words) else TEXT


def read(catalog: Catalog, owner: Typed, name: str) -> Typed | None:
    """A column of a row or a piece, if it has one of that name."""
    table = catalog.tables[owner.type.table]
    is_piece = owner.type.base == "piece"
    if name == "id":
        row = row_of(catalog, owner.expr, table.index) if is_piece else owner.expr
        return Typed(row, table.row_type)
    if name not in table.columns:
        if name in ("name", "text"):
            labels = table.labels if name == "name" else table.descriptions
            blank = Text({catalog.language: ()})
            table.columns[name] = Column(
                TEXT, tuple(catalog.text_value(t or blank) for t in labels)
            )
        elif name == "copies" and table.copies:
            table.columns[name] = Column(NUMBER, tuple(table.copies))
        elif name in table.column_types:
            table.columns[name] = _column(catalog, table, name)
        elif name in table.headings:
            raise Reported
        else:
            return None
    column = table.columns[name]
    if (owner.type, name) not in catalog.column_arrays:
        owners = catalog.players if is_piece and table.owned else 1
        catalog.column_arrays[owner.type, name] = catalog.array(column.values * owners)
    index = ex.Face(owner.expr, table.index) if is_piece else owner.expr
    return Typed(
        ex.Lookup(catalog.column_arrays[owner.type, name], index, column.type), column.type
    )


def _column(catalog: Catalog, table: TableDraft, name: str) -> Column:
    type_ = table.column_types.pop(name)
    values: list[Value] = []
    faults: list[Diagnostic] = []
    for word, row in zip(table.ids, table.rows, strict=True):
        cell = row.cells.get(name, table.defaults.get(name))
        try:
            if cell is None:
                near = closest(name, row.cells)
                hint = f"give it one, or give `{name}` a default under `fields`"
                hint = f"is `{near}` misspelt?" if near else hint
                raise error(row.place, f"`{word}` has no `{name}`", hint)
            if cell is table.defaults.get(name) and _is_declaration(cell):
                values.append(() if type_.is_list else NONE)
            elif type_.is_list:
                listed = [] if _is_none(cell) else items(cell)
                values.append(tuple(_cell(catalog, item, type_.item, name) for item in listed))
            else:
                values.append(_cell(catalog, cell, type_, name))
        except DefinitionError as fault:
            faults += fault.diagnostics
    if faults:
        raise DefinitionError(*faults)
    has_none = any(NONE in (v if isinstance(v, tuple) else (v,)) for v in values)
    return Column(type_.maybe if has_none else type_, tuple(values))


def _cell(catalog: Catalog, node: Node, type_: Type, name: str) -> int:
    if _is_none(node):
        return NONE
    if type_.base == "text":
        return catalog.text_value(texts.label(catalog, node))
    cell = scalar(node)
    if type_.base == "row":
        table = catalog.tables[type_.table]
        if (row := catalog.words.get(cell.text, {}).get(table.index)) is not None:
            return row
        if cell.text not in catalog.options:
            message = f"`{cell.text}` is not {catalog.describe(table.row_type)}"
            raise error(cell.place, message, suggest(cell.text, table.ids))
    if type_.base == "bool" and cell.text.lower() in YES_OR_NO:
        return YES_OR_NO[cell.text.lower()]
    if type_.base == "number" and type(cell.value) is int and abs(cell.value) <= LARGEST_NUMBER:
        return cell.value
    try:
        value = constants.value(catalog, cell, type_.sure)[0]
    except DefinitionError as fault:
        message = f"`{name}` must be {catalog.describe(type_)}, but this is `{cell.text}`"
        hint = fault.diagnostics[0].hint
        raise error(cell.place, message, "" if "`let" in str(hint) else hint) from None
    assert isinstance(value, int)
    return value


def report_unread(catalog: Catalog, table: TableDraft) -> None:
    """An unread column is a slip if it is nearly a real one. A card list may have extras."""
    real = [*table.columns, *table.defaults, *table.code, *tables.BUILT_IN_COLUMNS]
    shown = table.node.entries if isinstance(table.node, Mapping) else {}
    for name, place in table.headings.items():
        if name in table.columns or name not in table.column_types or place.cell:
            continue
        everywhere = all(name in row.cells for row in table.rows)
        near = None if name in table.defaults or everywhere else closest(name, real)
        if near:
            message = f"`{table.name}` has no column `{name}`"
            catalog.diagnostics.append(Diagnostic(place, message, f"did you mean `{near}`?"))
        elif "every" not in shown and "label" not in shown and name not in table.drawn:
            catalog.warn(place, f"no rule reads the column `{name}`")
