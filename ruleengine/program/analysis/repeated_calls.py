"""Which routines are called again and again, and which of them with the same arguments."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TypeAlias

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_Inputs: TypeAlias = dict[int, frozenset[int]]
"""For a local, the parameters and the loops' items that it is worked out from."""


class RepeatedCalls:
    def __init__(self, program: Program, calls: CallGraph) -> None:
        self.callers: Counter[int] = Counter()
        """How many expressions call each routine."""
        self._in_loops: set[int] = set()
        self._narrower: defaultdict[int, set[int]] = defaultdict(set)
        self.with_same_arguments: set[int] = set()
        """Those called where something changes that their arguments do not depend on."""
        for number, routine in enumerate(program.routines):
            self._caller, self._parameters = number, frozenset(range(routine.parameters))
            inputs = {slot: frozenset((slot,)) for slot in self._parameters}
            for at in sorted({at for at, call in routine.calls if type(call) is ex.Call}):
                self._step(routine.code[at], inputs)
        self.in_loops = set(calls.closure(self._in_loops))
        """Those called for each item of a loop, or by one that is."""
        for caller in self.in_loops:
            self.with_same_arguments |= self._narrower[caller]

    def _step(self, step: ins.Instruction, inputs: _Inputs) -> None:
        if not isinstance(step, ins.Ask):
            for part in ex.operands(step):
                self._visit(part, inputs, frozenset())
            return
        for branch in step.branches:
            loops, inner = frozenset[int](), dict(inputs)
            for field in branch.fields:
                inner[field.slot] = self._visit(field.source, inner, loops) | {field.slot}
                loops |= {field.slot}
            self._visit(branch.where or ex.TRUE, inner, loops)
            self._visit(branch.condition or ex.TRUE, inputs, frozenset())

    def _visit(self, node: ex.Expr, inputs: _Inputs, loops: frozenset[int]) -> frozenset[int]:
        """Gives what the expression is worked out from."""
        if isinstance(node, ex.Local):
            return inputs.get(node.slot, self._parameters)
        found, parts = frozenset[int](), ex.operands(node)
        if isinstance(node, ex.Binder):
            found = self._visit(parts.pop(0), inputs, loops)
            own = frozenset(() if isinstance(node, ex.Let) else (node.slot,))
            inputs, loops = {**inputs, node.slot: found | own}, loops | own
        found = found.union(*(self._visit(part, inputs, loops) for part in parts))
        if isinstance(node, ex.Call):
            self.callers[node.routine] += 1
            if loops:
                self._in_loops.add(node.routine)
            if found & loops and not loops <= found:
                self.with_same_arguments.add(node.routine)
            if not self._parameters <= found:
                self._narrower[self._caller].add(node.routine)
        return found
