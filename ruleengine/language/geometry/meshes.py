"""The edges and corners of a grid, and what touches what."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ruleengine.language.geometry.lattices import Lattice, Spot, moved

Relation = tuple[tuple[int, ...], ...]
"""For each row of one table, some rows of another."""


def inverse(relation: Sequence[Iterable[int]], size: int) -> Relation:
    found: list[list[int]] = [[] for _ in range(size)]
    for row, others in enumerate(relation):
        for other in others:
            found[other].append(row)
    return tuple(map(tuple, found))


def sharing(relation: Sequence[Iterable[int]], back: Relation) -> Relation:
    """For each row, the others that have something in common with it. `back` is the inverse."""
    return tuple(
        tuple(sorted({other for shared in mine for other in back[shared]} - {row}))
        for row, mine in enumerate(relation)
    )


class Mesh:
    """Edges and corners are numbered as they are met, going clockwise around each place."""

    def __init__(self, lattice: Lattice, places: Sequence[Spot]) -> None:
        corners: dict[Spot, int] = {}
        self.corners_of: Relation = tuple(
            tuple(corners.setdefault(moved(p, to), len(corners)) for to in lattice.corners.values())
            for p in places
        )
        self.corners = tuple(corners)
        edges: dict[tuple[int, int], int] = {}
        sides = [lattice.ends(side) for side in lattice.sides]

        def edge(place: Spot, side: tuple[Spot, Spot]) -> int:
            low, high = sorted(corners[moved(place, end)] for end in side)
            return edges.setdefault((low, high), len(edges))

        self.edges_of: Relation = tuple(tuple(edge(p, side) for side in sides) for p in places)
        self.ends = tuple(edges)
        self.edges_at = inverse(self.ends, len(corners))
        self.places_at = inverse(self.corners_of, len(corners))
        self.places_beside = inverse(self.edges_of, len(edges))
