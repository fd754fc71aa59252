"""A view as the JSON-ready data of `State.view`, whose keys are public."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ruleengine.engine.view import Heading, PieceView, TiledBoard, VariableView, View, ZoneView

Data = dict[str, Any]


def view_json(view: View) -> Data:
    """It shares nothing that can be changed with any other view."""
    question, result = view.question, view.result
    return {
        "seat": view.seat,
        "phase": [{"name": phase.id, "label": phase.label} for phase in view.phases],
        "waiting_for": list(view.waiting_for),
        "question": question and {"id": question.id, "prompt": question.prompt.text},
        "zones": _zones(view.zones),
        "values": _values(view.values),
        "result": result
        and {
            "ending": result.ending.id,
            "winners": list(result.winners),
            "scores": list(result.scores),
        },
        **({"tiles": _tiles(view.tiled.values())} if view.tiled else {}),
    }


def _tiles(boards: Iterable[TiledBoard]) -> list[Data]:
    return [
        {
            "id": tile.face.id,
            "place": tiled.names[tile.place].id,
            "player": tile.player,
            "at": list(tiled.board.coordinates[tile.place]),
            "turn": tile.turn,
            "parts": [part.name.id for part in tile.parts],
        }
        for tiled in boards
        for tile in tiled.tiles
    ]


def _heading(heading: Heading) -> Data:
    return {
        "name": heading.family.name,
        "label": heading.label,
        "player": heading.player,
        "at": [{"id": at.id, "label": at.label} for at in heading.at],
    }


def _values(variables: Mapping[str, VariableView]) -> Data:
    found = {}
    for key, variable in variables.items():
        entry = found[key] = _heading(variable.heading)
        value = variable.value
        entry["hidden"] = value is None
        entry["value"], entry["text"] = (None, "?") if value is None else (value.data, value.text)
    return found


def _zones(zones: Mapping[str, ZoneView]) -> Data:
    found = {}
    for key, zone in zones.items():
        entry = found[key] = _heading(zone.heading)
        entry["visible"], entry["pieces"] = zone.is_visible, list(map(_piece, zone.pieces))
    return found


def _piece(piece: PieceView) -> Data:
    entry: Data = {"id": None}
    if (face := piece.face) is not None:
        entry = {"id": face.id, "label": face.label, "owner": face.owner, "text": face.text}
    for key, clue in (("known", piece.clue), ("owner_knows", piece.owners_clue)):
        if clue is not None:
            entry[key] = {"text": clue.text, "facts": [*clue.parts], "could_be": [*clue.keys]}
    if piece.show is not None:
        entry["show"] = piece.show.text
    if piece.values is not None:
        entry["values"] = _values(piece.values)
    if piece.changes:
        entry["changed"] = {
            change.name.id: {
                "value": change.now.data,
                "printed": change.printed.data,
                "text": change.text,
            }
            for change in piece.changes
        }
    if piece.zones is not None:
        entry["zones"] = _zones(piece.zones)
    return entry
