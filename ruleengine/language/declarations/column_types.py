"""Infers the type of each data column from its cells, and reports columns that nothing reads."""

from __future__ import annotations

from collections import Counter

from ruleengine.diagnostics import Diagnostic, closest, error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.readers import entries, items, scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.declarations import tables
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import evaluation
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.columns import YES_OR_NO, is_declaration, is_none
from ruleengine.language.lowering.enums import add_enum
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.values import BOOL, NUMBER, TEXT, Type
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.syntax.parser import is_name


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
            raise error(
                node.place,
                problem(
                    "bad-amount",
                    "an amount is a whole number from 0 to {limit:,}",
                    limit=LIST_LENGTH,
                ),
            )
        listed += [key] * amount
    return Sequence(listed, cell.place)


def infer_types(context: Context) -> None:
    """Words in a column that no table lists become an enum named after the column."""
    new_words: dict[str, dict[str, Scalar]] = {}
    waiting: list[tuple[TableSymbol, str, bool]] = []
    for table in list(context.symbols.tables):
        for name in table.headings:
            default = table.defaults.get(name)
            with context.report.recovering(name):
                for row in table.rows:
                    if name in row.cells:
                        row.cells[name] = _spelt_out(row.cells[name])
                cells = [row.cells[name] for row in table.rows if name in row.cells]
                if default is not None and is_declaration(default):
                    declared = evaluation.value(context, default)[1]
                    base = "row" if declared.base == "piece" else declared.base
                    type_ = Type(base, declared.table, declared.optional, declared.is_list)
                    table.column_types[name] = type_
                    continue
                cells += [default] if default is not None else []
                is_list = any(isinstance(cell, Sequence) for cell in cells)
                present = [item for cell in cells for item in items(cell) if not is_none(item)]
                if found := _type_of(context, table, name, present):
                    table.column_types[name] = found.listed if is_list else found
                else:
                    words = new_words.setdefault(name, {})
                    words.update({scalar(cell).text: scalar(cell) for cell in present})
                    waiting.append((table, name, is_list))
    enums = {}
    for name, words in new_words.items():
        listed = list(words.values())
        enums[name] = add_enum(context, name, listed[0].place, listed)
        enums[name].is_inferred = True
    for table, name, is_list in waiting:
        table.column_types[name] = Type("row", enums[name].index, is_list=is_list)


def _type_of(context: Context, table: TableSymbol, name: str, cells: list[Node]) -> Type | None:
    if any(not isinstance(cell, Scalar) for cell in cells):
        return TEXT
    values = [scalar(cell).value for cell in cells]
    if any(isinstance(value, bool) for value in values):
        return BOOL
    if not values or any(isinstance(value, int) for value in values):
        return NUMBER
    words = {str(value) for value in values}
    if (named := context.symbols.table_called(name)) and not named.is_inferred:
        return named.row_type
    if all(word in context.symbols.options for word in words):
        return context.symbols.options[words.pop()].type
    if all(
        word in context.symbols.constants and word not in context.symbols.words for word in words
    ):
        return evaluation.value(context, cells[0])[1].item
    if any(word in context.report.poisoned and word not in context.symbols.words for word in words):
        raise Reported
    votes = Counter(
        index for word in sorted(words) for index in context.symbols.words.get(word, ())
    )
    for index, count in votes.most_common(1):
        if count * 2 > len(words) and (index != table.index or count == len(words)):
            return context.symbols.tables[index].row_type
    if all(word.lower() in YES_OR_NO for word in words):
        return BOOL
    return None if all(is_name(word) for word in words) else TEXT


def report_unread(context: Context, table: TableSymbol) -> None:
    """An unread column is a slip if it is nearly a real one. A card list may have extras."""
    real = [*table.columns, *table.defaults, *table.code, *tables.BUILT_IN_COLUMNS]
    shown = table.node.entries if isinstance(table.node, Mapping) else {}
    for name, place in table.headings.items():
        if name in table.columns or name not in table.column_types or place.cell:
            continue
        everywhere = all(name in row.cells for row in table.rows)
        near = None if name in table.defaults or everywhere else closest(name, real)
        if near:
            message = problem(
                "unknown-column", "`{table}` has no column `{name}`", table=table.name, name=name
            )
            context.report.diagnostics.append(
                Diagnostic(place, message, msg("did you mean `{name}`?", name=near))
            )
        elif "every" not in shown and "label" not in shown and name not in table.drawn:
            context.report.warn(
                place, problem("unread-column", "no rule reads the column `{name}`", name=name)
            )
