"""Liveness of a piece's identity: whether later code may care which copy a name holds.

Reading only what is printed on the piece, testing it for `none`, or narrating it does not count.
Copying it to a local, a variable, a parameter or a result counts if that is live in turn.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Literal, TypeAlias

from ruleengine.program.analysis.call_graph import calls_in
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import family_at
from ruleengine.program.ir.values import NONE

Holder: TypeAlias = tuple[type[ex.Local | ex.Load | ex.Call], int]
"""A local, a variable or a routine's result: the class that reads it, and its number."""
_Query: TypeAlias = tuple[Literal["local", "variable", "on_return", "result"], int, int, int]
"""What is asked, of which routine, at which position, and for which local or variable."""

_CLEAR, _CARRIED, _USED = range(3)
"""An expression ignores the identity, or has it in its own value, or depends on it."""
_LIVE, _RETURNS = 1, 2
"""Bits of an answer. `_RETURNS`: the routine may return with the variable unchanged."""

_FACE_ONLY = frozenset((ex.Face, ex.Length))
_HANDING_ON = frozenset((ex.Need, ex.Either, ex.MakeList, ex.Concat, ex.Item))
_NOT_RULES = ("claim", "strategy", "scenario")


class IdentityLiveness:
    """Searches forwards from a point, through calls, for a use that comes before any new value.

    `barred` are zones in which the piece will never be, so that looking for it there is no use.
    """

    def __init__(self, flow: ValueFlow, barred: Collection[int] = ()) -> None:
        self._barred = [flow.program.zones[zone] for zone in barred]
        self._flow, self._routines = flow, flow.program.routines
        self._facts: FixedPoint[_Query, int] = FixedPoint(self._equation, 0)

    def is_live(self, routine: int, at: int, slot: int) -> bool:
        """For a local, just before the instruction at that position."""
        return bool(self._facts["local", routine, at, slot])

    def is_variable_live(self, routine: int, at: int, variable: int) -> bool:
        """Likewise for a variable, which any caller may go on to read. Only the rules count."""
        found = self._facts["variable", routine, at, variable]
        if found == _RETURNS:
            found = self._facts["on_return", routine, 0, variable]
        return bool(found & _LIVE)

    def is_used(self, nodes: Iterable[ex.Expr | None], holder: Holder) -> bool:
        """Whether any of these expressions, or what they call, cares which copy is held."""
        kind, number = holder
        for node in filter(None, nodes):
            calls = calls_in(node) if kind is ex.Load else ()
            if self._reach(node, (holder,)) or self._may_read(calls, number):
                return True
        return False

    def _equation(self, query: _Query) -> int:
        what, routine, at, number = query
        if what == "local":
            return self._search_for_local(routine, at, number)
        if what == "variable":
            return self._search_for_variable(routine, at, number)
        callers = self._flow.calls.callers(routine)
        sites = [site for site in callers if self._routines[site.routine].kind not in _NOT_RULES]
        if what == "on_return":
            return any(self.is_variable_live(site.routine, site.at + 1, number) for site in sites)
        return any(
            self._uses(caller, n, (ex.Call, routine))
            if isinstance(call, ex.Call)
            else call.result is not None and self.is_live(caller, n + 1, call.result)
            for caller, n, call in sites
        )

    def _search_for_local(self, routine: int, start: int, slot: int) -> int:
        graph = self._flow.graph(routine)
        readers, writers = graph.readers(slot), graph.writers(slot)
        for at in graph.up_to(start, writers) if readers else ():
            # A question that sets the local reads only the new value.
            is_read = at in readers and not (at in writers and type(graph.code[at]) is ins.Ask)
            if is_read and self._uses(routine, at, (ex.Local, slot)):
                return _LIVE
        return 0

    def _search_for_variable(self, routine: int, start: int, variable: int) -> int:
        graph = self._flow.graph(routine)
        found, seen = [start], {start}
        for at in found:
            if at == graph.exit:
                continue
            step = graph.code[at]
            if self._reads_variable(routine, at, variable):
                return _LIVE | _RETURNS
            if self._may_keep(step, variable):
                found += [n for n in graph.successors[at] if n not in seen]
                seen.update(graph.successors[at])
        return _RETURNS if graph.exit in seen else 0

    def _reads_variable(self, routine: int, at: int, variable: int) -> bool:
        step = self._routines[routine].code[at]
        if isinstance(step, ins.Say | ins.Assert):
            return False
        if self._may_read(self._put_off if type(step) is ins.Join else calls_in(step), variable):
            return True
        is_loaded = any(load.variable == variable for load in step.find(ex.Load))
        return is_loaded and self._uses(routine, at, (ex.Load, variable))

    def _may_read(self, calls: Iterable[ins.Invoke | ex.Call], variable: int) -> bool:
        return any(self._facts["variable", call.routine, 0, variable] & _LIVE for call in calls)

    def _may_keep(self, step: ins.Instruction, variable: int) -> bool:
        """Whether the variable may have its old value after the step."""
        if type(step) is ins.Invoke and not step.waits_for_join:
            return bool(self._facts["variable", step.routine, 0, variable] & _RETURNS)
        is_stored = type(step) is ins.Store and step.variable == variable
        return not is_stored or len(self._flow.program.variables[variable].slots) > 1

    @cached_property
    def _put_off(self) -> list[ins.Invoke]:
        """The calls that a `Join` may make."""
        calls = (call for routine in self._routines for _, call in routine.calls)
        return [call for call in calls if type(call) is ins.Invoke and call.waits_for_join]

    def _uses(self, routine: int, at: int, holder: Holder) -> bool:
        """Whether the instruction uses the identity, or copies it to where it is live."""
        held = (holder,)
        match step := self._routines[routine].code[at]:
            case ins.Invoke():
                return self._passes(step, held)
            case ins.SetLocal() if self._reach(step.value, held) == _CARRIED:
                return self.is_live(routine, at + 1, step.slot)
            case ins.Store() if self._reach(step.value, held) == _CARRIED:
                is_address = bool(self._reach(step.address, held))
                return is_address or self.is_variable_live(routine, at + 1, step.variable)
            case ins.Return() if step.value and self._reach(step.value, held) == _CARRIED:
                return bool(self._facts["result", routine, 0, 0])
            case ins.Next():
                return self.is_live(routine, at + 1, step.slot)
            case ins.Say():
                return any(self._reach(part, held) == _USED for part in ex.operands(step))
            case ins.Ask():
                told = step.prompt.arguments if step.prompt else ()
                asked = [step.player, *(part for b in step.branches for part in ex.operands(b))]
                is_told = any(self._reach(part, held) == _USED for part in told)
                return is_told or any(self._reach(part, held) for part in asked)
        return any(self._reach(part, held) for part in ex.operands(step))

    def _passes(self, call: ins.Invoke | ex.Call, held: tuple[Holder, ...]) -> bool:
        for slot, argument in enumerate(call.arguments):
            reach = self._reach(argument, held)
            if reach == _USED or (reach and self.is_live(call.routine, 0, slot)):
                return True
        return False

    def _reach(self, node: ex.Expr, held: tuple[Holder, ...]) -> int:
        """How far the identity gets in the expression: `_CLEAR`, `_CARRIED` or `_USED`."""
        if type(node) is ex.Local:
            return _CARRIED if (ex.Local, node.slot) in held else _CLEAR
        if not node.CHILDREN:
            return _CLEAR
        if type(node) is ex.Call:
            own = _CARRIED if (ex.Call, node.routine) in held else _CLEAR
            return _USED if self._passes(node, held) else own
        if type(node) is ex.Let:
            value = self._reach(node.value, held)
            inner = (*held, (ex.Local, node.slot)) if value else held
            return _USED if value == _USED else self._reach(node.body, inner)
        if type(node) is ex.Fold:
            return self._reach_in_fold(node, held)
        reach = max([self._reach(part, held) for part in ex.operands(node)], default=_CLEAR)
        if reach == _CARRIED and (type(node) in _FACE_ONLY or _tests_for_none(node)):
            return _CLEAR
        if reach == _CARRIED and type(node) is ex.Position and self._is_barred(node.items):
            return _CLEAR
        if reach:
            return reach if type(node) in _HANDING_ON else _USED
        return _CARRIED if type(node) is ex.Load and (ex.Load, node.variable) in held else _CLEAR

    def _is_barred(self, items: ex.Expr) -> bool:
        return isinstance(items, ex.Contents) and family_at(self._barred, items.zone) is not None

    def _reach_in_fold(self, node: ex.Fold, held: tuple[Holder, ...]) -> int:
        source = self._reach(node.source, held)
        inner = (*held, (ex.Local, node.slot)) if source else held
        if source == _USED or (node.condition and self._reach(node.condition, inner)):
            return _USED
        body = self._reach(node.body, inner)
        if node.op in ("list", "flat", "first"):
            return body
        if node.op == "count":
            return _USED if body == _USED else _CLEAR
        return _USED if body else source if node.op in ("sort", "least", "most") else _CLEAR


def _tests_for_none(node: ex.Expr) -> bool:
    return type(node) is ex.Compare and type(node.right) is ex.Const and node.right.value == NONE
