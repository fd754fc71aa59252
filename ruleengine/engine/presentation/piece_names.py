"""The keys and labels of the pieces that a question offers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ruleengine.engine.faults import Fault
from ruleengine.engine.operations.copies import is_visible
from ruleengine.engine.presentation.current_values import CurrentValues
from ruleengine.engine.presentation.telling import clues
from ruleengine.engine.presentation.texts import show_text
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.observations import sight, zone_spot
from ruleengine.engine.state.position import Answer, Position
from ruleengine.i18n import msg_in
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir.instructions import Ask
from ruleengine.program.ir.values import seat_letter


class Named(NamedTuple):
    key: str
    label: str
    changes: str = ""
    """What follows the label if play has changed the piece's values."""


def offered_pieces(step: Ask, answers: Sequence[Answer]) -> list[int]:
    """Each piece that the answers name, once, in the order in which they first do."""
    places = [
        [at for at, field in enumerate(branch.fields, 1) if field.type.base == "piece"]
        for branch in step.branches
    ]
    return list({answer[at]: None for answer in answers for at in places[answer[0]]})


def rival_copies(
    position: Position, step: Ask, answers: Sequence[Answer]
) -> list[tuple[Answer, list[int]]]:
    """The groups of seen copies, in one zone, among which a field offers a choice.

    Each comes with the start of the answers that it is in: the branch and the earlier fields.
    """
    groups: dict[tuple[Answer, int, int], dict[int, None]] = defaultdict(dict)
    for answer in answers:
        for at, field in enumerate(step.branches[answer[0]].fields, 1):
            if field.type.base == "piece":
                piece = answer[at]
                if step.look or is_visible(position, piece, position.asked):
                    groups[answer[:at], position.where[piece], position.faces[piece]][piece] = None
    return [(start, list(group)) for (start, _, _), group in groups.items() if len(group) > 1]


def name_pieces(machine: Machine, position: Position, wording: Wording) -> dict[int, Named]:
    """Names the pieces of the waiting question, by what the seat that is asked can see.

    A seen piece goes by its face, and by its zone too if that face is offered from several. An
    unseen one goes by its place. Rival copies share a key here, and their labels tell them apart.
    """
    step, answers, seat = (
        machine.questions[position.pc].step,
        position.answers or [],
        position.asked,
    )
    pieces, layout = offered_pieces(step, answers), position.layout
    seen = {
        p: sight(position, p, 1 << seat)
        for p in pieces
        if step.look or is_visible(position, p, seat)
    }
    zones: dict[tuple[int, int], set[int]] = defaultdict(set)
    for piece, face in seen.items():
        zones[face.table, face.face].add(position.where[piece])
    rivals: dict[int, str] = {}
    if sum(map(len, zones.values())) < len(seen):
        rivals = _rival_labels(machine, position, rival_copies(position, step, answers), wording)
    names, current = {}, CurrentValues(machine, position, wording.for_viewers(1 << seat))
    for piece in pieces:
        zone = position.where[piece]
        if piece not in seen:
            key = wording.spot_key(zone_spot(position, zone))
            names[piece] = Named(
                f"{key}[{_number(position, piece)}]",
                _place(position, piece, wording),
                _what_is_known(position, piece, wording.for_viewers(1 << seat)),
            )
            continue
        face = seen[piece]
        key = wording.key(layout.zone_family[zone].type, face).removeprefix(f"{seat_letter(seat)}.")
        label = wording.piece(face, seat)
        if len(zones[face.table, face.face]) > 1:
            spot = zone_spot(position, zone)
            key, label = f"{key}@{wording.spot_key(spot)}", f"{label} ({wording.spot(spot)})"
        notes = []
        if is_visible(position, piece, seat):
            notes = [change.text for change in current.changes(piece)]
            if variables := current.variables(piece):
                notes.append(_condition(machine, position, piece, variables, wording))
        label = rivals.get(piece, label)
        told = "".join([f" [{note}]" for note in notes if note and note not in label])
        names[piece] = Named(key, label, told)
    return names


def _what_is_known(position: Position, piece: int, wording: Wording) -> str:
    """What follows the place of a piece that is picked unseen, such as ` [a red card]`."""
    zone, seen = position.where[piece], sight(position, piece)
    family = position.layout.zone_family[zone]
    is_top = family.shows_top and piece == position.zones[zone][-1]
    if wording.sees(seen):
        is_shown = is_top or (family.seen_by == "others" and family.shown)
        return f" [{wording.piece(seen)}]" if is_shown else ""
    found = clues.of_sight(wording, seen) if family.shown else None
    if found is None:
        return ""
    return f" [{wording.joined(found.parts) if found.is_vague else found.text}]"


def _condition(
    machine: Machine, position: Position, piece: int, variables: list[str], wording: Wording
) -> str:
    """A piece's variables as the table gives them: by its `show` text, if it has one."""
    kind = machine.program.tables[position.layout.piece_table[piece]]
    if kind.show is None:
        return wording.joined(variables)
    parts = (part for value in kind.show.arguments for part in ex.walk(value))
    if not any(isinstance(part, ex.Load | ex.Call) for part in parts):
        return ""  # It reads the same whatever the variables hold.
    copy = position.clone()
    copy.oracle = None
    name = kind.labels[position.faces[piece] % len(kind.ids)].plain(wording.lang)
    return _show(machine, copy, piece, wording).removeprefix(name).strip(" :：")


def _rival_labels(
    machine: Machine, position: Position, groups: list[tuple[Answer, list[int]]], wording: Wording
) -> dict[int, str]:
    """Labels such as `boar 6 (board, no. 2)`: the `show` text where that differs, and the place.

    Copies in a pile that is being looked through get none, as neither can be seen there.
    """
    seat, labels = position.asked, {}
    alike: dict[tuple[int, int], set[int]] = defaultdict(set)
    for _, group in groups:
        if is_visible(position, group[0], seat):
            alike[position.where[group[0]], position.faces[group[0]]].update(group)
    copy = position.clone()
    copy.oracle = None
    for copies in alike.values():
        shows = {piece: _show(machine, copy, piece, wording) for piece in sorted(copies)}
        differ = len(set(shows.values())) > 1
        for piece, show in shows.items():
            name = wording.piece(sight(position, piece, 1 << seat), seat)
            details = [_place(position, piece, wording)]
            if differ and name in show:
                name = show
            elif differ and show:
                details.insert(0, show)
            labels[piece] = f"{name} ({wording.joined(details)})"
    return labels


def _show(machine: Machine, position: Position, piece: int, wording: Wording) -> str:
    try:
        shown = show_text(machine, position, piece, wording)
    except Fault:  # The view reports it. The answers can be given without it.
        return ""
    return shown.text if shown else ""


def _number(position: Position, piece: int) -> int:
    return position.zones[position.where[piece]].index(piece) + 1


def _place(position: Position, piece: int, wording: Wording) -> str:
    zone, number = (
        wording.spot(zone_spot(position, position.where[piece])),
        _number(position, piece),
    )
    return wording.say(msg_in("story", "{zone}, no. {number}", zone=zone, number=number))
