"""Checks a variant's card list against the base rows that it replaces.

The base's rules were written for those rows. Whatever they need and the list lacks is reported in
the list, where the designer can mend it, and not at each rule that would fail.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from ruleengine.definition.mentions import Mentions, tables_of
from ruleengine.definition.spreadsheets.card_lists import CardList
from ruleengine.definition.spreadsheets.cells import number_hint, range_fault
from ruleengine.definition.spreadsheets.expectations import (
    BUILT_IN,
    Surroundings,
    by_id,
    names_of,
    rows_of,
    values_in,
)
from ruleengine.definition.spreadsheets.headings import as_key
from ruleengine.definition.spreadsheets.vocabulary import column_named, folded
from ruleengine.diagnostics import Diagnostic, Place, closest, suggestion
from ruleengine.document.nodes import Mapping, Scalar, bare_name, entries_of, text_of
from ruleengine.i18n import Message, joined, msg, one_of, problem, quoted
from ruleengine.syntax import NOTE_KEYS
from ruleengine.syntax.names import NAME

_NOT_MISSED = ("id", *NOTE_KEYS)
_NUMBERS = re.compile(r"\d+(?:[\s/／|]+\d+)+")
_ROWS_FOR_A_PATTERN = 3


def check_replacement(cards: CardList, game: Mapping) -> list[Diagnostic]:
    """The errors that `cards` would cause in the merged `game`, or else what it drops."""
    replacement = _Replacement(cards, game)
    errors = [*replacement.lost_columns(), *replacement.wrong_types()]
    errors = errors or [*replacement.lost_words()]
    return errors or [
        *replacement.dropped_values(),
        *replacement.blank_numbers(),
        *replacement.lost_player_counts(),
    ]


def _where(place: Place) -> str:
    return f"{os.path.basename(place.file)}:{place.line}"


class _Replacement:
    def __init__(self, cards: CardList, game: Mapping) -> None:
        self._cards, self._base, self._table = cards, cards.expected, cards.expected.table
        self._game = Surroundings([game])
        self._tables = dict(tables_of(game))
        self._rows = rows_of(self._tables.get(self._table))
        self._columns = {
            table: {key for row in rows_of(node) for key in row.entries}
            | {*map(bare_name, entries_of(entries_of(node).get("fields")))}
            | {*entries_of(entries_of(node).get("every"))}
            for table, node in self._tables.items()
        }
        self._owned = {
            bare_name(name).rpartition(".")[2]
            for section in ("state", "zones", "functions")
            for name in entries_of(game.entries.get(section))
        }

    def lost_columns(self) -> Iterator[Diagnostic]:
        for key in self._base.samples if self._rows else ():
            is_there = any(key in columns for columns in self._columns.values())
            if is_there or key in BUILT_IN or key in self._owned:
                continue
            if used := self._game.mentions.members.get(key):
                message = problem(
                    "needed-column",
                    "this list has no values for `{name}`, which the rules need ({where})",
                    name=self._heading(key),
                    where=_where(used),
                )
                yield Diagnostic(self._cards.place, message, self._column_hint(key))

    def _heading(self, key: str) -> str:
        """What to head a column, in the language of the list's other headings."""
        headings = [column.heading.text for column in self._cards.columns]
        own = [column.heading.text for column in self._cards.columns if column.key.text == key]
        return own[0] if own else self._game.worded_like(key, headings)

    def _column_hint(self, key: str) -> Message:
        spare = [
            column.heading.text
            for column in self._cards.columns
            if column.kind == "extra" and not column_named(column.heading.text)
        ]
        if not spare or key in self._cards.keys:
            return msg("give each row a value in a column headed `{name}`", name=self._heading(key))
        heading = closest(key, spare) or spare[0]
        return msg(
            "add a column `{usual}`; if `{text}` is that column, head it `{usual}`, or add "
            "`columns: {{{heading}: {name}}}` beside `from`",
            usual=self._heading(key),
            name=key,
            text=heading,
            heading=as_key(heading),
        )

    def wrong_types(self) -> Iterator[Diagnostic]:
        """For the columns that a rule reads, and whose type only the base's rows gave."""
        for column in self._cards.columns:
            key = column.key.text
            if key in BUILT_IN or key in self._base.defaults or key not in self._base.samples:
                continue
            if key not in self._game.mentions.members:
                continue
            types = {type(v.value) for cell in self._base.samples[key] for v in values_in(cell)}
            source = self._base.source_table(key) if self._base.words(key) else None
            cells = [row.entries[key] for row in self._rows if key in row.entries]
            found = [
                self._wrong_type(key, value, types, source)
                for cell in cells
                for value in values_in(cell)
                if value.text != "none" and value.place.cell and not self._is_worked_out(value)
            ]
            # A variant may give a whole column another type, along with its own rules for it.
            if not (all(found) and key in Mentions(self._base.around.owners[1:]).members):
                yield from filter(None, found)

    def _is_worked_out(self, value: Scalar) -> bool:
        names = set(NAME.findall(value.text))
        return bool(names & (self._game.settings | {"players"}))

    def _wrong_type(
        self, key: str, value: Scalar, types: set[type], source: str | None
    ) -> Diagnostic | None:
        if bool in types:
            is_right = isinstance(value.value, bool)
            wanted, hint = msg("a true-or-false value"), msg("write `yes` or `no`")
        elif int in types:
            if fault := range_fault(value):
                return fault
            is_right = re.fullmatch(r"[-(]*\d[-+*() \d]*(?<![-+*])", value.text) is not None
            wanted = msg("a number")
            hint = number_hint(value) or msg("write a whole number, and nothing else")
            if self._base.kinds.get(key) == "list" and _NUMBERS.fullmatch(value.text):
                is_right, listed = False, ", ".join(re.findall(r"\d+", value.text))
                hint = msg("put commas between the values: `{text}`", text=listed)
        elif source and "every" not in entries_of(self._tables.get(source)):
            ids = self._game.names.get(source, {})
            is_right = value.text in ids
            wanted = msg("a `{name}`", name=source)
            near = closest(value.text, self._game.spellings(source))
            hint = suggestion(value.text, [near] if near else ids) or msg(
                "write an id of `{name}`", name=source
            )
        else:
            return None
        message = problem(
            "wrong-cell-type",
            "`{name}` must be {type}, but this is `{text}`",
            name=self._heading(key),
            type=wanted,
            text=value.text,
        )
        return None if is_right else Diagnostic(value.place, message, hint)

    def lost_words(self) -> Iterator[Diagnostic]:
        """Ids, and words of a column, that the rules or another table's cells still name."""
        ids = {word for rows in self._game.names.values() for word in rows}
        rules = self._game.mentions
        base_ids = self._base.base_ids
        in_cells: dict[str, Place] = {}
        referred: dict[str, Place] = {}
        for table, node in self._tables.items():
            for key in self._columns[table] - BUILT_IN.keys():
                cells = [row.entries[key] for row in rows_of(node) if key in row.entries]
                default = entries_of(entries_of(node).get("fields")).get(key)
                cells += [default] if default else []
                words = {v.text: v.place for cell in cells[::-1] for v in values_in(cell)}
                words.pop("none", None)
                in_cells |= words
                if table != self._table and key in rules.members and words.keys() <= {*base_ids}:
                    referred |= words
        for word in base_ids if self._rows else ():
            is_needed = rules.needs(word) and word not in in_cells
            used = rules.words[word] if is_needed else referred.get(word)
            if used and word not in ids:
                message = problem(
                    "needed-row",
                    "this list has no row `{name}`, which the rules need ({where})",
                    name=word,
                    where=_where(used),
                )
                hint = msg(
                    "add that row, or write `{name}` in the `id` column of the row that takes its "
                    "place; to keep the base game's rows too, put `from` under `add`",
                    name=word,
                )
                yield Diagnostic(self._cards.place, message, hint)
        for column in self._cards.columns:
            is_data = column.kind in ("value", "list")
            for word in self._base.words(column.key.text) if is_data else ():
                if word not in ids and word not in in_cells and rules.needs(word):
                    message = problem(
                        "needed-word",
                        "no cell of this column is `{name}`, which the rules need ({where})",
                        name=word,
                        where=_where(rules.words[word]),
                    )
                    hint = msg(
                        "give it to a row, or list the column's words under `enums` in `add`"
                    )
                    yield Diagnostic(column.heading.place, message, hint)

    def blank_numbers(self) -> Iterator[Diagnostic]:
        """A lone blank in a column of numbers that the base fills, but for rows its rules name."""
        base = self._base.base_ids
        for column in self._cards.columns:
            key = column.key.text
            if column.kind != "number" or key in BUILT_IN or key not in self._base.defaults:
                continue
            exempt = {word for word, row in base.items() if key not in row.entries}
            if len(base) - len(exempt) < _ROWS_FOR_A_PATTERN:
                continue
            rows = by_id(self._cards.rows, self._table)
            blank = [r for word, r in rows.items() if key not in r.entries and word not in exempt]
            if len(blank) == 1 and all(map(self._base.is_needed, exempt)):
                message = problem(
                    "blank-number",
                    "`{heading}` is blank in this row, so it counts as `{value}`",
                    heading=column.heading.text,
                    value=text_of(self._base.defaults[key]),
                )
                place = replace(blank[0].place, column=column.index + 1)
                hint = msg("fill it in, even if that value is meant")
                yield Diagnostic(place, message, hint, "warning")

    def lost_player_counts(self) -> Iterator[Diagnostic]:
        """In a table with a row for each number of players, the numbers that have lost theirs."""
        column = next((c for c in self._cards.columns if c.key.text == "players"), None)
        before = [text_of(cell) for cell in self._base.samples.get("players", ())]
        if not column or column.kind != "number" or len(set(before)) < len(before):
            return
        if any("players" in entries_of(owner) for owner in self._base.around.owners[1:]):
            return
        now = {text_of(row.entries.get("players")) for row in self._rows}
        if lost := [count for count in before if count not in now]:
            message = problem(
                "lost-player-count", "no row is for {counts} players", counts=one_of(lost)
            )
            hint = msg("add a row for each, or change `players` in the variant")
            yield Diagnostic(column.heading.place, message, hint, "warning")

    def dropped_values(self) -> Iterator[Diagnostic]:
        """A row that the base also has keeps nothing from it, which is easy to overlook."""
        spellings = self._base.around.spellings(self._table)
        base = self._base.base_ids
        dropped: dict[str, str] = {}
        for own, row in by_id(self._rows, self._table).items():
            called = (own, *names_of(row))
            word = next((spellings[form] for form in map(folded, called) if form in spellings), "")
            for key in entries_of(base.get(word)):
                if key not in (*_NOT_MISSED, *self._cards.keys, *row.entries):
                    dropped.setdefault(key, word)
        if dropped:
            message = problem(
                "dropped-column",
                "this list has no column for {names}, so rows such as `{row}` lose what the base "
                "game gives them",
                names=joined(quoted(dropped)),
                row=next(iter(dropped.values())),
            )
            hint = msg(
                "add each column and fill it in; if the loss is meant, add `ignore: [{names}]` "
                "beside `from`",
                names=", ".join(dropped),
            )
            yield Diagnostic(self._cards.place, message, hint, "warning")
