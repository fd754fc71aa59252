"""A box's pictures. A face names each by the digest of its file, so new bytes make a new face."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from ruleengine.art import Gallery, Picture
from ruleengine.program.ir.model import Program

Prepared = dict[tuple[Path, bool], Picture]
"""By the file, and whether it is for a board. The editions of one game share it."""


class Pictures:
    def __init__(self, program: Program, prepared: Prepared) -> None:
        self._hints, self._prepared = program.hints, prepared
        self.gallery = Gallery(program)
        self._keys = {
            (path, name.is_board): key
            for key, name in self._hints.pictures.items()
            if (path := self.gallery.path(key))
        }
        self.gallery.prepare(key for use, key in self._keys.items() if use not in prepared)

    def digest(self, key: str | None) -> str | None:
        """None if there is no key, or if its file is missing or bad."""
        if not key or (path := self.gallery.path(key)) is None:
            return None
        use = path, self._hints.pictures[key].is_board
        if use not in self._prepared and (picture := self.gallery.picture(self._keys[use])):
            self._prepared[use] = picture
        return self._prepared[use].digest if use in self._prepared else None

    def icons(self) -> dict[str, dict[str, Any]]:
        """By its word, each icon that can be drawn."""
        found = (
            {"word": word, "symbol": icon.symbol, "colour": icon.colour}
            | {"picture": self.digest(icon.picture)}
            for word, icon in self._hints.icons.items()
        )
        return {str(icon["word"]): icon for icon in found if icon["symbol"] or icon["picture"]}
