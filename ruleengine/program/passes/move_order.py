"""Decides the order in which the pieces of a list are picked up, and removes every `Pickup`.

All see where each moved piece comes from, so moving a list that is in the order of the file would
tell where each hidden card was. If the kind has a hidden zone, such a list is picked up zone by
zone, bottom first. Any other list keeps its order. A routine that moves a list it was given is
specialised: it gets a copy for each sort of list that its callers pass.
"""

from __future__ import annotations

from typing import TypeAlias

from msgspec.structs import replace

from ruleengine.diagnostics import Place
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.file_order import (
    FILE,
    JOINED,
    OWN,
    FileOrder,
    Order,
    bound,
    parameters_in,
)
from ruleengine.program.analysis.value_flow import Use, ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NUMBER, Type
from ruleengine.program.ir.visitor import Transformer

_Version: TypeAlias = tuple[int, tuple[tuple[int, Order], ...]]
"""A routine, and the order of each parameter that it moves."""


def order_moves(program: Program) -> Program:
    return _Orderer(program).run()


class _Orderer(Transformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._flow = ValueFlow(program)
        self._orders = FileOrder(self._flow)
        self._hidden = {zone.type.table for zone in program.zones if zone.seen_by != "everyone"}
        self._moved: FixedPoint[int, frozenset[int]] = FixedPoint(self._find_moved, frozenset())
        self._arguments: dict[int, Order] = {}
        self._versions: list[_Version | None] = [None] * len(program.routines)
        self._numbers: dict[_Version, int] = {}
        self._pending: list[int] = []

    def run(self) -> Program:
        routines = dict(enumerate(self.program.routines))
        takes_lists = {n for n, routine in routines.items() if self._takes_hidden_lists(routine)}
        movers = {n for n in takes_lists if self._moved[n]}
        roots = [
            number
            for number, routine in routines.items()
            if number not in movers and any(_is_affected(step, movers) for step in routine.code)
        ]
        # Callers come first, so that a routine with one sort of caller keeps its own number.
        for number in (*roots, *sorted(movers)):
            if self._versions[number] is None:
                self._number_of((number, tuple((slot, OWN) for slot in self._slots(number))))
            while self._pending:
                new = self._pending.pop()
                version = self._versions[new]
                assert version is not None
                self._arguments = dict(version[1])
                routines[new] = self.rewrite_routine(version[0])
        return replace(self.program, routines=tuple(routines[n] for n in range(len(routines))))

    def is_affected(self, step: ins.Instruction) -> bool:
        return type(step) in (ins.Invoke, ins.SetLocal)

    def visit_invoke(self, step: ins.Invoke) -> ins.Invoke:
        given = tuple(
            (slot, self._order(step.arguments[slot])) for slot in self._slots(step.routine)
        )
        return replace(step, routine=self._number_of((step.routine, given))) if given else step

    def visit_set_local(self, step: ins.SetLocal) -> ins.SetLocal:
        if not isinstance(step.value, ex.Pickup):
            return step
        pieces, type_ = step.value.pieces, self.routine.locals[step.slot].item
        is_hidden = type_.table in self._hidden
        return replace(step, value=self._picked(pieces, type_, step.place) if is_hidden else pieces)

    def _picked(self, pieces: ex.Expr, type_: Type, place: Place) -> ex.Expr:
        order = self._order(pieces)
        if order == OWN:
            return pieces
        if "own" in order and (choice := _as_choice(pieces)):
            arms = (self._picked(arm, type_, place) for arm in (choice.then, choice.otherwise))
            return ex.Either(choice.condition, *arms)
        if order != FILE | OWN:
            return self._by_zone(pieces, type_, place)
        # Only play can tell which it is: one in the file's order has its pieces' numbers rising.
        items, each = self.fresh_local(type_.listed), self.fresh_local(type_)
        rising = ex.Fold("sort", items, each.slot, None, replace(each, type=NUMBER), place)
        by_zone = self._by_zone(items, type_, place)
        return ex.Let(
            items.slot, pieces, ex.Either(ex.Compare("==", items, rising), by_zone, items)
        )

    def _by_zone(self, pieces: ex.Expr, type_: Type, place: Place) -> ex.Expr:
        piece = self.fresh_local(type_)
        zone = ex.Where(piece, type_.table)
        for key in (ex.Position(piece, ex.Contents(zone, type_.table)), zone):
            pieces = ex.Fold("sort", pieces, piece.slot, None, key, place)
        return pieces

    def _order(self, pieces: ex.Expr) -> Order:
        """One of `OWN`, `FILE`, `FILE | OWN` and `JOINED`, with or without `OWN`."""
        found = self._orders.of(Use(self.routine_number, self.position, pieces))
        order = bound(found, self._arguments)
        return (order - FILE if order & JOINED else order) or OWN

    def _number_of(self, version: _Version) -> int:
        if version not in self._numbers:
            number = version[0]
            if self._versions[number] is not None:
                number = len(self._versions)
                self._versions.append(None)
            self._numbers[version], self._versions[number] = number, version
            self._pending.append(number)
        return self._numbers[version]

    def _slots(self, routine: int) -> list[int]:
        takes_lists = self._takes_hidden_lists(self.program.routines[routine])
        return sorted(self._moved[routine]) if takes_lists else []

    def _takes_hidden_lists(self, routine: ins.Routine) -> bool:
        return any(self._is_hidden_list(type_) for type_ in routine.locals[: routine.parameters])

    def _is_hidden_list(self, type_: Type) -> bool:
        return type_.is_list and type_.base in ("piece", "row") and type_.table in self._hidden

    def _find_moved(self, number: int) -> frozenset[int]:
        """The parameters whose order decides a move, in the routine or in one that it calls."""
        lists, routine = [], self.program.routines[number]
        for at, step in enumerate(routine.code):
            if isinstance(step, ins.SetLocal) and isinstance(step.value, ex.Pickup):
                if self._is_hidden_list(routine.locals[step.slot]):
                    lists.append(Use(number, at, step.value.pieces))
            elif isinstance(step, ins.Invoke):
                lists += [Use(number, at, step.arguments[n]) for n in self._slots(step.routine)]
        return frozenset(slot for use in lists for slot in parameters_in(self._orders.of(use)))


def _as_choice(pieces: ex.Expr) -> ex.Either | None:
    """The list as `a if test else b`, with any filter or conversion moved into both arms."""
    if isinstance(pieces, ex.Fold) and pieces.op == "list" and (inner := _as_choice(pieces.source)):
        arms = (replace(pieces, source=arm) for arm in (inner.then, inner.otherwise))
        return ex.Either(inner.condition, *arms)
    return pieces if isinstance(pieces, ex.Either) else None


def _is_affected(step: ins.Instruction, movers: set[int]) -> bool:
    if type(step) is ins.SetLocal:
        return type(step.value) is ex.Pickup
    return type(step) is ins.Invoke and step.routine in movers
