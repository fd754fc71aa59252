"""Who sits at a table: names, bots, and the seats that are played by their own links."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ruleengine.i18n import msg
from ruleengine.web.refusals import Refusal
from ruleengine.web.tables.session import TableSession
from ruleengine.web.tables.settings import checked_name, require_own_name


async def rename(table: TableSession, seat: int, name: str) -> None:
    async with table.lock:
        names = _with(table.settings.names, seat, checked_name(name))
        require_own_name(names, seat)
        await table.save(replace(table.settings, names=names))
        table.changed()


async def reseat(
    table: TableSession, seat: int, bot: str | None, *, is_away: bool = False, afresh: bool = False
) -> None:
    """With `afresh`, the game starts over if a bot that leaves the seat has answered for it."""
    async with table.lock:
        bots = _with(table.settings.bots, seat, bot)
        table.services.bot_pool.check(bot, table.state.game)
        away = {*table.settings.away, seat} if is_away else {*table.settings.away} - {seat}
        away = {each for each in away if not bots[each]}
        settings = replace(table.settings, bots=bots, away=sorted(away))
        has_left = table.settings.bots[seat] not in (None, bot)
        matters = bot is None or settings.begun_at is None
        if afresh and has_left and matters and table.state.answer_counts[seat]:
            why = None if settings.begun_at is None else "branch"
            settings = replace(settings.settled(), begun_at=None)
            await table.put_game(table.states.first(1), settings, why, keep=bool(why))
            return
        await table.save(settings)
        table.stop_bots(seat)
        table.failures.pop(seat, None)
        table.changed()


async def claim(table: TableSession, seat: int) -> None:
    """A person has come by the seat's own link, so the shared screens give the seat up."""
    async with table.lock:
        if seat in table.settings.people_here:
            await table.save(replace(table.settings, away=sorted([*table.settings.away, seat])))
            table.changed()


async def relink(table: TableSession, seat_tokens: list[str]) -> None:
    async with table.lock:
        await table.save(replace(table.settings, seat_tokens=seat_tokens))


def _with(values: list[Any], seat: int, value: object) -> list[Any]:
    if not 0 <= seat < len(values):
        raise Refusal("invalid", msg("There is no such seat."))
    return [*values[:seat], value, *values[seat + 1 :]]
