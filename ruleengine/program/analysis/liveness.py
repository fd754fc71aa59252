"""Liveness of a piece's identity: whether later code may care which copy a local holds.

Reading only what is printed on the piece, testing it for `none`, or narrating it does not count.
"""

from __future__ import annotations

from collections.abc import Iterable

from ruleengine.program.analysis.call_graph import CallSite
from ruleengine.program.analysis.control_flow import written_slots
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.value_flow import ValueFlow, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.nodes import Node
from ruleengine.program.ir.values import NONE


class IdentityLiveness:
    """A backward analysis, which follows a local into the routines that it is passed to."""

    def __init__(self, flow: ValueFlow) -> None:
        self._flow = flow
        self._reads: dict[tuple[int, int], set[int]] = {}
        self._live: FixedPoint[tuple[int, int, int], bool] = FixedPoint(self._equation, False)

    def is_live(self, routine: int, at: int, slot: int) -> bool:
        """Just before the instruction at that position."""
        return self._live[routine, at, slot]

    def is_used(self, nodes: Iterable[Node | None], slot: int) -> bool:
        """Whether any of these expressions or instructions cares which copy the local holds."""
        pending = [node for node in nodes if node is not None]
        while pending:
            match node := pending.pop():
                case ex.Local() if node.slot == slot:
                    return True
                case ex.Face(part) | ex.Length(part) if _is(part, slot):
                    pass
                case ex.Compare(_, part, ex.Const(value)) if value == NONE and _is(part, slot):
                    pass
                case ex.Fold("sum" | "count" | "any" | "all", part) if _is(part, slot):
                    inner = (node.condition, node.body)
                    if self.is_used(inner, node.slot) or self.is_used(inner, slot):
                        return True
                case ex.Call() | ins.Invoke():
                    for parameter, argument in enumerate(node.arguments):
                        if not _is(argument, slot):
                            pending.append(argument)
                        elif self._live[node.routine, 0, parameter]:
                            return True
                case ins.Say():
                    pending += (part for part in ex.operands(node) if not _is(part, slot))
                case ins.Ask():
                    told = node.prompt.arguments if node.prompt else ()
                    pending += (node.player, *node.branches, *(a for a in told if not _is(a, slot)))
                case ins.Next() if node.items == slot:
                    return True
                case _:
                    pending += ex.operands(node)
        return False

    def _equation(self, key: tuple[int, int, int]) -> bool:
        routine, at, slot = key
        graph = self._flow.graph(routine)
        if at == graph.exit:
            return False
        step = graph.code[at]
        is_read = slot in self._read(routine, at)
        is_written = slot in written_slots(step)
        if is_read and isinstance(step, ins.Return) and step.value and _is(step.value, slot):
            return any(map(self._needs_result, self._flow.calls.callers(routine)))
        if is_read and isinstance(step, ins.SetLocal) and _is(step.value, slot):
            if self._live[routine, at + 1, step.slot]:
                return True
        elif (
            is_read
            and not (is_written and isinstance(step, ins.Ask))
            and self.is_used([step], slot)
        ):
            return True
        return not is_written and any(self._live[routine, n, slot] for n in graph.successors[at])

    def _read(self, routine: int, at: int) -> set[int]:
        if (routine, at) not in self._reads:
            step = self._flow.program.routines[routine].code[at]
            slots = {part.slot for part in step.find(ex.Local)}
            self._reads[routine, at] = {step.items} if isinstance(step, ins.Next) else slots
        return self._reads[routine, at]

    def _needs_result(self, site: CallSite) -> bool:
        if isinstance(site.call, ex.Call):
            return True
        slot = site.call.result
        return slot is not None and self._live[site.routine, site.at + 1, slot]


def _is(node: ex.Expr, slot: int) -> bool:
    return ex.is_local(unwrapped(node), slot)
