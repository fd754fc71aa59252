"""What a piece's face alone decides."""

from __future__ import annotations

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import COMPARISONS


def value_for_face(program: Program, node: ex.Expr, slot: int, face: int) -> int | None:
    """Constant folding, given the face of the piece in `slot`. `None` if play decides."""
    match node:
        case ex.Const(int() as value):
            return value
        case ex.Face() if ex.is_local(node.piece, slot):
            return face
        case ex.Lookup() if (index := value_for_face(program, node.index, slot, face)) is not None:
            entry = program.arrays[node.array][index]
            return entry if isinstance(entry, int) else None
        case ex.Not() if (inner := value_for_face(program, node.value, slot, face)) is not None:
            return not inner
        case ex.Compare(op, first, second) | ex.Logic(op, first, second):
            left, right = (
                value_for_face(program, first, slot, face),
                value_for_face(program, second, slot, face),
            )
            if op == "and" and 0 in (left, right):
                return 0
            if left is not None and right is not None:
                return COMPARISONS[op](left, right) if op in COMPARISONS else left or right
    return None


def keeps_one_face(program: Program, node: ex.Fold) -> bool:
    """Whether the pieces that pass the fold's test are all copies, as with `c.colour == wanted`."""
    if node.source.type.base != "piece":
        return False
    faces = {program.faces[piece] for piece in program.tables[node.source.type.table].pieces}

    def fixes_the_face(test: ex.Expr | None) -> bool:
        match test:
            case ex.Logic("and", left, right):
                return fixes_the_face(left) or fixes_the_face(right)
            case ex.Compare("==", left, right):
                return is_matched(left, right) or is_matched(right, left)
        return False

    def is_matched(printed: ex.Expr, wanted: ex.Expr) -> bool:
        if ex.reads(wanted, node.slot):
            return False
        values = [value_for_face(program, printed, node.slot, face) for face in faces]
        if isinstance(wanted, ex.Const) and None not in values:
            return sum(value == wanted.value for value in values) < 2
        return None not in values and len(set(values)) == len(values)

    return fixes_the_face(node.condition)
