"""Turns small pure routines into formulas, and puts formulas in place of calls to them."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.visitor import Transformer

_MOST_MERGED_INSTRUCTIONS = 16
_MOST_INLINED_NODES = 40
_DEEPEST_INLINING = 4
_MOST_NODES_FOR_A_CALL = 160


def merge_returns(program: Program) -> Program:
    """If-conversion: `return a if test` and then `return b` becomes `return a if test else b`."""

    def merged(routine: ins.Routine) -> ins.Routine:
        if routine.formula is not None or (value := _returned(routine.code, 0)) is None:
            return routine
        return replace(routine, code=(ins.Return(routine.code[0].origin, value),))

    return replace(program, routines=tuple(map(merged, program.routines)))


def _returned(code: tuple[ins.Instruction, ...], at: int) -> ex.Expr | None:
    match code[at : at + 2]:
        case (ins.Return(value=value), *_):
            return value
        case (ins.JumpUnless(_, test, target), ins.Return(_, then)) if then is not None:
            if at < target <= _MOST_MERGED_INSTRUCTIONS and (otherwise := _returned(code, target)):
                return ex.Either(test, then, otherwise)
    return None


def inline_calls(program: Program) -> Program:
    """Replaces each free call to a small formula that is not memoized with the formula itself."""
    return _Inliner(program).run()


class _Inliner(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._sizes: dict[int, int] = {}
        self._renamed: dict[int, ex.Const | ex.Local] | None = None
        """Inside a formula that is being inlined: what stands for each of its locals."""
        self._callee: ins.Routine | None = None
        self._depth = self._budget = 0

    def is_affected(self, step: ins.Instruction) -> bool:
        return ex.Call in map(type, step.expressions)

    def visit_call(self, node: ex.Call) -> ex.Expr:
        node, callee = self.generic_visit(node), self.program.routines[node.routine]
        formula = callee.formula
        if formula is None or callee.memo is not None or callee.call_cost != ins.FREE_CALL:
            return node
        if node.routine not in self._sizes:
            self._sizes[node.routine] = len(callee.code[0].expressions)
        if self._depth == 0:
            self._budget = _MOST_NODES_FOR_A_CALL
        size = self._sizes[node.routine]
        if size > min(_MOST_INLINED_NODES, self._budget) or self._depth == _DEEPEST_INLINING:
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
        for slot, argument in reversed(bindings):
            body = ex.Let(slot, argument, body)
        return body

    def visit_local(self, node: ex.Local) -> ex.Expr:
        return node if self._renamed is None else replace(self._renamed[node.slot], type=node.type)

    def visit_let(self, node: ex.Let | ex.Fold | ex.Search) -> ex.Expr:
        """A local that the formula binds gets a slot of its own in the caller."""
        if self._callee is None or self._renamed is None:
            return self.generic_visit(node)
        if node.slot not in self._renamed:
            self._renamed[node.slot] = self.fresh_local(self._callee.locals[node.slot])
        local = self._renamed[node.slot]
        assert isinstance(local, ex.Local)
        return replace(self.generic_visit(node), slot=local.slot)

    visit_fold = visit_search = visit_let
