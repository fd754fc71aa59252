"""The `meant_loops` section: repetitions that `verify` is not to report. It is no rule of play."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from ruleengine.diagnostics import Place, suggestion
from ruleengine.document.nodes import Mapping, Node, Scalar, Sequence, entries_of
from ruleengine.i18n import msg, problem
from ruleengine.language.lowering.body import Context
from ruleengine.program.ir.instructions import Ask

SCORE, PIECES = "score", "pieces"
"""Under `gains`, these stand for what a loop can gain though no value in `state` rises."""


class MeantLoop(NamedTuple):
    uses: tuple[Scalar, ...]
    """Rows, answers, functions and phases, all of which take part."""
    gains: tuple[Scalar, ...]
    """What it may raise without limit."""

    def covers(self, names: Collection[str], gains: Collection[str]) -> bool:
        allowed = {name.text for name in self.gains}
        return all(name.text in names for name in self.uses) and allowed.issuperset(gains)


def meant_loops(root: Mapping) -> list[MeantLoop]:
    found = []
    for node in entries_of(root.entries.get("meant_loops")).values():
        parts = node.entries if isinstance(node, Mapping) else {"uses": node}
        found.append(MeantLoop(_names(parts.get("uses")), _names(parts.get("gains"))))
    return found


def _names(node: Node | None) -> tuple[Scalar, ...]:
    items = node.items if isinstance(node, Sequence) else [node]
    return tuple(item for item in items if isinstance(item, Scalar))


def check(context: Context, is_own: Callable[[Place], bool]) -> None:
    """Warns of each name that the game lacks. Call it once all steps are lowered.

    A base game's name for something that a variant has removed is no fault.
    """
    loops = meant_loops(context.root)
    if not loops or context.report.has_errors:
        return
    parts = sorted(set(_parts(context)))
    values = sorted(
        {SCORE, PIECES, *(family.name for family in context.program.variables if family.name)}
    )
    for loop in loops:
        for name in loop.uses:
            if name.text not in parts and is_own(name.place):
                message = problem(
                    "unknown-in-loop",
                    "the game has no row, answer, function or phase called `{name}`",
                    name=name.text,
                )
                hint = suggestion(name.text, parts) or msg("for several names, write `[a, b]`")
                context.report.warn(name.place, message, hint)
        for name in loop.gains:
            if name.text not in values and is_own(name.place):
                message = problem(
                    "unknown-gain", "`state` has no value called `{name}`", name=name.text
                )
                context.report.warn(name.place, message, suggestion(name.text, values))


def _parts(context: Context) -> Iterator[str]:
    yield from (row for table in context.symbols.tables for row in table.ids)
    for (_, name), (what, _) in context.symbols.declared.items():
        if what in ("function", "phase"):
            yield name
    for routine in filter(None, context.program.routines):
        asks = [step for step in routine.code if isinstance(step, Ask)]
        yield from (branch.name or routine.name for ask in asks for branch in ask.branches)
