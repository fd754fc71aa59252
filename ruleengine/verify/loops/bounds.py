"""Reads from the code what should have stopped a loop: a `while`'s test, or a price."""

from __future__ import annotations

from ruleengine.program.analysis.effects import Effects, Footprint, Site
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import Origin, StepRef


def is_a_break(step: ins.Instruction) -> bool:
    return isinstance(step, ins.Jump | ins.Return) and step.origin.role == "action"


def has_no_limit(program: Program, effects: Effects, test: Site) -> bool:
    """Whether a `while` or an `until` has no `break`, and tests no variable that its steps set."""
    whole = _whole_step(program, effects, test)
    if any(site.routine == test.routine and is_a_break(site.step) for site in whole.sites):
        return False
    tested = effects.of_code(test.routine, [test.at]).variables_read
    return tested.isdisjoint(whole.variables_written)


def varying_amounts(program: Program, effects: Effects, store: Site) -> list[Origin]:
    """The results of the functions that work out a step's amount from the position."""
    return [
        site.step.origin
        for site in _whole_step(program, effects, store).sites
        if isinstance(site.step, ins.Return)
        and site.step.value is not None
        and site.step.value.type.base == "number"
        and program.routines[site.routine].kind in ("function", "field")
        and effects.of_routine(site.routine).readers
    ]


def _whole_step(program: Program, effects: Effects, site: Site) -> Footprint:
    """Of the step that the instruction is part of, with the steps inside it."""
    outer, code = site.step.origin.step, program.routines[site.routine].code
    inside = (at for at, each in enumerate(code) if _is_within(each.origin.step, outer))
    return effects.of_code(site.routine, inside)


def _is_within(step: StepRef | None, outer: StepRef | None) -> bool:
    return step is not None and (step == outer or _is_within(step.parent, outer))
