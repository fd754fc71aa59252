"""A Hypothesis state machine that plays any game, for Python users to add their invariants to."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import ClassVar

from hypothesis import event, note
from hypothesis import strategies as st
from hypothesis.control import current_build_context
from hypothesis.errors import StopTest, UnsatisfiedAssumption
from hypothesis.internal.conjecture import engine
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

from ruleengine.definition import read_game
from ruleengine.destinations import kept_notice
from ruleengine.engine import Draw, State, shortlist
from ruleengine.i18n import msg, reason_of
from ruleengine.language import with_cells
from ruleengine.loading import build
from ruleengine.records.saving import RecordSaver
from ruleengine.shell import command_line
from ruleengine.verify.counterexamples.culprits import traced_fault
from ruleengine.verify.counterexamples.findings import record, story, told_game
from ruleengine.verify.counterexamples.plans import Plan, Script, Setup, key
from ruleengine.verify.counterexamples.playthrough import Playthrough, TracedGame
from ruleengine.verify.counterexamples.setups import Setups
from ruleengine.verify.fuzzing.engine_checks import check_engine
from ruleengine.verify.strategies import setups

__all__ = ["GameMachine"]

_SEEDS = st.integers(0, 2**16)
_NUMBERS = st.integers(-1, 5) | st.integers(0, 2**16)
"""Each picks from a list, counting round it. So -1 is the last answer, or the highest roll."""
_CHANCE = st.lists(_NUMBERS)
_SHRINKING_SECONDS, _USUAL_SECONDS = 20, engine.MAX_SHRINKING_SECONDS
"""Each attempt is a whole game, so a large one would use all of Hypothesis's five minutes.

Hypothesis has no setting for this, and documents patching the constant.
"""


class GameMachine(RuleBasedStateMachine):
    """Subclass it, set `game`, and add `@invariant()` methods that read `self.state`.

    Each example is one whole game. Hypothesis draws the set-up, and single answers with their
    chance, between stretches of random play. Your invariants run after every answer of either kind.
    """

    game: ClassVar[str | os.PathLike[str]]
    """A path, or the name of a bundled game."""
    players: ClassVar[int | None] = None
    options: ClassVar[Mapping[str, object] | None] = None
    """These two fix what would otherwise be drawn."""
    max_answers: ClassVar[int] = 5_000
    """A game that is longer fails."""
    out: ClassVar[str | os.PathLike[str]] = "."
    """The folder for the record of a failing game."""

    def __init__(self) -> None:
        super().__init__()
        if not hasattr(self, "game"):
            raise TypeError(msg("set `game` in your subclass, to a path or a bundled game's name"))
        self._games, self._chance = _games_of(type(self)), _DrawnChance()
        self._run: Playthrough | None = None

    @property
    def state(self) -> State:
        """The game in progress. To try an answer in an invariant, apply it to a `clone()`."""
        assert self._run is not None
        return self._run.state

    @initialize(
        setup=st.runner().flatmap(lambda machine: machine._games.setups),
        seed=_SEEDS,
        chance=_CHANCE,
    )
    def start(self, setup: Setup, seed: int, chance: list[int]) -> None:
        game, plan = self._games.built(setup), Plan(setup, seed, (), {})
        with self._chance.giving(chance):
            self._run = Playthrough(game, plan, is_traced=False, script=self._chance)
        self._check_rules()

    @rule(number=_NUMBERS, chance=_CHANCE)
    def answer(self, number: int, chance: list[int]) -> None:
        if self._run is not None and not self.state.is_over:
            with self._chance.giving(chance):
                self._run.answer(number % len(shortlist(self.state, self.state.to_act[0])))
            self._check_rules()

    @rule(answers=st.integers(1, 30), seed=_SEEDS)
    def play_on(self, answers: int, seed: int) -> None:
        """Hypothesis can draw only so much for one example, so a seed gives these answers."""
        random, run = Random(seed), self._run
        while run is not None and not self.state.is_over and (answers := answers - 1) >= 0:
            run.answer(random.randrange(len(shortlist(self.state, self.state.to_act[0]))))
            self._check_rules()
            for each in self.invariants:
                if all(holds(self) for holds in each.preconditions):
                    each.function(self)

    def teardown(self) -> None:
        """Finishes the game, or tells it if it has failed. An override must call this."""
        if self._run is None:
            return
        if (raised := sys.exc_info()[1]) is not None:
            if not isinstance(raised, StopTest | UnsatisfiedAssumption):  # These only give it up.
                self._tell(self._run)
            return
        try:
            self._finish(self._run)
        except BaseException:  # `pytest.fail` raises no `Exception`.
            self._tell(self._run)
            raise

    def _check_rules(self) -> None:
        assert self._run is not None
        if self._run.fault is not None:
            raise self._run.fault
        for seat in self.state.to_act[:1]:
            self.state.prompt(seat)

    def _finish(self, run: Playthrough) -> None:
        self.play_on(self.max_answers - sum(self.state.answer_counts), run.plan.seed)
        if not self.state.is_over or sum(self.state.answer_counts) > self.max_answers:
            limit = self.max_answers
            raise AssertionError(msg("the game has not ended after {limit:,} answers", limit=limit))
        event("ending", self.state.ending or "")
        if broken := check_engine(run, Random(run.plan.seed)):
            raise AssertionError(broken.diagnostic)

    def _tell(self, run: Playthrough) -> None:
        """Only the example that is left after shrinking is told and saved."""
        is_final = current_build_context().is_final
        engine.MAX_SHRINKING_SECONDS = _USUAL_SECONDS if is_final else _SHRINKING_SECONDS
        if not is_final:
            return
        game, plan = run.traced.plain, run.as_played()
        if run.fault is not None:
            note(str(traced_fault(self._games.document, game, run.fault.without_seed, plan)))
        else:
            note("\n".join(told_game(plan, story(game, self.state.position.log))))
        path = Path(self.out) / f"{game.name}-{type(self).__name__}.record.json"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if kept := RecordSaver().save(record(run), path):
                note(str(kept_notice(path, kept)))
            command = command_line(["ruleengine", "replay", str(path)])
            note(str(msg("To see it again: {command}", command=command)))
        except OSError as fault:
            reason = reason_of(fault)
            note(str(msg("Could not save {path}: {reason}", path=str(path), reason=reason)))


class _Games:
    """One subclass's game, compiled for the set-ups that were drawn last."""

    def __init__(self, machine: type[GameMachine]) -> None:
        self.document, fixed = with_cells(read_game(machine.game), machine.players, machine.options)
        self.setups = setups(Setups(self.document, machine.players, fixed))
        self.built: Callable[[Setup], TracedGame] = lru_cache(64)(self._build)

    def _build(self, setup: Setup) -> TracedGame:
        return TracedGame(build(self.document, setup.players, dict(setup.options)))


_games_of = cache(_Games)


class _DrawnChance(Script):
    """Hypothesis's numbers answer chance while they last, and then the seed does."""

    def __init__(self) -> None:
        super().__init__({})
        self._numbers: list[int] = []

    @contextmanager
    def giving(self, numbers: list[int]) -> Iterator[None]:
        self._numbers = numbers[::-1]
        try:
            yield
        finally:
            self._numbers = []

    def answer(self, draw: Draw, outcomes: Sequence[str]) -> str | None:
        """During `together`, several copies of a position may ask for the same card."""
        if (draw := key(draw)) not in self.given and self._numbers:
            self.given[draw] = outcomes[self._numbers.pop() % len(outcomes)]
        return self.given[draw] if self.given.get(draw) in outcomes else None
