"""Chooses the pure routines whose results the engines cache.

Rules call the same function again and again, and a designer should not have to name its result.
"""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from ruleengine.program.analysis.call_graph import CallGraph
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.effects import Effects, Footprint
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.instructions import Memo
from ruleengine.program.ir.model import Program, family_at

_TALLEST = 100


def memoize(program: Program) -> Program:
    """Marks each routine that has a loop, several callers, and no argument or one single value.

    A routine that may recur, or call too deeply, is never marked.
    """
    routines, calls = list(program.routines), CallGraph(program)
    effects = Effects(program, calls)

    def height(number: int) -> int:
        below = max((heights[callee] for callee in calls.callees(number)), default=0)
        return min(_TALLEST, below) + 1

    heights: FixedPoint[int, int] = FixedPoint(height, 1)
    made = (call for routine in routines for _, call in routine.calls)
    callers = Counter(call.routine for call in made if type(call) is ex.Call)
    for number, count in callers.items():
        routine = routines[number]
        parameters = routine.locals[: routine.parameters]
        if count == 1 or len(parameters) > 1 or any(type_.is_list for type_ in parameters):
            continue
        if heights[number] <= _TALLEST and _has_loop(reads := effects.of_routine(number)):
            routines[number] = replace(routine, memo=_memo(program, reads, heights[number]))
    return replace(program, routines=tuple(routines))


def _has_loop(code: Footprint) -> bool:
    return any(site.step.find(ex.Fold) or site.step.find(ex.Search) for site in code.sites)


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
