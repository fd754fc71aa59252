"""Reads the games in a tables file without touching it, even while a server has it open."""

from __future__ import annotations

import asyncio
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ruleengine.database import copy_database
from ruleengine.diagnostics import UsageError
from ruleengine.i18n import msg, reason_of
from ruleengine.records import HUMAN, Record
from ruleengine.records.playtests import playtest_of, with_playtest
from ruleengine.web.tables.notebook import Notebook
from ruleengine.web.tables.store import Store


def saved_games(file: Path) -> list[tuple[int, Record]]:
    """Each table's number with its game, and with each that it has kept. Raises `UsageError`.

    They hold nothing that is still private. They are unchecked, and `result` may omit the latest
    moves.
    """
    try:
        with TemporaryDirectory() as folder:  # A server holds a lock on the file itself.
            copy_database(file, copy := Path(folder, file.name))
            with closing(Store(copy, rescues=False)) as saved:
                return asyncio.run(_games(saved))
    except OSError as fault:
        reason = reason_of(fault)
    except (UsageError, sqlite3.Error, ValueError, KeyError, TypeError):
        reason = msg("it is damaged, or it needs a newer ruleengine")
    raise UsageError(msg("cannot read `{path}`: {reason}", path=str(file), reason=reason))


async def _games(saved: Store) -> list[tuple[int, Record]]:
    found = []
    for number, settings in saved.settings.items():
        notebook, bots = Notebook(number, saved.notes), [bot or HUMAN for bot in settings["bots"]]
        whole = await saved.record(number) | {"bots": bots}
        record = notebook.published(whole)
        if settings["over"]:  # Its times are no secret, though its `result` may not say so.
            timed = replace(playtest_of(record), seconds=playtest_of(whole).seconds)
            record = with_playtest(record, timed)
        kept = map(notebook.published, (await saved.all_kept(number)).values())
        found += [(number, each) for each in (record, *kept)]
    return found
