"""Keeps a game's columns of pictures in its workbook.

The workbook reads only pictures under its own folder, so those from elsewhere are copied there.
"""

from __future__ import annotations

import itertools
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ruleengine.art import Gallery, contents
from ruleengine.definition import Document, Mapping, Node, plain
from ruleengine.diagnostics import DefinitionError
from ruleengine.document.nodes import entries_of, items_of, text_of
from ruleengine.program.ir.model import Program


class KeptPictures:
    def __init__(self, base: Document, program: Program, folder: Path) -> None:
        self._folder, self._gallery = folder, Gallery(program)
        self._names, self._folders = program.hints.pictures, base.art.folders
        self._keys = {(name.folder, name.text): key for key, name in self._names.items()}
        self.copies: dict[Path, bytes] = {}
        """The files to make."""
        self.columns = {(table, each.heading) for (table, _), each in base.art.columns.items()}
        self.game: dict[str, Any] = plain(base.root)
        """The plain game, with those columns in it again."""
        for name, table in {name: c.table for (name, _), c in base.art.columns.items()}.items():
            section = self.game["pieces" if name in self.game.get("pieces", ()) else "tables"]
            section[name] = self._table(name, table, section[name])

    def _table(self, name: str, table: Mapping, in_rules: dict[str, Any]) -> dict[str, Any]:
        whole: dict[str, Any] = plain(table)
        read = {key for row in in_rules.get("rows") or () for key in row}
        for part in ("rows", "except"):
            for row, node in zip(
                whole.get(part) or (), items_of(table.entries.get(part)), strict=True
            ):
                for key, cell in entries_of(node).items():
                    if (name, key) in self.columns and (copy := self._copy(cell)):
                        row[key] = row[key] if key in read else copy
        return whole

    def _copy(self, cell: Node) -> str | None:
        """The picture's name from the workbook's folder. None if the cell can stay as it is."""
        key = self._keys.get((self._folders.get(cell.place.file, ""), text_of(cell).strip()))
        if key is None or (path := self._gallery.path(key)) is None:
            return None
        name = self._names[key]
        own = path.relative_to(name.folder)
        with suppress(DefinitionError):  # `check` tells of it.
            data = contents(name, path)
            further = (own.with_stem(f"{own.stem} {n}") for n in itertools.count(2))
            for target in itertools.chain([own], further):
                if self._holds(self._folder / target, data):
                    return target.as_posix()
        return None

    def _holds(self, path: Path, data: bytes) -> bool:
        """Whether that file has this picture, or is free and so will have it."""
        if not os.path.lexists(path):
            return self.copies.setdefault(path, data) == data
        return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data
