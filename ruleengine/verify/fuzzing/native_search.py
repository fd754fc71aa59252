"""Gives C its share of a search, and turns the games that it hands over into inputs.

Nothing that C finds is reported as it stands. The interpreter plays the game again, so a
disagreement between the two can cost time but never gives a false finding.

Under a budget of time, C has a thread and a budget of its own, so it takes nothing from the tests
for leaks. Under a budget of games it takes turns with the interpreter, by counted work.
"""

from __future__ import annotations

import threading
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from random import Random

from ruleengine.i18n import Message, joined, msg, plural
from ruleengine.native.fuzzing.search import Find, Reason
from ruleengine.program.ir.model import Program
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup
from ruleengine.verify.fuzzing.budget import Budget, Timer, compiler_time
from ruleengine.verify.fuzzing.executor import FuzzInput
from ruleengine.verify.fuzzing.native_builds import Build, Builds
from ruleengine.verify.fuzzing.policies import Policy

_WARM_UP_SECONDS, _WARM_UP_GAMES = 0.4, 200
"""Most faults show at once, so the interpreter has a short go before anything is compiled."""
_FEWEST_SECONDS, _FEWEST_GAMES = 2, 1_000
"""A smaller budget is over before a compile would pay."""
_SHARE = 0.9
"""C's seconds for each of the interpreter's, so that on two cores nobody waits for it."""
_LEAST_SHARE = 0.15
"""C searches for this much of the budget, however little is new."""
_FIRST_BUILD_SHARE, _NEEDED_BUILDS_SHARE, _ALL_BUILDS_SHARE = 0.7, 0.45, 0.25
"""Of C's seconds: for one build, for one for each player count, and for any more."""
_SEARCH_BETWEEN_BUILDS = 0.5
"""For each second of building. A fault that shows soon should not wait for every compile."""
_WORK_PER_ANSWER, _GAMES_PER_BUILD = 100, 150
"""Under a budget of games, what C earns by the interpreter's answers and games."""
_SLICE, _SLICE_SECONDS = 2_000, 0.05
_MOST_SUSPECTS = 4
"""C waits while the interpreter has so many games still to confirm."""
_MOST_LAPS = 64
"""C does not wait for the interpreter to judge loops, since a real one soon comes again."""
_CONFIRMING_SHARE = 0.2
"""Of the interpreter's time, the most that goes on games in which it then finds no fault."""
_PAUSE = 0.02


