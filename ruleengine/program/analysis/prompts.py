"""What a question is about, as far as its prompt tells the player."""

from __future__ import annotations

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def topics(program: Program, step: ins.Ask) -> list[ex.Expr]:
    """The single values that the prompt shows, where working them out cannot fail.

    A piece that is shown by its name, as in "Send {b.name} where?", is given as the piece.
    """
    shown = step.prompt.arguments if step.prompt else ()
    found = (_named_piece(program, value) or value for value in shown)
    usable = (v for v in found if ex.is_plain(v) and not v.type.is_list and v.type.base != "text")
    return list(dict.fromkeys(usable))


def _named_piece(program: Program, value: ex.Expr) -> ex.Expr | None:
    """The piece, if `value` is a text that differs for each of its rows."""
    if not isinstance(value, ex.Lookup) or value.type.base != "text":
        return None
    piece = value.index.piece if isinstance(value.index, ex.Face) else value.index
    if piece.type.base != "piece":
        return None
    rows = len(program.tables[piece.type.table].ids)
    pieces, texts = program.tables[piece.type.table].pieces, program.arrays[value.array]
    own = texts if isinstance(value.index, ex.Face) else [texts[n] for n in pieces]
    return piece if len(set(own)) >= rows else None
