"""Finds loops that ask nothing. Such a loop may never end once a resource has run out."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.program.analysis.effects import Effects, Footprint
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NUMBER


def resources_by_test(program: Program, effects: Effects, routine: int) -> dict[int, list[ex.Expr]]:
    """By the index of each such loop's test: the shared numbers and pile sizes that it reads."""
    code, found = program.routines[routine].code, {}
    for end, step in enumerate(code):
        is_back_edge = isinstance(step, ins.Jump) and step.target <= end
        if is_back_edge and isinstance(code[head := ins.targets(step)[0]], ins.JumpUnless):
            body = effects.of_code(routine, range(head + 1, end + 1))
            if not body.asks:
                found[head] = list(dict.fromkeys(_resources(program, body)))
    return found


def _resources(program: Program, body: Footprint) -> Iterator[ex.Expr]:
    for node in body.readers:
        match node:
            case ex.Load(variable, ex.Const()) if program.variables[variable].type == NUMBER:
                yield node
            case ex.Top(ex.Const() as zone, table) | ex.Contents(ex.Const() as zone, table):
                yield ex.Length(ex.Contents(zone, table, ordered=False))
