"""A few quick random games, for the faults that show only in play."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from ruleengine.bots import bot_stream
from ruleengine.definition import Document
from ruleengine.diagnostics import Diagnostic
from ruleengine.engine import Game, RuleFault, State
from ruleengine.engine.lowlevel import log_answer, shortlists
from ruleengine.i18n import msg, problem
from ruleengine.program.limits import USUAL_WORK, WORK_BETWEEN_ANSWERS
from ruleengine.verify.counterexamples.findings import Finding
from ruleengine.verify.counterexamples.plans import Pick, Plan, Setup

_MOST_ANSWERS, _MOST_WORK = 20_000, 30 * USUAL_WORK
"""A game that needs more of either is given up."""
_TOLD_ANSWERS = 2_000
"""After so many, a game goes on without its narration, which is several times as fast."""
_ANSWERS_PER_VIEW = 40


@dataclass
class Trials:
    ended: int = 0
    finding: Finding | None = None
    """A fault, or a warning of a game that did not end."""


def play_trials(
    document: Document, game: Game, options: Mapping[str, object], games: int, answers: int
) -> Trials:
    """Plays seeds 1, 2, ... until the next game is unlikely to fit either budget.

    Each is the game that random bots play from that seed. A game that has begun is played to its
    end. All is counted and nothing timed, so the result is the same on any machine.
    `options` are those that the call set.
    """
    viewed: set[int] = set()
    spent = 0
    for seed in range(1, games + 1):
        trial = _Trial(game, seed, viewed)
        try:
            state = trial.play()
        except RuleFault as fault:
            # Only a faulty game pays for this import.
            from ruleengine.verify.counterexamples.culprits import traced_fault

            plan = Plan(Setup(game.players, tuple(options.items())), seed, trial.picks, {})
            return Trials(seed - 1, traced_fault(document, game, fault.diagnostics[0], plan))
        if not state.is_over:
            return Trials(seed - 1, _unfinished(state, len(trial.picks)))
        spent += len(trial.picks)
        if spent + spent // seed > answers:
            return Trials(seed)
    return Trials(games)


@dataclass
class _Trial:
    game: Game
    seed: int
    viewed: set[int]
    """The questions at which some trial has worked out a view."""
    picks: list[Pick] = field(default_factory=list)

    def play(self) -> State:
        """Also works out narration, prompts and views, which bulk play leaves out."""
        game, machine, state = self.game, self.game.machine, self.game.start(self.seed)
        streams = [bot_stream(self.seed, seat) for seat in range(game.players)]
        position, work = state.position, 0
        with game.locating(position, self.seed):
            while not state.is_over and len(self.picks) < _MOST_ANSWERS and work < _MOST_WORK:
                seat = position.waiting()[0]
                thread = position.thread(seat)
                indexes = shortlists.every_index(thread.answers or ())
                index = indexes[streams[seat].below(len(indexes))]
                if len(self.picks) == _TOLD_ANSWERS:
                    for each in position.with_forks():
                        each.knowledge = None
                if position.knowledge is not None:
                    self._show(state, seat)
                    log_answer(machine, thread, index, "")
                self.picks.append(Pick(index))
                machine.answer(position, seat, index)
                work += WORK_BETWEEN_ANSWERS - min(thread.work, position.work)
        if position.knowledge is not None:
            state.view(0)
        return state

    def _show(self, state: State, seat: int) -> None:
        question, asked = state.position.thread(seat).pc, state.question(seat)
        if question not in self.viewed or len(self.picks) % _ANSWERS_PER_VIEW == 0:
            self.viewed.add(question)
            state.view(seat)
        elif asked and asked.prompt and asked.prompt.arguments:
            state.prompt(seat)


def _unfinished(state: State, answers: int) -> Finding:
    program = state.game.program
    message = problem(
        "trial-never-ended", "a trial game had not ended after {n:,} random answers", n=answers
    )
    hint = msg("can the game always end? `ruleengine verify` looks for the cause")
    when = msg("{players} players, seed {seed}", players=state.game.players, seed=state.seed)
    place = program.routines[program.main].place
    return Finding("endless", Diagnostic(place, message, hint, "warning", when))
