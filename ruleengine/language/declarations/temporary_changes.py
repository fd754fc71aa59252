"""Declares the variables that hold changes with `until`."""

from __future__ import annotations

from msgspec.structs import replace

from ruleengine.language.declarations.families import next_base
from ruleengine.language.lowering import temporary
from ruleengine.language.lowering.body import Body, Context
from ruleengine.program.ir.model import Family, Temporary
from ruleengine.program.ir.values import NUMBER


def declare(context: Context, setup: Body) -> None:
    """They come before the game's own, whose starting values may read a changed column."""
    variables, symbols = context.program.variables, context.symbols
    for change, place in context.needs.temporary.items():
        axes = tuple(
            replace(axis, values=symbols.every(axis.type)) if axis.type.base == "piece" else axis
            for axis in change.axes
        )
        held = change.type if change.type.is_list else change.type.maybe
        parts = {"=": held, "order": NUMBER} if change.op == "=" else {change.op: NUMBER}
        for part, type_ in parts.items():
            name = f"{change.name} {part} until end of {change.phase}"
            key = Temporary(change.name, change.phase, part, change.is_shown)
            base, owned = next_base(variables, axes, place), change.owner is not None
            symbols.temporary.setdefault((change.owner, change.name), []).append(len(variables))
            variables.append(
                Family(name, place, type_, base, axes, owned, shown=False, temporary=key)
            )
            temporary.clear(setup, len(variables) - 1)
