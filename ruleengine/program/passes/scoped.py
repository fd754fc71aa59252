"""What the passes over loops share: a transformer that knows each local's bounds, and helpers."""

from __future__ import annotations

from collections.abc import Mapping

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.program.analysis.hot_code import HotCode
from ruleengine.program.analysis.spans import Scope, Span, Spans
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.program.ir.visitor import N, Transformer, changed, mapped

LOOPS = frozenset((ex.Fold, ex.Call, ex.Kernel, ex.Search))
"""The expressions that may take long."""
_OUTSIDE = frozenset(("value", "source", "starts", "goals", "limit"))
"""The fields of an expression that binds a local, in which that local is not bound."""


class ScopedTransformer(Transformer):
    """While an expression is visited, `scope` holds what is known of the locals there."""

    scope: Scope

    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.spans, self._hot = Spans(program), HotCode(program)

    def rewrite_routine(self, number: int) -> ins.Routine:
        self.scope = Scope(self.program.routines[number].locals)
        return super().rewrite_routine(number)

    def is_affected(self, step: ins.Instruction) -> bool:
        return not {ex.Fold, ex.Search}.isdisjoint(map(type, step.expressions)) and self.is_hot(
            step
        )

    def is_hot(self, step: ins.Instruction) -> bool:
        return self._hot.holds(self.routine_number, step)

    def span(self, node: ex.Expr) -> Span:
        return self.spans.of(node, self.scope)

    def type_of(self, local: ex.Local) -> Type:
        """As it was declared, whatever has been tested since."""
        return self._locals[local.slot]

    def visit_in(self, scope: Scope, node: ex.Expr) -> ex.Expr:
        outer, self.scope = self.scope, scope
        node = self.visit(node)
        self.scope = outer
        return node

    def generic_visit(self, node: N) -> N:
        spans, scope = self.spans, self.scope
        if isinstance(node, ex.Logic):
            left = self.visit(node.left)
            right = self.visit_in(spans.assuming(left, node.op == "and", scope), node.right)
            return changed(node, left=left, right=right)
        if isinstance(node, ex.Either):
            test = self.visit(node.condition)
            then = self.visit_in(spans.assuming(test, True, scope), node.then)
            otherwise = self.visit_in(spans.assuming(test, False, scope), node.otherwise)
            return changed(node, condition=test, then=then, otherwise=otherwise)
        if isinstance(node, ex.Let):
            value = self.visit(node.value)
            body = self.visit_in(spans.binding(node.slot, value, scope), node.body)
            return changed(node, value=value, body=body)
        if isinstance(node, ex.Fold):
            source = self.visit(node.source)
            each = spans.binding(node.slot, source, scope)
            kept = node.condition and self.visit_in(each, node.condition)
            body = self.visit_in(spans.assuming(kept, True, each), node.body)
            return changed(node, source=source, condition=kept, body=body)
        return super().generic_visit(node)


def substituted(node: ex.Expr, values: Mapping[int, ex.Const | ex.Local]) -> ex.Expr:
    """The expression with these in place of its free locals."""
    if isinstance(node, ex.Local):
        return replace(values[node.slot], type=node.type) if node.slot in values else node
    if (slot := bound_slot(node)) not in values:
        return mapped(node, lambda part: substituted(part, values))
    rest = {other: value for other, value in values.items() if other != slot}
    outside = {name: substituted(part, values) for name, part in _outside(node).items()}
    return replace(mapped(node, lambda part: substituted(part, rest)), **outside)


def bound_slot(node: ex.Expr) -> int | None:
    return getattr(node, "slot", None) if node.CHILDREN else None


def _outside(binder: ex.Expr) -> dict[str, ex.Expr]:
    parts = ((name, getattr(binder, name)) for name in binder.CHILDREN if name in _OUTSIDE)
    return {name: part for name, part in parts if part is not None}


def free_locals(node: ex.Expr | None) -> dict[int, ex.Local]:
    """The locals that it reads and does not bind, by slot."""
    if node is None or isinstance(node, ex.Local):
        return {} if node is None else {node.slot: node}
    found: dict[int, ex.Local] = {}
    for part in ex.operands(node):
        found.update(free_locals(part))
    if (slot := bound_slot(node)) in found and not any(
        slot in free_locals(part) for part in _outside(node).values()
    ):
        del found[slot]
    return found


def leading(node: ex.Expr, spans: Spans, scope: Scope) -> list[ex.Expr]:
    """The parts that are always worked out before anything unsafe, outermost first.

    Any of them that reads no local bound in `node` may be worked out ahead of it.
    """
    found = [node]
    if isinstance(node, ex.Logic | ex.Either | ex.Fold):
        return found + leading(ex.operands(node)[0], spans, scope)
    if isinstance(node, ex.Let):
        found += leading(node.value, spans, scope)
        if spans.of(node.value, scope).is_safe:
            found += leading(node.body, spans, spans.binding(node.slot, node.value, scope))
    elif bound_slot(node) is None:
        for part in ex.operands(node):
            found += leading(part, spans, scope)
            if not spans.of(part, scope).is_safe:
                break
    return found


def table_index(keys: list[tuple[ex.Expr, Span]]) -> ex.Expr:
    """The place of these values among all those in their spans. The last changes fastest."""
    offset, stride = 0, 1
    terms: list[ex.Expr] = []
    strides: list[int] = []
    for key, span in reversed(keys):
        low = span.low - span.optional
        if span.optional:  # `NONE` is the lowest of all.
            key = ex.Arithmetic("max", key, ex.Const(low), Place(""), NUMBER)
        elif isinstance(key, ex.Local):
            key = replace(key, type=key.type.sure)
        offset, terms, strides = offset - low * stride, [key, *terms], [stride, *strides]
        stride *= span.size
    return ex.Address(offset, tuple(terms), tuple(strides))
