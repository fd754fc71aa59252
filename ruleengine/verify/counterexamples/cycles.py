"""Names the cards, triggers and functions that keep setting one another off."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.i18n import Message, msg
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.verify.counterexamples.dependences import Dependences

_TURNS = 4
"""A call that is nested in itself this often is in the cycle. A bystander is there once."""


class Member(NamedTuple):
    name: Message | str
    place: Place
    """Where it sets off the next."""
    is_rule: bool
    """It is a card's effect or a trigger, and not a function that those share."""


def cycle(dependences: Dependences, lang: str | None) -> list[Member]:
    """What the failed step was nested in again and again, in the order in which they call."""
    assert dependences.failed is not None
    nested = [step.pc for step in dependences.failed.chain()][::-1] + dependences.failed_in
    times = Counter(nested)
    members: dict[Place, Member] = {}
    for pc in times:
        routine = dependences.routine(pc)
        is_test = routine.kind == "trigger_test" and routine.origin.trigger is not None
        if times[pc] >= _TURNS and (dependences.is_written(pc) or is_test):
            place = dependences.machine.instruction(pc).place
            name = _name(dependences.machine.program, routine, lang)
            is_rule = bool(routine.origin.row or routine.origin.trigger)
            members.setdefault(place, Member(name, place, is_rule))
    return list(members.values())


def _name(program: Program, routine: ins.Routine, lang: str | None) -> Message | str:
    row, trigger = routine.origin.row, routine.origin.trigger
    if row is not None:
        table = next(table for table in program.tables if table.name == row.table)
        return table.labels[table.ids.index(row.id)].plain(lang)
    if trigger is not None:
        return msg("the trigger on `{event}`", event=trigger.event)
    return f"`{routine.name}`"
