"""Sentences for pieces that move, are shuffled or are shown."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ruleengine.engine.presentation.telling import nouns
from ruleengine.engine.presentation.telling.nouns import Line, holder, sentence
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.state import events as ev
from ruleengine.i18n import Message, msg_in
from ruleengine.program.ir.values import Type

_MOST_PLACES = 6
"""When one zone is dealt out to more shared places than this, they are not listed."""


@dataclass(slots=True)
class Transfer:
    """Pieces that go from one zone to another together."""

    origin: ev.Spot
    destination: ev.Spot
    bottom: bool
    pieces: list[ev.Sight]
    insertion: ev.Insertion | None = None


def transfers(run: Sequence[ev.Moved], wording: Wording) -> list[Transfer]:
    """Gathers a deal round the table by player, but keeps the order of moves that follow on."""
    found: list[Transfer] = []
    joinable: dict[tuple[str, str, bool], Transfer] = {}
    for event in run:
        origin, destination = wording.spot_key(event.origin), wording.spot_key(event.destination)
        key = origin, destination, event.bottom
        if event.insertion or isinstance(event.destination, ev.TileSpot):
            ends = event.origin, event.destination
            found.append(Transfer(*ends, False, [event.piece], event.insertion))
            joinable.clear()
            continue
        if key not in joinable:
            for other in [k for k in joinable if k[1] == origin or k[0] == destination]:
                del joinable[other]
            joinable[key] = Transfer(event.origin, event.destination, event.bottom, [])
            found.append(joinable[key])
        joinable[key].pieces.append(event.piece)
    return found


def lines(moved: Sequence[Transfer], wording: Wording) -> Iterator[Line]:
    def ends(transfer: Transfer) -> tuple[str, int]:
        return wording.spot_key(transfer.origin), id(transfer.destination.family)

    for _, group in groupby(moved, ends):
        alike = list(group)
        is_dealt = not any(t.insertion or isinstance(t.destination, ev.TileSpot) for t in alike)
        if is_dealt and len(alike) > 1 and holder(alike[0].destination) is not None:
            yield from _deal(alike, wording)
        elif is_dealt and len(alike) > _MOST_PLACES:
            what = nouns.kind_count(wording, [piece for each in alike for piece in each.pieces])
            origin = nouns.zone(wording, alike[0].origin)
            told = msg_in("story", "{what} are laid out from {origin}.", what=what, origin=origin)
            yield Line(sentence(wording, told))
        else:
            for each in alike:
                if message := _transfer(each, wording):
                    yield Line(sentence(wording, message), _player(each))


def _player(transfer: Transfer) -> int | None:
    """Who plays, when a piece leaves a hand for a place that all can see."""
    origin, destination = transfer.origin, transfer.destination
    is_played = origin.family.is_held and destination.family.seen_by == "everyone"
    is_one = len(transfer.pieces) == 1
    return holder(origin) if is_played and is_one and holder(destination) is None else None


def _deal(alike: list[Transfer], wording: Wording) -> Iterator[Line]:
    """Players who get the same, as far as the reader can see, share a sentence."""
    getting: dict[tuple[str, str], list[Transfer]] = {}
    for each in alike:
        key = nouns.pieces(wording, each.pieces), nouns.name_of(wording, each.destination)
        getting.setdefault(key, []).append(each)
    for (what, _), same in getting.items():
        message = _transfer(same[0], wording)
        if len(same) > 1:
            who = nouns.listed(
                wording, [nouns.owner_of(wording, t.destination) or "" for t in same]
            )
            origin = nouns.zone(wording, same[0].origin)
            message = msg_in(
                "story", "{who} each get {what} from {origin}.", who=who, what=what, origin=origin
            )
        if message:
            yield Line(sentence(wording, message))


def _inserted(transfer: Transfer, position: int | None, wording: Wording) -> Message:
    what = nouns.pieces(wording, transfer.pieces)
    origin, to = nouns.zone(wording, transfer.origin), nouns.zone(wording, transfer.destination)
    if origin == to and position is None:
        return msg_in("story", "{what} moves to a secret position in {to}.", what=what, to=to)
    if origin == to:
        return msg_in(
            "story",
            "{what} moves to position {position} from the bottom of {to}.",
            what=what,
            to=to,
            position=position,
        )
    if position is None:
        return msg_in(
            "story",
            "{what} goes from {origin} into {to}, at a secret position.",
            what=what,
            origin=origin,
            to=to,
        )
    return msg_in(
        "story",
        "{what} goes from {origin} into {to}, at position {position} from the bottom.",
        what=what,
        origin=origin,
        to=to,
        position=position,
    )


def _laid(transfer: Transfer, to: ev.TileSpot, wording: Wording) -> Message:
    tiling = wording.program.tables[to.family.type.table].tiling
    assert tiling is not None
    what, place = nouns.pieces(wording, transfer.pieces), nouns.zone(wording, to)
    turn = wording.label(Type("row", tiling.turns), to.turn)
    if isinstance(transfer.origin, ev.TileSpot):
        origin = nouns.zone(wording, transfer.origin)
        if origin == place:
            return msg_in(
                "story", "{what} at {place} is now {turn}.", what=what, place=place, turn=turn
            )
        if not to.turn:
            return msg_in(
                "story", "{what} goes from {origin} to {to}.", what=what, origin=origin, to=place
            )
        return msg_in(
            "story",
            "{what} goes from {origin} to {to}, {turn}.",
            what=what,
            origin=origin,
            to=place,
            turn=turn,
        )
    if not to.turn:
        return msg_in("story", "{what} is laid at {place}.", what=what, place=place)
    return msg_in("story", "{what} is laid at {place}, {turn}.", what=what, place=place, turn=turn)


def _transfer(transfer: Transfer, wording: Wording) -> Message | None:
    if isinstance(transfer.destination, ev.TileSpot):
        return _laid(transfer, transfer.destination, wording)
    if transfer.insertion:
        return _inserted(transfer, transfer.insertion.seen_by(wording.viewers), wording)
    giver, taker = holder(transfer.origin), holder(transfer.destination)
    subject = giver if taker is None else taker
    if subject is None:
        return _between_shared_zones(transfer, wording)
    who, what = wording.player(subject), nouns.pieces(wording, transfer.pieces, subject)
    origin = nouns.zone(wording, transfer.origin, subject)
    to = nouns.zone(wording, transfer.destination, subject)
    if transfer.bottom:
        return msg_in("story", "{who} puts {what} under {zone}.", who=who, what=what, zone=to)
    if origin == to:
        return None
    if taker is None and _is_main(transfer.origin, wording):
        if nouns.cell(wording, transfer.destination):
            return msg_in("story", "{who} puts {what} on {cell}.", who=who, what=what, cell=to)
        return msg_in("story", "{who} adds {what} to {zone}.", who=who, what=what, zone=to)
    if taker is not None and _is_main(transfer.destination, wording):
        if transfer.origin.family.seen_by == "nobody":
            return msg_in(
                "story", "{who} draws {what} from {zone}.", who=who, what=what, zone=origin
            )
        return msg_in("story", "{who} gets {what} from {zone}.", who=who, what=what, zone=origin)
    if giver is not None and giver != subject:
        return _between_shared_zones(transfer, wording)
    return msg_in(
        "story",
        "{who} moves {what} from {origin} to {to}.",
        who=who,
        what=what,
        origin=origin,
        to=to,
    )


def _is_main(own: ev.Spot, wording: Wording) -> bool:
    """Whether a player's zone goes without saying: it is the hand, or the only one for its kind."""
    family = own.family
    rivals = [
        zone
        for zone in wording.program.zones
        if zone.type == family.type and zone.owned and zone.axes[0] == family.axes[0]
    ]
    hand = next((zone for zone in rivals if zone.is_held), None)
    return len(family.axes) == 1 and (len(rivals) == 1 or hand is family)


