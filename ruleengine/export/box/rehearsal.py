"""A few random games, which show how many counters, men and dice a table needs.

The seeds and the effort are fixed, so the result depends on the rules alone.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ruleengine.engine.lowlevel import Fault, Machine, Position, events
from ruleengine.program import limits
from ruleengine.program.ir.model import Family, Program
from ruleengine.program.ir.values import NUMBER, Value

_GAMES = 8
_EFFORT = 40_000
"""About so many answers and slots are looked at, and no game is begun after half as many."""
_EFFORT_OF_A_MOVE = 10
_WORK_OF_AN_EFFORT = 400

Moment = dict[int, Sequence[Value]]
"""By the `base` of each variable that is watched, the values of its slots."""


@dataclass
class Rehearsal:
    games: list[list[Moment]] = field(default_factory=list)
    """Each from its first question on, without the answers that changed nothing watched."""
    most_dice: int = 0
    """The most that were rolled with nothing in between."""

    def moments(self) -> list[Moment]:
        return [moment for game in self.games for moment in game]

    def starts(self) -> list[Moment]:
        return [game[0] for game in self.games if game]


def rehearse(program: Program, watched: Sequence[Family]) -> Rehearsal:
    found, machine, chance, effort = Rehearsal(), Machine(program), random.Random(0), 0
    cost = _EFFORT_OF_A_MOVE + sum(len(family.slots) for family in watched) // 20
    for seed in range(_GAMES if watched else 1 if program.dice else 0):
        if effort > _EFFORT / 2:
            break
        moments: list[Moment] = []
        found.games.append(moments)
        with suppress(Fault):  # `check` reports it, and what came before it still counts.
            position = machine.new_position(seed, bool(program.dice) and seed == 0)
            machine.enter(position, program.main)
            while True:
                moment: Moment = {f.base: position.values[f.base : f.slots.stop] for f in watched}
                if [moment] != moments[-1:]:
                    moments.append(moment)
                if position.outcome or effort > _EFFORT:
                    break
                seat = position.waiting()[0]
                answers = position.thread(seat).answers or ()
                work = limits.WORK_BETWEEN_ANSWERS - position.thread(seat).work
                effort += cost + len(answers) // 4 + work // _WORK_OF_AN_EFFORT
                machine.answer(position, seat, chance.randrange(len(answers)))
            found.most_dice = max(found.most_dice, _most_dice(position))
    return found


def _most_dice(position: Position) -> int:
    most, run, log = 0, 0, position.log
    while log is not None:
        event, log = log
        if not isinstance(event, events.Drawn):
            run = run + 1 if isinstance(event, events.Rolled) and event.type == NUMBER else 0
            most = max(most, run)
    return most
