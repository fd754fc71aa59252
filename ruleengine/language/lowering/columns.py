"""Reading a data column. Its cells are checked, and become an array, when a rule first reads it."""

from __future__ import annotations

from dataclasses import replace

from ruleengine.definition import number_hint, range_fault
from ruleengine.diagnostics import (
    DefinitionError,
    Diagnostic,
    closest,
    did_you_mean,
    error,
)
from ruleengine.document.nodes import Node, Scalar, Sequence
from ruleengine.document.readers import items, scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import amount_cells, directions, evaluation, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.coercion import row_of
from ruleengine.language.symbols.entries import TableSymbol, Typed
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import NONE, NUMBER, TEXT, Type, Value
from ruleengine.program.limits import LARGEST_NUMBER

YES_OR_NO = {"true": True, "yes": True, "false": False, "no": False}


def is_none(cell: Node) -> bool:
    return isinstance(cell, Scalar) and cell.text == "none"


def is_declaration(cell: Node | None) -> bool:
    return isinstance(cell, Scalar) and cell.text.startswith(("no ", "list of ", "amount of "))


def read(context: Context, owner: Typed, name: str) -> Typed | None:
    """A column of a row or a piece, if it has one of that name."""
    table = context.symbols.tables[owner.type.table]
    is_piece = owner.type.base == "piece"
    if name == "id":
        row = row_of(context, owner.expr, table.index) if is_piece else owner.expr
        return Typed(row, table.row_type)
    if name not in table.columns:
        if name in ("name", "text"):
            labels = table.labels if name == "name" else table.descriptions
            blank = Text({context.language: ()})
            table.columns[name] = Column(
                TEXT, tuple(context.program.text_value(t or blank) for t in labels)
            )
        elif name == "copies" and table.copies:
            table.columns[name] = Column(NUMBER, tuple(table.copies))
        elif name in table.column_types:
            table.columns[name] = _column(context, table, name)
        elif name in table.headings:
            raise Reported
        elif name in context.symbols.functions or name in table.code:
            return None
        elif name in table.offered:
            table.columns[name] = table.offered[name]
        elif name == "sides" and table.board_sides:
            type_ = directions.table(context).row_type.listed
            table.columns[name] = Column(type_, tuple(table.board_sides))
        else:
            return None
    column = table.columns[name]
    if (owner.type, name) not in context.program.column_arrays:
        owners = context.players if is_piece and table.owned else 1
        context.program.column_arrays[owner.type, name] = context.program.array(
            column.values * owners
        )
    index = ex.Face(owner.expr, table.index) if is_piece else owner.expr
    return Typed(
        ex.Lookup(context.program.column_arrays[owner.type, name], index, column.type), column.type
    )


def _column(context: Context, table: TableSymbol, name: str) -> Column:
    type_ = table.column_types.pop(name)
    values: list[Value] = []
    faults: list[Diagnostic] = []
    for word, row in zip(table.ids, table.rows, strict=True):
        cell = row.cells.get(name, table.defaults.get(name))
        try:
            if cell is None and name in row.keys and (heading := row.keys[name].place).cell:
                raise error(
                    replace(row.place, column=heading.column),
                    problem(
                        "missing-cell",
                        "`{name}` has no `{column}`",
                        name=word,
                        column=heading.source,
                    ),
                    msg(
                        "fill in this row's cell in the column `{heading}`", heading=heading.source
                    ),
                )
            if cell is None:
                near = closest(name, row.cells)
                hint = msg("give it one, or give `{name}` a default under `fields`", name=name)
                if near and not row.place.cell:
                    hint = msg("is `{name}` misspelt?", name=near)
                raise error(
                    row.place,
                    problem("missing-cell", "`{name}` has no `{column}`", name=word, column=name),
                    hint,
                )
            is_blank = cell is table.defaults.get(name) and is_declaration(cell)
            if type_.is_amount:
                written = Sequence([], cell.place) if is_blank else cell
                values.append(amount_cells.read(context, written, type_))
            elif is_blank:
                values.append(() if type_.is_list else NONE)
            elif type_.is_list:
                listed = [] if is_none(cell) else items(cell)
                values.append(tuple(_cell(context, item, type_.item, name) for item in listed))
            else:
                values.append(_cell(context, cell, type_, name))
        except DefinitionError as fault:
            faults += fault.diagnostics
    if faults:
        raise DefinitionError(*faults)
    has_none = any(NONE in (v if isinstance(v, tuple) else (v,)) for v in values)
    return Column(type_.maybe if has_none else type_, tuple(values))


def _cell(context: Context, node: Node, type_: Type, name: str) -> int:
    if is_none(node):
        return NONE
    if type_.base == "text":
        return context.program.text_value(texts.label(context, node))
    cell = scalar(node)
    if type_.base == "row":
        table = context.symbols.tables[type_.table]
        if (row := context.symbols.words.get(cell.text, {}).get(table.index)) is not None:
            return row
        if context.report.is_poisoned(cell.text):
            raise Reported
        if cell.text not in context.symbols.options and cell.text not in context.symbols.constants:
            raise context.symbols.not_an_id(cell, table)
    if type_.base == "bool" and cell.text.lower() in YES_OR_NO:
        return YES_OR_NO[cell.text.lower()]
    if type_.base == "number" and type(cell.value) is int and abs(cell.value) <= LARGEST_NUMBER:
        return cell.value
    if type_.base == "number" and (doubt := range_fault(cell)):
        if cell.place.cell:
            raise DefinitionError(doubt)
        context.report.warn(doubt.place, doubt.message, doubt.hint)
    try:
        value = evaluation.value(context, cell, type_.sure)[0]
    except DefinitionError as fault:
        message = problem(
            "wrong-cell-type",
            "`{name}` must be {type}, but this is `{text}`",
            name=name,
            type=context.symbols.describe(type_),
            text=cell.text,
        )
        cause = fault.diagnostics[0]
        # Advice on where to declare a name is for steps. In a cell, only a near miss helps.
        is_unknown = cause.code == "unknown-name"
        known = [
            *context.symbols.options,
            *context.symbols.constants,
            *context.symbols.words,
            "true",
            "false",
            "none",
        ]
        advice = did_you_mean(cell.text, known) if is_unknown else cause.hint
        if type_.base == "number" and not (is_unknown and advice):
            advice = number_hint(cell) or advice
        elif type_.base == "bool" and not (is_unknown and advice):
            advice = msg("write `yes` or `no`")
        raise error(cell.place, message, advice) from None
    assert isinstance(value, int)
    return value
