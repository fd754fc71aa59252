"""Whether a lap goes on for ever, and what it gains, found by playing it again and again."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from ruleengine.engine import Draw
from ruleengine.engine.lowlevel import Fault, Position, chance
from ruleengine.program.ir.values import NONE, NUMBER
from ruleengine.verify.loops.laps import Lap, Rules, asked, drivers, names_pieces

LIMITS = ("number-overflow", "list-too-long", "calls-too-deep", "too-many-answers")
"""A loop that runs into one of these was stopped by the engine, and not by its rules."""
_LAPS_BEFORE_A_LIMIT = 6
_ANSWERS_TO_CONFIRM, _FEWEST_LAPS = 1200, 150
_OTHER_SEEDS, _LAPS_FOR_EACH = 6, 25
_LEAPS = (30, 1000, 100_000)
_LARGEST_LEAP = 10**9


@dataclass
class Run:
    """Some laps that were played."""

    rules: Rules
    lap: Lap
    ends: list[Position] = field(default_factory=list)
    """The position before the first lap, and after each."""
    goes_on: bool = False
    fault: Fault | None = None

    @cached_property
    def drift(self) -> dict[int, list[int]]:
        """For each counter that has moved one way, and more than once, its change in each lap."""
        counters = self.rules.counters
        series = zip(*(counters.numbers(asked(end).values) for end in self.ends), strict=True)
        return _steady(counters.slots, series)

    @cached_property
    def standing_drift(self) -> dict[int, list[int]]:
        """Likewise for how each seat stands, in the first few laps."""
        standings = [self.rules.counters.standings(asked(end)) for end in self.ends[:9]]
        seats = range(min(map(len, standings)))
        return _steady(seats, zip(*standings, strict=False))

    @cached_property
    def piece_drift(self) -> dict[int, list[int]]:
        """Likewise for how many pieces each seat has, in the first few laps."""
        layout = self.rules.machine.layout

        def held(position: Position) -> list[int]:
            counts = [0] * len(layout.seats)
            for owner, pieces in zip(layout.zone_owner, position.zones, strict=True):
                if owner >= 0:
                    counts[owner] += len(pieces)
            return counts

        found = _steady(layout.seats, zip(*map(held, self.ends[:9]), strict=True))
        return {seat: steps for seat, steps in found.items() if min(steps[:3]) > 0}

    @property
    def gains(self) -> bool:
        """Whether someone gets more and more, or one player takes more and more from another."""
        layout, seats = self.rules.machine.layout, drivers(self.lap)
        owned = [(layout.slot_owner[s], steps) for s, steps in self.valuable_drift.items()]
        return bool(self.piece_drift and len(seats) == 1) or any(
            sum(steps) > 0 or (owner >= 0 and owner != self.lap[0].seat and seats != [owner])
            for owner, steps in (*owned, *self.standing_drift.items())
        )

    @property
    def valuable_drift(self) -> dict[int, list[int]]:
        valuable = self.rules.counters.valuable
        return {slot: steps for slot, steps in self.drift.items() if slot in valuable}

    @property
    def meets_chance(self) -> bool:
        first, last = self.ends[0], self.ends[-1]
        return first.turns != last.turns or first.unsettled != last.unsettled

    def head(self, laps: int) -> Run:
        return Run(self.rules, self.lap, self.ends[: laps + 1], self.goes_on)

    def tail(self, laps: int) -> Run:
        return Run(self.rules, self.lap, self.ends[-laps - 1 :], self.goes_on)


def _steady(names: Sequence[int], series: Iterator[tuple[Any, ...]]) -> dict[int, list[int]]:
    found = {}
    for name, values in zip(names, series, strict=False):
        if values[0] != values[-1] and NONE not in values:
            steps = [after - before for before, after in pairwise(values)]
            if (min(steps) >= 0 or max(steps) <= 0) and len(steps) - steps.count(0) > 1:
                found[name] = steps
    return found


def repeat(
    rules: Rules,
    start: Position,
    lap: Lap,
    laps: int,
    before_each: Callable[[Position, int], None] | None = None,
) -> Run:
    """Plays the lap so many times on a copy, or until it cannot be played.

    Once chance has dealt pieces, the lap's answers may be given in any order that fits them. So a
    thin deck that draws itself is a loop, but one that needs a lucky draw or roll is not.
    `before_each` is told the position and the index of each answer.
    """
    run, position = Run(rules, lap, [start]), start.clone()
    may_reorder, at = names_pieces(lap), 0
    try:
        while len(run.ends) <= laps:
            thread = asked(position)
            index = rules.index_of(thread, lap[at % len(lap)])
            if index is None and may_reorder and position.turns != start.turns:
                for skipped in range(1, len(lap)):
                    if (
                        index := rules.index_of(thread, lap[(at + skipped) % len(lap)])
                    ) is not None:
                        at += skipped
                        break
            if index is None:
                return run
            if before_each is not None:
                before_each(position, index)
            rules.answer(position, index)
            if position.outcome is not None:
                return run
            if (at := at + 1) >= len(lap):
                at %= len(lap)
                run.ends.append(position.clone())
    except Fault as fault:
        run.fault = fault
        run.goes_on = fault.message.code in LIMITS and len(run.ends) > _LAPS_BEFORE_A_LIMIT
        return run
    run.goes_on = True
    return run


class _Extreme:
    """The worst or the best of luck: always the first outcome, or always the last."""

    def __init__(self, end: int) -> None:
        self._end = end

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str:
        return outcomes[self._end]


def with_other_chance(position: Position, number: int) -> Position:
    """A copy with no oracle, whose rolls and unread shuffles come from another seed."""
    twin = position.clone()
    for each in twin.with_forks():
        each.oracle, each.seed = None, chance.mix(each.seed + number + 1)
        for zone, rest in each.unsettled.items():
            each.unsettled[zone] = rest._replace(key=chance.mix(rest.key + number + 1))
    return twin


def confirm(rules: Rules, start: Position, lap: Lap) -> Run | None:
    """A long run of the lap, if no luck and no counter can stop it."""
    laps = max(_FEWEST_LAPS, _ANSWERS_TO_CONFIRM // len(lap))
    for other in _other_luck(start) if repeat(rules, start, lap, 3).meets_chance else ():
        if not repeat(rules, other, lap, _LAPS_FOR_EACH).goes_on:
            return None
    run = repeat(rules, start, lap, laps)
    if not run.goes_on or (run.fault is None and is_bounded(run.tail(laps // 2))):
        return None
    return run


def _other_luck(start: Position) -> Iterator[Position]:
    for number in range(_OTHER_SEEDS + 2):
        other = with_other_chance(start, number)
        for each in other.with_forks() if number < 2 else ():
            each.oracle = _Extreme(-number)
        yield other


def is_bounded(run: Run) -> bool:
    """Whether the lap stops once its counters are moved on as thousands more laps would move them.

    This finds a last round, a goal of a million points or `repeat: 5000` without playing that far.
    """
    last, local_drift = run.ends[-1], list(_falling_locals(run))
    changes = [*map(sum, run.drift.values()), *(change for _, _, change in local_drift)]
    for leap in _LEAPS:
        if not changes or max(map(abs, changes)) * leap > _LARGEST_LEAP:
            return False
        ahead = last.clone()
        for each in ahead.with_forks():
            for slot, steps in run.drift.items():
                each.values[slot] += sum(steps) * leap
        for depth, slot, change in local_drift:
            _frames(ahead)[depth][1][slot] += change * leap
        if not (again := repeat(run.rules, ahead, run.lap, 3)).goes_on:
            # Play cannot reach every position made like this, so a rule that fails shows nothing.
            return again.fault is None
    return False


def _falling_locals(run: Run) -> Iterator[tuple[int, int, int]]:
    """The numbers in frames that keep falling, as what is left of a `repeat` does.

    Gives the frame's depth, the slot and the change.
    """
    machine = run.rules.machine
    for depth, frames in enumerate(zip(*map(_frames, run.ends), strict=False)):
        routines = {machine.routine_at[pc] for pc, _ in frames}
        if len(routines) > 1:
            return
        types = machine.program.routines[routines.pop()].locals
        slots = [slot for slot, type_ in enumerate(types) if type_ == NUMBER]
        series = (tuple(frame[slot] for _, frame in frames) for slot in slots)
        for slot, steps in _steady(slots, series).items():
            if sum(steps) < 0:
                yield depth, slot, sum(steps)


def _frames(position: Position) -> list[tuple[int, list[Any]]]:
    return [*((pc - 1, frame) for pc, frame, _ in position.stack), (position.pc, position.frame)]
