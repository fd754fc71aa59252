"""Warns of columns and cells that load, but probably do not mean what their author meant."""

from __future__ import annotations

import re
from collections import Counter

from ruleengine.definition import as_key, folded
from ruleengine.diagnostics import Diagnostic, Place, closest
from ruleengine.document.nodes import Mapping, Scalar, Sequence, text_of
from ruleengine.document.readers import get, items
from ruleengine.i18n import joined, msg, plural, problem, quoted
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import Row, TableSymbol
from ruleengine.syntax import BUILT_IN_COLUMNS

_COUNT = re.compile(r"[x×]? ?[0-9]{1,3} ?[x×张張份枚]?", re.IGNORECASE)
_ROWS_FOR_A_PATTERN = 3
"""So many rows must agree before another one counts as odd."""


def report_unread(context: Context, table: TableSymbol) -> None:
    """Call once every rule is lowered, so that it is known which columns they read."""
    _report_slips(context, table)
    lists: dict[str, list[Row]] = {}
    for row in table.rows:
        if row.place.cell:
            lists.setdefault(row.place.file, []).append(row)
    for file, rows in lists.items():
        # A base's list is not at fault for a field that a variant adds, or a rule that it removes.
        if file in context.variants or not context.variants:
            _report_list(context, table, rows)
    for name, column in table.columns.items():
        if column.type.is_list:
            _report_short_list(context, table, name)
            _report_long_list(context, table, name)
        if column.type.base == "row" and context.symbols.tables[column.type.table].is_inferred:
            _report_twins(context, table, name)


def _report_slips(context: Context, table: TableSymbol) -> None:
    """An unread column in YAML is a slip if it is nearly a real one."""
    real = [*table.columns, *table.defaults, *table.code, *BUILT_IN_COLUMNS]
    shown = table.node.entries if isinstance(table.node, Mapping) else {}
    for name, place in table.headings.items():
        if name in table.columns or name not in table.column_types or place.cell:
            continue
        if name in table.designed:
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


def _report_list(context: Context, table: TableSymbol, rows: list[Row]) -> None:
    """A card list may have spare columns, unless one of them could be a column that it lacks."""
    keys = rows[0].keys | rows[-1].keys
    used = {*table.columns, *table.defaults, *table.drawn, *table.designed}
    spare = {
        name: [text_of(row.cells[name]) for row in rows if name in row.cells]
        for name, key in keys.items()
        if name in table.headings and name not in used and key.place.cell
    }
    headings = {name: keys[name].place for name in spare}
    offered = _report_missing_fields(context, table, rows, headings)
    spare = {name: cells for name, cells in spare.items() if headings[name] not in offered}
    if table.is_kind and "copies" not in keys and get(table.node, "copies") is None:
        for name, cells in spare.items():
            if _could_be_copies(cells, len(rows)):
                message = problem(
                    "unread-count",
                    "nothing reads the column `{text}`, and each row is one piece, since the list "
                    "has no `copies`",
                    text=headings[name].source,
                )
                hint = msg(
                    "if it says how many there are, add `columns: {{{heading}: copies}}` beside "
                    "`from`; if not, add `ignore: [{heading}]`",
                    heading=as_key(headings[name].source),
                )
                context.report.warn(headings[name], message, hint)
    if "id" in keys or "name" in keys or get(table.node, "label") is not None:
        return
    for name, cells in spare.items():
        if len(set(cells)) * 2 > len(rows) and all(any(map(str.isalpha, c)) for c in cells):
            message = problem(
                "unread-names",
                "nothing reads the column `{text}`, and the rows are only numbered, since the "
                "list has no `name`",
                text=headings[name].source,
            )
            hint = msg(
                "if it holds their names, add `columns: {{{heading}: name}}` beside `from`; if "
                "not, add `ignore: [{heading}]`",
                heading=as_key(headings[name].source),
            )
            context.report.warn(headings[name], message, hint)
            return


def _could_be_copies(cells: list[str], rows: int) -> bool:
    """Mostly small whole numbers, which are not all 0 or 1 and do not just number the rows."""
    counts = [int(re.sub(r"\D", "", cell)) for cell in cells if _COUNT.fullmatch(cell)]
    if len(counts) * 2 <= len(cells) or max(counts) < 2:
        return False
    return rows < 6 or counts != list(range(counts[0], counts[0] + rows))


