"""Chooses the strongest bots that a study's time can buy: self-taught ones, or else search."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from math import prod, sqrt
from typing import NamedTuple

from ruleengine.bots.training import MOST_SECONDS, training_of, with_trained_part
from ruleengine.lab import statistics
from ruleengine.lab.measuring.duels import DuelSums
from ruleengine.lab.measuring.measures import has_payoff, summarise
from ruleengine.lab.measuring.teams import Teams, measure_of, teams_of
from ruleengine.lab.planning.costs import Costs, Request, games_for, weights
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.playing.series import (
    has_own_trained,
    is_any_training,
    training_name,
)
from ruleengine.lab.playing.skill import Reason, SearchCheck, Skill
from ruleengine.lab.statistics import Figure

ITERATIONS = (8, 16, 32, 64, 128, 256, 512, 1024, 2048)

_FOR_TRAINING, _FOR_THE_CHECK = 0.56, 0.045
"""Shares of the time for the main bots. The rest is for their games."""
_SHORTEST = 0.05
"""The least time for one training. In less, starting it would be most of the cost."""
_LEARNING_OVER_PLAYING = 2
_FEWEST_TRAININGS, _MOST_TRAININGS = 6, 16
_FEWEST_GAMES_TO_LEARN = 200
_MOST_GAMES_TO_LEARN = 1000
"""For each second that the designer gave. A small game has no more to teach."""
_GAMES_BEFORE_STRENGTH = 400
_GAMES_WORTH_A_SEARCH = 40


def choose_skill(
    run: Run, all_costs: Sequence[Costs], request: Request, seconds: float, apart: bool = False
) -> tuple[Skill, float]:
    """The main bots for these rules and that time, and the time that is left for their games.

    Unless `--bots` names them, this trains bots and checks them against search. All the rules get
    the same training seeds, unless they are to be `apart`. The choice is recorded in the run.
    """
    run.skill, left = _chosen(run, all_costs, request, seconds, apart)
    return run.skill, left


def _chosen(
    run: Run, all_costs: Sequence[Costs], request: Request, seconds: float, apart: bool
) -> tuple[Skill, float]:
    asked, search = request.bots, strongest_search(all_costs, request, seconds)
    is_name_taken = any(has_own_trained(costs.game) for costs in all_costs)
    games, names = [costs.game for costs in all_costs], (asked or "trained").split(",")
    program = games[0].program
    if asked and any(training_of(bot, program) for bot in names) and not run.can_train(games):
        bots = ",".join(with_trained_part(bot, program, lambda _: search) for bot in names)
        return Skill(bots, "no_compiler"), seconds
    if asked and (is_name_taken or not any(map(is_any_training, names))):
        return Skill(asked, "asked"), seconds
    if is_name_taken:
        return Skill(search, "name_taken"), seconds
    if not asked and run.asked_engine == "interpreter":
        return Skill(search, "interpreter"), seconds
    if not run.can_train(games):
        return Skill(search, "no_compiler"), seconds
    planned, is_enough = schedule(all_costs, request, seconds * _FOR_TRAINING)
    seed = run.seed_for("trainings")
    trainings = {
        players: tuple(training_name(length, seed, number) for number in range(count))
        for players, (count, length) in planned.items()
    }
    training = sum(prod(planned[costs.game.players]) for costs in all_costs)
    training = min(training, seconds * _FOR_TRAINING)
    if asked:
        return Skill(asked, "asked", trainings), seconds - training
    if not is_enough:
        return Skill(search, "no_time"), seconds
    # A small --games would buy a search far too long to check.
    enough = max(request.games or 0, _GAMES_BEFORE_STRENGTH)
    search = strongest_search(all_costs, replace(request, games=enough), seconds)
    skill, checking = Skill("trained", "trained_held", trainings, search), seconds * _FOR_THE_CHECK
    share = (training + checking) / request.core_seconds
    checks = _check(run, all_costs, request, skill, checking, share, apart)
    reason: Reason = "search_won" if _search_won(checks) else "trained_held"
    bots = search if reason == "search_won" else "trained"
    return replace(skill, bots=bots, reason=reason, checks=checks), seconds - training - checking


def strongest_search(all_costs: Sequence[Costs], request: Request, seconds: float) -> str:
    """The longest search that leaves time for enough games, or `random` if none does."""

    def cost(iterations: int) -> float:
        return sum(costs.of([f"mcts:{iterations}"], True) for costs in all_costs)

    if cost(ITERATIONS[0]) * _GAMES_WORTH_A_SEARCH > seconds:
        return "random"
    most = seconds / (request.games or _GAMES_BEFORE_STRENGTH)
    return f"mcts:{max((n for n in ITERATIONS if cost(n) <= most), default=ITERATIONS[0])}"


class Schedule(NamedTuple):
    trainings: dict[int, tuple[int, float]]
    """By the number of players: how many each set of rules gets, and the seconds of one."""
    is_enough: bool
    """Whether trainings of those lengths can teach a bot anything."""


def schedule(all_costs: Sequence[Costs], request: Request, seconds: float) -> Schedule:
    """Shares the time for training, so that every training learns from as many games.

    More time buys longer trainings, which play better, and more of them, which narrow intervals.
    """
    usual = max(4 + 2.5 * sqrt(seconds / len(all_costs)), _FEWEST_TRAININGS)
    counts: dict[int, int] = {}
    each: dict[int, float] = {}
    for costs, weight in zip(all_costs, weights(all_costs), strict=True):
        players, cost = costs.game.players, _LEARNING_OVER_PLAYING * costs.of(["trained"], False)
        counts[players] = min(round(usual * sqrt(weight)), _MOST_TRAININGS)
        each[players] = max(cost, each.get(players, 0))
    seated = [costs.game.players for costs in all_costs]
    games = seconds / sum(counts[players] * each[players] for players in seated)
    is_enough = games >= _FEWEST_GAMES_TO_LEARN and seconds >= _SHORTEST * sum(
        counts[n] for n in seated
    )
    games = min(games, _MOST_GAMES_TO_LEARN * request.seconds)
    trainings = {
        players: (counts[players], min(max(float(f"{games * cost:.2g}"), _SHORTEST), MOST_SECONDS))
        for players, cost in each.items()
    }
    return Schedule(trainings, is_enough)


def with_own_trainings(run: Run, series: Series, at: int) -> Series:
    """The series of the rules at that index, when each set of rules is trained apart."""
    return series.retrained(run.seed_for(f"trainings {at}")) if at else series


def _check(
    run: Run,
    all_costs: Sequence[Costs],
    request: Request,
    skill: Skill,
    seconds: float,
    share: float,
    apart: bool,
) -> tuple[SearchCheck, ...]:
    """Trains the bots, and plays a lone search against each, from every seat in turn."""
    assert skill.search is not None
    duels: list[Series] = []
    usual: list[Series] = []
    for at, costs in enumerate(all_costs):
        trained = ["trained"] * costs.game.players
        seed = run.seed_for(f"check {at}")
        duel = costs.series("check", 0, [skill.search, *trained[1:]], seed, rotate=True)
        own = costs.series("check", 0, trained, run.seed_for(f"usual {at}"))
        for drafts, draft in ((duels, duel), (usual, own)):
            series = replace(draft, trainings=skill.trainings_for(costs.game.players))
            drafts.append(with_own_trainings(run, series, at) if apart else series)
    games = games_for(seconds, sum(series.seconds for series in (*duels, *usual)), request)
    games = min(games, request.games or games)
    turns = [len(series.trainings) * series.game.players for series in duels]
    duels = [
        replace(series, games=max(1, games // n) * n)
        for series, n in zip(duels, turns, strict=True)
    ]
    usual = [replace(own, games=duel.games) for own, duel in zip(usual, duels, strict=True)]
    run.play_first([*duels, *usual], min(share, 0.9))
    return tuple(_result(run, duel, own) for duel, own in zip(duels, usual, strict=True))


def _result(run: Run, series: Series, usual: Series) -> SearchCheck:
    """With no opponent, the table with a search in it is measured against one without."""
    teams, game = teams_of(run, series, usual), series.game
    duel = DuelSums(run, series, teams, summarise(run, usual, teams)).duel
    gain = duel.payoff or duel.edge
    if len(teams) == 1:
        gain = _gain_without_opponents(run, series, usual, teams)
    return SearchCheck(game.players, duel.share, duel.even_share, gain)


def _gain_without_opponents(run: Run, series: Series, usual: Series, teams: Teams) -> Figure | None:
    name = "payoff.A" if has_payoff(series.game) else measure_of(teams[0])
    search, trained = (summarise(run, s, teams).figures.get(name) for s in (series, usual))
    return statistics.gap(search, trained) if search and trained else None


def _search_won(checks: Sequence[SearchCheck]) -> bool:
    """Whether search is surely ahead, over all the rules together.

    A draw goes to the trained bots, since they play far more games in the time.
    """
    gains = [check.edge for check in checks if check.edge]
    total, error = sum(gain.value for gain in gains), sqrt(sum(gain.error**2 for gain in gains))
    return total > 0 and (
        not error or statistics.p_value(total, error) <= 2 * statistics.FALSE_ALARM
    )
