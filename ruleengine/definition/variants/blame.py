"""Moves a fault that shows in a base to the line of the variant that caused it.

The cause is found by bisection: the game is checked again with only its first so many edits made.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from functools import cache

from ruleengine.definition.variants.edits import Edit
from ruleengine.definition.variants.expansions import combine
from ruleengine.definition.variants.layers import Layer, Stack
from ruleengine.diagnostics import Diagnostic
from ruleengine.document.nodes import Mapping
from ruleengine.i18n import Problem, msg, plural

_MOST_CHECKS = 60
"""After this many, the remaining faults stay where they were found."""


def blame_variants(
    stack: Stack, faults: list[Diagnostic], check: Callable[[Mapping], Iterable[Diagnostic]]
) -> list[Diagnostic]:
    """The faults, with all that one edit caused in a base replaced by one fault at that edit.

    `check` gives the faults of a merged game. A fault that a file has by itself stays there.
    """
    own = stack.layers[-1].files if stack.layers else None
    if own is None or all(fault.place.file in own for fault in faults):
        return faults
    edits = [(layer, edit) for layer in stack.layers for edit in layer.edits]

    @cache
    def found_with(count: int) -> set[object]:
        game, _ = combine(stack.bottom, stack.layers, left_out=[edit for _, edit in edits[count:]])
        return {(fault.place, fault.code) for fault in check(game)}

    def cause_of(fault: Diagnostic) -> tuple[Layer, Edit] | None:
        def is_found(count: int) -> bool:
            return (fault.place, fault.code) in found_with(count)

        if fault.place.file in own or found_with.cache_info().currsize > _MOST_CHECKS:
            return None
        if not edits or is_found(0) or not is_found(len(edits)):
            return None
        count = bisect_left(range(len(edits)), True, 1, key=is_found)
        layer, edit = edits[count - 1]
        return None if fault.place.file in layer.files else (layer, edit)

    kept: list[Diagnostic] = []
    caused: dict[tuple[Layer, Edit], list[Diagnostic]] = {}
    for fault in faults:
        cause = cause_of(fault)
        (caused.setdefault(cause, []) if cause else kept).append(fault)
    errors = [fault for fault in kept if fault.severity == "error"]
    moved = [
        _at_edit(edit, effects)
        for (layer, edit), effects in caused.items()
        if not any(_is_in(fault, layer, edit) for fault in errors)
    ]
    return moved + kept


def _is_in(fault: Diagnostic, layer: Layer, edit: Edit) -> bool:
    """Whether the edit has this fault itself, so that what it does to the base only follows."""
    if edit.kind == "card list":
        return fault.place.file in layer.files[1:]
    at, start = fault.place, edit.place
    if at.file != start.file or (at.line, at.column) < (start.line, start.column):
        return False
    starts = ((e.place.line, e.place.column) for e in layer.edits if e.place.file == at.file)
    return not any((start.line, start.column) < each <= (at.line, at.column) for each in starts)


def _at_edit(edit: Edit, effects: list[Diagnostic]) -> Diagnostic:
    first = min(effects, key=lambda fault: fault.severity != "error")
    told = msg("this change breaks a line of the base: {message}", message=first.summary)
    message = Problem("{told}", (("told", told),), first.code)
    hint = msg(
        "that line is {place}, `{line}`; change it too, or undo this change",
        place=str(first.place),
        line=first.place.source.strip()[:100],
    )
    if others := len({(fault.place.file, fault.place.line) for fault in effects}) - 1:
        more = plural("it breaks {n} other line too", "it breaks {n} other lines too", others)
        hint = msg("{hint}; {further}", hint=hint, further=more)
    return Diagnostic(edit.place, message, hint, first.severity)
