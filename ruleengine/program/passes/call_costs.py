"""Decides what a call inside an expression costs against the limits on work and depth.

To name an expression should cost nothing, so a call to a formula (a routine that only returns
an expression) is free. A formula that is recursive, or that sets off very many calls, costs a
little, so that it cannot run for ever. The costs are fixed before optimisation, and only free
calls are inlined, so a game meets a limit at the same point with and without it.
"""

from __future__ import annotations

from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.program.analysis.open_loops import OpenLoops
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.instructions import FREE_CALL, LIGHT_CALL
from ruleengine.program.ir.model import Program

_MOST_FREE_CALLS = 1_000
_TALLEST_FREE_CHAIN = 8
_DEEPEST_SEARCH = 50


class _CallTree(NamedTuple):
    """The free calls that one free call can lead to, itself included."""

    calls: int
    height: int


def set_call_costs(program: Program) -> Program:
    trees: dict[int, _CallTree | None] = {}  # `None` for a formula that is not free.
    path: list[int] = []
    loops = OpenLoops(program)

    def measure(number: int) -> _CallTree | None:
        formula = program.routines[number].formula
        if formula is not None and loops.is_recursive(number):
            return None
        if formula is None or number in trees or len(path) > _DEEPEST_SEARCH:
            return None if formula is None else trees.setdefault(number, None)
        path.append(number)
        found = [measure(call.routine) for call in program.routines[number].code[0].find(ex.Call)]
        path.pop()
        calls = 1 + sum(tree.calls for tree in found if tree)
        height = 1 + max((tree.height for tree in found if tree), default=0)
        is_free = calls <= _MOST_FREE_CALLS and height <= _TALLEST_FREE_CHAIN
        return trees.setdefault(number, _CallTree(calls, height) if is_free else None)

    routines = tuple(
        replace(routine, call_cost=FREE_CALL if measure(number) else LIGHT_CALL)
        if routine.formula is not None
        else routine
        for number, routine in enumerate(program.routines)
    )
    return replace(program, routines=routines)
