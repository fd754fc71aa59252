"""What seats know about pieces whose faces they have not seen.

For each seat, a piece in a pool has a set of faces that are ruled out, as a bit mask. The true
face is never among them. A seat that sees a piece keeps its mask too, until the piece moves: it
is what the others may have been told.

In a hand that only its owner sees, another seat knows the masks but not which piece has which,
so no change to them may depend on that.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_
from typing import TypeAlias

Masks: TypeAlias = dict[int, int]
"""By piece, the faces that one seat has ruled out. A piece with none may be missing."""


class Facts:
    __slots__ = ("pointed", "ruled_out", "stated")

    def __init__(self, seats: int) -> None:
        self.ruled_out: list[Masks] = [{} for _ in range(seats)]
        """All that each seat has been told or has inferred. Samples keep to it."""
        self.stated: list[Masks] = [{} for _ in range(seats)]
        """Only what the rules have revealed. Views and histories show it."""
        self.pointed: dict[int, int] = {}
        """The pieces in hands told of since the last answer, and the seats that can follow them."""

    def clone(self) -> Facts:
        twin = Facts.__new__(Facts)
        twin.ruled_out = [masks.copy() for masks in self.ruled_out]
        twin.stated = [masks.copy() for masks in self.stated]
        twin.pointed = self.pointed.copy()
        return twin

    def layers(self, seat: int) -> tuple[Masks, Masks]:
        return self.ruled_out[seat], self.stated[seat]

    def stated_of(self, piece: int) -> tuple[int, ...]:
        """Each seat's stated mask for the piece, or nothing if all are empty."""
        found = tuple(masks.get(piece, 0) for masks in self.stated)
        return found if any(found) else ()

    def follows(self, seat: int, piece: int) -> bool:
        return bool(self.pointed.get(piece, 0) >> seat & 1)

    def forget(self, seat: int, piece: int) -> None:
        for masks in self.layers(seat):
            masks.pop(piece, None)


def common(masks: Masks, pieces: Iterable[int]) -> int:
    """The faces ruled out for every one of the pieces, of which there is at least one."""
    return reduce(and_, [masks.get(piece, 0) for piece in pieces])


def put(masks: Masks, pieces: Iterable[int], mask: int) -> None:
    for piece in pieces:
        if mask:
            masks[piece] = mask
        else:
            masks.pop(piece, None)


def rule_out(masks: Masks, pieces: Iterable[int], mask: int) -> None:
    for piece in pieces if mask else ():
        masks[piece] = masks.get(piece, 0) | mask


def single_out(masks: Masks, piece: int, candidates: Sequence[int]) -> None:
    """Sets a piece apart from the candidates, itself included, when the seat cannot tell which
    of them it is.

    It gets what held for all of them. The narrowest mask counts as gone, and each of the others is
    widened by it, since its piece may be the one that stayed.
    """
    narrowest = max(candidates, key=lambda p: (masks.get(p, 0).bit_count(), masks.get(p, 0)))
    if not (gone := masks.get(narrowest, 0)):
        return
    shared, masks[narrowest] = common(masks, candidates), masks.get(piece, 0)
    for other in candidates:
        put(masks, (other,), shared if other == piece else masks.get(other, 0) & gone)
