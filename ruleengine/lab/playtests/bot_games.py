"""Bots' figures for each version that people played, under that version's own rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ruleengine.bots import make_bot, seat_bots
from ruleengine.diagnostics import UsageError
from ruleengine.engine import Game
from ruleengine.lab.measuring.choices import Choices, choices_of
from ruleengine.lab.measuring.measures import Summary, summarise
from ruleengine.lab.planning.budget import Request, matched_series
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.lab.playing.series import without_training
from ruleengine.lab.playtests.games import PeopleGame
from ruleengine.lab.playtests.versions import Version
from ruleengine.lab.report.figures import Report

MOST_VERSIONS = 4
"""Beyond the report's own. Each needs a compile, and bots of its own."""
_TIME = 0.3
"""A share of the report's time, spent on top of it."""
_TRACED = 500


@dataclass(frozen=True)
class BotFigures:
    summary: Summary
    choices: Choices


def bot_figures(
    run: Run,
    request: Request,
    report: Report,
    games: Sequence[Game],
    played: Mapping[Version, Sequence[PeopleGame]],
) -> dict[Version, BotFigures]:
    """The report's figures where it has the same settings, and new games for the most played."""
    found = {
        version: BotFigures(count.levels[0].summary, count.levels[0].choices)
        for game, count in zip(games, report.counts, strict=True)
        for version in played
        if version.is_today
        and (version.game.players, version.game.options) == (game.players, game.options)
    }
    finished = {v: sum(game.is_finished for game in played[v]) for v in played if v not in found}
    wanted = [v for v in finished if finished[v] and _can_seat(request.bots, v.game)]
    wanted = sorted(wanted, key=lambda v: (not v.is_today, -finished[v]))[:MOST_VERSIONS]
    if wanted and not run.is_stopped:
        aside, named = run.aside(), [("playtest", version.game) for version in wanted]
        with run.until_stopped():
            seed, seconds = run.seed_for("playtests"), request.core_seconds * _TIME
            series = list(map(_traced, matched_series(named, request, aside, seed, seconds)))
            aside.play(series)
            for version, each in zip(wanted, series, strict=True):
                found[version] = BotFigures(summarise(aside, each), choices_of(aside, each.traced))
        run.is_stopped |= aside.is_stopped
    return {version: each for version, each in found.items() if each.summary.finished}


def _can_seat(bots: str | None, game: Game) -> bool:
    """`--bots` may name one for each seat of another count, or a strategy that is new."""
    try:
        for name in seat_bots(bots, game) if bots else ():
            make_bot(without_training(name, "random"), game, "interpreter")
    except UsageError:
        return False
    return True


def _traced(series: Series) -> Series:
    if series.match.watched:
        return series
    return replace(series, match=replace(series.match, watched=True), most_traced=_TRACED)
