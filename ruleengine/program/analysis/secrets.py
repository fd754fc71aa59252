"""Finds the questions whose answers depend on a secret.

Skipping such a question because it has one answer would tell the others something, so it is
always asked. The analysis errs towards asking.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program, family_at

_SECRET = "secret"


def mark_questions(program: Program, routines: Sequence[ins.Routine]) -> tuple[ins.Routine, ...]:
    flows = _Flows(program)
    for index, routine in enumerate(routines):
        for position, step in enumerate(routine.code):
            flows.add_step(index, position, step)
    tainted = flows.reached()
    return tuple(
        replace(
            routine,
            code=tuple(
                replace(step, even_if_forced=True)
                if isinstance(step, ins.Ask) and ("question", index, position) in tainted
                else step
                for position, step in enumerate(routine.code)
            ),
        )
        for index, routine in enumerate(routines)
    )


class _Flows:
    """A graph of what is worked out from what: locals, results and questions."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.hidden_kinds = {z.type.table for z in program.zones if z.seen_by != "everyone"}
        self.edges: defaultdict[Hashable, set[Hashable]] = defaultdict(set)

    def reached(self) -> set[Hashable]:
        seen: set[Hashable] = set()
        pending: list[Hashable] = [_SECRET]
        while pending:
            fresh = self.edges[pending.pop()] - seen
            seen |= fresh
            pending += fresh
        return seen

    def add_step(self, routine: int, position: int, step: ins.Instruction) -> None:
        match step:
            case ins.SetLocal():
                self.flow(routine, step.value, (routine, step.slot))
            case ins.Next():
                self.edges[routine, step.items].add((routine, step.slot))
            case ins.Roll() if step.audience is not None:
                self.edges[_SECRET].add((routine, step.slot))
            case ins.Invoke():
                for slot, argument in enumerate(step.arguments):
                    self.flow(routine, argument, (step.routine, slot))
                self.edges["result", step.routine].add((routine, step.result))
            case ins.Return() | ins.JumpUnless() | ins.Switch():
                self.flow(routine, step, ("result", routine))
            case ins.Ask():
                for branch in step.branches:
                    self.flow(routine, branch, ("question", routine, position))
                    for field in branch.fields:
                        self.flow(routine, field, (routine, field.slot))
                        if step.secret:
                            self.edges[_SECRET].add((routine, field.slot))

    def flow(self, routine: int, node: object, target: Hashable) -> None:
        for source in self.sources(routine, node):
            self.edges[source].add(target)

    def sources(self, routine: int, node: object) -> Iterator[Hashable]:
        match node:
            case ex.Length(items=ex.Contents() as counted):
                node = counted  # Anyone can count a zone.
            case ex.Contents() | ex.Top():
                family = family_at(self.program.zones, node.zone)
                if family.seen_by != "everyone" if family else node.table in self.hidden_kinds:
                    yield _SECRET
            case ex.Where() if node.table in self.hidden_kinds:
                yield _SECRET
            case ex.Load() if self.program.variables[node.variable].seen_by != "everyone":
                yield _SECRET
            case ex.Local():
                yield (routine, node.slot)
            case ex.Call():
                yield ("result", node.routine)
        for operand in ex.operands(node):
            yield from self.sources(routine, operand)
