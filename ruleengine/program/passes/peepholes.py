"""What a back end may leave undone, because no rule could tell."""

from __future__ import annotations

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_LONGEST_RUN = 16
_COSTLY = (ex.Fold, ex.Call, ex.Need, ex.Arithmetic, ex.Range, ex.Concat)


def is_plain(*nodes: ex.Expr | None) -> bool:
    """Cannot fail and costs no work, so nobody can tell whether it was worked out."""
    return not any(isinstance(part, _COSTLY) for n in nodes if n for part in ex.walk(n))


def is_copy(node: ex.Fold) -> bool:
    """It gives the items of its source, all of them and in order."""
    return node.op == "list" and node.condition is None and ex.is_local(node.body, node.slot)


def as_expression(routine: ins.Routine, at: int = 0) -> ex.Expr | None:
    """What a routine gives, if it is a short run of `return a if test` and then `return b`."""
    match routine.code[at : at + 2]:
        case (ins.Return(_, value), *_):
            return value
        case (ins.JumpUnless(_, test, target), ins.Return(_, then)) if at < target <= _LONGEST_RUN:
            otherwise = as_expression(routine, target)
            return ex.Either(test, then, otherwise) if then and otherwise else None
    return None


def best_possible(node: ex.Fold) -> ex.Expr | None:
    """In `min(x for ... if x >= bound)` and its like, nothing after the bound can be better."""
    test = {"min": ">=", "least": ">=", "max": "<=", "most": "<="}.get(node.op)
    match node.condition:
        case ex.Compare(op, left, ex.Local() | ex.Const() as bound) if op == test:
            is_free = not isinstance(node.source, ex.Fold) and is_plain(left)
            may_settle = any(isinstance(part, ex.Contents | ex.Top) for part in ex.walk(left))
            if (
                is_free
                and not may_settle
                and left == node.body
                and not ex.is_local(bound, node.slot)
            ):
                return bound
    return None


def are_unlike_pieces(program: Program, field: ins.Field) -> bool:
    """No two of the kind have one face, and the source names none twice."""
    if field.type.base != "piece":
        return False
    pieces = program.tables[field.type.table].pieces

    def has_no_repeats(node: ex.Expr | None, callers: tuple[int, ...]) -> bool:
        match node:
            case ex.Const(tuple() as values):
                return len(set(values)) == len(values)
            case ex.Fold("list") if ex.is_local(node.body, node.slot):
                return has_no_repeats(node.source, callers)
            case ex.Either():
                return all(has_no_repeats(arm, callers) for arm in (node.then, node.otherwise))
            case ex.Call() if node.routine not in callers:
                code, callers = program.routines[node.routine].code, (*callers, node.routine)
                returns = (step.value for step in code if isinstance(step, ins.Return))
                return all(has_no_repeats(value, callers) for value in returns)
        return isinstance(node, ex.Contents)

    faces = {program.faces[piece] for piece in pieces}
    return len(faces) == len(pieces) and has_no_repeats(field.source, ())
