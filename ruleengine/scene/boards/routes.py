"""The lines of a map's routes, and where its names have room. Here y grows downwards."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ruleengine.program.ir.boards import Point

_APART = 0.3
"""Between two routes that join the same places."""
_CLEAR = 0.55
"""A route bends to pass this far from a place that it does not stop at."""
_STEPS = 8
_WAYS = ((0, 1), (0, -1), (1, 0), (-1, 0), (0.7, 0.7), (-0.7, 0.7), (0.7, -0.7), (-0.7, -0.7))
_LETTER = 0.185
"""About how wide a letter of a name is."""


def route_lines(places: Sequence[Point], ends: Sequence[tuple[int, int]]) -> list[list[Point]]:
    """For each route, the points that it runs through, from its first end."""
    parallel: dict[tuple[int, int], list[int]] = defaultdict(list)
    for route, pair in enumerate(ends):
        parallel[min(pair), max(pair)].append(route)
    lines: list[list[Point]] = [[] for _ in ends]
    for (one, other), routes in parallel.items():
        others = [place for at, place in enumerate(places) if at not in (one, other)]
        bend = _bend(places[one], places[other], others)
        for number, route in enumerate(routes):
            shift = (number - (len(routes) - 1) / 2) * _APART
            line = _line(places[one], places[other], bend, shift)
            lines[route] = line if ends[route][0] == one else line[::-1]
    return lines


def _line(start: Point, end: Point, bend: float, shift: float) -> list[Point]:
    (x, y), length = start, math.dist(start, end)
    if not length:
        radius, turns = 0.4 + shift / 2, (math.tau * n / _STEPS for n in range(_STEPS + 1))
        return [(x + radius * math.sin(t), y - radius + radius * math.cos(t)) for t in turns]
    dx, dy = end[0] - x, end[1] - y
    steps = _STEPS if bend else 2
    aside = [(n / steps, shift + 4 * bend * n / steps * (1 - n / steps)) for n in range(steps + 1)]
    return [(x + dx * t - dy / length * by, y + dy * t + dx / length * by) for t, by in aside]


def _bend(start: Point, end: Point, others: Sequence[Point]) -> float:
    """How far to one side the middle of the line goes."""
    if not (length := math.dist(start, end)):
        return 0
    dx, dy = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    seen = [(x - start[0], y - start[1]) for x, y in others]
    passed = [((x * dx + y * dy) / length, y * dx - x * dy) for x, y in seen]

    def clearance(bend: float) -> float:
        gaps = (abs(aside - 4 * bend * t * (1 - t)) for t, aside in passed if 0.05 < t < 0.95)
        return min(_CLEAR, *gaps, _CLEAR)

    return max((0, 0.35, -0.35, 0.7, -0.7, 1.1, -1.1), key=clearance)


def name_spots(
    places: Sequence[Point],
    sizes: Sequence[Point],
    lines: Sequence[Sequence[Point]],
    radius: float,
    ways: Sequence[Point] = _WAYS,
) -> list[Point]:
    """The middle of each name, of that width and height: by its place, where it covers least."""
    stops = _Points(places)
    taken = _Points([*(8 * list(places)), *(point for line in lines for point in _along(line))])
    spots, left, right = [], min(x for x, _ in places), max(x for x, _ in places)
    for (x, y), (width, height) in zip(places, sizes, strict=True):
        half, tall = width / 2, height / 2
        near = taken.near(x, y, width + 1, height + 1.14)
        others = [p for p in stops.near(x, y, 2 * width + 2, 2 * height + 2) if p != (x, y)]
        tries = [(x + dx * (radius + half + 0.1), y + dy * (radius + tall)) for dx, dy in ways]
        covered = [
            sum(
                count
                for (px, py), count in near.items()
                if abs(py - at_y) < tall + 0.08 and abs(px - at_x) < half + 0.1
            )
            # A name that sticks out makes the whole map smaller.
            + max(0, left - at_x + half, at_x + half - right)
            # One that ends next to another place could be taken for that place's.
            + 6 * sum(abs(px - at_x) < half + 0.6 and abs(py - at_y) < 0.7 for px, py in others)
            for at_x, at_y in tries
        ]
        spots.append(spot := tries[covered.index(min(covered))])
        for y in (spot[1] - tall + 0.06, spot[1] + tall - 0.06):
            taken.add(5 * _along([(spot[0] - half - 0.1, y), (spot[0] + half + 0.3, y)]))
    return spots


class _Points:
    """Kept by the unit square that they lie in, so that a large map is not searched whole."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._squares: dict[tuple[int, int], Counter[Point]] = defaultdict(Counter)
        self.add(points)

    def add(self, points: Sequence[Point]) -> None:
        for x, y in points:
            self._squares[math.floor(x), math.floor(y)][x, y] += 1

    def near(self, x: float, y: float, across: float, down: float) -> dict[Point, int]:
        """Each with the number of times that it was added."""
        return {
            point: count
            for column in range(math.floor(x - across), math.floor(x + across) + 1)
            for row in range(math.floor(y - down), math.floor(y + down) + 1)
            for point, count in self._squares[column, row].items()
            if abs(point[0] - x) < across and abs(point[1] - y) < down
        }


def name_width(name: str) -> float:
    return _LETTER * sum(2 if letter >= "\u2e80" else 1 for letter in name)


def _along(line: Sequence[Point]) -> list[Point]:
    points = []
    for (x, y), (to_x, to_y) in pairwise(line):
        steps = max(1, round(math.dist((x, y), (to_x, to_y)) / 0.2))
        points += [(x + (to_x - x) * n / steps, y + (to_y - y) * n / steps) for n in range(steps)]
    return points
