"""The zones from which a player may have to pick a piece without seeing it."""

from __future__ import annotations

from ruleengine.program.analysis.locations import Locations
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def picked_blind(program: Program) -> set[int]:
    """Families of zones, by index. It errs towards including one."""
    program = program.unoptimised or program
    locations = Locations(ValueFlow(program))
    return {
        family
        for number, routine in enumerate(program.routines)
        for at, step in enumerate(routine.code)
        if isinstance(step, ins.Ask) and not step.look
        for branch in step.branches
        for field in branch.fields
        if field.type.base == "piece"
        for family in locations.of(Use(number, at, field.source)) & locations.hidden
    }
