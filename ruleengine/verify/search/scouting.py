"""Fast games with nothing tracked, which look for failing rules and for anything new."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ruleengine.diagnostics import Place
from ruleengine.engine import Draw
from ruleengine.engine.lowlevel import Fault, Machine, Position
from ruleengine.program.ir.model import Program
from ruleengine.verify.plans import Pick, Plan, cut, key
from ruleengine.verify.search.probes import Novelty, probed
from ruleengine.verify.search.styles import Style

_STYLED_ANSWERS = 500
"""After this many, play is uniform, so that players who stall do not make a game endless."""
_ANSWERS_PER_STOP = 12


@dataclass
class Trip:
    plan: Plan
    """Exactly what happened."""
    fault: Fault | None = None
    is_over: bool = False
    claims: list[Place] = field(default_factory=list)
    """Those of `possible` that came true."""
    news: list[int] = field(default_factory=list)
    """After how many answers each new thing had happened."""
    approaches: list[tuple[Hashable, int, int]] = field(default_factory=list)
    """A comparison, how near it came to its other result, and after how many answers."""
    new_way: int | None = None
    """After how many answers the last new branch had been taken."""
    stops: list[Position] = field(default_factory=list)
    """Copies of the position at even steps, from which other games can go on."""
    skipped: int = 0
    """The answers that it took over from another trip, without playing them."""


class Start(NamedTuple):
    plan: Plan
    style: Style | None = None
    """Fills the plan's gaps and plays on, up to `most` answers in all."""
    most: int | None = None
    after: tuple[Trip, int] | None = None
    """A trip that began exactly as the plan does, and for how many answers."""
    watched: Hashable = None
    """The comparison that it climbs towards."""


def branch_off(trip: Trip, answers: int, style: Style, watched: Hashable = None) -> Start:
    """Most stop after a short way, so that a long game costs little more than a short one."""
    further = style.random.choice((30, 60, 120, None))
    return Start(
        cut(trip.plan, answers), style, further and answers + further, (trip, answers), watched
    )


def with_another_answer(
    trip: Trip, at: int, answers: int, style: Style, watched: Hashable = None
) -> Start:
    """As `branch_off`, but one earlier answer is changed. The rest are kept where they fit."""
    start = branch_off(trip, answers, style, watched)
    picks = list(start.plan.picks)
    picks[at] = Pick(style.random.getrandbits(16))
    return start._replace(plan=replace(start.plan, picks=picks), after=(trip, at))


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

    def play(self, start: Start) -> Trip:
        plan, style, most, after, watched = start
        machine, novelty, chance = self._machine, self._novelty, _Chance(plan, style)
        picks: list[Pick] = []
        marks: list[int] = []
        trip = Trip(Plan(plan.setup, plan.seed, picks, chance.given, marks))
        planned, limit = len(plan.picks), most if style else len(plan.picks)
        notice = partial(self._notice, trip)
        count, ways = novelty.count, novelty.ways
        novelty.watch(watched)
        try:
            if after is not None and (stops := after[0].stops[: after[1] // _ANSWERS_PER_STOP]):
                model = after[0].plan
                trip.stops, trip.skipped = stops, len(stops) * _ANSWERS_PER_STOP
                picks += model.picks[: trip.skipped]
                marks += model.marks[: trip.skipped]
                drawn = model.marks[trip.skipped]
                chance.given.update(islice(model.chance.items(), drawn))
                position = stops[-1].clone()
                for each in position.with_forks():
                    each.oracle = chance
            else:
                position = machine.new_position(plan.seed, False, chance)
                machine.enter(position, machine.program.main)
            while position.outcome is None and len(picks) != limit:
                if not self._sizes.issuperset(enumerate(map(len, position.zones))):
                    self._note_sizes(position)
                if novelty.count != count or novelty.nearer:
                    count, ways = notice(count, ways)
                seat = position.waiting()[0]
                thread, done = position.thread(seat), len(picks)
                answers = thread.answers or ()
                if done == (len(trip.stops) + 1) * _ANSWERS_PER_STOP:
                    trip.stops.append(position.clone())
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
        notice(count, ways)
        return trip

    def _note_sizes(self, position: Position) -> None:
        for zone, size in sorted(set(enumerate(map(len, position.zones))) - self._sizes):
            self._sizes.add((zone, size))
            self._novelty.value(position.layout.zone_family[zone].name, size)

    def _notice(self, trip: Trip, count: int, ways: int) -> tuple[int, int]:
        novelty, done = self._novelty, len(trip.plan.picks)
        if novelty.count != count:
            trip.news.append(done)
        if novelty.ways != ways:
            trip.new_way = done
        trip.approaches += [(site, gap, done) for site, gap in novelty.nearer.items()]
        novelty.nearer.clear()
        return novelty.count, novelty.ways
