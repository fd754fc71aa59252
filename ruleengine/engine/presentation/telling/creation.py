"""Sentences for pieces that are created, transformed or destroyed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.telling.nouns import Line, sentence
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import Message, msg_in


def lines(run: Sequence[ev.Moved], wording: Wording) -> Iterator[Line]:
    """A piece that goes under the reserve has become the one that came just before it."""
    replaced = {at - 1: old for at, old in enumerate(run) if at and old.bottom}
    events = [(each, replaced.get(at)) for at, each in enumerate(run) if at - 1 not in replaced]

    def sort(pair: tuple[ev.Moved, ev.Moved | None]) -> tuple[object, ...]:
        event, old = pair
        zone = event.origin if event.destination.family.is_reserve else event.destination
        return zone, zone is event.origin, old and nouns.pieces(wording, [event.piece])

    for _, group in groupby(events, sort):
        alike = list(group)
        olds = [old.piece for _, old in alike if old]
        yield Line(sentence(wording, _message([event for event, _ in alike], olds, wording)))


def _message(events: list[ev.Moved], olds: list[ev.Sight], wording: Wording) -> Message:
    first, is_one = events[0], len(events) == 1
    is_gone = first.destination.family.is_reserve
    spot = first.origin if is_gone else first.destination
    zone, own = nouns.zone(wording, spot), nouns.holder(spot)
    what = nouns.pieces(wording, [event.piece for event in events], own)
    if olds:
        old = nouns.pieces(wording, olds, own)
        if is_one:
            return msg_in("story", "{old} in {zone} becomes {what}.", old=old, zone=zone, what=what)
        return msg_in("story", "{old} in {zone} become {what}.", old=old, zone=zone, what=what)
    if is_gone and is_one:
        return msg_in("story", "{what} in {zone} is destroyed.", what=what, zone=zone)
    if is_gone:
        return msg_in("story", "{what} in {zone} are destroyed.", what=what, zone=zone)
    if is_one:
        return msg_in("story", "{what} is created in {zone}.", what=what, zone=zone)
    return msg_in("story", "{what} are created in {zone}.", what=what, zone=zone)
