"""`greedy`: the answer that looks best at a glance, with no thought for the replies."""

from __future__ import annotations

from ruleengine.bots.mcts import MctsBot
from ruleengine.bots.search_terms import Method
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.engine.lowlevel import InformationSet
from ruleengine.i18n import msg

_PLAYOUTS = 4


class GreedyBot(MctsBot):
    """Plays each answer out at random a few times, and takes the one that paid most.

    A score can mislead (it may count down, or be a partner's, or be missing). A payoff cannot.
    """

    def __init__(self, game: Game, budget: int | None, engine: str) -> None:
        if budget is not None:
            raise UsageError(msg("the bot `{name}` takes no number", name="greedy"))
        super().__init__(game, _PLAYOUTS, engine)

    def method(self, infoset: InformationSet, seed: int) -> Method:
        return Method(_PLAYOUTS * len(infoset.choices), 0, 0.0)
