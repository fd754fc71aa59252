"""Writes a pure routine as a Python function, with a cache if it is memoized.

A cached result is kept beside a snapshot of everything that the routine could have read. So it
holds for any position that matches the snapshot, and nothing has to invalidate it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.expressions import ExpressionWriter
from ruleengine.engine.codegen.writer import Writer
from ruleengine.program.ir.instructions import Memo
from ruleengine.program.ir.model import Program
from ruleengine.program.limits import CALL_DEPTH, OVERTIME, OVERTIME_LAPS

_LARGEST_SNAPSHOT = 64
"""A larger one takes longer to make and compare than most routines take to run."""
_ARGUMENTS_CACHED = 256


def routine_function(context: Context, number: int) -> Callable[..., Any]:
    """The routine as a function of the position, the caller's frame and its arguments.

    A cache hit is charged the work that the first call cost. Near a limit the result is worked
    out afresh, so that a fault comes at the same place.
    """
    routine = context.program.routines[number]
    names = {slot: f"p{slot}" for slot in range(routine.parameters)}
    out = Writer(*names.values())
    expressions = ExpressionWriter(context, out, names)

    def result() -> str:
        if routine.formula is None:
            return expressions.run_in_frame(number, list(names.values()))
        with out.at(routine.code[0].place):
            return expressions.value(routine.formula)

    memo = routine.memo
    if memo is None or (parts := _snapshot(context.program, memo)) is None:
        out.line(f"return {result()}")
        return out.finish()
    may_settle = any(context.program.zones[zone].seen_by == "nobody" for zone in memo.zones)
    snapshot = ", ".join(["s.unsettled.copy()"] * may_settle + ["s.faces", *parts])
    cache, key = out.object({}), out.keep(", ".join(names.values()) or "0")
    out.line(f"read, hit, work = ({snapshot},), {cache}.get({key}), s.work")
    is_safe = f"(hit[1] <= work - {OVERTIME} or hit[1] <= {OVERTIME_LAPS} <= work)"
    is_safe += f" and s.depth < {CALL_DEPTH - memo.height}"
    with out.under(f"if hit is not None and hit[0] == read and {is_safe}"):
        out.line("s.work = work - hit[1]")
        out.line("return hit[2]")
    value = out.keep(result())
    if may_settle:  # A call that settles a shuffle has an effect, and must not be skipped.
        out.line(f"if s.unsettled != read[0]: return {value}")
    out.line(f"if hit is None and len({cache}) >= {_ARGUMENTS_CACHED}: {cache}.clear()")
    out.line(f"{cache}[{key}] = read, work - s.work, {value}")
    out.line(f"return {value}")
    return out.finish()


def _snapshot(program: Program, memo: Memo) -> list[str] | None:
    """Python for each part of the position that may be read, or `None` if that is too much."""
    spans = [
        *(("values", program.variables[variable].slots) for variable in memo.variables),
        *(("zones", program.zones[zone].slots) for zone in memo.zones),
        *(("where", program.tables[kind].pieces) for kind in memo.located),
    ]
    if sum(len(span) for _, span in spans) > _LARGEST_SNAPSHOT:
        return None
    return _slices((part, at) for part, span in spans for at in span)


def _slices(cells: Iterable[tuple[str, int]]) -> list[str]:
    runs: list[tuple[str, int, int]] = []
    for part, at in sorted(cells):
        is_next = runs and (runs[-1][0], runs[-1][2]) == (part, at - 1)
        runs.append((part, runs.pop()[1] if is_next else at, at))
    return [f"s.{part}[{low if low == top else f'{low}:{top + 1}'}]" for part, low, top in runs]
