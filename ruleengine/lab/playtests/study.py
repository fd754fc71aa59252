"""All that a report says of people's games, and the same as JSON and as CSV rows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ruleengine.diagnostics import printable
from ruleengine.engine import Game
from ruleengine.lab.measuring.export import measured_rows, outcome_cells
from ruleengine.lab.playtests.bot_games import BotFigures
from ruleengine.lab.playtests.figures import PeopleFigures, measure_people, regulars
from ruleengine.lab.playtests.games import PeopleGame
from ruleengine.lab.playtests.gathering import Gathered
from ruleengine.lab.playtests.versions import Version
from ruleengine.records.playtests import STARS


@dataclass(frozen=True)
class VersionReport:
    game: Game
    number: int
    """0 for today's rules. Each other version has its own, from 1."""
    differences: list[str]
    """From today's rules, in words."""
    games: list[PeopleGame]
    figures: PeopleFigures
    bots: BotFigures | None


@dataclass(frozen=True)
class PeopleReport:
    versions: list[VersionReport]
    """Today's rules first, and then the most played."""
    gathered: Gathered


def people_report(
    gathered: Gathered,
    bots: Mapping[Version, BotFigures],
    differences: Callable[[Game], list[str]],
) -> PeopleReport:
    played, reports, others = gathered.versions, [], 0
    for version in sorted(
        played, key=lambda v: (not v.is_today, -len(played[v]), played[v][0].file)
    ):
        game, games, beside = version.game, played[version], bots.get(version)
        others += not version.is_today
        changes = [] if version.is_today else differences(game)
        figures = measure_people(game, games, beside)
        reports.append(VersionReport(game, others, changes, games, figures, beside))
    return PeopleReport(reports, gathered)


def stars(games: Sequence[PeopleGame]) -> dict[int, int]:
    """How many ratings gave each number of stars."""
    given = Counter(rating.stars for game in games for rating in game.ratings)
    return {number: given[number] for number in STARS}


def people_json(report: PeopleReport) -> dict[str, Any]:
    gathered = report.gathered
    return {
        "games": len(gathered.games),
        "finished": sum(game.is_finished for game in gathered.games),
        "names": regulars(gathered.games),
        "versions": [
            {
                "rules": "other" if each.number else "today",
                "number": each.number,
                "game": each.game.name,
                "players": each.game.players,
                "options": each.game.options,
                "differences": each.differences,
                "bots": each.bots and each.bots.summary.bots,
                "bot_games": each.bots.summary.finished if each.bots else 0,
                **asdict(each.figures),
                "stars": stars(each.games),
                "records": list(map(_game_json, each.games)),
            }
            for each in report.versions
        ],
        "changed_midway": list(map(_game_json, gathered.changed)),
        "left_out": [vars(each) | {"reason": str(each.reason)} for each in gathered.left_out],
    }


def _game_json(game: PeopleGame) -> dict[str, Any]:
    outcome = game.result.outcome
    return {
        **{key: getattr(game, key) for key in ("file", "table", "bots", "names", "people")},
        "finished": game.is_finished,
        "answers": game.result.answers,
        "minutes": game.minutes,
        "ending": game.ending,
        "winners": outcome and outcome.winners,
        "scores": outcome and outcome.scores,
        "notes": list(map(asdict, game.notes)),
        "ratings": list(map(asdict, game.ratings)),
    }


def people_rows(report: PeopleReport) -> Iterator[dict[str, object]]:
    """A row for each game, in the columns of the bots' games and a few of its own."""
    for each in report.versions:
        series = f"people, other rules {each.number}" if each.number else "people"
        results = [game.result for game in each.games]
        for game, cells in zip(each.games, measured_rows(each.game, results), strict=True):
            yield cells | outcome_cells(each.game, game.result) | _row(game, series)
    for game in report.gathered.changed:
        cells = {"players": len(game.bots), "length": game.result.answers, "ending": game.ending}
        yield cells | _row(game, "people, rules changed midway")


def _row(game: PeopleGame, series: str) -> dict[str, object]:
    """An unfinished game's seed would give its deal away."""
    texts = (*(note.text for note in game.notes), *(rating.text for rating in game.ratings))
    return {
        "series": series,
        "seed": game.seed if game.is_finished else "",
        "bots": printable(",".join(game.bots)),
        "status": "finished" if game.is_finished else "unfinished",
        "record": printable(game.file),
        "minutes": "" if game.minutes is None else round(game.minutes, 2),
        "ratings": " ".join(str(rating.stars) for rating in game.ratings),
        "notes": "\n".join(filter(None, texts)),
    }