def _report_missing_fields(
    context: Context, table: TableSymbol, rows: list[Row], spare: dict[str, Place]
) -> set[Place]:
    """Gives the spare headings that it has suggested for them."""
    offered: set[Place] = set()
    file = rows[0].place.file
    if any(d.code == "dropped-column" and d.place.file == file for d in context.report.diagnostics):
        return offered
    given = set[str]().union(*(row.keys for row in table.rows))
    heading = next((key.place for key in rows[0].keys.values() if key.place.cell), rows[0].place)
    for name in (*(name for name in table.defaults if name in table.columns), *table.code):
        if name in given:
            continue
        message = problem(
            "field-without-column",
            "this list has no column for `{name}`, so every row has its default",
            name=name,
        )
        hint = msg(
            "add that column; if the default is meant, add `ignore: [{name}]` beside `from`",
            name=name,
        )
        place = heading
        if spare:
            place = spare[closest(name, spare) or _likeliest(table, name, spare)]
            offered.add(place)
            hint = msg(
                "nothing reads {unread}. If `{text}` is that column, add "
                "`columns: {{{heading}: {name}}}` beside `from`; if the default is meant, add "
                "`ignore: [{name}]`",
                unread=joined(quoted(at.source for at in spare.values())),
                text=place.source,
                heading=as_key(place.source),
                name=name,
            )
        context.report.warn(place, message, hint)
    return offered


def _likeliest(table: TableSymbol, field: str, spare: dict[str, Place]) -> str:
    """The first spare column that has the field's type, or else the first of all."""
    wanted = table.columns[field].type.base if field in table.columns else "text"
    types = table.column_types
    return next((n for n in spare if n in types and types[n].base == wanted), next(iter(spare)))


def _report_short_list(context: Context, table: TableSymbol, name: str) -> None:
    """Where all the other rows list the same number of items, each position means something."""
    cells = [row.cells[name] for row in table.rows if name in row.cells]
    lengths = Counter(len(items(cell)) for cell in cells)
    if len(lengths) != 2 or lengths[min(lengths)] > 1 or max(lengths) < 2:
        return
    short = next(cell for cell in cells if len(items(cell)) == min(lengths))
    others = lengths[max(lengths)]
    is_numbers = table.columns[name].type.base == "number"
    if others < (1 if is_numbers and short.place.cell else _ROWS_FOR_A_PATTERN):
        return
    listed = items(short)
    is_amounts = isinstance(short, Sequence) and len({*map(id, listed)}) < len(listed)
    if listed and not is_amounts and (is_numbers or text_of(listed[0]) != "none"):
        message = problem(
            "short-list",
            "this `{name}` has {items}, but every other row's has {usual}",
            name=name,
            items=plural("{n} item", "{n} items", len(listed)),
            usual=max(lengths),
        )
        hint = msg("add what is missing; write `none` for a place that has no value")
        context.report.warn(short.place, message, hint)


def _report_long_list(context: Context, table: TableSymbol, name: str) -> None:
    """In a card list, a lone cell with more numbers than the several that all the others have."""
    cells = [row.cells[name] for row in table.rows if name in row.cells]
    if table.columns[name].type.base != "number" or len(cells) <= _ROWS_FOR_A_PATTERN:
        return
    *others, long = sorted(cells, key=lambda cell: len(items(cell)))
    usual, count = len(items(others[0])), len(items(long))
    if long.place.cell and 1 < usual == len(items(others[-1])) < count:
        message = problem(
            "long-list",
            "this cell has {count} values, but every other row's has {usual}",
            count=count,
            usual=usual,
        )
        context.report.warn(long.place, message, msg("delete any value that is not meant"))


def _report_twins(context: Context, table: TableSymbol, name: str) -> None:
    first: dict[str, Scalar] = {}
    seen = set()
    for row in table.rows:
        for cell in items(row.cells.get(name)):
            if not isinstance(cell, Scalar) or cell.text in seen:
                continue
            seen.add(cell.text)
            twin = first.setdefault(folded(cell.text).replace("_", ""), cell)
            if twin.text != cell.text:
                message = problem(
                    "similar-values",
                    "`{text}` and `{other}` ({where}) are read as two different values",
                    text=cell.text,
                    other=twin.text,
                    where=twin.place.cell or str(twin.place),
                )
                hint = msg("spell them alike; if they do differ, list both under `enums`")
                context.report.warn(cell.place, message, hint)
