"""Draws the last moment that decided something, and marks who played each piece."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from ruleengine.engine.view import Face, Glimpse, Moment, Share, View
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.scene.things import Drawing

Data = dict[str, Any]


def moment_of(view: View, program: Program, shared: Sequence[Data]) -> Data | None:
    """With no moment yet it has no title. None if the game is unlikely ever to have one.

    Dice alone are left out, since the table shows the last roll.
    """
    moment = view.recent and view.recent.moment
    if not moment or not (moment.pieces or moment.values):
        return {"title": None} if _expects_moments(program) else None
    return {
        "title": moment.title,
        "pieces": [_glimpse(glimpse, program) for glimpse in moment.pieces],
        "dice": list(moment.dice),
        "values": [_share(share, program) for share in moment.values],
        "said": moment.said,
        "on_table": not moment.values and any(thing.get("last") for thing in shared),
    }


def _expects_moments(program: Program) -> bool:
    """The page keeps room for a moment from the start, so that the first moves nothing."""
    if program.dice or any(zone.seen_by != "everyone" or not zone.axes for zone in program.zones):
        return True
    steps = (step for routine in program.routines for step in routine.code)
    return any(isinstance(step, ins.Disclose) for step in steps)


def _glimpse(glimpse: Glimpse, program: Program) -> Data:
    if (face := glimpse.face) is None:
        return {"seat": glimpse.seat, "label": None}
    hint = program.hints.rows.get((face.table, face.row), NO_HINT)
    return {
        "seat": glimpse.seat,
        "label": face.label,
        "text": face.text,
        "colour": hint.colour,
        "symbols": list(hint.symbols),
    }


def _share(share: Share, program: Program) -> Data:
    type_, data, hint = share.value.type, share.value.data, NO_HINT
    if type_.base == "row" and isinstance(data, str):
        row = program.tables[type_.table].ids.index(data)
        hint = program.hints.rows.get((type_.table, row), NO_HINT)
    return {
        "seat": share.seat,
        "label": share.label,
        "text": share.value.text,
        "colour": hint.colour,
        "symbols": list(hint.symbols),
    }


def with_players(thing: Data, view: View, drawing: Drawing) -> Data:
    """A shared zone in which each piece has the seat that played it, as `by`.

    While it lies empty after being swept, it has what it held as `last`.
    """
    if view.recent is None or thing["kind"] != "zone":
        return thing
    moment = view.recent.moment
    if not thing["count"] and moment and moment.zone == thing["id"]:
        return {**thing, "last": _swept(moment, view, drawing)}
    if thing["form"] == "row" and (played := view.recent.played.get(thing["id"])):
        return {**thing, "pieces": _marked(thing["pieces"], played)}
    return thing


def _swept(moment: Moment, view: View, drawing: Drawing) -> Data:
    assert moment.zone is not None
    zone = view.zones[moment.zone]
    pieces = [
        {**drawing.loose(each.face, zone), "id": f"{moment.zone}/last#{at}", "by": each.seat}
        for at, each in enumerate(moment.pieces)
    ]
    return {"title": moment.title, "pieces": pieces}


def _marked(stacks: Sequence[Data], played: Sequence[Glimpse]) -> list[Data]:
    """A stack of copies is marked only if one player put them all there."""
    seats: dict[str, list[int | None]] = defaultdict(list)
    for glimpse in played:
        if glimpse.face:
            seats[_key(glimpse.face)].append(glimpse.seat)
    marked = []
    for stack in reversed(stacks):
        known = seats[stack["face"]]
        players = {known.pop() if known else None for _ in range(stack["count"])}
        marked.append({**stack, "by": players.pop() if len(players) == 1 else None})
    return marked[::-1]


def _key(face: Face) -> str:
    return f"{face.table}.{face.owner}.{face.id}"
