"""Runs each mutant of a game against the game's scenarios and invariants."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from time import monotonic
from typing import Any

from ruleengine.bots import bot_stream
from ruleengine.definition import Document
from ruleengine.diagnostics import DefinitionError
from ruleengine.document.readers import get
from ruleengine.engine import Game
from ruleengine.language import Compiler, player_counts
from ruleengine.program.ir.model import Program
from ruleengine.verify.counterexamples.diagnosis import broken_invariant
from ruleengine.verify.mutation.mutants import Mutant, mutants
from ruleengine.verify.scenarios.reading import ScenarioFile
from ruleengine.verify.scenarios.running import run_all
from ruleengine.verify.watchable import watchable_program
from ruleengine.workers import PerWorker, ProcessPool, pool_size

RANDOM_GAMES = 3
"""For each of the fewest, the usual and the most players."""
_ANSWERS_PER_GAME = 1_000
_BATCH = 8


class Verdict(Enum):
    SCENARIO = "scenario"
    INVARIANT = "invariant"
    UNNOTICED = "unnoticed"
    CRASHES = "crashes"
    """Unnoticed too: a random game fails, but no scenario or invariant does."""
    DOES_NOT_LOAD = "does_not_load"
    UNTRIED = "untried"


@dataclass(frozen=True)
class MutationReport:
    verdicts: list[tuple[Mutant, Verdict]]

    def count(self, *wanted: Verdict) -> int:
        return sum(verdict in wanted for _, verdict in self.verdicts)

    @property
    def noticed(self) -> int:
        return self.count(Verdict.SCENARIO, Verdict.INVARIANT)

    @property
    def total(self) -> int:
        """Untried changes are in it, so a short run never scores higher than a full one."""
        return len(self.verdicts) - self.count(Verdict.DOES_NOT_LOAD)

    @property
    def percent(self) -> float:
        """Rounded down, to a tenth."""
        return 1000 * self.noticed // self.total / 10 if self.total else 100.0

    @property
    def survivors(self) -> list[tuple[Mutant, Verdict]]:
        return [pair for pair in self.verdicts if pair[1] in (Verdict.UNNOTICED, Verdict.CRASHES)]

    def to_json(self) -> dict[str, Any]:
        return {
            "noticed": self.noticed,
            "total": self.total,
            "percent": self.percent,
            "verdicts": {verdict.value: self.count(verdict) for verdict in Verdict},
            "survivors": [
                {
                    "file": mutant.place.file,
                    "line": mutant.place.line,
                    "column": mutant.place.column,
                    "change": str(mutant.change),
                    "verdict": verdict.value,
                }
                for mutant, verdict in self.survivors
            ],
        }


class Judge:
    """Decides what notices each mutant of a game whose own scenarios pass.

    A verdict never depends on which mutants were judged before, or in which process.
    """

    def __init__(self, game: Document, scenarios: ScenarioFile) -> None:
        self.game, self.scenarios = game, scenarios
        self.mutants = mutants(game)
        self._groups = sorted(scenarios.groups(), key=len, reverse=True)
        self._lately: deque[str] = deque(maxlen=3)
        """The scenarios that noticed the last changes, which were on nearby lines."""

    def verdict(self, number: int) -> Verdict:
        changed = self.mutants[number].applied(self.game)
        compiled: list[Program] = []
        is_noticed = self._a_scenario_fails(changed, compiled)
        if not self._loads(changed, compiled):
            return Verdict.DOES_NOT_LOAD
        if is_noticed:
            return Verdict.SCENARIO
        faults = [fault.diagnostics[0] for fault in self.faults_in_play(changed)]
        if any(broken_invariant(fault) is not None for fault in faults):
            return Verdict.INVARIANT
        return Verdict.CRASHES if faults else Verdict.UNNOTICED

    @cached_property
    def _setting(self) -> object:
        """The player count and the options with which a mutant has to load."""
        program = watchable_program(
            Compiler(self.game, self.scenarios.players, self.scenarios.options)
        )
        return program.players, program.options

    def _loads(self, game: Document, compiled: list[Program]) -> bool:
        """Checks it, unless one of the programs made from it already has the same setting."""
        has_same_options = get(game.root, "options") is get(self.game.root, "options")
        if has_same_options and any((p.players, p.options) == self._setting for p in compiled):
            return True
        try:
            found = Compiler(game, self.scenarios.players, self.scenarios.options).diagnostics()
        except DefinitionError:
            return False
        return all(diagnostic.severity != "error" for diagnostic in found)

    def _a_scenario_fails(self, changed: Document, compiled: list[Program]) -> bool:
        """Adds each program that it makes to `compiled`."""
        for names in (list(self._lately), *self._groups):
            try:
                scenarios = self.scenarios.compile(changed, names)
                compiled += [scenario.program for scenario in scenarios if scenario.program]
                results = run_all(scenarios)
                failed = next((scenario.name for scenario, faults in results if faults), None)
            except DefinitionError:
                return True
            if failed is not None:
                if failed not in self._lately:
                    self._lately.appendleft(failed)
                return True
        return False

    def faults_in_play(self, game: Document) -> Iterator[DefinitionError]:
        """The first fault, for each player count tried, in a few random games of fixed seeds."""
        allowed, usual = player_counts(game.root)
        given = self.scenarios.players
        for players in [given] if given else sorted({allowed[0], usual, allowed[-1]}):
            try:
                built = Game(watchable_program(Compiler(game, players, self.scenarios.options)))
                for seed in range(1, RANDOM_GAMES + 1):
                    _play(built, seed)
            except DefinitionError as fault:
                yield fault


def _play(game: Game, seed: int) -> None:
    """Plays one random game. It is tracked, since bulk play skips invariants between phases."""
    machine, streams = game.machine, [bot_stream(seed, seat) for seat in range(game.players)]
    position = game.start(seed).position
    with game.locating(position, seed):
        for _ in range(_ANSWERS_PER_GAME):
            if position.outcome is not None:
                return
            seat = position.waiting()[0]
            offered = position.thread(seat).answers or ()
            machine.answer(position, seat, streams[seat].below(len(offered)))


def try_mutants(
    judge: Judge,
    jobs: int = 1,
    seconds: float | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> MutationReport:
    """Judges every mutant, or as many as `seconds` allows, in `jobs` processes.

    Raises the game's own fault if it fails in random play before any change.
    """
    for fault in judge.faults_in_play(judge.game):
        raise fault
    started, verdicts = monotonic(), []
    with closing(_verdicts(judge, jobs)) as found:
        for verdict in found:
            verdicts.append(verdict)
            progress(len(verdicts))
            if seconds is not None and monotonic() - started >= seconds:
                break
    verdicts += [Verdict.UNTRIED] * (len(judge.mutants) - len(verdicts))
    return MutationReport(list(zip(judge.mutants, verdicts, strict=True)))


def _verdicts(judge: Judge, jobs: int) -> Generator[Verdict, None, None]:
    numbers = range(len(judge.mutants))
    batches = [numbers[start : start + _BATCH] for start in numbers[::_BATCH]]
    size = pool_size(min(jobs, len(batches)))
    if size == 1:
        yield from map(judge.verdict, numbers)
        return
    judge_batch = partial(_judge_batch, PerWorker(Judge, judge.game, judge.scenarios))
    with ProcessPool(size) as pool:
        for verdicts in pool.map(judge_batch, batches):
            yield from verdicts


def _judge_batch(judge: PerWorker[Judge], numbers: range) -> list[Verdict]:
    return list(map(judge.get().verdict, numbers))
