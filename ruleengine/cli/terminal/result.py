"""The result of a game, with its reasons."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ruleengine.cli.terminal.screen import Screen, seat_style, text
from ruleengine.cli.terminal.table import TableDrawing
from ruleengine.engine import State
from ruleengine.engine.explanation import Explanation, Standing
from ruleengine.i18n import joined, msg, msg_in
from ruleengine.program.ir.values import seat_letter


def show_result(screen: Screen, result: Explanation) -> None:
    screen.say(msg_in("result", "Game over. {headline}", headline=result.headline), "bold")
    for sentence in result.sentences:
        screen.say(sentence)
    for line in result.lines:
        screen.say(msg_in("result", "Line: {cells}", cells=joined(line.cells)))
    for drawing in _standings(result):
        screen.show(drawing)
    for note in result.notes:
        screen.say(note)


def show_replayed(state: State, seat: int | None) -> None:
    """The result, if there is one. A replay draws no table, except to show a winning line."""
    if (result := state.explanation(seat)) is None:
        return
    screen, game = Screen(), state.game
    screen.say()
    if result.lines:
        drawing = TableDrawing(game.program, screen.console.width, False, result)
        names = [seat_letter(other) for other in range(game.players)]
        screen.show(drawing.draw(state.observe(seat), names, number_columns=False))
        screen.say()
    show_result(screen, result)
    if result.has_scores:
        scores = (f"{seat_letter(at)} {score}" for at, score in enumerate(state.scores or ()))
        screen.say(msg("Scores: {scores}.", scores=joined(scores)))


def _standings(result: Explanation) -> Iterator[RenderableType]:
    """Nothing, if the headline has said it all."""
    details = [" · ".join(filter(None, (_sum(each), each.remark))) for each in result.standings]
    has_places = any(standing.place for standing in result.standings)
    if not (result.headings or any(details) or (has_places and len(result.standings) > 2)):
        return
    table = Table(box=None, header_style="dim", show_header=bool(result.headings), pad_edge=False)
    table.add_column(justify="right", no_wrap=True)
    table.add_column(no_wrap=True)
    for heading in result.headings:
        table.add_column(text(heading), justify="right", overflow="fold")
    table.add_column(overflow="fold")
    for standing, detail in zip(result.standings, details, strict=True):
        place = f"{standing.place}." if standing.place else "-" if has_places else ""
        name = text(seat_letter(standing.seat), seat_style(standing.seat))
        if standing.is_winner:
            name = Text.assemble(name, " ", text(msg_in("result", "(winner)"), "bold"))
        table.add_row(place, name, *map(text, standing.figures), text(detail))
    yield table


def _sum(standing: Standing) -> str:
    """Such as `= 12 (gold) - 3 (debt)`."""
    words: list[str] = []
    for part in standing.parts:
        sign = ("- " if part.points < 0 else "+ ") if words else "= -" if part.points < 0 else "= "
        term = msg_in("result", "{points} ({part})", points=abs(part.points), part=part.label)
        words.append(f"{sign}{term}")
    return " ".join(words)
