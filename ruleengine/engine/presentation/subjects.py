"""What a running phase is about: the number that it was called with, as in `fight(3)`."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from ruleengine.engine.runtime.machine import Machine
from ruleengine.engine.state.position import Position
from ruleengine.program.analysis.secrets import Secrets
from ruleengine.program.analysis.value_flow import Use
from ruleengine.program.ir import expressions as ex

_is_open: WeakKeyDictionary[Machine, dict[int, bool]] = WeakKeyDictionary()
"""By program counter: whether everyone can know the first argument there."""


def subjects(machine: Machine, position: Position) -> dict[str, int]:
    """By phase, for those that a `during` hint names. A number that may be secret is left out."""
    program = machine.program
    wanted = {hint.during for hint in program.hints.zones.values() if hint.during}
    if not wanted or position.outcome is not None:
        return {}
    found, known = {}, _is_open.setdefault(machine, {})
    calls = [(pc - 1, frame) for pc, frame, _ in position.stack] + [(position.pc, position.frame)]
    for pc, frame in calls:
        index = machine.routine_at[pc]
        routine = program.routines[index]
        if not (routine.is_phase and routine.name in wanted and routine.parameters):
            continue
        if pc not in known:
            use = Use(index, pc - machine.entries[index], ex.Local(0, routine.locals[0]))
            known[pc] = routine.locals[0].base == "number" and not Secrets(program).is_secret(use)
        if known[pc]:
            found[routine.name] = frame[0]
    return found
