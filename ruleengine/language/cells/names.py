"""Finds the cell that a name means: `baji.strength`, `boxer.Tai Chi.copies`, `八极拳.武力`."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from ruleengine.definition import ListReport, column_named, folded
from ruleengine.diagnostics import UsageError, closest, suggestion
from ruleengine.i18n import Message, joined, msg, one_of, quoted
from ruleengine.language.errors import singulars
from ruleengine.language.lowering import glossary
from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol

T = TypeVar("T")
_DOT = re.compile(r"[.。．｡·・]")
_MOST_SHOWN = 6


def names_a_cell(name: object) -> bool:
    """An option's name never has a dot."""
    return isinstance(name, str) and _DOT.search(name) is not None


@dataclass(frozen=True)
class Address:
    table: TableSymbol
    row: int
    column: str

    @property
    def in_full(self) -> str:
        return f"{self.table.name}.{self.table.ids[self.row]}.{self.column}"


class CellNames:
    """The cells of a game that has been lowered, under everything that its readers call them."""

    def __init__(self, context: Context, lists: Iterable[ListReport]) -> None:
        self._context, self._lists = context, list(lists)
        with_rows = (table for table in context.symbols.tables if table.rows)
        self.tables = sorted(with_rows, key=lambda table: not table.is_kind)

    def usual_name(self, cell: Address) -> str:
        """`ROW.COLUMN` by their ids, with the table in front only if that is needed."""
        word = cell.table.ids[cell.row]
        holders = [t for t in self.tables if word in t.ids and cell.column in _columns(t)]
        return cell.in_full if len(holders) > 1 else f"{word}.{cell.column}"

    def find(self, name: str) -> Address:
        """Raises `UsageError`, with a suggestion, unless the name means exactly one cell."""
        readings = list(self._readings(name))
        found = [
            (rank, Address(table, row, column))
            for tables, row_word, column_word in readings
            for rank, table, row in self._rows(tables, row_word)
            for column in _best(_matches(column_word, self._column_forms(table)))
        ]
        cells = {cell.in_full: cell for cell in _best(found)}
        if len(cells) == 1:
            return cells.popitem()[1]
        if cells:
            choices = one_of(quoted([*map(self.usual_name, cells.values())][:_MOST_SHOWN]))
            raise UsageError(
                msg("`{name}` fits several cells: write {choices}", name=name, choices=choices)
            )
        raise UsageError(
            msg("there is no cell `{name}`: {reason}", name=name, reason=self._reason(readings))
        )

    def example(self, word: str) -> str | None:
        """The name of a cell in the row or the column that `word` is, if it is either."""
        for rank, table, row in self._rows(self.tables, word):
            if rank < 2:
                return self.usual_name(Address(table, row, _columns(table)[0]))
        for table in self.tables:
            for rank, column in _matches(word, self._column_forms(table)):
                if rank < 2:
                    return self.usual_name(Address(table, 0, column))
        return None

    def _readings(self, name: str) -> Iterator[tuple[list[TableSymbol], str, str]]:
        """Each way to split the name into tables, a row and a column: any part may hold a dot."""
        parts = [part.strip() for part in _DOT.split(name)]
        named = [table for table in self.tables if self._is_called(table, parts[0])]
        for tables, first in ((named, 1), (self.tables, 0)):
            for last in range(len(parts) - 1, first, -1) if tables else ():
                yield tables, ".".join(parts[first:last]), ".".join(parts[last:])

    def _is_called(self, table: TableSymbol, word: str) -> bool:
        sheets = (read.sheet for read in self._lists if read.table == table.name and read.sheet)
        forms = [table.name, *glossary.translations(self._context, table.name), *sheets]
        return any(_key(form) in singulars(_key(word)) for form in forms)

    def _rows(self, tables: list[TableSymbol], word: str) -> list[tuple[int, TableSymbol, int]]:
        return [
            (rank, table, table.ids.index(row))
            for table in tables
            for rank, row in _matches(word, row_forms(self._context, table))
        ]

    def _column_forms(self, table: TableSymbol) -> dict[str, list[str]]:
        forms = {name: glossary.translations(self._context, name) for name in _columns(table)}
        for read in (read for read in self._lists if read.table == table.name):
            for heading, key, language in read.columns:
                if key in forms and not language:
                    forms[key].append(heading)
        return forms

    def _reason(self, readings: list[tuple[list[TableSymbol], str, str]]) -> Message:
        if not self.tables:
            return msg("this game has no pieces or tables with rows")
        for tables, row_word, column_word in readings:
            for _, table, row in sorted(self._rows(tables, row_word), key=lambda found: found[0]):
                return self._no_column(table, row, column_word)
        tables, row_word, column_word = readings[0]
        for table in (table for table in tables if self._is_called(table, row_word)):
            known = _best(_matches(column_word, self._column_forms(table))) or _columns(table)
            return msg(
                "`{name}` has many rows, so name one, as in `{example}`",
                name=row_word,
                example=self.usual_name(Address(table, 0, known[0])),
            )
        first, dot, rest = row_word.partition(".")
        if dot and tables is self.tables and self._rows(tables, rest):
            names = [table.name for table in tables]
            return _hinted(msg("no table is called `{name}`", name=first), suggestion(first, names))
        forms = {
            word: called
            for table in tables
            for word, called in row_forms(self._context, table).items()
        }
        return _hinted(msg("no row is called `{name}`", name=row_word), hint_for(row_word, forms))

    def _no_column(self, table: TableSymbol, row: int, word: str) -> Message:
        if (column_named(word) or word) in ("id", "triggers"):
            return msg("only a variant can change a row's `{column}`", column=word)
        reason = msg("`{table}` has no column `{name}`", table=table.ids[row], name=word)
        return _hinted(reason, hint_for(word, self._column_forms(table)))


