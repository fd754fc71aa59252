"""Answers as callers see them, each with an identity and a label."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

from ruleengine.engine.faults import IllegalAction
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.runtime.questions import is_visible
from ruleengine.engine.state.events import Answered
from ruleengine.engine.state.observations import describe, sight, zone_spot
from ruleengine.engine.state.position import Position
from ruleengine.i18n import msg, msg_in
from ruleengine.program.ir.instructions import Ask, Branch
from ruleengine.program.ir.values import seat_letter


@dataclass(frozen=True, slots=True)
class Action:
    """Equal actions are the same answer to the same question, whatever the language."""

    question: str
    key: str
    """The answer's name and the ids of its values, such as `bid 2 6`. Records keep this."""
    label: str = field(compare=False)

    def __str__(self) -> str:
        return self.label


def actions(position: Position, step: Ask, wording: Wording) -> list[Action]:
    answers = position.answers or []
    offered = [
        value
        for number, *values in answers
        for part, value in zip(step.branches[number].fields, values, strict=True)
        if part.type.base == "piece"
    ]
    pieces = name_pieces(position, offered, step.look, wording) if offered else {}
    keys, labels = [], []
    for number, *values in answers:
        branch = step.branches[number]
        named = []
        for part, value in zip(branch.fields, values, strict=True):
            if part.type.base == "piece":
                named.append(pieces[value])
            else:
                seen = describe(position, part.type, value)
                named.append((wording.key(part.type, seen), wording.label(part.type, seen)))
        keys.append(" ".join([branch.name, *(key for key, _ in named)]).strip())
        labels.append(answer_label(branch, [label for _, label in named], wording))
    pairs = zip(numbered(keys, "{} #{}"), numbered(labels, "{} ({})"), strict=True)
    return [Action(step.id, key, label) for key, label in pairs]


def find_action(legal: Sequence[Action], action: Action | str, seat: int) -> int:
    """The index of an action, a key or a label. Raises `IllegalAction`, saying why it is none."""
    if not legal:
        raise IllegalAction(msg("seat {seat} is not being asked anything", seat=seat))
    if action in legal:
        return legal.index(action)
    keys = [each.key for each in legal]
    for names in (keys, [each.label for each in legal]):
        if isinstance(action, str) and action in names:
            return names.index(action)
    if isinstance(action, Action) and action.question != legal[0].question:
        raise IllegalAction(
            msg(
                "`{answer}` answers `{question}`, but `{asked}` is being asked",
                answer=str(action),
                question=action.question,
                asked=legal[0].question,
            )
        )
    raise IllegalAction(
        msg(
            "`{answer}` is not a legal answer for seat {seat}, who can give: {keys}",
            answer=str(action),
            seat=seat,
            keys=", ".join(keys[:20]) + (", ..." if len(keys) > 20 else ""),
        )
    )


def log_answer(machine: Machine, thread: Position, index: int, key: str) -> None:
    """Tells the seats of an answer that is about to be taken."""
    assert thread.answers is not None and thread.knowledge is not None
    step = machine.questions[thread.pc].step
    number, *values = thread.answers[index]
    branch, knowledge = step.branches[number], thread.knowledge
    pairs = list(zip(branch.fields, values, strict=True))
    picked = [value for part, value in pairs if step.look and part.type.base == "piece"]
    knowledge.on_show = dict.fromkeys(picked, 1 << thread.asked)
    knowledge.handpicked |= set(picked)
    if step.secret:
        for slot in machine.secret_slots(thread.pc, thread.asked):
            knowledge.secret_viewers[slot] = thread.layout.viewers(
                thread.layout.slot_family[slot], slot
            )
    told = tuple(describe(thread, part.type, value) for part, value in pairs)
    audience = thread.layout.everyone if thread.seat is None else 1 << thread.asked
    thread.record(Answered(audience, thread.asked, step, branch, told, key))


def answer_label(branch: Branch, values: Sequence[str], wording: Wording) -> str:
    if sum(part.type.base == "number" for part in branch.fields) > 1:
        pairs = zip(branch.fields, values, strict=True)
        values = [wording.joined([f"{wording.word(part.name)} {value}" for part, value in pairs])]
    return " ".join([wording.word(branch.name), *values]).strip()


def name_pieces(
    position: Position, pieces: list[int], look: bool, wording: Wording
) -> dict[int, tuple[str, str]]:
    """A seen piece goes by its face, with its zone if that is needed; any other by its slot."""
    seat = position.asked
    zones_of_face: dict[Hashable, set[int]] = {}
    for piece in pieces:
        if look or is_visible(position, piece, seat):
            face = (position.layout.piece_table[piece], position.faces[piece])
            zones_of_face.setdefault(face, set()).add(position.where[piece])
    names = {}
    for piece in dict.fromkeys(pieces):
        zone = position.where[piece]
        if look or is_visible(position, piece, seat):
            seen = sight(position, piece, 1 << seat)
            key = wording.key(position.layout.zone_family[zone].type, seen)
            key, label = key.removeprefix(f"{seat_letter(seat)}."), wording.piece(seen, seat)
            if len(zones_of_face[seen.table, seen.face]) > 1:
                spot = zone_spot(position, zone)
                key, label = f"{key}@{wording.spot_key(spot)}", f"{label} ({wording.spot(spot)})"
        else:
            spot, number = zone_spot(position, zone), position.zones[zone].index(piece) + 1
            key = f"{wording.spot_key(spot)}[{number}]"
            label = wording.say(
                msg_in("story", "{zone}, no. {number}", zone=wording.spot(spot), number=number)
            )
        names[piece] = (key, label)
    return names


def numbered(names: list[str], form: str) -> list[str]:
    """Tells apart names that are still alike, such as two copies with different damage."""
    if len(taken := set(names)) == len(names):
        return names
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        while seen[name] > 1 and form.format(name, seen[name]) in taken:
            seen[name] += 1
        unique.append(name if seen[name] == 1 else form.format(name, seen[name]))
    return unique
