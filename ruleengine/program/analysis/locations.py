"""A points-to analysis for zones: which zones an expression may name, or its pieces may lie in."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TypeAlias, cast

from ruleengine.program.analysis.control_flow import ENTRY, written_slots
from ruleengine.program.analysis.dataflow import FixedPoint, reachable
from ruleengine.program.analysis.value_flow import Use, ValueFlow, move_made, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at, names_a_player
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
        self._moves_in: dict[int, dict[int, ins.Move]] = {}

    def of(self, use: Use) -> Zones:
        """For a zone, a piece, or a list of either."""
        return self._zones[use]

    def holding(self, table: int) -> Zones:
        """Every zone for that kind of piece."""
        return frozenset(n for n, z in enumerate(self._program.zones) if z.type.table == table)

    def onward(self, zones: Zones) -> Zones:
        """These zones, and all that a piece in one of them may ever be moved to."""
        routes = self._routes
        return frozenset(
            reachable(zones, lambda n: (z for start, end in routes if n in start for z in end))
        )

    @cached_property
    def _routes(self) -> set[tuple[Zones, Zones]]:
        """From where and to where each move goes. One that an event only passes on adds nothing."""
        routines = self._program.routines
        events = [n for n, routine in enumerate(routines) if routine.kind == "move_event"]
        own = self._flow.calls.closure(events, lambda n: routines[n].kind != "trigger")
        return {
            (self.of(Use(number, at, move.piece)), self.of(Use(number, at, move.zone)))
            for number in set(range(len(routines))).difference(own)
            for at, move in self._moves(number).items()
        }

    @cached_property
    def hidden(self) -> Zones:
        return frozenset(n for n, z in enumerate(self._program.zones) if z.seen_by != "everyone")

    @cached_property
    def with_triggers(self) -> Zones:
        """The zones in which some piece's trigger is live."""
        return self._families(
            ex.Const(slot)
            for routine in self._program.routines
            if routine.kind in EVENT_KINDS
            for step in routine.code
            for fold in step.find(ex.Fold)
            if isinstance(fold.source, ex.Const) and fold.source.type.base == "zone"
            for slot in cast("tuple[int, ...]", fold.source.value)
        )

    def _union(self, uses: Iterable[Use]) -> Zones:
        return NOWHERE.union(*[self._zones[use] for use in uses])

    def _families(self, addresses: Iterable[ex.Expr]) -> Zones:
        zones = self._program.zones
        named = {id(family_at(zones, address)) for address in addresses}
        return frozenset(n for n, family in enumerate(zones) if id(family) in named)

    def _equation(self, use: Use) -> Zones:
        match node := use.node:
            case ex.Local() if node.type.base == "piece" and self._is_followed(use, node.slot):
                graph = self._flow.graph(use.routine)
                stops = {ENTRY, *graph.writers(node.slot), *self._moves(use.routine)}
                last = stops.intersection(graph.back_to(use.at, stops))
                return NOWHERE.union(*[self._after(use.routine, at, node) for at in last])
            case ex.Local():
                pass
            case ex.Const(value) if value in (NONE, (), (NONE,)):
                return NOWHERE
            case ex.Lookup() if names_a_player(self._program, node):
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
            case ex.Lookup():
                return self.holding(node.type.table)
        return self._union(self._flow.inputs(use))

    def _is_followed(self, use: Use, slot: int) -> bool:
        graph = self._flow.graph(use.routine)
        is_field = isinstance(graph.code[use.at], ins.Ask) and use.at in graph.writers(slot)
        return bool(graph.writers(slot)) and not is_field

    def _moves(self, routine: int) -> dict[int, ins.Move]:
        """The moves that the routine makes, by position."""
        if routine not in self._moves_in:
            steps = enumerate(self._program.routines[routine].code)
            self._moves_in[routine] = {
                at: move for at, step in steps if (move := move_made(self._program, step))
            }
        return self._moves_in[routine]

    def _after(self, routine: int, at: int, local: ex.Local) -> Zones:
        """Where the local's pieces may be after an instruction that sets it, or makes a move."""
        code = self._program.routines[routine].code
        if at == ENTRY or local.slot in written_slots(code[at]):
            is_set = at != ENTRY or local.slot < self._program.routines[routine].parameters
            return self._union(self._flow.assigned(routine, at, local.slot) if is_set else ())
        use = Use(routine, at, local)
        move = self._moves(routine)[at]
        target = self._zones[use.part(move.zone)]
        if ex.is_local(unwrapped(move.piece), local.slot):
            return target
        earlier = self._zones[use]
        return earlier | target if earlier & self._zones[use.part(move.piece)] else earlier
