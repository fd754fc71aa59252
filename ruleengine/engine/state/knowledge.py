"""Who knows what.

For each seat, a piece is either known (pool 0) or in a pool: the seat knows which faces the
pool has, but not which piece has which. Mixing merges pools. `facts` narrows down
which of them a piece can have.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from ruleengine.engine.state.facts import Facts, common, put, single_out
from ruleengine.engine.state.layout import Layout


class Placement(Protocol):
    """Where each piece is and which face it has: the part of a position that knowledge is about."""

    layout: Layout
    faces: tuple[int, ...]
    where: list[int]
    zones: list[tuple[int, ...]]


class Knowledge:
    __slots__ = (
        "disclosures",
        "facts",
        "handpicked",
        "last_pool",
        "on_show",
        "pools",
        "secret_viewers",
    )

    def __init__(self, seats: int, pieces: int) -> None:
        self.pools = [[0] * pieces for _ in range(seats)]
        self.last_pool = [0] * seats
        self.secret_viewers: dict[int, int] = {}
        """For each slot whose value some seat does not know, the seats that do."""
        self.on_show: dict[int, int] = {}
        """The pieces shown since the last answer, and to whom: those seats can follow them."""
        self.handpicked: frozenset[int] = frozenset()
        """Pieces picked by looking through a pile, so their place in it says nothing."""
        self.disclosures = 0
        """How often anyone has learnt something. Undo never goes back past a change in it."""
        self.facts: Facts | None = None
        """None until the first fact is told or inferred."""

    def clone(self) -> Knowledge:
        twin = Knowledge.__new__(Knowledge)
        twin.pools = [pool[:] for pool in self.pools]
        twin.last_pool = self.last_pool[:]
        twin.secret_viewers, twin.on_show = self.secret_viewers.copy(), self.on_show.copy()
        twin.handpicked, twin.disclosures = self.handpicked, self.disclosures
        twin.facts = self.facts and self.facts.clone()
        return twin

    def knowers(self, piece: int) -> int:
        """The mask of the seats that know this piece's face."""
        return sum(1 << seat for seat, pool in enumerate(self.pools) if not pool[piece])

    def could_be(self, seat: int, piece: int, faces: Sequence[int]) -> set[int]:
        """The faces in the piece's pool that the seat has not ruled out for it."""
        pool = self.pools[seat]
        if not pool[piece]:
            return {faces[piece]}
        ruled_out = self.facts.ruled_out[seat].get(piece, 0) if self.facts else 0
        pooled = {faces[other] for other, number in enumerate(pool) if number == pool[piece]}
        return {face for face in pooled if not ruled_out >> face & 1}

    def mix(self, seat: int, pieces: Sequence[int], faces: Sequence[int]) -> None:
        """The seat loses track of which of these pieces is which."""
        if self.facts:
            self._blur(self.facts, seat, pieces, faces, None)
        self.merge(seat, pieces, faces)

    def _blur(
        self, facts: Facts, seat: int, pieces: Sequence[int], faces: Sequence[int], left: int | None
    ) -> None:
        """Keeps what holds whichever piece is which. If only the piece `left` has gone from among
        them, face down, most of what was known of the rest still holds."""
        pool = self.pools[seat]
        unknown, known = [p for p in pieces if pool[p]], [p for p in pieces if not pool[p]]
        seen = sum({1 << faces[piece] for piece in known})
        for masks in facts.layers(seat):
            shared = common(masks, unknown) & ~seen if unknown else 0
            put(masks, pieces if left is None else known, shared)
            if left is not None:
                single_out(masks, left, pieces)
        for piece in facts.pointed.keys() & pieces:
            facts.pointed[piece] &= ~(1 << seat)

    def merge(self, seat: int, pieces: Sequence[int], faces: Sequence[int]) -> None:
        """Puts the pieces, and all others in their pools, in one pool."""
        pool = self.pools[seat]
        merged = {pool[piece] for piece in pieces}
        if len(merged) == 1 and (0 not in merged or len({faces[p] for p in pieces}) == 1):
            return
        merged.discard(0)
        self.last_pool[seat] = fresh = self.last_pool[seat] + 1
        for piece in pieces:
            pool[piece] = fresh
        if merged:
            for piece, number in enumerate(pool):
                if number in merged:
                    pool[piece] = fresh

    def learn(self, position: Placement, seat: int, piece: int, kept: Sequence[int] = ()) -> None:
        """The seat sees a piece. `kept` are others that it is looking at too."""
        pool, faces = self.pools[seat], position.faces
        zone = position.where[piece]
        if position.layout.is_hand[zone] and position.layout.zone_viewers[zone] != 1 << seat:
            # From a hand, it could be any piece there with that face, so what the seat is left
            # knowing must not depend on which it was.
            hand = [other for other in position.zones[zone] if other not in kept or other == piece]
            if not pool[piece]:
                return
            twin = next((o for o in hand if not pool[o] and faces[o] == faces[piece]), None)
            table, numbers = position.layout.piece_table, {pool[other] for other in hand} - {0}
            if twin is not None:
                pool[twin], pool[piece] = pool[piece], 0
                for masks in self.facts.layers(seat) if self.facts else ():
                    put(masks, (twin,), masks.pop(piece, 0))
                return
            if len(numbers) > 1:
                alike = [
                    other
                    for other, number in enumerate(pool)
                    if number in numbers
                    and (faces[other], table[other]) == (faces[piece], table[piece])
                ]
                self.merge(seat, alike, faces)
            for masks in self.facts.layers(seat) if self.facts else ():
                pooled = (other for other in hand if pool[other] == pool[piece])
                could_be = [o for o in pooled if not masks.get(o, 0) >> faces[piece] & 1]
                single_out(masks, piece, could_be if piece in could_be else [piece])
                masks.pop(piece, None)
        if pool[piece]:
            pool[piece] = 0
            self.disclosures += 1

    def follow_move(self, position: Placement, piece: int, to: int, with_the_rest: bool) -> int:
        """Updates what each seat knows, just before a piece moves to the zone `to`.

        Gives the mask of seats that can tell which piece it is. `with_the_rest` means that its
        whole zone is moving, so that nobody loses track of it among the others.
        """
        origin = position.where[piece]
        viewers = position.layout.zone_viewers
        watching = viewers[origin] | viewers[to] | self.on_show.get(piece, 0)
        is_hand, facts = position.layout.is_hand[origin], self.facts
        from_hand = (is_hand or piece in self.handpicked) and not with_the_rest
        for seat in position.layout.observers:
            if watching >> seat & 1:
                if self.pools[seat][piece]:
                    self.learn(position, seat, piece)
            elif from_hand and not (facts and facts.follows(seat, piece)):
                among, faces = position.zones[origin], position.faces
                if facts:
                    self._blur(facts, seat, among, faces, piece if is_hand else None)
                self.merge(seat, among, faces)
            if facts and not self.pools[seat][piece]:
                facts.forget(seat, piece)
        if facts:
            facts.pointed.pop(piece, None)
        self.on_show.pop(piece, None)
        if piece in self.handpicked:
            self.handpicked -= {piece}
        return watching if with_the_rest and is_hand else self.knowers(piece)
