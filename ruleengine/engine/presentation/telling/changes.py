"""Sentences for variables that change, and for rolls."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ruleengine.engine.presentation.telling import amounts, english, nouns
from ruleengine.engine.presentation.telling.nouns import Line, holder, sentence
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import Message, msg_in
from ruleengine.program.ir.values import NONE

_MOST_LISTED = 12
"""When more cells or other places than this change at once, they are only counted."""


def net(run: Sequence[ev.Changed], wording: Wording) -> list[ev.Changed]:
    """One change for each variable, from its first value to its last."""
    found: dict[object, ev.Changed] = {}
    for index, event in enumerate(run):
        # Copies of a piece have one key, so their variables cannot be told apart here.
        key = index if event.variable.family.is_on_pieces else wording.spot_key(event.variable)
        if (first := found.get(key)) is not None:
            is_relative = first.is_relative and event.is_relative
            event = replace(event, before=first.before, is_relative=is_relative)
        found[key] = event
    return [event for event in found.values() if event.value != event.before]


def step_of(event: ev.Changed) -> int | None:
    """By how much a number was raised, or below 0 lowered. None if it was simply set."""
    before, now = event.before, event.value
    if event.variable.family.type.base != "number" or not event.is_relative:
        return None
    if isinstance(before, int) and isinstance(now, int) and NONE not in (before, now):
        return now - before
    return None


def lines(changes: Sequence[ev.Changed], wording: Wording) -> Iterator[Line]:
    families: dict[int, list[ev.Changed]] = {}
    for event in changes:
        families.setdefault(id(event.variable.family), []).append(event)
    told_moves = set()
    for same in families.values():
        first = same[0]
        messages: list[Message | str]
        if first.variable.family.is_amount:
            messages = list(amounts.changed(same, wording))
        elif move := _move_between_cells(same, wording):
            # What stands on a cell and whose it is are often two variables, and one move.
            what, origin, to = move
            if (origin, to) in told_moves:
                continue
            told_moves.add((origin, to))
            messages = [
                msg_in(
                    "story", "{what} goes from {origin} to {to}.", what=what, origin=origin, to=to
                )
            ]
        elif nouns.cell(wording, first.variable) and _is_claim(first):
            messages = list(_cells(same, wording))
        elif _is_for_everyone(same, wording):
            messages = [_change(first, wording, wording.say(msg_in("story", "each player")))]
        elif len(same) > _MOST_LISTED:
            name = wording.word(first.variable.family.name)
            messages = [
                msg_in("story", "“{name}” changes in {count} places.", name=name, count=len(same))
            ]
        else:
            messages = [_change(e, wording, nouns.owner_of(wording, e.variable)) for e in same]
        yield from (Line(sentence(wording, message)) for message in messages)


def _move_between_cells(same: list[ev.Changed], wording: Wording) -> tuple[str, str, str] | None:
    """The value and the two cells, if one cell is cleared and another gets what it held."""
    if len(same) != 2:
        return None
    left, entered = sorted(same, key=lambda event: event.value != NONE)
    origin, to = (nouns.cell(wording, event.variable) for event in (left, entered))
    if origin is None or to is None or (left.value, left.before) != (NONE, entered.value):
        return None
    return nouns.value(wording, left.variable.family.type, entered.value), origin, to


def _is_claim(event: ev.Changed) -> bool:
    type_ = event.variable.family.type
    return type_.base == "player" and not type_.is_list


def _is_for_everyone(same: list[ev.Changed], wording: Wording) -> bool:
    first = same[0]
    return (
        len(same) == wording.program.players > 1
        and len(first.variable.family.axes) == 1
        and holder(first.variable) is not None
        and first.variable.family.type.base not in ("piece", "zone")
        and all((e.value, step_of(e)) == (first.value, step_of(first)) for e in same)
    )


def _cells(same: list[ev.Changed], wording: Wording) -> Iterator[Message]:
    """The cells that pass from one player, or from nobody, to another share a sentence."""
    passing: dict[tuple[object, object], list[str]] = {}
    for event in sorted(same, key=lambda event: event.before != NONE):
        key = event.value, NONE if event.value == NONE else event.before
        passing.setdefault(key, []).append(nouns.cell(wording, event.variable) or "")
    grid = wording.program.tables[same[0].variable.family.axes[0].type.table]
    for (now, before), names in passing.items():
        is_long = len(names) > _MOST_LISTED
        cells = (
            nouns.amount(wording, len(names), grid.name)
            if is_long
            else nouns.listed(wording, names)
        )
        if not isinstance(now, int) or now == NONE:
            yield msg_in("story", "Nobody holds {cells} now.", cells=cells)
        elif not isinstance(before, int) or before == NONE:
            yield msg_in("story", "{who} takes {cells}.", who=wording.player(now), cells=cells)
        else:
            who, other = wording.player(now), wording.player(before)
            yield msg_in(
                "story", "{who} takes {cells} from {other}.", who=who, cells=cells, other=other
            )


def _change(event: ev.Changed, wording: Wording, owner: str | None) -> Message | str:
    spot, type_ = event.variable, event.variable.family.type
    if type_.base == "bool" and not type_.is_list and event.value != NONE:
        return _flag(event, wording, owner)
    name = nouns.name_of(wording, spot)
    if (square := nouns.cell(wording, spot)) is not None:
        name = wording.word(spot.family.name)
        thing = wording.say(msg_in("story", "the {name} at {cell}", name=name, cell=square))
    else:
        thing = nouns.the(wording, name, owner)
    value = nouns.value(wording, type_, event.value)
    is_plural = nouns.word_for_one(wording, spot.family.name) is not None
    if event.value in (NONE, ()):
        if is_plural:
            return msg_in("story", "{thing} are cleared.", thing=thing)
        return msg_in("story", "{thing} is cleared.", thing=thing)
    if type_.base == "number" and not type_.is_list:
        return _number(event, wording, owner, thing, is_plural)
    if _is_claim(event) and owner is None:
        return msg_in("story", "{who} is now {role}.", who=value, role=thing)
    if is_plural:
        return msg_in("story", "{thing} are now {value}.", thing=thing, value=value)
    return msg_in("story", "{thing} is now {value}.", thing=thing, value=value)


def _number(
    event: ev.Changed, wording: Wording, owner: str | None, thing: str, is_plural: bool
) -> Message:
    family, total, step = event.variable.family, event.value, step_of(event)
    assert isinstance(total, int)
    count, what = abs(step) if step else total, None
    indexes = family.axes[family.owned :]
    if is_plural and owner is not None and not indexes:
        what = nouns.amount(wording, count, family.name)
    elif [axis.type.base for axis in indexes] == ["row"] and not nouns.cell(
        wording, event.variable
    ):
        # As in `bank[resource]`, where the index is what is counted.
        things = wording.label(indexes[0].type, event.variable.coordinates[-1])
        what = nouns.counted(wording, count, things)
        if owner is None or not is_plural:
            owner = nouns.the(wording, wording.word(family.name), owner)
    if what is not None:
        if not step:
            return msg_in("story", "{who} now has {what}.", who=owner, what=what)
        if step == total > 0:
            return msg_in("story", "{who} gains {what}.", who=owner, what=what)
        if step > 0:
            return msg_in(
                "story",
                "{who} gains {what}, and now has {total}.",
                who=owner,
                what=what,
                total=total,
            )
        return msg_in(
            "story", "{who} loses {what}, and now has {total}.", who=owner, what=what, total=total
        )
    if is_plural:
        name = nouns.name_of(wording, event.variable)
        number = wording.say(msg_in("story", "number of {things}", things=name))
        thing = nouns.the(wording, number, owner)
    if not step or step == total or (abs(step) == 1 and owner is None):
        return msg_in("story", "{thing} is now {value}.", thing=thing, value=total)
    if step > 0:
        return msg_in(
            "story", "{thing} goes up by {step}, to {total}.", thing=thing, step=step, total=total
        )
    return msg_in(
        "story", "{thing} goes down by {step}, to {total}.", thing=thing, step=-step, total=total
    )


def _flag(event: ev.Changed, wording: Wording, owner: str | None) -> Message | str:
    family, is_on = event.variable.family, bool(event.value)
    owner = owner or nouns.cell(wording, event.variable)
    label = wording.program.labels.get(family.name)
    text = label and (label.if_true if is_on else label.if_false)
    if text and wording.labelled(family.name, text):
        pairs = zip(family.axes, event.variable.coordinates, strict=True)
        whose = owner or wording.joined([wording.label(axis.type, v) for axis, v in pairs])
        parts = (part if isinstance(part, str) else whose for part in text.parts(wording.lang))
        return "".join(parts)
    name = wording.word(family.name)
    if len(family.axes) > (owner is not None):
        name = nouns.name_of(wording, event.variable)
    verb, _, rest = name.partition(" ")
    if owner is None:
        if is_on:
            return msg_in("story", "“{name}” now applies.", name=name)
        return msg_in("story", "“{name}” no longer applies.", name=name)
    if verb == "can" and rest:
        if is_on:
            return msg_in("story", "{who} can now {act}.", who=owner, act=rest)
        return msg_in("story", "{who} can no longer {act}.", who=owner, act=rest)
    if verb == "has" and rest:
        if is_on:
            return msg_in("story", "{who} has {thing} now.", who=owner, thing=rest)
        return msg_in("story", "“{name}” no longer applies to {who}.", who=owner, name=name)
    if (verb in ("is", "in") and rest) or english.is_adjective(name):
        state = rest if verb == "is" else name
        if is_on:
            return msg_in("story", "{who} is now {state}.", who=owner, state=state)
        return msg_in("story", "{who} is no longer {state}.", who=owner, state=state)
    if is_on:
        return msg_in("story", "“{name}” now applies to {who}.", who=owner, name=name)
    return msg_in("story", "“{name}” no longer applies to {who}.", who=owner, name=name)


def disclosed(event: ev.Changed, wording: Wording) -> str:
    spot = event.variable
    thing = nouns.the(wording, nouns.name_of(wording, spot), nouns.owner_of(wording, spot))
    value = nouns.value(wording, spot.family.type, event.value)
    if nouns.word_for_one(wording, spot.family.name):
        told = msg_in("story", "{thing} turn out to be {value}.", thing=thing, value=value)
    else:
        told = msg_in("story", "{thing} turns out to be {value}.", thing=thing, value=value)
    return sentence(wording, told)


def rolled(run: Sequence[ev.Rolled], wording: Wording) -> str:
    value = nouns.listed(wording, [nouns.value(wording, e.type, e.value) for e in run])
    if any(event.type.base != "number" for event in run):
        return wording.say(msg_in("story", "Chance picks “{value}”.", value=value))
    if len(run) == 1:
        return wording.say(msg_in("story", "The die shows {value}.", value=value))
    return wording.say(msg_in("story", "The dice show {value}.", value=value))
