"""Trains a policy by self-play, in C."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from contextlib import suppress
from ctypes import Structure, byref, c_float, c_int64, c_uint64
from typing import NamedTuple

from ruleengine.native.codegen.emit import emit
from ruleengine.native.codegen.unit import TranslationUnit
from ruleengine.native.compilers import Unavailable
from ruleengine.native.game import OUT_OF_ROOM, NativeGame, pointer
from ruleengine.native.learning.features import feature_tables
from ruleengine.native.learning.network import network_source, zeroed
from ruleengine.native.learning.policy import BoundPolicy, Policy
from ruleengine.program.ir.model import Program

_WORK_PER_SECOND = 10**9
_WORK_BETWEEN_REPORTS = 10**8


class Settings(NamedTuple):
    """`Settings` in `learner.h`."""

    rate: float = 0.005
    layer_rate: float = 0.001
    head_rate: float = 0.002
    lambda_: float = 0.99
    value_weight: float = 0.5
    first_entropy: float = 0.05
    last_entropy: float = 0.01
    first_shaping: float = 0.7
    last_shaping: float = 0.5
    decay: float = 0.01
    floor: float = 0.01
    start: float = 0.03
    batch: float = 256
    sharpness: float = 2
    centring: float = 1
    scored_lambda: float = 0.85
    product: float = 0.15


SETTINGS = Settings()


class Effort(Structure):
    """`Effort` in `self_play.h`: what a training has done so far."""

    _fields_ = tuple(
        (name, c_int64)
        for name in ("games", "failures", "rules", "decisions", "answers", "features", "work")
    )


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
    bound, whole = BoundPolicy(native), round(seconds * _WORK_PER_SECOND)
    library, is_largest, effort = bound.library, False, effort or Effort()
    learner, numbers = zeroed(library.room_for_learner()), (c_float * len(settings))(*settings)
    library.start_learning(learner, bound.network, numbers, c_uint64(seed))
    state = pointer(bytearray(native.state_size))
    given = state, native.options, bound.address, learner, c_uint64(seed), byref(effort)
    while effort.work < whole:
        until = c_int64(min(whole, effort.work + _WORK_BETWEEN_REPORTS))
        if native.call("self_play", *given, until, c_int64(whole), is_largest) == OUT_OF_ROOM:
            if larger := native.larger():
                effort.__init__(*[0] * len(effort._fields_))  # type: ignore[misc]
                return train(larger, seconds, seed, progress, effort, settings)
            is_largest = True
        if progress:
            progress(min(1, effort.work / whole))
    library.finish_learning(learner)
    numbers_kept = memoryview(bound.network)[: library.size_of_network(bound.network)]
    return Policy(zlib.compress(numbers_kept, 1))
