"""A quick look at how well a bot plays: short series against random play and plain search."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import fmean

from ruleengine.engine import Game
from ruleengine.lab.matches import GameResult, Match, play
from ruleengine.lab.statistics import Figure, Mean

_PLAYOUTS = 100
SEARCH = f"mcts:{_PLAYOUTS}"
_SEED = 1
_PILOT_GAMES = 40
_FEWEST_GAMES, _MOST_GAMES = 20, 1000
_BATCHES = 20
_TRAINED_ANSWERS_A_SECOND = 300_000
_RANDOM_ANSWERS_A_SECOND = 2_000_000


@dataclass(frozen=True)
class Duel:
    rival: str
    is_shared: bool
    """Whether all seats win or lose together. Each of the two then plays whole games alone."""
    bot_wins: Figure
    """The share of the wins for each seat that the bot held."""
    rival_wins: Figure


def duels(game: Game, bot: str, seconds: float, progress: Callable[[float], None]) -> list[Duel]:
    """One rival sits in each seat in turn, and the bot in the others.

    The number of games is counted from their length, to take about `seconds`. A duel that this
    leaves too few games is left out. `progress` is given the share that is done.
    """
    pilot = _finished(play(Match((bot,) * game.players, _SEED), "auto", game, range(_PILOT_GAMES)))
    if not pilot:
        return []
    length = max(1, fmean(played.answers for played in pilot))
    playing = length / _TRAINED_ANSWERS_A_SECOND
    is_shared, found = False, []
    for done, (rival, playouts) in enumerate((("random", 0), (SEARCH, _PLAYOUTS))):
        searches = length if is_shared else length / game.players
        cost = playing + searches * playouts * (length / 2) / _RANDOM_ANSWERS_A_SECOND
        count = min(_MOST_GAMES, int(seconds / cost))
        count -= count % game.players
        if count < _FEWEST_GAMES:
            break

        def series(*bots: str, count: int = count, done: int = done) -> list[GameResult]:
            match, games = Match(bots, _SEED, rotate=True), []
            for numbers in _batches(count):
                games += play(match, "auto", game, numbers)
                progress((done + numbers.stop / count) / 2)
            return _finished(games)

        mixed = [] if is_shared else series(rival, *[bot] * (game.players - 1))
        if rival == "random":
            is_shared = all(len(set(played.shares)) == 1 for played in pilot + mixed)
        if is_shared:
            wins = [_wins_together(series(*[name] * game.players)) for name in (bot, rival)]
        else:
            wins = _wins_apart(mixed, game.players)
        if wins[0] and wins[1]:
            found.append(Duel(rival, is_shared, wins[0], wins[1]))
    return found


def _batches(count: int) -> Iterator[range]:
    size = max(1, count // _BATCHES)
    return (range(start, min(count, start + size)) for start in range(0, count, size))


def _finished(games: list[GameResult]) -> list[GameResult]:
    return [played for played in games if played.status == "finished"]


def _wins_together(games: list[GameResult]) -> Figure | None:
    wins = Mean()
    for played in games:
        wins.add(any(played.shares))
    return wins.share()


def _wins_apart(games: list[GameResult], players: int) -> list[Figure | None]:
    """The rival starts in the first seat, and moves one seat on each game."""
    bots, rival = Mean(), Mean()
    for played in games:
        shares = played.shares
        rival.add(shares.pop(played.number % players))
        bots.add(fmean(shares))
    return [bots.share(), rival.share()]
