"""Runs a search in C. Whenever the C cannot finish one, the interpreter does all of it."""

from __future__ import annotations

import logging
from array import array
from ctypes import c_double, c_uint64, c_void_p
from weakref import WeakKeyDictionary, WeakSet

from ruleengine.engine.lowlevel import InformationSet
from ruleengine.i18n import msg
from ruleengine.native.engines import native_game
from ruleengine.native.game import OUT_OF_ROOM, OVER, NativeGame
from ruleengine.native.importing import DoesNotFit, Importer
from ruleengine.program.ir.model import Program

Settings = tuple[int, int, float]
"""The iterations, the room for the trees, and the weight of exploration."""
Sums = tuple[list[int], list[float], list[int], float, float]
"""Each choice's visits, payoffs and answers, and then the lowest and highest payoff."""

_importers: WeakKeyDictionary[NativeGame, Importer] = WeakKeyDictionary()
_outgrown: WeakSet[NativeGame] = WeakSet()
_handed_back: WeakSet[NativeGame] = WeakSet()


def search(
    program: Program,
    infoset: InformationSet,
    method: Settings,
    seed: int,
    engine: str,
    seconds: float,
) -> Sums | None:
    """Gives exactly what the interpreter's search would, or None if that must be run instead.

    `seconds` is what such searches would have taken so far on the interpreter.
    """
    game = native_game(program, engine, seconds)
    if game is None:
        return None
    while True:
        if game not in _outgrown:
            status, found = _attempt(game, infoset, method, seed)
            if status == OVER:
                return found
            if status != OUT_OF_ROOM or game.larger() is None:
                break
            _outgrown.add(game)
        game = game.larger() or game
    if game not in _handed_back:
        _handed_back.add(game)
        if status == OUT_OF_ROOM:
            line = msg(
                "A bot's search outgrew the room that C has. "
                "Such searches run on the interpreter, which is far slower."
            )
        else:
            line = msg(
                "A bot's search may have met a fault. "
                "Such searches run on the interpreter, which is far slower."
            )
        logging.getLogger("ruleengine").warning("%s", line)
    return None


def _attempt(
    game: NativeGame, infoset: InformationSet, method: Settings, seed: int
) -> tuple[int, Sums | None]:
    if game not in _importers:
        _importers[game] = Importer(game.unit)
    importer, count = _importers[game], len(infoset.choices)
    iterations, room, exploration = method
    try:
        heading = importer.heading(infoset, iterations, room)
        words = importer.sights, heading, importer.position(infoset)
    except DoesNotFit:
        return OUT_OF_ROOM, None
    sums = (c_double * (3 * count + 2))()
    numbers = c_uint64(seed), c_double(exploration)
    status = game.call("search", game.options, *map(_address, words), *numbers, sums)
    visits, payoffs, answers = (sums[n * count : (n + 1) * count] for n in range(3))
    return status, (list(map(int, visits)), payoffs, list(map(int, answers)), sums[-2], sums[-1])


def _address(words: array[int]) -> c_void_p:
    return c_void_p(words.buffer_info()[0])
