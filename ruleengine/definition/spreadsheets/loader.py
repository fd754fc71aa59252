"""Follows each table's `from` to its card list, and puts the rows in the document."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ruleengine.definition import files, limits
from ruleengine.definition.spreadsheets import sheets
from ruleengine.definition.spreadsheets.card_lists import CardList
from ruleengine.definition.spreadsheets.headings import Headings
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
    bare_name,
    entries_of,
    items_of,
    text_of,
)
from ruleengine.i18n import msg, problem
from ruleengine.syntax import TABLE_SECTIONS

_LIST_SUFFIXES = (".csv", ".tsv", ".xlsx")
_LIST_KEYS = ("from", "sheet", "encoding")


class ListLoader:
    """Reads the card lists of one game. `need` hears of each file before it is read."""

    def __init__(self, need: Callable[[Path], None], diagnostics: list[Diagnostic]) -> None:
        self._need, self.diagnostics = need, diagnostics
        self._lists = 0
        self._cells = 0

    def with_lists(
        self, game: Mapping, path: Path, owners: list[Node], replacing: bool = False
    ) -> Mapping:
        """Reads each table's card list. `owners` may each declare some of its fields.

        The rows go in front of `rows`, or when `replacing` under `from`, for the merge to use.
        """
        languages = (text_of(entries_of(owner).get("language")) for owner in reversed(owners))
        language = next(filter(None, languages), "en")
        for section in TABLE_SECTIONS:
            tables = game.entries.get(section)
            for name, table in entries_of(tables).items():
                if not isinstance(table, Mapping) or not _names_a_list(table):
                    continue
                headings = Headings(name, _fields(owners, section, name), section == "pieces")
                source = table.entries["from"]
                self._count_list(source.place)
                try:
                    rows = self._read_list(table, path, headings, name, language)
                except DefinitionError as fault:
                    self.diagnostics += fault.diagnostics
                    rows = []
                key = Scalar("from" if replacing else "rows", table.key("from").place)
                rows += [] if replacing else items_of(table.entries.get("rows"))
                table = table.without(*_LIST_KEYS).with_entry(key, Sequence(rows, source.place))
                assert isinstance(tables, Mapping)
                tables = tables.with_entry(tables.key(name), table)
                game = game.with_entry(game.key(section), tables)
        return game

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

    def _read_list(
        self, table: Mapping, beside: Path, headings: Headings, name: str, language: str
    ) -> list[Node]:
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
        cards = CardList(rows, str(path), headings, name, language)
        self.diagnostics += cards.diagnostics
        return cards.rows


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
        and (rows is None or isinstance(rows, Sequence))
    )


def _fields(owners: list[Node], section: str, name: str) -> dict[str, Node]:
    """The table's fields, as first declared."""
    fields: dict[str, tuple[str, Node]] = {}
    for owner in owners:
        table = entries_of(entries_of(owner).get(section)).get(name)
        for signature, default in entries_of(entries_of(table).get("fields")).items():
            fields.setdefault(bare_name(signature), (signature, default))
    return dict(fields.values())
