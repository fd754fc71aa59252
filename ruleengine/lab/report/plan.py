"""Shares a report's time among its questions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ruleengine.bots import seat_bots
from ruleengine.engine import Game
from ruleengine.lab.planning import budget
from ruleengine.lab.planning.budget import Costs, Request
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.playing.series import is_any_training

TIME = {
    "main": 0.63,
    "strength": 0.3,
    "random": 0.04,
    "ladder": 0.03,
    "top": 0.005,
    "strategies": 0.02,
    "bar": 0.03,
}
"""Shares of `Request.core_seconds`. Each includes its fresh games, and `main` any training.
They add up to more than 1, since compiles take less than the request leaves for them."""
_FRESH = 0.5
"""The games that confirm a level's findings, for each game that found them."""
_RUNGS = 3


class ReportPlan:
    """The series of a report. Each list has one for each player count, unless it has duels."""

    def __init__(self, run: Run, games: Sequence[Game], request: Request) -> None:
        self._run, self._request = run, request
        self.costs = budget.costs_of(games, request, run)
        self.skill, left = budget.choose_skill(run, self.costs, request, self.seconds_for("main"))
        self.levels = [self._level("main", self.skill.bots, left)]
        """The main bots' series, and then the random ones' if those differ."""
        if set(self.levels[0][0].match.bots) != {"random"}:
            self.levels.append(self._level("random", "random", self.seconds_for("random")))
        self.ladder = self._duels("ladder", [(bot, "random") for bot in self._rungs()])
        bot = self.levels[0][0].match.bots[0]
        if self.skill.trainings and is_any_training(bot):
            self.ladder += self._duels("top", [(bot, "random")])
        names = [strategy.name for strategy in games[0].program.strategies]
        pairs = [(one, other) for one in names for other in (*names, "random") if one != other]
        self.strategies = self._duels("strategies", pairs)

    def seconds_for(self, purpose: str) -> float:
        """The time on one core for one of `TIME`."""
        return self._request.core_seconds * TIME[purpose]

    def _level(self, purpose: str, bots: str, seconds: float) -> list[Series]:
        drafts = [(costs, self._draft(purpose, costs, bots, watched=True)) for costs in self.costs]
        return budget.partly_traced(drafts, self._request, seconds / (1 + _FRESH), weighted=True)

    def fresh(self, series: Series) -> Series:
        """Other games between the same bots, to confirm what a level's series shows."""
        seed = self._run.seed_for(f"after {series.match.seed}")
        games = self._request.games or max(budget.FEWEST_GAMES, int(series.games * _FRESH))
        return series.reseeded("confirmation", seed, games)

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

    def _draft(self, purpose: str, costs: Costs, seating: str, **how: bool) -> Series:
        """With `rotate`, a seating `one,others` is one bot against copies of the other."""
        (one, _, others), players = seating.partition(","), costs.game.players
        bots = (
            [one] + [others] * (players - 1)
            if how.get("rotate")
            else seat_bots(seating, costs.game)
        )
        seed = self._run.seed_for(f"{purpose} {players} {seating}")
        draft = costs.series(purpose, 0, bots, seed, **how)
        return replace(draft, trainings=self.skill.trainings_for(players))

    def _duels(
        self, purpose: str, pairs: Sequence[tuple[str, str]], counts: int | None = None
    ) -> list[Series]:
        """A series for each pair, at the first player counts. Each seat is taken equally often."""
        drafts = [
            self._draft(purpose, costs, ",".join(pair), rotate=True)
            for costs in self.costs[:counts]
            for pair in pairs
        ]
        seconds = self.seconds_for(purpose) / 2  # The rest is for fresh games.
        cost = sum(draft.seconds for draft in drafts) or 1
        games = self._request.games or budget.games_for(seconds, cost, self._request)
        return [replace(draft, games=games + -games % draft.game.players) for draft in drafts]

    def everything(self) -> list[Series]:
        """What is played whatever it shows."""
        levels = [series for level in self.levels for series in level]
        return [*levels, *map(self.fresh, levels), *self.ladder, *self.strategies]

    def barring(self, words: Sequence[str]) -> list[Series]:
        """For each word, a series in which one bot may not choose it.

        They use the fewest players, where games are quickest and one seat matters most.
        """
        bot = self.levels[0][0].match.bots[0]
        return self._duels("bar", [(f"{bot}+never:{word}", bot) for word in words], counts=1)
