"""The files that a study writes: checked before its games, and written after them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from ruleengine import destinations
from ruleengine.cli.common import note
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import Message, joined, msg, msg_in

_OUR_PAGE = re.compile(
    rb"\s*<!DOCTYPE html>\s*<html lang=[^>]*>\s*<head>\s*(<meta [^>]*>\s*)*"
    rb"<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src"
)
_OUR_CSV = re.compile(
    rb"\xef\xbb\xbfseries,game,players,number,seed,bots,status,ending,.*,(fault|seed_text)\r?\n"
)
"""A column that someone added at the end makes the file theirs."""
_GAME_FILE = re.compile(r"^\W?(format|extends)\s*:", re.MULTILINE)
_BYTES_LOOKED_AT = 2**20


def check(page: Path | None, csv: Path | None, keep: Path | None, inputs: Iterable[Path]) -> None:
    """Raises `UsageError` unless each of the files may be written, and can be."""
    destinations.check_suffix(page, msg("the page"), ".html", ".htm")
    destinations.check_suffix(csv, "--csv", ".csv")
    destinations.check_names([page, csv], inputs)
    destinations.check_names([page, csv, keep])  # The store refuses a file that is not a run.
    for path in filter(None, (page, csv, keep)):
        destinations.check_file(path)
    if csv and _is_foreign(csv, _OUR_CSV) and (game := _game_that_names(csv)):
        raise UsageError(
            msg("`{path}` is a card list of `{game}`: choose another name", path=csv, game=game)
        )


def _start_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_BYTES_LOOKED_AT)


def _is_foreign(path: Path, ours: re.Pattern[bytes]) -> bool:
    return destinations.holds_something(path) and not ours.match(_start_of(path))


def _game_that_names(csv: Path) -> Path | None:
    """A game in the file's folder, or in the one above, that would break without the file."""
    folder, name = csv.resolve().parent, csv.resolve().name
    for around, path in ((folder, name), (folder.parent, f"{folder.name}/{name}")):
        named = re.compile(rf"^[^#\n]*(?<![\w/.-])(\./)?{re.escape(path)}\b", re.I | re.MULTILINE)
        for game in filter(Path.is_file, sorted([*around.glob("*.yaml"), *around.glob("*.yml")])):
            with suppress(OSError):
                text = _start_of(game).decode("utf-8", "replace")
                if _GAME_FILE.search(text) and named.search(text):
                    return game
    return None


class NotWritten(UsageError):
    """The study is done, but a file could not be written."""


class Outputs:
    """Writes a study's files. One that fails stops neither the others nor the summary."""

    def __init__(self, is_complete: bool) -> None:
        self._is_complete = is_complete
        """Part of a run does not replace a whole one."""
        self._told: list[Message] = []
        self._failures: list[Message] = []

    def page(self, path: Path, text: str) -> None:
        self._write(path, lambda file: file.write(text), _OUR_PAGE)

    def csv(self, path: Path, write: Callable[[TextIO], object]) -> None:
        self._write(path, write, _OUR_CSV, "utf-8-sig")  # Excel needs the mark to read UTF-8.

    def variant(self, path: Path, text: str) -> bool:
        """Returns whether it was written. A file that took the name during the run is kept."""
        return self._write(path, lambda file: file.write(text), None)

    def _write(
        self,
        path: Path,
        write: Callable[[TextIO], object],
        ours: re.Pattern[bytes] | None,
        encoding: str = "utf-8",
    ) -> bool:
        try:
            with destinations.writing(path):
                keep_old = not self._is_complete or not ours or _is_foreign(path, ours)
                kept = destinations.write_text(path, write, keep_old=keep_old, encoding=encoding)
        except UsageError as failure:
            self._failures.append(failure.args[0])
            return False
        if kept:
            self._told.append(destinations.kept_notice(path, kept))
        self._told.append(msg("Wrote {path}.", path=path))
        return True

    def tell(self) -> None:
        """Names the files that were written. Raises `NotWritten` if one was not."""
        for line in self._told:
            note(line)
        if self._failures:
            raise NotWritten(joined(self._failures, msg_in("clauses", "; ")))