def _between_shared_zones(transfer: Transfer, wording: Wording) -> Message | None:
    pieces, start, end = transfer.pieces, transfer.origin, transfer.destination
    origin, to = nouns.zone(wording, start), nouns.zone(wording, end)
    is_swept = start.family.seen_by == "everyone" != end.family.seen_by and len(pieces) > 2
    what = nouns.kind_count(wording, pieces) if is_swept else nouns.pieces(wording, pieces)
    if transfer.bottom:
        to = wording.say(msg_in("story", "the bottom of {zone}", zone=to))
    elif origin == to:
        return None
    if len(pieces) == 1:
        return msg_in(
            "story", "{what} goes from {origin} to {to}.", what=what, origin=origin, to=to
        )
    return msg_in("story", "{what} go from {origin} to {to}.", what=what, origin=origin, to=to)


def shuffled(event: ev.Shuffled, wording: Wording) -> str:
    zone = nouns.zone(wording, event.zone)
    if nouns.word_for_one(wording, event.zone.family.name):
        return sentence(wording, msg_in("story", "{zone} are shuffled.", zone=zone))
    return sentence(wording, msg_in("story", "{zone} is shuffled.", zone=zone))


def shown(event: ev.Shown, wording: Wording) -> str:
    seats = [seat for seat in range(wording.program.players) if event.viewers >> seat & 1]
    owner, zone = holder(event.zone), nouns.zone(wording, event.zone)
    what = nouns.pieces(wording, event.pieces, owner)
    who = nouns.listed(wording, [wording.player(seat) for seat in seats])
    if event.is_top:
        told = msg_in("story", "{what} is on top of {zone}.", what=what, zone=zone)
    elif len(seats) == wording.program.players and not wording.viewers & ~event.viewers:
        if owner is None:
            told = msg_in("story", "Everyone sees {what} in {zone}.", what=what, zone=zone)
        else:
            told = msg_in("story", "{who} shows {what}.", who=wording.player(owner), what=what)
    elif len(seats) == 1:
        told = msg_in("story", "{who} looks at {what} in {zone}.", who=who, what=what, zone=zone)
    elif seats:
        told = msg_in("story", "{who} look at {what} in {zone}.", who=who, what=what, zone=zone)
    else:
        return ""
    return sentence(wording, told)
