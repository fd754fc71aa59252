"""Keys under which an exact walk merges the positions that play on alike."""

from __future__ import annotations

from collections.abc import Hashable

from ruleengine.engine.lowlevel import Frame, Machine, Position
from ruleengine.program.analysis.relevance import live_locals, variables_that_matter
from ruleengine.program.ir.values import NONE


class Transpositions:
    """Leaves out of a key the names that will not be read again, and what is only for show."""

    def __init__(self, machine: Machine) -> None:
        self._machine, program = machine, machine.program.unoptimised or machine.program
        matter, only_tested = variables_that_matter(program)
        families = [(n, family.slots) for n, family in enumerate(program.variables)]
        self._tested = [slot for n, slots in families if n in only_tested for slot in slots]
        self._unread = [s for n, slots in families if n not in matter | only_tested for s in slots]
        self._live: dict[int, list[frozenset[int]]] = {}

    def key(self, position: Position) -> Hashable:
        plain = position.clone()
        for thread in plain.with_forks():
            for slot in self._unread:
                thread.values[slot] = 0
            for slot in self._tested:
                thread.values[slot] = thread.values[slot] == NONE
            if thread.outcome is None:
                for pc, frame, _ in (*thread.stack, (thread.pc, thread.frame, None)):
                    self._clear_dead(pc, frame)
        return plain.future_key()

    def _clear_dead(self, pc: int, frame: Frame) -> None:
        machine = self._machine
        routine = machine.routine_at[pc]
        if routine not in self._live:
            self._live[routine] = live_locals(machine.program.routines[routine])
        live = self._live[routine][pc - machine.entries[routine]]
        frame[:-1] = [value if slot in live else 0 for slot, value in enumerate(frame[:-1])]
