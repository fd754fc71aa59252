"""Draws the conclusions that `program/passes/inference.py` noted, where knowledge is tracked."""

from __future__ import annotations

from functools import cache

from ruleengine.engine.codegen.closures import ClosureMaker
from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.expressions import function_of
from ruleengine.engine.codegen.writer import Closure
from ruleengine.engine.state.position import Frame, Position
from ruleengine.program.ir.instructions import Inference


def inferring(context: Context, inferences: tuple[Inference, ...]) -> Closure:
    """For a position that has knowledge. Its Python is written on the first call."""

    @cache
    def closures() -> list[tuple[Closure, Closure]]:
        maker = ClosureMaker(context, 0)
        return [(function_of(context, i.condition), maker.closure(i.step, 0)) for i in inferences]

    def infer(s: Position, f: Frame) -> None:
        work, s.work = s.work, 0  # A shuffle may have overspent, and the next step must say so.
        for condition, narrow in closures():
            if condition(s, f):
                narrow(s, f)
        s.work = work

    return infer
