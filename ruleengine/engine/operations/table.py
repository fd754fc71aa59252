"""Changes to what is on the table: moves, shuffles, looks and variables.

Shuffles are lazy. `shuffle` only marks a zone as unsettled, and `settle` draws the order when a
rule needs it. The order comes out the same whenever that is.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from ruleengine.engine.state import events
from ruleengine.engine.state.chance import GAMMA, Draw, Foreseen, below, consult, mix
from ruleengine.engine.state.facts import common, put
from ruleengine.engine.state.keys import FaceKeys, face_key
from ruleengine.engine.state.observations import describe, sight, spot, zone_spot
from ruleengine.engine.state.position import Position, Unsettled
from ruleengine.program.ir.values import NONE, Value

_FEW_OUTCOMES = 200
"""Up to so many are listed for an oracle at once, which is quicker if it reads them all."""


def next_key(position: Position, stream: int) -> tuple[int, int]:
    """Uses a stream of chance once more. Gives that turn's number and random bits."""
    position.turns[stream] = turn = position.turns.get(stream, 0) + 1
    return turn, mix(position.seed + stream + turn * GAMMA)


def shuffle(position: Position, zone: int) -> None:
    layout, faces = position.layout, position.faces
    # In a guess, a piece's number tells of its true face, so copies stay in the order they lie in.
    if position.is_guess and zone in position.unsettled:
        settle(position, zone)
    lying = position.zones[zone] if position.is_guess else sorted(position.zones[zone])
    pieces = position.zones[zone] = tuple(sorted(lying, key=faces.__getitem__))
    turn, key = next_key(position, layout.zone_key[zone])
    position.unsettled.pop(zone, None)
    viewers = layout.zone_viewers[zone]
    if len(pieces) > 1:
        position.unsettled[zone] = Unsettled(0, len(pieces), key, turn, 0)
        if viewers:
            settle(position, zone)
        elif isinstance(position.oracle, Foreseen):
            _settle_foreseen(position, zone, position.oracle)
    if (knowledge := position.knowledge) is not None:
        for seat in layout.observers:
            if pieces and not viewers >> seat & 1:
                knowledge.mix(seat, pieces, faces)
            elif pieces and knowledge.facts:
                for masks in knowledge.facts.layers(seat):
                    put(masks, pieces, common(masks, pieces))
        for piece in pieces:
            knowledge.on_show.pop(piece, None)
        knowledge.disclosures += bool(viewers)
        order = tuple(sight(position, p, viewers) for p in position.zones[zone]) if viewers else ()
        if not layout.zone_family[zone].is_reserve:
            position.record(events.Shuffled(layout.everyone, zone_spot(position, zone), order))


def _settle_foreseen(position: Position, zone: int, oracle: Foreseen) -> None:
    stream = position.layout.zone_stream[zone]
    while rest := position.unsettled.get(zone):
        if str(Draw(stream, rest.turn, rest.depth + 1)) not in oracle.answers:
            return
        settle(position, zone, only_top=True)


def settle(position: Position, zone: int, only_top: bool = False) -> None:
    """Carries a shuffle on from the top down, as a Fisher-Yates shuffle."""
    low, high, key, turn, depth = position.unsettled[zone]
    pieces, layout, faces = list(position.zones[zone]), position.layout, position.faces
    while high - low > 1:
        depth += 1
        pick = below(mix(key + depth * GAMMA), high - low)
        if position.oracle is not None or position.knowledge is not None:
            draw = Draw(layout.zone_stream[zone], turn, depth)
            table = layout.program.tables[layout.zone_family[zone].type.table]
            if position.oracle is not None:
                outcomes: Sequence[str] = FaceKeys(table, faces, pieces[low:high])
                if high - low <= _FEW_OUTCOMES:
                    outcomes = [face_key(table, faces[piece]) for piece in pieces[low:high]]
                pick = consult(position.oracle, draw, outcomes, pick)
            if position.knowledge is not None:
                piece = pieces[low + pick]
                position.record(events.Drawn(0, draw, face_key(table, faces[piece]), piece))
        high -= 1
        pieces[high], pieces[low + pick] = pieces[low + pick], pieces[high]
        if only_top:
            break
    position.zones[zone] = tuple(pieces)
    if high - low > 1:
        position.unsettled[zone] = Unsettled(low, high, key, turn, depth)
    else:
        del position.unsettled[zone]


def settled(position: Position) -> Position:
    """A copy in which the seed has settled every shuffle. It has no knowledge and no oracle."""
    copy = position.clone()
    copy.knowledge = copy.oracle = None
    for zone in list(copy.unsettled):
        settle(copy, zone)
    return copy


def top(position: Position, zone: int) -> int:
    """The zone's top piece, or `NONE`. Settles that piece alone."""
    rest = position.unsettled.get(zone)
    if rest is not None and rest.high == len(position.zones[zone]):
        settle(position, zone, only_top=True)
    return position.zones[zone][-1] if position.zones[zone] else NONE


def settle_piece(position: Position, piece: int) -> None:
    """Settles the piece's zone, if the piece is in the part that is still unsettled."""
    zone = position.where[piece]
    rest = position.unsettled.get(zone)
    if rest is not None and rest.low <= position.zones[zone].index(piece) < rest.high:
        settle(position, zone)


