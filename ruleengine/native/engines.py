"""Decides between the interpreter and C. Both give the same results."""

from __future__ import annotations

import logging
from functools import cache
from math import inf

from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.i18n import Message, msg, plural
from ruleengine.native import failures
from ruleengine.native.compilers import Unavailable
from ruleengine.native.game import NativeGame
from ruleengine.native.recent import Identity, Recent
from ruleengine.program.ir.model import Program

ENGINES = ("auto", "interpreter", "native")
_BUILDS_REMEMBERED = 32
_SECONDS_TO_START_COMPILER = 0.3
_SECONDS_TO_COMPILE_A_STEP = 0.003
_CACHED_SHARE = 0.03
"""Of a compile's time, what it takes to write the C and find it in the cache."""

_known: Recent[NativeGame | Unavailable] = Recent(_BUILDS_REMEMBERED)


def arena_game(program: Program) -> NativeGame:
    """The build in which bots play and learn. Raises `Unavailable`."""
    found = _remembered(program, inf, True, False)
    assert found is not None
    if isinstance(found, Unavailable):
        raise found
    return found


def native_game(
    program: Program, engine: str, seconds: float = inf, arena: bool = False, playouts: bool = False
) -> NativeGame | None:
    """The game as C, or `None` for the interpreter, on which the work would take `seconds`."""
    if engine not in ENGINES:
        hint = suggestion(engine, ENGINES)
        raise UsageError(msg("there is no engine `{name}`: {hint}", name=engine, hint=hint))
    if engine == "interpreter":
        return None
    if engine == "native" and not _known.get((Identity(program), arena, playouts)):
        failures.forget()
    found = _remembered(program, seconds if engine == "auto" else inf, arena, playouts)
    if not isinstance(found, Unavailable):
        return found
    if engine == "native":
        raise UsageError(
            msg("the native engine is not available, as {reason}", reason=found.reason)
        )
    _say_once(msg("Using the interpreter, which is far slower, as {reason}.", reason=found.reason))
    return None


def handed_back_notice(games: int) -> Message:
    return plural(
        "{n:,} game was too large for C, so the interpreter played it, which is far slower.",
        "{n:,} games were too large for C, so the interpreter played them, which is far slower.",
        games,
    )


def _remembered(
    program: Program, seconds: float, arena: bool, playouts: bool
) -> NativeGame | Unavailable | None:
    key = Identity(program), arena, playouts
    found = _known.get(key) or _build(program, seconds, arena, playouts)
    return found and _known.put(key, found)


def _build(
    program: Program, seconds: float, arena: bool, playouts: bool
) -> NativeGame | Unavailable | None:
    steps = sum(len(routine.code) for routine in program.routines)
    compiling = _SECONDS_TO_START_COMPILER + steps * _SECONDS_TO_COMPILE_A_STEP
    try:
        if seconds >= compiling:
            return NativeGame(program, arena=arena, playouts=playouts)
        if seconds >= compiling * _CACHED_SHARE:
            return NativeGame.if_cached(program, arena, playouts)
        return None
    except Unavailable as reason:
        return reason


@cache
def _say_once(message: Message) -> None:
    logging.getLogger("ruleengine").warning("%s", message)
