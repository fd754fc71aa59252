"""What is known of a hidden piece, in words: "a red card", "a red 3", "not blue".

The words come from the faces that are left, and not from the rules that revealed them. So facts
add up, and a reader who has learnt the same is told the same.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ruleengine.engine.presentation.telling import chinese, english
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state.events import Sight
from ruleengine.engine.state.keys import face_key
from ruleengine.engine.view import Clue
from ruleengine.i18n import msg_in
from ruleengine.i18n.negotiation import is_chinese
from ruleengine.program.ir.model import Table
from ruleengine.program.ir.values import NONE, PLAYER, Type, Value

_NOT_DESCRIBING = ("name", "text", "copies")
_BEST_FIRST = ("row", "player", "bool", "number", "text")
_MOST_LISTED = 6


class _Trait(NamedTuple):
    """A column, or the owner, with its value for each face."""

    name: str
    type: Type
    values: Sequence[Value]


class _Part(NamedTuple):
    text: str
    role: str = "note"
    """`adjective` and `noun` go into the name of the piece, and a `note` follows it."""


def shared_mask(stated: Sequence[int], readers: int) -> int:
    """The faces ruled out for every seat in the mask `readers`, given each seat's own."""
    found = -1 if stated and readers else 0
    for seat, mask in enumerate(stated):
        found &= mask if readers >> seat & 1 else -1
    return found


def of_sight(wording: Wording, piece: Sight) -> Clue | None:
    """What the reader knew of a piece that they did not see, if anything."""
    return clue(wording, piece.table, shared_mask(piece.stated, wording.viewers & ~piece.viewers))


def clue(wording: Wording, table: int, ruled_out: int) -> Clue | None:
    if not ruled_out:
        return None
    kind = wording.program.tables[table]
    count = kind.face_count(wording.program.players)
    left = [face for face in range(count) if not ruled_out >> face & 1]
    parts = sorted(_parts(wording, table, count, left), key=lambda part: part.role == "note")
    name = wording.word(kind.name)
    nouns = [part.text for part in parts if part.role == "noun"]
    words = [part.text for part in parts if part.role == "adjective"]
    words += nouns or [english.singular(name) or name]
    if len(left) == 1 and not kind.owned:
        text = _one(wording, kind.labels[left[0]].plain(wording.lang))
    else:
        text = _one(wording, chinese.compound(words, wording.lang))
        if notes := wording.joined([part.text for part in parts if part.role == "note"]):
            text = wording.say(msg_in("story", "{piece} ({notes})", piece=text, notes=notes))
    keys = tuple(face_key(kind, face) for face in left)
    is_vague = len(left) > 1 and all(part.role == "note" for part in parts)
    return Clue(text, tuple(part.text for part in parts), is_vague, table, tuple(left), keys)


def _one(wording: Wording, thing: str) -> str:
    if is_chinese(wording.lang):
        things = chinese.with_measure_word(thing, wording.lang)
        return wording.say(msg_in("story", "{count} {things}", count=1, things=things))
    if english.takes_an(thing):
        return wording.say(msg_in("story", "an {thing}", thing=thing))
    return wording.say(msg_in("story", "a {thing}", thing=thing))


def _traits(kind: Table, count: int) -> list[_Trait]:
    rows = len(kind.ids)
    found = [
        _Trait(name, column.type, [*column.values] * (count // rows))
        for name, column in sorted(kind.columns.items())
        if name not in _NOT_DESCRIBING and not column.type.is_list
        if column.type.base in _BEST_FIRST
    ]
    if kind.owned:
        found.append(_Trait("owner", PLAYER, [face // rows for face in range(count)]))
    return sorted(found, key=lambda trait: _BEST_FIRST.index(trait.type.base))


def _parts(wording: Wording, table: int, count: int, left: list[int]) -> Iterator[_Part]:
    """Takes the trait that explains most of what is ruled out, and so on. Names a short rest."""
    kind = wording.program.tables[table]
    traits, fitting, used = _traits(kind, count), list(range(count)), []
    allowed = [{trait.values[face] for face in left} for trait in traits]
    while len(fitting) > len(left):
        kept = [
            [f for f in fitting if t.values[f] in ok] for t, ok in zip(traits, allowed, strict=True)
        ]
        best = min(range(len(traits)), key=lambda n: len(kept[n]), default=None)
        if best is None or len(kept[best]) == len(fitting):
            break
        fitting = kept[best]
        used.append(best)
    if len({face % len(kind.ids) for face in left}) == 1 and len(fitting) > len(left):
        used, fitting = [], list(range(count))
    for number in sorted(used):
        yield _part(wording, kind, traits[number], allowed[number])
    if len(fitting) > len(left):
        gone = [face for face in fitting if face not in left]
        rows = len(kind.ids)
        by_row = {face % rows for face in left}.isdisjoint(face % rows for face in gone)
        names = {
            face: wording.piece(Sight(table, face, -1), face // rows if by_row else None)
            for face in fitting
        }
        yes, no = ([*dict.fromkeys(names[face] for face in side)] for side in (left, gone))
        if min(len(yes), len(no)) <= _MOST_LISTED:
            yield _Part(_choice(wording, yes, no), "noun" if len(yes) == 1 and by_row else "note")
        elif not used:
            yield _Part(wording.say(msg_in("story", "one of {count} kinds", count=len(left))))


def _part(wording: Wording, kind: Table, trait: _Trait, allowed: set[Value]) -> _Part:
    name, base, every = wording.word(trait.name), trait.type.base, sorted(set(trait.values))
    if base == "bool" and NONE not in every:
        name = name.removeprefix("is ")
        return _Part(name, "adjective") if True in allowed else _Part(_not(wording, name))
    yes, no = (
        [wording.label(trait.type, value) for value in every if (value in allowed) == side]
        for side in (True, False)
    )
    text, first = _choice(wording, yes, no), every.index(min(allowed))
    is_range = set(every[first : first + len(allowed)]) == allowed and NONE not in allowed
    if base == "number" and is_range and min(len(yes), len(no) + 1) > 2:
        text = wording.say(msg_in("story", "{low} to {high}", low=yes[0], high=yes[-1]))
    labels = [label.plain(wording.lang).casefold() for label in kind.labels]
    is_in_name = base != "player" and all(
        wording.label(trait.type, value).casefold() in label
        for value, label in zip(trait.values, labels, strict=False)
    )
    if not is_in_name and (base != "row" or allowed == {NONE}):
        is_negative = text == _not(wording, _either(wording, no))
        text = _either(wording, no) if is_negative else text
        if trait.name == "owner":
            text = wording.say(msg_in("story", "owned by {player}", player=text))
        else:
            text = wording.say(msg_in("story", "{column} {value}", column=name, value=text))
        return _Part(_not(wording, text) if is_negative else text)
    if len(yes) > 1:
        return _Part(text)
    return _Part(text, "noun" if base == "number" or text.isdecimal() else "adjective")


def _choice(wording: Wording, allowed: list[str], others: list[str]) -> str:
    """`red or blue`, or `not green`, whichever is shorter."""
    if len(allowed) <= len(others):
        return _either(wording, allowed)
    return _not(wording, _either(wording, others))


def _either(wording: Wording, names: list[str]) -> str:
    if len(names) < 2:
        return "".join(names)
    most = wording.joined(names[:-1])
    return wording.say(msg_in("story", "{most} or {last}", most=most, last=names[-1]))


def _not(wording: Wording, what: str) -> str:
    return wording.say(msg_in("story", "not {what}", what=what))
