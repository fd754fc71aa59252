"""Checks once that a local is not `none`, where the rules need it many times.

What follows the check is then safe, so the other passes may tabulate, move or skip it.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.passes.scoped import (
    ScopedTransformer,
    free_locals,
    leading,
    substituted,
)


def check_once(program: Program) -> Program:
    return _Checker(program).run()


class _Checker(ScopedTransformer):
    def is_affected(self, step: ins.Instruction) -> bool:
        needs = step.find(ex.Need)
        return any(type(need.value) is ex.Local for need in needs) and self.is_hot(step)

    def _checked(self, node: ex.Expr) -> ex.Expr:
        for part in leading(node, self.spans, self.scope):
            match part:
                case ex.Need(ex.Local() as local) if self.span(local).optional:
                    reads = sum(ex.is_local(each, local.slot) for each in ex.walk(node))
                    if reads > 1 and local.slot in free_locals(node):
                        sure = self.fresh_local(self.type_of(local).sure)
                        body = substituted(node, {local.slot: sure})
                        return self.generic_visit(ex.Let(sure.slot, part, body))
        return self.generic_visit(node)

    visit_let = visit_logic = visit_either = visit_fold = visit_arithmetic = _checked

    def visit_need(self, node: ex.Need) -> ex.Expr:
        node = self.generic_visit(node)
        is_sure = isinstance(node.value, ex.Local) and not self.span(node.value).optional
        return replace(node.value, type=node.type) if is_sure else node
