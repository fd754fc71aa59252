"""Which kinds of piece a seat can know in part."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program


def partly_known_kinds(program: Program) -> set[int]:
    """Those that a fact is told or inferred of, and those that a player holds without seeing."""
    kinds = {step.pieces.type.table for step in narrowings(program)}
    return kinds | {zone.type.table for zone in program.zones if zone.seen_by == "others"}


def narrowings(program: Program) -> Iterator[ins.Narrow]:
    """Each step that tells a fact, and each that an inference runs."""
    for routine in program.routines:
        for step in routine.code:
            match step:
                case ins.Narrow():
                    yield step
                case ins.Ask():
                    yield from (each.step for way in step.branches for each in way.inferences)
                case ins.JumpUnless():
                    yield from (each.step for each in (*step.if_true, *step.if_false))
                case ins.Next():
                    yield from (each.step for each in step.at_end)
