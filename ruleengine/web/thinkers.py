"""Bots think in processes of their own, so that they hold up no table and can be stopped."""

from __future__ import annotations

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from weakref import WeakKeyDictionary

from ruleengine.bots import Seat, is_plugged, make_bot
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game, State
from ruleengine.records import make_record
from ruleengine.web.faults import Refusal
from ruleengine.web.thinker import HEADER, Job, framed

_PATIENCE = 1.0
"""After this many seconds a thinking bot no longer makes others queue: they get a new process."""
# Ctrl-C is the server's to handle, even while this is still importing.
_PROGRAM = (
    "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
    "from ruleengine.web.thinker import main; main()"
)


class Thinkers:
    def __init__(self, trusted: Collection[str]) -> None:
        """Only the `trusted` names, which are the command line's, may run a user's Python."""
        self.trusted = trusted
        self._width = min(os.cpu_count() or 1, 8)
        self._turns = asyncio.Semaphore(self._width)
        self._idle: list[asyncio.subprocess.Process] = []
        self._ending: set[asyncio.Task[object]] = set()
        self._numbers = count()
        self._programs: WeakKeyDictionary[Game, tuple[int, bytes]] = WeakKeyDictionary()

    def check(self, bot: str | None, game: Game) -> None:
        try:
            if bot is not None and bot not in self.trusted:
                self._must_be_safe(bot)
                make_bot(bot, game)
        except UsageError as fault:
            raise Refusal("invalid", str(fault)) from None

    def is_built_in(self, bot: str, game: Game) -> bool:
        with suppress(UsageError):
            return not is_plugged(bot) and make_bot(bot, game) is not None
        return False

    def _must_be_safe(self, bot: str) -> None:
        if is_plugged(bot) and bot not in self.trusted:
            raise UsageError(f"`{bot}` would run Python, so only --bots can name it")

    async def choose(self, course: tuple[int, int], state: State, seat: int, bot: str) -> str:
        """An answer's key. One `course` only ever gains answers. Raises `DefinitionError`."""
        self._must_be_safe(bot)
        if bot == "random":
            return make_bot(bot, state.game).choose(Seat(state, seat)).key
        if state.game not in self._programs:
            self._programs[state.game] = next(self._numbers), pickle.dumps(state.game.program)
        number, program = self._programs[state.game]
        job = Job(number, program, course, {**make_record(state), "rules": None}, seat, bot)
        async with self._turns:
            thinking = asyncio.create_task(self._think(job))
            try:
                await asyncio.wait([thinking], timeout=_PATIENCE)
            except asyncio.CancelledError:
                thinking.cancel()
                raise
        return await thinking

    async def _think(self, job: Job) -> str:
        process = None
        try:
            while self._idle and (process is None or process.returncode is not None):
                process = self._idle.pop()
            if process is None or process.returncode is not None:
                process = await self._start()
            assert process.stdin is not None and process.stdout is not None
            process.stdin.write(framed(job))
            (size,) = HEADER.unpack(await process.stdout.readexactly(HEADER.size))
            reply: str | Exception = pickle.loads(await process.stdout.readexactly(size))
            if len(self._idle) <= self._width:
                self._idle.append(process)
                process = None
        except (OSError, asyncio.IncompleteReadError):
            raise UsageError(f"the process of the bot `{job.bot}` stopped") from None
        finally:
            if process is not None:
                self._end(process)
        if isinstance(reply, Exception):
            raise reply
        return reply

    async def _start(self) -> asyncio.subprocess.Process:
        environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
        return await asyncio.create_subprocess_exec(
            sys.executable, "-P", "-c", _PROGRAM, stdin=PIPE, stdout=PIPE, env=environment
        )

    def _end(self, process: asyncio.subprocess.Process) -> None:
        with suppress(ProcessLookupError):
            process.kill()
        self._ending.add(ending := asyncio.create_task(process.communicate()))
        ending.add_done_callback(self._ending.discard)

    async def close(self) -> None:
        while self._idle:
            self._end(self._idle.pop())
        await asyncio.gather(*self._ending)
