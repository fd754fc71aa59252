"""From a game's name or text to one merged, valid document."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ruleengine.definition import checks
from ruleengine.definition.art import ArtSource, art_taken_from
from ruleengine.definition.bundled import bundled_games
from ruleengine.definition.data import to_nodes
from ruleengine.definition.rulebooks import BookSource, stored_book
from ruleengine.definition.sources import Sources
from ruleengine.definition.spreadsheets.report import ListReport
from ruleengine.definition.variants.blame import blame_variants
from ruleengine.definition.variants.cells import CellChange, stacked
from ruleengine.definition.variants.edits import Edit
from ruleengine.definition.variants.expansions import combine
from ruleengine.definition.variants.layers import Stack
from ruleengine.definition.variants.texts import stale_texts
from ruleengine.definition.yaml import reader as yaml_reader
from ruleengine.diagnostics import (
    MOST_MESSAGES,
    DefinitionError,
    Diagnostic,
    Place,
    UsageError,
    limited,
    suggestion,
)
from ruleengine.document.nodes import Mapping, Node
from ruleengine.i18n import msg
from ruleengine.syntax import GameCode


@dataclass(frozen=True)
class Document:
    root: Mapping
    """Variants are merged and card lists are inlined, so no other file is needed."""
    name: str
    path: Path | None
    files: tuple[Path, ...]
    diagnostics: tuple[Diagnostic, ...]
    """Warnings, and the errors of the steps that are `Broken` in `root`."""
    is_stored: bool = False
    """It came from a record, and passed its checks when that was made."""
    file: str = ""
    """What places call the file that was asked for, and not one that it extends."""
    variants: dict[str, str] = field(default_factory=dict)
    """For each file that a variant brought, as places call it, that variant's name."""
    stack: Stack | None = field(default=None, compare=False, repr=False)
    """The base and the variants that `root` was merged from."""

    def blamed(
        self, faults: list[Diagnostic], check: Callable[[Document], list[Diagnostic]]
    ) -> list[Diagnostic]:
        """The faults, where each that a variant caused in its base is at the variant's line.

        `check` is how they were found. It is run on the game with fewer of the variants' edits.
        """

        def faults_of(merged: Mapping) -> list[Diagnostic]:
            root, found = checks.check(checks.settle_switches(merged))
            return found + check(self._with_root(root)) if root else found

        return blame_variants(self.stack, faults, faults_of) if self.stack else faults

    lists: tuple[ListReport, ...] = ()
    """How each of its card lists was read."""
    cells: dict[str, int | bool | str] = field(default_factory=dict)
    """The cells that the call has set, such as `baji.strength`. `root` has their values."""
    book: BookSource = field(default=BookSource(), repr=False)
    """The rulebook, which is not in `root`."""
    art: ArtSource = field(default_factory=ArtSource, repr=False)
    """The names of its pictures, and its icons, which are not in `root` either."""

    def _with_root(self, root: Mapping) -> Document:
        root, art = art_taken_from(root, self.art.folders)
        return replace(self, root=root, art=art, diagnostics=())

    def changed(self, changes: list[CellChange]) -> Document:
        """The document with these cells changed, as by one more variant."""
        if not changes:
            return self
        stack = stacked(self.stack or Stack(self.root, (), self.root), self.root, changes)
        found = (*self.diagnostics, *stale_texts([self.root], stack.game))
        return replace(self, root=stack.game, stack=stack, diagnostics=found)

    def without(self, edit: Edit) -> Document:
        """The game as if a variant had not made that edit. Raises `DefinitionError` if faulty."""
        assert self.stack is not None
        merged, clashes = combine(self.stack.bottom, self.stack.layers, left_out=[edit])
        root, found = checks.check(checks.settle_switches(merged))
        if root is None or _errors(clashes + found):
            raise DefinitionError(*clashes, *found)
        return replace(self._with_root(root), stack=None)

    @cached_property
    def code(self) -> GameCode:
        """The syntax trees of `root`, each parsed once."""
        return GameCode(self.root)


