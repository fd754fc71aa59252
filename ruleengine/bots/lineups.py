"""Tells the C which bots to seat, for games that it plays from start to end."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ruleengine.bots import RandomBot, make_bot
from ruleengine.bots.barring import Barred
from ruleengine.bots.greedy import GreedyBot
from ruleengine.bots.mcts import MctsBot
from ruleengine.bots.seat import Bot
from ruleengine.bots.strategy import StrategyBot
from ruleengine.bots.trained import TrainedBot
from ruleengine.bots.training import policy_for
from ruleengine.engine import Game
from ruleengine.native.arena.players import POLICY, SEARCH, Never, Player
from ruleengine.native.compilers import Unavailable
from ruleengine.program.ir.model import Preference


def native_players(names: Sequence[str], game: Game, engine: str) -> list[Player] | None:
    """One for each name, or None if any of these bots has to think in Python.

    A trained bot is trained now, unless it has been.
    """
    players = {name: _player(make_bot(name, game, engine), game) for name in dict.fromkeys(names)}
    found = [player for name in names if (player := players[name])]
    return found if len(found) == len(names) else None


def _player(bot: Bot, game: Game) -> Player | None:
    narrowings: list[Never | Preference] = []
    while isinstance(bot, Barred | StrategyBot):
        if isinstance(bot, Barred):
            narrowings.append(Never(bot.bar.word, bot.bar.value_as))
        elif bot.reads_secrets(game):
            return None
        else:
            narrowings += bot.strategy.preferences
        bot = bot.then
    chooser = _chooser(bot, game)
    return chooser and replace(chooser, narrowings=tuple(narrowings))


def _chooser(bot: Bot, game: Game) -> Player | None:
    if isinstance(bot, RandomBot):
        return Player()
    if isinstance(bot, GreedyBot):
        return Player(SEARCH)
    if isinstance(bot, MctsBot) and bot.iterations:  # Plain `mcts` counts the interpreter's work.
        return Player(SEARCH, iterations=bot.iterations)
    if isinstance(bot, TrainedBot):
        with suppress(Unavailable):
            kind, policy = (
                SEARCH if bot.iterations else POLICY,
                policy_for(game.program, bot.training),
            )
            return Player(kind, policy=policy, iterations=bot.iterations or 0)
    return None
