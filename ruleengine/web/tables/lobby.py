"""All the tables of one server, and the links that lead to them."""

from __future__ import annotations

import asyncio
import re
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.engine.timeline import Timeline
from ruleengine.file_watcher import PAUSE
from ruleengine.i18n import msg, problem
from ruleengine.records import HUMAN, Record, parse_record
from ruleengine.records.playtests import new_id, playtest_of, with_playtest
from ruleengine.web.bots.pool import BotPool
from ruleengine.web.bots.trainer import Trainer
from ruleengine.web.encoding import well_formed
from ruleengine.web.refusals import Refusal, report
from ruleengine.web.tables import games, seating, store
from ruleengine.web.tables.deals import Deals
from ruleengine.web.tables.game_file import GameFile, Options
from ruleengine.web.tables.kept import KeptGame, unfinished_seeds
from ruleengine.web.tables.notebook import brought_in
from ruleengine.web.tables.pictures import Pictures
from ruleengine.web.tables.reloading import reload
from ruleengine.web.tables.replaying import replayed
from ruleengine.web.tables.session import Services, TableSession
from ruleengine.web.tables.settings import (
    Role,
    TableSettings,
    checked_name,
    link,
    new_token,
    require_own_name,
)

_DAMAGE = (sqlite3.Error, ValueError, KeyError, TypeError)


