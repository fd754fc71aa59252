"""Enums, tables and kinds of piece: their rows, ids and labels."""

from __future__ import annotations

import itertools
import math
import re

from ruleengine.diagnostics import Place, error, suggest
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.language import constants, functions, texts
from ruleengine.language.catalog import (
    Catalog,
    Row,
    TableDraft,
    check_name,
    entries,
    get,
    items,
    scalar,
)
from ruleengine.program import limits
from ruleengine.program.ir.texts import Text
from ruleengine.syntax.parser import is_name

BUILT_IN_COLUMNS = (
    "id",
    "name",
    "text",
    "copies",
    "triggers",
    "about",
    "rule",
    "reading",
    "stand_in",
)


def add_enum(catalog: Catalog, name: str, place: Place, words: list[Scalar]) -> TableDraft:
    _check_ids(words)
    table = catalog.add_table(name, place, [word.text for word in words])
    table.labels = [texts.word_label(catalog, word) for word in table.ids]
    table.descriptions = [None] * len(words)
    return table


def _check_ids(ids: list[Scalar]) -> None:
    seen: dict[str, Place] = {}
    for word in ids:
        check_name(word.text, word.place)
        if word.text in seen:
            raise error(word.place, f"`{word.text}` is listed already, at {seen[word.text]}")
        seen[word.text] = word.place


def claim_type_name(catalog: Catalog, key: Scalar) -> None:
    check_name(key.text, key.place)
    catalog.used_texts.add(key.text)
    if key.text in ("player", "players", "number"):
        raise error(key.place, f"`{key.text}` is built in", "choose another name")
    if earlier := catalog.table_named.get(key.text):
        raise error(key.place, f"`{key.text}` is declared already, at {earlier.place}")


def declare_enums(catalog: Catalog) -> None:
    for key, node in catalog.section("enums"):
        with catalog.reporting(key.text):
            claim_type_name(catalog, key)
            add_enum(catalog, key.text, key.place, [scalar(word) for word in items(node)])


def declare_tables(catalog: Catalog) -> None:
    for section in ("tables", "pieces"):
        for key, node in catalog.section(section):
            with catalog.reporting(key.text):
                claim_type_name(catalog, key)
                _table(catalog, key, node, section == "pieces")


def _table(catalog: Catalog, key: Scalar, node: Node, is_kind: bool) -> None:
    rows = _product(catalog, key.text, get(node, "every"))
    made = len(rows)
    rows += [
        Row(dict(r.entries), r.place, r.keys)
        for r in items(get(node, "rows"))
        if isinstance(r, Mapping)
    ]
    if not rows and is_kind:
        rows = [Row({"id": key}, key.place)]
    if not rows:
        raise error(key.place, f"`{key.text}` has no rows")
    ids = [_row_id(key.text, row, number) for number, row in enumerate(rows, 1)]
    _check_ids(ids)
    table = catalog.add_table(key.text, key.place, [word.text for word in ids])
    table.rows, table.is_kind = rows, is_kind
    table.node = node if isinstance(node, Mapping) else None
    table.owned = get(node, "per") is not None
    for heading, default in entries(get(node, "fields")):
        with catalog.reporting(heading.text.split("(")[0]):
            _field(catalog, table, heading, default)
    for number, row in enumerate(rows):
        for name, cell in row.cells.items():
            if "(" in name and not cell.place.cell:
                bare = name.split("(")[0]
                hint = f"write `{bare}` here, and `{name}` with a default under `fields`"
                with catalog.reporting(bare):
                    raise error(row.keys.get(name, cell).place, "a row's key has no brackets", hint)
                continue
            if name not in BUILT_IN_COLUMNS and name not in table.code:
                table.headings.setdefault(name, row.keys.get(name, cell).place)
        table.labels.append(_label(catalog, table, number, number < made))
        text = row.cells.get("text")
        table.descriptions.append(texts.label(catalog, text) if text else None)


