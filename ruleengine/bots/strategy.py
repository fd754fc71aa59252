"""A designer's strategy narrows the answers that another bot picks from."""

from __future__ import annotations

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from ruleengine.bots.seat import Bot, Seat
from ruleengine.bots.waiting import Waiting
from ruleengine.engine import Action, Game
from ruleengine.program.analysis.prompts import subject_indexes
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.ir.model import Preference, Strategy
from ruleengine.program.ir.values import NONE

_with_secrets: WeakKeyDictionary[Game, frozenset[int]] = WeakKeyDictionary()


class StrategyBot:
    """A test that may read a secret reads a sample, and so gets only a guess.

    `native/arena/narrowing.h` is the twin, for the tests that need no guess.
    """

    def __init__(self, strategy: Strategy, then: Bot) -> None:
        self.strategy, self.then = strategy, then

    def choose(self, seat: Seat) -> Action:
        left, question = seat.actions, seat.actions[0].question
        known = guess = None
        for preference in self.strategy.preferences:
            if len(left) > 1 and question in preference.tests:
                waiting = known = known or Waiting(seat)
                if _must_guess(seat, known, preference, left):
                    waiting = guess = guess or Waiting(Seat(seat.sample(seat.seed), seat.number))
                with seat.game.locating(waiting.thread, waiting.seed):
                    left = _narrowed(seat, waiting, preference, left) or left
        return self.then.choose(seat.among(left))

    def reads_secrets(self, game: Game) -> bool:
        return not _secret_tests(game).isdisjoint(_routines(self.strategy))


def _routines(strategy: Strategy) -> Iterator[int]:
    for preference in strategy.preferences:
        for tests in preference.tests.values():
            yield from (test.routine for test in tests.values())


def _secret_tests(game: Game) -> frozenset[int]:
    """The routines of the tests that may read what the seat cannot see."""
    if game not in _with_secrets:
        secrets = Secrets(game.program)
        routines = (n for strategy in game.program.strategies for n in _routines(strategy))
        _with_secrets[game] = frozenset(filter(secrets.gives_secret, routines))
    return _with_secrets[game]


def _must_guess(seat: Seat, waiting: Waiting, preference: Preference, left: list[Action]) -> bool:
    """Whether a test may read a secret, or would be given a piece that is picked blind."""
    tests = preference.tests[waiting.step.id]
    return any(
        test.routine in _secret_tests(seat.game)
        or any(waiting.seen_values(action)[field] == NONE for field in test.pieces)
        for action in left
        if (test := tests.get(waiting.answers[action][0]))
    )


def _narrowed(
    seat: Seat, waiting: Waiting, preference: Preference, left: list[Action]
) -> list[Action]:
    tests, machine = preference.tests[waiting.step.id], seat.game.machine
    values: dict[Action, int] = {}
    for action in left:
        branch, *fields = waiting.answers[action]
        test = tests.get(branch)
        if test and (shown := subject_indexes(waiting.step, test.subjects)) is not None:
            given = seat.number, *fields, *map(waiting.subject, shown)
            if (value := machine.read(waiting.thread, test.routine, *given)) != NONE:
                values[action] = value
    if preference.kind == "prefer":
        return [action for action in left if values.get(action)]
    if preference.kind == "avoid":
        return [action for action in left if not values.get(action)]
    best = (max if preference.kind == "most" else min)(values.values(), default=None)
    return [action for action in left if values.get(action, best) == best]
