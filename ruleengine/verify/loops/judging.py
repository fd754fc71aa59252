"""Decides whether some answers that seem to repeat are a loop worth reporting, and reports it."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from random import Random
from typing import Literal, NamedTuple

from ruleengine.definition import Document
from ruleengine.diagnostics import Place
from ruleengine.engine import Game
from ruleengine.engine.lowlevel import Fault, Position
from ruleengine.language import meant_loops
from ruleengine.program.passes import optimise
from ruleengine.verify.counterexamples.plans import Setup
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.loops.changes import Changes
from ruleengine.verify.loops.culprit import Account, Witness
from ruleengine.verify.loops.edits import guilty_edit
from ruleengine.verify.loops.laps import Row, Rules, asked, drivers
from ruleengine.verify.loops.repeating import Run, confirm, is_bounded, repeat, with_other_chance
from ruleengine.verify.loops.shortening import (
    TRIAL_LAPS,
    Loop,
    position_after,
    shortest_game,
    shortest_lap,
    snapshot,
)
from ruleengine.verify.loops.telling import LoopFinding, finding, gained_names, replayed

Verdict = Literal["no loop", "known", "new"]
"""`known` is for a pass, a loop that is meant, and one whose cause has been reported."""

_MOST_STALEMATES = 5
_LAPS_FOR_BLAME = 30
_LONG_GAME = 10_000


class Find(NamedTuple):
    """A loop that has been confirmed."""

    loop: Loop
    cause: object
    is_combo: bool
    rows: list[Row]
    """Those that take part."""


class Judge:
    """Reports each cause once. `game_of` gives a set-up's game, in which every step is there."""

    def __init__(
        self,
        document: Document,
        setups: Setups,
        game_of: Callable[[Setup], Game],
        is_late: Callable[[], bool],
    ) -> None:
        self._document, self._setups, self._game_of = document, setups, game_of
        self._is_late = is_late
        self.changes, self._meant = Changes(document), meant_loops(document.root)
        self._rules: dict[Setup, Rules] = {}
        self._witnesses: dict[Rules, Witness] = {}
        self._causes: set[object] = set()
        self.findings: list[LoopFinding] = []
        self.open: Find | None = None
        """Until it is reported, only a loop with the same cause is `new`, and takes its place."""

    def rules(self, setup: Setup) -> Rules:
        """Raises `DefinitionError` if the set-up does not load."""
        if setup not in self._rules:
            self._rules[setup] = Rules(Game(optimise(self._game_of(setup).program)))
        return self._rules[setup]

    @property
    def answers(self) -> int:
        """How many have been played, by the judge and by all who use its `rules`."""
        return sum(rules.answers for rules in self._rules.values())

    def consider(self, loop: Loop) -> Verdict:
        """The loop's plan may be one that is still being played."""
        setup = loop.plan.setup
        run = repeat(self.rules(setup), loop.start, loop.lap, 3)
        if not run.goes_on or is_bounded(run):
            return "no loop"
        if not (run := repeat(run.rules, loop.start, loop.lap, TRIAL_LAPS)).goes_on:
            return "no loop"
        run = shortest_lap(run)
        account = self._account(run)
        if not self._is_news(run, account):
            return "known"
        loop = Loop(snapshot(loop.plan), loop.start, run.lap)
        if (long_run := confirm(run.rules, loop.start, loop.lap)) is None:
            return "no loop"
        if not self._is_news(run := _telling_part(long_run, account), account):
            return "known"
        if not run.gains and not _stands_still(long_run):
            return "no loop"
        if self.open is None and len(drivers(run.lap)) > 1 and run.gains and _never_ends(run):
            self._causes.add(_cause(run, account))
            return "known"
        tables = enumerate(run.rules.program.tables)
        rows = [(n, r) for n, t in tables for r, id_ in enumerate(t.ids) if id_ in account.names]
        self.open = Find(loop, _cause(run, account), _is_combo(run, account), rows)
        return "new"

    def _account(self, run: Run) -> Account:
        if run.rules not in self._witnesses:
            self._witnesses[run.rules] = Witness(run.rules, self.changes)
        run.rules.answers += 20 * len(run.lap)  # What watching costs, in plain answers.
        return self._witnesses[run.rules].account(run)

    def _is_news(self, run: Run, account: Account) -> bool:
        is_combo = _is_combo(run, account)
        gains = gained_names(run) if is_combo else []
        is_idle = account.is_a_pass and not self._document.variants
        if not is_combo and (is_idle or len(self.findings) >= _MOST_STALEMATES):
            return False
        if self.open is not None:
            return _cause(run, account) == self.open.cause
        is_meant = any(meant.covers(account.names, gains) for meant in self._meant)
        return not is_meant and _cause(run, account) not in self._causes

    def report(self) -> None:
        """Shortens the game of the `open` find, and makes a finding of it."""
        assert self.open is not None
        (loop, cause, gains, _), self.open = self.open, None
        self._causes.add(cause)
        loop = shortest_game(loop, gains, self._setups, self.rules, self._is_late)
        # Optimising leaves out calls, and those tell which card a step belongs to.
        rules = Rules(self._game_of(loop.plan.setup))
        loop = loop._replace(start=position_after(rules, loop.plan))
        long_run = repeat(rules, loop.start, loop.lap, _LAPS_FOR_BLAME)
        account = Witness(rules, self.changes).account(long_run)
        run = _telling_part(long_run, account)
        is_combo = _is_combo(run, account)
        self._causes.add(_cause(run, account))
        if any(m.covers(account.names, gained_names(run) * is_combo) for m in self._meant):
            return
        if account.is_a_pass and not is_combo and not self._was_limited(loop, rules):
            return
        found = finding(loop, run, account, self._place(loop, run, account), is_combo)
        if all(found.identity != known.identity for known in self.findings):
            self.findings.append(found)

    def _was_limited(self, loop: Loop, rules: Rules) -> bool:
        """Whether the base game has this pass too, and only a variant lets it go on for ever."""
        answers = replayed(rules, loop, _LAPS_FOR_BLAME)[-1].answers
        is_new = guilty_edit(self._document, loop.plan, answers[: len(loop.plan.picks) + 1])
        return not is_new and guilty_edit(self._document, loop.plan, answers) is not None

    def _place(self, loop: Loop, run: Run, account: Account) -> Place:
        likeliest, is_combo = account.suspects[0], _is_combo(run, account)
        if not self._document.variants or (account.is_clear and not is_combo):
            return likeliest.place
        answers = replayed(run.rules, loop, _LAPS_FOR_BLAME)[-1].answers
        edit = guilty_edit(self._document, loop.plan, answers)
        if edit is None and is_combo:
            # The base game has the repetition already, so the fault is what makes it pay.
            edit = guilty_edit(self._document, loop.plan, answers, partial(_pays, loop, run))
            if edit is not None:
                return account.gain_within(edit, self.changes)
        if account.is_clear:
            return likeliest.place
        if edit is not None:
            return account.line_within(edit, self.changes)
        return next((each for each in account.suspects if not each.is_new), likeliest).place


