"""Which steps may run with the program's option values, and so which endings and questions.

It errs towards "may run": a step is ruled out only if no game can reach it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ruleengine.program.analysis.dataflow import FixedPoint, reachable
from ruleengine.program.analysis.intervals import ANY, Interval, Intervals, Scope
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program

_TRUE, _FALSE, _EITHER = Interval(1, 1), Interval(0, 0), Interval(0, 1)


@dataclass(frozen=True)
class LiveCode:
    endings: frozenset[str]
    questions: frozenset[str]


def live_code(program: Program, any_options: bool = False) -> LiveCode:
    """Drops the steps that cannot run, until none is left: each drop can narrow a variable.

    With `any_options`, it keeps those that other option values might let run.
    """
    program = program.unoptimised or program
    before = None
    while (live := _Walk(program, any_options).live_steps()) != before:
        before = live
        routines = (_only(r, live.get(n, set())) for n, r in enumerate(program.routines))
        program = replace(program, routines=tuple(routines))
    steps = [step for routine in program.routines for step in routine.code]
    return LiveCode(
        frozenset(program.endings[step.ending] for step in steps if isinstance(step, ins.End)),
        frozenset(step.id for step in steps if isinstance(step, ins.Ask)),
    )


def _only(routine: ins.Routine, kept: set[int]) -> ins.Routine:
    """The routine with a jump to itself in place of each other step."""
    code = (s if at in kept else ins.Jump(s.origin, at) for at, s in enumerate(routine.code))
    return replace(routine, code=tuple(code))


def _compared(op: str, a: Interval, b: Interval) -> Interval:
    if op in (">", ">="):
        return _compared(op.replace(">", "<"), b, a)
    if op == "<":
        return _TRUE if a.high < b.low else _FALSE if a.low >= b.high else _EITHER
    if op == "<=":
        return _negated(_compared("<", b, a))
    if op == "!=":
        return _negated(_compared("==", a, b))
    if a.high < b.low or b.high < a.low:
        return _FALSE
    return _TRUE if a.low == a.high == b.low == b.high else _EITHER


def _negated(truth: Interval) -> Interval:
    return {_TRUE: _FALSE, _FALSE: _TRUE}.get(truth, _EITHER)


def _is_bounded(node: ex.Expr) -> bool:
    """Whether its interval tells all that it can be. An interval leaves out `none`."""
    return not node.type.optional and not node.type.is_list


def _written_out(items: ex.Expr) -> Sequence[ex.Expr]:
    """The items of a list that is written out, and otherwise none."""
    if isinstance(items, ex.Const) and isinstance(items.value, tuple):
        return [ex.Const(value, items.type.item) for value in items.value]
    return items.items if isinstance(items, ex.MakeList) else ()


class _Conditions(Intervals):
    """Intervals that also decide conditions. The plain ones must not: they number the actions."""

    any_options = False

    def _bounds(self, node: ex.Expr, scope: Scope, of: Callable[..., Interval]) -> Interval:
        match node:
            case ex.Option() if self.any_options:
                return ANY
            case ex.Compare() if _is_bounded(node.left) and _is_bounded(node.right):
                left, right = of(node.left), of(node.right)
                if not left.is_empty and not right.is_empty:
                    return _compared(node.op, left, right)
            case ex.Position() if listed := _written_out(node.items):
                tests = {self.truth(ex.Compare("==", node.item, item), scope) for item in listed}
                return _FALSE if tests == {_FALSE} else Interval(_TRUE in tests, len(listed))
            case ex.Not():
                return _negated(self.truth(node.value, scope))
            case ex.Logic():
                sides = {self.truth(node.left, scope), self.truth(node.right, scope)}
                deciding = _FALSE if node.op == "and" else _TRUE
                return deciding if deciding in sides else _EITHER if len(sides) > 1 else sides.pop()
            case ex.Either() if (truth := self.truth(node.condition, scope)) != _EITHER:
                return of(node.then if truth == _TRUE else node.otherwise)
        return super()._bounds(node, scope, of)

    def truth(self, condition: ex.Expr | None, scope: Scope) -> Interval:
        if condition is None:
            return _TRUE
        found = self.of(condition, scope) if _is_bounded(condition) else _EITHER
        return found if found in (_TRUE, _FALSE) else _EITHER

    def has_items(self, items: ex.Expr, scope: Scope) -> bool:
        """Whether the list is sure not to be empty."""
        if isinstance(items, ex.Range):
            return self.truth(ex.Compare("<=", items.low, items.high), scope) == _TRUE
        return bool(_written_out(items))


class _Walk:
    """Follows the jumps that may be taken. A call leads on only if its routine may return."""

    def __init__(self, program: Program, any_options: bool) -> None:
        self._program, self._flow = program, ValueFlow(program)
        self._conditions = _Conditions(program, self._flow)
        self._conditions.any_options = any_options
        self._reached = FixedPoint[int, frozenset[int]](self._from_entry, frozenset())

    def live_steps(self) -> dict[int, set[int]]:
        def callees(routine: int) -> Iterator[int]:
            calls = self._program.routines[routine].calls
            return (call.routine for at, call in calls if at in self._reached[routine])

        routines = reachable((self._program.setup, self._program.main), callees)
        return {routine: set(self._reached[routine]) for routine in routines}

    def _from_entry(self, routine: int) -> frozenset[int]:
        """The positions that may be reached, with the routine's exit if it may return."""
        edges = reachable([(-1, 0)], lambda e: ((e[1], to) for to in self._onward(routine, *e)))
        return frozenset(at for _, at in edges)

    def _onward(self, routine: int, before: int, at: int) -> Iterable[int]:
        graph, scope, truth = self._flow.graph(routine), Scope(routine), self._conditions.truth
        last = graph.code[before] if before >= 0 else None
        if isinstance(last, ins.SetLocal):
            # A loop's counter was set just now, so its first turn can be told from the others.
            scope = scope.binding(last.slot, self._conditions.of(last.value, scope))
        match step := graph.code[at] if at < graph.exit else None:
            case ins.JumpUnless() if (known := truth(step.condition, scope)) != _EITHER:
                return [at + 1 if known == _TRUE else step.target]
            case ins.Ask():
                return [b.target for b in step.branches if truth(b.condition, scope) != _FALSE]
            case ins.Invoke() if not step.waits_for_join:
                if self._flow.graph(step.routine).exit not in self._reached[step.routine]:
                    return []
            case ins.Next() if len(writers := graph.writers(step.items)) == 1:
                source = graph.code[writers[0]]
                if isinstance(source, ins.SetLocal):
                    if self._conditions.of(source.value, scope).length == 0:
                        return [step.target]
                    is_first_turn = scope.bound.get(step.cursor) == Interval(0, 0)
                    if is_first_turn and self._conditions.has_items(source.value, scope):
                        return [at + 1]
        return graph.successors[at]
