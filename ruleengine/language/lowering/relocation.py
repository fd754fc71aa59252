"""Copies an expression into another routine, or gives it other locals in the same one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from ruleengine.language.builders.routine import RoutineBuilder
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.values import Type
from ruleengine.program.ir.visitor import mapped


def free_slots(node: ex.Expr | None) -> set[int]:
    """The locals that the expression reads and does not itself bind."""
    parts = ex.walk(node)
    bound = {part.slot for part in parts if isinstance(part, ex.Binder)}
    return {part.slot for part in parts if isinstance(part, ex.Local)} - bound


def relocated(
    node: ex.Expr, types: Sequence[Type], target: RoutineBuilder, slots: Mapping[int, int]
) -> ex.Expr:
    """The expression, from a routine whose locals have those `types`, for use in `target`.

    A local in `slots` gets that number. One that the expression binds gets a new one.
    """
    binders = {part.slot for part in ex.walk(node) if isinstance(part, ex.Binder)}
    numbers = {slot: target.slot(types[slot]) for slot in sorted(binders)} | dict(slots)

    def renumbered(part: ex.Expr) -> ex.Expr:
        part = mapped(part, renumbered)
        if isinstance(part, ex.Local | ex.Binder) and part.slot in numbers:
            return replace(part, slot=numbers[part.slot])
        return part

    return renumbered(node)
