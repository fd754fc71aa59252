"""The fuzzing builds of one game: which set-ups share each, and which is to be made or run next."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from ruleengine.i18n import Message
from ruleengine.native.compilers import Unavailable
from ruleengine.native.fuzzing.search import NativeSearch
from ruleengine.native.game import MORE_ROOM
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir.model import Program
from ruleengine.program.passes import optimise
from ruleengine.verify.counterexamples.plans import Setup
from ruleengine.verify.fuzzing.executor import BIASED_ANSWERS
from ruleengine.verify.fuzzing.silent_loops import resources_by_test

_SECONDS_TO_START_COMPILER, _SECONDS_TO_COMPILE_A_NODE = 0.5, 0.00025
_CRAMPED_GAMES = 3
"""After so many games that had no room, a build is made again with more."""


@dataclass
class Build:
    """The set-ups that differ only in their options' values, and so share their C."""

    program: Program
    """As the interpreter runs it, in the first of them."""
    setups: dict[Setup, tuple[int, ...]] = field(default_factory=dict)
    """With their options' values, in the order in which the search numbers them."""
    search: NativeSearch | None = None
    room: int = 1
    cramped: int = 0
    is_refused: bool = False
    spent: float = 0

    @property
    def seconds_to_make(self) -> float:
        """A guess, which holds for a machine like the one in the manual."""
        steps = (step for routine in self.program.routines for step in routine.code)
        nodes = sum(1 + len(step.expressions) for step in steps)
        return _SECONDS_TO_START_COMPILER + _SECONDS_TO_COMPILE_A_NODE * nodes


class Builds:
    """`announce` may be called from any thread. All else belongs to the one that searches."""

    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._announced: deque[tuple[Setup, Program]] = deque()
        self._all: list[Build] = []
        self.made: list[Build] = []
        self.refusal: Message | None = None
        """Why the last build that failed could not be made."""

    def announce(self, setup: Setup, program: Program) -> None:
        """Makes a set-up known, with its watchable program."""
        self._announced.append((setup, program))

    def next_to_make(self) -> Build | None:
        """One that needs more room, then each player count, then what only an option calls for."""
        while self._announced:
            self._add(*self._announced.popleft())
        if self.refusal is not None and not self.made:
            return None
        wanted = [
            build
            for build in self._all
            if not build.is_refused
            and (not build.search or (build.cramped >= _CRAMPED_GAMES and build.room in MORE_ROOM))
        ]
        return min(wanted, key=lambda b: (not b.search, not self.is_needed(b)), default=None)

    def is_needed(self, build: Build) -> bool:
        """Whether no other build has its player count."""
        return all(b is build or b.program.players != build.program.players for b in self.made)

    def next_to_search(self) -> Build:
        """The usual set-up's build gets twice the share of any other."""
        return min(self.made, key=lambda build: build.spent / (2 if build is self._all[0] else 1))

    def make(self, build: Build) -> None:
        program = optimise(build.program)
        effects = Effects(program)
        resources = {
            (routine, at): found
            for routine in range(len(program.routines))
            for at, found in resources_by_test(program, effects, routine).items()
        }
        if build.search:
            build.room, build.cramped = MORE_ROOM[build.room], 0
        seed = self._random.getrandbits(32)
        try:
            search = NativeSearch(program, resources, seed, BIASED_ANSWERS, build.room)
        except Unavailable as refusal:
            build.is_refused, self.refusal = True, refusal.reason
            return
        if not build.search:
            build.spent = min((other.spent for other in self.made), default=0) / 2
            self.made.append(build)
        build.search = search
        build.setups = {s: values for s, values in build.setups.items() if search.add_setup(values)}

    def _add(self, setup: Setup, program: Program) -> None:
        build = next((b for b in self._all if _shares_code(b.program, program)), None)
        if build is None:
            self._all.append(build := Build(program))
        if build.search is None or build.search.add_setup(program.option_values):
            build.setups[setup] = program.option_values


def _shares_code(first: Program, second: Program) -> bool:
    return first.players == second.players and first == replace(
        second, options=first.options, option_values=first.option_values
    )
