"""A table's games: branching, dealing again, its kept games, and closing it."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ruleengine.destinations import kept_notice
from ruleengine.diagnostics import DefinitionError
from ruleengine.engine import RuleFault, State
from ruleengine.engine.timeline import Timeline
from ruleengine.i18n import msg
from ruleengine.program.ir.model import FORMAT
from ruleengine.records import Record
from ruleengine.records.saving import RecordSaver
from ruleengine.web.refusals import Refusal, cannot_write, report
from ruleengine.web.tables import store
from ruleengine.web.tables.kept import with_changes
from ruleengine.web.tables.replaying import replayed
from ruleengine.web.tables.session import TableSession
from ruleengine.web.tables.settings import checked_name


async def branch(table: TableSession, at: int) -> None:
    """Goes back to the position after `at` answers, and keeps the game that is left."""
    async with table.lock:
        table.state_at(at)
        begun_at, settings = table.settings.begun_at, table.settings
        if begun_at is not None and at <= begun_at:
            settings = replace(settings, begun_at=None)
        # A person may sit down in a bot's place before anything worth keeping has happened.
        is_idle = at == 0 and begun_at is None and not all(settings.bots) and not settings.over
        why = None if is_idle or at == len(table.states) - 1 else "branch"
        await table.put_game(table.states.first(at + 1), settings.settled(), why, keep=bool(why))


async def ask_for_rematch(table: TableSession, seats: list[int]) -> None:
    """Deals again once every person has asked."""
    async with table.lock:
        if not table.state.is_over:
            raise Refusal("invalid", msg("A rematch waits for the game's end."))
        people = {seat for seat, bot in enumerate(table.settings.bots) if not bot}
        asking = people.intersection(seats)
        if asking and people <= table.rematch | asking:
            await _deal_again(table)
        else:
            table.rematch |= asking
            table.changed()


async def deal_again(table: TableSession) -> None:
    async with table.lock:
        await _deal_again(table)


async def _deal_again(table: TableSession) -> None:
    game = await table.services.game_file.in_thread(table.state.game.in_format, FORMAT)
    try:
        by_file = await _dealt_by_file(table)
        states = Timeline([by_file or game.start()])
    except RuleFault as fault:
        table.fail(None, fault)
        raise Refusal("rule_fault", msg("A rule failed while setting up.")) from None
    follows = table.settings.follows or bool(by_file)
    settings = replace(table.settings.settled(), begun_at=None, follows=follows)
    await table.put_game(states, settings, "again", is_mended=bool(by_file))


async def _dealt_by_file(table: TableSession) -> State | None:
    """Rules that could not set up the last deal may manage a new one. Waiting rules get it too."""
    if table.offer or (table.setup_fault and table.settings.follows):
        with suppress(DefinitionError):
            players, options = table.state.game.players, table.settings.options
            return (await table.services.game_file.game_for(players, options, FORMAT)).start()
    return None


async def restore(table: TableSession, kept: int) -> None:
    """Takes up a kept game, by the rules that it was played by. The two games change places."""
    async with table.lock:
        record = await table.kept(kept)
        game, follows = await table.services.game_file.game_of(record)
        replay = await replayed(record, game)
        if replay.parted:
            raise Refusal("invalid", msg("That game no longer follows its own rules."))
        settings = replace(table.settings.settled(), follows=follows, begun_at=0)
        keep = bool(settings.game_name) or not _leads_to(table.record(), record)
        await table.put_game(
            replay.states,
            settings,
            "restore",
            keep=keep,
            is_mended=True,
            taking=kept,
            origin=record,
        )


def _leads_to(start: Record, game: Record) -> bool:
    """Whether stepping back through the game comes to `start`, which then need not be kept."""
    return (
        all(start[key] == game[key] for key in ("format", "seed", "options", "rules"))
        and start.get("earlier_rules") == game.get("earlier_rules")
        and start["answers"] == game["answers"][: len(start["answers"])]
        and start["chance"].items() <= game["chance"].items()
    )


async def name_kept(table: TableSession, kept: int, name: str) -> None:
    async with table.lock:
        await table.kept(kept)
        await table.save(with_changes(table.settings, kept, name=checked_name(name)))
        table.changed()


async def remove_kept(table: TableSession, kept: int) -> None:
    async with table.lock:
        await table.kept(kept)
        settings = table.settings.settled() if table.settings.resume == kept else table.settings
        settings = with_changes(settings, kept, removed=True)
        others = {game.sitting for number, game in table.kept_games.items() if number != kept}
        sitting = table.kept_games[kept].sitting
        gone = {} if sitting in (table.sitting, *others) else table.notebook.without(sitting)
        await table.save(
            settings, store.drop_kept(table.number, kept), *table.notebook.writes(gone)
        )
        table.notebook.apply(gone)
        del table.kept_games[kept]
        table.changed()


async def close(table: TableSession, path: Path) -> None:
    """Writes the game's record to `path`, and each kept game's beside it."""
    async with table.lock:
        records = {path: table.record()}
        for kept in table.kept_games:
            records[path.with_stem(f"{path.stem}-game-{kept}")] = await table.kept(kept)
        for file, record in records.items():
            try:
                published = table.notebook.published(record)
                if earlier := await asyncio.to_thread(RecordSaver().save, published, file):
                    report(kept_notice(file, earlier))
            except OSError as fault:
                raise cannot_write(file, fault) from None
        await table.save(replace(table.settings, closed=True))
        table.stop_bots()
        table.changed()


async def reopen(table: TableSession) -> None:
    """Closing is how a link is revoked, so the old ones do not come back."""
    async with table.lock:
        if not table.settings.closed:
            raise Refusal("invalid", msg("That table is already open."))
        await table.save(replace(table.settings.with_new_links(), closed=False))
        table.changed()
