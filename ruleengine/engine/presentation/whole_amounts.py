"""A view has a number for each word of an amount. People read those as one value."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from msgspec.structs import replace

from ruleengine.engine.view import VariableView, Worded, ZoneView
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.texts import amount_text
from ruleengine.program.ir.values import amount_of

E = TypeVar("E", bound=VariableView | ZoneView)


def whole_amounts(values: Iterable[E], program: Program, lang: str) -> list[E | VariableView]:
    """The values in their order, with the words of each amount made into one."""
    found: list[E | VariableView] = []
    words: list[VariableView] = []
    for value in values:
        family = value.heading.family
        if not family.is_amount or not isinstance(value, VariableView):
            found.append(value)
            continue
        words.append(value)
        if len(words) == len(family.axes[-1].values):
            found.append(_joined(words, program, lang))
            words = []
    return found


def _joined(words: list[VariableView], program: Program, lang: str) -> VariableView:
    first = words[0].heading
    table, at = first.family.axes[-1].type.table, first.at[:-1]
    indexes = [axis.type for axis in first.family.axes[:-1]]
    rows = [
        (t.table, v) for t, v in zip(indexes, first.coordinates, strict=False) if t.base == "row"
    ]
    heading = replace(
        first,
        title=" ".join([first.label, *(name.label for name in at)]),
        at=at,
        row=rows[0] if len(rows) == len(at) == 1 else None,
    )
    if all(word.value is None for word in words):
        return VariableView(heading, None)
    counts = [word.value.data if word.value else None for word in words]
    text = amount_text(program.tables[table].labels, counts, lang)
    present = [count for count in counts if count != 0]
    return VariableView(heading, Worded(amount_of(table), present, text))
