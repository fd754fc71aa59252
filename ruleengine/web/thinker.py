"""The process in which bots think. It takes jobs from its parent, and ends when the parent does."""

from __future__ import annotations

import os
import pickle
import struct
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import Any, BinaryIO, NamedTuple

from ruleengine.bots import Seat, make_bot
from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.engine import Game, State
from ruleengine.records import Record, replay

HEADER = struct.Struct("!Q")
_REMEMBERED = 64


class Job(NamedTuple):
    game: int
    program: bytes
    course: tuple[int, int]
    record: Record
    seat: int
    bot: str


def framed(message: object) -> bytes:
    body = pickle.dumps(message)
    return HEADER.pack(len(body)) + body


class _Thinker:
    def __init__(self) -> None:
        self._games: dict[int, Game] = {}
        self._states: dict[object, State] = {}

    def choose(self, job: Job) -> str:
        game = self._games.get(job.game) or Game(pickle.loads(job.program))
        _remember(self._games, job.game, game)
        answers, state = job.record["answers"], self._states.pop((job.game, job.course), None)
        if state is None or sum(state.answer_counts) > len(answers):
            state = replay(job.record, game)
        for answer in answers[sum(state.answer_counts) :]:
            state.apply(answer["seat"], answer["answer"])
        _remember(self._states, (job.game, job.course), state)
        return make_bot(job.bot, state.game).choose(Seat(state.clone(), job.seat)).key


def _remember(kept: dict[Any, Any], key: object, value: object) -> None:
    kept[key] = value
    if len(kept) > _REMEMBERED:
        del kept[next(iter(kept))]


def _listen(pipe: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    while len(header := pipe.read(HEADER.size)) == HEADER.size:
        jobs.put(pipe.read(HEADER.unpack(header)[0]))
    os._exit(0)  # Even in the middle of a search.


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A user's bot may print.
    if sys.platform != "win32":
        os.nice(10)
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(os.dup(0), "rb"), jobs), daemon=True).start()
    thinker = _Thinker()
    while True:
        job = pickle.loads(jobs.get())
        reply: str | DefinitionError
        try:
            reply = thinker.choose(job)
        except DefinitionError as fault:
            reply = fault
        except Exception as fault:
            last = traceback.extract_tb(fault.__traceback__)[-1]
            place = Place(last.filename, last.lineno or 1)
            reply = error(place, f"the bot `{job.bot}` failed: {fault!r}")
        replies.write(framed(reply))
        replies.flush()
