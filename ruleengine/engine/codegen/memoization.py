"""Remembers what a pure routine gave, beside a copy of everything that it could have read.

So a memo is true of any position that matches the copy, and no change has to be reported to it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any

from ruleengine.engine.codegen.expressions import DEEPEST_INLINING, Evaluator
from ruleengine.engine.codegen.writer import Writer
from ruleengine.engine.state.layout import Layout
from ruleengine.program.analysis.effects import Reader
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.model import family_at
from ruleengine.program.limits import CALL_DEPTH

if TYPE_CHECKING:
    from ruleengine.engine.runtime.machine import Machine

_LARGEST_COPY = 64
_ARGUMENTS_REMEMBERED = 64


def remembering(machine: Machine, routine: int) -> Callable[..., Any] | None:
    """The routine as a function of the position, a frame and its arguments, if that is quicker.

    A hit is charged the work that the first call cost. Near a limit it is worked out afresh, so
    that a fault comes at the same place.
    """
    result = machine.short_result(routine)
    reads = machine.reading.if_worth_remembering(routine) if result else None
    if result is None or reads is None or reads.height > DEEPEST_INLINING:
        return None
    cells = {cell for reader in reads.readers for cell in _cells(machine.layout, reader)}
    # To look into a zone that nobody sees may settle its shuffle.
    is_unseen = (not machine.layout.zone_viewers[at] for part, at in cells if part == "zones")
    if len(cells) > _LARGEST_COPY or any(is_unseen):
        return None
    parameters = {slot: f"p{slot}" for slot in range(machine.program.routines[routine].parameters)}
    out, key = Writer(*parameters.values()), parameters.get(0, "0")
    memos = out.object({})
    out.line(
        f"read, memo, work = (s.faces, {', '.join(_slices(cells))}), {memos}.get({key}), s.work"
    )
    is_safe = f"memo[1] <= work and s.depth < {CALL_DEPTH - reads.height}"
    with out.under(f"if memo is not None and memo[0] == read and {is_safe}"):
        out.line("s.work = work - memo[1]")
        out.line("return memo[2]")
    value = Evaluator(machine, out, parameters, inlined=1).kept(result)
    out.line(f"if memo is None and len({memos}) >= {_ARGUMENTS_REMEMBERED}: {memos}.clear()")
    out.line(f"{memos}[{key}] = read, work - s.work, {value}")
    out.line(f"return {value}")
    return out.finish()


def _cells(layout: Layout, reader: Reader) -> Iterator[tuple[str, int]]:
    """Each list of the position that it may read, with the index."""
    program = layout.program
    if isinstance(reader, ex.Load):
        yield from (("values", slot) for slot in program.variables[reader.variable].slots)
    elif isinstance(reader, ex.Where):
        yield from (("where", piece) for piece in program.tables[reader.table].pieces)
    else:
        known = family_at(program.zones, reader.zone)
        families = [known] if known else [f for f in program.zones if f.type.table == reader.table]
        yield from (("zones", zone) for family in families for zone in family.slots)


def _slices(cells: Iterable[tuple[str, int]]) -> list[str]:
    runs: list[tuple[str, int, int]] = []
    for part, at in sorted(cells):
        is_next = runs and (runs[-1][0], runs[-1][2]) == (part, at - 1)
        runs.append((part, runs.pop()[1] if is_next else at, at))
    return [f"s.{part}[{low if low == top else f'{low}:{top + 1}'}]" for part, low, top in runs]
