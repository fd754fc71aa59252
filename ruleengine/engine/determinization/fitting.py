"""Deals a pack of faces to places, each of which has ruled some faces out.

Places that rule out the same faces of the pack form a class. `Counted` counts the ways to share
the pack among the classes, and draws one of them uniformly. Where that table would be too large,
`Matched` finds a deal that fits, and stirs it. Neither ever tries again.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from operator import add

from ruleengine.engine.state.chance import Stream

LARGEST_TABLE = 2**16
"""The most counts that `Counted` keeps. No count in such a table can overflow a float."""
SWAPS_PER_PLACE = 16


@lru_cache(maxsize=32)
def fitting(faces: tuple[int, ...], masks: tuple[int, ...]) -> Counted | Matched | None:
    """A way to deal `faces` to places that rule out `masks`, or None if any order would fit."""
    present = sum(1 << face for face in set(faces))
    masks = tuple(mask & present for mask in masks)
    if not any(masks):
        return None
    places: dict[int, list[int]] = {}
    for place, mask in enumerate(masks):
        places.setdefault(mask, []).append(place)
    classes = sorted(places.items(), key=lambda each: len(each[1]))
    if len(faces) * prod(len(members) + 1 for _, members in classes[:-1]) > LARGEST_TABLE:
        return Matched(faces, masks)
    counted = Counted(faces, classes)
    return counted if counted.ways[-1][counted.states - 1] else None


class Counted:
    """Exactly uniform, up to the rounding of floats, which are only ever added in a fixed order.

    A state is how many cards each class has, as a number in mixed radix. The last class, which is
    the largest, is left out of it: it has the rest.
    """

    def __init__(self, faces: Sequence[int], classes: Sequence[tuple[int, list[int]]]) -> None:
        self.places = [members for _, members in classes]
        self.states = states = prod(len(members) + 1 for members in self.places[:-1])
        before, stride = [], 1
        for members in self.places[:-1]:
            radix = len(members) + 1
            before.append([s - stride if s // stride % radix else states for s in range(states)])
            stride *= radix
        before.append(list(range(states)))
        self.takers = [
            [(n, before[n]) for n, (mask, _) in enumerate(classes) if not mask >> face & 1]
            for face in faces
        ]
        """For each card, the classes that may take it, each with the state before it did so."""
        self.ways = [[1.0] + [0.0] * states]
        """`ways[k][s]` counts the ways to share the first `k` cards that lead to the state `s`.
        One more entry, always 0, stands for a state that cannot be."""
        for takers in self.takers:
            row, last = [0.0] * states, self.ways[-1].__getitem__
            for _, earlier in takers:
                row = list(map(add, row, map(last, earlier)))
            self.ways.append([*row, 0.0])

    def deal(self, stream: Stream) -> list[int]:
        """For each place, the index of its card in the pack."""
        shares: list[list[int]] = [[] for _ in self.places]
        state, ways = self.states - 1, self.ways
        for card in range(len(self.takers) - 1, -1, -1):
            point = (stream.bits() >> 11) * 2.0**-53 * ways[card + 1][state]
            row, total, taker, following = ways[card], 0.0, 0, 0
            for number, earlier in self.takers[card]:
                if weight := row[earlier[state]]:
                    taker, following, total = number, earlier[state], total + weight
                    if point < total:
                        break
            shares[taker].append(card)
            state = following
        dealt = [0] * len(self.takers)
        for places, share in zip(self.places, shares, strict=True):
            stream.shuffle(share)
            for place, card in zip(places, share, strict=True):
                dealt[place] = card
        return dealt


class Matched:
    """Every deal fits, and every deal that fits can come up, but not exactly equally often.

    It shuffles, mends the misfits along augmenting paths, and then tries random swaps. It takes
    the places in a random order, so that none is favoured.
    """

    def __init__(self, faces: Sequence[int], masks: Sequence[int]) -> None:
        self.faces, self.masks = faces, masks

    def deal(self, stream: Stream) -> list[int]:
        """For each place, the index of its card in the pack."""
        faces, masks, count = self.faces, self.masks, len(self.faces)
        dealt, order = list(range(count)), list(range(count))
        stream.shuffle(dealt)
        stream.shuffle(order)
        for place in order:
            if masks[place] >> faces[dealt[place]] & 1:
                self._mend(dealt, order, place)
        for _ in range(SWAPS_PER_PLACE * count):
            a, b = stream.below(count), stream.below(count)
            if not (masks[a] >> faces[dealt[b]] | masks[b] >> faces[dealt[a]]) & 1:
                dealt[a], dealt[b] = dealt[b], dealt[a]
        return dealt

    def _mend(self, dealt: list[int], order: list[int], start: int) -> None:
        """Searches breadth first for a chain of places that can each take the next one's card,
        and whose last card lies where it does not fit. That place gets the card from `start`."""
        faces, masks = self.faces, self.masks
        taker: dict[int, int] = {}
        queue = [start]
        for place in queue:
            for other in order:
                card = dealt[other]
                if other in taker or masks[place] >> faces[card] & 1:
                    continue
                taker[other] = place
                if masks[other] >> faces[card] & 1:
                    at, dealt[other] = place, dealt[start]
                    while at != start:
                        dealt[at], card, at = card, dealt[at], taker[at]
                    dealt[start] = card
                    return
                queue.append(other)