def _pays(loop: Loop, run: Run, game: Game, positions: list[Position]) -> bool:
    """Whether the lap gains in another version of the game all that it gains in `run`."""
    other = Run(Rules(game), loop.lap, positions[len(loop.plan.picks) :: len(loop.lap)])
    return len(other.ends) > 1 and other.gains and {*gained_names(run)} <= {*gained_names(other)}


def _telling_part(run: Run, account: Account) -> Run:
    """The laps that show what the loop gains: all, unless it soon takes all that there is."""
    half = run.tail(len(run.ends) // 2)
    if half.gains or not account.is_ordinary:
        return run.head(3) if run.head(3).gains and not half.gains else run
    return half


def _is_combo(run: Run, account: Account) -> bool:
    """What all the players earn by plain turns, and that is not scored, is only their income."""
    is_income = account.is_ordinary and len(drivers(run.lap)) > 1 and not run.standing_drift
    return run.gains and not is_income


def _stands_still(run: Run) -> bool:
    """False if luck moves a counter of value up and down, as a pot that is won and lost."""
    half = run.tail(len(run.ends) // 2)
    slots = [slot for slot in run.rules.counters.valuable if slot not in half.drift]
    return not run.meets_chance or all(
        end.values[slot] == half.ends[0].values[slot] for slot in slots for end in half.ends
    )


def _never_ends(run: Run) -> bool:
    """Whether random play cannot end the game either. That is another fault, with its own words."""
    for seed in range(2):
        position, random = with_other_chance(run.ends[0], seed), Random(seed)
        with suppress(Fault):
            while position.outcome is None and position.answered < _LONG_GAME:
                run.rules.answer(position, random.randrange(len(asked(position).answers or ())))
        if position.answered < _LONG_GAME:
            return False
    return True


def _cause(run: Run, account: Account) -> object:
    """Equal for loops that one change would mend. Plain moves to and fro are all one cause."""
    is_combo, likeliest = _is_combo(run, account), account.suspects[0]
    if account.is_a_pass and not is_combo:
        return "pass", frozenset(account.answers)
    if account.is_ordinary and not is_combo:
        return "plain moves"
    return is_combo, likeliest.row or (likeliest.place.file, likeliest.place.line)
