"""The secret variables that a secret answer, or a player's steps in a `together`, might change.

They become unknown whether or not they do change, or else their staying known would tell.
"""

from __future__ import annotations

from itertools import takewhile

from ruleengine.program.analysis.effects import Site
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.origins import StepRef


def secret_slots(program: Program, routine: int, at: int, seat: int) -> list[int]:
    """The seat's and the table's slots that the `Fork` or the `Ask` at `at` may go on to set."""
    if all(family.seen_by == "everyone" for family in program.variables):
        return []
    steps = (site.step for site in secret_stores(ValueFlow(program), routine, at))
    variables = sorted({step.variable for step in steps if isinstance(step, ins.Store)})
    return [
        slot
        for family in (program.variables[variable] for variable in variables)
        for slot in family.slots
        if family.owner(slot, "player") in (seat, None) and family.owner(slot, "piece") is None
    ]


def secret_stores(flow: ValueFlow, routine: int, at: int) -> list[Site]:
    """The stores into secret variables that the `Fork` or the `Ask` governs, through calls.

    It governs what is control-dependent on it, and all that is written inside its step: the
    `then` of a question with one kind of answer always runs, but with what was chosen.
    """
    program, graph = flow.program, flow.graph(routine)
    step = graph.code[at].origin.step
    later = range(at + 1, graph.exit)
    inside = takewhile(lambda n: _is_within(graph.code[n].origin.step, step), later)
    is_question = isinstance(graph.code[at], ins.Ask)
    stretch = sorted({*graph.region(at), *(inside if is_question else ())})
    return [
        site
        for site in flow.effects.of_code(routine, stretch).sites
        if isinstance(site.step, ins.Store)
        and program.variables[site.step.variable].seen_by != "everyone"
    ]


def _is_within(inner: StepRef | None, outer: StepRef | None) -> bool:
    while inner is not None and inner != outer:
        inner = inner.parent
    return inner is not None
