"""One bot against copies of another, taking each seat in turn."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ruleengine.lab import statistics
from ruleengine.lab.measuring.columns import chunks, columns
from ruleengine.lab.measuring.measures import Summary, has_payoff
from ruleengine.lab.measuring.teams import Teams, measure_of
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.statistics import NOTICEABLE_SHARE, ClusteredMean, Figure, Floats
from ruleengine.program.ir.values import seat_letter

Verdict = Literal["better", "worse", "no_effect", "cannot_tell"]


@dataclass(frozen=True)
class Duel:
    """The result of one bot against copies of another. In a team game, wins are its team's."""

    bot: str
    others: str
    players: int
    share: Figure | None
    edge: Figure | None
    """Its share, less that of one of the others. With no opponent, less what they win alone."""
    payoff: Figure | None
    """Its payoff, less that of one of the others, if the game has a payoff of its own."""
    unfinished: int
    sides: int = 0
    """The number of teams, if there are teams."""
    verdict: Verdict | None = None
    """`better` and `worse` were confirmed on fresh games. `no_effect` needs a narrow interval.
    `None`: it was not tested."""
    confirmation: Figure | None = None
    """The `payoff`, or else the `edge`, on fresh games, if any were played."""

    @property
    def even_share(self) -> float:
        """What the bot would win if it were no better than the others. Draws make it less."""
        sides = self.sides or self.players
        if self.share is None or self.edge is None:
            return 1 / sides
        return self.share.value - self.edge.value * ((sides - 1) / sides or 1)


class DuelSums:
    """A duel's games, summed up. With no opponent, the bot is measured against `usual`."""

    def __init__(self, run: Run, series: Series, teams: Teams, usual: Summary | None) -> None:
        self.series, self._teams, self._usual = series, teams, usual
        self._shares, self._edges, self._payoffs = ClusteredMean(), ClusteredMean(), ClusteredMean()
        self._games, game = run.count(series), series.game
        self._is_for_payoff = len(teams) > 1 and has_payoff(game)
        of_seat = [next(t for t in teams if seat in t) for seat in range(game.players)]
        for at, part in enumerate(series.parts):
            for chunk in chunks(run.games(part)):
                found = columns(game, teams, chunk)
                seats = np.array([played.number % game.players for played in chunk])
                shares = np.stack([found[measure_of(team)] for team in of_seat])
                self._shares.part(at).add_all(shares[seats, np.arange(len(chunk))])
                self._edges.part(at).add_all(self._over_the_others(shares, seats))
                if self._is_for_payoff:
                    payoffs = [found[f"payoff.{seat_letter(s)}"] for s in range(game.players)]
                    self._payoffs.part(at).add_all(self._over_the_others(np.stack(payoffs), seats))

    def _over_the_others(self, by_seat: Floats, seats: Sequence[int] | np.ndarray) -> Floats:
        """Its mean is 0 between equal bots, even if the teams differ in size."""
        sides = len(self._teams)
        own: Floats = by_seat[seats, np.arange(len(seats))] - by_seat.mean(axis=0)
        return own * sides / max(1, sides - 1)

    @property
    def duel(self) -> Duel:
        bots, players, sides = self.series.match.bots, self.series.game.players, len(self._teams)
        share, edge, others = self._shares.share(), self._edges.figure(), bots[-1]
        if sides == 1 and (usual := self._usual):
            alone, others = usual.figures.get(measure_of(self._teams[0])), usual.bots[0]
            edge = statistics.gap(share, alone) if share and alone else None
        unfinished, payoff = self._games - self._shares.whole.games, self._payoffs.figure()
        return Duel(bots[0], others, players, share, edge, payoff, unfinished, sides % players)

    @property
    def gain(self) -> Figure | None:
        """What the bots play for: the payoff, or else the edge."""
        duel = self.duel
        return duel.payoff or duel.edge

    @property
    def p_value(self) -> float:
        if len(self._teams) > 1:
            return (self._payoffs if self._is_for_payoff else self._edges).p_value()
        return statistics.p_value(gain.value, gain.error) if (gain := self.gain) else 1.0

    def of(self, run: Run, series: Series) -> DuelSums:
        """The sums of other games of the same duel."""
        return DuelSums(run, series, self._teams, self._usual)


def judged(run: Run, family: Sequence[DuelSums], start: float, stop: float) -> list[Duel]:
    """Tests the duels as one family, and plays each that stands again on fresh games.

    Meanwhile the progress goes from `start` to `stop`.
    """
    stands = statistics.significant([sums.p_value for sums in family])
    fresh = {
        at: sums.series.reseeded("confirmation", run.seed_for(f"after {sums.series.match.seed}"))
        for at, sums in enumerate(family)
        if stands[at]
    }
    run.play(list(fresh.values()), start, stop)
    return [
        _judged(sums, sums.of(run, fresh[at]) if at in fresh else None)
        for at, sums in enumerate(family)
    ]


def _judged(first: DuelSums, fresh: DuelSums | None) -> Duel:
    duel, gain, again = first.duel, first.gain, fresh.gain if fresh else None
    verdict: Verdict = "cannot_tell"
    if gain and again and fresh and statistics.confirms(gain.value, again.value, fresh.p_value):
        verdict = "better" if gain.value > 0 else "worse"
    elif gain and not duel.payoff and statistics.is_within(gain, NOTICEABLE_SHARE):
        verdict = "no_effect"
    return replace(duel, verdict=verdict, confirmation=again)
