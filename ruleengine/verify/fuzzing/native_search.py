"""Gives C its share of a search, and turns the games that it hands over into inputs.

Nothing that C finds is reported as it stands. The interpreter plays the game again, so a
disagreement between the two can cost time but never gives a false finding.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from ruleengine.i18n import Message, joined, msg, plural
from ruleengine.native.compilers import Unavailable
from ruleengine.native.fuzzing.search import Find, NativeSearch, Reason
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir.model import Program
from ruleengine.program.passes import optimise
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup
from ruleengine.verify.fuzzing.budget import Budget, Timer
from ruleengine.verify.fuzzing.executor import BIASED_ANSWERS, FuzzInput
from ruleengine.verify.fuzzing.policies import Policy
from ruleengine.verify.fuzzing.silent_loops import resources_by_test

_SEARCH_SHARE, _BUILD_SHARE, _FIRST_BUILD_SHARE = 0.27, 0.2, 0.5
"""Of a budget of time."""
_WARM_UP_SHARE, _WARM_UP_GAMES = 0.02, 200
"""Most faults show at once, so the interpreter has a short go before anything is compiled."""
_HEAD_START = 1.3
"""C takes its share early, since the interpreter's last check of a large game may be long."""
_FEWEST_GAMES = 1_000
"""A budget of fewer games is over before a compile would pay."""
_WORK_PER_ANSWER, _GAMES_PER_BUILD = 60, 150
"""Under a budget of games, what C earns by the interpreter's answers and games."""
_SLICE = 5_000
_SECONDS_TO_START_COMPILER, _SECONDS_TO_COMPILE_A_NODE = 0.5, 0.00015
_MORE_ROOM = {1: 4, 4: 16, 16: 80}
_CRAMPED_GAMES = 5
"""After so many games that had no room, a build is made again with more."""


@dataclass
class _Build:
    """The set-ups that differ only in their options' values, and so share their C."""

    program: Program
    """As the interpreter runs it, in the first of them."""
    setups: dict[Setup, tuple[int, ...]] = field(default_factory=dict)
    search: NativeSearch | None = None
    room: int = 1
    cramped: int = 0
    is_refused: bool = False
    spent: float = 0