def move(
    position: Position,
    piece: int,
    to: int,
    bottom: bool,
    with_the_rest: bool = False,
    insertion: events.Insertion | None = None,
) -> None:
    zones, origin, unsettled = position.zones, position.where[piece], position.unsettled
    if origin in unsettled:
        settle_piece(position, piece)
    if (knowledge := position.knowledge) is not None:
        viewers = knowledge.follow_move(position, piece, to, with_the_rest)
        if position.seat is None:
            ends = (zone_spot(position, zone) for zone in (origin, to))
            seen = sight(position, piece, viewers)
            if knowledge.facts and not (with_the_rest and position.layout.is_hand[origin]):
                seen = replace(seen, stated=knowledge.facts.stated_of(piece))
            position.record(
                events.Moved(
                    position.layout.everyone, seen, next(ends), next(ends), bottom, insertion
                )
            )
    pieces = zones[origin]
    index = pieces.index(piece)
    zones[origin] = pieces[:index] + pieces[index + 1 :]
    zones[to] = (piece, *zones[to]) if bottom else (*zones[to], piece)
    position.where[piece] = to
    if unsettled:
        if (rest := unsettled.get(origin)) and index < rest.low:
            unsettled[origin] = rest._replace(low=rest.low - 1, high=rest.high - 1)
        if bottom and (rest := unsettled.get(to)):
            unsettled[to] = rest._replace(low=rest.low + 1, high=rest.high + 1)
    if insertion is not None:
        _slide_in(position, to, insertion)


def insertion_at(position: Position, zone: int, place: int, knowers: int) -> events.Insertion:
    """Those who see the zone see where the piece goes, whoever else knows."""
    layout = position.layout
    return events.Insertion(place, (knowers | layout.zone_viewers[zone]) & layout.everyone)


def _slide_in(position: Position, zone: int, insertion: events.Insertion) -> None:
    """Takes the zone's top piece down to its place. Who does not know that place loses track."""
    below = insertion.position - 1
    if (rest := position.unsettled.get(zone)) and below < rest.high:
        if below > rest.low:
            settle(position, zone)
        else:
            position.unsettled[zone] = rest._replace(low=rest.low + 1, high=rest.high + 1)
    *others, piece = position.zones[zone]
    pieces = position.zones[zone] = (*others[:below], piece, *others[below:])
    if (knowledge := position.knowledge) is not None:
        for seat in position.layout.observers:
            if not insertion.viewers >> seat & 1:
                knowledge.mix(seat, pieces, position.faces)
        for each in knowledge.on_show.keys() & pieces:
            knowledge.on_show[each] &= insertion.viewers


def show(position: Position, pieces: tuple[int, ...], viewers: int, audience: int) -> None:
    """`viewers` see the pieces, and `audience` sees that they do."""
    knowledge = position.knowledge
    if knowledge is None:
        return
    for piece in pieces:
        settle_piece(position, piece)
        for seat in position.layout.observers:
            if viewers >> seat & 1:
                knowledge.learn(position, seat, piece, pieces)
        knowledge.on_show[piece] = knowledge.on_show.get(piece, 0) | viewers
    for zone, group in groupby(pieces, position.where.__getitem__) if audience else ():
        seen, where = tuple(sight(position, p, viewers) for p in group), zone_spot(position, zone)
        is_top = where.family.shows_top and pieces == position.zones[zone][-1:]
        is_top = is_top and viewers == position.layout.everyone
        if not where.family.is_reserve:
            position.record(events.Shown(audience, seen, where, viewers, is_top))


def store(position: Position, slot: int, value: Value, obvious: bool, is_relative: bool) -> None:
    """Sets a variable, and tells those who can see it."""
    old, position.values[slot] = position.values[slot], value
    knowledge, layout = position.knowledge, position.layout
    family = layout.slot_family[slot]
    if knowledge is None or not family.name:
        return
    viewers = layout.everyone if obvious else layout.viewers(family, slot)
    knew = knowledge.secret_viewers.get(slot, layout.everyone)
    if viewers == layout.everyone:
        was_secret = knowledge.secret_viewers.pop(slot, None) is not None
        if old == value and not was_secret and family.type.base != "piece":
            return
    else:
        knowledge.secret_viewers[slot] = viewers
    if position.seat is None:
        if family.is_on_pieces and position.is_in_reserve(family.owner(slot, "piece")):
            return
        where = spot(position, family, slot)
        for host in where.coordinates:
            viewers &= host.viewers if isinstance(host, events.Sight) else viewers
        is_known = not viewers & ~knew and not family.is_on_pieces
        before = old if is_known and family.type.base not in ("piece", "zone") else None
        now = describe(position, family.type, value)
        position.record(events.Changed(viewers, where, now, False, before, is_relative))


def disclose(position: Position, slot: int, viewers: int, audience: int) -> None:
    knowledge, family = position.knowledge, position.layout.slot_family[slot]
    if knowledge is None:
        return
    if slot in knowledge.secret_viewers:
        knowledge.secret_viewers[slot] |= viewers
        knowledge.disclosures += 1
    value = describe(position, family.type, position.values[slot])
    position.record(events.Changed(viewers & audience, spot(position, family, slot), value, True))
