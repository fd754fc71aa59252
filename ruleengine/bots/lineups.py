"""Tells the C which bots to seat, for games that it plays from start to end."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.bots import RandomBot, is_plugged, make_bot
from ruleengine.bots.barring import Barred
from ruleengine.bots.greedy import GreedyBot
from ruleengine.bots.mcts import MctsBot
from ruleengine.bots.seat import Bot
from ruleengine.bots.strategy import StrategyBot
from ruleengine.bots.trained import TrainedBot
from ruleengine.bots.training import policy_for
from ruleengine.engine import Game
from ruleengine.native.arena.players import POLICY, RANDOM, SEARCH, Never, Player
from ruleengine.native.compilers import Unavailable
from ruleengine.program.ir.model import Preference


def native_players(names: Sequence[str], game: Game, engine: str) -> list[Player] | None:
    """One for each name, or None if any of these bots has to think in Python.

    A trained bot is trained now, unless it has been.
    """
    players = {name: _player(make_bot(name, game, engine), game) for name in dict.fromkeys(names)}
    found = [player for name in names if (player := players[name])]
    return found if len(found) == len(names) else None


def plays_in_c(name: str, game: Game) -> bool:
    """Whether C has that bot, given a compiler. It trains nothing, and runs no user's Python."""
    return not is_plugged(name) and _parts(make_bot(name, game, "interpreter"), game) is not None


def _parts(bot: Bot, game: Game) -> tuple[tuple[Never | Preference, ...], Bot] | None:
    """The bot's narrowings and the bot that then chooses, or None if C lacks any of them."""
    narrowings: list[Never | Preference] = []
    while isinstance(bot, Barred | StrategyBot):
        if isinstance(bot, Barred):
            narrowings.append(Never(bot.bar.word, bot.bar.value_as))
        elif bot.reads_secrets(game):
            return None
        else:
            narrowings += bot.strategy.preferences
        bot = bot.then
    # Plain `mcts` counts the interpreter's work.
    is_counted_search = isinstance(bot, MctsBot) and bot.iterations
    if is_counted_search or isinstance(bot, RandomBot | GreedyBot | TrainedBot):
        return tuple(narrowings), bot
    return None


def _player(bot: Bot, game: Game) -> Player | None:
    if (parts := _parts(bot, game)) is None:
        return None
    narrowings, bot = parts
    if isinstance(bot, TrainedBot):
        try:
            policy = policy_for(game.program, bot.training)
        except Unavailable:
            return None
        return Player(SEARCH if bot.iterations else POLICY, narrowings, policy, bot.iterations or 0)
    if isinstance(bot, GreedyBot):
        return Player(SEARCH, narrowings)
    if isinstance(bot, MctsBot):
        return Player(SEARCH, narrowings, iterations=bot.iterations or 0)
    return Player(RANDOM, narrowings)
