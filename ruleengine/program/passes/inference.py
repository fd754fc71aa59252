"""Notes, on answers and branches, what everyone can conclude from them about hidden zones."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.analysis.inference.deduction import Deductions
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.visitor import Transformer


def add_inferences(program: Program) -> Program:
    """No instruction is added, and no walk sees an `Inference`, so the game plays as before."""
    if all(family.seen_by == "everyone" for family in program.zones):
        return program
    return _Annotator(program).run()


class _Annotator(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._deductions = Deductions(ValueFlow(program))

    def rewrite_routine(self, number: int) -> ins.Routine:
        routine = self.program.routines[number]
        if routine.is_pure or not self._deductions.may_conclude(number):
            return routine
        if (noted := super().rewrite_routine(number)) is routine:
            return routine
        return replace(noted, locals=routine.locals + self._deductions.spare_locals(number))

    def is_affected(self, step: ins.Instruction) -> bool:
        return type(step) in (ins.Ask, ins.JumpUnless, ins.Next)

    def visit_branch(self, branch: ins.Branch) -> ins.Branch:
        found = self._deductions.from_answer(self.routine_number, self.position, branch)
        return replace(branch, inferences=found) if found else branch

    def visit_ask(self, step: ins.Ask) -> ins.Ask:
        branches = tuple(map(self.visit_branch, step.branches))
        return replace(step, branches=branches) if any(b.inferences for b in branches) else step

    def visit_jump_unless(self, step: ins.JumpUnless) -> ins.JumpUnless:
        if_true, if_false = self._deductions.from_test(self.routine_number, self.position)
        return replace(step, if_true=if_true, if_false=if_false) if if_true or if_false else step

    def visit_next(self, step: ins.Next) -> ins.Next:
        found = self._deductions.from_loop(self.routine_number, self.position)
        return replace(step, at_end=found) if found else step
