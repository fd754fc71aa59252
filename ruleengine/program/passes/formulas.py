"""Turns a pure routine without loops into a formula, which the other passes can see through.

`let x = a`, `return b if test` and `return c` become `Let(x, a, b if test else c)`.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import Type
from ruleengine.program.passes.scoped import free_locals, substituted

_MOST_STEPS = 32
_MOST_REPEATED_STEPS = 4
"""What follows an `if` is written out for each way through it."""


def make_formulas(program: Program) -> Program:
    return replace(program, routines=tuple(map(_as_formula, program.routines)))


def _as_formula(routine: ins.Routine) -> ins.Routine:
    if routine.formula is not None or routine.returns is None or not routine.is_pure:
        return routine
    locals_: list[Type] = list(routine.locals)
    steps_left = min(_MOST_STEPS, len(routine.code) + _MOST_REPEATED_STEPS)

    def returned(at: int, names: dict[int, ex.Const | ex.Local]) -> ex.Expr | None:
        nonlocal steps_left
        steps_left -= 1
        if steps_left < 0 or at >= len(routine.code):
            return None
        match step := routine.code[at]:
            case ins.Return(_, value) if value is not None:
                return substituted(value, names)
            case ins.Jump(_, target) if target > at:
                return returned(target, names)
            case ins.JumpUnless(_, test, target, (), ()) if target > at:
                then, otherwise = returned(at + 1, names), returned(target, names)
                return then and otherwise and ex.Either(substituted(test, names), then, otherwise)
            case ins.SetLocal():
                local = ex.Local(len(locals_), routine.locals[step.slot])
                locals_.append(local.type)
                body = returned(at + 1, {**names, step.slot: local})
                return body and ex.Let(local.slot, substituted(step.value, names), body)
        return None

    formula = returned(0, {})
    if formula is None or any(slot >= routine.parameters for slot in free_locals(formula)):
        return routine
    code = (ins.Return(routine.code[0].origin, formula),)
    return replace(routine, code=code, locals=tuple(locals_))
