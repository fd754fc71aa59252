"""The part of an observation that holds revealed facts, piece by piece."""

from __future__ import annotations

from ruleengine.adapters.codes import Numbers
from ruleengine.engine.view import ZoneView
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family, Program

MOST_PLACES = 32


def zones_with_facts(program: Program) -> list[Family]:
    """Those whose pieces a reader may know one by one, by revealed facts or by their places."""
    steps = (step for routine in program.routines for step in routine.code)
    kinds = {s.pieces.type.table for s in steps if isinstance(s, ins.Narrow) and not s.silent}
    return [
        family
        for family in program.zones
        if family.seen_by == "others"
        or (family.seen_by != "everyone" and family.type.table in kinds)
        if not family.is_on_pieces
    ]


def write_places(out: Numbers, zone: ZoneView, rows: int) -> None:
    """For each place: the faces that the piece could have, to the reader and to its owner.

    A pile counts from the top, and a hand from the start. A kind has so many `rows` for each owner.
    """
    pieces = zone.pieces if zone.heading.family.is_held else zone.pieces[::-1]
    for (known, owners), piece in zip(out, pieces, strict=False):
        if piece.face is not None:
            known[(piece.face.owner or 0) * rows + piece.face.row] = 1
        else:
            known[list(piece.clue.faces) if piece.clue else slice(None)] = 1
        if zone.is_visible and zone.heading.family.seen_by == "others":
            owners[list(piece.owners_clue.faces) if piece.owners_clue else slice(None)] = 1