class Lobby:
    def __init__(
        self, game_file: GameFile, saved: store.Store, bot_pool: BotPool, pace: float
    ) -> None:
        self.game_file, self.store, self.bot_pool = game_file, saved, bot_pool
        self.origin: str | None = None
        """Where other devices find this server."""
        self.settings: dict[int, TableSettings] = {}
        self.trainer = Trainer(self._show_tables)
        self.pictures = Pictures()
        self.deals = Deals(self._show_tables)
        self._services = Services(
            saved, game_file, bot_pool, self.trainer, self.deals, pace, self._note
        )
        self.tools_lock = asyncio.Lock()
        """Held by each of the host's tools that must not act twice."""
        self._access: dict[str, tuple[int, Role, int | None]] = {}
        self._tables: dict[int, TableSession] = {}
        """A saved table is replayed only when someone comes to it."""
        self._loading: dict[int, asyncio.Lock] = {}
        self._last_number = max(saved.settings, default=0)
        for number, written in saved.settings.items():
            self._note(number, TableSettings(**written))

    def _note(self, number: int, settings: TableSettings) -> None:
        before, self.settings[number] = self.settings.get(number), settings
        if settings.closed:
            self._access = {t: access for t, access in self._access.items() if access[0] != number}
        else:
            tokens = settings.access_by_token()
            self._access |= {token: (number, *access) for token, access in tokens.items()}
        if before is None or _listed(number, before) != _listed(number, settings):
            for table in self._tables.values():
                if table.number != number:
                    table.changed()

    def _show_tables(self) -> None:
        for table in self._tables.values():
            table.tell_listeners()

    async def guard_saved_deals(self) -> None:
        """Notes the unfinished games of the saved tables. Call it before any page connects."""
        for number, settings in self.settings.items():
            if not settings.closed:
                with suppress(*_DAMAGE):  # It is reported when someone comes to the table.
                    seeds = unfinished_seeds(await self._kept_games(number))
                    if not settings.over or settings.parted is not None:
                        seeds.add((await self.store.record(number))["seed"])
                    self.deals.note(number, seeds)

    async def _kept_games(self, number: int) -> dict[int, KeptGame]:
        records = await self.store.all_kept(number)
        return {kept: KeptGame.of(record, number) for kept, record in records.items()}

    def listing(self, *, closed: bool = False) -> list[dict[str, Any]]:
        return [_listed(n, table) for n, table in self.settings.items() if table.closed == closed]

    def access(self, token: str) -> tuple[int, Role, int | None] | None:
        """The table, role and seat that a link's token gives, or `None` if it opens no table."""
        return self._access.get(token)

    async def table(self, number: int) -> TableSession:
        async with self._loading.setdefault(number, asyncio.Lock()):
            if number not in self._tables:
                self._tables[number] = table = await self._saved(number)
                await reload(table)
        return self._tables[number]

    async def _saved(self, number: int) -> TableSession:
        try:
            record = await self.store.record(number)
            replay = await replayed(record, (await self.game_file.game_of(record))[0])
            if len(replay.states) > len(record["answers"]):
                settings = self.settings[number]
                table = TableSession(number, settings, replay.states, self._services, record)
                table.kept_games = await self._kept_games(number)
                return table
            reason: object = replay.parted
        except (DefinitionError, *_DAMAGE) as fault:
            reason = fault
        report(
            msg(
                "Table {number} in `{path}` cannot be replayed, and is left alone: {reason}",
                number=number,
                path=self.store.path,
                reason=reason,
            )
        )
        raise Refusal("invalid", msg("This table's saved game is damaged."))

    async def new_table(
        self,
        names: Sequence[str],
        bots: Sequence[str | None],
        options: Options,
        seed: int | None,
        away: Sequence[int] = (),
    ) -> TableSession:
        """Deals a new game by the file's rules. Raises `Refusal` or `DefinitionError`."""
        names, options = list(map(checked_name, names)), self.game_file.changed(options)
        for seat in range(len(names)):
            require_own_name(names, seat)
        game = await self.game_file.game(len(bots), options)
        for bot in bots:
            self.bot_pool.check(bot, game)
        settings = TableSettings(
            game.title,
            names,
            list(bots),
            options,
            [new_token() for _ in bots],
            away=[seat for seat in away if not bots[seat]],
        )
        return await self._add(settings, Timeline([game.start(seed)]))

    async def move_guests(self, old: TableSession, new: TableSession) -> None:
        """The links of seats that are played by link at both tables now lead to the new one."""
        olds, news = list(old.settings.seat_tokens), list(new.settings.seat_tokens)
        for seat in {*old.settings.away} & {*new.settings.away}:
            olds[seat], news[seat] = news[seat], olds[seat]
        await seating.relink(old, olds)
        await seating.relink(new, news)
        old.changed()

    async def open_record(self, content: bytes) -> TableSession:
        """Seats an uploaded record at a new table. Raises `DefinitionError`.

        A seat whose bot is unknown, or would run Python, goes to a person.
        """
        place = Place("record")
        record = await self.game_file.in_thread(lambda: well_formed(parse_record(content, place)))
        game, follows = await self.game_file.game_of(record)
        replay = await replayed(record, game)
        if not replay.states and replay.fault:
            raise replay.fault
        if replay.parted and not replay.fault:
            raise error(
                place,
                problem(
                    "record-parted",
                    "this record does not follow its own rules: {reason}",
                    reason=replay.parted.message,
                ),
            )
        bots: list[str | None] = []
        for bot in record.get("bots") or [HUMAN] * game.players:
            bots.append(bot if bot != HUMAN and self.bot_pool.is_built_in(bot, game) else None)
        options, tokens = self.game_file.changed(game.options), [new_token() for _ in bots]
        settings = TableSettings(game.title, [""] * game.players, bots, options, tokens)
        playtest = playtest_of(record)
        if not re.fullmatch("[0-9a-f]+", playtest.id):  # It goes into the names of files.
            record = with_playtest(record, replace(playtest, id=new_id()))
        settings = replace(settings, names=_usable(playtest.names), follows=follows, begun_at=0)
        table = await self._add(settings, replay.states, record)
        if replay.fault:
            table.fail(None, replay.fault)
        return table

    async def _add(
        self, settings: TableSettings, states: Timeline, origin: Record | None = None
    ) -> TableSession:
        self._last_number = number = self._last_number + 1
        settings = replace(settings, over=states[-1].is_over)
        table = TableSession(number, settings, states, self._services, origin)
        notes = brought_in(origin, table.sitting) if origin else {}
        await self.store.write(
            *store.put_settings(number, asdict(settings)),
            *store.put_record(number, table.record()),
            *table.notebook.writes(notes),
        )
        table.notebook.apply(notes)
        self._tables[number] = table
        self._note(number, settings)
        await reload(table)  # The file may have been saved meanwhile.
        return table

    async def close_table(self, number: int) -> Path:
        """Stops the table's links from working, and gives the file that its record is left in."""
        if number not in self.settings or self.settings[number].closed:
            raise Refusal("invalid", msg("There is no such table."))
        table = await self.table(number)
        path = self.store.path.with_name(f"{self.store.path.stem}-table-{number}.json")
        await games.close(table, path)
        return path

    async def reopen_table(self, number: int) -> TableSession:
        if number not in self.settings:
            raise Refusal("invalid", msg("There is no such table."))
        table = await self.table(number)
        await games.reopen(table)
        await reload(table)
        return table

    async def follow_file(self) -> None:
        """Reloads every table on each save of the game or of a picture, for ever."""
        await asyncio.gather(self._follow_rules(), self._follow_pictures())

    async def _follow_pictures(self) -> None:
        while True:
            await asyncio.sleep(2 * PAUSE)
            if await self.pictures.forget_saved():
                self._show_tables()

    async def _follow_rules(self) -> None:
        while True:
            is_sound = await self.game_file.next_save()
            if is_sound:
                report(msg("Reloaded {path}.", path=self.game_file.path))
            report(*self.game_file.faults)
            for table in tuple(self._tables.values()):
                try:
                    if is_sound and not table.settings.closed:
                        await reload(table)
                except Refusal as refusal:
                    report(
                        msg(
                            "Table {number} keeps its rules. {reason}",
                            number=table.number,
                            reason=refusal.message,
                        )
                    )
                    table.cannot_save = True
                table.changed()

    async def close(self) -> None:
        try:
            await asyncio.gather(*(table.stop() for table in self._tables.values()))
        finally:  # Ctrl-C cancels the first wait.
            self.bot_pool.close()
            for table in self._tables.values():
                await table.save_stopwatch()
            await self.trainer.close()


def _usable(names: Sequence[str]) -> list[str]:
    """A record's names, or none if a table would refuse them."""
    try:
        checked = list(map(checked_name, names))
        for seat in range(len(checked)):
            require_own_name(checked, seat)
    except Refusal:
        return [""] * len(names)
    return checked


def _listed(number: int, settings: TableSettings) -> dict[str, Any]:
    return {
        "id": number,
        "link": None if settings.closed else link(settings.host_token),
        "title": settings.title,
        "names": settings.shown_names,
        "over": settings.over,
        "kept": sum(not entry.get("removed") for entry in settings.kept),
    }
