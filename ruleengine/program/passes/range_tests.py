"""Turns `n in LOW..HIGH` into two comparisons, so that the range may be of any width."""

from __future__ import annotations

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.visitor import Transformer


def compare_with_ends(program: Program) -> Program:
    steps = (step for routine in program.routines for step in routine.code)
    if not any(type(part.items) is ex.Range for step in steps for part in step.find(ex.Position)):
        return program
    return _Comparer(program).run()


class _Comparer(Transformer):
    def visit_compare(self, node: ex.Compare) -> ex.Expr:
        match node := self.generic_visit(node):
            case ex.Compare(">" | "==", ex.Position(item, ex.Range(low, high)), ex.Const(0)):
                number = self.fresh_local(item.type)
                ends = ex.Compare("<", number, low), ex.Compare(">", number, high)
                # Under a `not`, the ends narrow no interval, so action ids stay as they were.
                inside = ex.Not(ex.Logic("or", *ends))
                return ex.Let(number.slot, item, inside if node.op == ">" else ex.Not(inside))
        return node
