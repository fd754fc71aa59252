"""Shares a report's time among its questions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ruleengine.bots import seat_bots
from ruleengine.engine import Game
from ruleengine.lab import budget
from ruleengine.lab.budget import Costs, Request
from ruleengine.lab.runs import Run, Series

TIME = {
    "main": 0.52,
    "strength": 0.3,
    "random": 0.03,
    "quick": 0.02,
    "ladder": 0.04,
    "strategies": 0.03,
    "bar": 0.06,
}
"""Shares of `Request.core_seconds`. Each includes its fresh games, and `main` any training."""
_FRESH = 0.5
"""The games that confirm a level's findings, for each game that found them."""
_RUNGS = 3


class ReportPlan:
    """The series of a report. Each list has one for each player count, unless it has duels."""

    def __init__(self, run: Run, games: Sequence[Game], request: Request) -> None:
        self._run, self._request = run, request
        self.costs = budget.costs_of(games, request, run)
        self.skill = budget.choose_skill(run, self.costs, request, self.seconds_for("main"))
        self.levels = [self._main()]
        """The main bots' series, and then the random ones' if those differ."""
        if set(self.levels[0][0].match.bots) != {"random"}:
            self.levels.append(self._random("random"))
        self.ladder = self._duels("ladder", [(bot, "random") for bot in self._rungs()])
        names = [strategy.name for strategy in games[0].program.strategies]
        pairs = [(one, other) for one in names for other in (*names, "random") if one != other]
        self.strategies = self._duels("strategies", pairs)

    def seconds_for(self, purpose: str) -> float:
        """The time on one core for one of `TIME`."""
        return self._request.core_seconds * TIME[purpose]

    def _main(self) -> list[Series]:
        if set(seat_bots(self.skill.bots, self.costs[0].game)) == {"random"}:
            return self._random("main")
        seconds = self.seconds_for("main") / (1 + _FRESH)
        return self._series("main", seconds, self.costs, [self.skill.bots], watched=True)

    def _random(self, purpose: str) -> list[Series]:
        """Random games are quick unless they are traced, so only the first are."""
        seconds = self.seconds_for(purpose) / (1 + _FRESH)
        traced = self._series(purpose, seconds, self.costs, ["random"], watched=True)
        seconds = self.seconds_for("quick") / (1 + _FRESH)
        quick = self._series("quick", seconds, self.costs, ["random"])
        return [
            replace(few, games=many.games, seconds=many.seconds, most_traced=few.games)
            if many.games > few.games
            else few
            for few, many in zip(traced, quick, strict=True)
        ]

    def fresh(self, series: Series) -> Series:
        """Other games between the same bots, to confirm what a level's series shows."""
        seed = self._run.seed_for(f"after {series.match.seed}")
        games = self._request.games or max(budget.FEWEST_GAMES, int(series.games * _FRESH))
        most = series.most_traced and max(budget.FEWEST_GAMES, int(series.most_traced * _FRESH))
        return replace(series.reseeded("confirmation", seed, games), most_traced=most)

    def _rungs(self) -> list[str]:
        """The bots to try against random ones, as far as time allows, the weakest first.

        Each search is four times as long as the last, up to four times the main bot's.
        """
        kind, _, number = self.levels[0][0].match.bots[0].partition(":")
        top = 4 * int(number) if kind == "mcts" and number.isdecimal() else 32
        rungs = [f"mcts:{top // 4**step}" for step in reversed(range(_RUNGS)) if top >= 4**step]

        def fits(bot: str) -> bool:
            seatings = ((c, [bot] + ["random"] * (c.game.players - 1)) for c in self.costs)
            seconds = budget.FEWEST_GAMES * sum(costs.of(bots, False) for costs, bots in seatings)
            return seconds <= self.seconds_for("ladder")

        return [bot for bot in rungs if self._request.games or fits(bot)]

    def _series(
        self,
        purpose: str,
        seconds: float,
        all_costs: Sequence[Costs],
        seatings: Sequence[str],
        **how: bool,
    ) -> list[Series]:
        """One series for each player count and seating. They share the time, with as many games.

        With `rotate`, a seating `one,others` is one bot against copies of the other.
        """
        drafts = []
        for costs in all_costs:
            for seating in seatings:
                one, _, others = seating.partition(",")
                bots = (
                    [one] + [others] * (costs.game.players - 1)
                    if how.get("rotate")
                    else seat_bots(seating, costs.game)
                )
                seed = self._run.seed_for(f"{purpose} {costs.game.players} {seating}")
                drafts.append(costs.series(purpose, 0, bots, seed, **how))
        games = budget.games_for(seconds, sum(d.seconds for d in drafts) or 1, self._request)
        games = self._request.games or games
        # In a duel, each seat is taken equally often.
        turns = [draft.game.players if draft.match.rotate else 1 for draft in drafts]
        return [
            replace(draft, games=games + -games % n, trainings=self.skill.trainings)
            for draft, n in zip(drafts, turns, strict=True)
        ]

    def _duels(self, purpose: str, pairs: Sequence[tuple[str, str]]) -> list[Series]:
        seatings = list(map(",".join, pairs))
        seconds = self.seconds_for(purpose) / 2  # The rest is for fresh games.
        return self._series(purpose, seconds, self.costs, seatings, rotate=True)

    def everything(self) -> list[Series]:
        """What is played whatever it shows."""
        levels = [series for level in self.levels for series in level]
        return [*levels, *map(self.fresh, levels), *self.ladder, *self.strategies]

    def barring(self, words: Sequence[str]) -> list[Series]:
        """For each word, a series in which one bot may not choose it.

        They use the fewest players, where games are quickest and one seat matters most.
        """
        bot = self.levels[0][0].match.bots[0]
        seatings = [f"{bot}+never:{word},{bot}" for word in words]
        seconds = self.seconds_for("bar") / 2
        return self._series("bar", seconds, self.costs[:1], seatings, rotate=True)
