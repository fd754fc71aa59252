"""A seat's events, as data and as sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from ruleengine.engine import events as ev
from ruleengine.engine.actions import answer_label
from ruleengine.engine.wording import Wording
from ruleengine.program.values import Type

_PIECE = Type("piece")
Witnessed = Iterable[tuple[ev.Event, int]]


def history(witnessed: Witnessed, wording: Wording) -> list[dict[str, Any]]:
    return [event_data(event, wording.for_viewers(viewers)) for event, viewers in witnessed]


def event_data(event: ev.Event, wording: Wording) -> dict[str, Any]:
    match event:
        case ev.Answered():
            told: dict[str, Any] = {
                "event": "answer",
                "seat": event.seat,
                "question": event.question.id,
            }
            if wording.viewers & ~(1 << event.seat) == 0:
                return {**told, "answer": event.key}
            if event.question.secret:
                return {**told, "answer": None}
            pairs = zip(event.branch.fields, event.values, strict=True)
            keys = [wording.key(field.type, value) for field, value in pairs]
            return {**told, "answer": " ".join([event.branch.name, *keys]).strip()}
        case ev.Moved():
            return {
                "event": "move",
                "piece": wording.key(_PIECE, event.piece),
                "from": wording.spot_key(event.origin),
                "to": wording.spot_key(event.destination),
                "under": event.bottom,
            }
        case ev.Shuffled():
            zone = wording.spot_key(event.zone)
            return {"event": "shuffle", "zone": zone, "order": wording.data(_PIECE, event.order)}
        case ev.Shown():
            return {
                "event": "show",
                "zone": wording.spot_key(event.zone),
                "pieces": wording.data(_PIECE, event.pieces),
                "to": _seats(event.viewers),
            }
        case ev.Changed():
            value = wording.data(event.variable.family.type, event.value)
            return {"event": "set", "name": wording.spot_key(event.variable), "value": value}
        case ev.Rolled():
            return {"event": "roll", "value": wording.data(event.type, event.value)}
        case ev.Said():
            return {"event": "say", "text": wording.phrase(event.step.phrase, event.arguments)}
    assert isinstance(event, ev.Ended)
    ending = wording.program.endings[event.ending]
    return {
        "event": "end",
        "ending": ending,
        "winners": [*event.winners],
        "scores": [*event.scores],
    }


def _seats(mask: int) -> list[int]:
    return [seat for seat in range(mask.bit_length()) if mask >> seat & 1]


def sentences(witnessed: Witnessed, wording: Wording) -> Iterator[str]:
    """A run of moves between the same two zones is one sentence."""

    def route(pair: tuple[ev.Event, int]) -> tuple[str, str] | None:
        event, seen = pair[0], wording.for_viewers(pair[1])
        if isinstance(event, ev.Moved):
            return seen.spot(event.origin), seen.spot(event.destination)
        return None

    for ends, run in groupby(witnessed, route):
        if ends is None:
            told = (_sentence(event, wording.for_viewers(viewers)) for event, viewers in run)
            yield from filter(None, told)
        elif "moves" in wording.program.narrate and ends[0] != ends[1]:
            moves = list(run)
            pieces = [event.piece for event, _ in moves if isinstance(event, ev.Moved)]
            what = _pieces(pieces, wording.for_viewers(moves[0][1]))
            yield wording.say("moved", origin=ends[0], destination=ends[1], what=what)


def _pieces(pieces: Sequence[ev.Sight], wording: Wording) -> str:
    seen = Counter(wording.piece(piece) for piece in pieces if wording.sees(piece))
    labels = [label if count == 1 else f"{label} ×{count}" for label, count in seen.items()]
    if unseen := len(pieces) - seen.total():
        labels.append(wording.say("hidden_many", count=unseen))
    return wording.joined(labels)


def _sentence(event: ev.Event, wording: Wording) -> str | None:
    narrate = wording.program.narrate
    match event:
        case ev.Said():
            return wording.phrase(event.step.phrase, event.arguments)
        case ev.Answered() if "answers" in narrate and not event.branch.narrated:
            if event.question.secret and wording.viewers & ~(1 << event.seat):
                return None
            if (
                not event.branch.name
                and "moves" in narrate
                and all(isinstance(v, ev.Sight) for v in event.values)
            ):
                return None  # The move that follows tells it better.
            pairs = zip(event.branch.fields, event.values, strict=True)
            answer = answer_label(
                event.branch, [wording.label(f.type, v) for f, v in pairs], wording
            )
            return wording.say("answered", who=wording.player(event.seat), answer=answer)
        case ev.Shuffled() if "moves" in narrate:
            return wording.say("shuffled", zone=wording.spot(event.zone))
        case ev.Shown():
            zone, what = wording.spot(event.zone), _pieces(event.pieces, wording)
            seats = _seats(event.viewers)
            if len(seats) == wording.program.players:
                return wording.say("revealed", zone=zone, what=what)
            who = wording.joined([wording.player(seat) for seat in seats])
            return wording.say("looked", who=who, zone=zone, what=what)
        case ev.Changed() if event.disclosed:
            value = wording.label(event.variable.family.type, event.value)
            return wording.say("disclosed", name=wording.spot(event.variable), value=value)
        case ev.Rolled() if "rolls" in narrate:
            return wording.say("rolled", value=wording.label(event.type, event.value))
        case ev.Ended():
            who = wording.joined([wording.player(s) for s in event.winners]) or wording.say(
                "nobody"
            )
            ending = wording.word(wording.program.endings[event.ending])
            return wording.say(
                "shared" if len(event.winners) > 1 else "won", ending=ending, who=who
            )
    return None
