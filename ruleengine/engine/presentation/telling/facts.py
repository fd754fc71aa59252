"""Sentences for facts that are revealed about pieces."""

from __future__ import annotations

from collections.abc import Iterator

from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.telling.clues import clue
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import msg_in


def is_heard(event: ev.Told, wording: Wording) -> bool:
    """Whether the reader learnt the facts, and not only that someone did."""
    return event.viewers & wording.viewers == wording.viewers


def told(event: ev.Told, wording: Wording) -> str:
    zone = nouns.zone(wording, event.zone)
    seats = [seat for seat in range(wording.program.players) if event.viewers >> seat & 1]
    who = nouns.listed(wording, [wording.player(seat) for seat in seats])
    facts = wording.say(msg_in("list", "; ")).join(_facts(event, wording))
    if not seats:
        return ""
    if not is_heard(event, wording):
        what = nouns.kind_count(wording, [ev.Sight(event.table, 0, 0)] * len(event.facts))
        message = msg_in(
            "story",
            "A fact about {what} in {zone} is told to {who}.",
            what=what,
            zone=zone,
            who=who,
        )
    elif not facts:
        return ""
    elif len(seats) == wording.program.players:
        message = msg_in("story", "In {zone}, {facts}.", zone=zone, facts=facts)
    else:
        message = msg_in(
            "story", "In {zone}, {facts}. Only {who} learnt this.", zone=zone, facts=facts, who=who
        )
    return nouns.sentence(wording, message)


def _facts(event: ev.Told, wording: Wording) -> Iterator[str]:
    """A clause for each different fact, with those that rule out most first."""
    places: dict[int, list[int]] = {}
    for place, mask in event.facts:
        places.setdefault(mask, []).append(place)
    for mask in sorted(places, key=lambda mask: -mask.bit_count()):
        if (found := clue(wording, event.table, mask)) is None:
            continue
        what, numbers = wording.joined(found.parts), places[mask]
        which = nouns.series(wording, [str(number) for number in numbers])
        if not numbers[0]:
            which = nouns.amount(wording, len(numbers), wording.program.tables[event.table].name)
        elif numbers == [event.count] and event.zone.family.seen_by == "nobody":
            which = wording.say(msg_in("story", "the top one"))
        elif len(numbers) == 1:
            which = wording.say(msg_in("story", "no. {number}", number=which))
        else:
            which = wording.say(msg_in("story", "nos. {numbers}", numbers=which))
        if len(numbers) > 1:
            yield wording.say(msg_in("story", "{pieces} are {fact}", pieces=which, fact=what))
        else:
            what = what if found.is_vague or not numbers[0] else found.text
            yield wording.say(msg_in("story", "{piece} is {fact}", piece=which, fact=what))
