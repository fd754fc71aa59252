"""Works out the answers to a question with a wide number, in a time that its range does not change.

`native/wide.h` is the twin.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise

from ruleengine.engine import faults
from ruleengine.engine.codegen.context import Context
from ruleengine.engine.codegen.expressions import function_of
from ruleengine.engine.state.position import Answer, Frame, Position
from ruleengine.engine.state.shortlists import Group, Runs, Shortlist, add_run, ladder
from ruleengine.program import limits
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

Offer = Callable[..., list[Answer]]


class WideOffer:
    """Is called as `Question.offer` is. `outline` offers `Ask.outline`, and `plain` lists all."""

    def __init__(self, context: Context, step: ins.Ask, outline: Offer, plain: Offer) -> None:
        self._step, self._outline, self._plain = step, outline, plain
        self._numbers = [b.wide and _Numbers(context, b, b.wide) for b in step.branches]

    def __call__(self, s: Position, f: Frame, seat: int, merged: bool = True) -> list[Answer]:
        work, longest = s.work, 0
        listed: list[Answer] = []
        groups: list[Group] = []
        for answer in self._outline(s, f, seat, merged):
            start = len(listed)
            if numbers := self._numbers[answer[0]]:
                runs, length = numbers.runs(s, f, answer)
                longest, at = max(longest, length), numbers.at
                if runs:
                    rungs = ladder(runs, numbers.landmarks(s, f))
                    listed += ((*answer[:at], rung, *answer[at + 1 :]) for rung in rungs)
                    groups.append(Group(range(start, len(listed)), at, runs))
            else:
                listed.append(answer)
                start = groups.pop().listed.start if groups and not groups[-1].at else start
                groups.append(Group(range(start, len(listed)), 0, (range(start, len(listed)),)))
        found = Shortlist(listed, groups)
        fits = found.total <= limits.ANSWERS_PER_QUESTION and longest <= limits.LIST_LENGTH
        if fits and not self._step.is_always_wide:
            s.work = work
            return self._plain(s, f, seat, merged)
        if len(listed) > limits.ANSWERS_PER_QUESTION:
            raise faults.too_many_answers(self._step.place)
        if found.total > limits.WIDE_ANSWERS:
            raise faults.too_many_numbers(self._step.place)
        return found if found.total > len(listed) else listed


class _Numbers:
    """The legal numbers of one branch, for given values of its other fields."""

    def __init__(self, context: Context, branch: ins.Branch, wide: ins.Wide) -> None:
        self.at, self._field, self._place = wide.field + 1, branch.fields[wide.field], branch.place
        slots = [field.slot for field in branch.fields]
        slots.append(slots.pop(wide.field))
        function = partial(function_of, context, slots=slots)
        self._ends = function(ex.MakeList((wide.low, wide.high)))
        self._test, self._turns = wide.test and function(wide.test), list(map(function, wide.turns))
        self._points = list(map(function, wide.points))
        self._steps = function(ex.MakeList((wide.step, wide.offset)))
        self.landmarks = function_of(context, ex.MakeList(wide.landmarks))

    def runs(self, s: Position, f: Frame, answer: Answer) -> tuple[Runs, int]:
        """Also gives the length of the range, before any test."""
        given = s, f, *answer[1 : self.at], *answer[self.at + 1 :]
        low, high = self._ends(*given, 0)
        if low > high:
            return (), 0
        runs = [range(low, high + 1)]
        if self._test:
            starts = {low, high + 1}
            starts.update(_turning_point(partial(turn, *given), low, high) for turn in self._turns)
            for points in self._points:
                starts.update(n + d for n in points(*given, 0) if low <= n <= high for d in (0, 1))
            step, offset = self._steps(*given, 0)
            runs, test = [], partial(self._test, *given)
            for run in _passing(test, sorted(starts), max(1, abs(step)), offset):
                add_run(runs, run)
        if runs and (bounds := self._field.bounds):
            for end in (runs[0][0], runs[-1][-1]):
                if not bounds[0] <= end <= bounds[1]:
                    raise faults.outside_range(self._place, self._field.name, end, bounds)
        return tuple(runs), high - low + 1


def _turning_point(test: Callable[[int], int], low: int, high: int) -> int:
    """The first number for which the test differs from its value at `low`, or `high + 1`."""
    first, high = bool(test(low)), high + 1
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if bool(test(middle)) == first else (low, middle)
    return high


def _passing(
    test: Callable[[int], int], starts: list[int], step: int, offset: int
) -> Iterator[range]:
    """Between two starts, all numbers on the step fare alike, and so do all the others."""
    for start, stop in pairwise(starts):
        on_step = start + (offset - start) % step
        off_step = start + (on_step == start)
        if step > 1 and off_step < stop and test(off_step):
            yield range(start, stop)
        elif on_step < stop and test(on_step):
            yield range(on_step, stop, step)