class NativeFuzzer:
    """The caller takes `inputs` as it goes and `last_inputs` at its end, and then must `close`."""

    def __init__(self, seed: int, budget: Budget, timer: Timer) -> None:
        self._random, self._budget, self._timer = Random(seed), budget, timer
        self._builds = Builds(seed)
        self._known_ways: set[Hashable] = set()
        self._suspects: deque[tuple[Setup, Find]] = deque()
        """Games that may fail or meet a claim."""
        self._laps: deque[tuple[Setup, Find]] = deque(maxlen=_MOST_LAPS)
        self._new_ways: deque[tuple[Setup, Find]] = deque()
        self._searching = self._building = self._confirming = 0.0
        """What has been spent: seconds or, under a budget of games, work and builds."""
        self._searched_at_news = 0.0
        self._is_closing_in = False
        self._slice = _SLICE
        self._thread: Future[None] | None = None
        self._is_closed = threading.Event()
        self.tried: Counter[str] = Counter()
        self.news = 0
        """Grows whenever C sees something new."""

    @property
    def is_running(self) -> bool:
        return bool(self._builds.made)

    @property
    def has_had_a_go(self) -> bool:
        """Whether a search that finds nothing new need not wait for C.

        Each step towards a rare fault takes longer than the last, so C keeps its time for a climb.
        """
        if self._thread is None or self._thread.done():
            return True
        least = max(
            2 * self._building, 2 * self._searched_at_news, _LEAST_SHARE * self._budget.seconds
        )
        return self._searching > least and not self._suspects and not self._is_closing_in

    def add(self, setup: Setup, program: Program) -> None:
        """Makes a set-up known, with its watchable program."""
        budget = self._budget
        if not budget.is_native:
            return
        self._builds.announce(setup, program)
        if self._thread is None and budget.games is None and budget.seconds >= _FEWEST_SECONDS:
            pool = ThreadPoolExecutor(1, "verify in C")
            self._thread = pool.submit(self._search_in_background)
            pool.shutdown(wait=False)

    def inputs(self, games: int, answers: int) -> Iterator[FuzzInput]:
        """What C has for the interpreter, once that has played so much by itself.

        These are the games that may fail, loop or meet a claim, and then one with a new branch.
        """
        if self._budget.games is not None:
            yield from self._take_turn(games, answers, self._budget.games)
        else:
            yield from self._timely_suspects()
        if self._new_ways:
            yield self._input(*self._new_ways.popleft())

    def last_inputs(self) -> Iterator[FuzzInput]:
        """Waits for C to have its time, as it may not yet have on a busy machine."""
        while self._thread is not None and not self._timer.has_given_up():
            is_done = bool(wait([self._thread], _PAUSE).done)
            yield from self._timely_suspects()
            if is_done or (len(self._suspects) >= _MOST_SUSPECTS and not self._may_confirm(1)):
                break
        self._is_closed.set()
        for _ in range(len(self._suspects)):
            yield self._input(*self._suspects.popleft())

    def stop(self) -> None:
        self._is_closed.set()

    def close(self) -> None:
        """Waits for any compile that has begun. After this, `tried` is final."""
        self.stop()
        if self._thread is not None:
            self._thread.result()

    def notes(self, setups: list[Setup], handed_back: int) -> list[Message]:
        """Says where the search had to do without C."""
        notes, built = [], {build.program.players for build in self._builds.made}
        if self._builds.refusal is not None and not built:
            notes.append(
                msg(
                    "Searched on the interpreter alone, which is far slower, as {reason}.",
                    reason=self._builds.refusal,
                )
            )
        if built and (others := {setup.players for setup in setups} - built):
            notes.append(
                msg(
                    "Only the interpreter searched with these numbers of players: {counts}. "
                    "A larger budget lets C search them too.",
                    counts=joined(sorted(others)),
                )
            )
        if handed_back:
            notes.append(
                plural(
                    "C could not finish {n:,} game, so the interpreter played it on.",
                    "C could not finish {n:,} games, so the interpreter played them on.",
                    handed_back,
                )
            )
        return notes

    def _take_turn(self, games: int, answers: int, most_games: int) -> Iterator[FuzzInput]:
        is_due = games >= _WARM_UP_GAMES + self._building * _GAMES_PER_BUILD
        if most_games >= _FEWEST_GAMES and (build := self._builds.next_to_make()) and is_due:
            self._builds.make(build)
            self._building += 1
        while self.is_running and self._searching < _WORK_PER_ANSWER * answers:
            build = self._builds.next_to_search()
            work = self._explore(build)
            while queue := self._suspects or self._laps:
                work += _WORK_PER_ANSWER * len(queue[0][1].picks)
                yield self._input(*queue.popleft())
            self._searching += work
            build.spent += work

    def _may_confirm(self, part: float) -> bool:
        return self._confirming <= part * _CONFIRMING_SHARE * self._timer.last_read

    def _timely_suspects(self) -> Iterator[FuzzInput]:
        """Loops get only half of the time, so that they never hold up a fault."""
        while queue := (self._may_confirm(1) and self._suspects) or (
            self._may_confirm(0.5) and self._laps
        ):
            began = self._timer.elapsed()
            yield self._input(*queue.popleft())
            self._confirming += self._timer.elapsed() - began

    def _search_in_background(self) -> None:
        seconds = _SHARE * self._budget.seconds
        while self._timer.last_read < _WARM_UP_SECONDS and not self._is_closed.wait(_PAUSE):
            pass
        while self._searching + self._building < seconds and not self._is_closed.is_set():
            began = self._budget.clock() + compiler_time()
            build = self._builds.next_to_make()
            if build and self._can_afford(build, seconds):
                self._builds.make(build)
                self._building += self._budget.clock() + compiler_time() - began
            elif not self.is_running:
                reason = msg("there was too little time to compile the game")
                self._builds.refusal = self._builds.refusal or reason
                return
            elif len(self._suspects) >= _MOST_SUSPECTS:
                self._is_closed.wait(_PAUSE)
            else:
                build = self._builds.next_to_search()
                work = self._explore(build)
                cost = self._budget.clock() + compiler_time() - began
                self._searching += cost
                build.spent += cost
                self._slice = min(2 * self._slice, int(work * _SLICE_SECONDS / max(cost, 1e-4)) + 1)

    def _can_afford(self, build: Build, seconds: float) -> bool:
        if not self.is_running:
            return build.seconds_to_make <= _FIRST_BUILD_SHARE * seconds
        if not build.search and self._searching < _SEARCH_BETWEEN_BUILDS * self._building:
            return False
        cost = self._building / len(self._builds.made)
        share = _NEEDED_BUILDS_SHARE if self._builds.is_needed(build) else _ALL_BUILDS_SHARE
        is_in_time = self._searching + self._building + 2 * cost <= seconds
        return is_in_time and self._building + cost <= share * seconds

    def _explore(self, build: Build) -> int:
        """Searches for one slice, queues the finds, and gives the work done."""
        assert build.search is not None
        tally = build.search.tally
        before = type(tally).from_buffer_copy(tally)
        for find in build.search.explore(self._slice):
            setup = list(build.setups)[find.setup]
            if find.reason is Reason.LOOP:
                self._laps.append((setup, find))
            elif find.reason is not Reason.NEW_WAY:
                build.cramped += find.reason is Reason.OUT_OF_ROOM
                self._suspects.append((setup, find))
            elif not find.ways or not self._known_ways.issuperset(find.ways):
                self._known_ways.update(find.ways)
                self._new_ways.append((setup, find))
        games, answers = tally.games - before.games, tally.answers - before.answers
        self.tried.update(games=games, answers=answers, ended=tally.ended - before.ended)
        self.tried.update(native_games=games, native_answers=answers)
        if tally.news != before.news:
            self.news += tally.news - before.news
            self._searched_at_news = self._searching
            searches = (made.search for made in self._builds.made if made.search)
            self._is_closing_in = any(search.is_closing_in() for search in searches)
        return int(tally.work - before.work)

    def _input(self, setup: Setup, find: Find) -> FuzzInput:
        """A game that C could not finish is played to its end. Any other stops where C says."""
        plan = Plan(setup, find.seed, list(map(Pick, find.picks)), {})
        is_cut_short = find.reason in (Reason.FAULTED, Reason.OUT_OF_ROOM)
        most = None if is_cut_short else len(find.picks)
        return FuzzInput(plan, Policy(self._random), most, find=find)
