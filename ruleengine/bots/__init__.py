"""Players that choose an answer from what one seat knows."""

from __future__ import annotations

from typing import Protocol

from ruleengine.diagnostics import UsageError, suggest
from ruleengine.engine.actions import Action
from ruleengine.engine.chance import Stream
from ruleengine.engine.game import Game, State


class Bot(Protocol):
    def choose(self, state: State, seat: int) -> Action: ...


def bot_stream(seed: int, seat: int) -> Stream:
    return Stream(seed, f"bot {seat}")


class RandomBot:
    """Uniform over the legal answers."""

    def __init__(self, seed: int, seat: int) -> None:
        self._stream = bot_stream(seed, seat)

    def choose(self, state: State, seat: int) -> Action:
        actions = state.legal_actions(seat)
        return actions[self._stream.below(len(actions))]


def make_bot(name: str, game: Game, seat: int, seed: int) -> Bot:
    if name == "random":
        return RandomBot(seed, seat)
    raise UsageError(f"there is no bot `{name}`: {suggest(name, ['random'])}")


def seat_bots(listed: str, game: Game) -> list[str]:
    """One name for each seat, from one name for all of them or a list with commas."""
    names = [name.strip() for name in listed.split(",")]
    if len(names) not in (1, game.players):
        raise UsageError(
            f"name one bot, or one for each of the {game.players} seats, not {len(names)}"
        )
    return names * game.players if len(names) == 1 else names
