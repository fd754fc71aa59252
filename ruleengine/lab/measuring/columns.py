"""The measures of many games at once: an array for each, with NaN where a game has none."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from ruleengine.engine import Game
from ruleengine.lab.measuring.teams import Teams, measure_of
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.tracing import STAGES
from ruleengine.lab.statistics import Floats
from ruleengine.program.ir.values import seat_letter

_CHUNK = 1024


def chunks(games: Iterable[GameResult]) -> Iterator[list[GameResult]]:
    """Lists of a fixed length, so that sums round alike however the games were batched."""
    rest = iter(games)
    while chunk := list(islice(rest, _CHUNK)):
        yield chunk


def columns(game: Game, teams: Teams, games: Sequence[GameResult]) -> dict[str, Floats]:
    """Each measure of these games, by name. An unfinished game has only `cut_off` and `fault`."""
    statuses = np.array([played.status for played in games])
    is_finished = statuses == "finished"
    finished = [played for played in games if played.outcome]
    found = {}
    for name, values in _of_finished(game, teams, finished):
        found[name] = np.full(len(games), np.nan)
        found[name][is_finished] = values
    return found | {status: (statuses == status).astype(float) for status in ("cut_off", "fault")}


def _matrix(rows: Sequence[Sequence[float]], width: int) -> Floats:
    return np.fromiter(chain.from_iterable(rows), float).reshape(len(rows), width)


def _of_finished(
    game: Game, teams: Teams, games: Sequence[GameResult]
) -> Iterator[tuple[str, Floats]]:
    program, players = game.program, game.players
    outcomes = [played.outcome for played in games if played.outcome]
    winners = [outcome.winners for outcome in outcomes]
    won = np.zeros((len(games), players), bool)
    rows = np.repeat(np.arange(len(games)), np.fromiter(map(len, winners), int))
    won[rows, np.fromiter(chain.from_iterable(winners), int)] = True
    shares = won / np.maximum(won.sum(axis=1, keepdims=True), 1)
    teams_won = np.stack([won[:, team].any(axis=1) for team in teams], axis=1)
    winning_teams = teams_won.sum(axis=1)
    team_shares = teams_won / np.maximum(winning_teams, 1)[:, None]
    no_payoffs = (np.nan,) * players
    payoffs = _matrix([outcome.payoffs or no_payoffs for outcome in outcomes], players)
    for seat in range(players):
        yield f"seat.{seat_letter(seat)}", shares[:, seat]
        yield f"payoff.{seat_letter(seat)}", payoffs[:, seat]
    # This replaces the share of a seat that plays alone against teams: a tie is split by team.
    yield from zip(map(measure_of, teams), team_shares.T, strict=True)
    endings = np.array([outcome.ending for outcome in outcomes])
    for index, name in enumerate(program.endings):
        yield f"ending.{name}", (endings == index).astype(float)
    yield "shared", (winning_teams > 1).astype(float)
    yield "no_winner", (winning_teams == 0).astype(float)
    yield "length", np.array([played.answers for played in games], float)
    if program.score is not None:
        scores = _matrix([outcome.scores for outcome in outcomes], players)
        yield "score", scores.sum(axis=1) / players
        gaps = np.abs(scores[:, :, None] - scores[:, None, :])
        nearest = gaps.min(axis=(1, 2), initial=np.inf, where=won[:, :, None] & ~won[:, None, :])
        yield "margin", np.where(winning_teams, np.where(nearest < np.inf, nearest, 0), np.nan)
    team_of = {seat: at for at, team in enumerate(teams) for seat in team}
    changes, halfway = np.full(len(games), np.nan), np.full(len(games), np.nan)
    for row, played in enumerate(games):
        if (trace := played.trace) and trace.lead_changes is not None:
            changes[row] = trace.lead_changes
            if (leader := trace.leaders[STAGES // 2 - 1]) is not None:
                halfway[row] = team_shares[row, team_of[leader]]
    yield from (("lead_changes", changes), ("halfway_leader", halfway))
    metrics = _matrix([outcome.metrics for outcome in outcomes], len(program.metrics))
    yield from zip((f"metric.{name}" for name in program.metrics), metrics.T, strict=True)