class NativeFuzzer:
    """Adds its games to `tried`, both to the totals and as `native_games` and `native_answers`."""

    def __init__(self, seed: int, budget: Budget, timer: Timer, tried: Counter[str]) -> None:
        self._random, self._budget, self._timer, self._tried = Random(seed), budget, timer, tried
        self._builds: list[_Build] = []
        self._known_ways: set[Hashable] = set()
        self._waiting: deque[FuzzInput] = deque()
        """Games with new branches."""
        self._searching = self._building = 0.0
        """What has been spent: seconds or, under a budget of games, work and builds."""
        self._refusal: Message | None = None
        self.news = 0
        """Grows whenever C sees something new."""

    @property
    def is_running(self) -> bool:
        return any(build.search for build in self._builds)

    def add(self, setup: Setup, program: Program) -> None:
        """Makes a set-up known, with its watchable program."""
        build = next((b for b in self._builds if _shares_code(b.program, program)), None)
        if build is None:
            self._builds.append(build := _Build(program))
        if build.search is None or build.search.add_setup(program.option_values):
            build.setups[setup] = program.option_values

    def inputs(self, games: int, answers: int) -> Iterator[FuzzInput]:
        """Searches for as long as is due, once the interpreter has played so much by itself.

        It gives each game that may fail or meet a claim, and then one with a new branch. The time
        that the caller takes over the former counts as C's.
        """
        while build := self._next_to_build(games):
            self._build(build)
        while self.is_running and self._searching < self._allowance(answers):
            build = min((b for b in self._builds if b.search), key=self._attention)
            assert build.search is not None
            search, began = build.search, self._now()
            work = search.tally.work
            for find in self._explore(search):
                start = self._input(build, find)
                if find.reason is not Reason.NEW_WAY:
                    work -= _WORK_PER_ANSWER * len(find.picks)
                    build.cramped += find.reason is Reason.OUT_OF_ROOM
                    yield start
                elif not find.ways or not self._known_ways.issuperset(find.ways):
                    self._known_ways.update(find.ways)
                    self._waiting.append(start)
            cost = self._now() - began if self._is_timed else search.tally.work - work
            self._searching += cost
            build.spent += cost
            if build.cramped >= _CRAMPED_GAMES and build.room in _MORE_ROOM:
                build.room, build.cramped = _MORE_ROOM[build.room], 0
                self._build(build)
        if self._waiting:
            yield self._waiting.popleft()

    def notes(self) -> list[Message]:
        """Says where the search had to do without C."""
        notes = []
        if self._refusal is not None and not self.is_running:
            notes.append(
                msg(
                    "Searched on the interpreter alone, which is far slower, as {reason}.",
                    reason=self._refusal,
                )
            )
        built = {build.program.players for build in self._builds if build.search}
        if built and (others := {build.program.players for build in self._builds} - built):
            notes.append(
                msg(
                    "Only the interpreter searched with these numbers of players: {counts}. "
                    "A larger budget lets C search them too.",
                    counts=joined(sorted(others)),
                )
            )
        if count := self._tried["handed_back"]:
            notes.append(
                plural(
                    "C could not finish {n:,} game, so the interpreter played it on.",
                    "C could not finish {n:,} games, so the interpreter played them on.",
                    count,
                )
            )
        return notes

    @property
    def _is_timed(self) -> bool:
        return self._budget.games is None

    def _now(self) -> float:
        return self._timer.elapsed() if self._is_timed else 0

    def _allowance(self, answers: int) -> float:
        if not self._is_timed:
            return _WORK_PER_ANSWER * answers
        if self._timer.ends_search():
            return 0
        return _SEARCH_SHARE * min(self._budget.seconds, _HEAD_START * self._now())

    def _attention(self, build: _Build) -> float:
        """The usual set-up's build gets twice the share of any other."""
        return build.spent / (2 if build is self._builds[0] else 1)

    def _next_to_build(self, games: int) -> _Build | None:
        """Each player count comes before any build that only an option calls for."""
        waiting = [b for b in self._builds if b.search is None and not b.is_refused]
        if not waiting or (self._refusal is not None and not self.is_running):
            return None
        built = {build.program.players for build in self._builds if build.search}
        build = min(waiting, key=lambda each: each.program.players in built)
        if self._budget.games is not None:
            is_due = games >= _WARM_UP_GAMES + self._building * _GAMES_PER_BUILD
            return build if is_due and self._budget.games >= _FEWEST_GAMES else None
        seconds, now = self._budget.seconds, self._timer.last_read
        if now < _WARM_UP_SHARE * seconds + 2 * self._building:
            return None
        cost = _seconds_to_build(build.program)
        if built:
            is_affordable = self._building + cost <= _BUILD_SHARE * seconds
            return build if is_affordable and now + 4 * cost <= seconds else None
        if cost > _FIRST_BUILD_SHARE * (seconds - now):
            self._refusal = msg("there was too little time to compile the game")
            return None
        return build

    def _build(self, build: _Build) -> None:
        began, program = self._now(), optimise(build.program)
        effects = Effects(program)
        resources = {
            (routine, at): found
            for routine in range(len(program.routines))
            for at, found in resources_by_test(program, effects, routine).items()
        }
        seed = self._random.getrandbits(32)
        try:
            search = NativeSearch(program, resources, seed, BIASED_ANSWERS, build.room)
        except Unavailable as refusal:
            build.is_refused, self._refusal = True, refusal.reason
        else:
            others = [b.spent for b in self._builds if b.search]
            build.search, build.spent = search, min(others, default=0) / 2
            build.setups = {
                s: values for s, values in build.setups.items() if search.add_setup(values)
            }
        self._building += self._now() - began if self._is_timed else 1

    def _explore(self, search: NativeSearch) -> list[Find]:
        tally = search.tally
        games, ended, answers, news = tally.games, tally.ended, tally.answers, tally.news
        finds = search.explore(_SLICE)
        games, answers = tally.games - games, tally.answers - answers
        self._tried.update(games=games, answers=answers, ended=tally.ended - ended)
        self._tried.update(native_games=games, native_answers=answers)
        self.news += tally.news - news
        return finds

    def _input(self, build: _Build, find: Find) -> FuzzInput:
        """A game that C could not finish is played to its end. Any other stops where C says."""
        plan = Plan(list(build.setups)[find.setup], find.seed, list(map(Pick, find.picks)), {})
        is_cut_short = find.reason in (Reason.FAULTED, Reason.OUT_OF_ROOM)
        most = None if is_cut_short else len(find.picks)
        return FuzzInput(plan, Policy(self._random), most, find=find)


def _shares_code(first: Program, second: Program) -> bool:
    return first.players == second.players and first == replace(
        second, options=first.options, option_values=first.option_values
    )


def _seconds_to_build(program: Program) -> float:
    """A guess, which holds for a machine like the one in the manual."""
    nodes = sum(1 + len(step.expressions) for routine in program.routines for step in routine.code)
    return _SECONDS_TO_START_COMPILER + _SECONDS_TO_COMPILE_A_NODE * nodes
