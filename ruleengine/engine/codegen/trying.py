"""Writes the Python for instructions as a `try` runs them: nothing is told, put off or ended."""

from __future__ import annotations

from ruleengine.engine.codegen.blocks import BlockWriter
from ruleengine.engine.state.position import WAIT, Position
from ruleengine.program.ir import instructions as ins


class TriedBlockWriter(BlockWriter):
    """For a position with no knowledge and no seat, whose stack starts at the try's own frame."""

    def _return(self, step: ins.Return, after: int) -> None:
        if self.context.program.routines[self.context.routine_at[self.base]].is_trial:
            assert step.value is not None
            self.out.line(f"f[-1] = {self.value(step.value)}")
            self.out.line(f"return {WAIT}")
        else:
            super()._return(step, after)

    def _end(self, step: ins.End, after: int) -> None:
        self.out.line(f"return {self.out.object(_leave_steps)}(s)")


def _leave_steps(position: Position) -> int:
    """Goes back to the try's own routine, just after the step that has ended the game."""
    pc, position.frame, _ = position.stack[0]
    position.stack.clear()
    return pc
