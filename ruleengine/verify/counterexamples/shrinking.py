"""Shrinks a failing game, by delta debugging, to one that a designer can follow."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from ruleengine.engine import Draw
from ruleengine.verify.counterexamples.plans import Pick, Plan
from ruleengine.verify.counterexamples.setups import Setups


def shrink(
    plan: Plan,
    setups: Setups,
    fails: Callable[[Plan], Plan | None],
    effort: int,
    is_late: Callable[[], bool],
) -> Plan:
    """The smallest plan found that still fails: fewer answers, options and players.

    `fails` gives the plan as it was played if it fails in the same way, and otherwise `None`.
    `effort` is about how many answers may be replayed in all. Once `is_late`, no more are.
    """

    def improved(edit: Plan) -> bool:
        nonlocal plan, effort
        effort = 0 if is_late() else effort - len(edit.picks) - 10
        played = fails(edit) if effort > 0 else None
        if played is None or _size(played) >= _size(plan):
            return False
        plan = played
        return True

    before = None
    while effort > 0 and plan is not before:
        before = plan
        while any(improved(replace(plan, setup=setup)) for setup in setups.plainer(plan.setup)):
            pass
        for length in _lengths(len(plan.picks)):
            start = 0
            while start + length <= len(plan.picks) and effort > 0:
                if not improved(_without(plan, start, start + length)):
                    start += max(1, length // 4)
        at = 0
        while at < len(plan.picks) and effort > 0:
            for number in (0, -1):
                if at < len(plan.picks) and plan.picks[at].number:
                    picks = [*plan.picks[:at], Pick(number), *plan.picks[at + 1 :]]
                    improved(replace(plan, picks=picks))
            at += 1
    return plan


def _size(plan: Plan) -> tuple[int, ...]:
    numbers = sum(pick.number for pick in plan.picks)
    return len(plan.picks), len(plan.setup.options), plan.setup.players, numbers


def _lengths(total: int) -> Iterator[int]:
    while total > 8:
        total //= 2
        yield total
    yield from (6, 5, 4, 3, 2, 1)


def _without(plan: Plan, start: int, end: int) -> Plan:
    """The plan without those answers or the draws they led to. Later draws are renumbered."""
    picks, marks = [*plan.picks[:start], *plan.picks[end:]], [*plan.marks, len(plan.chance)]
    if not plan.marks:
        return replace(plan, picks=picks)
    chance = {}
    gone: Counter[tuple[str, int]] = Counter()
    for number, (draw, outcome) in enumerate(plan.chance.items()):
        source = draw.stream, draw.turn if draw.depth else 0
        if marks[start] <= number < marks[end]:
            gone[source] += 1
        elif draw.depth:
            chance[Draw(draw.stream, draw.turn, draw.depth - gone[source])] = outcome
        else:
            chance[Draw(draw.stream, draw.turn - gone[source])] = outcome
    return Plan(plan.setup, plan.seed, picks, chance)
