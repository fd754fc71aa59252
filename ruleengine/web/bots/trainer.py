"""The trainings that a server's tables need. Tables of the same rules share one."""

from __future__ import annotations

import asyncio
import hashlib
import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import TypeAlias
from weakref import WeakKeyDictionary

from ruleengine.bots.lessons import Lesson, Need, need_of
from ruleengine.bots.trained import untrained_notice
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.i18n import Message
from ruleengine.web.refusals import report

_Subject: TypeAlias = tuple[bytes, Need]


class Trainer:
    """Use it on the event loop. `on_change` is called there when a table's notice may differ."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._lessons: dict[_Subject, Lesson] = {}
        self._needs: dict[int, dict[str, _Subject]] = {}
        """By table and bot."""
        self._subjects: WeakKeyDictionary[Game, dict[str, _Subject | None]] = WeakKeyDictionary()
        self._stopping: set[asyncio.Future[None]] = set()
        self._reported: set[Message] = set()
        self._is_closed = False

    def seat(self, table: int, game: Game, bots: Iterable[str | None]) -> None:
        """Notes who sits at a table now. Starts what they need, and stops what nobody does."""
        needs = {bot: need for bot in bots if bot and (need := self._subject(game, bot))}
        if self._is_closed or needs == self._needs.get(table, {}):
            return
        self._needs[table], loop = needs, asyncio.get_running_loop()

        def changed() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(self._changed)

        self._keep_only({need for each in self._needs.values() for need in each.values()})
        for subject in set(needs.values()) - self._lessons.keys():
            self._lessons[subject] = Lesson(game.program, subject[1], changed)

    def lesson(self, table: int, bot: str) -> Lesson | None:
        subject = self._needs.get(table, {}).get(bot)
        return subject and self._lessons.get(subject)

    def is_learning(self, table: int) -> bool:
        return any(lesson.is_learning for lesson in self._lessons_at(table))

    def failure(self, table: int) -> Message | None:
        return next(filter(None, (lesson.failure for lesson in self._lessons_at(table))), None)

    async def close(self) -> None:
        self._is_closed = True
        self._needs.clear()
        self._keep_only(set())
        await asyncio.gather(*self._stopping)

    def _lessons_at(self, table: int) -> list[Lesson]:
        return [self._lessons[subject] for subject in self._needs.get(table, {}).values()]

    def _subject(self, game: Game, bot: str) -> _Subject | None:
        """A save that changes only comments or layout builds a new game with the same subject."""
        known = self._subjects.setdefault(game, {})
        if bot not in known:
            known[bot] = None
            with suppress(UsageError):  # The bot's worker reports a wrong name, on its turn.
                if need := need_of(bot, game.program):
                    rules = json.dumps(
                        [game.rules, game.players, game.options, game.program.format]
                    )
                    known[bot] = hashlib.sha256(rules.encode()).digest(), need
        return known[bot]

    def _keep_only(self, needed: set[_Subject]) -> None:
        for subject in self._lessons.keys() - needed:
            stopping = asyncio.create_task(asyncio.to_thread(self._lessons.pop(subject).stop))
            self._stopping.add(stopping)
            stopping.add_done_callback(self._stopping.discard)

    def _changed(self) -> None:
        for lesson in self._lessons.values():
            if lesson.failure and lesson.failure not in self._reported:
                self._reported.add(lesson.failure)
                report(untrained_notice(lesson.failure))
        self._on_change()
