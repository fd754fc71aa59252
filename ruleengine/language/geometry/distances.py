"""The fewest steps between every two places of a board."""

from __future__ import annotations

from functools import lru_cache

from ruleengine.program.ir.values import NONE


@lru_cache(maxsize=8)
def all_distances(links: tuple[tuple[int, ...], ...]) -> tuple[tuple[int, ...], ...]:
    """For each place, the distance to each place, or `NONE` if there is no way."""
    return tuple(_from_one(links, start) for start in range(len(links)))


def _from_one(links: tuple[tuple[int, ...], ...], start: int) -> tuple[int, ...]:
    distances, queue = [NONE] * len(links), [start]
    distances[start] = 0
    for here in queue:
        for place in links[here]:
            if distances[place] == NONE:
                distances[place] = distances[here] + 1
                queue.append(place)
    return tuple(distances)
