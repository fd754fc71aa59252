"""Runs a search in C. Whenever the C cannot finish one, the interpreter does all of it."""

from __future__ import annotations

import logging
from array import array
from ctypes import c_double, c_uint64, c_void_p
from weakref import WeakKeyDictionary, WeakSet

from ruleengine.engine.lowlevel import Decision, Method, Tally
from ruleengine.native.engines import native_game
from ruleengine.native.game import CRAMPED, OVER, NativeGame
from ruleengine.native.importing import DoesNotFit, Importer
from ruleengine.program.ir.model import Program

_importers: WeakKeyDictionary[NativeGame, Importer] = WeakKeyDictionary()
_outgrown: WeakSet[NativeGame] = WeakSet()
_handed_back: WeakSet[NativeGame] = WeakSet()


def search(
    program: Program, decision: Decision, method: Method, seed: int, engine: str, seconds: float
) -> Tally | None:
    """`seconds` is what such searches would have taken so far on the interpreter."""
    game = native_game(program, engine, seconds)
    if game is None:
        return None
    while True:
        if game not in _outgrown:
            status, found = _attempt(game, decision, method, seed)
            if status == OVER:
                return found
            if status != CRAMPED or game.larger() is None:
                break
            _outgrown.add(game)
        game = game.larger() or game
    if game not in _handed_back:
        _handed_back.add(game)
        reason = "outgrew the room that C has" if status == CRAMPED else "may have met a fault"
        line = "A bot's search %s. Such searches run on the interpreter, which is far slower."
        logging.getLogger("ruleengine").warning(line, reason)
    return None


def _attempt(
    game: NativeGame, decision: Decision, method: Method, seed: int
) -> tuple[int, Tally | None]:
    if game not in _importers:
        _importers[game] = Importer(game.unit)
    importer, count = _importers[game], len(decision.choices)
    try:
        words = importer.sights, importer.heading(decision, method), importer.position(decision)
    except DoesNotFit:
        return CRAMPED, None
    sums = (c_double * (3 * count + 2))()
    numbers = c_uint64(seed), c_double(method.curiosity)
    status = game.call("search", game.options, *map(_address, words), *numbers, sums)
    visits, payoffs, answers = (sums[n * count : (n + 1) * count] for n in range(3))
    return status, Tally(list(map(int, visits)), payoffs, list(map(int, answers)), *sums[-2:])


def _address(words: array[int]) -> c_void_p:
    return c_void_p(words.buffer_info()[0])
