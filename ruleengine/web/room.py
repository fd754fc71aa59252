"""All the tables of one server, and the links that lead to them."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ruleengine.diagnostics import DefinitionError, Place, UsageError, error
from ruleengine.engine import State
from ruleengine.records import HUMAN, parse_record
from ruleengine.web import store
from ruleengine.web.faults import Refusal, report
from ruleengine.web.replaying import replayed
from ruleengine.web.rulebook import Options, Rulebook
from ruleengine.web.settings import Role, Settings, checked_name, link, new_token
from ruleengine.web.table import Services, Table
from ruleengine.web.thinkers import Thinkers


class Room:
    def __init__(
        self, rulebook: Rulebook, saved: store.Store, thinkers: Thinkers, pace: float
    ) -> None:
        self.rulebook, self.store, self.thinkers = rulebook, saved, thinkers
        self.origin: str | None = None
        """Where other devices find this server."""
        self.settings: dict[int, Settings] = {}
        self._services = Services(saved, rulebook, thinkers, pace, self._note)
        self._doors: dict[str, tuple[int, Role, int | None]] = {}
        self._tables: dict[int, Table] = {}
        """A saved table is replayed only when someone comes to it."""
        self._loading: dict[int, asyncio.Lock] = {}
        self._last_number = max(saved.settings, default=0)
        try:
            for number, written in saved.settings.items():
                self._note(number, Settings(**written))
        except TypeError:
            raise UsageError(
                f"`{saved.path}` is damaged; name another folder with --tables"
            ) from None

    def _note(self, number: int, settings: Settings) -> None:
        before, self.settings[number] = self.settings.get(number), settings
        self._doors |= {token: (number, *door) for token, door in settings.doors().items()}
        if before is None or _listed(number, before) != _listed(number, settings):
            for table in self._tables.values():
                if table.number != number:
                    table.changed()

    def listing(self) -> list[dict[str, Any]]:
        return [entry for pair in self.settings.items() if (entry := _listed(*pair))]

    def door(self, token: str) -> tuple[int, Role, int | None] | None:
        """The table, the role and the seat."""
        door = self._doors.get(token)
        return door if door and not self.settings[door[0]].closed else None

    async def table(self, number: int) -> Table:
        async with self._loading.setdefault(number, asyncio.Lock()):
            if number not in self._tables:
                table = Table(
                    number, self.settings[number], await self._saved(number), self._services
                )
                self._tables[number] = table
                await table.reload()
        return self._tables[number]

    async def _saved(self, number: int) -> list[State]:
        try:
            record = await self.store.record(number)
            replay = await replayed(record, (await self.rulebook.game_of(record))[0])
            if len(replay.states) > len(record["answers"]):
                return replay.states
            reason: object = replay.parted
        except (DefinitionError, sqlite3.Error, ValueError, KeyError, TypeError) as fault:
            reason = fault
        report(
            f"Table {number} in `{self.store.path}` cannot be replayed, and is left alone: {reason}"
        )
        raise Refusal("invalid", "This table's saved game is damaged.")

    async def new_table(
        self, names: Sequence[str], bots: Sequence[str | None], options: Options, seed: int | None
    ) -> Table:
        """Raises `DefinitionError` too."""
        names, options = list(map(checked_name, names)), self.rulebook.changed(options)
        game = await self.rulebook.game(len(bots), options)
        for bot in bots:
            self.thinkers.check(bot, game)
        settings = Settings(game.title, names, list(bots), options, [new_token() for _ in bots])
        return await self._add(settings, [game.start(seed)])

    async def open_record(self, content: bytes) -> Table:
        """A seat whose bot is unknown, or would run Python, goes to a person."""
        place = Place("record")
        record = await self.rulebook.aside(parse_record, content, place)
        game, follows = await self.rulebook.game_of(record)
        replay = await replayed(record, game)
        if not replay.states and replay.fault:
            raise replay.fault
        if replay.parted and not replay.fault:
            raise error(place, f"this record does not follow its own rules: {replay.parted}")
        bots: list[str | None] = []
        for bot in record.get("bots") or [HUMAN] * game.players:
            bots.append(bot if bot != HUMAN and self.thinkers.is_built_in(bot, game) else None)
        options, tokens = self.rulebook.changed(game.options), [new_token() for _ in bots]
        settings = Settings(game.title, [""] * game.players, bots, options, tokens)
        table = await self._add(replace(settings, follows=follows, begun_at=0), replay.states)
        if replay.fault:
            table.fail(None, replay.fault)
        return table

    async def _add(self, settings: Settings, states: list[State]) -> Table:
        self._last_number = number = self._last_number + 1
        settings = replace(settings, over=states[-1].is_over)
        table = Table(number, settings, states, self._services)
        await self.store.write(
            store.put_settings(number, asdict(settings)), *store.put_record(number, table.record())
        )
        self._tables[number] = table
        self._note(number, settings)
        await table.reload()  # The file may have been saved meanwhile.
        return table

    async def close_table(self, number: int) -> Path:
        """Its links stop working, and its record is left in the folder."""
        if number not in self.settings or self.settings[number].closed:
            raise Refusal("invalid", "There is no such table.")
        table = await self.table(number)
        path = self.store.path.with_name(f"{self.store.path.stem}-table-{number}.json")
        await table.close(path)
        return path

    async def follow_file(self) -> None:
        """Reloads every table on each save, for ever."""
        while True:
            is_sound = await self.rulebook.next_save()
            report(*[f"Reloaded {self.rulebook.path}."] if is_sound else self.rulebook.faults)
            for table in tuple(self._tables.values()):
                try:
                    if is_sound and not table.settings.closed:
                        await table.reload()
                except Refusal as refusal:
                    report(f"Table {table.number} keeps its rules. {refusal.message}")
                    table.cannot_save = True
                table.changed()

    async def close(self) -> None:
        await asyncio.gather(*(table.stop() for table in self._tables.values()))
        await self.thinkers.close()


def _listed(number: int, settings: Settings) -> dict[str, Any] | None:
    entry = {
        "id": number,
        "link": link(settings.host_token),
        "title": settings.title,
        "names": settings.shown_names,
        "over": settings.over,
    }
    return None if settings.closed else entry
