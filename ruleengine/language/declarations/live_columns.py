"""Finds the columns of a kind of piece whose values can change in play."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.language.lowering.body import Context
from ruleengine.language.symbols.entries import TableSymbol
from ruleengine.program.ir.model import LiveColumn


def of(context: Context, kind: TableSymbol) -> Iterator[LiveColumn]:
    """It uses only routines that the rules already have, so it changes no game."""
    modified = {
        function.event.name: instance.routine
        for (function, types), instance in context.instances.items()
        if function.event and function.event.kind == "column" and instance.is_pure
        if [(each.base, each.table, each.is_list) for each in types]
        == [("piece", kind.index, False)]
    }
    for column in kind.columns:
        if column in modified:
            yield LiveColumn(column, routine=modified[column])
    for variable, column in kind.started_from.items():
        if column in kind.columns:
            yield LiveColumn(column, variable=variable)
