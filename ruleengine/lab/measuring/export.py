"""A run's games as CSV, one row each."""

from __future__ import annotations

import csv
from math import isnan
from typing import TextIO

from ruleengine.engine import derive
from ruleengine.lab.measuring.columns import chunks, columns
from ruleengine.lab.measuring.measures import is_share, names
from ruleengine.lab.measuring.teams import no_teams
from ruleengine.lab.playing.matches import GameResult
from ruleengine.lab.playing.runs import Run, Series
from ruleengine.program.ir.values import seat_letter

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_OWN_COLUMNS = ("ending", "cut_off", "fault", "shared", "no_winner", "score")
"""Other columns say the same."""


def write_csv(run: Run, file: TextIO) -> None:
    games = list(dict.fromkeys(series.game for series in run.series))
    seats = [seat_letter(seat) for seat in range(max((g.players for g in games), default=0))]
    measures = dict.fromkeys(name for game in games for name in names(game))
    headings = ["series", "game", "players", "number", "seed", "bots", "status", "ending"]
    headings += dict.fromkeys(f"option.{name}" for game in games for name in game.settings)
    headings += [f"{kind}.{seat}" for kind in ("seat", "score") for seat in seats]
    headings += [
        n for n in measures if n not in headings and n.partition(".")[0] not in _OWN_COLUMNS
    ]
    writer = csv.DictWriter(file, [*headings, "fault"], extrasaction="ignore")
    writer.writeheader()
    for part in (part for series in run.series for part in series.parts):
        for chunk in chunks(run.games(part)):
            found = columns(part.game, no_teams(part.game.players), chunk)
            lists = {name: found[name].tolist() for name in headings if name in found}
            for at, played in enumerate(chunk):
                known = ((name, values[at]) for name, values in lists.items())
                row = {n: v if is_share(n) else int(v) for n, v in known if not isnan(v)}
                cells = row | _row(part, played)
                writer.writerow({name: _as_text(cell) for name, cell in cells.items()})


def _row(series: Series, played: GameResult) -> dict[str, object]:
    game, outcome = series.game, played.outcome
    row: dict[str, object] = {
        **{f"option.{name}": value for name, value in game.settings.items()},
        "series": series.name,
        "game": game.name,
        "players": game.players,
        "number": played.number,
        "seed": derive(series.match.seed, played.number),
        "bots": ",".join(series.match.plan().bots_in_game(played.number)),
        "status": played.status,
        "length": played.answers,
        "fault": played.fault.partition("\n")[0],
    }
    if outcome:
        row["ending"] = game.program.endings[outcome.ending]
        row |= {f"score.{seat_letter(seat)}": score for seat, score in enumerate(outcome.scores)}
    return row


def _as_text(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
