"""What a browser draws for one seat: the seat's view, arranged, with its answers tied to it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruleengine.engine import events, table, views
from ruleengine.engine.faults import Fault
from ruleengine.engine.game import State
from ruleengine.engine.position import Position
from ruleengine.engine.wording import Wording
from ruleengine.program import expressions as ex
from ruleengine.program.hints import NO_HINT
from ruleengine.program.model import Program
from ruleengine.program.values import NUMBER, seat_letter
from ruleengine.web.scene_answers import Offer
from ruleengine.web.scene_things import Drawing, LocatingViewer

Data = dict[str, Any]

_MOST_ROLLS = 8
_PLACES = ("top", "middle", "bottom")


def scene(
    state: State, seat: int | None, names: Sequence[str] = (), everything: bool = False
) -> Data:
    """JSON-ready, and made only from what the seat may know. With no seat, what everyone may.

    `everything` shows every secret too.
    """
    game, position = state.game, state.position
    program = game.program
    known_to = position.layout.everyone if seat is None else 1 << seat
    wording = Wording(program, game.lang, 0 if everything else known_to, names)
    if everything:
        position = _settled(position)
    own = position if seat is None else position.thread(seat)
    with game.locating(position, state.seed):
        view = views.view(game.machine, position, seat, wording, LocatingViewer)
    offer = Offer(game.machine, own, seat, wording.for_viewers(known_to))
    drawing = Drawing(wording, seat, offer)
    things = drawing.things(view)
    result = view["result"] and {**view["result"], "label": wording.word(view["result"]["ending"])}
    scores = result["scores"] if result else _running_scores(state, own)
    shared = [thing for thing in things if thing["player"] is None]
    return {
        "lang": wording.lang,
        "seat": seat,
        "phase": [phase["label"] for phase in view["phase"]],
        "waiting_for": view["waiting_for"],
        "prompt": view["question"] and view["question"]["prompt"],
        "answers": offer.answers(drawing.targets),
        "result": result,
        "players": [
            {
                "id": f"player:{number}",
                "seat": number,
                "letter": seat_letter(number),
                "name": wording.player(number),
                "colour": program.hints.seats.get(number, NO_HINT).colour,
                "symbols": list(program.hints.seats.get(number, NO_HINT).symbols),
                "score": scores[number] if scores else None,
                "things": [thing for thing in things if thing["player"] == number],
            }
            for number in range(game.players)
        ],
        "table": {place: [t for t in shared if t["place"] == place] for place in _PLACES},
        "roll": _last_roll(own, known_to) if program.dice else None,
    }


def _settled(position: Position) -> Position:
    """A copy whose shuffles are finished, so that a deck shows the order it will be dealt in."""
    position = position.clone()
    for thread in (position, *(position.forks or {}).values()):
        thread.oracle = None
        for zone in list(thread.unsettled):
            table.settle(thread, zone)
    return position


def _last_roll(position: Position, viewers: int) -> Data | None:
    """The latest dice that were rolled in the open, with no answer between them."""
    everyone = position.layout.everyone
    rolls = [
        event.value if isinstance(event, events.Rolled) else None
        for event, _ in events.witnessed(position.log, viewers)
        if isinstance(event, events.Answered)
        or (isinstance(event, events.Rolled) and (event.audience, event.type) == (everyone, NUMBER))
    ]
    count = sum(roll is not None for roll in rolls)
    while rolls and rolls[-1] is None:
        rolls.pop()
    latest: list[object] = []
    while rolls and rolls[-1] is not None and len(latest) < _MOST_ROLLS:
        latest.insert(0, rolls.pop())
    return {"dice": latest, "count": count} if latest else None


def _running_scores(state: State, position: Position) -> list[int] | None:
    program = state.game.program
    if program.score is None or not _is_public(program, program.score):
        return None
    only = state.game.machine.short_result(program.score)
    if isinstance(only, ex.Load) and program.variables[only.variable].shown:
        return None  # It is on the table already, under its own name.
    position = position.clone()
    try:
        return [state.game.machine.read(position, program.score, s) for s in position.layout.seats]
    except Fault:  # A score need make sense only at the end.
        return None


def _is_public(program: Program, routine: int) -> bool:
    """Errs towards no: in a game with any hidden zone, the routine may look at no piece."""
    hides_pieces = any(zone.seen_by != "everyone" for zone in program.zones)
    called = {routine}
    pending: list[object] = list(program.routines[routine].code)
    while pending:
        match node := pending.pop():
            case ex.Contents() | ex.Top() | ex.Where() | ex.Face() if hides_pieces:
                return False
            case ex.Load():
                family = program.variables[node.variable]
                on_pieces = any(axis.type.base == "piece" for axis in family.axes)
                if family.seen_by != "everyone" or (hides_pieces and on_pieces):
                    return False
        callee = getattr(node, "routine", None)
        if callee is not None and callee not in called:
            called.add(callee)
            pending += program.routines[callee].code
        pending += ex.operands(node)
    return True
