"""A seat's information set at one question, from which a search draws determinizations.

It is made from a sample, so it holds nothing that the seat does not know.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ruleengine.engine.determinization.dealer import Dealer
from ruleengine.engine.faults import Fault
from ruleengine.engine.presentation.actions import actions
from ruleengine.engine.presentation.wording import Wording
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state import events
from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.position import Answer, Position
from ruleengine.i18n import problem


class KnownAnswer(NamedTuple):
    """An answer by its values, and the program counter of its question."""

    pc: int
    answer: Answer


class InformationSet:
    """All the positions that a seat cannot tell apart, and its choices there."""

    def __init__(
        self, machine: Machine, sample: Position, seat: int, allowed: Sequence[int]
    ) -> None:
        """`allowed` are indexes into the seat's answers. The sample is used up."""
        own = sample.thread(seat)
        assert own.answers is not None and own.knowledge is not None
        self.machine, self.seat = machine, seat
        self.choices = [KnownAnswer(own.pc, own.answers[index]) for index in allowed]
        self.is_together = own is not sample
        self.earlier: list[KnownAnswer] = []
        """What the seat has already answered in this `together`."""
        self.dealer = Dealer(own, seat, own.zones)
        if self.is_together:
            sample.forks = None
            self.earlier = _earlier(machine, sample, seat, events.since(own.log, sample.log))
            sample.pc = machine.forks[sample.pc][0] - 1
        sample.knowledge = sample.log = sample.answers = None
        self.root = sample
        """At the question, or else at the start of its `together`."""

    def determinize(self, stream: Stream) -> Position:
        """A copy of the root with its hidden faces and values dealt again, and a new future."""
        position = self.root.clone()
        self.dealer.deal((position,), stream)
        return position

    def astray(self, pc: int) -> Fault:
        """The fault for a determinization in which the seat's own answers are no longer asked."""
        return _astray(self.machine, pc)


def _earlier(
    machine: Machine, entry: Position, seat: int, log: list[events.Event]
) -> list[KnownAnswer]:
    """The log names answers by key, so their values come from giving them again."""
    keys = [event.key for event in log if isinstance(event, events.Answered)]
    if not keys:
        return []
    position, wording, told = entry.clone(), Wording(machine.program, None, 1 << seat), []
    machine.start_together(position, [seat])
    thread = position.thread(seat)
    for key in keys:
        answers = thread.answers or []
        offered = [action.key for action in actions(machine, thread, wording)] if answers else []
        if key not in offered:
            raise _astray(machine, thread.pc)
        told.append(KnownAnswer(thread.pc, answers[offered.index(key)]))
        thread.answers = None
        machine.run(thread, machine.questions[thread.pc].take(thread.frame, told[-1].answer))
    return told


def _astray(machine: Machine, pc: int) -> Fault:
    message = problem(
        "question-depends-on-secret",
        "what is asked here depends on a secret that the player has not been shown",
    )
    return Fault(machine.instruction(pc).place, message)
