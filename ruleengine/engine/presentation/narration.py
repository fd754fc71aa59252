"""A seat's events, as data and as sentences."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import Any

from ruleengine.engine.presentation.actions import answer_label
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import msg_in
from ruleengine.program.ir.values import Type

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
                "to": _seats(event.viewers, wording),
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


def _seats(mask: int, wording: Wording) -> list[int]:
    return [seat for seat in range(wording.program.players) if mask >> seat & 1]


def sentences(witnessed: Witnessed, wording: Wording) -> Iterator[str]:
    """A run of rolls, of changes, or of moves between the same two zones, is one sentence."""

    def run_of(pair: tuple[ev.Event, int]) -> tuple[str, ...]:
        event, seen = pair[0], wording.for_viewers(pair[1])
        if isinstance(event, ev.Moved):
            return "moves", seen.spot(event.origin), seen.spot(event.destination)
        if isinstance(event, ev.Changed) and not event.disclosed:
            return ("changes",)
        return ("rolls",) if isinstance(event, ev.Rolled) else ()

    for kind, run in groupby(witnessed, run_of):
        pairs = [(event, wording.for_viewers(viewers)) for event, viewers in run]
        if not kind:
            yield from filter(None, (_sentence(*pair) for pair in pairs))
        elif kind[0] in wording.program.narrate and (told := _run(kind, pairs)):
            yield told


def _run(kind: tuple[str, ...], pairs: list[tuple[ev.Event, Wording]]) -> str | None:
    wording = pairs[0][1]
    if kind[0] == "moves":
        what = _pieces([event.piece for event, _ in pairs if isinstance(event, ev.Moved)], wording)
        told = wording.say(
            msg_in(
                "story",
                "From {origin} to {destination}: {what}.",
                origin=kind[1],
                destination=kind[2],
                what=what,
            )
        )
        return None if kind[1] == kind[2] else told
    if kind[0] == "rolls":
        rolls = [w.label(e.type, e.value) for e, w in pairs if isinstance(e, ev.Rolled)]
        return _rolled(wording.lang, wording.joined(rolls))
    latest = {
        seen.spot(event.variable): seen.label(event.variable.family.type, event.value)
        for event, seen in pairs
        if isinstance(event, ev.Changed) and event.variable.family.shown
    }
    changes = [_is_now(wording.lang, name, value) for name, value in latest.items()]
    return (
        wording.say(msg_in("story", "Now {what}.", what=wording.joined(changes)))
        if changes
        else None
    )


def _pieces(pieces: Sequence[ev.Sight], wording: Wording) -> str:
    seen = Counter(wording.piece(piece) for piece in pieces if wording.sees(piece))
    labels = [label if count == 1 else f"{label} ×{count}" for label, count in seen.items()]
    if unseen := len(pieces) - seen.total():
        labels.append(wording.say(msg_in("story", "{count} unseen", count=unseen)))
    return wording.joined(labels)


def _answer(event: ev.Answered, wording: Wording) -> str:
    """The sentence for an answer. A bare number gets its field's name, and yes or no the prompt."""
    branch, prompt = event.branch, event.question.prompt
    values = [wording.label(f.type, v) for f, v in zip(branch.fields, event.values, strict=True)]
    answer = answer_label(branch, values, wording)
    if not branch.name and [field.type.base for field in branch.fields] == ["number"]:
        answer = f"{wording.word(branch.fields[0].name)} {answer}"
    told = _chooses(wording.lang, wording.player(event.seat), answer)
    # A prompt with values in it is only for the player who was asked.
    if branch.name in ("yes", "no", "pass") and prompt is not None and not prompt.arguments:
        return f"{wording.phrase(prompt, ())} {told}"
    return told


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
            return _answer(event, wording)
        case ev.Shuffled() if "moves" in narrate:
            return wording.say(msg_in("story", "Shuffled: {zone}.", zone=wording.spot(event.zone)))
        case ev.Shown():
            zone, what = wording.spot(event.zone), _pieces(event.pieces, wording)
            seats = _seats(event.viewers, wording)
            if len(seats) == wording.program.players and not wording.viewers & ~event.viewers:
                return wording.say(
                    msg_in("story", "Revealed from {zone}: {what}.", zone=zone, what=what)
                )
            who = wording.joined([wording.player(seat) for seat in seats])
            return wording.say(
                msg_in("story", "{who} saw, in {zone}: {what}.", who=who, zone=zone, what=what)
            )
        case ev.Changed() if event.disclosed:
            value = wording.label(event.variable.family.type, event.value)
            return wording.say(
                msg_in("story", "{name}: {value}.", name=wording.spot(event.variable), value=value)
            )
        case ev.Ended():
            who = wording.joined([wording.player(s) for s in event.winners]) or wording.say(
                msg_in("story", "nobody")
            )
            ending = wording.word(wording.program.endings[event.ending])
            if len(event.winners) > 1:
                return wording.say(
                    msg_in(
                        "story",
                        "Game over ({ending}): {who} share the win.",
                        ending=ending,
                        who=who,
                    )
                )
            return wording.say(
                msg_in("story", "Game over ({ending}): {who} wins.", ending=ending, who=who)
            )
    return None


# A long game says these same few things again and again, so they are kept once worded.


@lru_cache(maxsize=1024)
def _chooses(lang: str, who: str, answer: str) -> str:
    return msg_in("story", "{who} chooses: {answer}.", who=who, answer=answer).text(lang)


@lru_cache(maxsize=1024)
def _is_now(lang: str, name: str, value: str) -> str:
    return msg_in("story", "{name} is {value}", name=name, value=value).text(lang)


@lru_cache(maxsize=256)
def _rolled(lang: str, value: str) -> str:
    return msg_in("story", "Rolled: {value}.", value=value).text(lang)
