"""Players that choose an answer from what one seat knows."""

from __future__ import annotations

from collections.abc import Callable

from ruleengine.bots.barring import Barred, warn_of_idle_bars
from ruleengine.bots.greedy import GreedyBot
from ruleengine.bots.labels import bot_label
from ruleengine.bots.levels import LEVELS, Careless, hard_iterations, level_of
from ruleengine.bots.mcts import MctsBot
from ruleengine.bots.plugged import PluggedBot
from ruleengine.bots.seat import Bot, Seat, all_actions, bot_stream
from ruleengine.bots.strategy import StrategyBot
from ruleengine.bots.trained import TrainedBot
from ruleengine.bots.training import training_of
from ruleengine.diagnostics import UsageError, suggestion
from ruleengine.engine import Action, Game
from ruleengine.engine.lowlevel import chance
from ruleengine.i18n import msg

__all__ = ["Bot", "Seat", "bot_label", "bot_stream", "is_plugged", "make_bot", "seat_bots"]


class RandomBot:
    """Uniform over the legal answers."""

    def choose(self, seat: Seat) -> Action:
        actions = all_actions(seat)
        return actions[chance.below(seat.seed, len(actions))]


def _random(game: Game, budget: int | None, engine: str) -> Bot:
    if budget is not None:
        raise UsageError(msg("the bot `{name}` takes no number", name="random"))
    return RandomBot()


_BUILT_IN: dict[str, Callable[[Game, int | None, str], Bot]] = {
    "random": _random,
    "greedy": GreedyBot,
    "mcts": MctsBot,
}
"""Each takes the game, the number after a colon if there is one, and the engine's name."""


def make_bot(name: str, game: Game, engine: str = "auto") -> Bot:
    """A bot by name. In `mcts:200+careful+never:pass`, the rest narrow what `mcts` picks from."""
    strategies = {strategy.name: strategy for strategy in game.program.strategies}
    parts = [part.strip() for part in name.split("+")]
    narrowing = [part for part in parts if part in strategies or part.startswith("never:")]
    choosers = [part for part in parts if part not in narrowing] or ["random"]
    bot, *others = (_chooser(part, game, engine, list(strategies)) for part in choosers)
    if others:
        raise UsageError(
            msg("`{name}` joins two bots: only strategies and `never:` can be added", name=name)
        )
    for part in reversed(narrowing):
        if part in strategies:
            bot = StrategyBot(strategies[part], bot)
        else:
            bot = Barred(part.removeprefix("never:"), game, bot)
    return bot


def is_plugged(name: str) -> bool:
    """Whether the name runs a user's Python. Such a name is never taken from a file."""
    parts = (part.strip().partition(":") for part in name.split("+"))
    return any(colon and kind not in (*_BUILT_IN, "trained", "never") for kind, colon, _ in parts)


def _chooser(name: str, game: Game, engine: str, strategies: list[str]) -> Bot:
    training = training_of(name, game.program)
    if training and (level := level_of(name, game.program)):
        bot = TrainedBot(game, training, hard_iterations(game) if level == "hard" else None)
        return Careless(bot) if level == "easy" else bot
    kind, colon, budget = (name.partition("@")[0] if training else name).partition(":")
    if training or kind in _BUILT_IN:
        if colon and not (budget.isascii() and budget.isdigit() and 0 < int(budget[:9]) < 10**8):
            raise UsageError(
                msg("in `{name}`, expected a number from 1 up after the colon", name=name)
            )
        number = int(budget) if colon else None
        return (
            TrainedBot(game, training, number)
            if training
            else _BUILT_IN[kind](game, number, engine)
        )
    if colon and not budget.isdigit():
        return PluggedBot(name)
    if colon and kind in LEVELS:
        raise UsageError(msg("the bot `{name}` takes no number", name=kind))
    if hint := suggestion(kind, [*_BUILT_IN, "trained", *LEVELS, *strategies]):
        raise UsageError(msg("there is no bot `{name}`: {hint}", name=kind, hint=hint))
    raise UsageError(msg("there is no bot `{name}`", name=kind))


def seat_bots(listed: str, game: Game) -> list[str]:
    """One name for each seat, from one name for all of them or a list with commas."""
    names = [name.strip() for name in listed.split(",")]
    if len(names) not in (1, game.players):
        raise UsageError(
            msg(
                "name one bot, or one for each of the {players} seats, not {count}",
                players=game.players,
                count=len(names),
            )
        )
    for name in names:
        warn_of_idle_bars(name, game)
    return names * game.players if len(names) == 1 else names
