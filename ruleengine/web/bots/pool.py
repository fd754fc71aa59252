"""Bots think in worker processes, so that they hold up no table and can be stopped."""

from __future__ import annotations

import asyncio
from collections.abc import Collection
from concurrent.futures import Future
from contextlib import suppress
from functools import cached_property
from weakref import WeakKeyDictionary

from ruleengine.bots import Seat, is_plugged, make_bot
from ruleengine.bots.lessons import Learnt, check_bot
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game, State
from ruleengine.i18n import msg
from ruleengine.records import make_record
from ruleengine.web.bots import worker
from ruleengine.web.refusals import refusal_of
from ruleengine.workers import PerWorker, ProcessPool, WorkerKilled, usable_cores

_PATIENCE = 1.0
"""After this many seconds a thinking bot no longer makes others queue: they get a new process."""
_MOST_AT_ONCE = 8


class BotPool:
    """Lends each thinking bot a pool of one process, so that stopping it disturbs no other."""

    def __init__(self, trusted: Collection[str]) -> None:
        """Only the `trusted` names, which are the command line's, may run a user's Python."""
        self.trusted = trusted
        self._idle: list[ProcessPool] = []
        self._games: WeakKeyDictionary[Game, PerWorker[Game]] = WeakKeyDictionary()

    @cached_property
    def _size(self) -> int:
        return min(usable_cores(), _MOST_AT_ONCE)

    @cached_property
    def _slots(self) -> asyncio.Semaphore:
        return asyncio.Semaphore(self._size)

    def check(self, bot: str | None, game: Game) -> None:
        """Raises `Refusal` unless a page may seat this bot. `None` is a person."""
        try:
            if bot is not None and bot not in self.trusted:
                self._must_be_safe(bot)
                check_bot(bot, game)
        except UsageError as fault:
            raise refusal_of(fault) from None

    def is_built_in(self, bot: str, game: Game) -> bool:
        """Whether the game has a bot of that name which runs none of a user's Python."""
        with suppress(UsageError):
            if not is_plugged(bot):
                check_bot(bot, game)
                return True
        return False

    def _must_be_safe(self, bot: str) -> None:
        if is_plugged(bot) and bot not in self.trusted:
            raise UsageError(msg("`{bot}` would run Python, so only --bots can name it", bot=bot))

    async def choose(
        self, playthrough: tuple[int, int], state: State, seat: int, bot: str, learnt: Learnt | None
    ) -> str:
        """The key of the bot's answer. Raises `DefinitionError`. Cancelling it kills the worker."""
        self._must_be_safe(bot)
        if bot == "random":
            return make_bot(bot, state.game).choose(Seat(state, seat)).key
        if state.game not in self._games:
            self._games[state.game] = PerWorker(Game, state.game.program)
        record = {**make_record(state), "rules": None}
        turn = worker.Turn(self._games[state.game], playthrough, record, seat, bot, learnt)
        async with self._slots:
            thinking = asyncio.create_task(self._think(turn))
            try:
                await asyncio.wait([thinking], timeout=_PATIENCE)
            except asyncio.CancelledError:
                thinking.cancel()
                raise
        return await thinking

    async def _think(self, turn: worker.Turn) -> str:
        pool, answer = self._submit(turn)
        try:
            return await asyncio.wrap_future(answer)
        except WorkerKilled:
            stopped = msg("the process of the bot `{bot}` stopped", bot=turn.bot)
            raise UsageError(stopped) from None
        finally:
            has_answered = answer.done() and not answer.cancelled() and not answer.exception()
            if has_answered and len(self._idle) <= self._size:
                self._idle.append(pool)
            else:
                pool.shutdown(wait=False, cancel_futures=True)

    def _submit(self, turn: worker.Turn) -> tuple[ProcessPool, Future[str]]:
        """Gives the turn to an idle worker that is still alive, or else to a new one."""
        while self._idle:
            pool = self._idle.pop()
            with suppress(WorkerKilled):
                return pool, pool.submit(worker.choose, turn)
        pool = ProcessPool(1, worker.start)
        return pool, pool.submit(worker.choose, turn)

    def close(self) -> None:
        """Ends the idle workers. Cancel every `choose` first."""
        while self._idle:
            self._idle.pop().shutdown(wait=False)
