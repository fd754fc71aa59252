"""What each output of `export` is to hold: everything, or what `--since` leaves."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ruleengine.export.changes import changes, check_comparable, manifest_of
from ruleengine.export.manifest import read_manifest
from ruleengine.export.model import Inventory
from ruleengine.i18n import Message, msg
from ruleengine.rulebook import Book


class Selection:
    """Raises `UsageError` if the earlier export cannot be read, or does not match."""

    def __init__(
        self, arguments: Namespace, box: Inventory, book: Book | None, parts: Sequence[str]
    ) -> None:
        now = manifest_of(box, arguments.card_size, arguments.save_ink, book, parts)
        self._since: Path | None = arguments.since
        self.whole = self.changed = replace(box, manifest=now.text())
        self.parts = parts
        """Those of the PDF."""
        self.is_unchanged = False
        self.lines: list[Message] = []
        self.data: dict[str, Any] = {}
        """For `--json`."""
        if self._since is None:
            return
        earlier = read_manifest(self._since, box.name)
        check_comparable(earlier, now, self._since)
        found = changes(box, now, earlier, parts, has_backs=not arguments.no_backs)
        self.is_unchanged, name = found.is_empty, self._since.resolve().name
        self.lines = [
            msg("Nothing has changed since {earlier}.", earlier=name)
            if found.is_empty
            else msg("This has only what is new or changed since {earlier}.", earlier=name),
            *found.told,
        ]
        asked = arguments.only or ()
        if "rules" in found.texts and "rules" not in asked:
            self.lines.append(
                msg("The rulebook has changed too. To print it, export with --only rules.")
            )
        left_out = {"rules", "aids"} - (found.texts & {"aids"}) - set(asked)
        self.parts = ["contents", *(part for part in parts if part not in left_out)]
        notes = tuple(line.text(box.lang) for line in self.lines)
        self.changed = replace(found.box, notes=notes, manifest=found.manifest.text())
        taken = [
            {"group": e.group, "name": e.name, "version": e.version, "copies": e.copies}
            for e in found.to_take_out
        ]
        since = {"export": str(self._since), "take_out": taken, "texts": sorted(found.texts)}
        self.data = {"since": since}

    def is_earlier(self, path: Path) -> bool:
        return self._since is not None and path.exists() and path.samefile(self._since)
