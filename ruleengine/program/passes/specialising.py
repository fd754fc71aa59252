"""Gives a call with constant arguments a copy of its routine in which they are folded."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.analysis.hot_code import HotCode
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NUMBER
from ruleengine.program.ir.visitor import Transformer
from ruleengine.program.passes.constant_folding import ConstantFolder
from ruleengine.program.passes.scoped import LOOPS, substituted

_MOST_COPIES = 24
_MOST_COPIES_OF_ONE = 2
_ROUNDS = 3


def specialise_calls(program: Program) -> Program:
    """Only formulas that take long are copied, since the others are inlined."""
    copies: dict[tuple[int, tuple[ex.Const | None, ...]], int] = {}
    first = 0
    for _ in range(_ROUNDS):  # A copy may pass its constants on.
        specialiser = _Specialiser(program, copies)
        routines = [*program.routines[:first]]
        routines += map(specialiser.rewrite_routine, range(first, len(program.routines)))
        first, program = len(routines), replace(program, routines=(*routines, *specialiser.added))
        if not specialiser.added:
            break
        folded = map(ConstantFolder(program).rewrite_routine, range(first, len(program.routines)))
        program = replace(program, routines=(*routines, *folded))
    return program


class _Specialiser(Transformer):
    def __init__(
        self, program: Program, copies: dict[tuple[int, tuple[ex.Const | None, ...]], int]
    ) -> None:
        super().__init__(program)
        self._copies, self._hot = copies, HotCode(program)
        self.added: list[ins.Routine] = []

    def is_affected(self, step: ins.Instruction) -> bool:
        has_constants = any(any(_constants(call)) for call in step.find(ex.Call))
        return has_constants and self._hot.holds(self.routine_number, step)

    def visit_call(self, node: ex.Call) -> ex.Expr:
        node, callee = self.generic_visit(node), self.program.routines[node.routine]
        key = node.routine, _constants(node)
        if callee.formula is None or not any(key[1]) or callee.extra_parameters:
            return node
        if key not in self._copies:
            own = sum(routine == node.routine for routine, _ in self._copies)
            is_quick = LOOPS.isdisjoint(map(type, callee.code[0].expressions))
            if is_quick or own == _MOST_COPIES_OF_ONE or len(self._copies) == _MOST_COPIES:
                return node
            self._copies[key] = len(self.program.routines) + len(self.added)
            self.added.append(_copy(callee, callee.formula, key[1]))
        rest = tuple(a for a, fixed in zip(node.arguments, key[1], strict=True) if fixed is None)
        return replace(node, routine=self._copies[key], arguments=rest)


def _constants(call: ex.Call) -> tuple[ex.Const | None, ...]:
    return tuple(each if isinstance(each, ex.Const) else None for each in call.arguments)


def _copy(
    routine: ins.Routine, formula: ex.Expr, constants: tuple[ex.Const | None, ...]
) -> ins.Routine:
    """The parameters that are left move to the front, and no other local moves."""
    left = [slot for slot, fixed in enumerate(constants) if fixed is None]
    values: dict[int, ex.Const | ex.Local] = {n: c for n, c in enumerate(constants) if c}
    values |= {slot: ex.Local(n, routine.locals[slot]) for n, slot in enumerate(left)}
    unused = (NUMBER,) * (len(constants) - len(left))
    locals_ = (*(routine.locals[slot] for slot in left), *unused, *routine.locals[len(constants) :])
    code = (ins.Return(routine.code[0].origin, substituted(formula, values)),)
    return replace(routine, parameters=len(left), locals=locals_, code=code, local_refs=())
