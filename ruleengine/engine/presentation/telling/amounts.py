"""Sentences for variables that hold an amount. The log has an event for each word that changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import Message, msg_in
from ruleengine.program.ir.values import amount_of


def by_variable(events: Sequence[ev.Changed]) -> Iterator[list[ev.Changed]]:
    """Grouped by the amount that they belong to."""
    groups: dict[object, list[ev.Changed]] = {}
    for event in events:
        spot = event.variable
        groups.setdefault((id(spot.family), spot.coordinates[:-1]), []).append(event)
    return iter(groups.values())


def changed(events: Sequence[ev.Changed], wording: Wording) -> Iterator[Message]:
    for words in by_variable(events):
        who = _name(words[0].variable, wording)
        if any(not isinstance(event.before, int) for event in words):
            yield msg_in("story", "{who} now has {what}.", who=who, what=_told(words, wording))
            continue
        gained, lost = _told(words, wording, 1), _told(words, wording, -1)
        if gained and lost:
            yield msg_in(
                "story",
                "{who} gains {gained}, and loses {lost}.",
                who=who,
                gained=gained,
                lost=lost,
            )
        elif gained:
            yield msg_in("story", "{who} gains {what}.", who=who, what=gained)
        else:
            yield msg_in("story", "{who} loses {what}.", who=who, what=lost)


def disclosed(events: Sequence[ev.Changed], wording: Wording) -> Iterator[nouns.Line]:
    """Other variables among the events are left out."""
    for words in by_variable([event for event in events if event.variable.family.is_amount]):
        thing, value = _name(words[0].variable, wording), _told(words, wording)
        told = msg_in("story", "{thing} turns out to be {value}.", thing=thing, value=value)
        yield nouns.Line(nouns.sentence(wording, told))


def _name(spot: ev.Spot, wording: Wording) -> str:
    family = spot.family
    pairs = list(zip(family.axes, spot.coordinates, strict=True))[family.owned : -1]
    name, indexes = wording.word(family.name), [wording.label(a.type, v) for a, v in pairs]
    name = f"{name} ({wording.joined(indexes)})" if indexes else name
    return nouns.the(wording, name, nouns.owner_of(wording, spot))


def _told(words: Sequence[ev.Changed], wording: Wording, direction: int = 0) -> str:
    """The new counts; or, with a direction, the changes that way, which may be none at all."""
    axis = words[0].variable.family.axes[-1]
    counts = [0] * len(axis.values)
    for event in words:
        word, now, before = event.variable.coordinates[-1], event.value, event.before
        assert isinstance(word, int) and isinstance(now, int)
        counts[word] = (
            max(0, (now - before) * direction) if direction and isinstance(before, int) else now
        )
    if direction and not any(counts):
        return ""
    return wording.label(amount_of(axis.type.table), tuple(counts))
