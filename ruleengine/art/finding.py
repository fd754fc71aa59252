"""Finds the file that a picture's name means, without ever leaving the game's folder."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from ruleengine.diagnostics import DefinitionError, did_you_mean, error
from ruleengine.i18n import msg, problem
from ruleengine.program.ir.art import PictureName

SUFFIXES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".gif", ".bmp")
_USUAL_FOLDERS = ("art", "images", "pictures", "图片", "圖片")
_ABSOLUTE = re.compile(r"/|~/|[A-Za-z]:")
_ADDRESS = re.compile(r"//|[A-Za-z][A-Za-z0-9+.-]+:")
_MOST_SUGGESTIONS = 20


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class Finder:
    """It takes each part of a name from a listing of its folder.

    So a name means the same on every system, and none can reach a device, such as Windows' `CON`.
    `on_file` hears of each file that was found, and of each place where a missing one would be.
    """

    def __init__(self, on_file: Callable[[Path], None] | None = None) -> None:
        self._on_file = on_file or (lambda path: None)
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._missing = 0

    def find(self, name: PictureName) -> Path:
        """Raises `DefinitionError`."""
        parts, top = _parts(name), Path(os.path.realpath(name.folder))
        endings = [""] if Path(parts[-1]).suffix else ["", *SUFFIXES]
        ways = [
            [*start, *parts[:-1], parts[-1] + ending]
            for start in _starts(name)
            for ending in endings
        ]
        for way in ways:
            if (path := self._follow(top, way, name)) and not path.is_dir():
                self._on_file(path)
                return path
        for way in ways:
            ends = (end for end in range(1, len(way)) if not self._follow(top, way[:end], name))
            self._on_file(top.joinpath(*way[: next(ends, None)]))
        raise self._not_found(name, top, parts)

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            found = self._listings[folder] = {}
            try:
                for entry in sorted(os.listdir(folder)):
                    found.setdefault(_folded(entry), []).append(entry)
            except OSError:
                pass  # It is a file, or it is closed to us. Either way it has no pictures.
        return self._listings[folder]

    def _follow(self, top: Path, parts: list[str], name: PictureName) -> Path | None:
        path = top
        for part in parts:
            alike = self._listing(path).get(_folded(part), [])
            same = [entry for entry in alike if unicodedata.normalize("NFC", entry) == part]
            if not alike:
                return None
            if not same and len(alike) > 1:
                message = problem(
                    "ambiguous-picture",
                    "`{name}` could be `{one}` or `{other}`",
                    name=part,
                    one=alike[0],
                    other=alike[1],
                )
                raise error(name.place, message, msg("type it exactly as the file is called"))
            path /= (same or alike)[0]
            if not Path(os.path.realpath(path)).is_relative_to(top):
                if part not in name.text.replace("\\", "/").split("/") and path.is_dir():
                    return None  # One of the usual folders, which the name did not ask for.
                message = problem(
                    "picture-outside",
                    "`{name}` is a link that leads out of the game's folder",
                    name=path.relative_to(top).as_posix(),
                )
                raise error(name.place, message, msg("put a copy there in place of the link"))
        return path

    def _not_found(self, name: PictureName, top: Path, parts: list[str]) -> DefinitionError:
        self._missing += 1
        folders = (self._follow(top, [*start, *parts[:-1]], name) for start in _starts(name))
        near = [
            "/".join([*parts[:-1], entry])
            for folder in (folders if self._missing <= _MOST_SUGGESTIONS else ())
            if folder
            for entries in self._listing(folder).values()
            for entry in entries
            if entry.lower().endswith(SUFFIXES)
        ]
        hint = did_you_mean("/".join(parts), near) or msg(
            "give its path from the game's folder, which is `{folder}`", folder=name.folder
        )
        message = problem("missing-picture", "there is no picture `{name}`", name=name.text)
        return error(name.place, message, hint)


def _parts(name: PictureName) -> list[str]:
    text = name.text.strip('"').replace("\\", "/")
    parts = [part for part in text.split("/") if part not in ("", ".")]
    hint = msg("put a copy under the game's folder, and write a name such as `art/fox.png`")
    if _ADDRESS.match(text):
        message = problem(
            "network-file",
            "`{name}` is on a network, and a game reads only local files",
            name=name.text,
        )
        raise error(name.place, message, hint)
    if _ABSOLUTE.match(text) or ".." in parts or not parts:
        message = problem(
            "picture-outside", "`{name}` is not a path inside the game's folder", name=name.text
        )
        raise error(name.place, message, hint)
    return parts


def _starts(name: PictureName) -> Iterator[tuple[str, ...]]:
    """The folders that a name may start from, each as the way to it from the game's."""
    yield ()
    if (beside := Path(name.list_folder)).is_relative_to(name.folder):
        yield from filter(None, [beside.relative_to(name.folder).parts])
    yield from ((folder,) for folder in _USUAL_FOLDERS)
