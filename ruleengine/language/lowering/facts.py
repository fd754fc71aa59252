"""Revealing one fact about a piece, as in `reveal(c.colour)` or `look(p, c.rank > 5)`.

A fact is a value that is worked out from what is printed on one piece. Working it out for every
face in that piece's place tells which faces it rules out.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from msgspec.structs import replace

from ruleengine.diagnostics import error
from ruleengine.i18n import msg, problem
from ruleengine.language.builders.routine import Code, Loop
from ruleengine.language.lowering.body import Body
from ruleengine.language.lowering.coercion import sure
from ruleengine.language.lowering.relocation import free_slots
from ruleengine.language.symbols.entries import Typed, typed
from ruleengine.program.analysis.value_flow import unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.program.ir.visitor import mapped
from ruleengine.syntax.expressions import Span


class Fact(NamedTuple):
    pieces: ex.Expr
    """The list of those that it is about."""
    values: ex.Expr
    """The list of the values that it has for each face."""
    by_place: bool = False


def fact_of(body: Body, value: Typed, at: Span) -> Fact | None:
    """The value as a fact about the first hidden piece in it. None if it reads none."""
    found = _written_out(body, value.expr, {}, ())
    if isinstance(found, ex.Fold) and found.op == "list" and found.source.type.base == "piece":
        each = body.read(found.slot)
        values = _for_each_face(body, found.body, each, at)
        return Fact(_after_calls(body, value, replace(found, body=each)), values)
    bound = {part.slot for part in ex.walk(found) if isinstance(part, ex.Binder)}
    read = [piece for piece in _pieces_read(found) if bound.isdisjoint(free_slots(piece))]
    as_written = [_bare(piece) for piece in (*_pieces_read(value.expr), *read)]
    pieces = sorted(read, key=lambda piece: as_written.index(_bare(piece)))
    if not pieces or value.type.is_list:
        return None
    piece = min(pieces, key=lambda piece: _openness(body, piece))
    values = _for_each_face(body, found, piece, at)
    pieces_told = ex.MakeList((_after_calls(body, value, sure(typed(piece), at).expr),))
    return Fact(pieces_told, values, isinstance(unwrapped(piece), ex.Top))


def _after_calls(body: Body, fact: Typed, then: ex.Expr) -> ex.Expr:
    """The fact's functions are written out for each face. This calls them too, so that coverage
    sees them run."""
    has_calls = any(isinstance(part, ex.Call) for part in ex.walk(fact.expr))
    return ex.Let(body.slot(fact.type), fact.expr, then) if has_calls else then


def for_all(source: ex.Expr, each: ex.Expr, code: Code, loop: Loop) -> ins.Narrow | None:
    """One step in place of a loop that only reveals the same fact about each of its pieces.

    Those who are told then know that the pieces are different ones, and read one sentence.
    """
    *tests, step = code or [0]
    if not isinstance(step, ins.Narrow) or not isinstance(each, ex.Local):
        return None
    item = step.pieces.items[0] if isinstance(step.pieces, ex.MakeList) else None
    if item is None or (item.body if isinstance(item, ex.Let) else item) != each:
        return None
    slot, condition = each.slot, None
    if len(tests) == 1 and isinstance(test := tests[0], ins.JumpUnless):
        condition = test.condition if test.target == loop.again else None
    varies = slot in free_slots(step.values) | free_slots(step.audience)
    if varies or (tests and condition is None):
        return None
    return replace(step, pieces=ex.Fold("list", source, slot, condition, item, step.place))


def _for_each_face(body: Body, fact: ex.Expr, piece: ex.Expr, at: Span) -> ex.Expr:
    face, table = body.local(NUMBER), body.symbols.tables[piece.type.table]

    def is_it(node: ex.Expr) -> bool:
        return node.type.base == "piece" and _bare(node) == _bare(piece)

    def with_face(node: Any) -> Any:
        match node:
            case ex.Face(inner) if is_it(inner):
                return face
            case ex.Compare(op, inner, ex.Const(other)) if other == NONE and is_it(inner):
                return ex.TRUE if op == "!=" else ex.FALSE
        return mapped(node, with_face)

    value = with_face(fact)
    if (
        value.type.is_list
        or value.type.base in ("piece", "zone")
        or any(map(is_it, ex.walk(value)))
    ):
        message = problem(
            "not-a-fact",
            "`{text}` is not one value that follows from what is printed on a piece",
            text=at.text,
        )
        hint = msg(
            "use columns that never change, and functions of one expression, as in"
            " `reveal(c.colour)`; to tell anything else, use an `announce` step"
        )
        raise error(at.place, message, hint)
    count = table.face_count(body.context.players)
    faces = ex.Const(tuple(range(count)), NUMBER.listed)
    return ex.Fold("list", faces, face.slot, None, value, at.place)


def _written_out(body: Body, node: Any, names: dict[int, ex.Expr], calls: tuple[int, ...]) -> Any:
    """With each name for a piece, and each one-expression function of a piece, written out.

    `names` says what to write for a local. Inside `calls`, each local needs a slot of ours.
    """

    def inner(part: Any, more: dict[int, ex.Expr] = names) -> Any:
        return _written_out(body, part, more, calls)

    match node:
        case ex.Local():
            return names.get(node.slot, node)
        case ex.Let() if node.value.type.base == "piece" and not node.value.type.is_list:
            return inner(node.body, {**names, node.slot: inner(node.value)})
        case ex.Let() | ex.Fold() | ex.Search() if calls:
            own = body.local(node.value.type if isinstance(node, ex.Let) else node.source.type.item)
            renamed = mapped(node, lambda part: inner(part, {**names, node.slot: own}))
            return replace(renamed, slot=own.slot)
        case ex.Call() if node.routine not in calls:
            routine = body.program.routines[node.routine]
            takes_piece = any(argument.type.base == "piece" for argument in node.arguments)
            if takes_piece and routine and routine.formula:
                arguments = dict(enumerate(map(inner, node.arguments)))
                return _written_out(body, routine.formula, arguments, (*calls, node.routine))
    return mapped(node, inner)


def _bare(node: Any) -> Any:
    """Equal for expressions that were written alike in different places."""
    node = mapped(unwrapped(node), _bare)
    if isinstance(node, ex.Local):
        return replace(node, type=node.type.sure)
    return replace(node, place=None) if "place" in node.__struct_fields__ else node


def _pieces_read(node: ex.Expr) -> Iterator[ex.Expr]:
    """From left to right, the pieces whose faces are read or which are given to a function."""
    for part in ex.operands(node):
        if isinstance(node, ex.Face | ex.Call) and part.type.base == "piece":
            if not part.type.is_list:
                yield part
        else:
            yield from _pieces_read(part)


def _openness(body: Body, piece: ex.Expr) -> int:
    """-1 if the piece was taken from a hidden zone, 1 if from where all see it, and else 0."""
    node: ex.Expr | None = piece
    steps = reversed(body.code)
    while node is not None and not isinstance(node, ex.Top | ex.Contents):
        match node:
            case ex.Need(inner) | ex.Item(inner) | ex.Fold(_, inner):
                node = inner
            case ex.Local(slot):
                node = next(filter(None, (_source(body, step, slot) for step in steps)), None)
            case _:
                node = None
    if node is None or (family := family_at(body.program.zones, node.zone)) is None:
        return 0
    is_face_up = family.shows_top and isinstance(node, ex.Top)
    return 1 if family.seen_by == "everyone" or is_face_up else -1


def _source(body: Body, step: ins.Instruction | int, slot: int) -> ex.Expr | None:
    """What the instruction sets the local to, or picks it from."""
    match step:
        case ins.SetLocal() if step.slot == slot:
            return step.value
        case ins.Next() if step.slot == slot:
            return body.read(step.items)
        case ins.Ask():
            fields = (field for branch in step.branches for field in branch.fields)
            return next((field.source for field in fields if field.slot == slot), None)
    return None
