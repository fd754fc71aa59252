"""Sentences for variables that hold an amount. The log has an event for each word that changes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import cast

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


def wholes(events: Sequence[ev.Changed]) -> list[tuple[ev.Spot, ev.Described]]:
    """Each variable with its new value. An amount comes once, with the counts of all its words."""
    found: list[tuple[ev.Spot, ev.Described]] = []
    for is_amount, run in groupby(events, lambda event: event.variable.family.is_amount):
        if is_amount:
            found += [(words[0].variable, _counts(words)) for words in by_variable(list(run))]
        else:
            found += [(event.variable, event.value) for event in run]
    return found


def _name(spot: ev.Spot, wording: Wording) -> str:
    family = spot.family
    pairs = list(zip(family.axes, spot.coordinates, strict=True))[family.owned : -1]
    name, indexes = wording.word(family.name), [wording.label(a.type, v) for a, v in pairs]
    name = f"{name} ({wording.joined(indexes)})" if indexes else name
    return nouns.the(wording, name, nouns.owner_of(wording, spot))


def _counts(words: Sequence[ev.Changed], direction: int = 0) -> tuple[int, ...]:
    """The new counts; or, with a direction, the changes that way."""
    counts = [0] * len(words[0].variable.family.axes[-1].values)
    for event in words:
        word, now, before = event.variable.coordinates[-1], event.value, event.before
        assert isinstance(word, int) and isinstance(now, int)
        is_change = direction and isinstance(before, int)
        counts[word] = max(0, (now - cast(int, before)) * direction) if is_change else now
    return tuple(counts)


def _told(words: Sequence[ev.Changed], wording: Wording, direction: int = 0) -> str:
    """Empty if nothing has changed in that direction."""
    counts, table = _counts(words, direction), words[0].variable.family.axes[-1].type.table
    return "" if direction and not any(counts) else wording.label(amount_of(table), counts)
