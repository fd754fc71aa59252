"""How many numbers a range may hold, and how many it is likely to."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from math import inf

from ruleengine.program.analysis.intervals import NOTHING, Interval, Intervals, Scope
from ruleengine.program.analysis.value_flow import ValueFlow, is_same, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins


class RangeWidths:
    def __init__(self, flow: ValueFlow) -> None:
        self._flow = flow
        self._sure, self._early = Intervals(flow.program, flow), _Early(flow, {})

    def most(self, routine: int, branch: ins.Branch, index: int, span: ex.Range) -> float:
        """An upper bound, for the range of the branch's field at that index."""
        return self._width(self._sure, routine, branch, index, span)

    def early(self, routine: int, branch: ins.Branch, index: int, span: ex.Range) -> float:
        """The most while each running total, such as a pot, has been added to once."""
        self._width(self._early, routine, branch, index, span)
        found = self._width(_Early(self._flow, self._early._known), routine, branch, index, span)
        return 0 if found == inf else found

    @cached_property
    def largest_number(self) -> int:
        """Of those that the game writes: in its steps, its options and its tables."""
        program = self._flow.program
        steps = (step for routine in program.routines for step in routine.code)
        values = [c.value for s in steps for c in s.find(ex.Const) if c.type.base == "number"]
        for table in program.tables:
            for column in table.columns.values():
                values += column.values if column.type.base == "number" else ()
        numbers = (n for value in values for n in (value if isinstance(value, tuple) else (value,)))
        return max((*numbers, *program.option_values), default=0)

    def _width(
        self, intervals: Intervals, routine: int, branch: ins.Branch, index: int, span: ex.Range
    ) -> float:
        (low, below), (high, above) = _shifted(span.low), _shifted(span.high)
        if is_same(low, high):
            return above - below + 1
        scope = Scope(routine)
        try:
            for field in branch.fields[:index]:
                scope = scope.binding(field.slot, intervals.of(field.source, scope))
            return intervals.of(span, scope).length
        except RecursionError:  # Hundreds of values, each made from the last.
            return inf


class _Early(Intervals):
    """Where a value depends on itself, what an earlier round found stands in, or else nothing."""

    def __init__(self, flow: ValueFlow, earlier: dict[Hashable, Interval]) -> None:
        super().__init__(flow.program, flow)
        self._earlier = earlier

    def _once(self, key: Hashable, work: Callable[[], Interval]) -> Interval:
        if key not in self._known:
            self._known[key] = self._earlier.get(key, NOTHING)
            self._known[key] = work()
        return self._known[key]

    def _result(self, routine: int, arguments: tuple[Interval, ...]) -> Interval:
        if routine in self._running:
            return self._earlier.get((routine, arguments), NOTHING)
        return super()._result(routine, arguments)


def _shifted(node: ex.Expr) -> tuple[ex.Expr, int]:
    """For `bid + 10`, the `bid` and the 10."""
    match unwrapped(node):
        case ex.Arithmetic("+" | "-" as op, base, ex.Const(int() as shift)):
            inner, more = _shifted(base)
            return inner, more + (shift if op == "+" else -shift)
    return unwrapped(node), 0
