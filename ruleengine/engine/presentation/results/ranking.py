"""Puts players in order by an ending's criteria, as far as the reader knows the figures."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

Keys = Mapping[int, int | None]
"""By seat, one criterion's figure with the best lowest, or None where it is not known."""


class TieBreak(NamedTuple):
    criterion: int
    place: int
    """The best place that the tied players could have."""
    seats: list[int]
    """The best first."""


class Ranking(NamedTuple):
    groups: list[list[int]]
    """The best first. Those in one group share a place."""
    tie_breaks: list[TieBreak]


def rank(seats: Sequence[int], winners: Collection[int], criteria: Sequence[Keys]) -> Ranking:
    """The winners come first. Others whom only a secret could tell apart share a place."""
    found = Ranking([], [])

    def split(tied: list[int], at: int) -> None:
        keys = criteria[at] if at < len(criteria) else {}
        known = {seat: key for seat in tied if (key := keys.get(seat)) is not None}
        if len(tied) > 1 and len(known) == len(tied):
            levels = sorted(set(known.values()))
            if at and len(levels) > 1:
                place = 1 + sum(map(len, found.groups))
                found.tie_breaks.append(TieBreak(at, place, sorted(tied, key=known.__getitem__)))
            for level in levels:
                split([seat for seat in tied if known[seat] == level], at + 1)
        elif 0 < len(others := [seat for seat in tied if seat not in winners]) < len(tied):
            found.groups.append([seat for seat in tied if seat in winners])
            split(others, at)
        elif tied:
            found.groups.append(tied)

    split(list(seats), 0)
    if winners and set(found.groups[0]) != set(winners):  # A step named them, whatever the rank.
        rest = rank([seat for seat in seats if seat not in winners], (), criteria)
        return Ranking([list(winners), *rest.groups], [])
    return found
