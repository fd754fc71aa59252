"""What a game already says about a table, before that table's card list is read."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal

from ruleengine.definition.mentions import Mentions, tables_of
from ruleengine.definition.spreadsheets.ids import implied_id
from ruleengine.definition.spreadsheets.vocabulary import folded
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    bare_name,
    entries_of,
    items_of,
    text_of,
)
from ruleengine.syntax import NOTE_KEYS
from ruleengine.syntax.names import NAME

Kind = Literal["text", "steps", "formula", "list", "switch", "number", "value", "extra"]
"""How a column's cells are read. `extra` is a column that the game has not heard of."""

_GAP = re.compile(rf"\{{this\.({NAME.pattern})\}}")
BUILT_IN: dict[str, Kind] = {
    **dict.fromkeys(("id", "name", "text", *NOTE_KEYS), "text"),
    "triggers": "steps",
    "copies": "number",
}


class Surroundings:
    """The names in a game, or in a variant and its base. `owners` are in order, base first."""

    def __init__(self, owners: list[Node]) -> None:
        self.owners = owners
        languages = (text_of(entries_of(owner).get("language")) for owner in reversed(owners))
        self.language = next(filter(None, languages), "en")
        self._spellings: dict[str, dict[str, str]] = {}

    def _section(self, name: str) -> list[tuple[str, Node]]:
        sections = (entries_of(owner).get(name) for owner in self.owners)
        return [pair for section in sections for pair in entries_of(section).items()]

    @cached_property
    def mentions(self) -> Mentions:
        return Mentions(self.owners)

    @cached_property
    def settings(self) -> set[str]:
        """The options and constants, which a cell may name in place of a value."""
        return {name for section in ("options", "constants") for name, _ in self._section(section)}

    def link_columns(self, table: str) -> list[str]:
        """The columns in which the places of a map list their neighbours."""
        boards = (entries_of(node) for name, node in self._section("boards") if name == table)
        return [text_of(board["links"]) for board in boards if "links" in board]

    @cached_property
    def _translations(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for _, texts in self._section("translations"):
            for source, text in entries_of(texts).items():
                found[source].append(text_of(text))
        return found

    def forms(self, texts: Iterable[str]) -> dict[str, str]:
        """Each text, under its own folded form and under that of each of its translations."""
        texts = list(texts)
        translated = {folded(t): text for text in texts for t in self._translations.get(text, ())}
        return translated | {folded(text): text for text in texts}

    def worded_like(self, word: str, texts: Iterable[str]) -> str:
        """`word` in the language whose translations include most of `texts`, or else as it is."""
        given = set(texts)
        languages: dict[str, dict[str, str]] = defaultdict(dict)
        for tag, known in self._section("translations"):
            languages[tag] |= {source: text_of(text) for source, text in entries_of(known).items()}
        best = max(languages.values(), key=lambda t: len(given & {*t.values()}), default={})
        return best.get(word, word) if given & {*best.values()} else word

    @cached_property
    def names(self) -> dict[str, dict[str, list[Mapping]]]:
        """For each enum and table, its ids, each with the rows that have it."""
        found: dict[str, dict[str, list[Mapping]]] = defaultdict(dict)
        for enum, words in self._section("enums"):
            found[enum] |= {text_of(word): [] for word in items_of(words)}
        for table, node in (pair for owner in self.owners for pair in tables_of(owner)):
            for word, row in by_id([*rows_of(node, "from"), *rows_of(node)], table).items():
                found[table].setdefault(word, []).append(row)
        return dict(found)

    def spellings(self, table: str) -> dict[str, str]:
        """The ids of an enum or table, under the folded form of each thing that they are called.

        A name that several rows share finds none of them.
        """
        if table not in self._spellings:
            ids = self.names.get(table, {})
            bearers = defaultdict(set)
            for word, rows in ids.items():
                for form in (form for row in rows for form in self._called(row)):
                    bearers[form].add(word)
            named = {form: words.pop() for form, words in bearers.items() if len(words) == 1}
            self._spellings[table] = named | self.forms(ids)
        return self._spellings[table]

    def _called(self, row: Mapping) -> Iterator[str]:
        """A row named `green {this.worth}` is called `green 3` and `green` too."""

        def value(gap: re.Match[str]) -> str:
            return next((text_of(v) for k, v in row.entries.items() if folded(k) == gap[1]), "")

        for form in self.forms(names_of(row)):
            yield form
            if "{" in form:
                yield folded(_GAP.sub(value, form))
                yield _GAP.sub("", form).replace("()", "").strip("_")

    def table_called(self, name: str) -> str | None:
        """An enum or table, by its name or its English plural."""
        forms = (name, name.removesuffix("s"), name.removesuffix("es"), name[:-3] + "y")
        known = forms if name.endswith("ies") else forms[:3]
        return next((form for form in known if form in self.names), None)


class Expected:
    """One table's columns, from its `fields` and from the rows that its base game gives it."""

    def __init__(self, around: Surroundings, section: str, table: str, base: Node | None) -> None:
        self.around, self.table, self.is_pieces = around, table, section == "pieces"
        self.base_rows = rows_of(entries_of(entries_of(base).get(section)).get(table))
        self.base_ids = by_id(self.base_rows, table)
        self._base = base
        self.samples: dict[str, list[Node]] = defaultdict(list)
        """The cells of the base's rows, by column."""
        for row in self.base_rows:
            for key, cell in entries_of(row).items():
                self.samples[key].append(cell)
        self.defaults: dict[str, Node] = {}
        declared: dict[str, Kind] = {}
        for owner in around.owners:
            node = entries_of(entries_of(owner).get(section)).get(table)
            for signature, default in entries_of(entries_of(node).get("fields")).items():
                key = bare_name(signature)
                self.defaults.setdefault(key, default)
                kind = _kind([default, *self.samples.get(key, ())])
                if "(" in signature:
                    kind = "formula" if _kind([default]) == "number" else "steps"
                declared.setdefault(key, kind)
        declared |= dict.fromkeys(around.link_columns(table), "list")
        inherited = {key: _kind(cells) for key, cells in self.samples.items()}
        self.kinds: dict[str, Kind] = inherited | declared | BUILT_IN

    def is_needed(self, word: str) -> bool:
        """Whether the base has a row of this id, which a rule or another table's cell names."""
        return word in self.base_ids and (
            self.around.mentions.needs(word) or word in self._referred
        )

    @cached_property
    def _referred(self) -> set[str]:
        others = (
            [node for name, node in tables_of(self._base) if name != self.table]
            if self._base
            else []
        )
        cells = (pair for node in others for row in rows_of(node) for pair in row.entries.items())
        return {
            value.text for key, cell in cells if key not in BUILT_IN for value in values_in(cell)
        }

    def words(self, key: str) -> list[str]:
        """The words that the base's cells and the default put in a column."""
        cells = [*self.samples.get(key, ()), *items_of(self.defaults.get(key))]
        found = (item.value for cell in cells for item in values_in(cell))
        return list(dict.fromkeys(w for w in found if isinstance(w, str) and w != "none"))

    def source_table(self, key: str) -> str | None:
        """The enum or table whose ids a column holds, if the game says so."""
        default = text_of(self.defaults.get(key))
        if default.startswith(("no ", "list of ", "amount of ")):
            return self.around.table_called(default.split()[-1])
        if named := self.around.table_called(key):
            return named
        words = set(self.words(key))
        holders = (table for table, ids in self.around.names.items() if words <= ids.keys())
        return next(holders, None) if words else None


def _kind(cells: list[Node]) -> Kind:
    if any(_is_list(cell) for cell in cells):
        return "list"
    types = {type(cell.value) for cell in cells if isinstance(cell, Scalar)}
    return "switch" if bool in types else "number" if int in types else "value"


def _is_list(cell: Node) -> bool:
    return (
        isinstance(cell, Sequence)
        or is_amounts(cell)
        or text_of(cell).startswith(("list of ", "amount of "))
    )


def is_amounts(cell: Node) -> bool:
    return any(isinstance(n, Scalar) and type(n.value) is int for n in entries_of(cell).values())


def values_in(cell: Node) -> list[Scalar]:
    """A cell's single values: itself, its items, or the words of its amounts."""
    if isinstance(cell, Mapping):
        return list(cell.keys.values()) if is_amounts(cell) else []
    return [item for item in items_of(cell) if isinstance(item, Scalar)]


def rows_of(table: Node | None, key: str = "rows") -> list[Mapping]:
    return [row for row in items_of(entries_of(table).get(key)) if isinstance(row, Mapping)]


def names_of(row: Mapping) -> list[str]:
    """A row's name, in each language that it is given in."""
    name = row.entries.get("name")
    return [text_of(text) for text in entries_of(name).values() or items_of(name)]


def by_id(rows: list[Mapping], table: str) -> dict[str, Mapping]:
    """A table's rows, under the ids that the compiler will give them."""
    return {
        text_of(row.entries.get("id")) or implied_id(next(iter(names_of(row)), ""), table, n): row
        for n, row in enumerate(rows, 1)
    }
