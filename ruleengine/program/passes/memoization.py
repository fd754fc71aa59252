"""Chooses the pure routines whose results the engines cache.

Rules call the same function again and again, and a designer should not have to name its result.
"""

from __future__ import annotations

from collections import Counter

from msgspec.structs import replace

from ruleengine.program.analysis.effects import Reading, Reads
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.instructions import Memo
from ruleengine.program.ir.model import Program, family_at


def memoize(program: Program) -> Program:
    """Marks each routine that has a loop, several callers, and at most one single argument.

    A recursive routine is never marked.
    """
    routines, reading = list(program.routines), Reading(program)
    callers = Counter(
        part.routine
        for routine in routines
        for instruction in routine.code
        for part in ex.walk(instruction)
        if type(part) is ex.Call
    )
    for number, count in callers.items():
        routine = routines[number]
        parameters = routine.locals[: routine.parameters]
        if count == 1 or len(parameters) > 1 or any(type_.is_list for type_ in parameters):
            continue
        if (reads := reading.of(number)) and reads.has_loop:
            routines[number] = replace(routine, memo=_memo(program, reads))
    return replace(program, routines=tuple(routines))


def _memo(program: Program, reads: Reads) -> Memo:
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
    return Memo(frozenset(reads.variables), frozenset(zones), located, reads.height)
