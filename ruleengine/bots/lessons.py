"""Trains opponents in the background, and says who answers for them in the meantime."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from ruleengine.background import Background
from ruleengine.bots import make_bot
from ruleengine.bots.levels import level_of
from ruleengine.bots.training import (
    DEFAULT_SECONDS,
    DEFAULT_SEED,
    Training,
    is_ready,
    is_trained,
    policy_for,
    training_of,
    usual_training,
    with_trained_part,
)
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.i18n import Message, msg, reason_of
from ruleengine.native.compilers import Unavailable, compilers
from ruleengine.program.ir.model import Program

if TYPE_CHECKING:  # The C back end is slow to import, and the first question must not wait for it.
    from ruleengine.native.learning.policy import Policy

_FIRST_SECONDS = 2
_turns = threading.Semaphore(2)
"""Further lessons wait, so that many tables of different rules cannot swamp the machine."""


class Learnt(NamedTuple):
    training: Training
    policy: Policy


_News: TypeAlias = Learnt | Message | float
"""A policy, the reason why there will be none, or the share of the whole training that is done."""


class Need(NamedTuple):
    """The training that a bot's name asks for."""

    exact: Training | None
    """`None` is the usual one, which takes a moment to look up."""


def need_of(name: str, program: Program) -> Need | None:
    """`None` for a bot that does not learn. Raises `UsageError`."""
    for part in name.split("+"):
        if is_trained(part, program):
            return Need(training_of(part, program) if "@" in part else None)
    return None


def check_bot(name: str, game: Game) -> None:
    """Raises `UsageError` as `make_bot` does, but does none of a learning bot's slow work."""
    need_of(name, game.program)
    any_training = None if level_of(name, game.program) else Training(DEFAULT_SECONDS, DEFAULT_SEED)
    try:
        make_bot(_renamed(name, game.program, any_training), game)
    except UsageError:
        make_bot(name, game)  # The error must quote the name as it was typed.
        raise


def _renamed(name: str, program: Program, training: Training | None) -> str:
    """The bot with that training. With none it is a plain search, and a weak one for `easy`."""

    def renamed(part: str) -> str:
        if training:
            return f"{part.partition('@')[0]}@{training}"
        return "mcts:8" if level_of(part, program) == "easy" else "mcts"

    return with_trained_part(name, program, renamed)


class Lesson:
    """One training of one program. A short one comes first, to have a good opponent soon.

    Nothing here waits: a thread follows the process that trains, and calls `on_change` when
    `is_learning` or `failure` has changed.
    """

    def __init__(
        self, program: Program, need: Need, on_change: Callable[[], object] = lambda: None
    ) -> None:
        self.program, self._need, self._on_change = program, need, on_change
        self.learnt: Learnt | None = None
        """The best so far. Its C is compiled."""
        self.is_learning = False
        self.failure: Message | None = None
        self.share = 0.0
        self.begun: Future[None] = Future()
        """Done once the cache has been looked in, which takes a moment."""
        self.ended: Future[None] = Future()
        self._lock, self._is_stopped = threading.Lock(), False
        self._process: Background[_News] | None = None
        threading.Thread(target=self._run, daemon=True).start()

    def bot_now(self, name: str) -> tuple[str, Learnt | None]:
        """The bot that can answer for `name` at once, and the policy that it needs."""
        learnt = self.learnt
        return _renamed(name, self.program, learnt and learnt.training), learnt

    def stop(self) -> None:
        """Returns once the process has ended. Only finished trainings are kept."""
        with self._lock:
            self._is_stopped = True
        if self._process:
            self._process.stop()

    def _run(self) -> None:
        try:
            training = self._need.exact or usual_training(self.program)
            if not self._recall(training):
                self.is_learning = True
                self.begun.set_result(None)
                self._on_change()
                with _turns:
                    self._follow(training)
        except Unavailable as unavailable:
            self.failure = unavailable.reason
        except OSError as fault:
            self.failure = msg("the training could not start ({reason})", reason=reason_of(fault))
        finally:
            self.is_learning = False
            for step in (self.begun, self.ended):
                if not step.done():
                    step.set_result(None)
            if not self._is_stopped:
                self._on_change()

    def _recall(self, training: Training) -> bool:
        """Takes what the cache holds, and says whether that is all. Raises `Unavailable`."""
        from ruleengine.native.engines import arena_game
        from ruleengine.native.game import NativeGame

        if not any(compilers()):
            arena_game(self.program)
        for step in reversed(_steps(training)):
            if is_ready(self.program, step) and NativeGame.if_cached(self.program, arena=True):
                self.learnt = Learnt(step, policy_for(self.program, step))
                return step == training
        return False

    def _follow(self, training: Training) -> None:
        with self._lock:
            if self._is_stopped:
                return
            self._process = Background(partial(_study, self.program, training))
        for news in self._process.results():
            if isinstance(news, Learnt):
                self.learnt = news
            elif isinstance(news, Message):
                self.failure = news
            else:
                self.share = news
        if not (self.failure or self._is_stopped or self.share == 1):
            self.failure = msg("the process that trains them stopped")


def _steps(training: Training) -> list[Training]:
    is_long = training.seconds > 2 * _FIRST_SECONDS
    return [training._replace(seconds=_FIRST_SECONDS), training] if is_long else [training]


def _study(program: Program, training: Training, tell: Callable[[_News], None]) -> None:
    from ruleengine.native.engines import arena_game
    from ruleengine.native.learning.policy import BoundPolicy

    try:
        BoundPolicy(arena_game(program))  # It compiles all that the table will need.
        *first, _ = [training] if is_ready(program, training) else _steps(training)
        for step in first:
            tell(Learnt(step, policy_for(program, step)))
        tell(Learnt(training, policy_for(program, training, lambda share: tell(0.99 * share))))
        tell(1.0)
    except Unavailable as unavailable:
        tell(unavailable.reason)
