"""Saving the record of a game in the terminal."""

from __future__ import annotations

import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

from ruleengine.cli.common import note
from ruleengine.cli.terminal.match import Match
from ruleengine.cli.terminal.screen import Screen
from ruleengine.destinations import kept_notice
from ruleengine.diagnostics import UsageError
from ruleengine.files import is_stream
from ruleengine.i18n import Message, msg, reason_of
from ruleengine.records.saving import RecordSaver
from ruleengine.shell import command_line


class SaveFile:
    """Where a match is saved, if anywhere. A failure is shown on the screen, and play goes on."""

    def __init__(
        self, match: Match, screen: Screen, path: Path | None, resumed: Path | None
    ) -> None:
        self._match, self._screen, self._saver = match, screen, RecordSaver(resumed)
        self.path = path
        self.has_failed = False
        """The file that was asked for could not be kept up to date, and no other was named."""

    def insist(self) -> None:
        """As `autosave`, but a failure raises `UsageError`."""
        try:
            if self.path and self._is_due(self.path):
                self._write(self.path)
        except OSError as fault:
            # Worded here, so that it is in the game's language like the rest of the session.
            raise UsageError(msg("{message}", message=str(_failure(self.path, fault)))) from None

    def autosave(self) -> None:
        if self.path and self._is_due(self.path) and not self._save(self.path):
            self.path, self.has_failed = None, True

    def save(self, path: Path | None = None) -> None:
        """Saves now, to `path`, the present file or a new one. Later saves go there too."""
        if self._save(path or self.path):
            self.has_failed = False
            self._tell()

    def move_to_a_new_file(self) -> None:
        self.path = None
        self._save(None)

    def conclude(self) -> None:
        """Says where the finished game is. If its file failed, it tries a new one."""
        if self.path or (self.has_failed and self._save(None)):
            self._tell()

    def leave(self, reason: Message | None) -> bool:
        """Saves and says how to resume. Returns False if moves could not be saved."""
        if not self.path and not self._match.moves:
            return True
        if not (self._save(self.path) or (self.path and self._save(None))):
            return False
        if reason:
            self._screen.say(reason, "yellow")
        self._tell()
        command = command_line(["ruleengine", "play", "--resume", str(self.path)])
        self._screen.say_unbroken(msg("To play on: {command}", command=command))
        return True

    def _tell(self) -> None:
        self._screen.say_unbroken(msg("Saved in {file}.", file=self.path))

    def _is_due(self, path: Path) -> bool:
        """A pipe cannot be written afresh after each move, so it gets the record at the end."""
        return self._match.state.is_over or not is_stream(path)

    def _save(self, path: Path | None) -> bool:
        try:
            self.path = self._write(path) if path else self._write_afresh()
        except (OSError, ValueError) as fault:
            self._screen.say(_failure(path, fault), "yellow")
            return False
        return True

    def _write(self, path: Path) -> Path:
        if kept := self._saver.save(self._match.record(), path):
            tell = self._screen.say_unbroken if self._match.people else note
            tell(kept_notice(path, kept))
        return path

    def _write_afresh(self) -> Path:
        """A new file, in the current folder if possible, and otherwise in the temporary folder."""
        try:
            return self._write_in(Path())
        except OSError:
            with suppress(OSError):
                return self._write_in(Path(tempfile.gettempdir()))
            raise

    def _write_in(self, folder: Path) -> Path:
        stem = "".join(c if c.isalnum() else "_" for c in self._match.game.name)[:60]
        path = _claim(folder, stem)
        try:
            return self._write(path)
        except OSError:
            path.unlink()
            raise


def _failure(path: Path | None, fault: Exception) -> Message:
    return msg("Cannot save in {file}: {reason}.", file=path or Path.cwd(), reason=reason_of(fault))


def _claim(folder: Path, stem: str) -> Path:
    numbers = count(1)
    while True:
        path = folder / f"{stem}-{next(numbers)}.json"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path