def read_game(
    game: str | os.PathLike[str], on_file: Callable[[Path], None] | None = None
) -> Document:
    """Reads the file at a path, or the bundled game of that name.

    `on_file` hears of each file before it is read, even one that is missing or faulty.
    """
    path = Path(game)
    if not os.path.isfile(path):
        bundled = bundled_games()
        if os.fspath(game) not in bundled:
            message = msg("there is no game or file `{name}`", name=os.fspath(game))
            hint = suggestion(path.stem, bundled)
            raise UsageError(
                msg("{message}: {hint}", message=message, hint=hint) if hint else message
            )
        path = bundled[os.fspath(game)]
    sources = Sources(on_file)
    document = _finish(
        lambda: sources.game(sources.parse_file(path, Place(str(path))), path),
        sources,
        path.stem,
        path,
    )
    return replace(document, file=str(path))


def read_game_text(text: str, file: str = "<text>") -> Document:
    """Reads `text` as if it were in `file`, which is where `extends` and `from` start looking."""
    sources = Sources()
    node, found = yaml_reader.parse(text, file)
    sources.diagnostics += found
    document = _finish(lambda: sources.game(node, Path(file)), sources, Path(file).stem, None)
    return replace(document, file=file)


def from_data(data: object, name: str, book: dict[str, Any] | None = None) -> Document:
    """Validates the `plain` form of a document again, with its stored book. No file is read."""
    sources = Sources()
    root = checks.game_mapping(to_nodes(data, name))
    sources.diagnostics += checks.unread_lists(root)
    document = _finish(lambda: root, sources, name, None)
    return replace(document, is_stored=True, book=stored_book(book, name))


def read_yaml(path: str | os.PathLike[str]) -> tuple[Node, list[Diagnostic]]:
    """Any YAML file, with its warnings. Errors are raised."""
    sources = Sources()
    node = sources.parse_file(Path(path), Place(os.fspath(path)))
    checks.refuse_newer(node)
    if _errors(sources.diagnostics):
        raise DefinitionError(*_report(sources.diagnostics))
    return node, _report(sources.diagnostics)


def _finish(
    gather: Callable[[], Mapping], sources: Sources, name: str, path: Path | None
) -> Document:
    try:
        merged = gather()
        checks.within_limits(merged)
        if not _errors(sources.diagnostics):
            sources.diagnostics += sources.lists.check_replacements(merged)
        root, faults = checks.check(checks.settle_switches(merged))
        if root is None and sources.stack and not _errors(sources.diagnostics):
            faults = blame_variants(sources.stack, faults, lambda game: checks.check(game)[1])
    except DefinitionError as fault:
        root, faults = None, list(fault.diagnostics)
    # Once YAML has misread a line, what the schema makes of that line is only noise.
    misread = {_line(fault) for fault in _errors(sources.diagnostics)}
    report = _report(sources.diagnostics + [f for f in faults if _line(f) not in misread])
    if root is None or misread:
        raise DefinitionError(*report)
    files = tuple(dict.fromkeys(sources.files))
    # Stored rules come from no folder. They stay as they are, and so name no picture.
    rules, art = art_taken_from(root, sources.folders) if sources.folders else (root, ArtSource())
    return Document(
        rules,
        name,
        path,
        files,
        tuple(report),
        variants=sources.variants,
        lists=sources.lists.reports(root),
        stack=sources.stack,
        book=sources.books.source(sources.stack),
        art=art,
    )


def _errors(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    return [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]


def _line(diagnostic: Diagnostic) -> tuple[str, int, object]:
    return diagnostic.place.file, diagnostic.place.line, diagnostic.place.cell


def _report(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Each message once, in the order of the files. Warnings are the first to be cut off."""
    shown = limited(list(dict.fromkeys(diagnostics)))
    report = sorted(shown[:MOST_MESSAGES], key=lambda d: (*_line(d)[:2], d.place.column))
    return report + shown[MOST_MESSAGES:]
