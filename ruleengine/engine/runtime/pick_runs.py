"""Tells picking several things, such as three cards to pass, from making one move after another."""

from __future__ import annotations

from collections.abc import Hashable
from functools import partial
from typing import NamedTuple

from ruleengine.engine.operations.copies import identity
from ruleengine.engine.runtime.foresight import Foresight
from ruleengine.engine.state.position import Answer, Position
from ruleengine.program.ir.instructions import Ask

_FURTHEST = 100
"""How many picks ahead to count."""
_MOST_TRIED = 40
"""How many of a question's answers to try."""
_LONGEST_ALIKE = 8
"""A longer run that takes no pieces is a seat's moves, as in a game for one."""


class Run(NamedTuple):
    """One question that is asked again and again, for one thing each time."""

    fewest: int
    most: int | None
    """None if it depends on what is picked."""
    is_once_each: bool
    """Whether what is picked is not offered again."""

    @staticmethod
    def may_be(step: Ask) -> bool:
        sizes = [len(branch.fields) for branch in step.branches if not branch.declines]
        return sizes == [1] or has_sets(step)


def has_sets(step: Ask) -> bool:
    """Whether one of its answers is a step towards a set."""
    return any(branch.is_step for branch in step.branches)


def declines(step: Ask, answer: Answer) -> bool:
    return step.branches[answer[0]].declines


def thing_picked(step: Ask, position: Position, answer: Answer) -> Hashable:
    """Equal for answers of one field that pick the same thing, or copies that look alike."""
    is_piece = step.branches[answer[0]].fields[0].type.base == "piece"
    return identity(position, answer[1], position.asked, step.look) if is_piece else answer


def run_at(step: Ask, ahead: Foresight, thread: Position) -> Run | None:
    """The run that starts with the question that waits in `thread`, if one does."""
    if has_sets(step):
        return Run(0, None, True)
    picks = [answer for answer in ahead.answers if not declines(step, answer)]
    if not Run.may_be(step) or not picks:
        return None
    field, thing = step.branches[picks[0][0]].fields[0], partial(thing_picked, step, thread)
    offered, is_secret = set(map(thing, picks)), thread.seat is not None

    def repeats(answer: Answer) -> list[Answer]:
        """What is offered next, if that is the same question with nothing new in it."""
        after = ahead.after(answer)
        if after is None or after.pc != ahead.pc:
            return []
        more = [each for each in after.answers if not declines(step, each)]
        return more if is_secret or offered.issuperset(map(thing, more)) else []

    tried = picks[:: -(-len(picks) // _MOST_TRIED)]
    # Some pieces may be enough by themselves, as when paying a price.
    must_pick = field.type.base == "piece" and not any(b.declines for b in step.branches)
    if not (any if must_pick or is_secret else all)(map(repeats, tried)):
        # What is confirmed when two pieces may be picked is confirmed when only one may be.
        is_cut_short = field.type.base == "piece" and not is_secret
        return Run(0, 1, True) if is_cut_short and all(map(ahead.is_last_pick, tried)) else None
    is_once_each = not any(answer in repeats(answer) for answer in tried[:3])
    counts = {_count(step, ahead, end) for end in (0, -1)}
    fewest, most = counts.pop() if len(counts) == 1 else (0, None)
    if most is not None and not all(map(repeats, tried)):
        fewest, most = 0, None
    takes_pieces = is_once_each and field.type.base == "piece"
    if takes_pieces or is_secret or ahead.gathers or (most and most <= _LONGEST_ALIKE):
        return Run(fewest, most, is_once_each)
    return None


def _count(step: Ask, start: Foresight, end: int) -> tuple[int, int | None]:
    """The fewest and most picks, for a seat that always takes the answer at one end of the list."""
    ahead: Foresight | None = start
    fewest = None
    for count in range(_FURTHEST):
        answers = ahead.answers if ahead and ahead.pc == start.pc else []
        picks = [answer for answer in answers if not declines(step, answer)]
        if fewest is None and (not picks or len(picks) < len(answers)):
            fewest = count
        if ahead is None or not picks:
            return fewest or 0, count
        ahead = ahead.after(picks[end])
    return fewest or 0, None
