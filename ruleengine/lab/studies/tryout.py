"""A quick look at how well a bot plays: short series against random play and plain search."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from ruleengine.engine import Game
from ruleengine.lab.planning.costs import Costs, Request, fly_pilot
from ruleengine.lab.playing.matches import GameResult, Match, play, worded_fault
from ruleengine.lab.statistics import Figure, Mean

_RIVALS = "random", "mcts:100"
_SEED = 1
_FEWEST_GAMES, _MOST_GAMES = 20, 1000
_BATCHES = 20
_MOST_UNFINISHED = 10


@dataclass(frozen=True)
class Duel:
    rival: str
    is_shared: bool
    """Whether all seats win or lose together. Each of the two then plays whole games alone."""
    bot_wins: Figure
    """The share of the wins for each seat that the bot held."""
    rival_wins: Figure


class Tryout:
    """Plays the games. Those that do not finish count in no figure, but are noted here."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.unfinished = 0
        self.fault = ""
        """The first that a game met, as it is printed."""

    def always_faults(self) -> bool:
        """Whether every one of a few random games meets a fault, so that nothing can be learnt."""
        match = Match(("random",) * self._game.players, _SEED)
        for number in range(_FEWEST_GAMES):
            (played,) = play(match, "interpreter", self._game, range(number, number + 1))
            if not played.fault:
                return False
        self.fault = worded_fault(match, "interpreter", self._game, played)
        return True

    def duels(self, bot: str, seconds: float, progress: Callable[[float], None]) -> list[Duel]:
        """One rival sits in each seat in turn, and the bot in the others.

        The number of games is counted from their length, to take about `seconds`. A duel that this
        leaves too few games is left out. `progress` is given the share that is done.
        """
        players = self._game.players
        pilot = self._series([bot] * players, _FEWEST_GAMES, lambda share: None)
        if not pilot:
            return []
        length = max(1, fmean(played.answers for played in pilot))
        costs = Costs(
            self._game, Request(), True, fly_pilot(None, True, self._game).lasting(length)
        )
        is_shared, found = False, []
        for done, rival in enumerate(_RIVALS):
            seating = [rival, *[bot] * (players - 1)]
            cost = costs.of([rival] * players if is_shared else seating, False)
            count = min(_MOST_GAMES, int(seconds / cost)) // players * players
            if count < _FEWEST_GAMES:
                break
            series = partial(self._series, count=count, progress=_half(progress, done))
            mixed = [] if is_shared else series(seating)
            if rival == "random":
                is_shared = all(len(set(played.shares)) == 1 for played in pilot + mixed)
            if is_shared:
                wins = [_wins_together(series([name] * players)) for name in (bot, rival)]
            else:
                wins = _wins_apart(mixed, players)
            if wins[0] and wins[1]:
                found.append(Duel(rival, is_shared, wins[0], wins[1]))
        return found

    def _series(
        self, bots: list[str], count: int, progress: Callable[[float], None]
    ) -> list[GameResult]:
        """The games that finished. It gives up once many have not, as each of those is slow."""
        match, size = Match(tuple(bots), _SEED, rotate=True), max(1, count // _BATCHES)
        finished: list[GameResult] = []
        for start in range(0, count, size):
            if start - len(finished) >= _MOST_UNFINISHED:
                break
            for played in play(match, "auto", self._game, range(count)[start : start + size]):
                if played.status == "finished":
                    finished.append(played)
                else:
                    self.unfinished += 1
                    self.fault = self.fault or worded_fault(match, "auto", self._game, played)
            progress(min(1, (start + size) / count))
        return finished


def _half(progress: Callable[[float], None], which: int) -> Callable[[float], None]:
    return lambda share: progress((which + share) / 2)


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
