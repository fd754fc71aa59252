"""A seat's information set at one question, from which a search draws determinizations.

`native/arena/information_set.h` is its twin.
"""

from __future__ import annotations

from collections.abc import Sequence

from ruleengine.engine.determinization.dealer import Dealer
from ruleengine.engine.determinization.hands import other_hands, reorder, same_slots
from ruleengine.engine.determinization.secret_locals import redraw_locals
from ruleengine.engine.faults import Fault
from ruleengine.engine.operations.table import settled
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.chance import Stream
from ruleengine.engine.state.position import KnownAnswer, Position
from ruleengine.i18n import problem
from ruleengine.program import limits


class InformationSet:
    """All the positions that a seat cannot tell apart, and its choices there."""

    def __init__(
        self, machine: Machine, position: Position, seat: int, allowed: Sequence[int], bits: int = 0
    ) -> None:
        """`allowed` are indexes into the seat's answers. `bits` shuffle the others' hands."""
        own, root = position.thread(seat), settled(position)
        assert own.answers is not None
        self.machine, self.seat, self.is_together = machine, seat, own is not position
        root.knowledge = own.knowledge
        replaced = reorder([root], other_hands(root, seat), Stream.at(bits))
        self.dealer = Dealer(root, seat, root.zones)
        told = [*own.given, *((own.pc, own.answers[index]) for index in allowed)]
        known = [
            KnownAnswer(pc, same_slots(machine.questions[pc].step, answer, replaced))
            for pc, answer in told
        ]
        self.earlier, self.choices = known[: len(own.given)], known[len(own.given) :]
        """What the seat has already answered in this `together`, and what it may answer now."""
        if self.is_together:
            root.pc = machine.forks[root.pc][0] - 1
        root.forks = root.knowledge = root.log = root.answers = None
        root.turns, root.work, root.answered = {}, limits.WORK_BETWEEN_ANSWERS, 0
        self.root, root.is_guess = root, True
        """At the question, or else at the start of its `together`. It still has the true faces and
        secret values, so only its determinizations may be played."""

    def determinize(self, stream: Stream) -> Position:
        """A copy of the root with its hidden faces and values dealt again, and a new future."""
        position = self.root.clone()
        self.dealer.deal((position,), stream)
        redraw_locals(self.machine, position, self.seat)
        return position

    def astray(self, pc: int) -> Fault:
        """The fault for a determinization in which the seat's own answers are no longer asked."""
        message = problem(
            "question-depends-on-secret",
            "what is asked here depends on a secret that the player has not been shown",
        )
        return Fault(self.machine.instruction(pc).place, message)
