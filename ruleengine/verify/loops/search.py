"""Plays games that are meant to fall into a loop, and notices when one may have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from operator import gt
from random import Random
from typing import NamedTuple

from ruleengine.definition import Document
from ruleengine.engine import Game
from ruleengine.engine.lowlevel import Fault, Position
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.loops.backoff import Backoff
from ruleengine.verify.loops.experience import Experience
from ruleengine.verify.loops.judging import Judge, Verdict
from ruleengine.verify.loops.laps import Lap, Row, Step, asked
from ruleengine.verify.loops.probe import ways_back
from ruleengine.verify.loops.repeating import repeat
from ruleengine.verify.loops.shortening import Loop, left_to_the_seed, positions
from ruleengine.verify.loops.tastes import StackedChance, Taste

_LONGEST_GAME, _LONGEST_LAP = 250, 24
_LAPS_TRIED = 4
"""At one question: the shortest that end there."""
_PROBE_EFFORT, _PROBE_SHARE = 120, 0.5
"""In answers, for one probe; and for all of them, as a share of those in the games themselves."""
_EFFORT_FOR_A_SHORTER_GAME = 20_000
_KEPT = 24
_LOOSE_SHARE = 0.2
_ANSWERS_PER_SETUP = 5_000
"""Each further set-up has to be compiled, so it is taken up only after this many."""


class _Moment(NamedTuple):
    """What is remembered of an earlier question of the game."""

    answers: int
    numbers: tuple[int, ...]


@dataclass
class _Promising:
    """A taste whose game came near to a loop."""

    taste: Taste
    setup: Setup
    promise: float


class LoopSearch:
    """Call `play` again and again, and read `findings`. The same seed gives the same search.

    `game_of` gives a set-up's game, compiled so that every step is there to be watched. It may
    raise `DefinitionError`, and so may `play`. Once `is_late`, a find is no longer shortened.
    """

    def __init__(
        self,
        document: Document,
        setups: Setups,
        game_of: Callable[[Setup], Game],
        seed: int,
        is_late: Callable[[], bool] = lambda: False,
    ) -> None:
        self._setups, self._corners, self._random = setups, setups.corners(), Random(seed)
        self._judge = Judge(document, setups, game_of, is_late)
        self._experience = Experience()
        self._changed: dict[Setup, list[Row]] = {}
        self._named: dict[Row, None] = {}
        """The rows that some answer on offer has named."""
        self._backoff, self._is_late = Backoff(), is_late
        self._fewest_players = setups.make(setups.counts[0], {})
        self._promising: dict[frozenset[Row], _Promising] = {}
        self._played = self._probed = 0
        self.games = 0

    @property
    def findings(self) -> list[Finding]:
        """Combos first, and then each stalemate whose line is not part of one."""
        combos = [found for found in self._judge.findings if found.is_error]
        places = {place for found in combos for place in found.lines}
        others = (found for found in self._judge.findings if not found.is_error)
        return [*combos, *(found for found in others if found.diagnostic.place not in places)]

    @property
    def answers(self) -> int:
        """The work done so far."""
        return self._judge.answers

    def play(self) -> None:
        """Plays one game. A rule that fails only ends it: finding those is the fuzzer's job."""
        setup, taste = self._next_taste()
        self._keep(_Promising(taste, setup, self._play(setup, taste, _LONGEST_GAME)))
        self._report(taste)

    def examine(self, plan: Plan, first: int = 0) -> None:
        """Looks for a loop in a game that was played elsewhere, from that many answers on."""
        rules, steps = self._judge.rules(plan.setup), list[Step]()
        seen: dict[Hashable, list[_Moment]] = {}
        backoff, self._backoff = self._backoff, Backoff()
        for played, position in positions(rules, plan):
            if (done := len(played.picks)) < first:
                continue
            if (
                self._look_back(played, position, steps, seen) == "new"
                or done > first + _LONGEST_GAME
            ):
                break
            if done < len(plan.picks):
                thread = asked(position)
                index = rules.index_like(thread, plan.picks[done])
                steps.append(rules.step(thread, (thread.answers or ())[index]))
        self._backoff = backoff
        self._report(self._taste([]))

    def _report(self, taste: Taste) -> None:
        """Reports the open find, if any, after a search for a shorter game that leads to it.

        Leaving answers out of a game changes every later hand, so new games do better than that.
        """
        judge, random = self._judge, self._random
        if judge.open is None:
            return
        backoff, last = self._backoff, self.answers + _EFFORT_FOR_A_SHORTER_GAME
        while self.answers < last and len(judge.open.loop.plan.picks) > 3 and not self._is_late():
            self._backoff, best = Backoff(), judge.open
            plan, rows = best.loop.plan, best.rows
            setup = random.choice((plan.setup, self._setups.usual, self._fewest_players))
            rows = [*rows, *(row for row in sorted(taste.favourites) if random.random() < 0.3)]
            other = taste.varied(rows) if random.random() < 0.7 else self._taste(rows)
            plainer = (len(setup.options), setup.players) < (
                len(plan.setup.options),
                plan.setup.players,
            )
            self._play(setup, other, len(plan.picks) + 10 * plainer)
            taste = taste if judge.open is best else other
        self._backoff = backoff
        judge.report()

    def _taste(self, rows: list[Row]) -> Taste:
        return Taste(self._random, rows, self._experience)

    def _play(self, setup: Setup, taste: Taste, most: int) -> float:
        """Plays until a new loop, the end or `most` answers. Gives how near it came to a loop."""
        rules, random, before = self._judge.rules(setup), self._random, self._judge.open
        chance, seed = StackedChance(random, rules, taste), random.getrandbits(32)
        picks: list[Pick] = []
        marks: list[int] = []
        plan, steps = Plan(setup, seed, picks, chance.given, marks), list[Step]()
        seen: dict[Hashable, list[_Moment]] = {}
        promise, bored, turn = 0.0, 0, Counter[Row]()
        self.games += 1
        rules.answers += 5
        self._experience.new_game()
        with suppress(Fault):
            position = rules.machine.new_position(seed, False, chance)
            rules.machine.enter(position, rules.program.main)
            while position.outcome is None and len(picks) < most:
                verdict = self._look_back(plan, position, steps, seen)
                if verdict != "new":
                    self._probe(plan, position, taste)
                if self._judge.open is not before:
                    break
                thread = asked(position)
                answers = thread.answers or ()
                # Random answers lead out of a known loop, or one that lives on stacked luck.
                bored = (
                    3 if verdict == "known" or turn.total() > _LONGEST_LAP else max(0, bored - 1)
                )
                index = (
                    random.randrange(len(answers))
                    if bored
                    else taste.pick(rules, thread, steps[-8:])
                )
                if steps and steps[-1].seat != thread.asked:
                    turn.clear()
                steps.append(rules.step(thread, answers[index]))
                turn.update(taste.favourites.intersection(rules.rows(thread, answers[index])))
                promise = max(promise, _promise(turn, chance.last_shuffle))
                self._named.update(dict.fromkeys(rules.rows(thread, random.choice(answers))))
                picks.append(Pick(index, answers[index]))
                marks.append(len(chance.given))
                self._played += 1
                self._experience.before(thread, steps[-1], answers[index])
                rules.answer(position, index)
                self._experience.after(position, steps[-1])
        return promise

    def _next_taste(self) -> tuple[Setup, Taste]:
        random, setups = self._random, self._setups
        if self._promising and random.random() < 0.4:
            kept = list(self._promising.values())
            model = max(random.choices(kept, k=2), key=lambda each: each.promise)
            model.promise *= 0.9
            rows = [row for row in sorted(model.taste.favourites) if random.random() < 0.8]
            return model.setup, model.taste.varied(rows + self._some_rows(model.setup, 1))
        fewest = self._fewest_players
        corner = random.choice(self._corners[: 1 + self.answers // _ANSWERS_PER_SETUP])
        setup = random.choice((setups.usual, setups.usual, fewest, corner))
        rows = self._some_rows(setup, random.choice((0, 1, 2, 3, 5)))
        return setup, self._taste(rows)

    def _some_rows(self, setup: Setup, others: int) -> list[Row]:
        """Usually some of the rows that a variant changed, and so many more."""
        random, program = self._random, self._judge.rules(setup).program
        if setup not in self._changed:
            self._changed[setup] = self._judge.changes.rows(program)
        changed = self._changed[setup]
        rows = random.sample(changed, min(len(changed), random.choice((0, 1, 2, 3, 4, 4, 6))))
        pieces = [
            (n, r) for n, t in enumerate(program.tables) if t.pieces for r in range(len(t.ids))
        ]
        named = [(n, r) for n, r in self._named if r < len(program.tables[n].ids)]
        pool = named if named and random.random() < 0.6 else pieces or named
        rows += random.sample(pool, min(len(pool), others + (not rows)))
        return [(n, r) for n, r in rows if r < len(program.tables[n].ids)]

    def _keep(self, new: _Promising) -> None:
        """Keeps the tastes that used most favourites in one turn, for others to be made from."""
        old = self._promising.get(new.taste.favourites)
        if new.promise > (old.promise if old else 0):
            self._promising[new.taste.favourites] = new
        if len(self._promising) > _KEPT:
            del self._promising[min(self._promising, key=lambda k: self._promising[k].promise)]

    def _look_back(
        self, plan: Plan, position: Position, steps: list[Step], seen: dict[Hashable, list[_Moment]]
    ) -> Verdict:
        """Tries the answers since each recent question with the same outline."""
        rules, thread = self._judge.rules(plan.setup), asked(position)
        now = _Moment(len(steps), rules.counters.numbers(thread.values))
        earlier = seen.setdefault(rules.outline(position), [])
        starts = [
            moment
            for moment in reversed(earlier[-_LONGEST_LAP:])
            if now.answers - moment.answers <= _LONGEST_LAP
        ]
        earlier.append(now)
        # A lap that takes pieces has the same outline only once there are none left to take.
        last_asked = seen.setdefault((thread.asked, thread.pc), [])
        if not starts and last_asked and self._random.random() < _LOOSE_SHARE:
            starts = self._random.choices(last_asked[-3:])
            starts *= all(step.seat == thread.asked for step in steps[starts[0].answers :])
        last_asked.append(now)
        # A lap that runs nothing down is the likeliest to go on.
        starts.sort(key=lambda moment: any(map(gt, moment.numbers, now.numbers)))
        for moment in starts[:_LAPS_TRIED]:
            if rules.index_of(thread, steps[moment.answers]) is not None:
                lap, trend = tuple(steps[moment.answers :]), _trend(moment.numbers, now.numbers)
                if (verdict := self._try(plan, position, lap, trend)) != "no loop":
                    return verdict
        return "no loop"

    def _probe(self, plan: Plan, position: Position, taste: Taste) -> None:
        rules, thread, random = self._judge.rules(plan.setup), asked(position), self._random
        if self._probed > _PROBE_SHARE * self._played:
            return
        named = (rules.rows(thread, answer) for answer in (thread.answers or ())[:50])
        has_favourite = any(not taste.favourites.isdisjoint(rows) for rows in named)
        if random.random() > (0.2 if has_favourite else 0.02):
            return
        before, start = rules.answers, left_to_the_seed(position)
        numbers = rules.counters.numbers
        for lap in ways_back(rules, start, taste, random, _PROBE_EFFORT):
            if (run := repeat(rules, start, lap, 2)).goes_on:
                ends = (numbers(asked(end).values) for end in run.ends[1:])
                if self._try(plan, position, lap, _trend(*ends)) == "new":
                    break
        self._probed += min(rules.answers - before, 3 * _PROBE_EFFORT)

    def _try(self, plan: Plan, position: Position, lap: Lap, trend: Hashable) -> Verdict:
        """Has the lap judged, unless it or its like has been in vain too often."""
        if self._random.random() * self._backoff.doubt(lap, trend) > 1:
            return self._backoff.last_verdict(lap, trend)
        before = self.answers
        verdict = self._judge.consider(Loop(plan, left_to_the_seed(position), lap))
        self._backoff.note(lap, trend, verdict, self.answers - before)
        return verdict


def _promise(turn: Counter[Row], shuffled: int) -> float:
    """How near a turn is to a loop, from how often it has used each favourite.

    If it keeps using one, a smaller shuffle means that it needs less luck.
    """
    is_repeating = max(turn.values(), default=0) > 3
    thinness = 24 / (shuffled + 1) if is_repeating and shuffled else 0
    return len(turn) / 2 + min(turn.total(), 12) / 3 + thinness


def _trend(before: tuple[int, ...], after: tuple[int, ...]) -> Hashable:
    """Which counters rose, and which fell."""
    pairs = enumerate(zip(before, after, strict=True))
    return tuple((n, new > old) for n, (old, new) in pairs if new != old)
