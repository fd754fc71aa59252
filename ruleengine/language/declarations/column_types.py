"""Infers the type of each data column from its cells."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from ruleengine.definition import Mentions, declares_amounts, distinct_ids
from ruleengine.diagnostics import error
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence
from ruleengine.document.readers import entries, items, scalar
from ruleengine.i18n import problem
from ruleengine.language.errors import Reported
from ruleengine.language.lowering import evaluation, texts
from ruleengine.language.lowering.body import Context
from ruleengine.language.lowering.columns import YES_OR_NO, is_declaration, is_none
from ruleengine.language.lowering.enums import add_enum
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.values import BOOL, NUMBER, TEXT, Type
from ruleengine.program.limits import LIST_LENGTH
from ruleengine.syntax.names import NAME
from ruleengine.syntax.parser import is_name

_MOST_NAMED_TEXTS = 200
"""A column with more different texts is taken for prose, unless a rule compares it."""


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
    worded: list[tuple[TableSymbol, str]] = []
    for table in list(context.symbols.tables):
        for name in table.headings:
            default = table.defaults.get(name)
            with context.report.recovering(name):
                if default is not None and declares_amounts(default):
                    table.column_types[name] = evaluation.value(context, default)[1]
                    continue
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
                present = _without_odd_cells(context, present, default)
                if found := _type_of(context, table, name, present):
                    table.column_types[name] = found.listed if is_list else found
                    if found == TEXT and all(isinstance(cell, Scalar) for cell in present):
                        worded.append((table, name))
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
    rules = cache(lambda: Mentions([context.root]))
    for name in dict.fromkeys(name for _, name in worded):
        with context.report.recovering(name):
            _name_texts(context, name, [table for table, key in worded if key == name], rules)


def _without_odd_cells(context: Context, cells: list[Node], default: Node | None) -> list[Node]:
    """The cells that decide a column's type, where numbers, truth values and words are mixed.

    The kind is that of the default, or else the commonest among the base game's cells, or else the
    commonest of all. Words must be twice as common as the rest, since they may be slips.
    """
    values = [cell for cell in cells if isinstance(cell, Scalar)]
    if len(values) < len(cells) or len({type(cell.value) for cell in values}) < 2:
        return cells
    settings = context.symbols.options.keys() | context.symbols.constants.keys()

    def kind(cell: Scalar) -> str:
        if cell.text.lower() in YES_OR_NO:
            return "bool"
        if type(cell.value) is int:
            return "number"
        is_named = not settings.isdisjoint(NAME.findall(cell.text))
        is_sum = not is_name(cell.text) and re.search(r"[\d(.<>=]", cell.text)
        return "computed" if is_named or is_sum else "word"

    declared = [item for item in items(default) if isinstance(item, Scalar) and not is_none(item)]
    inherited = [cell for cell in values if cell.place.file not in context.variants]
    votes = Counter(map(kind, declared or inherited or values))
    if votes["word"] > 2 * (votes.total() - votes["word"]):
        return [cell for cell in values if isinstance(cell.value, str)]
    usual = bool if votes["bool"] > votes["number"] else int
    typed = [cell for cell in values if type(cell.value) is usual]
    answers = [cell for cell in values if usual is bool and kind(cell) == "bool"]
    return [*(typed or answers or cells)]


def _name_texts(
    context: Context, name: str, holders: list[TableSymbol], rules: Callable[[], Mentions]
) -> None:
    """Makes an enum of a column of texts, if a rule compares them or names one by its id.

    `Action - Attack` has the id `action_attack`, and is still shown as it was typed.
    """
    if name not in rules().members:
        return
    cells = [row.cells.get(name) for table in holders for row in table.rows]
    cells += [table.defaults.get(name) for table in holders]
    values = [item for cell in cells for item in items(cell) if isinstance(item, Scalar)]
    typed = {v.text: v for v in reversed(values) if isinstance(v.value, str) and not is_none(v)}
    is_alone = len(holders) == sum(name in table.headings for table in context.symbols.tables)
    is_alone &= name not in rules().declared  # Otherwise the rule may mean another `name`.
    if is_alone and name in rules().calculated and all(text[:1].isdigit() for text in typed):
        # Cells such as `3 gold` are meant as numbers, so they are to blame and not the rule.
        for table in holders:
            table.column_types[name] = Type("number", is_list=table.column_types[name].is_list)
        return
    written = list(dict.fromkeys(v.text for v in values if v.text in typed))
    if len(written) > _MOST_NAMED_TEXTS and name not in rules().compared | rules().searched:
        return
    own = {text for text in written if is_name(text)}
    own -= {text for text in own if text.lower() in rules().words and text not in rules().words}
    rest = [text for text in written if text not in own]
    ids = {text: text for text in own} | dict(zip(rest, distinct_ids(rest, name, own), strict=True))
    is_named = any(rules().needs(w) and w not in context.symbols.words for w in ids.values())
    if not (is_named or (is_alone and name in rules().compared)):
        return
    words = [Scalar(ids[text], typed[text].place) for text in written]
    enum = add_enum(context, name, words[0].place, words)
    enum.is_inferred, enum.spellings = True, written
    enum.labels = [texts.label(context, typed[text]) for text in written]

    def named(cell: Node) -> Node:
        if isinstance(cell, Sequence):
            return Sequence([named(item) for item in cell.items], cell.place)
        return (
            replace(cell, value=ids.get(cell.text, cell.value))
            if isinstance(cell, Scalar)
            else cell
        )

    for table in holders:
        for holder in (table.defaults, *(row.cells for row in table.rows)):
            if name in holder:
                holder[name] = named(holder[name])
        table.column_types[name] = Type("row", enum.index, is_list=table.column_types[name].is_list)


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
