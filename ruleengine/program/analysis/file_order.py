"""Which lists of pieces are in the order of the file, as `cards` and its filters are."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, TypeAlias

from ruleengine.program.analysis.control_flow import ENTRY
from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.analysis.value_flow import Use, ValueFlow, filtered, unwrapped
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins

Order: TypeAlias = frozenset[Literal["file", "joined", "own"] | int]
"""The ways in which a list may have come by its order. An empty list has none.

`file`: it is all the pieces of a kind, or a filter of them. `joined`: such a list and another were
put end to end. `own`: any other way, which is the designer's own. A number: it is, or holds, that
parameter of the routine, which `bound` replaces once the call is known.
"""

NO_ORDER: Order = frozenset()
FILE: Order = frozenset({"file"})
JOINED: Order = frozenset({"joined"})
OWN: Order = frozenset({"own"})


def parameters_in(order: Order) -> set[int]:
    return {way if way >= 0 else ~way for way in order if isinstance(way, int)}


def bound(order: Order, arguments: dict[int, Order]) -> Order:
    """The order with the arguments' in place of the parameters."""
    return NO_ORDER.union(
        *(
            frozenset({way}) if isinstance(way, str)
            else arguments[way] if way >= 0
            else _joined(arguments[~way])
            for way in order
        )
    )  # fmt: skip


def _joined(order: Order) -> Order:
    """What one part gives to a longer list. Parameter `n` becomes `~n`, to be joined when bound."""
    parts = NO_ORDER.union(~slot for slot in parameters_in(order))
    return parts | (JOINED if order & (FILE | JOINED) else order & OWN)


def _converts(node: ex.Fold) -> bool:
    """Whether it turns pieces into their ids or back, as happens where a list mixes the two."""
    match unwrapped(node.body):
        case ex.Face(item) | ex.Fold("first", ex.Const(), _, ex.Compare("==", ex.Face(), item)):
            return ex.is_local(unwrapped(item), node.slot)
    return False


class FileOrder:
    """Follows a list through names, variables, arguments and results."""

    def __init__(self, flow: ValueFlow) -> None:
        self._flow, self._program = flow, flow.program
        self._orders: FixedPoint[tuple[Use, bool], Order] = FixedPoint(self._equation, NO_ORDER)

    def of(self, use: Use) -> Order:
        return self._orders[use, False]

    def _union(self, uses: Iterable[Use], for_any_caller: bool = False) -> Order:
        return NO_ORDER.union(*(self._orders[use, for_any_caller] for use in uses))

    def _equation(self, key: tuple[Use, bool]) -> Order:
        use, for_any_caller = key
        if for_any_caller:
            order = self.of(use)
            given = {n: self._flow.arguments(use.routine, n) for n in parameters_in(order)}
            return bound(order, {n: self._union(uses, True) for n, uses in given.items()})
        node = use.node
        if isinstance(node, ex.Const) and isinstance(node.value, tuple):
            if not node.value:
                return NO_ORDER
            is_pieces = node.type.base == "piece"
            whole = tuple(self._program.tables[node.type.table].pieces) if is_pieces else ()
            return FILE if node.value == whole else OWN
        if self._program.format == 1:
            return self._in_format_1(use)
        match node:
            case ex.Fold() if part := filtered(node):
                return self.of(use.part(part))
            case ex.Fold("list") if _converts(node):
                return self.of(use.part(node.source))
            case ex.Fold("flat"):
                return _joined(self.of(use.part(node.body)))
            case ex.Concat():
                return _joined(self._union(self._flow.inputs(use)))
            case ex.Call():
                return self._result(use, node)
            case ex.Load():
                return self._union(self._flow.inputs(use), for_any_caller=True)
            case ex.Local() if writers := self._flow.graph(use.routine).reaching(use.at, node.slot):
                return NO_ORDER.union(*(self._defined(use, at, node.slot) for at in writers))
            case ex.Local() | ex.Let() | ex.Either():
                return self._union(self._flow.inputs(use))
            case ex.MakeList(()):
                return NO_ORDER
        return OWN

    def _defined(self, use: Use, writer: int, slot: int) -> Order:
        if writer == ENTRY:
            return frozenset({slot})
        step = self._program.routines[use.routine].code[writer]
        if isinstance(step, ins.Invoke):
            return self._result(Use(use.routine, writer, use.node), step)
        return self._union(self._flow.assigned(use.routine, writer, slot))

    def _result(self, use: Use, call: ex.Call | ins.Invoke) -> Order:
        order = self._union(self._flow.results(call.routine))
        return bound(order, {n: self.of(use.part(call.arguments[n])) for n in parameters_in(order)})

    def _in_format_1(self, use: Use) -> Order:
        """Only plain filters, pure results, and earlier names of the moving routine count."""
        parts: list[Use] = []
        routine = self._program.routines[use.routine]
        match node := use.node:
            case ex.Fold("list") if ex.is_local(node.body, node.slot):
                parts = [use.part(node.source)]
            case ex.Let() | ex.Call():
                parts = list(self._flow.inputs(use))
            case ex.Local() if not routine.is_pure:
                sets = (step for step in routine.code[: use.at] if isinstance(step, ins.SetLocal))
                parts = [use.part(step.value) for step in sets if step.slot == node.slot]
        return self._union(parts)
