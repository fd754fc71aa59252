"""What part of a position can still affect how a game goes on, and how it ends.

Narration, metrics and invariants do not count.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ruleengine.program.analysis.control_flow import ControlFlow, written_slots
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import NONE


def live_locals(routine: ins.Routine) -> list[frozenset[int]]:
    """For each instruction, the locals that may be read from there on before they are set."""
    graph, code = ControlFlow(routine), routine.code
    reads = [_locals_read(step) for step in code]
    live: list[frozenset[int]] = [frozenset()] * (len(code) + 1)
    has_changed = True
    while has_changed:
        has_changed = False
        for at in reversed(range(len(code))):
            onward = (live[n] - _set_on_the_way(code[at], at, n) for n in graph.successors[at])
            found = reads[at].union(*onward)
            has_changed |= found != live[at]
            live[at] = found
    return live


def _locals_read(step: ins.Instruction) -> frozenset[int]:
    if isinstance(step, ins.Next):
        return frozenset((step.items, step.cursor))
    parts = (part for node in _deciding(step) for part in ex.walk(node))
    slots = frozenset(part.slot for part in parts if isinstance(part, ex.Local))
    return slots.difference(written_slots(step)) if isinstance(step, ins.Ask) else slots


def _set_on_the_way(step: ins.Instruction, at: int, to: int) -> set[int]:
    match step:
        case ins.Ask():
            taken = [{f.slot for f in b.fields} for b in step.branches if b.target == to]
            return set.intersection(*taken)
        case ins.Next() | ins.Fork():
            return {step.slot} if to == at + 1 != step.target else set()
    return set(written_slots(step))


def _deciding(step: ins.Instruction) -> tuple[Node | None, ...]:
    match step:
        case ins.Say() | ins.Assert(thorough=True):
            return ()
        case ins.Ask():
            return (step.player, *step.branches)
        case ins.End():
            return (step.winners, step.scores, step.payoffs)
    return (step,)


def variables_that_matter(program: Program) -> tuple[set[int], set[int]]:
    """Those whose value matters, and those of which it only matters whether they are `none`."""
    matter: set[int] = set()
    while True:
        parts = list(_deciding_parts(program, matter))
        loads = Counter(part.variable for part in parts if isinstance(part, ex.Load))
        if loads.keys() <= matter:
            break
        matter |= loads.keys()
    tests = Counter(
        part.left.variable
        for part in parts
        if isinstance(part, ex.Compare) and part.op in ("==", "!=")
        if isinstance(part.left, ex.Load) and isinstance(part.right, ex.Const)
        if part.right.value == NONE
    )
    only_tested = {variable for variable, count in loads.items() if tests[variable] == count}
    return matter - only_tested, only_tested


def _deciding_parts(program: Program, matter: set[int]) -> Iterator[ex.Expr]:
    """The expressions that play can reach, except in stores to variables that do not matter."""

    def steps(routine: int) -> Iterator[ins.Instruction]:
        code = program.routines[routine].code
        return (s for s in code if not isinstance(s, ins.Store) or s.variable in matter)

    def parts(routine: int) -> Iterator[ex.Expr]:
        return (p for step in steps(routine) for node in _deciding(step) for p in ex.walk(node))

    def callees(routine: int) -> Iterator[int]:
        yield from (step.routine for step in steps(routine) if isinstance(step, ins.Invoke))
        yield from (part.routine for part in parts(routine) if isinstance(part, ex.Call))

    return (part for routine in reachable([program.main], callees) for part in parts(routine))
