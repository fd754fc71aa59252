"""What one seat may see now. Everything shown to a player is drawn from this."""

from __future__ import annotations

from typing import Any

from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.layout import has_piece_axis
from ruleengine.engine.state.observations import describe, sight, spot
from ruleengine.engine.state.position import Position
from ruleengine.i18n import msg_in
from ruleengine.program import limits
from ruleengine.program.ir.model import Family

Data = dict[str, Any]
_DEEPEST_NESTING = 8


def view(
    machine: Machine,
    position: Position,
    seat: int | None,
    wording: Wording,
    viewer_class: type[Viewer] | None = None,
) -> Data:
    """With no seat, the view of someone who sees what `wording` does."""
    own = position if seat is None else position.thread(seat)
    # Prompts and `show` texts are worked out on a copy, so that looking changes nothing.
    viewer = (viewer_class or Viewer)(machine, own.clone(), wording)
    program, outcome = machine.program, position.outcome
    zones = [(f, z) for f in program.zones if not has_piece_axis(f) for z in f.slots]
    values = [(f, s) for f in program.variables if not has_piece_axis(f) for s in f.slots]
    return {
        "seat": seat,
        "phase": [{"name": name, "label": wording.word(name)} for name in machine.phases(own)],
        "waiting_for": list(position.forks) if position.forks else position.waiting(),
        "question": viewer.question() if own.answers is not None and own.asked == seat else None,
        "zones": viewer.zones(zones, 0),
        "values": viewer.values(values),
        "result": outcome
        and {
            "ending": program.endings[outcome.ending],
            "winners": list(outcome.winners),
            "scores": list(outcome.scores),
        },
    }


class Viewer:
    def __init__(self, machine: Machine, position: Position, wording: Wording) -> None:
        self.machine, self.position, self.wording = machine, position, wording
        self.layout, self.viewers = machine.layout, wording.viewers
        assert position.knowledge is not None
        self.knowledge = position.knowledge

    def _all_of(self, seats: int) -> bool:
        return seats & self.viewers == self.viewers

    def question(self) -> Data:
        position, wording = self.position, self.wording
        question = self.machine.questions[position.pc]
        step = question.step
        if step.prompt is not None:
            position.work = limits.WORK_BETWEEN_ANSWERS
            values = (argument(position, position.frame) for argument in question.prompt)
            pairs = zip(step.prompt.types, values, strict=True)
            told = [describe(position, t, value, self.layout.everyone) for t, value in pairs]
            prompt = wording.phrase(step.prompt, told)
        elif (first := step.branches[0]).name:
            prompt = wording.say(msg_in("story", "Your choice?"))
        else:
            names = [wording.word(field.name) for field in first.fields]
            prompt = wording.say(msg_in("story", "Choose: {what}", what=wording.joined(names)))
        return {"id": step.id, "prompt": prompt}

    def entry(self, family: Family, slot: int) -> tuple[str, Data]:
        where, wording = spot(self.position, family, slot), self.wording
        axes = list(zip(family.axes, where.coordinates, strict=True))
        seat = family.owner(slot, "player")
        rest = [(axis, v) for axis, v in axes if axis.type.base not in ("player", "piece")]
        rest += [(axis, v) for axis, v in axes if axis.type.base == "player"][1:]
        return wording.spot_key(where), {
            "name": family.name,
            "label": wording.word(family.name),
            "player": seat,
            "at": [
                {"id": wording.key(a.type, v), "label": wording.label(a.type, v)} for a, v in rest
            ],
        }

    def values(self, slots: list[tuple[Family, int]]) -> Data:
        found = {}
        for family, slot in slots:
            if family.shown:
                key, entry = self.entry(family, slot)
                known = self._all_of(self.knowledge.secret_viewers.get(slot, self.layout.everyone))
                value = describe(self.position, family.type, self.position.values[slot])
                entry["hidden"] = not known
                entry["value"] = self.wording.data(family.type, value) if known else None
                entry["text"] = self.wording.label(family.type, value) if known else "?"
                found[key] = entry
        return found

    def zones(self, slots: list[tuple[Family, int]], depth: int) -> Data:
        found = {}
        for family, zone in slots if depth < _DEEPEST_NESTING else ():
            key, entry = self.entry(family, zone)
            pieces, watchers = self.position.zones[zone], self.layout.zone_viewers[zone]
            visible = self._all_of(watchers)
            known = {
                piece
                for piece in pieces
                if visible or (family.shown and self._all_of(self.knowledge.knowers(piece)))
            }
            if watchers and not visible:  # Its holder may reorder a hand.
                faces = self.position.faces
                unknown = [piece for piece in pieces if piece not in known]
                pieces = (*sorted(known, key=faces.__getitem__), *unknown)
            entry["visible"] = visible
            entry["pieces"] = [
                self.piece(piece, piece in known, visible, depth) for piece in pieces
            ]
            found[key] = entry
        return found

    def piece(self, piece: int, is_known: bool, is_visible: bool, depth: int) -> Data:
        """A hidden piece has only the zones that ride on it. A remembered one has no values."""
        layout, position, wording = self.layout, self.position, self.wording
        entry: Data = {"id": None}
        if is_known:
            kind = layout.program.tables[layout.piece_table[piece]]
            seat, row = divmod(position.faces[piece], len(kind.ids))
            text = kind.descriptions[row]
            entry = {
                "id": kind.ids[row],
                "label": wording.piece(sight(position, piece, layout.everyone), seat),
                "owner": seat if kind.owned else None,
                "text": text.plain(wording.lang) if text else "",
            }
            if is_visible and kind.show is not None:
                position.work = limits.WORK_BETWEEN_ANSWERS
                frame = [piece] + [0] * kind.show_locals
                closures = self.machine.shows(layout.piece_table[piece])
                pairs = zip(kind.show.types, closures, strict=True)
                told = [describe(position, t, value(position, frame)) for t, value in pairs]
                entry["show"] = wording.phrase(kind.show, told)
            if is_visible and (slots := layout.piece_slots.get(piece)):
                entry["values"] = self.values([(layout.slot_family[slot], slot) for slot in slots])
        if hosted := layout.piece_zones.get(piece):
            entry["zones"] = self.zones([(layout.zone_family[z], z) for z in hosted], depth + 1)
        return entry
