"""Chooses the pure routines whose results the engines cache.

Rules call the same function again and again, and a designer should not have to name its result.
"""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.program.analysis.bit_tests import BitTests
from ruleengine.program.analysis.call_graph import CallGraph, calls_in
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.effects import Effects, Footprint
from ruleengine.program.analysis.repeated_calls import RepeatedCalls
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.instructions import Memo, Routine
from ruleengine.program.ir.model import Program, family_at

_TALLEST = 100


def memoize(program: Program) -> Program:
    """Marks each routine that has a loop, and is likely to be called with the same arguments again.

    One that takes a list, may recur, or calls too deeply, is never marked. Nor is one that a table
    or a bit set will make quicker than a cache.
    """
    routines, calls = list(program.routines), CallGraph(program)
    effects, repeats = Effects(program, calls), RepeatedCalls(program, calls)

    def height(number: int) -> int:
        below = max((heights[callee] for callee in calls.callees(number)), default=0)
        return min(_TALLEST, below) + 1

    def has_loop(number: int) -> bool:
        return any(_loops(routines[each]) for each in calls.closure([number]))

    def loops_left(number: int) -> int:
        """In it, and in the routines that it calls and that are not memoized."""
        called = calls.closure([number], lambda each: routines[each].memo is None)
        return sum(map(_loops, (routines[each] for each in called)))

    heights: FixedPoint[int, int] = FixedPoint(height, 1)
    for number in sorted(repeats.callers, key=heights.__getitem__):
        routine, is_shared = routines[number], repeats.callers[number] > 1
        parameters = routine.locals[: routine.parameters]
        if heights[number] > _TALLEST or any(type_.is_list for type_ in parameters):
            continue
        if is_shared and len(parameters) <= 1:
            is_worth_it = has_loop(number)
        elif number in repeats.with_same_arguments:
            is_worth_it = loops_left(number) > 0
        else:
            is_worth_it = is_shared and any(map(has_loop, _called_in_loops(routine)))
        if is_worth_it and not _is_a_bit_set(program, routine):
            reads = effects.of_routine(number)
            if not _is_a_table(routine, reads):
                routines[number] = replace(routine, memo=_memo(program, reads, heights[number]))
    return replace(program, routines=tuple(routines))


def _loops(routine: Routine) -> int:
    return sum(len(step.find(ex.Fold)) + len(step.find(ex.Search)) for step in routine.code)


def _called_in_loops(routine: Routine) -> set[int]:
    loops = (loop for step in routine.code for loop in step.find(ex.Fold))
    parts = (part for loop in loops for part in (loop.condition, loop.body) if part)
    return {call.routine for part in parts for call in calls_in(part)}


def _is_a_bit_set(program: Program, routine: Routine) -> bool:
    match routine.formula:
        case ex.Fold("list" | "count" | "first", ex.Const(), slot, test, ex.Local() | ex.Const()):
            return test is not None and BitTests(program, slot).accepts(test)
    return False


def _is_a_table(routine: Routine, reads: Footprint) -> bool:
    is_constant = not reads.readers and not any(site.step.find(ex.Face) for site in reads.sites)
    is_small = routine.parameters == 1 and routine.locals[0].base in ("row", "player", "bool")
    return is_constant and is_small and len(reads.sites) == 1


def _memo(program: Program, reads: Footprint, height: int) -> Memo:
    zones: set[int] = set()
    for part in reads.readers:
        if isinstance(part, ex.Contents | ex.Top):
            known = family_at(program.zones, part.zone)
            zones.update(
                index
                for index, family in enumerate(program.zones)
                if (family is known if known else family.type.table == part.table)
            )
    located = frozenset(part.table for part in reads.readers if isinstance(part, ex.Where))
    return Memo(frozenset(reads.variables_read), frozenset(zones), located, height)
