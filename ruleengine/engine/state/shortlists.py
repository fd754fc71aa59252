"""The answers to a question that offers too many numbers to list. `native/wide.h` is the twin.

A position then holds only a shortlist, so that whatever goes through the answers one by one stays
quick. Every legal answer still has an index: after those of the shortlist come all of them.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

from ruleengine.engine.state.position import Answer

Runs: TypeAlias = tuple[range, ...]
"""Numbers in rising order. No run is empty."""

_FEW = 20
"""So many numbers are all listed."""
_EIGHTHS = (1, 2, 3, 4, 6)
_RUNS_WITH_ENDS = 4
_ROUND = (0, *(10**power for power in range(10)))


class Group(NamedTuple):
    """Answers that differ only in one number, or else a stretch of ordinary answers."""

    listed: range
    """Its indexes in the shortlist."""
    at: int
    """Where the number is in an answer. 0 for ordinary answers, whose one run is `listed`."""
    runs: Runs


class Shortlist(list[Answer]):
    """Its length and its items are those of the listed answers. An index may go past them."""

    def __init__(self, listed: Iterable[Answer], groups: Sequence[Group]) -> None:
        super().__init__(listed)
        self.groups = groups
        self.starts = list(accumulate((count_of(group.runs) for group in groups), initial=0))
        """Where each group starts among all the legal answers."""
        self.total = self.starts[-1]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice) or index < len(self):
            return super().__getitem__(index)
        group, number = self.locate(index - len(self))
        return self.answer(group, number)

    def locate(self, rank: int) -> tuple[Group, int]:
        """The group and the number of the answer that has this rank among all the legal ones."""
        if not 0 <= rank < self.total:
            raise IndexError(rank)
        which = bisect_right(self.starts, rank) - 1
        rank -= self.starts[which]
        for run in self.groups[which].runs:
            if rank < len(run):
                break
            rank -= len(run)
        return self.groups[which], run[rank]

    def rank(self, group: Group, number: int) -> int:
        """The inverse of `locate`."""
        rank = self.starts[self.groups.index(group)]
        for run in group.runs:
            if number in run:
                return rank + run.index(number)
            rank += len(run)
        raise ValueError(number)

    def answer(self, group: Group, number: int) -> Answer:
        if not group.at:
            return super().__getitem__(number)
        first = super().__getitem__(group.listed.start)
        return (*first[: group.at], number, *first[group.at + 1 :])

    def nearest(self, index: int) -> int:
        """The listed answer that is this one, or else has the next lower number."""
        if index < len(self):
            return index
        group, number = self.locate(index - len(self))
        if not group.at:
            return number
        return max(n for n in group.listed if self[n][group.at] <= number)


def count_of(runs: Runs) -> int:
    return sum(map(len, runs))


def every_index(answers: Sequence[Answer]) -> range:
    """One index for each legal answer, listed or not."""
    if isinstance(answers, Shortlist):
        return range(len(answers), len(answers) + answers.total)
    return range(len(answers))


def relisted(answers: list[Answer], listed: list[Answer]) -> list[Answer]:
    """The same offer, with the listed answers naming other pieces."""
    return Shortlist(listed, answers.groups) if isinstance(answers, Shortlist) else listed


def ladder(runs: Runs, landmarks: Iterable[int]) -> list[int]:
    """The numbers worth trying: the ends, fractions, powers of ten and the landmarks.

    One that falls between two legal numbers gives the higher.
    """
    if count_of(runs) <= _FEW:
        return [number for run in runs for number in run]
    least, most = runs[0][0], runs[-1][-1]
    base = 0 if 0 <= least <= most // 8 else least
    wanted = [least + 1, 2 * least, most, *_ROUND, *landmarks]
    wanted += (base + (most - base) * eighths // 8 for eighths in _EIGHTHS)
    wanted += (end for run in runs[:_RUNS_WITH_ENDS] for end in (run[0], run[-1]))
    return sorted({at_least(runs, number) for number in wanted if least <= number <= most})


def at_least(runs: Runs, number: int) -> int:
    """The lowest legal number from this one up. There must be one."""
    run = next(run for run in runs if run[-1] >= number)
    return run[max(0, -((run.start - number) // run.step))]


def add_run(runs: list[range], run: range) -> None:
    """Adds higher numbers. They join the last run if they carry it on."""
    if runs:
        last, gap = runs[-1], run[0] - runs[-1][-1]
        if all(len(each) == 1 or each.step == gap for each in (last, run)) and (
            gap == 1 or len(last) + len(run) > 2
        ):
            runs[-1] = range(last.start, run[-1] + 1, gap)
            return
    runs.append(run)
