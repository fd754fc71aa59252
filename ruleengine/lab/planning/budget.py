"""How many games, with which bots, fit a time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from operator import mul

from ruleengine.bots import seat_bots
from ruleengine.engine import Game
from ruleengine.lab.planning.bot_choice import choose_skill, with_own_trainings
from ruleengine.lab.planning.costs import (
    FEWEST_GAMES,
    Costs,
    Request,
    fly_pilot,
    games_for,
    weights,
)
from ruleengine.lab.playing.runs import Run, Series

__all__ = [
    "FEWEST_GAMES",
    "Costs",
    "Request",
    "choose_skill",
    "costs_of",
    "games_for",
    "matched_series",
    "partly_traced",
]

_FOR_TRACES = 0.15
"""Of a series' time, when it has more games than can be traced."""


def costs_of(games: Sequence[Game], request: Request, run: Run) -> list[Costs]:
    """The costs of each game. All get the same length limit, so that none is favoured."""
    is_native = run.is_native(*games)
    pilots = run.each(games, partial(fly_pilot, request.limit, is_native))
    found = [Costs(g, request, is_native, pilot) for g, pilot in zip(games, pilots, strict=True)]
    limit = max(costs.limit for costs in found)
    for costs in found:
        costs.limit = limit
    return found


def partly_traced(
    drafts: Sequence[tuple[Costs, Series]],
    request: Request,
    seconds: float,
    weighted: bool = False,
) -> list[Series]:
    """The watched series, with as many games as fit the time: the same for all, unless `weighted`.

    Where a trace costs more than its game, only the first games are traced.
    """
    plain = [costs.of(series.match.bots, False) for costs, series in drafts]
    traced = sum(series.seconds for _, series in drafts)
    if request.games or traced < 2 * sum(plain):
        games = request.games or games_for(seconds, traced, request)
        return [replace(series, games=games) for _, series in drafts]
    few = games_for(seconds * _FOR_TRACES, traced, request)
    times = weights([costs for costs, _ in drafts]) if weighted else [1] * len(drafts)
    games = games_for(seconds * (1 - _FOR_TRACES), sum(map(mul, times, plain)), request)
    return [
        replace(series, games=games * weight, seconds=cost, most_traced=few)
        for (_, series), cost, weight in zip(drafts, plain, times, strict=True)
    ]


def matched_series(
    games: Sequence[tuple[str, Game]],
    request: Request,
    run: Run,
    seed: int,
    seconds: float | None = None,
    repeats: float = 1,
    apart: bool = False,
) -> list[Series]:
    """One series for each named game, all with the same bots, deals and number of games.

    Skilled bots may be trained and checked here. Each game has trainings of its own, from the same
    seeds unless they are to be `apart`. The time allows for playing the series `repeats` times.
    """
    all_costs = costs_of([game for _, game in games], request, run)
    skill, left = choose_skill(run, all_costs, request, seconds or request.core_seconds, apart)
    watched = set(seat_bots(skill.bots, games[0][1])) != {"random"}
    drafts = [
        costs.series(name, 0, seat_bots(skill.bots, game), seed, watched=watched)
        for (name, game), costs in zip(games, all_costs, strict=True)
    ]
    sized = partly_traced(list(zip(all_costs, drafts, strict=True)), request, left / repeats)
    found = [
        replace(series, trainings=skill.trainings_for(series.game.players)) for series in sized
    ]
    return [with_own_trainings(run, s, at) if apart else s for at, s in enumerate(found)]
