"""Works out values on the table as it is before the first step, where nothing is secret yet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from ruleengine.engine.faults import Fault
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.position import Position
from ruleengine.program import limits
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import Value


class BeforePlay:
    def __init__(self, program: Program) -> None:
        self.program = program
        self._machine = Machine(program)
        self._closure = cache(self._machine.closure)
        self._position: Position | None = None

    def value(self, expr: Expr, frame: Sequence[int]) -> Value:
        """`frame` has a value for each of the expression's locals. Raises `RuleFault`."""
        try:
            position = self._position = self._position or self._machine.new_position(0, False)
            position.work, position.depth = limits.WORK_BETWEEN_ANSWERS, 0
            value: Value = self._closure(expr)(position, [*frame, 0])
        except Fault as fault:
            raise fault.located([], self.program.players, 0) from None
        return value
