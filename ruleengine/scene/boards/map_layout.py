"""Where a map's places are drawn. The same map always gets the same positions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import combinations
from statistics import median

from ruleengine.program.ir.boards import Point

_ROUNDS = 200
_NEAREST = 1.7
"""The usual distance from a place to the next, where a piece is about 0.7 wide."""
_SHORTEST_SIDE = 8.0
_LONGEST_SIDE = 60.0


def laid_out(size: int, routes: Sequence[tuple[int, int, float]]) -> list[Point]:
    """Positions whose distances are as near as can be to those along the routes.

    This is stress majorization, started from classical scaling. A route is two places and a length.
    """
    import numpy as np
    from scipy.sparse.csgraph import shortest_path

    if size < 2:
        return [(0.0, 0.0)] * size
    lengths = np.full((size, size), np.inf)
    for one, other, length in routes:
        lengths[one, other] = min(lengths[one, other], length)
    wanted = shortest_path(lengths, directed=False)
    is_linked = np.isfinite(wanted)
    wanted[~is_linked] = 0.7 * wanted[is_linked].max() + 1
    centring = np.eye(size) - 1 / size
    spread = -centring @ wanted**2 @ centring / 2
    # A symmetrical map has equal eigenvalues, between which rounding would otherwise choose.
    values, vectors = np.linalg.eigh(spread + np.diag(np.linspace(1e-3, 0, size)))
    points = vectors[:, :-3:-1] * np.sqrt(np.abs(values[:-3:-1]))
    points *= np.where(np.arange(size, 0, -1) ** 2 @ points > 0, -1, 1)
    # Places with the same neighbours start on one spot, and have to be parted.
    turns = np.arange(size) * 2.4
    points += 0.05 * np.column_stack([np.cos(turns), np.sin(turns)])
    weights = np.divide(1, wanted**2, out=np.zeros_like(wanted), where=wanted > 0)
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / size)
    for _ in range(_ROUNDS):
        apart = np.linalg.norm(points[:, None] - points[None], axis=2)
        pulls = weights * wanted / np.maximum(apart, 1e-9)
        points = solver @ (np.diag(pulls.sum(axis=1)) - pulls) @ points
    return [(float(x), float(y)) for x, y in points]


def scaled(points: Sequence[Point]) -> list[Point]:
    """A map's own scale may be miles or pixels. This is the one at which pieces fit on it."""
    nearest = [math.inf] * len(points)
    for one, other in combinations(range(len(points)), 2):
        if apart := math.dist(points[one], points[other]):
            nearest[one], nearest[other] = min(nearest[one], apart), min(nearest[other], apart)
    if not (found := [apart for apart in nearest if apart < math.inf]):
        return list(points)
    extent = max(max(axis) - min(axis) for axis in zip(*points, strict=True))
    factor = min(max(_NEAREST / median(found), _SHORTEST_SIDE / extent), _LONGEST_SIDE / extent)
    return [(x * factor, y * factor) for x, y in points]
