"""A run's games as CSV, one row each."""

from __future__ import annotations

import csv
from typing import TextIO

from ruleengine.engine import derive
from ruleengine.lab.matches import GameResult
from ruleengine.lab.measures import measure, names
from ruleengine.lab.runs import Run, Series
from ruleengine.program.ir.values import seat_letter

_FORMULA_STARTS = tuple("=+-@\t\r＝＋－＠")
_OWN_COLUMNS = ("ending", "cut_off", "fault", "shared", "no_winner", "score")
"""Other columns say the same."""


def write_csv(run: Run, file: TextIO) -> None:
    games = list({id(series.game): series.game for series in run.series}.values())
    seats = [seat_letter(seat) for seat in range(max((g.players for g in games), default=0))]
    measures = dict.fromkeys(name for game in games for name in names(game))
    columns = ["series", "game", "players", "number", "seed", "bots", "status", "ending"]
    columns += dict.fromkeys(f"option.{name}" for game in games for name in game.settings)
    columns += [f"{kind}.{seat}" for kind in ("seat", "score") for seat in seats]
    columns += [n for n in measures if n not in columns and n.partition(".")[0] not in _OWN_COLUMNS]
    writer = csv.DictWriter(file, [*columns, "fault"], extrasaction="ignore")
    writer.writeheader()
    for series, played in run.every_game():
        writer.writerow({name: _as_text(cell) for name, cell in _row(series, played).items()})


def _row(series: Series, played: GameResult) -> dict[str, object]:
    game, outcome = series.game, played.outcome
    row: dict[str, object] = {
        **measure(game, played),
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
