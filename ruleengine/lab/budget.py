"""How many games, with which bots, fit a time.

Costs come from counting the steps of a few games, never from the clock or the number of cores.
So the same command plays the same games on a slow machine, a fast one and a cluster.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ruleengine.bots import seat_bots
from ruleengine.engine import Game
from ruleengine.lab.matches import Match, play
from ruleengine.lab.runs import Run, Series
from ruleengine.lab.simulation import Plan, playouts
from ruleengine.lab.skill import Skill

ITERATIONS = (8, 16, 32, 64, 128, 256, 512, 1024, 2048)
FEWEST_GAMES = 20

_CORES = 2
_SHARE_FOR_PLAY = 0.6
"""The rest allows for compiling, for the figures, and for a slow machine."""
_PILOT_GAMES, _PILOT_STEPS = 24, 60_000
_GAMES_FOR_FAULTS, _STEPS_FOR_FAULTS = 2000, 10**7
_LIMITS = 1000, 5000
_LIMIT_OVER_LONGEST = 20
_GAMES_BEFORE_STRENGTH = 400
_GAMES_WORTH_A_SEARCH = 40
_PLAIN_ITERATIONS = 200
_PLAYOUTS_FOR_GREEDY = 20


@dataclass(frozen=True)
class Request:
    """What the designer asked for. What is left as `None` is chosen to fit the time."""

    seconds: float = 60
    games: int | None = None
    bots: str | None = None
    limit: int | None = None

    @property
    def core_seconds(self) -> float:
        return self.seconds * _CORES * _SHARE_FOR_PLAY


class Costs:
    """Estimates the seconds that one game takes, from the steps of a few random pilot games.

    The model is linear in steps and answers. Its constants were fitted to the bundled games.
    """

    def __init__(self, game: Game, request: Request, is_native: bool) -> None:
        self.game, self._request, self._is_native = game, request, is_native
        self._steps = 0.0
        # Steps are counted before optimising, so that a new pass neither upsets the fitted costs
        # nor changes the bots and limits that a kept run was planned with.
        counted = Game(game.program.unoptimised or game.program, watcher=self._counting)
        pilot = Match(("random",) * game.players, 0, limit=request.limit or _LIMITS[1])
        lengths: list[int] = []
        unfinished = 0
        while len(lengths) < _PILOT_GAMES and self._steps < _PILOT_STEPS:
            numbers = range(len(lengths), len(lengths) + 1)
            (played,) = play(pilot, "interpreter", counted, numbers)
            lengths.append(played.answers)
            unfinished += played.outcome is None
        self._unfinished = unfinished / len(lengths)
        self._steps /= len(lengths)
        self._answers = sum(lengths) / len(lengths)
        roomy = max(_LIMITS[0], _LIMIT_OVER_LONGEST * max(lengths))
        self.limit = request.limit or min(roomy, _LIMITS[1])

    @cached_property
    def _fault_rate(self) -> float:
        """The share of random games that C gives up on. The interpreter redoes such searches."""
        plan = Plan(0, 0, ("random",) * self.game.players, engine="native")
        games = range(max(1, min(_GAMES_FOR_FAULTS, int(_STEPS_FOR_FAULTS / self._steps))))
        return sum(len(p.unfinished()) for p in playouts(self.game, plan, games)) / len(games)

    def _counting(self, _: int, step: Callable[..., Any]) -> Callable[..., Any]:
        def counted(*arguments: Any) -> Any:
            self._steps += 1
            return step(*arguments)

        return counted

    def of(self, bots: Sequence[str], watched: bool) -> float:
        """The seconds for one game between these bots. `watched` games are traced too."""
        if set(bots) == {"random"}:
            if watched:
                return 5e-4 + self._answers * 60e-6 + self._steps * 2e-6
            interpreted = 2e-4 + self._steps * 4e-7
            # The interpreter plays again each game that C does not finish.
            return 1e-4 + self._unfinished * 2 * interpreted if self._is_native else interpreted
        rules = 5e-4 + self._answers * 130e-6 + self._steps * 2e-6
        return rules + self._answers * sum(map(self._of_decision, bots)) / len(bots)

    def _of_decision(self, bot: str) -> float:
        if bot == "random":
            return 0
        parts = dict(part.strip().partition(":")[::2] for part in bot.split("+"))
        tries = _PLAYOUTS_FOR_GREEDY if "greedy" in parts else 0
        if "mcts" in parts:
            tries = int(parts["mcts"]) if parts["mcts"].isdecimal() else _PLAIN_ITERATIONS
        each = 8e-5 + 4e-7 * self._steps
        if self._is_native and tries:
            each = 1e-6 + 2e-9 * self._steps + each * min(1, tries * self._fault_rate)
        return 3e-4 + tries * each

    def series(self, name: str, games: int, bots: Sequence[str], seed: int, **how: bool) -> Series:
        match = Match(tuple(bots), seed, limit=self.limit, **how)
        return Series(name, self.game, match, games, self.of(bots, match.watched))


def costs_of(games: Sequence[Game], request: Request, run: Run) -> list[Costs]:
    """The costs of each game. All get the same length limit, so that none is favoured."""
    is_native = run.is_native(games[0])
    found = [Costs(game, request, is_native) for game in games]
    limit = max(costs.limit for costs in found)
    for costs in found:
        costs.limit = limit
    return found


def choose_skill(run: Run, all_costs: Sequence[Costs], request: Request, seconds: float) -> Skill:
    """Chooses the study's main bots for that time, and records them in the run."""
    run.skill = Skill(
        choose_bots(all_costs, request, seconds), "asked" if request.bots else "no_time"
    )
    return run.skill


def choose_bots(all_costs: Sequence[Costs], request: Request, seconds: float) -> str:
    """The `--bots` given, or else the strongest search that leaves time for enough games.

    It is `random` if even the weakest search is too slow.
    """
    if request.bots is not None:
        return request.bots

    def cost(iterations: int) -> float:
        return sum(costs.of([f"mcts:{iterations}"], True) for costs in all_costs)

    if cost(ITERATIONS[0]) * _GAMES_WORTH_A_SEARCH > seconds:
        return "random"
    most = max(seconds / (request.games or _GAMES_BEFORE_STRENGTH), 1.6 * cost(0))
    return f"mcts:{max((n for n in ITERATIONS if cost(n) <= most), default=ITERATIONS[0])}"


def games_for(seconds: float, cost: float, request: Request) -> int:
    """How many games of that cost fit the time, rounded to two significant digits.

    There is a ceiling, above which the statistics would take longer than the games.
    """
    games = max(FEWEST_GAMES, min(int(seconds / cost), int(request.seconds * 200)))
    return int(round(games, 2 - len(str(games))))


def matched_series(
    games: Sequence[tuple[str, Game]],
    request: Request,
    run: Run,
    seed: int,
    seconds: float | None = None,
    repeats: float = 1,
) -> list[Series]:
    """One series for each named game, all with the same bots, deals and number of games.

    Skilled bots may be trained and checked here. The time allows for playing `repeats` times.
    """
    seconds = seconds or request.core_seconds
    all_costs = costs_of([game for _, game in games], request, run)
    listed = choose_skill(run, all_costs, request, seconds).bots
    seated = [(costs, seat_bots(listed, costs.game)) for costs in all_costs]
    watched = set(seated[0][1]) != {"random"}
    cost = sum(costs.of(bots, watched) for costs, bots in seated)
    count = request.games or games_for(seconds / repeats, cost, request)
    return [
        costs.series(name, count, bots, seed, watched=watched)
        for (name, _), (costs, bots) in zip(games, seated, strict=True)
    ]
