"""What a question is about, as far as its prompt tells the player."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.program.analysis.value_flow import unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.texts import Subject
from ruleengine.program.ir.values import Value


def topics(program: Program, step: ins.Ask) -> list[ex.Expr]:
    """The single values that the prompt shows, where working them out cannot fail.

    A piece that is shown by its name, as in "Send {b.name} where?", is given as the piece.
    """
    typed = zip(step.prompt.arguments, step.prompt.types, strict=True) if step.prompt else ()
    shown = (value for value, type_ in typed if type_.base != "target")
    found = (_named_piece(program, value) or value for value in shown)
    usable = (v for v in found if ex.is_plain(v) and not v.type.is_list and v.type.base != "text")
    return list(dict.fromkeys(usable))


def picks_so_far(step: ins.Ask) -> list[ex.Expr]:
    """For a step that adds to a set: how many picks it has, and the first few, or `none`."""
    if step.picked is None:
        return []
    return [ex.Length(step.picked), *(ex.Item(step.picked, ex.Const(n)) for n in range(1, 5))]


def own_cell(program: Program, step: ins.Ask, value: ex.Expr) -> Value | None:
    """What a value such as `this.name` always is, in a question that one row's own code asks."""
    if not isinstance(value, ex.Lookup) or step.origin.row is None:
        return None
    piece = value.index.piece if isinstance(value.index, ex.Face) else value.index
    if not ex.is_local(piece, 0) or piece.type.base != "piece":
        return None
    table = program.tables[piece.type.table]
    if table.name != step.origin.row.table or step.origin.trigger is not None:
        return None
    row = table.ids.index(step.origin.row.id)
    first = next((n for n in table.pieces if program.faces[n] == row), None)
    index = row if isinstance(value.index, ex.Face) else first
    return None if index is None else program.arrays[value.array][index]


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


def shown_value(argument: ex.Expr, is_named: bool) -> ex.Expr | None:
    """The single value that a prompt's argument shows, if it can vary and cannot fail.

    With `is_named`, that is the piece or the row whose text the argument is.
    """
    value = argument
    if is_named:
        if not isinstance(value, ex.Lookup):
            return None
        value = value.index.piece if isinstance(value.index, ex.Face) else value.index
    value = unwrapped(value)
    if is_named and value.type.base not in ("piece", "row"):
        return None
    is_usable = ex.is_plain(value) and not value.type.is_list and not isinstance(value, ex.Const)
    return value if is_usable else None


def subjects_of(step: ins.Ask) -> list[tuple[Subject, ex.Expr]]:
    """Each subject of the prompt with its value, but for any that a pass has folded away."""
    if step.prompt is None:
        return []
    arguments = step.prompt.arguments
    found = ((s, shown_value(arguments[s.argument], s.is_named)) for s in step.prompt.subjects)
    return [
        (subject, value)
        for subject, value in found
        if value is not None and (not subject.is_named or value.type.sure == subject.type.sure)
    ]


def subject_indexes(step: ins.Ask, names: Sequence[str]) -> list[int] | None:
    """Where each of the names is in `subjects_of`, or None if one is not."""
    shown = list(enumerate(subjects_of(step))) if names else []
    places = {name: index for index, (subject, _) in shown for name in subject.names}
    return [places[name] for name in names] if places.keys() >= set(names) else None


def may_be_background(step: ins.Ask, subject: Subject) -> bool:
    """Whether the prompt may show the subject only to set the scene, and not as the thing to use.

    That is so if it names a player, as in "{p} played {card}. Block it?", or if an answer chooses
    another of the subject's kind, as in "Play which card on {pile.top}?".
    """
    if step.prompt and any(shown.base == "player" for shown in step.prompt.types):
        return True
    types = (field.type for branch in step.branches for field in branch.fields)
    return any(t.base in ("piece", "row") and t.table == subject.type.table for t in types)
