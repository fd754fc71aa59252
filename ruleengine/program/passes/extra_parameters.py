"""Hands values down a chain of calls as extra parameters, as lambda lifting does.

Parameters are part of a frame, so recursion, `together`, clones and samples need nothing more.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import Type
from ruleengine.program.ir.visitor import N, Transformer

_SLOT_FIELDS: dict[type[Node], tuple[str, ...]] = {
    **dict.fromkeys((ex.Local, ex.Let, ex.Fold, ex.Search), ("slot",)),
    **dict.fromkeys((ins.SetLocal, ins.Roll, ins.Fork, ins.Field), ("slot",)),
    ins.Next: ("items", "cursor", "slot"),
    ins.Invoke: ("result",),
}


class PassedList(NamedTuple):
    """A list that starts empty, and that some calls make longer for as long as they last."""

    type: Type
    added: dict[tuple[int, int], ex.Expr]
    """By routine and position: the list that the `Invoke` there appends."""
    receivers: dict[int, int | None]
    """The routines that get it, each with the local by which it reads the list, if it does."""


def pass_down(program: Program, lists: Sequence[PassedList]) -> Program:
    """Gives each receiver a parameter for the list, and each call of one an argument."""
    return _Extender(program, lists).run() if lists else program


def renumbered(node: N, new: Mapping[int, int]) -> N:
    """The node with new numbers for the locals that it names itself."""
    slots = ((name, getattr(node, name)) for name in _SLOT_FIELDS.get(type(node), ()))
    moved = {name: new[slot] for name, slot in slots if slot in new}
    return replace(node, **moved) if moved else node


class _Extender(Transformer):
    def __init__(self, program: Program, lists: Sequence[PassedList]) -> None:
        super().__init__(program)
        self._lists = lists
        self._receivers = {number for each in lists for number in each.receivers}
        self._own: dict[int, ex.Local] = {}
        self._slots: Mapping[int, int] = {}

    def rewrite_routine(self, number: int) -> ins.Routine:
        routine = self.program.routines[number]
        called = (step.routine for step in routine.code if isinstance(step, ins.Invoke))
        if self._receivers.isdisjoint((number, *called)):
            return routine
        types, self._own = list(routine.locals), {}
        for index, each in enumerate(self._lists):
            if number in each.receivers:
                if (slot := each.receivers[number]) is None:
                    slot = len(types)
                    types.append(each.type)
                self._own[index] = ex.Local(slot, each.type)
        extra = [local.slot for local in self._own.values()]
        order = list(dict.fromkeys((*range(routine.parameters), *extra, *range(len(types)))))
        self._slots = {old: new for new, old in enumerate(order) if old != new}
        return replace(
            super().rewrite_routine(number),
            locals=tuple(types[old] for old in order),
            local_refs=tuple(map(routine.local_ref, order)),
            parameters=routine.parameters + len(extra),
            extra_parameters=len(extra),
        )

    def visit_invoke(self, step: ins.Invoke) -> ins.Invoke:
        lists = (n for n, each in enumerate(self._lists) if step.routine in each.receivers)
        extra = tuple(self._argument(index, step) for index in lists)
        return self.generic_visit(replace(step, arguments=step.arguments + extra))

    def generic_visit(self, node: N) -> N:
        """Also renumbers the locals, since parameters must come first."""
        return renumbered(super().generic_visit(node), self._slots)

    def _argument(self, index: int, step: ins.Invoke) -> ex.Expr:
        passed = self._lists[index]
        own, added = self._own.get(index), passed.added.get((self.routine_number, self.position))
        if own and added:
            return ex.Concat(own, added, step.place)
        return own or added or ex.Const((), passed.type)
