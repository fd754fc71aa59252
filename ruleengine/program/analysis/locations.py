"""A points-to analysis for zones: which zones an expression may name, or its pieces may lie in."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias

from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.values import NONE

Zones: TypeAlias = frozenset[int]
"""Positions in `Program.zones`, so all the players' hands count as one."""

NOWHERE: Zones = frozenset()
EVENT_KINDS = ("event", "move_event")


class Locations:
    """A piece in a local is followed through the moves that its own routine makes.

    A piece in a variable, or from the list of all pieces, may be in any zone of its kind.
    """

    def __init__(self, flow: ValueFlow) -> None:
        self._flow, self._program = flow, flow.program
        self._zones: FixedPoint[Use, Zones] = FixedPoint(self._equation, NOWHERE)

    def of(self, use: Use) -> Zones:
        """For a zone, a piece, or a list of either."""
        return self._zones[use]

    def holding(self, table: int) -> Zones:
        """Every zone for that kind of piece."""
        return frozenset(n for n, z in enumerate(self._program.zones) if z.type.table == table)

    @cached_property
    def hidden(self) -> Zones:
        return frozenset(n for n, z in enumerate(self._program.zones) if z.seen_by != "everyone")

    @cached_property
    def with_triggers(self) -> Zones:
        """The zones in which some piece's trigger is live."""
        return self._union(
            Use(number, at, part.source)
            for number, routine in enumerate(self._program.routines)
            if routine.kind in EVENT_KINDS
            for at, step in enumerate(routine.code)
            for part in step.find(ex.Fold)
            if isinstance(part.source, ex.Const)
            if part.source.type.base == "zone"
        )

    def _union(self, uses: Iterable[Use]) -> Zones:
        return NOWHERE.union(*(self._zones[use] for use in uses))

    def _families(self, addresses: Iterable[ex.Expr]) -> Zones:
        zones = self._program.zones
        return frozenset(zones.index(f) for a in addresses if (f := family_at(zones, a)))

    def _equation(self, use: Use) -> Zones:
        match node := use.node:
            case ex.Const(value) if value in (NONE, ()):
                return NOWHERE
            case ex.Const() | ex.Load() | ex.Lookup() if node.type.base == "piece":
                return self.holding(node.type.table)
            case ex.Const(tuple() as slots):
                return self._families(map(ex.Const, slots))
            case ex.Const() | ex.Address():
                return self._families([node])
            case ex.Contents(part) | ex.Top(part) | ex.Where(part):
                return self._zones[use.part(part)]
            case ex.Arithmetic():  # A trigger's own piece, unpacked from the trigger's number.
                return self.with_triggers
            case ex.Local() if node.type.base == "piece" and self._is_followed(use, node.slot):
                before = self._flow.graph(use.routine).before(use.at)
                return NOWHERE.union(*(self._after(use.routine, at, node) for at in before))
            case ex.Lookup():
                return self.holding(node.type.table)
        return self._union(self._flow.inputs(use))

    def _is_followed(self, use: Use, slot: int) -> bool:
        graph = self._flow.graph(use.routine)
        is_field = isinstance(graph.code[use.at], ins.Ask) and use.at in graph.writers(slot)
        return bool(graph.writers(slot)) and not is_field

    def _after(self, routine: int, at: int, local: ex.Local) -> Zones:
        """Where the local's pieces may be once the instruction has run."""
        code = self._program.routines[routine].code
        if at == ENTRY or local.slot in written_slots(code[at]):
            is_set = at != ENTRY or local.slot < self._program.routines[routine].parameters
            return self._union(self._flow.assigned(routine, at, local.slot) if is_set else ())
        use = Use(routine, at, local)
        earlier, move = self._zones[use], move_made(self._program, code[at])
        if move is None:
            return earlier
        target = self._zones[use.part(move.zone)]
        if ex.is_local(unwrapped(move.piece), local.slot):
            return target
        return earlier | target if earlier & self._zones[use.part(move.piece)] else earlier
