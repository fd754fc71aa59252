"""Peephole optimisations: each looks at one small pattern in an expression."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE
from ruleengine.program.ir.visitor import Transformer

_MEMBERSHIP = {">": "==", "!=": "==", "<=": "!=", "==": "!="}
"""For a comparison of a position with 0, the comparison of two zones that means the same."""
_BOUNDING_TEST = {"min": ">=", "least": ">=", "max": "<=", "most": "<="}


def simplify(program: Program) -> Program:
    return _Simplifier(program).run()


class _Simplifier(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._kinds_in_piles = {z.type.table for z in program.zones if z.seen_by == "nobody"}

    def is_affected(self, step: ins.Instruction) -> bool:
        return not {ex.Position, ex.Fold}.isdisjoint(map(type, step.expressions))

    def visit_compare(self, node: ex.Compare) -> ex.Expr:
        """`piece in zone` and `piece not in zone` ask where the piece is, and scan nothing."""
        node = self.generic_visit(node)
        match node:
            case ex.Compare(op, ex.Position(piece, ex.Contents() as contents), ex.Const(0)):
                may_settle = contents.ordered and contents.table in self._kinds_in_piles
                is_own_kind = (piece.type.base, piece.type.table) == ("piece", contents.table)
                if op in _MEMBERSHIP and is_own_kind and not may_settle:
                    return self._lies_in(_MEMBERSHIP[op], piece, contents) or node
        return node

    def _lies_in(self, op: str, piece: ex.Expr, contents: ex.Contents) -> ex.Expr | None:
        if not piece.type.optional:
            return ex.Compare(op, ex.Where(piece, contents.table), contents.zone)
        if not ex.is_skippable(contents.zone):
            return None  # It would be skipped for a missing piece, and that could be noticed.
        local = self.fresh_local(piece.type)
        exists = ex.Compare("!=", local, ex.Const(NONE, piece.type))
        where = ex.Where(replace(local, type=piece.type.sure), contents.table)
        found = ex.Logic("and", exists, ex.Compare("==", where, contents.zone))
        return ex.Let(local.slot, piece, found if op == "==" else ex.Not(found))

    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        node = self.generic_visit(node)
        if node.op == "list" and node.condition is None and ex.is_local(node.body, node.slot):
            return replace(node, is_copy=True)
        bound = _best_possible(node)
        return node if bound is None else replace(node, stop_at=bound)


def _best_possible(node: ex.Fold) -> ex.Expr | None:
    """In `min(x for ... if x >= bound)` and its like, the bound: no later item can beat it."""
    match node.condition:
        case ex.Compare(op, left, ex.Local() | ex.Const() as bound):
            if op != _BOUNDING_TEST.get(node.op) or left != node.body:
                return None
            return bound if ex.is_skippable(left) and not ex.is_local(bound, node.slot) else None
    return None
