"""Finds which lines of a game take the time, by looking often at which one is running."""

from __future__ import annotations

import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from ruleengine.diagnostics import Place
from ruleengine.engine import Game, RuleFault, derive
from ruleengine.engine.lowlevel import WAIT, Machine, running_place
from ruleengine.lab.playing.batches import Pace
from ruleengine.lab.playing.simulation import play_out
from ruleengine.native.compilers import Unavailable
from ruleengine.native.playouts import Playouts
from ruleengine.native.profiling import ProfiledGame

T = TypeVar("T")

SAMPLES = 3_000
"""Enough to put a share within about two points."""
_SECONDS_BETWEEN_SAMPLES = 0.0003
_MOST_SECONDS = 10
_MOST_GAMES_AT_ONCE = 4096


def profile(game: Game, seed: int, engine: str) -> dict[str, Any]:
    """Plays random games for a second or two. Gives the `profile` of `simulate --json`."""
    places = _in_c(game, seed) if engine == "native" else None
    if places is None:
        engine, places = "interpreter", _interpreted(game, seed)
    total, counts, texts = max(1, places.total()), Counter[tuple[str, int]](), {}
    for place, count in places.items():
        if place is not None:
            counts[place.file, place.line] += count
            texts[place.file, place.line] = place.source.strip()
    return {
        "engine": engine,
        "samples": places.total(),
        "lines": [
            {"file": file, "line": line, "text": texts[file, line], "share": count / total}
            for (file, line), count in counts.most_common()
        ],
        "outside_the_rules": places[None] / total,
    }


def _in_c(game: Game, seed: int) -> Counter[Place | None] | None:
    """`None` if C leaves most games to the interpreter, where the time then goes."""
    try:
        first = Playouts(ProfiledGame(game.program), seed, range(3))
    except Unavailable:
        return None
    native, pace = first.native, Pace()
    assert isinstance(native, ProfiledGame)
    if len(first.unfinished()) > 1:
        return None
    with _sampling(native.running) as (samples, is_enough):
        for numbers in pace.batches(range(2**31 - 1)):
            started, numbers = time.perf_counter(), numbers[:_MOST_GAMES_AT_ONCE]
            Playouts(native, seed, numbers, may_grow=False)
            pace.note(len(numbers), time.perf_counter() - started)
            if is_enough():
                break
    places = Counter[Place | None]()
    for number, count in samples.items():
        places[native.place(number)] += count
    return places


def _interpreted(game: Game, seed: int) -> Counter[Place | None]:
    player, number = threading.get_ident(), 0

    def play() -> None:
        with suppress(RuleFault):
            play_out(game, derive(seed, number), ("random",) * game.players)

    def look() -> Place | None:
        frame = sys._current_frames()[player]
        if frame.f_code is Machine.run.__code__ and (pc := frame.f_locals["pc"]) != WAIT:
            return game.machine.instruction(pc).place  # Between two stretches of steps.
        return running_place(frame)

    play()  # The first game also translates the rules.
    with _sampling(look) as (samples, is_enough):
        while not is_enough():
            play()
            number += 1
    return samples


@contextmanager
def _sampling(look: Callable[[], T]) -> Iterator[tuple[Counter[T], Callable[[], bool]]]:
    """Counts what `look` gives, from another thread. Also gives a test for when to stop."""
    samples, done, end = Counter[T](), threading.Event(), time.monotonic() + _MOST_SECONDS
    taken = 0

    def watch() -> None:
        nonlocal taken
        used = time.process_time()
        while not done.wait(_SECONDS_BETWEEN_SAMPLES):
            # On a busy machine play may stand still, and must not be counted again meanwhile.
            if time.process_time() - used > _SECONDS_BETWEEN_SAMPLES / 2:
                samples[look()] += 1
                taken += 1
            used = time.process_time()

    usual, watcher = sys.getswitchinterval(), threading.Thread(target=watch, daemon=True)
    sys.setswitchinterval(_SECONDS_BETWEEN_SAMPLES)
    watcher.start()
    try:
        yield samples, lambda: taken >= SAMPLES or time.monotonic() > end
    finally:
        done.set()
        watcher.join()
        sys.setswitchinterval(usual)
