"""A seat's question as the rules hold it, for the bots that narrow its answers."""

from __future__ import annotations

from ruleengine.bots.seat import Seat, true_state
from ruleengine.engine import Action, shortlist
from ruleengine.engine.lowlevel import is_visible
from ruleengine.program.ir.instructions import Branch
from ruleengine.program.ir.values import NONE


class Waiting:
    """`thread` holds every secret. Read from it only what the seat can see."""

    def __init__(self, seat: Seat) -> None:
        state, self._machine = true_state(seat), seat.game.machine
        thread = state.position.thread(seat.number)
        # Reading may settle a shuffle, which would be logged, and put to a record's oracle.
        self.thread = thread.clone()
        self.thread.oracle = None
        self.seed, self.step = state.seed, self._machine.questions[thread.pc].step
        self.answers = dict(zip(shortlist(state, seat.number), thread.answers or (), strict=True))

    def branch(self, action: Action) -> Branch:
        return self.step.branches[self.answers[action][0]]

    def seen_values(self, action: Action) -> list[int]:
        """Each field's value, with a piece as its row, or as `NONE` if the seat does not see it."""
        pairs = zip(self.branch(action).fields, self.answers[action][1:], strict=True)
        return [self._row(value) if f.type.base == "piece" else value for f, value in pairs]

    def _row(self, piece: int) -> int:
        thread = self.thread
        if piece == NONE or not (self.step.look or is_visible(thread, piece, thread.asked)):
            return NONE
        kind = self._machine.program.tables[thread.layout.piece_table[piece]]
        return thread.faces[piece] % len(kind.ids)

    def subject(self, index: int) -> int:
        """The value of one of the prompt's subjects."""
        machine, thread = self._machine, self.thread
        value: int = machine.questions[thread.pc].subjects[index](thread, thread.frame)
        return value
