"""Replays a plan with full tracking, keeping each state and the instruction behind each event."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field
from typing import NamedTuple

from ruleengine.engine import Action, Draw, Game, RuleFault, State, shortlist
from ruleengine.engine.lowlevel import Closure, Frame, Position, Watcher, events
from ruleengine.engine.lowlevel import operations as table
from ruleengine.program.ir import instructions as ins
from ruleengine.verify.counterexamples.plans import Pick, Plan, Script, key


class Asked(NamedTuple):
    """One question: the state in which it was put, its legal answers and the one given."""

    state: State
    seat: int
    legal: list[Action]
    chosen: int
    moment: int
    """Where in the trace the question was put."""

    @property
    def thread(self) -> Position:
        return self.state.position.thread(self.seat)

    @property
    def step(self) -> ins.Ask:
        return self.state.game.machine.questions[self.thread.pc].step


@dataclass
class Round:
    """One answer, or all those of a `together`, and what follows up to the next question."""

    start: int
    asked: list[Asked] = field(default_factory=list)
    after: State | None = None
    events: list[events.Event] = field(default_factory=list)
    end: int = 0


class Deal(NamedTuple):
    """A shuffle, with its pieces from the top down."""

    round: int
    stream: str
    turn: int
    pieces: tuple[int, ...]


class TracedGame:
    """A watchable game in two forms with the same instruction numbers.

    `game` reports each instruction to the playthrough that is running, and to the watcher `inner`.
    `plain` reports nothing, and is faster.
    """

    def __init__(self, game: Game, inner: Watcher = lambda _, bare: bare) -> None:
        self.plain, self._inner = game, inner
        self.game = Game(game.program, game.rules, game.lang, self._watch)
        self.running: Playthrough | None = None

    def _watch(self, pc: int, bare: Closure) -> Closure:
        closure, step = self._inner(pc, bare), self.game.machine.instruction(pc)
        asks = isinstance(step, ins.Ask)
        zone = self.game.machine.closure(step.zone) if isinstance(step, ins.Shuffle) else None

        def watched(s: Position, f: Frame) -> int:
            run = self.running
            if run is None or f is not s.frame:
                return closure(s, f)  # type: ignore[no-any-return]
            moment, log = len(run.trace), s.log
            run.trace.append(pc)
            run.position = s
            if asks:
                run.asked_at[s.seat] = moment
            shuffled = zone(s, f) if zone else None
            following: int = closure(s, f)
            if shuffled is not None:
                run.note_deal(s, shuffled)
            if s.log is not log:
                for event in events.since(s.log, log):
                    run.moments.setdefault(id(event), moment)
            if run.after_each is not None:
                run.after_each(s, pc)
            return following

        return watched


class Playthrough:
    """Starts the plan's game. `follow` gives its answers.

    Unless `is_traced`, it is several times as fast, and has no trace, moments or deals.
    """

    def __init__(
        self,
        traced: TracedGame,
        plan: Plan,
        after_each: Callable[[Position, int], None] | None = None,
        is_traced: bool = True,
        script: Script | None = None,
    ) -> None:
        self.is_traced = is_traced
        self.traced, self.plan, self.after_each = traced, plan, after_each
        self.script = script or Script(plan.chance)
        self.trace: list[int] = []
        self.moments: dict[int, int] = {}
        """For the `id` of an event, where in the trace it happened."""
        self.asked_at: dict[int | None, int] = {}
        self.deals: list[Deal] = []
        self.rounds = [Round(0)]
        self.fault: RuleFault | None = None
        self.position = Position(traced.game.machine.layout, plan.seed)
        """Where the latest step ran. After a fault, it is as that step left it."""
        self.state = State(traced.game, self.position, plan.seed)
        self._run(self._start, None)

    def _start(self) -> None:
        game = self.traced.game if self.is_traced else self.traced.plain
        self.state = game.start(self.plan.seed, oracle=self.script)

    @property
    def goes_on(self) -> bool:
        return self.fault is None and not self.state.is_over

    def follow(self) -> Playthrough:
        for pick in self.plan.picks:
            if not self.goes_on:
                break
            thread = self.state.position.thread(self.state.to_act[0])
            self.answer(pick.among(thread.answers or ()))
        return self

    def answer(self, index: int) -> None:
        """Gives the legal answer at that index, for the first seat that is waiting."""
        state = self.state
        seat = state.to_act[0]
        if self.rounds[-1].after is not None:
            self.rounds.append(Round(len(self.trace)))
        legal = shortlist(state, seat)
        moment = self.asked_at.get(state.position.thread(seat).seat, 0)
        self.rounds[-1].asked.append(Asked(copy(state), seat, legal, index, moment))
        self._run(lambda: state.apply(seat, legal[index]), state.position.log)

    def _run(self, steps: Callable[[], None], log: events.Log) -> None:
        self.traced.running = self
        try:
            steps()
        except RuleFault as fault:
            self.fault = fault
            return
        finally:
            self.traced.running = None
        current = self.rounds[-1]
        if self.state.position.log is not log or not current.asked:
            current.after, current.end = copy(self.state), len(self.trace)
            current.events = events.since(self.state.position.log, log)

    def note_deal(self, position: Position, zone: int) -> None:
        """Records the order of a shuffle. It settles a lazy shuffle, which changes no game."""
        if zone in position.unsettled:
            table.settle(position, zone)
        layout, number = position.layout, len(self.rounds) - 1
        turn, pieces = position.turns[layout.zone_key[zone]], position.zones[zone][::-1]
        self.deals.append(Deal(number, layout.zone_stream[zone], turn, pieces))

    def chance(self) -> dict[Draw, str]:
        drawn = (e for r in self.rounds for e in r.events if isinstance(e, events.Drawn))
        return {key(event.draw): event.outcome for event in drawn} | self.script.given

    def as_played(self, rounds: int | None = None) -> Plan:
        asked = (a for r in self.rounds[:rounds] for a in r.asked)
        picks = [Pick(a.chosen, (a.thread.answers or ())[a.chosen]) for a in asked]
        return Plan(self.plan.setup, self.plan.seed, picks, self.chance())
