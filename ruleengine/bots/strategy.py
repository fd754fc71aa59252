"""Narrows the answers that another bot picks from."""

from __future__ import annotations

from ruleengine.bots.seat import Bot, Seat
from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.engine import Action, Game, State
from ruleengine.i18n import msg
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Preference, Strategy
from ruleengine.program.ir.values import NONE


class StrategyBot:
    """Reads a sample, not the game, so a preference that names a secret gets only a guess."""

    def __init__(self, strategy: Strategy, then: Bot) -> None:
        self._strategy, self._then = strategy, then

    def choose(self, seat: Seat) -> Action:
        left, guess = seat.actions, None
        question = left[0].question
        for preference in self._strategy.preferences:
            if len(left) > 1 and question in preference.tests:
                guess = guess or seat.sample(seat.seed)
                left = _narrowed(guess, seat.number, preference, left) or left
        return self._then.choose(seat.among(left))


def _narrowed(state: State, seat: int, preference: Preference, left: list[Action]) -> list[Action]:
    thread, machine = state.position.thread(seat), state.game.machine
    answers = dict(zip(state.legal_actions(seat), thread.answers or (), strict=True))
    tests = preference.tests[left[0].question]
    values: dict[Action, int] = {}
    with state.game.locating(thread, state.seed):
        for action in left:
            branch, *fields = answers[action]
            value = machine.read(thread, tests[branch], seat, *fields) if branch in tests else NONE
            if value != NONE:
                values[action] = value
    if preference.kind == "prefer":
        return [action for action in left if values.get(action)]
    if preference.kind == "avoid":
        return [action for action in left if not values.get(action)]
    best = (max if preference.kind == "most" else min)(values.values(), default=None)
    return [action for action in left if values.get(action, best) == best]


class Barred:
    """Gives no answer with this name or id in it, unless there is no other."""

    def __init__(self, word: str, game: Game, then: Bot) -> None:
        known = {word for table in game.program.tables for word in table.ids}
        for routine in game.program.routines:
            asks = (step for step in routine.code if isinstance(step, ins.Ask))
            known.update(branch.name for ask in asks for branch in ask.branches if branch.name)
        if word not in known and not word.lstrip("-").isdigit():
            if hint := suggestion(word, sorted(known)):
                raise UsageError(
                    msg("the game has no answer or id `{word}`: {hint}", word=word, hint=hint)
                )
            raise UsageError(msg("the game has no answer or id `{word}`", word=word))
        self._word, self._then = word, then

    def choose(self, seat: Seat) -> Action:
        allowed = [action for action in seat.actions if self._word not in words_of(action)]
        return self._then.choose(seat.among(allowed or seat.actions))


def words_of(action: Action) -> list[str]:
    """The answer's name and the ids in it, without their owners and zones."""
    return [part.partition("@")[0].rpartition(".")[2] for part in action.key.split()]
