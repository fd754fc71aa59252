"""Fast games with nothing tracked, which look for failing rules and for anything new."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial

from ruleengine.diagnostics import Place
from ruleengine.engine.chance import Draw
from ruleengine.engine.faults import Fault
from ruleengine.engine.machine import Machine
from ruleengine.engine.position import Position
from ruleengine.program.model import Program
from ruleengine.verify.plans import Pick, Plan, key
from ruleengine.verify.probes import Novelty, probed
from ruleengine.verify.styles import Style

_STYLED_ANSWERS = 500
"""After this many, play is uniform, so that players who stall do not make a game endless."""


@dataclass
class Trip:
    plan: Plan
    """Exactly what happened."""
    fault: Fault | None = None
    is_over: bool = False
    claims: list[Place] = field(default_factory=list)
    """Those of `possible` that came true."""
    news: list[int] = field(default_factory=list)
    """After how many answers each new thing had happened. Likewise below."""
    nearer: dict[Hashable, int] = field(default_factory=dict)
    new_way: int | None = None
    """After how many answers the last new branch had been taken."""


class _Chance:
    def __init__(self, plan: Plan, style: Style | None) -> None:
        self.planned, self.style = plan.chance, style
        self.given: dict[Draw, str] = {}

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        draw = key(draw) if draw.number else draw
        outcome = self.given.get(draw) or self.planned.get(draw)
        if outcome is None or outcome not in outcomes:
            if self.style is None:
                return None
            outcome = self.style.outcome(draw.stream, outcomes)
        self.given[draw] = outcome
        return outcome


class Scout:
    def __init__(self, program: Program, novelty: Novelty) -> None:
        self._machine, self._novelty = Machine(probed(program, novelty)), novelty
        self._sizes: set[tuple[int, int]] = set()
        self._branches: set[tuple[int, int]] = set()

    def play(self, plan: Plan, style: Style | None = None, most: int | None = None) -> Trip:
        """Follows the plan. A style fills its gaps and plays on, up to `most` answers in all."""
        machine, novelty, chance = self._machine, self._novelty, _Chance(plan, style)
        picks: list[Pick] = []
        marks: list[int] = []
        trip = Trip(Plan(plan.setup, plan.seed, picks, chance.given, marks))
        planned, limit = len(plan.picks), most if style else len(plan.picks)
        notice = partial(self._notice, trip)
        count, ways = novelty.count, novelty.ways
        try:
            position = machine.new_position(plan.seed, False, chance)
            machine.enter(position, machine.program.main)
            while position.outcome is None and len(picks) != limit:
                if not self._sizes.issuperset(enumerate(map(len, position.zones))):
                    self._note_sizes(position)
                if novelty.count != count:
                    count, ways = notice(ways)
                seat = position.waiting()[0]
                thread, done = position.thread(seat), len(picks)
                answers = thread.answers or ()
                if done < planned or style is None:
                    index = plan.picks[done].among(answers)
                else:
                    if done >= _STYLED_ANSWERS and type(style) is not Style:
                        style = chance.style = Style(style.random)
                    index = style.pick(seat, thread.pc, answers)
                if (branch := (thread.pc, answers[index][0])) not in self._branches:
                    self._branches.add(branch)
                    novelty.way(machine.instruction(thread.pc).place, (branch[1],))
                picks.append(Pick(index, answers[index]))
                marks.append(len(chance.given))
                machine.answer(position, seat, index)
            if position.outcome is not None:
                trip.is_over = True
                trip.claims = [
                    claim.place
                    for claim in machine.program.possible
                    if claim.ending in (None, position.outcome.ending)
                    and machine.read(position, claim.routine)
                ]
        except Fault as fault:
            trip.fault = fault
        if novelty.count != count:
            notice(ways)
        return trip

    def _note_sizes(self, position: Position) -> None:
        for zone, size in sorted(set(enumerate(map(len, position.zones))) - self._sizes):
            self._sizes.add((zone, size))
            self._novelty.value(position.layout.zone_family[zone].name, size)

    def _notice(self, trip: Trip, ways: int) -> tuple[int, int]:
        novelty, done = self._novelty, len(trip.plan.picks)
        trip.news.append(done)
        if novelty.ways != ways:
            trip.new_way = done
        trip.nearer.update(dict.fromkeys(novelty.nearer, done))
        novelty.nearer.clear()
        return novelty.count, novelty.ways
