"""One decision, prepared so that a search can guess at its secrets again and again.

It is made from a sample, so it holds nothing that the seat does not know.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine.engine.faults import Fault
from ruleengine.engine.presentation.actions import actions
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime import simultaneous as together
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.layout import Layout, has_piece_axis
from ruleengine.engine.state.position import Answer, Position


class Told(NamedTuple):
    """An answer by its values, and the program counter of its question."""

    pc: int
    answer: Answer


class Decision:
    def __init__(
        self, machine: Machine, sample: Position, seat: int, allowed: Sequence[int]
    ) -> None:
        """`allowed` are indexes into the seat's answers. The sample is used up."""
        own = sample.thread(seat)
        assert own.answers is not None and own.knowledge is not None
        self.machine, self.seat = machine, seat
        self.choices = [Told(own.pc, own.answers[index]) for index in allowed]
        self.is_together = own is not sample
        self.earlier: list[Told] = []
        """What the seat has already answered in this `together`."""
        pool, members = own.knowledge.pools[seat], dict[int, list[int]]()
        for pieces in own.zones:
            for piece in pieces:
                if pool[piece]:
                    members.setdefault(pool[piece], []).append(piece)
        self.pools = [pieces for pieces in members.values() if len(pieces) > 1]
        viewers = own.knowledge.secret_viewers
        self.secrets = sorted(slot for slot in viewers if not viewers[slot] >> seat & 1)
        if self.is_together:
            sample.forks = None
            self.earlier = _earlier(machine, sample, seat, events.since(own.log, sample.log))
            sample.pc = machine.forks[sample.pc][0] - 1
        sample.knowledge = sample.log = sample.answers = None
        self.root = sample
        """At the question, or else at the start of its `together`."""

    def guess(self, stream: Stream) -> Position:
        """The root with its pools dealt anew, its secret values redrawn and a new future."""
        root, position = self.root, self.root.clone()
        layout, faces = root.layout, list(root.faces)
        for pool in self.pools:
            sources = pool[:]
            stream.shuffle(sources)
            for piece, source in zip(pool, sources, strict=True):
                faces[piece] = root.faces[source]
                if slots := layout.piece_slots.get(piece):
                    for slot, carried in zip(slots, layout.piece_slots[source], strict=True):
                        position.values[slot] = root.values[carried]
        for slot in self.secrets:
            values, old = layout.slot_family[slot].redraw, position.values[slot]
            if isinstance(old, tuple):
                position.values[slot] = tuple(values[stream.below(len(values))] for _ in old)
            else:
                position.values[slot] = values[stream.below(len(values))]
        position.faces, position.seed = tuple(faces), stream.bits()
        return position


def _earlier(machine: Machine, entry: Position, seat: int, log: list[events.Event]) -> list[Told]:
    """The log names answers by key, so their values come from giving them again."""
    keys = [event.key for event in log if isinstance(event, events.Answered)]
    if not keys:
        return []
    position, wording, told = entry.clone(), Wording(machine.program, None, 1 << seat), []
    together.start(machine, position, [seat])
    thread = position.thread(seat)
    for key in keys:
        answers = thread.answers or []
        offered = [action.key for action in actions(machine, thread, wording)] if answers else []
        if key not in offered:
            raise astray(machine, thread.pc)
        told.append(Told(thread.pc, answers[offered.index(key)]))
        thread.answers = None
        machine.run(thread, machine.questions[thread.pc].take(thread.frame, told[-1].answer))
    return told


def astray(machine: Machine, pc: int) -> Fault:
    message = "what is asked here depends on a secret that the player has not been shown"
    return Fault(machine.instruction(pc).place, message)


def visible_slots(layout: Layout, seat: int) -> list[int]:
    """The variables on the table that the seat sees, leaving out the fields of pieces."""
    return [
        slot
        for family in layout.program.variables
        if family.name and family.shown and not has_piece_axis(family)
        for slot in family.slots
        if layout.viewers(family, slot) >> seat & 1
    ]


class Tally(NamedTuple):
    """What a search found: for each choice, sums over its playouts. All are whole numbers."""

    visits: list[int]
    payoffs: list[float]
    answers: list[int]
    lowest: float
    highest: float
    """The extremes of any seat's payoff in any playout."""


class Method(NamedTuple):
    """With no `room` for a tree, the choices take turns and all later play is random."""

    iterations: int
    room: int
    curiosity: float


WHOLE_WIN = 720720
"""The payoff of a win, in units that up to 16 winners share exactly."""
ROOM_PER_NODE = 8
STRIDE = 1_000_003
"""A prime above any number of answers, so steps of it try each answer once."""
