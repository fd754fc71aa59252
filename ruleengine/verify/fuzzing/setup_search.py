"""Hypothesis looks for a player count and option values with which the game fails."""

from __future__ import annotations

from contextlib import suppress
from random import Random

import hypothesis
from msgspec.structs import replace

from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError
from ruleengine.engine.lowlevel import Fault, Machine
from ruleengine.language import Compiler
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.visitor import Transformer
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.fuzzing.budget import Budget
from ruleengine.verify.strategies import setups as drawn_setups

_TIME_SHARE = 0.08
_GAMES_PER_SETUP = 30
"""Under a budget of games, one more set-up is tried for so many games of the main search."""
_GAMES, _ANSWERS = 6, 600
"""In each set-up. It is meant for faults that the set-up alone makes likely."""
_DRAWS = 120
_SHRINKS = 25
"""How many more set-ups may be compiled to make a failing one plainer."""


class _Fails(Exception):
    """Tells Hypothesis to shrink the set-up."""


class SetupSearch:
    """Tries set-ups between the corners, a few at a time, in its share of the budget."""

    def __init__(self, document: Document, setups: Setups, seed: int, budget: Budget) -> None:
        self._document, self._budget, self._random = document, budget, Random(seed)
        self._strategy, self._seed = drawn_setups(setups), seed
        self._results: dict[Setup, Plan | None] = dict.fromkeys(setups.corners())
        self._most = setups.count
        self._began: float | None = None
        self._spent = 0.0
        self._has_failed = False
        self.passed: list[Setup] = []
        """In the order tried. The corners are left to the main search."""

    def advance(self, games: int) -> Plan | None:
        """Tries as many set-ups as are due once the main search has played that many games.

        Gives a game that fails, in the plainest set-up found, which may not even load.
        """
        if self._has_failed or len(self._results) >= self._most:
            return None
        if self._budget.games is not None:
            return self._search(games // _GAMES_PER_SETUP - len(self.passed), None)
        now = self._budget.clock()
        self._began = now if self._began is None else self._began
        due = min(now - self._began + 1, self._budget.seconds) * _TIME_SHARE - self._spent
        if due <= 0:
            return None
        found = self._search(_DRAWS, now + due)
        self._spent += self._budget.clock() - now
        return found

    def _search(self, count: int, until: float | None) -> Plan | None:
        smallest: Plan | None = None

        @hypothesis.seed(self._random.getrandbits(32))
        @hypothesis.settings(
            max_examples=max(1, min(_DRAWS, 3 * count + 5)),
            database=None,
            deadline=None,
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            suppress_health_check=list(hypothesis.HealthCheck),
            verbosity=hypothesis.Verbosity.quiet,
            report_multiple_bugs=False,
        )
        @hypothesis.given(self._strategy)
        def attempt(setup: Setup) -> None:
            nonlocal count, smallest
            if setup not in self._results:
                if count <= 0:
                    return
                self._results[setup] = failed = self._failing_game(setup)
                count -= 1
                if failed is None:
                    self.passed.append(setup)
                if failed is not None and smallest is None:
                    count = _SHRINKS
                elif smallest is None and until is not None and self._budget.clock() >= until:
                    count = 0
            if (plan := self._results[setup]) is not None:
                smallest = plan  # Hypothesis ends by running its smallest example again.
                raise _Fails

        if count > 0:
            with suppress(_Fails):
                attempt()
        self._has_failed = smallest is not None
        return smallest

    def _failing_game(self, setup: Setup) -> Plan | None:
        """Plays the same few seeds in each set-up, so that a plainer one tends to fail too."""
        try:
            program = Compiler(self._document, setup.players, dict(setup.options)).program(
                optimise=False
            )
        except DefinitionError:
            return Plan(setup, self._seed, (), {})
        machine, answers = Machine(_WithInvariants(program).run()), 0
        for seed in range(self._seed, self._seed + _GAMES):
            random = Random(seed)
            picks: list[Pick] = []
            try:
                position = machine.new_position(seed, False)
                machine.enter(position, program.main)
                while position.outcome is None and len(picks) < 5 * _ANSWERS:
                    seat = position.waiting()[0]
                    offered = position.thread(seat).answers or ()
                    picks.append(Pick(index := random.randrange(len(offered)), offered[index]))
                    machine.answer(position, seat, index)
            except Fault:
                return Plan(setup, seed, picks, {})
            if (answers := answers + len(picks)) >= _ANSWERS:
                break
        return None


class _WithInvariants(Transformer):
    """An untracked position otherwise leaves most of them out."""

    def visit_assert(self, step: ins.Assert) -> ins.Assert:
        return replace(step, thorough=False)
