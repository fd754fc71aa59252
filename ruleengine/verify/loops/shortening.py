"""Cuts a loop down to the answers that it needs, and then the game that leads to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ruleengine.diagnostics import DefinitionError
from ruleengine.engine.lowlevel import Fault, Position
from ruleengine.verify.counterexamples.plans import Pick, Plan, Script, Setup
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.counterexamples.shrinking import shrink
from ruleengine.verify.loops.laps import Lap, Rules, asked
from ruleengine.verify.loops.repeating import Run, confirm, repeat

TRIAL_LAPS = 8
_SHRINKING_EFFORT = 8_000


class Loop(NamedTuple):
    """A lap, with the game that leads to it and the position there."""

    plan: Plan
    start: Position
    lap: Lap


def shortest_lap(run: Run) -> Run:
    """A run from the same start, of the fewest of these answers that still loop, and still gain."""
    gains = run.gains
    while True:
        for lap in _parts(run.lap):
            shorter = repeat(run.rules, run.ends[0], lap, TRIAL_LAPS)
            if shorter.goes_on and (shorter.gains or not gains):
                run = shorter
                break
        else:
            return run


def _parts(lap: Lap) -> Iterator[Lap]:
    """The lap without one stretch of it, the longest stretches first."""
    for length in range(len(lap) - 1, 0, -1):
        for start in range(len(lap) - length + 1):
            if length <= 4 or start in (0, len(lap) - length):
                yield lap[:start] + lap[start + length :]


def positions(rules: Rules, plan: Plan) -> Iterator[tuple[Plan, Position]]:
    """At each question of the plan's game: the plan as played so far, and the position.

    Both are changed when the next is asked for.
    """
    script, machine = Script(plan.chance), rules.machine
    picks: list[Pick] = []
    marks: list[int] = []
    with suppress(Fault):
        position = machine.new_position(plan.seed, False, script)
        machine.enter(position, machine.program.main)
        for pick in (*plan.picks, None):
            if position.outcome is not None:
                return
            yield Plan(plan.setup, plan.seed, picks, script.given, marks), position
            if pick is not None:
                answers = asked(position).answers or ()
                index = rules.index_like(asked(position), pick)
                picks.append(Pick(index, answers[index]))
                marks.append(len(script.given))
                rules.answer(position, index)


def position_after(rules: Rules, plan: Plan) -> Position:
    """Where a plan that stops at a question ends."""
    *_, (_, position) = positions(rules, plan)
    return left_to_the_seed(position)


def snapshot(plan: Plan) -> Plan:
    """A copy of a plan that is still being played."""
    return replace(plan, picks=[*plan.picks], chance={**plan.chance}, marks=[*plan.marks])


def left_to_the_seed(position: Position) -> Position:
    """A copy with no oracle: where a plan's game is once the plan has run out."""
    twin = position.clone()
    for each in twin.with_forks():
        each.oracle = None
    return twin


def shortest_game(
    loop: Loop,
    gains: bool,
    setups: Setups,
    rules_of: Callable[[Setup], Rules],
    is_late: Callable[[], bool],
) -> Loop:
    """The same loop, which `confirm` has accepted, after the shortest game found that allows it."""
    found = [loop]

    def fails(edit: Plan) -> Plan | None:
        try:
            rules = rules_of(edit.setup)
        except DefinitionError:
            return None
        for played, position in positions(rules, edit):
            if rules.index_of(asked(position), loop.lap[0]) is None:
                continue
            run = repeat(rules, left_to_the_seed(position), loop.lap, 3 * TRIAL_LAPS)
            if run.goes_on and (run.gains or not gains):
                found.append(Loop(snapshot(played), run.ends[0], loop.lap))
                return found[-1].plan
        return None

    shrink(fails(loop.plan) or loop.plan, setups, fails, _SHRINKING_EFFORT, is_late)
    for each in sorted(found[:0:-1], key=_size)[:3]:
        if confirm(rules_of(each.plan.setup), each.start, each.lap):
            return each
    return loop


def _size(loop: Loop) -> tuple[int, ...]:
    return len(loop.plan.picks), len(loop.plan.setup.options), loop.plan.setup.players
