"""A few quick random games, for the faults that show only in play."""

from __future__ import annotations

from ruleengine.bots import bot_stream
from ruleengine.engine import Game


def play_trials(game: Game, games: int, answers: int) -> int:
    """Plays seeds 1, 2, ... until either budget is spent, and says how many games ended.

    Raises `RuleFault`. Each game is the one that random bots play from that seed.
    """
    machine = game.machine
    for seed in range(1, games + 1):
        streams = [bot_stream(seed, seat) for seat in range(game.players)]
        with game.locating(None, seed):
            position = machine.new_position(seed, tracked=False)
        with game.locating(position, seed):
            machine.enter(position, game.program.main)
            while position.outcome is None:
                if answers == 0:
                    return seed - 1
                answers -= 1
                seat = position.waiting()[0]
                offered = position.thread(seat).answers or ()
                machine.answer(position, seat, streams[seat].below(len(offered)))
    return games
