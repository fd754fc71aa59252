"""Takes out of a loop what is the same for every item.

What is safe and quick, or what the loop would start with, goes in front of it. Anything else that
is costly stays where it is, but is worked out only the first time that the loop gets there.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.visitor import mapped
from ruleengine.program.passes.scoped import (
    LOOPS,
    ScopedTransformer,
    bound_slot,
    free_locals,
    leading,
)

_FEWEST_PARTS = 3
_FEWEST_PARTS_TO_KEEP = 12
_FEWEST_ITEMS = 3


def hoist_invariants(program: Program) -> Program:
    return _Hoister(program).run()


class _Hoister(ScopedTransformer):
    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        source = self.span(node.source)
        if source.longest < _FEWEST_ITEMS:
            return self.generic_visit(node)
        first: set[int] = set()
        if source.is_safe and source.shortest and (node.condition or node.op != "count"):
            each = self.spans.inside(node, self.scope)[0]
            first.update(map(id, leading(node.condition or node.body, self.spans, each)))
        ahead: list[tuple[int, ex.Expr]] = []

        def hoisted(part: ex.Expr, varying: frozenset[int | None]) -> ex.Expr:
            if not part.CHILDREN or (isinstance(part, ex.Let) and part.once_in is not None):
                return part
            if _is_worth_a_name(part) and varying.isdisjoint(free_locals(part)):
                inside = ex.walk(part)
                is_costly = not LOOPS.isdisjoint(map(type, inside))
                is_free = not is_costly and self.span(part).is_safe and self._is_public(inside)
                is_ahead = is_free or id(part) in first
                first.discard(id(part))
                if is_ahead or is_costly or len(inside) >= _FEWEST_PARTS_TO_KEEP:
                    local = self.fresh_local(part.type)
                    if not is_ahead:
                        return ex.Let(local.slot, part, local, once_in=node.slot)
                    ahead.append((local.slot, part))
                    return local
            inner = varying | {bound_slot(part)}
            return mapped(part, lambda operand: hoisted(operand, inner))

        varying = frozenset((node.slot,))
        condition = node.condition and hoisted(node.condition, varying)
        body = hoisted(node.body, varying)
        if condition is node.condition and body is node.body:
            return self.generic_visit(node)
        return self._with(ahead, replace(node, condition=condition, body=body))

    def _with(self, ahead: list[tuple[int, ex.Expr]], loop: ex.Fold) -> ex.Expr:
        if not ahead:
            return self.generic_visit(loop)
        (slot, value), outer = ahead[0], self.scope
        value = self.visit(value)
        self.scope = self.spans.binding(slot, value, outer)
        body = self._with(ahead[1:], loop)
        self.scope = outer
        return ex.Let(slot, value, body)

    def _is_public(self, parts: list[ex.Expr]) -> bool:
        """A draft stops at the first secret that it reads, so none is read early."""
        return not any(
            isinstance(part, ex.Face | ex.Where | ex.Contents | ex.Top)
            or (
                isinstance(part, ex.Load)
                and self.program.variables[part.variable].seen_by != "everyone"
            )
            for part in parts
        )


def _is_worth_a_name(node: ex.Expr) -> bool:
    if node.type.is_list:  # Any other list is not built, or is looped over without being built.
        return isinstance(node, ex.Call | ex.Kernel | ex.Search | ex.Fold | ex.Let | ex.Concat)
    if isinstance(node, ex.Address):  # Analyses tell a zone's family by its address.
        return False
    return type(node) in LOOPS or len(ex.walk(node)) >= _FEWEST_PARTS
