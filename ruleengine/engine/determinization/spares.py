"""Keeps a deal from hiding real pieces in the reserve. Its twin is in `native/search.h`.

A piece that was created in secret joins the spares that it may be to the pool of its zone. A plain
shuffle of that pool would leave the table mostly spares, with the game's own pieces out of play.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.position import Position


def put_spares_back(
    position: Position,
    pieces: Sequence[int],
    drawn: list[int],
    ruled_out: Mapping[int, int],
    stream: Stream,
) -> None:
    """Swaps within `drawn` until the secret reserve has no more of a face than it started with.

    Each of `pieces` is about to get the face of that entry of `drawn`.
    """
    layout, faces = position.layout, position.faces
    program, kind = layout.program, layout.piece_table[pieces[0]]
    spares = [piece for piece in layout.secret_spares if layout.piece_table[piece] == kind]
    if not spares:
        return
    inside = [position.where[piece] == program.homes[spares[0]] for piece in pieces]
    room = Counter(program.faces[piece] for piece in spares)
    room.subtract(faces[source] for source, is_in in zip(drawn, inside, strict=True) if is_in)
    outside = [place for place, is_in in enumerate(inside) if not is_in]
    for place, is_in in enumerate(inside):
        if not is_in or room[face := faces[drawn[place]]] >= 0:
            continue
        takers = [
            other
            for other in outside
            if room[faces[drawn[other]]] > 0 and not ruled_out.get(pieces[other], 0) >> face & 1
        ]
        if takers:
            other = takers[stream.below(len(takers))]
            room[face] += 1
            room[faces[drawn[other]]] -= 1
            drawn[place], drawn[other] = drawn[other], drawn[place]
