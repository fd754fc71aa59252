"""One game's pictures, for the page and for the exports."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ruleengine.art.decoding import MOST_BYTES, Picture, decoded, encoded, unusable, verify
from ruleengine.art.finding import SUFFIXES, Finder
from ruleengine.definition import read_bytes
from ruleengine.diagnostics import DefinitionError, Diagnostic
from ruleengine.program.ir.art import PictureName
from ruleengine.program.ir.model import Program

_FOR_PRINT = 1400, 5000
"""The most pixels each way, for a piece (300 an inch on a tarot card) and for a board."""


def contents(name: PictureName, path: Path) -> bytes:
    """The file's bytes, which are not yet known to be a picture. Raises `DefinitionError`."""
    if path.suffix.lower() not in SUFFIXES:
        raise unusable(name)
    return read_bytes(path, SUFFIXES, MOST_BYTES, name.place)


def prepared(name: PictureName, path: Path, longest: int, quality: int = 90) -> Picture:
    """Raises `DefinitionError`."""
    data = contents(name, path)
    return encoded(decoded(data, name, longest), data, quality)


class Gallery:
    """Reads each picture when it is first asked for. A key is one that the program's hints give."""

    def __init__(self, program: Program, on_file: Callable[[Path], None] | None = None) -> None:
        self._names = program.hints.pictures
        self._finder = Finder(on_file)
        self._pictures: dict[str, Picture] = {}
        self._faults: dict[str, Diagnostic] = {}

    def path(self, key: str) -> Path | None:
        """The file under the game's folder, if there is one. It may not be a picture."""
        try:
            return None if key in self._faults else self._finder.find(self._names[key])
        except DefinitionError as fault:
            self._note(key, fault)
            return None

    def _note(self, key: str, fault: DefinitionError) -> None:
        self._faults[key] = replace(fault.diagnostics[0], severity="warning")

    def picture(self, key: str | None) -> Picture | None:
        """Fit for print. None if there is no key, or if the file is missing or bad."""
        if key and key not in self._pictures and (path := self.path(key)):
            name = self._names[key]
            try:
                self._pictures[key] = prepared(name, path, _FOR_PRINT[name.is_board])
            except DefinitionError as fault:
                self._note(key, fault)
        return self._pictures.get(key or "")

    def prepare(self, keys: Iterable[str]) -> None:
        """Reads pictures ahead of `picture`. Only two at a time, to bound the memory."""
        paths = {key: path for key in keys if (path := self.path(key))}

        def read(key: str) -> None:
            name = self._names[key]
            with suppress(DefinitionError):  # `picture` meets the fault again, and notes it.
                self._pictures[key] = prepared(name, paths[key], _FOR_PRINT[name.is_board])

        # The threads may restore each other's filters of warnings, so they are saved here too.
        with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(2) as pool:
            list(pool.map(read, paths))

    def faults(self) -> list[Diagnostic]:
        """One warning for each picture that is missing or bad, by file and line."""
        for key, name in self._names.items():
            if key not in self._pictures and (path := self.path(key)):
                try:
                    verify(contents(name, path), name)
                except DefinitionError as fault:
                    self._note(key, fault)
        found = self._faults.values()
        return sorted(found, key=lambda d: (d.place.file, d.place.line, d.place.column))
