"""A small best-first search for answers that lead back to where they began."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from operator import ne
from random import Random

from ruleengine.engine.lowlevel import Fault, Position
from ruleengine.verify.loops.laps import Lap, Rules, asked
from ruleengine.verify.loops.tastes import Taste

_DEEPEST = 10
_WIDEST, _WIDEST_AT_FIRST = 40, 4


def ways_back(
    rules: Rules, start: Position, taste: Taste, random: Random, effort: int
) -> Iterator[Lap]:
    """Laps that end at a position with the outline of `start`, found in about `effort` answers.

    It goes on from the position that differs least from `start`, so it undoes what it has done.
    """
    outline, home, counters = rules.outline(start), asked(start), rules.counters
    others, numbers, order = counters.others(home.values), counters.numbers(home.values), count()
    pending: list[tuple[float, int, Position, Lap]] = [(0, 0, start, ())]
    seen, last = set(), rules.answers + effort
    while pending and rules.answers < last:
        _, _, position, path = heappop(pending)
        thread = asked(position)
        indexes, weights = taste.weighed(rules, thread)
        liked = sorted(zip(indexes, weights, strict=True), key=lambda a: -a[1] * random.random())
        for rank, (index, _) in enumerate(liked[: _WIDEST if path else _WIDEST_AT_FIRST]):
            lap = (*path, rules.step(thread, (thread.answers or ())[index]))
            child = position.clone()
            try:
                rules.answer(child, index)
            except Fault:
                continue
            if child.outcome is not None:
                continue
            now, there = rules.outline(child), asked(child)
            if now == outline:
                yield lap
            amounts = counters.numbers(there.values)
            if len(lap) < _DEEPEST and (known := (now, amounts, tuple(there.where))) not in seen:
                seen.add(known)
                distance = (
                    sum(map(ne, there.where, home.where))
                    + sum(map(ne, counters.others(there.values), others))
                    + sum(map(ne, amounts, numbers)) / 2
                )
                # Going deeper is free of charge, or no lap of several answers would be finished.
                heappush(
                    pending, (distance - len(lap) / 2 + rank / 20, next(order) + 1, child, lap)
                )
