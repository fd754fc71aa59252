"""Works out once a call or a loop that an expression has more than once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.visitor import mapped
from ruleengine.program.passes.scoped import (
    LOOPS,
    ScopedTransformer,
    bound_slot,
    free_locals,
    leading,
)


def share_subexpressions(program: Program) -> Program:
    return _Sharer(program).run()


class _Sharer(ScopedTransformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._forms: dict[int, tuple[Hashable, ex.Expr]] = {}
        self._repeated: set[Hashable] = set()

    def is_affected(self, step: ins.Instruction) -> bool:
        costly = [part for part in step.expressions if type(part) in LOOPS]
        outlines = Counter(getattr(part, "routine", None) or type(part) for part in costly)
        if len(outlines) == len(costly) or not self.is_hot(step):
            return False
        self._repeated = {form for form, n in Counter(map(self._form, costly)).items() if n > 1}
        return bool(self._repeated)

    def _form(self, node: ex.Expr) -> Hashable:
        if id(node) not in self._forms:
            self._forms[id(node)] = _form(node, {}), node
        return self._forms[id(node)][0]

    def _shared(self, node: ex.Expr) -> ex.Expr:
        if isinstance(node, ex.Logic):
            node = _leaning_right(node)
        for part in leading(node, self.spans, self.scope)[1:]:
            if type(part) not in LOOPS or (form := self._form(part)) not in self._repeated:
                continue
            inside = ex.walk(node)
            twins = {id(p): p for p in inside if type(p) in LOOPS and self._form(p) == form}
            is_movable = free_locals(part).keys().isdisjoint(map(bound_slot, inside))
            if is_movable and sum(id(each) in twins for each in inside) > 1:
                local = self.fresh_local(part.type)
                body = _replaced(node, twins, local)
                return self.generic_visit(ex.Let(local.slot, part, body))
        return self.generic_visit(node)

    visit_logic = visit_either = visit_compare = visit_arithmetic = visit_fold = _shared
    visit_call = visit_concat = _shared


def _replaced(node: ex.Expr, twins: dict[int, ex.Expr], local: ex.Local) -> ex.Expr:
    return local if id(node) in twins else mapped(node, lambda part: _replaced(part, twins, local))


def _leaning_right(node: ex.Logic) -> ex.Logic:
    """`a and (b and c)`, where what `b` works out is there for `c`."""
    while isinstance(left := node.left, ex.Logic) and left.op == node.op:
        node = ex.Logic(node.op, left.left, ex.Logic(node.op, left.right, node.right))
    return node


def _form(node: object, bound: dict[int, int]) -> Hashable:
    """Equal for expressions that differ only in where they are written, and in what they bind."""
    if isinstance(node, ex.Local):
        return bound.get(node.slot, node.slot), "local"
    if isinstance(node, ex.Const):
        return node
    if isinstance(node, tuple):
        return tuple(_form(part, bound) for part in node)
    if not isinstance(node, Node):
        return node
    if hasattr(node, "slot"):
        bound = {**bound, node.slot: -1 - len(bound)}
    names = (name for name in node.__struct_fields__ if name not in ("place", "message", "slot"))
    return type(node), *(_form(getattr(node, name), bound) for name in names)
