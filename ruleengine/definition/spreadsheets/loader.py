"""Follows each table's `from` to its card list, and puts the rows in the document."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ruleengine.definition import files, limits
from ruleengine.definition.mentions import tables_of
from ruleengine.definition.spreadsheets import sheets
from ruleengine.definition.spreadsheets.card_lists import CardList
from ruleengine.definition.spreadsheets.expectations import Expected, Surroundings
from ruleengine.definition.spreadsheets.headings import Headings
from ruleengine.definition.spreadsheets.mappings import MAPPING_KEYS, Mappings, are_well_formed
from ruleengine.definition.spreadsheets.origins import Origin
from ruleengine.definition.spreadsheets.replacements import check_replacement
from ruleengine.definition.spreadsheets.report import ListReport, ReadColumn
from ruleengine.definition.spreadsheets.words import settle_words
from ruleengine.diagnostics import (
    DefinitionError,
    Diagnostic,
    Place,
    error,
)
from ruleengine.document.nodes import (
    Mapping,
    Node,
    Scalar,
    Sequence,
    entries_of,
    items_of,
    text_of,
)
from ruleengine.document.paths import replaced
from ruleengine.i18n import msg, problem
from ruleengine.syntax import TABLE_SECTIONS

_LIST_SUFFIXES = (".csv", ".tsv", ".xlsx")
_LIST_KEYS = ("from", "sheet", "encoding")


class _Read(NamedTuple):
    cards: CardList
    report: ListReport
    replaces: bool


class ListLoader:
    """Reads the card lists of one game. `need` hears of each file before it is read."""

    def __init__(self, need: Callable[[Path], None], diagnostics: list[Diagnostic]) -> None:
        self._need, self.diagnostics = need, diagnostics
        self._lists = 0
        self._cells = 0
        self._read: dict[tuple[str, str, str], _Read] = {}

    def with_lists(
        self, game: Mapping, path: Path, owners: list[Node], replacing: bool = False
    ) -> Mapping:
        """Reads each table's card list. `owners` may each declare some of its fields.

        The first owner is the game itself, or a variant's base. The rows go in front of `rows`, or
        when `replacing` under `from`, for the merge to use.
        """
        around = Surroundings(owners)
        base = None if owners[0] is game else owners[0]
        found: list[tuple[tuple[str, str], Mapping, CardList | None]] = []
        for section in TABLE_SECTIONS:
            for name, table in entries_of(game.entries.get(section)).items():
                if isinstance(table, Mapping) and _names_a_list(table):
                    self._count_list(table.entries["from"].place)
                    expected = Expected(around, section, name, base)
                    found.append(((section, name), table, self._try_list(table, path, expected)))
        if not found:
            return game
        around = Surroundings([*owners, _with_rows(game, found, replacing)])
        for _, table, cards in found:
            if cards:
                respelt = settle_words(cards, around)
                report = _report(cards, text_of(table.entries.get("sheet")), respelt)
                self._read[report.table, report.file, report.sheet] = _Read(
                    cards, report, replacing
                )
        return _with_rows(game, found, replacing)

    def reports(self, game: Mapping) -> tuple[ListReport, ...]:
        """How each list was read, leaving out those that a later variant has replaced."""
        return tuple(read.report for read in self._still_in(game))

    def check_replacements(self, game: Mapping) -> list[Diagnostic]:
        """What the merged game needs from a variant's lists, and they do not give."""
        lists = [read.cards for read in self._still_in(game) if read.replaces]
        return [found for cards in lists for found in check_replacement(cards, game)]

    def _still_in(self, game: Mapping) -> list[_Read]:
        tables = dict(tables_of(game))
        kept = []
        for read in self._read.values():
            rows = items_of(entries_of(tables.get(read.report.table)).get("rows"))
            if not {row.place for row in rows}.isdisjoint(row.place for row in read.cards.rows):
                kept.append(read)
        return kept

    def _try_list(self, table: Mapping, beside: Path, expected: Expected) -> CardList | None:
        try:
            cards = self._read_list(table, beside, expected)
        except DefinitionError as fault:
            self.diagnostics += fault.diagnostics
            return None
        self.diagnostics += cards.diagnostics
        return cards

    def _count_list(self, place: Place) -> None:
        self._lists += 1
        if self._lists > limits.CARD_LISTS or self._cells * 2 > limits.VALUES:
            message = problem(
                "over-limit",
                "the game is over the limit of {lists} card lists or {cells:,} cells",
                lists=limits.CARD_LISTS,
                cells=limits.VALUES // 2,
            )
            raise error(place, message)

    def _read_list(self, table: Mapping, beside: Path, expected: Expected) -> CardList:
        mappings = Mappings(table)
        headings = Headings(expected, mappings)
        source, sheet, encoding = (_scalar(table, key) for key in _LIST_KEYS)
        assert source is not None
        path = files.beside(beside, source.text, source.place)
        self._need(path)
        data = files.read_bytes(path, _LIST_SUFFIXES, limits.CARD_LIST_BYTES, source.place)
        is_workbook = path.suffix.lower() == ".xlsx"
        if needless := encoding if is_workbook else sheet:
            message = (
                problem("needless-key", "a {suffix} file has no encoding", suffix=path.suffix)
                if is_workbook
                else problem("needless-key", "a {suffix} file has no sheets", suffix=path.suffix)
            )
            self.diagnostics.append(
                Diagnostic(needless.place, message, msg("delete this"), "warning")
            )
        if is_workbook:
            from ruleengine.definition.spreadsheets.workbooks import read_workbook

            rows = read_workbook(data, str(path), sheet, source.place, headings.score)
        else:
            rows, warnings = sheets.read_delimited(data, str(path), encoding, headings.score)
            self.diagnostics += warnings
        self._cells += sum(sum(map(bool, row.cells)) for row in rows)
        return CardList(
            rows, Origin(str(path), text_of(sheet) if is_workbook else ""), expected, mappings
        )


