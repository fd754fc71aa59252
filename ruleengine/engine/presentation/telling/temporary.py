"""Sentences for changes that last until the end of a phase."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.telling.nouns import Line, sentence
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import Message, msg_in
from ruleengine.program.ir.values import NONE


def lines(changes: Sequence[ev.Changed], wording: Wording) -> Iterator[Line]:
    """The same change to several pieces or players is one sentence."""
    told = [event for event in changes if _is_told(event)]
    for _, group in groupby(told, lambda e: (_name(e, wording), e.variable.family, e.value)):
        alike = list(group)
        owners = [event.variable.coordinates[0] for event in alike if event.variable.family.owned]
        sights = [owner for owner in owners if isinstance(owner, ev.Sight)]
        names = [nouns.owner_of(wording, event.variable) or "" for event in alike]
        whose = nouns.pieces(wording, sights) if sights else nouns.listed(wording, names)
        what = wording.say(msg_in("story", "the {thing}", thing=_name(alike[0], wording)))
        if owners:
            what = wording.say(msg_in("story", "{what} of {whose}", what=what, whose=whose))
        yield Line(sentence(wording, _message(alike[0], what, wording)))


def _is_told(event: ev.Changed) -> bool:
    """The start of an `=` is told by its value, and its end by its place in the order."""
    key = event.variable.family.temporary
    assert key is not None
    if key.part == "order":
        return event.value == 0
    return key.part != "=" or event.value not in (NONE, ())


def _name(event: ev.Changed, wording: Wording) -> str:
    family = event.variable.family
    assert family.temporary is not None
    pairs = list(zip(family.axes, event.variable.coordinates, strict=True))[family.owned :]
    indexes = wording.joined([wording.label(axis.type, index) for axis, index in pairs])
    name = wording.word(family.temporary.name)
    return f"{name} ({indexes})" if indexes else name


def _message(event: ev.Changed, what: str, wording: Wording) -> Message:
    family = event.variable.family
    assert family.temporary is not None
    part, phase = family.temporary.part, wording.word(family.temporary.phase)
    value = nouns.value(wording, family.type, event.value)
    if part == "=":
        return msg_in(
            "story",
            "Until the end of the {phase}, {what} is {value}.",
            phase=phase,
            what=what,
            value=value,
        )
    if event.value == int(part == "*"):
        return msg_in("story", "The change to {what} ends.", what=what)
    change = f"×{value}" if part == "*" else value if value.startswith("-") else f"+{value}"
    return msg_in(
        "story",
        "Until the end of the {phase}, {what} has {change}.",
        phase=phase,
        what=what,
        change=change,
    )
