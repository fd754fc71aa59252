"""Tells the C which bots to seat, for games that it plays from start to end."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.bots import RandomBot, make_bot
from ruleengine.bots.seat import Bot
from ruleengine.engine import Game
from ruleengine.native.arena.players import Player


def native_players(names: Sequence[str], game: Game, engine: str) -> list[Player] | None:
    """One for each name, or None if any of these bots has to think in Python."""
    players = {name: _player(make_bot(name, game, engine)) for name in dict.fromkeys(names)}
    found = [player for name in names if (player := players[name])]
    return found if len(found) == len(names) else None


def _player(bot: Bot) -> Player | None:
    if isinstance(bot, RandomBot):
        return Player()
    return None
