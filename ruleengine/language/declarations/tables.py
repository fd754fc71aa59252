"""Enums, tables and kinds of piece: their rows, ids and labels."""

from __future__ import annotations

import itertools
import math
import re
from contextlib import suppress

from ruleengine.definition import board_tables, implied_id, number_hint
from ruleengine.diagnostics import DefinitionError, Diagnostic, did_you_mean, error, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, bare_name
from ruleengine.document.readers import entries, get, items, scalar
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering import evaluation, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.enums import add_enum, check_ids
from ruleengine.language.lowering.functions import code_column
from ruleengine.language.reading import check_name, read_expression
from ruleengine.language.signatures import signature
from ruleengine.language.symbols.entries import Row, TableSymbol, Typed, literal
from ruleengine.program import limits
from ruleengine.program.ir.texts import Text
from ruleengine.syntax import BUILT_IN_COLUMNS
from ruleengine.syntax.parser import is_name


def claim_type_name(context: Context, key: Scalar) -> None:
    check_name(key.text, key.place)
    context.symbols.used_texts.add(key.text)
    if key.text in ("player", "players", "number"):
        raise error(
            key.place,
            problem("built-in-name", "`{name}` is built in", name=key.text),
            msg("choose another name"),
        )
    if earlier := context.symbols.table_named.get(key.text):
        raise error(
            key.place,
            problem(
                "duplicate-name",
                "`{name}` is declared already, at {where}",
                name=key.text,
                where=earlier.place,
            ),
        )


def declare_enums(context: Context) -> None:
    for key, node in context.section("enums"):
        words = [word.text for word in items(node) if isinstance(word, Scalar)]
        with context.report.recovering(key.text, *words):
            claim_type_name(context, key)
            add_enum(context, key.text, key.place, [scalar(word) for word in items(node)])


def declare_tables(context: Context) -> None:
    of_boards = board_tables(context.root)
    for section in ("tables", "pieces"):
        for key, node in context.section(section):
            if section == "tables" and key.text in of_boards:
                continue
            with context.report.recovering(key.text):
                claim_type_name(context, key)
                _table(context, key, node, section == "pieces")
            if key.text in context.report.poisoned:
                _poison_ids(context, key.text, node)


def _poison_ids(context: Context, name: str, node: Node) -> None:
    """A table has failed, so the rules that name its rows must not be blamed."""
    context.report.has_lost_ids |= get(node, "every") is not None
    for number, row in enumerate(items(get(node, "rows")), 1):
        if isinstance(row, Mapping):
            with suppress(DefinitionError):
                context.report.poisoned.add(_row_id(name, Row(row.entries, row.place), number).text)


def _table(context: Context, key: Scalar, node: Node, is_kind: bool) -> None:
    rows = _product(context, key.text, get(node, "every"))
    made = len(rows)
    rows += [
        Row(dict(r.entries), r.place, r.keys)
        for r in items(get(node, "rows"))
        if isinstance(r, Mapping)
    ]
    if not rows and is_kind:
        rows = [Row({"id": key}, key.place)]
    if not rows:
        raise error(key.place, problem("no-rows", "`{name}` has no rows", name=key.text))
    ids = [_row_id(key.text, row, number) for number, row in enumerate(rows, 1)]
    check_ids(ids)
    _amend(context, node, {word.text: row for word, row in zip(ids, rows, strict=True)})
    table = context.symbols.add_table(key.text, key.place, [word.text for word in ids])
    table.rows, table.is_kind = rows, is_kind
    table.owned = get(node, "per") is not None
    read_columns(context, table, node, made)


