"""Trains the bots of a simulation before it starts, so that no worker has to."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, TypeAlias

from ruleengine.bots import make_bot
from ruleengine.bots.trained import say_cannot_train
from ruleengine.bots.training import (
    Training,
    exact_name,
    is_ready,
    policy_for,
    training_of,
    with_trained_part,
)
from ruleengine.engine import Game
from ruleengine.native.compilers import Unavailable
from ruleengine.native.engines import arena_game, native_game
from ruleengine.native.learning.policy import Policy

Shown: TypeAlias = Callable[[Training], AbstractContextManager[Callable[[float], None] | None]]
"""Is entered for each training that has to be done, and gives a function for its progress."""


class Trainees(NamedTuple):
    bots: tuple[str, ...]
    """Each by its exact name. If there can be no training, a search stands in."""
    policies: dict[Training, Policy]
    has_compiler: bool = True


def train_bots(
    game: Game, bots: Sequence[str], engine: str, shown: Shown = lambda training: nullcontext()
) -> Trainees:
    """Checks every name first. Raises `UsageError`."""
    program, policies = game.program, {}
    for name in bots:
        make_bot(name, game, "interpreter")
    try:
        for training in filter(None, (training_of(name, program) for name in bots)):
            if engine == "native":
                native_game(program, engine, arena=True)
            arena_game(program)
            with nullcontext() if is_ready(program, training) else shown(training) as progress:
                policies[training] = policy_for(program, training, progress)
    except Unavailable as unavailable:
        say_cannot_train(unavailable.reason)
        return Trainees(
            tuple(with_trained_part(name, program, _as_search) for name in bots), {}, False
        )
    return Trainees(tuple(exact_name(name, program) for name in bots), policies)


def _as_search(part: str) -> str:
    """`trained:200@8s.3` as `mcts:200`."""
    return "mcts" + "".join(part.partition("@")[0].partition(":")[1:])
