"""Takes the rulebook out of each of a game's files, and reads the Markdown that it names.

The book is kept beside the rules and not in them, so that editing it changes no game, bot or
study. Its faults are kept with it too: they never stop a game from loading.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ruleengine.definition import files, limits
from ruleengine.definition.art import art_taken_from
from ruleengine.definition.bundled import bundled_rulebook
from ruleengine.definition.data import to_nodes
from ruleengine.definition.schema.validation import schema_faults
from ruleengine.definition.variants.layers import Stack
from ruleengine.diagnostics import DefinitionError, Diagnostic, Place
from ruleengine.document.nodes import Mapping, Node, Scalar, entries_of, items_of, plain, text_of
from ruleengine.i18n import msg

KEY = "rulebook"
_SUFFIXES = (".md", ".markdown", ".txt")
_FILE_NAME = re.compile(r"[^\n]*\.(md|markdown|txt|docx?|pdf|html?|rtf|odt)", re.IGNORECASE)


@dataclass(frozen=True)
class BookPart:
    """What one game file or variant says of the book."""

    file: str
    """What places call the game file."""
    texts: dict[str, Scalar]
    """Markdown, by language. The game's own has the tag "" if it was given none."""
    removed: tuple[Scalar, ...] = ()
    is_variant: bool = False
    is_inherited: bool = False
    """It was written for other rules: those of a base, or of the bundled game that was copied."""


@dataclass(frozen=True)
class BookSource:
    parts: tuple[BookPart, ...] = ()
    """The base's first."""
    faults: tuple[Diagnostic, ...] = ()
    base: dict[str, Any] | None = None
    """From a record: each top-level key that the base game had otherwise. `None` if it had none."""

    def base_of(self, root: Mapping, stack: Stack | None) -> dict[str, Any]:
        """As `base`, for any document."""
        if self.base is not None or stack is None or not stack.layers:
            return self.base or {}
        old, new = art_taken_from(stack.bottom, {})[0].entries, root.entries
        return {
            key: plain(old[key]) if key in old else None
            for key in old | new
            if old.get(key) is not new.get(key)
        }

    def stored(self, root: Mapping, stack: Stack | None) -> dict[str, Any] | None:
        """What a record keeps, as `schemas/record.schema.json` describes it."""
        parts = [
            {
                "texts": {tag: text.text for tag, text in part.texts.items()},
                "removed": [name.text for name in part.removed],
                "variant": part.is_variant,
            }
            for part in self.parts
        ]
        base = self.base_of(root, stack)
        return {"parts": parts, "base": base} if parts or base else None


def stored_book(data: dict[str, Any] | None, file: str) -> BookSource:
    """The book that `BookSource.stored` gave. No file is read."""
    if not data:
        return BookSource()
    parts = tuple(
        BookPart(
            file,
            {tag: _scalar(text, file) for tag, text in part["texts"].items()},
            tuple(_scalar(name, file) for name in part["removed"]),
            part["variant"],
            is_inherited=bool(data["base"]),
        )
        for part in data["parts"]
    )
    return BookSource(parts, base=data["base"] or None)


def _scalar(text: str, file: str) -> Scalar:
    node = to_nodes(text, file)
    assert isinstance(node, Scalar)
    return node


class _FileLocator:
    """For a scalar that is a whole text file."""

    def locate(self, scalar: Scalar, start: int, end: int) -> Place:
        place = files.place_in(scalar.place.file, scalar.text, start)
        return replace(place, width=max(1, end - start))


class BookLoader:
    def __init__(self, need: Callable[[Path], None]) -> None:
        self._need = need
        self._parts: dict[str, BookPart] = {}
        self._faults: list[Diagnostic] = []

    def taken_from(self, game: Mapping, path: Path) -> Mapping:
        """The game or variant without its book. One that breaks the schema is left for that."""
        book, removals = game.entries.get(KEY), game.entries.get("remove")
        if book is not None and any(schema_faults(book, "game", KEY, key=KEY)):
            return game
        is_variant = "extends" in game.entries
        removed = entries_of(removals).get(KEY) if is_variant else None
        if book is None and removed is None:
            return game
        names = tuple(name for name in items_of(removed) if isinstance(name, Scalar))
        texts = dict(self._texts(book, path))
        is_borrowed = any(is_bundled for _, is_bundled in texts.values())
        self._parts[game.place.file] = BookPart(
            game.place.file,
            {t: text for t, (text, _) in texts.items()},
            names,
            is_variant,
            is_borrowed,
        )
        if removed is not None and isinstance(removals, Mapping):
            game = game.with_entry(game.key("remove"), removals.without(KEY))
        return game.without(KEY)

    def source(self, stack: Stack | None) -> BookSource:
        if stack is None:
            return BookSource()
        order = [stack.bottom.place.file, *(layer.files[0] for layer in stack.layers)]
        parts = (self._parts[file] for file in order if file in self._parts)
        return BookSource(
            tuple(p if p.file == order[-1] else replace(p, is_inherited=True) for p in parts),
            tuple(self._faults),
        )

    def _texts(self, book: Node | None, path: Path) -> Iterator[tuple[str, tuple[Scalar, bool]]]:
        """Each language's Markdown, and whether it is borrowed from a bundled game."""
        for tag, node in entries_of(book).items() or [("", book)]:
            if not isinstance(node, Scalar):
                continue
            name = text_of(node).strip()
            if not _FILE_NAME.fullmatch(name):
                yield tag, (node, False)
                continue
            try:
                file = files.beside(path, name, node.place)
                self._need(file)
                borrowed = bundled_rulebook(name) if not file.parent.is_dir() else None
                yield tag, (_read(borrowed or file, node.place), borrowed is not None)
            except DefinitionError as fault:
                self._faults += fault.diagnostics


def _read(path: Path, named_at: Place) -> Scalar:
    data = files.read_bytes(path, _SUFFIXES, limits.RULEBOOK_BYTES, named_at)
    text = files.decode(data, str(path), msg("save it again, and choose UTF-8 as the encoding"))
    return Scalar(files.tidy(text, str(path)), Place(str(path)), _FileLocator())
