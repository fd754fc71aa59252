"""Carries what seats know about hidden pieces to edited rules."""

from __future__ import annotations

from collections.abc import Mapping

from ruleengine.engine.state.facts import Facts, put
from ruleengine.engine.state.layout import Layout


def carried_facts(old: Facts, was: Layout, now: Layout, pieces: Mapping[int, int]) -> Facts:
    """`pieces` gives the new number of each piece that stays. A face that was ruled out still
    is, and no fact rules out a face that the new rules add."""
    faces: dict[int, dict[int, int]] = {}
    for piece, kept in pieces.items():
        renumbered = faces.setdefault(was.piece_table[piece], {})
        renumbered[was.program.faces[piece]] = now.program.faces[kept]
    new = Facts(len(now.observers))
    for layers in zip((old.ruled_out, old.stated), (new.ruled_out, new.stated), strict=True):
        for before, after in zip(*layers, strict=True):
            for piece in before.keys() & pieces.keys():
                pairs = faces[was.piece_table[piece]].items()
                mask = sum(1 << to for face, to in pairs if before[piece] >> face & 1)
                put(after, (pieces[piece],), mask)
    new.pointed = {pieces[piece]: seats for piece, seats in old.pointed.items() if piece in pieces}
    return new
