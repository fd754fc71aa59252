"""Gives targets the type of their piece, so that every analysis of pieces follows them too.

Such a value may then be a `player_code`, which is below 0. The language reads its face, its zone
or its variables only after a test. Texts and rolls keep the type, which says how to word it.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.visitor import N, Transformer


def erase_targets(program: Program) -> Program:
    eraser = _Eraser(program)
    tables = (
        replace(t, show=eraser.generic_visit(t.show)) if t.show else t for t in program.tables
    )
    return replace(eraser.run(), tables=tuple(tables))


class _Eraser(Transformer):
    def rewrite_routine(self, number: int) -> ins.Routine:
        routine = super().rewrite_routine(number)
        returns = routine.returns and routine.returns.erased
        return replace(routine, locals=tuple(t.erased for t in routine.locals), returns=returns)

    def is_affected(self, step: ins.Instruction) -> bool:
        return True

    def generic_visit(self, node: N) -> N:
        node = super().generic_visit(node)
        if (
            isinstance(node, ex.Const | ex.Local | ex.Lookup | ex.Call)
            and node.type.base == "target"
        ):
            return replace(node, type=node.type.erased)
        return node
