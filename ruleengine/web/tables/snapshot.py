"""Reads the games in a tables file without touching it, even while a server has it open."""

from __future__ import annotations

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.records import HUMAN, Record
from ruleengine.web.tables.store import Store


def saved_games(file: Path) -> list[tuple[int, Record]]:
    """Each table's number with its game, and with each that it has kept. Raises `UsageError`.

    The records are unchecked, and `result` may omit the latest moves.
    """
    try:
        with TemporaryDirectory() as folder:  # A server holds a lock on the file itself.
            for part in (file, file.with_name(f"{file.name}-wal")):
                if part.is_file():
                    shutil.copyfile(part, Path(folder, part.name))
            with closing(Store(Path(folder, file.name))) as saved:
                return asyncio.run(_games(saved))
    except OSError as fault:
        reason = reason_of(fault)
    except (UsageError, sqlite3.Error, ValueError, KeyError, TypeError):
        reason = msg("it is damaged, or it needs a newer ruleengine")
    raise UsageError(msg("cannot read `{path}`: {reason}", path=str(file), reason=reason))


async def _games(saved: Store) -> list[tuple[int, Record]]:
    found = []
    for number, settings in saved.settings.items():
        bots = [bot or HUMAN for bot in settings["bots"]]
        found.append((number, await saved.record(number) | {"bots": bots}))
        found += [(number, record) for record in (await saved.all_kept(number)).values()]
    return found
