"""Puts formulas in place of calls to them."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.analysis.open_loops import OpenLoops
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.shorthands import with_lets
from ruleengine.program.ir.visitor import Transformer

_MOST_INLINED_NODES = 40
_MOST_NODES_IN_A_LOOP = 80
_DEEPEST_INLINING = 4
_MOST_NODES_FOR_A_CALL = 160


def inline_calls(program: Program) -> Program:
    """Replaces each call to a small formula, unless that is memoized or may recur."""
    return _Inliner(program).run()


class _Inliner(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._sizes: dict[int, int] = {}
        self._renamed: dict[int, ex.Const | ex.Local] | None = None
        """Inside a formula that is being inlined: what stands for each of its locals."""
        self._callee: ins.Routine | None = None
        self._depth = self._budget = self._folds = 0
        self._loops = OpenLoops(program)

    def is_affected(self, step: ins.Instruction) -> bool:
        return ex.Call in map(type, step.expressions)

    def visit_call(self, node: ex.Call) -> ex.Expr:
        node, callee = self.generic_visit(node), self.program.routines[node.routine]
        formula = callee.formula
        if formula is None or callee.memo is not None or node.discount > 1:
            return node
        if callee.call_cost != ins.FREE_CALL and self._loops.is_recursive(node.routine):
            return node
        if node.routine not in self._sizes:
            self._sizes[node.routine] = len(callee.code[0].expressions)
        if self._depth == 0:
            self._budget = _MOST_NODES_FOR_A_CALL
        size = self._sizes[node.routine]
        most = _MOST_NODES_IN_A_LOOP if self._folds else _MOST_INLINED_NODES
        if size > min(most, self._budget) or self._depth == _DEEPEST_INLINING:
            return node
        self._budget -= size
        return self._expanded(callee, formula, node.arguments)

    def _expanded(
        self, callee: ins.Routine, formula: ex.Expr, arguments: tuple[ex.Expr, ...]
    ) -> ex.Expr:
        """Each argument is still worked out once, in order, and before the formula."""
        renamed: dict[int, ex.Const | ex.Local] = {}
        bindings = []
        for slot, argument in enumerate(arguments):
            if isinstance(argument, ex.Const | ex.Local):
                renamed[slot] = argument
            else:
                renamed[slot] = local = self.fresh_local(callee.locals[slot])
                bindings.append((local.slot, argument))
        outer = self._callee, self._renamed, self._depth
        self._callee, self._renamed, self._depth = callee, renamed, self._depth + 1
        body = self.visit(formula)
        self._callee, self._renamed, self._depth = outer
        return with_lets(bindings, body)

    def visit_local(self, node: ex.Local) -> ex.Expr:
        return node if self._renamed is None else replace(self._renamed[node.slot], type=node.type)

    def visit_let(self, node: ex.Binder) -> ex.Expr:
        """A local that the formula binds gets a slot of its own in the caller."""
        if self._callee is None or self._renamed is None:
            return self.generic_visit(node)
        if node.slot not in self._renamed:
            self._renamed[node.slot] = self.fresh_local(self._callee.locals[node.slot])
        local = self._renamed[node.slot]
        assert isinstance(local, ex.Local)
        return replace(self.generic_visit(node), slot=local.slot)

    def visit_fold(self, node: ex.Fold | ex.Search) -> ex.Expr:
        self._folds += 1
        found = self.visit_let(node)
        self._folds -= 1
        return found

    visit_search = visit_fold
