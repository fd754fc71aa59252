"""The parts of a sentence: pieces, amounts, zones and lists, in one reader's words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ruleengine.engine.presentation.telling import chinese, clues, english
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state.events import Described, Sight, Spot, TileSpot
from ruleengine.engine.state.tiles import SitedPart
from ruleengine.i18n import Message, msg_in
from ruleengine.i18n.negotiation import is_chinese
from ruleengine.program.ir.values import Type

_MOST_NAMED = 13
"""More different pieces than this are only counted."""


class Line(NamedTuple):
    text: str
    turn: int | None = None
    """The seat whose own act it tells of, or `HEADING`. None if it is only a consequence."""


HEADING = -1


def sentence(wording: Wording, message: Message | str) -> str:
    """The message with a capital letter, unless it starts with a name that a player typed."""
    text = message if isinstance(message, str) else wording.say(message)
    if is_chinese(wording.lang):
        return chinese.spaced(text)
    is_name = text.startswith(tuple(f"{name}{end}" for name in wording.names for end in " ',"))
    first = 2 if text.startswith("“") else 1
    return text if is_name else text[:first].upper() + text[first:]


def listed(wording: Wording, items: Sequence[str]) -> str:
    """`a, b and c`."""
    if len(items) < 2:
        return "".join(items)
    most = wording.joined(items[:-1])
    return wording.say(msg_in("story", "{most} and {last}", most=most, last=items[-1]))


def series(wording: Wording, items: Sequence[str]) -> str:
    """Like `listed`, for items that Chinese would not join with "and", such as `第 1、2 个`."""
    return wording.joined(items) if is_chinese(wording.lang) else listed(wording, items)


def value(wording: Wording, type_: Type, told: Described) -> str:
    if type_.is_amount:
        return wording.label(type_, told)
    if isinstance(told, tuple) and told and not type_.nested:
        return listed(wording, [value(wording, type_, item) for item in told])
    return pieces(wording, [told]) if isinstance(told, Sight) else wording.label(type_, told)


def word_for_one(wording: Wording, name: str) -> str | None:
    """The singular of a name that is a plural, or else None."""
    label = wording.program.labels.get(name)
    if label and label.one:
        return wording.labelled(name, label.one) or wording.word(name)
    return english.singular(wording.word(name))


def amount(wording: Wording, count: int, name: str) -> str:
    """`1 coin` or `3 coins`, whether the name is the singular or the plural."""
    word, one = wording.word(name), word_for_one(wording, name)
    noun = (one or word) if count == 1 else word if one else english.plural_of(word)
    return counted(wording, count, noun)


def counted(wording: Wording, count: int, noun: str) -> str:
    """A number and a noun that already agrees with it."""
    things = chinese.with_measure_word(noun, wording.lang)
    return wording.say(msg_in("story", "{count} {things}", count=count, things=things))


def kind_count(wording: Wording, sights: Sequence[Sight]) -> str:
    """`a card` or `3 cards`."""
    name = wording.program.tables[sights[0].table].name
    if len(sights) > 1:
        return amount(wording, len(sights), name)
    one = word_for_one(wording, name) or wording.word(name)
    if is_chinese(wording.lang):
        return counted(wording, 1, one)
    if english.takes_an(one):
        return wording.say(msg_in("story", "an {thing}", thing=one))
    return wording.say(msg_in("story", "a {thing}", thing=one))


def pieces(wording: Wording, sights: Sequence[Sight], own: int | None = None) -> str:
    """Those that the reader saw by name, and the rest by number. All are of one kind."""
    seen = Counter(_piece(wording, sight, own) for sight in sights if wording.sees(sight))
    unseen = []
    for sight in sights:
        if found := sight.stated and clues.of_sight(wording, sight):
            seen[found.text] += 1
        elif not wording.sees(sight):
            unseen.append(sight)
    if len(seen) > _MOST_NAMED:
        return kind_count(wording, sights)
    names = [
        name if count == 1 else wording.say(msg_in("story", "{name} ×{n}", name=name, n=count))
        for name, count in seen.items()
    ]
    if unseen:
        names.append(kind_count(wording, unseen))
    return listed(wording, names)


def _piece(wording: Wording, sight: Sight, own: int | None) -> str:
    """A piece that is called by a bare number gets its kind too, as in `prize 7`."""
    table = wording.program.tables[sight.table]
    seat, row = divmod(sight.face, len(table.ids))
    name = table.labels[row].plain(wording.lang)
    if name.isdecimal():
        kind = word_for_one(wording, table.name) or wording.word(table.name)
        name = f"{kind} {name}"
    return wording.owned_by(seat, name) if table.owned and seat != own else name


def holder(spot: Spot) -> int | None:
    """The seat whose zone or variable this is."""
    family = spot.family
    if family.owned and family.axes[0].type.base == "player":
        (seat, *_) = spot.coordinates
        return seat if isinstance(seat, int) else None
    return None


def cell(wording: Wording, spot: Spot) -> str | None:
    """The name of the board's place, if this is a shared zone or variable on one."""
    axes = spot.family.axes
    if len(axes) == 1 and axes[0].type.base == "row":
        if isinstance(spot.coordinates[0], SitedPart):
            return the(wording, wording.label(axes[0].type, spot.coordinates[0]), None)
        is_place = wording.program.tables[axes[0].type.table].board
        return wording.label(axes[0].type, spot.coordinates[0]) if is_place else None
    return None


def name_of(wording: Wording, spot: Spot) -> str:
    """A zone's or a variable's name as a noun, with its indexes but not its owner."""
    family = spot.family
    name = wording.word(family.name)
    if english.needs_noun(name) and family.type.base == "zone":
        name = wording.say(msg_in("story", "{name} pile", name=name))
    elif english.needs_noun(name) and family.type.base == "player":
        name = wording.say(msg_in("story", "{name} player", name=name))
    elif english.needs_noun(name) and family.type.base == "number":
        name = wording.say(msg_in("story", "{name} total", name=name))
    pairs = list(zip(family.axes, spot.coordinates, strict=True))[family.owned :]
    indexes = [wording.label(axis.type, index) for axis, index in pairs]
    if is_numbered(spot):
        return f"{name} {indexes[0]}"
    return f"{name} ({wording.joined(indexes)})" if indexes else name


def is_numbered(spot: Spot) -> bool:
    """Whether it is one of several like `point 24`."""
    return [axis.type.base for axis in spot.family.axes[spot.family.owned :]] == ["number"]


def owner_of(wording: Wording, spot: Spot) -> str | None:
    family = spot.family
    return value(wording, family.axes[0].type, spot.coordinates[0]) if family.owned else None


def the(wording: Wording, name: str, owner: str | None) -> str:
    """`the deck`, or `A's hand`."""
    if owner is None:
        return wording.say(msg_in("story", "the {thing}", thing=name))
    return wording.say(msg_in("story", "{owner}'s {thing}", owner=owner, thing=name))


def zone(wording: Wording, spot: Spot, subject: int | None = None) -> str:
    """A zone as a sentence about the seat `subject` names it."""
    if (square := cell(wording, spot)) is not None:
        return square
    if isinstance(spot, TileSpot):
        owner, place = owner_of(wording, spot), spot.coordinates[-1]
        return the(wording, wording.label(spot.family.axes[-1].type, place), owner)
    name = name_of(wording, spot)
    if subject is not None and holder(spot) == subject:
        return wording.say(msg_in("story", "their {thing}", thing=name))
    owner = owner_of(wording, spot)
    return name if owner is None and is_numbered(spot) else the(wording, name, owner)
