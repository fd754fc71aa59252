"""Trains a policy by self-play, in C."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Callable
from contextlib import suppress
from ctypes import Structure, byref, c_float, c_int64, c_uint64, memset, sizeof
from math import sqrt
from typing import NamedTuple

from ruleengine.i18n import msg
from ruleengine.native.codegen.emit import emit
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.compilers import Unavailable
from ruleengine.native.game import OUT_OF_ROOM, NativeGame, pointer
from ruleengine.native.learning.feature_tables import feature_tables
from ruleengine.native.learning.network import network_source, zeroed
from ruleengine.native.learning.policy import BoundPolicy, Policy
from ruleengine.program.ir.model import Program

_WORK_PER_SECOND = 10**9
_WORK_BETWEEN_REPORTS = 10**8
_SHORT_SECONDS = 3


class Settings(NamedTuple):
    """`Settings` in `learner.h`. A pair goes from its first value to its last during a training."""

    rate: float = 0.008
    """The step size of a feature's row at first, in a short training. All steps shrink to 0."""
    layer_rate: float = 0.001
    head_rate: float = 0.002
    decay: float = 0.04
    floor: float = 0.15
    """RMSProp's averaging rate and epsilon."""
    batch: float = 256
    """The fewest decisions between two updates."""
    start: float = 0.04
    """The size of a new row's random weights."""
    scored_lambda: float = 0.9
    quiet_lambda: float = 0.99
    """GAE's lambda just after a standing has changed, when the critic knows most, and otherwise."""
    value_weight: float = 0.5
    sharpness: float = 2
    """What the finished policy's logits are multiplied by, to take out most of its exploring."""
    first_entropy: float = 0.035
    last_entropy: float = 0.01
    first_variety: float = 0.52
    last_variety: float = 0.28
    """The least that answers should vary, where 0 is not at all and 1 is uniformly."""
    first_shaping: float = 0.6
    last_shaping: float = 0.5
    """The share of the reward that comes from the standings."""


SETTINGS = Settings()


class Effort(Structure):
    """`Effort` in `self_play.h`: what a training has done so far."""

    _names = "games", "failures", "rules", "decisions", "answers", "features", "longest", "work"
    _fields_ = tuple((name, c_int64) for name in _names)


def recipe(program: Program) -> bytes:
    """All that decides a training's result, apart from its length and its seed.

    Texts, layout and the places of rules in their files are no part of it.
    """
    with suppress(Unavailable):
        unit = TranslationUnit(program, arena=True)
        parts = emit(unit), network_source(), feature_tables(unit), program.option_values, SETTINGS
        return repr(parts).encode()
    return b""


def train(
    native: NativeGame,
    seconds: float,
    seed: int,
    progress: Callable[[float], None] | None = None,
    effort: Effort | None = None,
    settings: Settings = SETTINGS,
) -> Policy:
    """Learns for as much work as takes that long on a recent processor. It fills in `effort`.

    If a game lacks room, the training starts again in a larger build.
    """
    # A long training can afford smaller steps. Square roots are exact on every machine.
    rate = settings.rate * sqrt(sqrt(min(1, _SHORT_SECONDS / seconds)))
    bound, whole = BoundPolicy(native), round(seconds * _WORK_PER_SECOND)
    library, is_largest, effort = bound.library, False, effort or Effort()
    learner, numbers = (
        zeroed(library.room_for_learner()),
        (c_float * len(settings))(rate, *settings[1:]),
    )
    library.start_learning(learner, bound.network, numbers, c_uint64(seed))
    state = pointer(bytearray(native.state_size))
    given = state, native.options, bound.address, learner, c_uint64(seed), byref(effort)
    while effort.work < whole:
        until = c_int64(min(whole, effort.work + _WORK_BETWEEN_REPORTS))
        if native.call("self_play", *given, until, c_int64(whole), is_largest) == OUT_OF_ROOM:
            if larger := native.larger():
                memset(byref(effort), 0, sizeof(effort))
                return train(larger, seconds, seed, progress, effort, settings)
            is_largest = True
        if progress:
            progress(min(1, effort.work / whole))
    library.finish_learning(learner)
    if effort.failures:
        line = msg(
            "{failed:,} of {games:,} training games met a fault or were too large for C, so the "
            "bot learnt nothing from them. `verify` looks for such faults.",
            failed=effort.failures,
            games=effort.games,
        )
        logging.getLogger("ruleengine").warning("%s", line)
    numbers_kept = memoryview(bound.network)[: library.size_of_network(bound.network)]
    return Policy(zlib.compress(numbers_kept, 1))
