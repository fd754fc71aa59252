"""Telling seats one fact about pieces, and showing the top piece of a pile."""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.engine.operations import table, together
from ruleengine.engine.state import events
from ruleengine.engine.state.facts import Facts, rule_out, single_out
from ruleengine.engine.state.observations import zone_spot
from ruleengine.engine.state.position import Position
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.values import NONE


def narrow(
    position: Position,
    step: ins.Narrow,
    pieces: tuple[int, ...],
    values: tuple[int, ...],
    viewers: int,
) -> None:
    """Runs a `Narrow`. Inside `together` only the seat itself learns at once."""
    everyone = position.layout.everyone
    if position.seat is None:
        _tell(position, step, pieces, values, viewers, everyone)
    else:
        own = viewers & 1 << position.seat
        _tell(position, step, pieces, values, own, own)
        later = (step, pieces, values, viewers, everyone & ~own)
        position.put_off += (("apply", _tell, *later),)


def _tell(
    position: Position,
    step: ins.Narrow,
    pieces: tuple[int, ...],
    values: tuple[int, ...],
    viewers: int,
    audience: int,
) -> None:
    """`viewers` learn the value of each piece's face, and `audience` sees that they do."""
    knowledge, layout, faces = position.knowledge, position.layout, position.faces
    if knowledge is None or not pieces:
        return
    if knowledge.facts is None:
        knowledge.facts = Facts(len(layout.observers))
    others = {
        value: sum(1 << face for face, other in enumerate(values) if other != value)
        for value in {values[faces[piece]] for piece in pieces}
    }
    by_zone: dict[int, dict[int, int]] = {}
    for piece in pieces:
        by_zone.setdefault(position.where[piece], {})[piece] = others[values[faces[piece]]]
    for zone, told in by_zone.items():
        for piece in () if step.silent else told:
            table.settle_piece(position, piece)
        for seat in layout.observers:
            if viewers >> seat & 1 and not (
                layout.is_hand[zone] and layout.zone_owner[zone] == seat
            ):
                _learn(position, step, seat, zone, told, (1 << len(values)) - 1)
        if audience and not step.silent:
            knowledge.disclosures += 1
            position.record(_event(position, zone, told, viewers, audience))


def _learn(
    position: Position, step: ins.Narrow, seat: int, zone: int, told: dict[int, int], every: int
) -> None:
    """`told` has the faces to rule out for each piece, and `every` is the mask of all faces."""
    knowledge = position.knowledge
    assert knowledge is not None
    assert knowledge.facts is not None
    facts, pool, is_hand = knowledge.facts, knowledge.pools[seat], position.layout.is_hand[zone]
    layers = facts.layers(seat)[: 1 if step.silent else 2]
    if len(told) == len(position.zones[zone]):
        shared = every
        for mask in told.values():
            shared &= mask
        for masks in layers:
            rule_out(masks, [piece for piece in told if pool[piece] or not is_hand], shared)
        if all(mask == shared for mask in told.values()):
            return
    if step.silent and is_hand and len(told) == 1:
        [(piece, mask)] = told.items()
        _learn_of_some(position, seat, (piece,), mask, every, is_silent=True)
    if step.silent and (is_hand or not position.layout.zone_viewers[zone]):
        return
    unplaced: dict[int, list[int]] = {}
    for piece, mask in told.items():
        if is_hand and step.by_place:
            facts.pointed[piece] = facts.pointed.get(piece, 0) | 1 << seat
        if is_hand and not facts.follows(seat, piece):
            unplaced.setdefault(mask, []).append(piece)
        elif pool[piece] or not is_hand:
            for masks in layers:
                rule_out(masks, (piece,), mask)
    for mask in sorted(unplaced):
        _learn_of_some(position, seat, unplaced[mask], mask, every)


def _learn_of_some(
    position: Position,
    seat: int,
    pieces: Sequence[int],
    mask: int,
    every: int,
    is_silent: bool = False,
) -> None:
    """The seat learns that so many pieces of a hand have none of these faces, but not which.

    Pieces that it already knew that of count first, so the fact may be no news.
    """
    knowledge, faces = position.knowledge, position.faces
    assert knowledge is not None
    assert knowledge.facts is not None
    facts, pool = knowledge.facts, knowledge.pools[seat]
    hand = [p for p in position.zones[position.where[pieces[0]]] if not facts.follows(seat, p)]
    is_followed = False
    for masks in facts.layers(seat)[: 1 if is_silent else 2]:
        known = {p: masks.get(p, 0) if pool[p] else every ^ 1 << faces[p] for p in hand}
        fitting = [p for p in hand if not mask & ~known[p]]
        candidates = [p for p in hand if p not in fitting and known[p] | mask != every]
        if masks is facts.ruled_out[seat]:
            is_followed = not (fitting or is_silent)
        news = [p for p in pieces if p in candidates][: max(0, len(pieces) - len(fitting))]
        for piece in news:
            single_out(masks, piece, candidates)
            rule_out(masks, (piece,), mask)
            candidates.remove(piece)
    if unknown := [p for p in hand if pool[p]]:
        knowledge.merge(seat, unknown, faces)
    for piece in pieces if is_followed else ():
        facts.pointed[piece] = facts.pointed.get(piece, 0) | 1 << seat


def _event(
    position: Position, zone: int, told: dict[int, int], viewers: int, audience: int
) -> events.Told:
    layout, lying = position.layout, position.zones[zone]
    if layout.is_hand[zone]:
        found = [(0, mask) for mask in sorted(told.values())]
    else:
        found = sorted((lying.index(piece) + 1, mask) for piece, mask in told.items())
    kind = layout.piece_table[lying[0]]
    return events.Told(audience, kind, tuple(found), zone_spot(position, zone), len(lying), viewers)


def show_tops(position: Position) -> None:
    """Shows everyone the top piece of each pile with `seen_by: top`, unless that is no news."""
    knowledge, layout = position.knowledge, position.layout
    assert knowledge is not None
    seats = layout.everyone if position.seat is None else 1 << position.seat
    for zone in layout.open_tops:
        piece = table.top(position, zone)
        if piece != NONE and seats & ~knowledge.knowers(piece):
            together.show(position, (piece,), layout.everyone, False)
