"""Joins a loop with the one that builds its list, so that no list is built and it can stop early.

The building must be safe, or a fault in it could be skipped or come in another order.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.shorthands import contains
from ruleengine.program.passes.scoped import ScopedTransformer, free_locals, substituted

_OVER_PARTS: dict[str, ex.FoldOp] = {"any": "any", "all": "all", "list": "flat", "count": "sum"}
"""How to combine what a fold gives for each part of a `flat`."""
_LONGEST_REVERSED = 128


def fuse_loops(program: Program) -> Program:
    return _Fuser(program).run()


class _Fuser(ScopedTransformer):
    def visit_fold(self, node: ex.Fold) -> ex.Expr:
        return self._fused(self.generic_visit(node))

    def _fused(self, node: ex.Fold) -> ex.Expr:
        match inner := node.source:
            case ex.Let(slot, value, ex.Fold() | ex.Let() as body) if not _reads(node, slot):
                outer, self.scope = self.scope, self.spans.binding(slot, value, self.scope)
                fused = self._fused(within := replace(node, source=body))
                self.scope = outer
                return node if fused is within else replace(inner, body=fused)
            case ex.Fold("list") if self._may_join(node, inner):
                if ex.is_local(inner.body, inner.slot):
                    return self._fused(_filtered(node, inner))
                if node.condition is None and node.op not in ("sort", "least", "most"):
                    named = ex.Let(node.slot, inner.body, node.body)
                    body_or_own = inner.body if ex.is_local(node.body, node.slot) else named
                    return self._fused(
                        replace(inner, op=node.op, body=body_or_own, place=node.place)
                    )
            case ex.Fold("flat") if node.op in _OVER_PARTS and self._may_join(node, inner):
                if self.span(inner).is_safe:
                    scope, self.scope = self.scope, self.spans.inside(inner, self.scope)[1]
                    part = self._fused(replace(node, source=inner.body))
                    self.scope = scope
                    return replace(inner, op=_OVER_PARTS[node.op], body=part, place=node.place)
            case ex.Range(ex.Const(int() as low), ex.Const(int() as high)) if node.op == "max":
                # The highest number that passes is the first from the top.
                is_short = high - low < _LONGEST_REVERSED and ex.is_local(node.body, node.slot)
                if is_short and self.spans.is_safe_inside(node, self.scope):
                    downwards = ex.Const(tuple(range(high, low - 1, -1)), inner.type)
                    return replace(node, op="first", source=downwards)
        return node

    def _may_join(self, node: ex.Fold, inner: ex.Fold) -> bool:
        return not _reads(node, inner.slot) and self.spans.is_safe_inside(inner, self.scope)

    def visit_compare(self, node: ex.Compare) -> ex.Expr:
        """Whether a list is empty, or holds an item, is known at the first item that tells."""
        match node:
            case ex.Compare(">" | "!=" | "==", ex.Length(items), ex.Const(0)) if _is_built(items):
                found = self._as_loop("any", items, ex.TRUE)
            case ex.Compare(">" | "==", ex.Position(item, items), ex.Const(0)) if _is_built(items):
                found = self._holds(self.visit(items), item)
            case _:
                found = None
        if found is None:
            return self.generic_visit(node)
        return ex.Not(found) if node.op == "==" else found

    def visit_length(self, node: ex.Length) -> ex.Expr:
        counted = _is_built(node.items) and self._as_loop("count", node.items, ex.Const(1))
        return counted or self.generic_visit(node)

    def _as_loop(self, op: ex.FoldOp, items: ex.Expr, body: ex.Const) -> ex.Expr | None:
        built, item = items, self.fresh_local(items.type.item)
        while isinstance(built, ex.Let):
            built = built.body
        assert isinstance(built, ex.Fold)
        loop = ex.Fold(op, self.visit(items), item.slot, None, body, built.place)
        return None if (fused := self._fused(loop)) is loop else fused

    def _holds(self, items: ex.Expr, item: ex.Expr) -> ex.Expr | None:
        """`x in [c in cells if test]` tests `x` alone."""
        if not isinstance(items, ex.Fold) or not isinstance(item, ex.Local | ex.Const):
            return None
        is_filter = items.op == "list" and ex.is_local(items.body, items.slot)
        if not is_filter or not self.spans.is_safe_inside(items, self.scope):
            return None
        is_among = contains(items.source, item)
        local = self.fresh_local(item.type.maybe)
        test = substituted(items.condition or ex.TRUE, {items.slot: local})
        return ex.Logic("and", is_among, ex.Let(local.slot, item, test))


def _is_built(items: ex.Expr) -> bool:
    if isinstance(items, ex.Let):
        return _is_built(items.body)
    return isinstance(items, ex.Fold) and items.op in ("list", "flat")


def _reads(node: ex.Fold, slot: int) -> bool:
    return slot != node.slot and slot in free_locals(node.condition) | free_locals(node.body)


def _filtered(node: ex.Fold, inner: ex.Fold) -> ex.Fold:
    """The fold over the source of the filter that was its source."""
    item = {node.slot: ex.Local(inner.slot, inner.body.type)}
    tests = ex.conjuncts(inner.condition)
    tests += (substituted(test, item) for test in ex.conjuncts(node.condition))
    body, condition = substituted(node.body, item), ex.conjunction(tests)
    return replace(inner, op=node.op, condition=condition, body=body, place=node.place)
