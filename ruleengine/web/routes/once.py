"""Keeps a tool from acting twice, for a double click or for two pages of the host's at once."""

from __future__ import annotations

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from ruleengine.i18n import msg
from ruleengine.web.refusals import Refusal
from ruleengine.web.tables.lobby import Lobby
from ruleengine.web.tables.session import TableSession


def stamp(lobby: Lobby, table: TableSession) -> str:
    """Changes when the table's game is replaced or a table is added, and not with a move."""
    return f"{table.settings.edition}.{max(lobby.settings)}"


@asynccontextmanager
async def once(lobby: Lobby, table: TableSession, seen: str | None) -> AsyncIterator[None]:
    """Around work that changes the stamp. `seen` is the one that the asking page had, if any."""
    async with lobby.tools_lock:
        if seen not in (None, stamp(lobby, table)):
            raise Refusal(
                "invalid", msg("The table has just changed. Look at it before you ask again.")
            )
        yield