def row_forms(context: Context, table: TableSymbol) -> dict[str, list[str]]:
    """Each id, with its row's name and the translations of both. `Scout (1)` is `Scout` too."""
    forms = {}
    for word, label in zip(table.ids, table.labels, strict=True):
        names = [*map(label.plain, label.versions), *glossary.translations(context, word)]
        forms[word] = [*dict.fromkeys([*map(without_number, names), *names])]
    return forms


def without_number(name: str) -> str:
    """A row's name without a number in brackets at its end, which may show one of its cells."""
    return re.sub(r"(?<=\S)\s*[(（][-+]?\d+[)）]$", "", name)


def meanings(word: str, forms: dict[str, list[str]]) -> list[str]:
    """The keys that `word` fits best, by themselves or by one of their other forms."""
    return _best(_matches(word, forms))


def hint_for(word: str, forms: dict[str, list[str]]) -> Message | None:
    """The nearest form, or else some of the choices, in the script that `word` is written in."""
    if near := closest(word, [*forms, *(form for called in forms.values() for form in called)]):
        return msg("did you mean `{name}`?", name=near)
    shown = [
        next((form for form in called if not (word.isascii() or form.isascii())), key)
        for key, called in forms.items()
    ]
    some = joined(quoted(shown[:_MOST_SHOWN]))
    return suggestion(word, shown) or msg("some of the choices are {names}", names=some)


def _columns(table: TableSymbol) -> list[str]:
    return [*table.headings, *table.code, *["copies"] * table.is_kind, "name", "text"]


def _key(text: str) -> str:
    return folded(re.sub(r"\s*\.\s*", ".", _DOT.sub(".", text)))


def _matches(word: str, forms: dict[str, list[str]]) -> Iterator[tuple[int, str]]:
    """The keys that fit, each after its rank.

    0 is the key itself, and 1 another form of it. 2 is the start of a name in a script with no
    spaces, where people shorten names in that way.
    """
    key, built_in = _key(word), column_named(word)
    may_be_short = len(key) > 1 and all(unicodedata.east_asian_width(c) == "W" for c in key)
    for name, called in forms.items():
        keys = [_key(form) for form in (name, *called)]
        if word == name:
            yield 0, name
        elif key in keys or name == built_in:
            yield 1, name
        elif may_be_short and any(form.startswith(key) for form in keys):
            yield 2, name


def _best(ranked: Iterable[tuple[int, T]]) -> list[T]:
    found = list(ranked)
    least = min((rank for rank, _ in found), default=0)
    return [item for rank, item in found if rank == least]


def _hinted(message: Message, hint: Message | None) -> Message:
    return msg("{hint}; {further}", hint=message, further=hint) if hint else message
