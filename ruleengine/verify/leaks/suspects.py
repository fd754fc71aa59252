"""Ranks instructions by how likely they are to leak, so that the search can favour some."""

from __future__ import annotations

from ruleengine.program.analysis.effects import Effects
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node
from ruleengine.verify.counterexamples.diagnosis import families_read


class Suspects:
    def __init__(self, program: Program) -> None:
        self._program, self._effects, self._secrets = program, Effects(program), Secrets(program)

    def is_suspect(self, routine: int, at: int, node: Node) -> bool:
        """Whether the instruction there, or an expression in it, may depend on a secret."""
        values = [node] if isinstance(node, ex.Expr) else ex.operands(node)
        return any(self._secrets.is_secret(Use(routine, at, value)) for value in values)

    def is_prime_suspect(self, routine: int, at: int, node: Node) -> bool:
        """Whether it is a suspect that itself names a hidden zone or variable.

        Most secrets that arrive in a `let` name or an argument have been disclosed on the way.
        """
        read = families_read(self._program, self._effects, node)
        names_one = any(family.seen_by != "everyone" for family, _ in read)
        return names_one and self.is_suspect(routine, at, node)

    def names_secret(self, say: ins.Say) -> bool:
        """Whether it is not an `announce`, and its words may depend on a secret."""
        return not say.announced and any(
            step == say and self.is_suspect(number, at, step)
            for number, routine in enumerate(self._program.routines)
            for at, step in enumerate(routine.code)
        )

    def may_tell_secret(self, routine: int, at: int, step: ins.Instruction) -> bool:
        """Whether it is a `say` for everyone whose words, or being said at all, may be secret."""
        if not isinstance(step, ins.Say) or step.announced or step.audience is not None:
            return False
        return self.is_suspect(routine, at, step) or self._secrets.decides_step(routine, at)
