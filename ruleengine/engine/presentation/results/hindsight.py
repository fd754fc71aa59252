"""Works out values in a finished game from only what one reader knows.

Unlike `censoring`, this lets a rule read a card that was revealed where it lies, and handle
hidden cards that it does not look at. Rules tell pieces apart only by their faces and fields, so
a value that is found without reading a secret one is the same in every game that the reader
cannot tell from this one.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ruleengine.engine.faults import Fault
from ruleengine.engine.operations.table import settled
from ruleengine.engine.presentation.censoring import hides_value
from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.guards import Guarded, Unseen
from ruleengine.engine.state.observations import sight
from ruleengine.engine.state.position import Frame, Position
from ruleengine.program import limits
from ruleengine.program.ir.expressions import Expr
from ruleengine.program.ir.model import Family


class Hindsight:
    """`viewers` is a mask of seats. `is_open` judges the variables that views leave out."""

    def __init__(self, position: Position, viewers: int, is_open: Callable[[Family], bool]) -> None:
        assert position.knowledge is not None
        self._real, self._knowledge = position, position.knowledge
        self._viewers, self._is_open = viewers, is_open
        self._hosts = {s: p for p, slots in position.layout.piece_slots.items() for s in slots}
        twin: Any = settled(position)
        twin.faces = Guarded(twin.faces, self._hides_piece)
        twin.where = Guarded(twin.where, self._hides_piece)
        twin.values = Guarded(twin.values, self._hides_slot)
        self.position: Position = twin
        """Reading a secret of it raises `Unseen`."""

    def value(self, machine: Machine, expression: Expr, frame: Frame) -> Any:
        """None if it rests on a secret, or if it cannot be worked out."""
        self.position.work, self.position.depth = limits.WORK_BETWEEN_ANSWERS, 0
        try:
            return machine.closure(expression)(self.position, frame)
        except (Unseen, Fault):
            return None

    def _all_of(self, seats: int) -> bool:
        return seats & self._viewers == self._viewers

    def _hides_piece(self, piece: int) -> bool:
        """In a hand, to know one card is not to know which it is. To know them all is enough."""
        if self._all_of(sight(self._real, piece).viewers):
            return False
        beside = self._real.zones[self._real.where[piece]]
        return not all(self._all_of(self._knowledge.knowers(other)) for other in beside)

    def _hides_slot(self, slot: int) -> bool:
        real, host = self._real, self._hosts.get(slot)
        if host is not None and not self._all_of(real.layout.zone_viewers[real.where[host]]):
            return True  # Showing a card shows only its face.
        return hides_value(real, slot, self._viewers, self._is_open, self._hides_piece)
