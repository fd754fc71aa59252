"""`trained`: a policy learnt by self-play. It thinks in C, whichever engine plays the game."""

from __future__ import annotations

import logging
from functools import cache

from ruleengine.bots.mcts import MctsBot
from ruleengine.bots.seat import Seat, true_state
from ruleengine.bots.training import Training, policy_for
from ruleengine.engine import Action, Game, shortlist
from ruleengine.engine.lowlevel import chance
from ruleengine.i18n import Message, msg


class TrainedBot:
    """It trains at its first move, unless that has been done. With no compiler, it searches."""

    def __init__(self, game: Game, training: Training, iterations: int | None) -> None:
        self.training, self.iterations = training, iterations
        self._search = MctsBot(game, iterations, "interpreter")

    def choose(self, seat: Seat) -> Action:
        # Imported late, so that a game against other bots starts sooner.
        from ruleengine.native.compilers import Unavailable
        from ruleengine.native.engines import arena_game
        from ruleengine.native.game import NativeGame
        from ruleengine.native.learning.policy import bound_policy

        if len(seat.actions) == 1:
            return seat.actions[0]
        state, program = true_state(seat), seat.game.program
        legal, wanted = shortlist(state, seat.number), set(seat.actions)
        allowed = bytes(action in wanted for action in legal)
        try:
            policy = policy_for(program, self.training)
            build: NativeGame | None = arena_game(program)
            while build is not None:
                index = bound_policy(build, policy).pick(
                    state.position, seat.number, allowed, seat.seed, self.iterations or 0
                )
                if index is not None:
                    return legal[index]
                build = build.larger()
        except Unavailable as reason:
            say_cannot_train(reason.reason)
            return self._search.choose(seat)
        return seat.actions[chance.below(seat.seed, len(seat.actions))]


def untrained_notice(reason: Message) -> Message:
    return msg("Bots cannot be trained here, so they search instead, as {reason}.", reason=reason)


@cache
def say_cannot_train(reason: Message) -> None:
    """Warns once for each reason."""
    logging.getLogger("ruleengine").warning("%s", untrained_notice(reason))
