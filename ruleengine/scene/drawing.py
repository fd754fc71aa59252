"""What a browser draws for one seat: the seat's view, arranged, with its answers tied to it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ruleengine.engine import State
from ruleengine.engine.explanation import Explanation, ScorePart
from ruleengine.engine.view import View
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import seat_letter
from ruleengine.scene.answers import offered_answers
from ruleengine.scene.moments import moment_of, with_players
from ruleengine.scene.result import explained
from ruleengine.scene.things import Drawing, Drawn

Data = dict[str, Any]

_PLACES = ("top", "middle", "bottom")


def scene(
    state: State, seat: int | None, names: Sequence[str] = (), everything: bool = False
) -> Data:
    """Draws the seat's view, or with no seat the spectators'. `everything` shows every secret."""
    view = state.observe(seat, names=names, everything=everything)
    drawn = _drawn(state.game.machine, state.seed, seat, everything, view.lang)
    explanation = state.explanation(seat, names=names, everything=everything)
    parts = [] if _is_one_value(state.game.program) else state.score_parts(view)
    return draw(view, state.game.program, drawn, explanation, parts)


def draw(
    view: View,
    program: Program,
    drawn: Drawn | None = None,
    explanation: Explanation | None = None,
    parts: Sequence[Sequence[ScorePart]] = (),
) -> Data:
    """A JSON-ready scene. Of `program` it reads only what no play changes: tables and hints.

    `drawn` saves work between views of one program in one language, and changes no scene.
    """
    drawing = Drawing(view, program, drawn or Drawn())
    things, question, result = drawing.table(), view.question, view.result
    scores = None if _is_one_value(program) else result.scores if result else view.scores
    if explanation and not explanation.has_scores:
        scores = None
    shared = [with_players(thing, view, drawing) for thing in things if thing["player"] is None]
    return {
        "lang": view.lang,
        "seat": view.seat,
        "phase": [phase.label for phase in view.phases],
        "waiting_for": list(view.waiting_for),
        "question": question and question.id,
        "prompt": question and question.prompt.text,
        "answers": offered_answers(question, drawing.targets, drawing.boards.preview)
        if question
        else [],
        "result": result
        and {
            "ending": result.ending.id,
            "winners": list(result.winners),
            "scores": list(result.scores),
            **(explained(explanation) if explanation else {}),
        },
        "players": [
            {
                "id": f"player:{number}",
                "seat": number,
                "letter": seat_letter(number),
                "name": name,
                "colour": program.hints.seats.get(number, NO_HINT).colour,
                "symbols": list(program.hints.seats.get(number, NO_HINT).symbols),
                "score": scores[number] if scores else None,
                "parts": [[part.label, part.points] for part in parts[number]] if parts else [],
                "things": [thing for thing in things if thing["player"] == number],
            }
            for number, name in enumerate(view.players)
        ],
        "table": {place: [t for t in shared if t["place"] == place] for place in _PLACES},
        "key": drawing.key(),
        "moment": moment_of(view, program, shared),
        "roll": view.rolls and {"dice": list(view.rolls.dice), "count": view.rolls.count},
    }


@lru_cache(maxsize=256)
def _drawn(*reader: object) -> Drawn:
    """One for each reader of each game, since a move leaves most zones as they were."""
    return Drawn()


def _is_one_value(program: Program) -> bool:
    """Whether the score is just a variable that is on the table already."""
    first = None if program.score is None else program.routines[program.score].code[0]
    value = first.value if isinstance(first, ins.Return) else None
    return isinstance(value, ex.Load) and program.variables[value.variable].shown