def _field(catalog: Catalog, table: TableDraft, heading: Scalar, default: Node) -> None:
    name, parameters = functions.signature(heading)
    if name in BUILT_IN_COLUMNS or name in table.code or name in table.defaults:
        raise error(heading.place, f"every `{table.name}` has a `{name}` already")
    if "(" not in heading.text:
        table.defaults[name] = default
        table.headings[name] = heading.place
        return
    catalog.declare(name, "field", heading.place, table.type)
    table.code[name] = functions.code_column(table, name, heading.place, parameters, default)


def _row_id(table: str, row: Row, number: int) -> Scalar:
    if "id" in row.cells:
        return scalar(row.cells["id"])
    name = row.cells.get("name")
    if isinstance(name, Mapping):
        name = next(iter(name.entries.values()), None)
    word = re.sub(r"\W+", "_", name.text.lower()).strip("_") if isinstance(name, Scalar) else ""
    return Scalar(word if is_name(word) else f"{table}_{number}", (name or row).place)


def _product(catalog: Catalog, name: str, every: Node | None) -> list[Row]:
    """One row for each combination, with an id such as `spades_12`."""
    if every is None:
        return []
    axes = {key.text: _axis(catalog, node) for key, node in entries(every)}
    if math.prod(len(values) for values in axes.values()) > limits.PIECES:
        raise error(every.place, f"a table holds at most {limits.PIECES:,} rows")
    rows = []
    for cells in itertools.product(*axes.values()):
        word = "_".join(cell.text.replace("-", "minus_") for cell in cells)
        row_id = Scalar(word if is_name(word) else f"{name}_{word}", every.place)
        rows.append(Row({**dict(zip(axes, cells, strict=True)), "id": row_id}, every.place))
    return rows


def _axis(catalog: Catalog, node: Node) -> list[Scalar]:
    if isinstance(node, Sequence):
        return [scalar(item) for item in node.items]
    if table := catalog.table_called(scalar(node).text):
        return [Scalar(word, node.place) for word in table.ids]
    return [Scalar(number, node.place) for number in constants.numbers(catalog, node)]


def _label(catalog: Catalog, table: TableDraft, number: int, is_product: bool) -> Text:
    row = table.rows[number]
    if "name" in row.cells:
        return texts.label(catalog, row.cells["name"])
    template = get(table.node, "label")
    if template is None and not is_product:
        return texts.word_label(catalog, table.ids[number])
    cells = {**table.defaults, **row.cells}

    def cell(name: str, tag: str) -> str:
        word = scalar(cells[name]).text
        rows = catalog.words.get(word, {})
        source = next((catalog.tables[i] for i in rows if i != table.index), None)
        found = source.labels[rows[source.index]] if source else texts.word_label(catalog, word)
        return found.plain(tag)

    if template is None:
        names = [name for name in row.cells if name != "id"]
        return Text({tag: (" ".join(cell(n, tag) for n in names),) for tag in catalog.languages})
    spans = texts.versions(catalog, template)
    versions: dict[str, tuple[str | int, ...]] = {}
    for tag in dict.fromkeys([*spans, *catalog.languages]):
        parts = list(texts.split(spans.get(tag) or next(iter(spans.values()))))
        for part in parts:
            if not isinstance(part, str) and part.text not in cells:
                message = f"`{table.ids[number]}` has no column `{part.text}`"
                raise error(part.place, message, suggest(part.text, cells))
        versions[tag] = ("".join(p if isinstance(p, str) else cell(p.text, tag) for p in parts),)
    return Text(versions)


def make_pieces(catalog: Catalog, table: TableDraft) -> None:
    usual = get(table.node, "copies")
    for row in table.rows:
        copies = row.cells.get("copies", usual)
        table.copies.append(1)
        if copies is not None:
            with catalog.reporting():
                table.copies[-1] = constants.number(catalog, copies, 0, limits.PIECES)
    owners, first = catalog.players if table.owned else 1, len(catalog.faces)
    if first + owners * sum(table.copies) > limits.PIECES:
        raise error(table.place, f"a game has at most {limits.PIECES:,} pieces")
    for face, copies_of_face in enumerate(table.copies * owners):
        catalog.faces += [face] * copies_of_face
    table.pieces = range(first, len(catalog.faces))
