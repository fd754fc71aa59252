"""Maps: a table of named places, joined by a table of routes or by a column of neighbours."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from ruleengine.definition import folded
from ruleengine.diagnostics import DefinitionError, Diagnostic, error, suggestion
from ruleengine.document.nodes import Node, Scalar
from ruleengine.document.readers import get, items, scalar
from ruleengine.i18n import Message, msg, problem
from ruleengine.language.declarations.boards import places
from ruleengine.language.geometry.meshes import inverse, sharing
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.columns import YES_OR_NO, is_none
from ruleengine.language.symbols.entries import Row, TableSymbol
from ruleengine.program.ir.boards import Board, BoardPart, Point
from ruleengine.program.ir.model import Column
from ruleengine.program.ir.texts import Text
from ruleengine.program.ir.values import BOOL

T = TypeVar("T")


def declare(context: Context, key: Scalar, node: Node) -> None:
    table = places.listed_table(context, key, "{rows: [{id: harbour}, {id: mill}]}")
    places.check_size(key.place, len(table.ids))
    names, is_owned = _Names(table), get(node, "per") is not None
    parts: dict[BoardPart, int] = {"places": table.index}
    written, column = get(node, "routes"), get(node, "links")
    if not written and not column:
        raise error(
            key.place,
            problem("missing-key", "nothing joins the places of this map"),
            msg("name a table of routes with `routes`, or a column of neighbours with `links`"),
        )
    points = _positions(table)
    links = _listed_links(table, scalar(column), names) if column else [set() for _ in table.ids]
    if written:
        routes = places.listed_table(
            context, scalar(written), "{rows: [{from: harbour, to: mill}]}"
        )
        parts["routes"] = routes.index
        ends = _each_row(routes, lambda row: _ends(routes, row, names))
        flags = _each_row(routes, lambda row: _is_one_way(routes, row))
        starts = [pair[:1] if flag else pair for pair, flag in zip(ends, flags, strict=True)]
        for pair, leaving in zip(ends, starts, strict=True):
            for start in leaving:
                links[start].add(sum(pair) - start)
        middles = [(points[a], points[b]) for a, b in ends] if points else []
        board = Board(
            "map",
            "routes",
            parts,
            positions=tuple(((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a, b in middles),
            links=sharing(ends, inverse(ends, len(table.ids))),
            ends=tuple(ends),
            one_way=frozenset(route for route, flag in enumerate(flags) if flag),
            is_owned=is_owned,
        )
        places.set_board(routes, board)
        places.relate(routes, table, tuple(ends), "ends", "places", places.plural_of(table.name))
        leaving_each = inverse(starts, len(table.ids))
        places.relate(table, routes, leaving_each, "routes", places.plural_of(routes.name))
        for name, values in zip(("from", "to"), zip(*ends, strict=True), strict=True):
            routes.columns[name] = Column(table.row_type, values)
        one_way = routes.columns if "one_way" in routes.headings else routes.offered
        one_way["one_way"] = Column(BOOL, tuple(flags))
        _name_routes(routes, table, ends, flags)
    linked = tuple(tuple(sorted(near)) for near in links)
    places.set_board(table, Board("map", "places", parts, points, (), linked, is_owned=is_owned))


class _Names:
    """Finds a place by its id, or by its name in any language."""

    def __init__(self, table: TableSymbol) -> None:
        self.ids = table.ids
        self._rows = {
            folded(label.plain(tag)): row
            for row, label in enumerate(table.labels)
            for tag in label.versions
        } | {word: row for row, word in enumerate(table.ids)}

    def row(self, node: Node) -> int:
        word = scalar(node)
        found = self._rows.get(word.text, self._rows.get(folded(word.text)))
        if found is None:
            raise places.unknown_place(word, self.ids)
        return found


def _each_row(table: TableSymbol, read: Callable[[Row], T]) -> list[T]:
    """Every faulty row is reported, and not only the first."""
    found: list[T] = []
    faults: list[Diagnostic] = []
    for row in table.rows:
        try:
            found.append(read(row))
        except DefinitionError as fault:
            faults += fault.diagnostics
    if faults:
        raise DefinitionError(*faults)
    return found


def _cell(table: TableSymbol, row: Row, name: str, hint: Message) -> Node:
    if found := row.cells.get(name, table.defaults.get(name)):
        return found
    place, heading = row.place, row.keys.get(name)
    if heading and heading.place.cell:
        place = dataclasses.replace(place, column=heading.place.column)
    raise error(place, problem("missing-cell", "this row has no `{column}`", column=name), hint)


def _ends(routes: TableSymbol, row: Row, names: _Names) -> tuple[int, int]:
    hint = msg("a route names its two places under `from` and `to`")
    for name in ("from", "to"):
        if name not in routes.headings:
            message = problem(
                "unknown-column", "`{table}` has no column `{name}`", table=routes.name, name=name
            )
            raise error(routes.place, message, hint)
    cells = {name: scalar(_cell(routes, row, name, hint)) for name in ("from", "to")}
    start, end = map(names.row, cells.values())
    if start == end:
        message = problem("route-to-itself", "a route joins two different places")
        raise error(cells["to"].place, message)
    for (name, cell), place in zip(cells.items(), (start, end), strict=True):
        row.cells[name] = Scalar(names.ids[place], cell.place)
    return start, end


def _is_one_way(routes: TableSymbol, row: Row) -> bool:
    cell = row.cells.get("one_way", routes.defaults.get("one_way"))
    if cell is not None and scalar(cell).text.lower() not in YES_OR_NO:
        message = problem(
            "wrong-cell-type",
            "`{name}` must be {type}, but this is `{text}`",
            name="one_way",
            type=msg("a true-or-false value"),
            text=scalar(cell).text,
        )
        raise error(cell.place, message, msg("write `yes` or `no`"))
    return cell is not None and YES_OR_NO[scalar(cell).text.lower()]


def _positions(table: TableSymbol) -> tuple[Point, ...]:
    if "x" not in table.headings or "y" not in table.headings:
        return ()
    table.drawn |= {"x", "y"}
    hint = msg("give every place an `x` and a `y`, or none of them")

    def number(row: Row, name: str) -> float:
        cell = scalar(_cell(table, row, name, hint))
        try:
            found = float(cell.text)
        except ValueError:
            found = math.nan
        if not math.isfinite(found):
            message = problem(
                "wrong-cell-type",
                "`{name}` must be {type}, but this is `{text}`",
                name=name,
                type=msg("a number"),
                text=cell.text,
            )
            raise error(cell.place, message)
        return found

    return tuple(_each_row(table, lambda row: (number(row, "x"), number(row, "y"))))


def _listed_links(table: TableSymbol, column: Scalar, names: _Names) -> list[set[int]]:
    """It is enough for one of two neighbours to list the other."""
    name = column.text
    if name not in table.headings:
        message = problem(
            "unknown-column", "`{table}` has no column `{name}`", table=table.name, name=name
        )
        raise error(column.place, message, suggestion(name, table.headings))

    def listed(row: Row) -> list[int]:
        cells = [cell for cell in items(row.cells.get(name)) if not is_none(cell)]
        found = [names.row(cell) for cell in cells]
        row.cells.pop(name, None)
        return found

    forth = _each_row(table, listed)
    back = inverse(forth, len(forth))
    links = [{*forth[place], *back[place]} - {place} for place in range(len(forth))]
    table.columns[name] = Column(table.row_type.listed, tuple(tuple(sorted(n)) for n in links))
    del table.headings[name]
    return links


def _name_routes(
    routes: TableSymbol, table: TableSymbol, ends: Sequence[tuple[int, int]], flags: Sequence[bool]
) -> None:
    """A route with no name is called after its ends, and what sets it apart from a parallel one."""
    if get(routes.node, "label"):
        return
    parallel: dict[frozenset[int], list[int]] = {}
    for route, pair in enumerate(ends):
        parallel.setdefault(frozenset(pair), []).append(route)
    for route, (row, (start, end)) in enumerate(zip(routes.rows, ends, strict=True)):
        if "name" in row.cells:
            continue
        first, second = table.labels[start], table.labels[end]
        twins = parallel[frozenset((start, end))]
        note = f" ({_difference(routes, twins, route)})" if len(twins) > 1 else ""
        sign = " → " if flags[route] else "–"
        routes.labels[route] = Text(
            {tag: (f"{first.plain(tag)}{sign}{second.plain(tag)}{note}",) for tag in first.versions}
        )


def _difference(routes: TableSymbol, twins: list[int], route: int) -> str:
    for name in routes.headings:
        cells = [routes.rows[twin].cells.get(name) for twin in twins]
        words = [c.text for c in cells if isinstance(c, Scalar) and isinstance(c.value, str)]
        if name not in ("from", "to", "one_way") and len(set(words)) == len(twins):
            return words[twins.index(route)].replace("_", " ")
    return str(twins.index(route) + 1)
