"""A seat's events, as data and as sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from ruleengine.engine.presentation import rule_changes
from ruleengine.engine.presentation.telling.clues import clue
from ruleengine.engine.presentation.telling.facts import is_heard
from ruleengine.engine.presentation.telling.nouns import HEADING, Line
from ruleengine.engine.presentation.telling.passages import Passage, is_private
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import msg_in
from ruleengine.program.ir.values import Type

_PIECE = Type("piece")
Witnessed = Iterable[tuple[ev.Event, int]]


def history(witnessed: Witnessed, wording: Wording) -> list[dict[str, Any]]:
    return [
        event_data(event, words.for_viewers(viewers))
        for run, words in rule_changes.stretches(witnessed, wording)
        for event, viewers in run
    ]


def event_data(event: ev.Event, wording: Wording) -> dict[str, Any]:
    match event:
        case ev.Answered():
            told: dict[str, Any] = {
                "event": "answer",
                "seat": event.seat,
                "question": event.question.id,
            }
            is_own = wording.viewers & ~(1 << event.seat) == 0
            if is_own and event.key:
                return {
                    **told,
                    "event": "pick" if event.branch.is_step else "answer",
                    "answer": event.key,
                }
            if event.question.secret and not is_own:
                return {**told, "answer": None}
            pairs = zip(event.branch.fields, event.values, strict=True)
            keys = [wording.key(field.type, value) for field, value in pairs]
            return {**told, "answer": " ".join([event.branch.name, *keys]).strip()}
        case ev.Moved() if event.destination.family.is_reserve:
            piece = wording.key(_PIECE, event.piece)
            return {"event": "destroy", "piece": piece, "from": wording.spot_key(event.origin)}
        case ev.Moved() if event.origin.family.is_reserve:
            piece = wording.key(_PIECE, event.piece)
            return {"event": "create", "piece": piece, "to": wording.spot_key(event.destination)}
        case ev.Moved():
            inserted = event.insertion
            return {
                "event": "move",
                "piece": wording.key(_PIECE, event.piece),
                "from": wording.spot_key(event.origin),
                "to": wording.spot_key(event.destination),
                "under": event.bottom,
                **({"position": inserted.seen_by(wording.viewers)} if inserted else {}),
            }
        case ev.Shuffled():
            zone = wording.spot_key(event.zone)
            return {"event": "shuffle", "zone": zone, "order": wording.data(_PIECE, event.order)}
        case ev.Shown():
            return {
                "event": "show",
                "zone": wording.spot_key(event.zone),
                "pieces": wording.data(_PIECE, event.pieces),
                "to": _seats(event.viewers, wording),
            }
        case ev.Told():
            return {
                "event": "fact",
                "zone": wording.spot_key(event.zone),
                "pieces": [_fact(event, *each, wording) for each in event.facts],
                "to": _seats(event.viewers, wording),
            }
        case ev.Changed():
            value = wording.data(event.variable.family.type, event.value)
            return {"event": "set", "name": wording.spot_key(event.variable), "value": value}
        case ev.Rolled():
            return {"event": "roll", "value": wording.data(event.type, event.value)}
        case ev.Said():
            return {"event": "say", "text": wording.phrase(event.step.phrase, event.arguments)}
        case ev.RulesChanged():
            return {"event": "rules"}
    assert isinstance(event, ev.Ended)
    ending = wording.program.endings[event.ending]
    return {
        "event": "end",
        "ending": ending,
        "winners": [*event.winners],
        "scores": [*event.scores],
    }


def _fact(event: ev.Told, place: int, ruled_out: int, wording: Wording) -> dict[str, Any]:
    found = clue(wording, event.table, ruled_out) if is_heard(event, wording) else None
    return {"place": place or None, "could_be": found and [*found.keys]}


def _seats(mask: int, wording: Wording) -> list[int]:
    return [seat for seat in range(wording.program.players) if mask >> seat & 1]


def sentences(witnessed: Witnessed, wording: Wording) -> Iterator[str]:
    return (line.text for line in lines(witnessed, wording))


def lines(witnessed: Witnessed, wording: Wording) -> Iterator[Line]:
    for run, words in rule_changes.stretches(witnessed, wording):
        changes = [event for event, _ in run if isinstance(event, ev.RulesChanged)]
        for change in changes:
            yield Line(rule_changes.mark(words), HEADING)
            yield from map(Line, rule_changes.consequences(change, words))
        if not changes:
            yield from _lines(run, words)


def _lines(witnessed: Witnessed, wording: Wording) -> Iterator[Line]:
    for events, viewers in passages(witnessed, wording):
        seen = wording.for_viewers(viewers)
        yield from Passage(events, seen).lines()
        if isinstance(last := events[-1], ev.Ended):
            yield Line(_ending(last, seen), HEADING)


def passages(witnessed: Witnessed, wording: Wording) -> Iterator[tuple[list[ev.Event], int]]:
    """The events from each answer up to the next, with the mask to word them for.

    No sentence depends on anything outside its passage.
    """
    events: list[ev.Event] = []
    mask, is_closed = 0, False
    for event, viewers in witnessed:
        if isinstance(event, ev.Answered) and event.branch.is_step:
            continue
        is_answer = isinstance(event, ev.Answered)
        if events and (is_answer or is_closed or viewers != mask):
            yield events, mask
            events = []
        events.append(event)
        mask, is_closed = viewers, isinstance(event, ev.Answered) and is_private(event, wording)
    if events:
        yield events, mask


def _ending(event: ev.Ended, wording: Wording) -> str:
    who = wording.joined([wording.player(s) for s in event.winners]) or wording.say(
        msg_in("story", "nobody")
    )
    if len(event.winners) > 1:
        return wording.say(msg_in("story", "Game over: {who} share the win.", who=who))
    return wording.say(msg_in("story", "Game over: {who} wins.", who=who))
