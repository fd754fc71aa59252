"""Deals again what one seat never saw, all the way back to the start of a game.

`State.sample` gives the pieces new faces as they lie now. Going back from there, the faces are
mixed again wherever the seat lost track of them: in another's hand, and in a shuffle. That tells
which face each draw must give, and which each answer must pick.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from ruleengine.engine.lowlevel import Position, events

_TRIES = 12


def earlier_faces(
    position: Position, seat: int, faces: Sequence[int], mixed: list[set[int]], random: Random
) -> list[int] | None:
    """`faces`, changed only within each of the `mixed` groups, to fit what the seat knew there.

    None if no way was found.
    """
    assert position.knowledge is not None
    facts = position.knowledge.facts
    ruled_out = facts.ruled_out[seat] if facts else {}
    # A piece that the seat knows is a pool by itself.
    pools = [pool or -1 - piece for piece, pool in enumerate(position.knowledge.pools[seat])]
    grouped = set[int]().union(*mixed)
    lacking: dict[int, Counter[int]] = defaultdict(Counter)
    for piece, pool in enumerate(pools):
        if piece in grouped or faces[piece] != position.faces[piece]:
            lacking[pool][position.faces[piece]] += 1
            if piece not in grouped:
                lacking[pool][faces[piece]] -= 1
    if any(count < 0 for counts in lacking.values() for count in counts.values()):
        return None

    def options(piece: int, pack: list[int], room: Counter[int]) -> list[int]:
        barred = ruled_out.get(piece, 0)
        return [face for face in pack if room[face] > 0 and not barred >> face & 1]

    for _ in range(_TRIES):
        found, rooms = list(faces), {pool: counts.copy() for pool, counts in lacking.items()}
        packs = [[faces[piece] for piece in group] for group in mixed]
        hardest_first = sorted(
            (len(options(piece, pack, rooms[pools[piece]])) / len(pack), random.random(), piece, at)
            for at, (group, pack) in enumerate(zip(mixed, packs, strict=True))
            for piece in group
        )
        for _, _, piece, at in hardest_first:
            if not (allowed := options(piece, packs[at], rooms[pools[piece]])):
                break
            found[piece] = face = random.choice(allowed)
            packs[at].remove(face)
            rooms[pools[piece]][face] -= 1
        else:
            return found
    return None


def hidden_hands(position: Position, seat: int) -> list[tuple[int, ...]]:
    layout = position.layout
    return [position.zones[z] for z in layout.hands if not layout.zone_viewers[z] >> seat & 1]


def interleave(
    position: Position, seat: int, faces: list[int], ordered: set[int], random: Random
) -> set[int]:
    """Moves the faces of `ordered` to random places in their hands, but keeps their order.

    Gives the pieces that have those faces now.
    """
    assert position.knowledge is not None
    pools, facts = position.knowledge.pools[seat], position.knowledge.facts
    ruled_out, found = facts.ruled_out[seat] if facts else {}, set[int]()
    for hand in hidden_hands(position, seat):
        old = [piece for piece in hand if piece in ordered]
        new = old
        if old and pools[old[0]] and len({(pools[p], ruled_out.get(p, 0)) for p in hand}) == 1:
            new = [hand[at] for at in sorted(random.sample(range(len(hand)), len(old)))]
            moved = [faces[piece] for piece in (*old, *(p for p in hand if p not in old))]
            for piece, face in zip((*new, *(p for p in hand if p not in new)), moved, strict=True):
                faces[piece] = face
        found.update(new)
    return found


def mixed_pieces(
    position: Position, later: Position, happened: list[events.Event], seat: int, kept: set[int]
) -> list[set[int]]:
    """The groups in which the seat loses track of faces between two positions, but for `kept`."""
    layout = position.layout
    groups = [set(hand) - kept for hand in hidden_hands(position, seat)]
    for event in happened:
        if isinstance(event, events.Shuffled):
            family = event.zone.family
            zones = [z for z in family.slots if family.coordinates(z) == event.zone.coordinates]
            kind = layout.program.tables[family.type.table].pieces
            shuffled = {piece for zone in zones or family.slots for piece in later.zones[zone]}
            shuffled |= {
                drawn.piece
                for drawn in happened
                if isinstance(drawn, events.Drawn) and drawn.piece is not None
                if drawn.piece in kind
            }
            apart = [group for group in groups if not group & shuffled]
            groups = [*apart, shuffled.union(*(group for group in groups if group & shuffled))]
    return [group for group in groups if group]
