"""Replaces what reads no state, and only a few small values, with a table of its results."""

from __future__ import annotations

from contextlib import suppress
from math import prod

from ruleengine.program.analysis.cases import Bound, Frame, OutOfFuel, Sweep
from ruleengine.program.analysis.spans import Span
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, Value
from ruleengine.program.passes.scoped import ScopedTransformer, free_locals, table_index

_LARGEST_TABLE = 5_000
_ENTRIES_IN_ALL = 40_000
_FUEL = 150_000
_COST_OF_A_KEY = 3
_COST_OF_A_LOOP = 20
_STATE = (ex.Load, ex.Face, ex.Where, ex.Contents, ex.Top, ex.Option)


def tabulate_expressions(program: Program) -> Program:
    return _Tabulator(program).run()


class _Tabulator(ScopedTransformer):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._fuel, self._room = _FUEL, _ENTRIES_IN_ALL
        self._costs: dict[int, tuple[int | None, ex.Expr]] = {}

    def is_affected(self, step: ins.Instruction) -> bool:
        return self.is_hot(step)

    def _cost(self, node: ex.Expr) -> int | None:
        """Roughly how long it takes, or `None` if it reads the state."""
        if id(node) not in self._costs:
            self._costs[id(node)] = None, node  # Stands in where a routine calls itself.
            parts: list[ex.Expr | None] = [*ex.operands(node)]
            if isinstance(node, ex.Call):
                parts.append(self.program.routines[node.routine].formula)
            costs = [None if part is None else self._cost(part) for part in parts]
            if None not in costs and not isinstance(node, _STATE):
                is_step = bool(parts) and not isinstance(node, ex.Let | ex.Need | ex.Address)
                own = _COST_OF_A_LOOP if isinstance(node, ex.Fold) else is_step
                self._costs[id(node)] = own + sum(filter(None, costs)), node
        return self._costs[id(node)][0]

    def _tabulated(self, node: ex.Expr) -> ex.Expr:
        cost = self._cost(node)
        if cost is not None and cost > _COST_OF_A_KEY:
            keys = list(free_locals(node).values())
            if cost > _COST_OF_A_KEY * len(keys) and not any(key.type.is_list for key in keys):
                with suppress(OutOfFuel):
                    if (found := self._lookup(node, keys)) is not None:
                        return found
        return self.generic_visit(node)

    visit_let = visit_either = visit_arithmetic = visit_compare = visit_logic = _tabulated
    visit_fold = visit_call = visit_item = visit_lookup = visit_not = _tabulated

    def _lookup(self, node: ex.Expr, keys: list[ex.Local]) -> ex.Expr | None:
        spans = [self._domain(key) for key in keys]
        if not 0 < prod(span.size for span in spans) <= min(_LARGEST_TABLE, self._room):
            return None
        if (values := self._values(node, keys, spans)) is None:
            return None
        type_ = node.type if any(map(_has_none, values)) else node.type.sure
        if not keys:
            return ex.Const(values[0], type_)
        self._room -= sum(len(value) if isinstance(value, tuple) else 1 for value in values)
        index = table_index(list(zip(keys, spans, strict=True)))
        return ex.Lookup(self.constant_array(values), index, type_)

    def _domain(self, key: ex.Local) -> Span:
        """C may work out both sides of an `and`, trusting types. So only a number's is narrowed."""
        span, declared = self.span(key), self.type_of(key)
        if declared.base == "number":
            return span
        whole = self.spans.of_type(declared)._replace(optional=span.optional)
        return whole if whole.low <= span.low and span.high <= whole.high else Span()

    def _values(
        self, node: ex.Expr, keys: list[ex.Local], spans: list[Span]
    ) -> tuple[Value, ...] | None:
        """Its value for each choice of the keys, unless it may fault for one."""
        sweep = Sweep(self.spans, [span.values for span in spans], self._fuel // 2)
        given = {key.slot: Bound(axis) for key, axis in zip(keys, sweep.axes, strict=True)}
        try:
            cases = sweep.of(node, Frame(self.scope, given), sweep.everywhere)
        finally:
            self._fuel -= self._fuel // 2 - sweep.fuel
        if sweep.doubtful or None in cases or sum(map(int.bit_count, cases.values())) != sweep.size:
            return None
        return tuple(sweep.table(cases))


def _has_none(value: Value) -> bool:
    return NONE in value if isinstance(value, tuple) else value == NONE
