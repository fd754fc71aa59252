"""What runs in a bot's worker process: it catches up with a game, and chooses an answer."""

from __future__ import annotations

import os
import sys
import traceback
from typing import NamedTuple

from ruleengine.bots import Seat, make_bot
from ruleengine.bots.lessons import Learnt
from ruleengine.bots.training import adopt
from ruleengine.diagnostics import DefinitionError, Place, error
from ruleengine.engine import Game, State
from ruleengine.i18n import problem
from ruleengine.records import Record, replay
from ruleengine.workers import PerWorker

_CACHED_STATES = 64


class Turn(NamedTuple):
    """One question for one bot."""

    game: PerWorker[Game]
    playthrough: tuple[int, int]
    """A table's number and edition. The record of one playthrough only ever gains answers."""
    record: Record
    seat: int
    bot: str
    learnt: Learnt | None
    """The policy that the bot needs, so that no worker ever trains one."""


_states: dict[object, State] = {}
"""Where each playthrough stood at its last turn here, the oldest first."""


def start() -> None:
    """Lowers the process's priority, and keeps what a user's bot prints out of `--json` output."""
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        os.nice(10)


def choose(turn: Turn) -> str:
    """The key of the bot's answer. Whatever a bot raises becomes a located `DefinitionError`."""
    try:
        state = _caught_up(turn)
        if turn.learnt:
            adopt(state.game.program, *turn.learnt)
        return make_bot(turn.bot, state.game).choose(Seat(state.clone(), turn.seat)).key
    except DefinitionError:
        raise
    except BaseException as fault:  # A bot's `sys.exit` must not be raised again in the server.
        last = traceback.extract_tb(fault.__traceback__)[-1]
        raise error(
            Place(last.filename, last.lineno or 1),
            problem(
                "bot-failed", "the bot `{bot}` failed: {error}", bot=turn.bot, error=repr(fault)
            ),
        ) from None


def _caught_up(turn: Turn) -> State:
    """The state at the record's end. Only the answers since this worker's last turn are played."""
    key, answers = (turn.game.key, turn.playthrough), turn.record["answers"]
    state = _states.pop(key, None)
    if state is None or sum(state.answer_counts) > len(answers):
        state = replay(turn.record, turn.game.get())
    for answer in answers[sum(state.answer_counts) :]:
        state.apply(answer["seat"], answer["answer"])
    _states[key] = state
    if len(_states) > _CACHED_STATES:
        del _states[next(iter(_states))]
    return state
