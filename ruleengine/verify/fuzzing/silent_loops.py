"""Finds loops that ask nothing. Such a loop may never end once a resource has run out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NUMBER


def resources_by_test(program: Program, routine: ins.Routine) -> dict[int, list[ex.Expr]]:
    """By the index of each such loop's test: the shared numbers and pile sizes that it reads."""
    found = {}
    for end, step in enumerate(routine.code):
        if isinstance(step, ins.Jump) and step.target <= end:
            head, *body = routine.code[step.target : end + 1]
            if isinstance(head, ins.JumpUnless):
                steps = list(_with_callees(program, body))
                if not any(isinstance(each, ins.Ask) for each in steps):
                    found[step.target] = list(dict.fromkeys(_resources(program, steps)))
    return found


def _with_callees(program: Program, body: Sequence[ins.Instruction]) -> Iterator[ins.Instruction]:
    pending, seen = list(body), set()
    while pending:
        yield (step := pending.pop())
        for node in (step, *ex.walk(step)):
            if isinstance(node, ins.Invoke | ex.Call) and node.routine not in seen:
                seen.add(node.routine)
                pending += program.routines[node.routine].code


def _resources(program: Program, steps: Sequence[ins.Instruction]) -> Iterator[ex.Expr]:
    for node in (node for step in steps for node in ex.walk(step)):
        match node:
            case ex.Load(variable, ex.Const()) if program.variables[variable].type == NUMBER:
                yield node
            case ex.Top(ex.Const() as zone, table) | ex.Contents(ex.Const() as zone, table):
                yield ex.Length(ex.Contents(zone, table, ordered=False))