def read_columns(context: Context, table: TableSymbol, node: Node | None, made: int = 0) -> None:
    """Finds the headings and labels of a table's rows. The first `made` come from `every`."""
    table.node = node if isinstance(node, Mapping) else None
    table.labels, table.descriptions = [], []
    for heading, default in entries(get(node, "fields")):
        with context.report.recovering(bare_name(heading.text)):
            _field(context, table, heading, default)
    for number, row in enumerate(table.rows):
        for name, cell in row.cells.items():
            if "(" in name and not cell.place.cell:
                bare = name.split("(")[0]
                hint = msg(
                    "write `{bare}` here, and `{name}` with a default under `fields`",
                    bare=bare,
                    name=name,
                )
                with context.report.recovering(bare):
                    raise error(
                        row.keys.get(name, cell).place,
                        problem("brackets-in-key", "a row's key has no brackets"),
                        hint,
                    )
                continue
            if name not in BUILT_IN_COLUMNS and name not in table.code:
                table.headings.setdefault(name, row.keys.get(name, cell).place)
        table.labels.append(_label(context, table, number, number < made))
        text = row.cells.get("text")
        table.descriptions.append(texts.label(context, text) if text else None)


def _amend(context: Context, table: Node, rows: dict[str, Row]) -> None:
    """Applies `except`. A row that `every` makes only with other options or players is skipped."""
    axes = [axis.text for _, axis in entries(get(table, "every")) if isinstance(axis, Scalar)]
    varies = any(re.search(r"[^\W\d]", a) and not context.symbols.table_called(a) for a in axes)
    patterns = {re.sub(r"\d+", "0", word) for word in rows} if varies else set()
    for change in items(get(table, "except")):
        assert isinstance(change, Mapping)
        word = scalar(change.entries["id"])
        if row := rows.get(word.text):
            row.cells |= change.entries
            row.keys = row.keys | change.keys
        elif re.sub(r"\d+", "0", word.text) not in patterns:
            message = problem("unknown-row", "this table has no row `{name}`", name=word.text)
            context.report.diagnostics.append(
                Diagnostic(word.place, message, suggestion(word.text, rows))
            )


def _field(context: Context, table: TableSymbol, heading: Scalar, default: Node) -> None:
    name, parameters = signature(heading)
    if heading.text == "copies" and table.is_kind and get(table.node, "copies") is None:
        return  # `make_pieces` reads it.
    if name in BUILT_IN_COLUMNS or name in table.code or name in table.defaults:
        raise error(
            heading.place,
            problem(
                "duplicate-name",
                "every `{table}` has a `{name}` already",
                table=table.name,
                name=name,
            ),
        )
    if "(" not in heading.text:
        table.defaults[name] = default
        table.headings[name] = heading.place
        return
    context.symbols.declare(name, "field", heading.place, table.type)
    table.code[name] = code_column(table, name, heading.place, parameters, default)


def _row_id(table: str, row: Row, number: int) -> Scalar:
    if "id" in row.cells:
        return scalar(row.cells["id"])
    name = row.cells.get("name")
    if isinstance(name, Mapping):
        name = next(iter(name.entries.values()), None)
    text = name.text if isinstance(name, Scalar) else ""
    return Scalar(implied_id(text, table, number), (name or row).place)


def _product(context: Context, name: str, every: Node | None) -> list[Row]:
    """One row for each combination, with an id such as `spades_12`."""
    if every is None:
        return []
    axes = {key.text: _axis(context, node) for key, node in entries(every)}
    if math.prod(len(values) for values in axes.values()) > limits.PIECES:
        raise error(
            every.place,
            problem("too-many-rows", "a table holds at most {limit:,} rows", limit=limits.PIECES),
        )
    rows = []
    for cells in itertools.product(*axes.values()):
        word = "_".join(cell.text.replace("-", "minus_") for cell in cells)
        row_id = Scalar(word if is_name(word) else f"{name}_{word}", every.place)
        rows.append(Row({**dict(zip(axes, cells, strict=True)), "id": row_id}, every.place))
    return rows


def _axis(context: Context, node: Node) -> list[Scalar]:
    if isinstance(node, Sequence):
        return [scalar(item) for item in node.items]
    if table := context.symbols.table_called(scalar(node).text):
        return [Scalar(word, node.place) for word in table.ids]
    return [
        Scalar(number, node.place) for number in evaluation.numbers(context, read_expression(node))
    ]


