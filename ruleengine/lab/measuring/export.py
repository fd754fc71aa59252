"""A run's games as CSV, one row each."""

from __future__ import annotations

import csv
from collections.abc import Iterator, Sequence
from itertools import chain
from math import isnan
from typing import TextIO, TypeAlias

from ruleengine.engine import Game, derive
from ruleengine.files import spreadsheet_cell
from ruleengine.lab.measuring.columns import chunks, columns
from ruleengine.lab.measuring.measures import is_share, names
from ruleengine.lab.measuring.teams import no_teams
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.program.ir.values import seat_letter

Row: TypeAlias = dict[str, object]
_OWN_COLUMNS = ("ending", "cut_off", "fault", "shared", "no_winner", "score")
"""Other columns say the same."""


def write_csv(run: Run, file: TextIO, more: Sequence[Row] = ()) -> None:
    """The `more` rows come first, and may bring columns of their own."""
    games = list(dict.fromkeys(series.game for series in run.series))
    seats = [seat_letter(seat) for seat in range(max((g.players for g in games), default=0))]
    measures = dict.fromkeys(name for game in games for name in names(game))
    headings = ["series", "game", "players", "number", "seed", "bots", "status", "ending"]
    headings += dict.fromkeys(f"option.{name}" for game in games for name in game.settings)
    headings += [f"{kind}.{seat}" for kind in ("seat", "score") for seat in seats]
    headings += [
        n for n in measures if n not in headings and n.partition(".")[0] not in _OWN_COLUMNS
    ]
    headings.append("fault")
    headings += dict.fromkeys(name for row in more for name in row if name not in headings)
    headings.append("seed_text")
    writer = csv.DictWriter(file, headings, extrasaction="ignore")
    writer.writeheader()
    for cells in chain(more, _rows(run)):
        row = {**cells, "seed_text": _seed_text(cells["seed"])}
        writer.writerow({name: spreadsheet_cell(cell) for name, cell in row.items()})


def _seed_text(seed: object) -> str:
    """Excel keeps only 15 digits of a number. It leaves `1_234` as text, which `--seed` reads."""
    return f"{seed:_}" if isinstance(seed, int) else ""


def _rows(run: Run) -> Iterator[Row]:
    for part in (part for series in run.series for part in series.parts):
        for chunk in chunks(run.games(part)):
            for played, cells in zip(chunk, measured_rows(part.game, chunk), strict=True):
                yield cells | outcome_cells(part.game, played) | _row(part, played)


def measured_rows(game: Game, games: Sequence[GameResult]) -> Iterator[Row]:
    """The measures of each game, by column."""
    found = columns(game, no_teams(game.players), games)
    wanted = (name for name in names(game) if name.partition(".")[0] not in _OWN_COLUMNS)
    lists = {name: found[name].tolist() for name in wanted if name in found}
    for at in range(len(games)):
        known = ((name, values[at]) for name, values in lists.items())
        yield {n: v if is_share(n) else int(v) for n, v in known if not isnan(v)}


def outcome_cells(game: Game, played: GameResult) -> Row:
    """A game's settings, length, ending and scores."""
    row: Row = {f"option.{name}": value for name, value in game.settings.items()}
    row |= {"game": game.name, "players": game.players, "length": played.answers}
    if outcome := played.outcome:
        row["ending"] = game.program.endings[outcome.ending]
        row |= {f"score.{seat_letter(seat)}": score for seat, score in enumerate(outcome.scores)}
    return row


def _row(series: Series, played: GameResult) -> Row:
    return {
        "series": series.name,
        "number": played.number,
        "seed": derive(series.match.seed, played.number),
        "bots": ",".join(series.match.plan().bots_in_game(played.number)),
        "status": played.status,
        "fault": played.fault.partition("\n")[0],
    }
