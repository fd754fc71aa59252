"""Follows `extends` and `from` to the other files of a game."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from ruleengine.definition import checks, files, limits
from ruleengine.definition.bundled import bundled_games
from ruleengine.definition.schema.validation import schema_faults
from ruleengine.definition.spreadsheets import sheets
from ruleengine.definition.spreadsheets.card_lists import CardList
from ruleengine.definition.spreadsheets.headings import Headings
from ruleengine.definition.variants.merge import apply_variant
from ruleengine.definition.variants.step_edits import is_in_steps
from ruleengine.definition.yaml import reader as yaml_reader
from ruleengine.diagnostics import (
    DefinitionError,
    Diagnostic,
    Place,
    error,
    suggestion,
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


class Sources:
    """Gathers the files of one game, and what is wrong with them."""

    def __init__(self, on_file: Callable[[Path], None] | None = None) -> None:
        self._on_file = on_file
        self.files: list[Path] = []
        self.diagnostics: list[Diagnostic] = []
        self.variants: dict[str, str] = {}
        self._chain: list[str] = []
        self._lists = 0
        self._cells = 0

    def _need(self, path: Path) -> None:
        self.files.append(path)
        if self._on_file:
            self._on_file(path)

    def parse_file(self, path: Path, named_at: Place) -> Node:
        self._need(path)
        data = files.read_bytes(path, files.YAML_SUFFIXES, limits.YAML_BYTES, named_at)
        node, diagnostics = yaml_reader.parse_bytes(data, str(path))
        self.diagnostics += diagnostics
        return node

    def game(self, node: Node, path: Path) -> Mapping:
        """The game that `node` describes, where `path` is the file that it came from."""
        game = checks.game_mapping(node)
        if "extends" not in game.entries:
            return self._with_lists(game, path, [game])
        self._chain.append(os.path.realpath(path))
        # Faults in the variant's steps are found again after the merge, where they can be `Broken`.
        faults = [
            fault.diagnostic
            for fault in schema_faults(game, "variant")
            if not is_in_steps(game, fault.path)
        ]
        if faults:
            raise DefinitionError(*faults)
        base_path = self._base_path(game.entries["extends"], path)
        base = self.game(self.parse_file(base_path, game.entries["extends"].place), base_path)
        added, first_list = game.entries.get("add"), len(self.files)
        owners = [base, game, *items_of(added)]
        game = self._with_lists(game, path, owners, replacing=True)
        if isinstance(added, Mapping):
            game = game.with_entry(game.key("add"), self._with_lists(added, path, owners))
        self.variants |= {str(file): path.stem for file in (path, *self.files[first_list:])}
        merged, faults = apply_variant(base, game)
        self.diagnostics += faults
        checks.within_limits(merged)
        return merged

    def _base_path(self, extends: Node, variant: Path) -> Path:
        name, place = text_of(extends), extends.place
        if len(self._chain) > limits.EXTENDS_DEPTH:
            raise error(
                place,
                problem(
                    "over-limit",
                    "`extends` goes deeper than the limit of {limit}",
                    limit=limits.EXTENDS_DEPTH,
                ),
            )
        path = files.beside(variant, name, place)
        if not path.suffix:
            path = self._named_game(name, variant, place)
        if os.path.isfile(path) and os.path.realpath(path) in self._chain:
            raise error(
                place,
                problem(
                    "extends-itself",
                    "`{name}` leads back to this file, so it would extend itself",
                    name=name,
                ),
            )
        return path

    def _named_game(self, name: str, variant: Path, place: Place) -> Path:
        """A bundled game, or a file beside the variant that is named without its suffix."""
        bundled = bundled_games()
        nearby = [files.beside(variant, name + suffix, place) for suffix in files.YAML_SUFFIXES]
        local = next((path for path in nearby if os.path.isfile(path)), None)
        if name not in bundled:
            if local is None:
                for path in nearby:
                    self._need(path)
                hint = suggestion(name, bundled) or msg("give the path of a .yaml file")
                raise error(
                    place,
                    problem("missing-file", "there is no bundled game or file `{name}`", name=name),
                    hint,
                )
            return local
        known = (*self._chain, os.path.realpath(bundled[name]))
        if local is not None and os.path.realpath(local) not in known:
            message = problem(
                "shadowed-base",
                "this extends the bundled `{name}`, not the file `{other}` beside it",
                name=name,
                other=local.name,
            )
            hint = msg("for that file, write `extends: {name}`", name=local.name)
            self.diagnostics.append(Diagnostic(place, message, hint, "warning"))
        return bundled[name]

    def _with_lists(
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
