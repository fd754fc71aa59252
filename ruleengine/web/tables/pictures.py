"""The pictures of a table's game, as its pages fetch them.

A page fetches all of them, in one order, before it knows which it will need. What is here depends
on the game's files alone, so no address, size or delay can tell anything of a game in progress.
"""

from __future__ import annotations

import asyncio
import hashlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from ruleengine.art import Gallery, Picture, prepared
from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import Game
from ruleengine.file_watcher import Watched
from ruleengine.program.ir.art import PictureName
from ruleengine.program.ir.model import Program

_FOR_A_SCREEN = 560, 2400
"""The most pixels each way, for a piece and for a board."""


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


@lru_cache(maxsize=2000)
def _for_a_screen(address: str, name: PictureName, path: Path) -> Picture | None:
    try:
        return prepared(name, path, _FOR_A_SCREEN[name.is_board], quality=75)
    except DefinitionError:
        return None


class Shelf:
    """One program's pictures as they were last saved. An address changes when its file does."""

    def __init__(self, program: Program) -> None:
        self.watched = Watched()
        hints, gallery = program.hints, Gallery(program, self.watched.remember)
        self.addresses: dict[str, str] = {}
        """By key. Icons, backs and boards come first, since they are on every table."""
        self.files: dict[str, tuple[PictureName, Path]] = {}
        """By address."""
        of_rows = {hint.picture for hint in hints.rows.values()}
        for key in sorted(hints.pictures, key=lambda key: key in of_rows):
            if path := gallery.path(key):
                name = hints.pictures[key]
                self.addresses[key] = _digest((path, name.is_board, self.watched.stamp(path)))
                self.files[self.addresses[key]] = name, path
        self.summary: dict[str, Any] = {
            "version": _digest(self.addresses),
            "icons": {word: asdict(icon) for word, icon in hints.icons.items()},
        }
        """What goes with each message about the table."""


class Pictures:
    def __init__(self) -> None:
        self._shelves: WeakKeyDictionary[object, Shelf] = WeakKeyDictionary()
        self._thread = ThreadPoolExecutor(1)
        """One at a time, so that many pages cannot use up the memory."""

    def shelf(self, game: Game) -> Shelf:
        if game.machine not in self._shelves:
            self._shelves[game.machine] = Shelf(game.program)
        return self._shelves[game.machine]

    def summary(self, game: Game) -> dict[str, Any] | None:
        hints = game.program.hints
        return self.shelf(game).summary if hints.pictures or hints.icons else None

    async def picture(self, game: Game, address: str) -> Picture | None:
        """None for an address that the game does not have, and for a bad file."""
        if (found := self.shelf(game).files.get(address)) is None:
            return None
        return await asyncio.wrap_future(self._thread.submit(_for_a_screen, address, *found))

    async def forget_saved(self) -> bool:
        """Drops each shelf of which a file has been saved, and says whether there was one."""
        shelves = list(self._shelves.items())
        saved = [key for key, shelf in shelves if await asyncio.to_thread(shelf.watched.is_saved)]
        for key in saved:
            del self._shelves[key]
        return bool(saved)
