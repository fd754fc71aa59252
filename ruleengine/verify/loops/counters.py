"""The numbers in a position, which a loop may change, and which of them are worth having."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from operator import itemgetter
from typing import Any

from ruleengine.engine.lowlevel import Fault, Machine, Position
from ruleengine.program.analysis.dataflow import reachable
from ruleengine.program.analysis.effects import Effects
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Family
from ruleengine.program.ir.nodes import Node


def is_counter(family: Family) -> bool:
    return bool(family.name) and family.type.base == "number" and not family.type.is_list


class Counters:
    def __init__(self, machine: Machine) -> None:
        self._machine, self._program = machine, machine.program
        families = machine.layout.slot_family
        self.slots = [slot for slot, family in enumerate(families) if is_counter(family)]
        self.numbers = _getter(self.slots)
        """Takes a position's values, and gives those in `slots`."""
        self.other_slots = [
            slot
            for slot, family in enumerate(families)
            if family.name and family.type.base != "number" and not family.type.is_list
        ]
        self.others = _getter(self.other_slots)
        """Likewise for `other_slots`. Lists are in neither, since one may be a growing log."""

    def standings(self, position: Position) -> tuple[int, ...]:
        """How each player stands, where more is better. Empty if the game does not say."""
        program, read = self._program, self._machine.read
        with suppress(Fault):
            if program.lead is not None:
                return tuple(read(position.clone(), program.lead))
            if program.score is not None:
                seats = range(program.players)
                return tuple(read(position.clone(), program.score, seat) for seat in seats)
        return ()

    @cached_property
    def valuable(self) -> frozenset[int]:
        """The slots of the counters that are scored or spent, or that a player has and a rule
        reads, and of those that go into them. Metrics and counts of turns are not among them.
        """
        program, effects = self._program, Effects(self._program)

        def read_by(*nodes: Node | None) -> set[int]:
            readers = (reader for node in nodes if node for reader in effects.readers(node))
            return {reader.variable for reader in readers if isinstance(reader, ex.Load)}

        found: set[int] = set()
        sources: dict[int, set[int]] = {}
        owned = {n for n, family in enumerate(program.variables) if family.owned}
        for routine in (program.score, program.lead):
            found |= effects.of_routine(routine).variables_read if routine is not None else set()
        for _, _, step in effects.of_routine(program.main).sites:
            match step:
                case ins.End():
                    found |= read_by(step.winners, step.scores, step.payoffs)
                case ins.Store():
                    sources.setdefault(step.variable, set()).update(read_by(step.value))
                    found |= {step.variable} if _lowers(step) else set()
                case ins.Ask():
                    found |= read_by(*step.branches) & owned
                case ins.JumpUnless():
                    found |= read_by(step.condition) & owned
        families = (program.variables[n] for n in reachable(found, lambda n: sources.get(n, ())))
        return frozenset(
            slot
            for family in families
            if is_counter(family) and family.name not in program.metrics
            for slot in family.slots
        )


def _lowers(step: ins.Store) -> bool:
    """Whether it subtracts from its own variable."""
    return any(
        part.op == "-" and isinstance(part.left, ex.Load) and part.left.variable == step.variable
        for part in step.find(ex.Arithmetic)
    )


def _getter(slots: Sequence[int]) -> Callable[[list[Any]], tuple[int, ...]]:
    if len(slots) > 1:
        return itemgetter(*slots)
    return lambda values: tuple(values[slot] for slot in slots)
