"""What a browser draws for one seat: the seat's view, arranged, with its answers tied to it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

from ruleengine.engine import State, Wording
from ruleengine.engine.lowlevel import Fault, Machine, Position, events, views
from ruleengine.engine.lowlevel import operations as table
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.hints import NO_HINT
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NUMBER, seat_letter
from ruleengine.web.scene.answers import Offer
from ruleengine.web.scene.things import Drawing, Drawn
from ruleengine.web.scene.viewer import LocatingViewer

Data = dict[str, Any]

_MOST_ROLLS = 8
_PLACES = ("top", "middle", "bottom")
_SHOWS_SCORE: WeakKeyDictionary[Machine, bool] = WeakKeyDictionary()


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
    drawing = Drawing(
        wording,
        seat,
        offer,
        _drawn(game.machine, state.seed, known_to, everything, wording.lang, *names),
    )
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
        "roll": _last_roll(own) if program.dice else None,
    }


@lru_cache(maxsize=256)
def _drawn(*reader: object) -> Drawn:
    """One for each reader of each game, since a move leaves most zones as they were."""
    return {}


def _settled(position: Position) -> Position:
    """A copy whose shuffles are finished, so that a deck shows the order it will be dealt in."""
    position = position.clone()
    for thread in position.with_forks():
        thread.oracle = None
        for zone in list(thread.unsettled):
            table.settle(thread, zone)
    return position


def _last_roll(position: Position) -> Data | None:
    """The latest dice that were rolled in the open, with no open answer between them."""
    latest: list[object] = []
    count, is_complete, log = 0, False, position.log
    while log is not None:
        event, log = log
        if event.audience != position.layout.everyone:
            continue
        if isinstance(event, events.Answered):
            is_complete = bool(latest)
        elif isinstance(event, events.Rolled) and event.type == NUMBER:
            count += 1
            if not is_complete and len(latest) < _MOST_ROLLS:
                latest.insert(0, event.value)
    return {"dice": latest, "count": count} if latest else None


def _running_scores(state: State, position: Position) -> list[int] | None:
    machine, routine = state.game.machine, state.game.program.score
    if machine not in _SHOWS_SCORE:
        _SHOWS_SCORE[machine] = routine is not None and _is_worth_showing(machine, routine)
    if routine is None or not _SHOWS_SCORE[machine]:
        return None
    position = position.clone()
    try:
        return [machine.read(position, routine, s) for s in position.layout.seats]
    except Fault:  # A score need make sense only at the end.
        return None


def _is_worth_showing(machine: Machine, score: int) -> bool:
    """A score that is just one value is on the table already."""
    only = machine.short_result(score)
    is_value = isinstance(only, ex.Load) and machine.program.variables[only.variable].shown
    return not is_value and _is_public(machine.program, score)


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