def _label(context: Context, table: TableSymbol, number: int, is_product: bool) -> Text:
    row = table.rows[number]
    if "name" in row.cells:
        return texts.label(context, row.cells["name"])
    template = get(table.node, "label")
    if template is None and not is_product:
        return texts.word_label(context, table.ids[number])
    cells = {**table.defaults, **row.cells}

    def cell(name: str, tag: str) -> str:
        word = scalar(cells[name]).text
        rows = context.symbols.words.get(word, {})
        source = next((context.symbols.tables[i] for i in rows if i != table.index), None)
        found = source.labels[rows[source.index]] if source else texts.word_label(context, word)
        return found.plain(tag)

    if template is None:
        names = [key.text for key, _ in entries(get(table.node, "every"))]
        return Text(
            {tag: (" ".join(cell(n, tag) for n in names),) for tag in context.program.languages}
        )
    spans = texts.versions(context, template)
    versions: dict[str, tuple[str | int, ...]] = {}
    for tag in dict.fromkeys([*spans, *context.program.languages]):
        parts = list(texts.split(spans.get(tag) or next(iter(spans.values()))))
        for part in parts:
            if not isinstance(part, str) and part.text not in cells:
                message = problem(
                    "unknown-column",
                    "`{table}` has no column `{name}`",
                    table=table.ids[number],
                    name=part.text,
                )
                raise error(part.place, message, suggestion(part.text, cells))
        used = [part.text for part in parts if not isinstance(part, str)]
        if not is_product and any(scalar(cells[name]).text == "none" for name in used):
            return texts.word_label(context, table.ids[number])  # Such as a joker with no suit.
        table.drawn.update(used)
        versions[tag] = ("".join(p if isinstance(p, str) else cell(p.text, tag) for p in parts),)
    return Text(versions)


def _copies(context: Context, cell: Node, this: Typed) -> int:
    """In a card list, a cell such as `2x` gets advice on cells and not on expressions."""
    try:
        return evaluation.number(context, cell, 0, limits.PIECES, this)
    except DefinitionError as fault:
        first = fault.diagnostics[0]
        word = first.place.source[first.place.column - 1 :][: first.place.width]
        if (
            first.code == "unknown-name"
            and word in context.symbols.tables[this.type.table].headings
        ):
            hint = msg("for this row's own column, write `this.{name}`", name=word)
            raise error(first.place, first.message, hint) from None
        is_typed = isinstance(cell, Scalar) and cell.place.cell and isinstance(cell.value, str)
        if not is_typed or not number_hint(scalar(cell)):
            raise
        text = scalar(cell).text
        near = did_you_mean(text, [*context.symbols.options, *context.symbols.constants])
        if fault.diagnostics[0].code == "out-of-range":
            raise
        message = problem(
            "wrong-cell-type",
            "`{name}` must be {type}, but this is `{text}`",
            name="copies",
            type=msg("a number"),
            text=text,
        )
        raise error(
            cell.place, message, near or msg("write a whole number, and nothing else")
        ) from None


def make_pieces(context: Context, table: TableSymbol) -> None:
    """Numbers the table's pieces: each row's copies, for each owner."""
    usual = get(table.node, "copies") or get(get(table.node, "fields"), "copies")
    counts = [1] * len(table.rows)
    faulty: set[int] = set()
    for number, row in enumerate(table.rows):
        copies = row.cells.get("copies", usual)
        if copies is not None and id(copies) not in faulty:
            faulty.add(id(copies))  # One expression may serve many rows, but is blamed once.
            with context.report.recovering():
                counts[number] = _copies(context, copies, literal(number, table.row_type))
                faulty.remove(id(copies))
    table.copies += counts
    owners, first = context.players if table.owned else 1, len(context.program.faces)
    if first + owners * sum(table.copies) > limits.PIECES:
        raise error(
            table.place,
            problem("too-many-pieces", "a game has at most {limit:,} pieces", limit=limits.PIECES),
        )
    for face, copies_of_face in enumerate(table.copies * owners):
        context.program.faces += [face] * copies_of_face
    table.pieces = range(first, len(context.program.faces))
