"""Everything in a game's box."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping

from ruleengine.definition import Document
from ruleengine.engine import PrintedPieces
from ruleengine.export.model import Component, Inventory, Size
from ruleengine.language import Compiler, Printed, with_cells
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.values import seat_letter
from ruleengine.scene.fronts import Fronts


def inventory(
    document: Document,
    players: int | None = None,
    options: Mapping[str, object] | None = None,
    lang: str | None = None,
    card_size: Size | None = None,
) -> Inventory:
    document, options = with_cells(document, players, options)
    printed = Printed(Compiler(document, players, options))
    program = printed.program
    lang = program.language(lang)
    fronts, pieces = Fronts(program, lang), PrintedPieces(program, lang)
    title, groups, found = program.title.plain(lang), {}, []
    for index, kind in enumerate(program.tables):
        copies = Counter(program.faces[piece] for piece in kind.printed)
        for piece in {program.faces[piece]: piece for piece in kind.printed}.values():
            view = pieces.view(piece)
            face = view.face
            assert face is not None
            groups[kind.name] = program.word(kind.name, lang)
            drawn = fronts.front(view, face)
            kept = "label", "text", "marks", "stats", "key", "colour", "symbols", "art"
            front = {key: drawn[key] for key in kept if key in drawn}
            seat = None
            if face.owner is not None:
                hint = program.hints.seats.get(face.owner, NO_HINT)
                seat = {"letter": seat_letter(face.owner), "colour": hint.colour or "#1f62c4"}
            front.update(kind=groups[kind.name], size=fronts.size(index), seat=seat)
            front.update(note="", version="7K2Q")
            back = {"back": True, "label": groups[kind.name], "title": title, "seat": None}
            back.update(colour="#1f62c4", symbols=[])
            is_token, is_tile = fronts.shape(index) == "token", fronts.size(index) == "tile"
            found.append(
                Component(
                    ".".join([kind.name, face.id, *([seat["letter"]] if seat else [])]),
                    kind.name,
                    face.label,
                    face.text,
                    "tile" if is_tile else "token" if is_token else "card",
                    "circle" if is_token else "rectangle",
                    Size(45, 45)
                    if is_tile
                    else Size(25, 25)
                    if is_token
                    else card_size or Size(63, 88),
                    copies[program.faces[piece]],
                    front,
                    back,
                    printed.tables[index].rows[face.row].place,
                    kind.name,
                )
            )
    return Inventory(title, lang, program.players, groups, tuple(found), name=program.name)