def _with_rows(
    game: Mapping, lists: list[tuple[tuple[str, str], Mapping, CardList | None]], replacing: bool
) -> Mapping:
    """The game with each list's rows in place of the keys that named it."""
    changes: dict[tuple[str | int, ...], Node] = {}
    for at, table, cards in lists:
        rows: list[Node] = [*cards.rows] if cards else []
        rows += [] if replacing else items_of(table.entries.get("rows"))
        key = Scalar("from" if replacing else "rows", table.key("from").place)
        listed = Sequence(rows, table.entries["from"].place)
        changes[at] = table.without(*_LIST_KEYS, *MAPPING_KEYS).with_entry(key, listed)
    return replaced(game, changes)


def _report(cards: CardList, sheet: str, respelt: dict[str, str]) -> ListReport:
    return ListReport(
        table=cards.expected.table,
        file=cards.file,
        sheet=sheet,
        rows=len(cards.rows),
        columns=tuple(ReadColumn(c.heading.text, c.key.text, c.language) for c in cards.columns),
        ignored=tuple(cards.ignored),
        left_out=tuple(cards.left_out),
        respelt=tuple(respelt.items()),
        fields=tuple(cards.expected.defaults),
    )


def _scalar(table: Mapping, key: str) -> Scalar | None:
    node = table.entries.get(key)
    return node if isinstance(node, Scalar) else None


def _names_a_list(table: Mapping) -> bool:
    """Whether `from` and its companions are well formed. If not, the schema will say so."""
    source, rows = _scalar(table, "from"), table.entries.get("rows")
    others = [table.entries[key] for key in _LIST_KEYS[1:] if key in table.entries]
    return (
        source is not None
        and isinstance(source.value, str)
        and all(isinstance(node, Scalar) and type(node.value) in (str, int) for node in others)
        and are_well_formed(table)
        and (rows is None or isinstance(rows, Sequence))
    )
