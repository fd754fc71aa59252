"""Bounds on numbers, worked out from the rules without playing.

A local or a variable is bounded by all that is ever put in it. One that feeds on itself, such as
a running total, has only the bounds that a `min`, a `max` or a `%` gives it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from math import inf
from typing import NamedTuple

from ruleengine.program.analysis.list_lengths import longest
from ruleengine.program.analysis.value_flow import ValueFlow
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.ir.values import NONE, Value


class Interval(NamedTuple):
    """Holds a number, or every item of a list of at most `length` items. `NONE` is left out."""

    low: float
    high: float
    length: float = 0

    @property
    def is_empty(self) -> bool:
        return self.low > self.high


ANY = Interval(-inf, inf, inf)
NOTHING = Interval(inf, -inf)
_BUILDERS = (ex.Contents, ex.MakeList, ex.Concat, ex.Fold, ex.Search)
"""Expressions that make a new list, whose length `longest` gives."""
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}


class Scope(NamedTuple):
    routine: int
    arguments: tuple[Interval, ...] | None = None
    """With `None`, those of every call."""
    bound: Mapping[int, Interval] = {}

    def binding(self, slot: int, interval: Interval) -> Scope:
        return self._replace(bound={**self.bound, slot: interval})


def union(intervals: Iterable[Interval]) -> Interval:
    lows, highs, lengths = zip(NOTHING, *intervals, strict=True)
    return Interval(min(lows), max(highs), max(lengths))


def _constant(value: Value) -> Interval:
    if isinstance(value, tuple):
        return union(map(_constant, value))._replace(length=len(value))
    return NOTHING if value == NONE else Interval(value, value)


def _times(left: float, right: float) -> float:
    return left * right if left and right else 0


def arithmetic(op: str, a: Interval, b: Interval) -> Interval:
    if a.is_empty or b.is_empty:
        return NOTHING
    match op:
        case "+":
            return Interval(a.low + b.low, a.high + b.high)
        case "-":
            return Interval(a.low - b.high, a.high - b.low)
        case "*":
            corners = [_times(x, y) for x in a[:2] for y in b[:2]]
        case "min":
            return Interval(min(a.low, b.low), min(a.high, b.high))
        case "max":
            return Interval(max(a.low, b.low), max(a.high, b.high))
        case "%":
            return Interval(min(b.low + 1, 0), max(b.high - 1, 0))
        case _:
            divisors = [y for y in (b.low, b.high, -1, 1) if y and b.low <= y <= b.high]
            corners = [x * y if abs(x) == inf else x // y for x in a[:2] for y in divisors]
    return union(Interval(corner, corner) for corner in corners)


class Intervals:
    """An abstract interpretation over intervals. Action ids are numbered by these bounds."""

    def __init__(self, program: Program, flow: ValueFlow | None = None) -> None:
        self.program, self._flow = program, flow or ValueFlow(program)
        self._known: dict[Hashable, Interval] = {}
        self._running: set[int] = set()

    def fields(self, branch: ins.Branch, scope: Scope) -> list[Interval]:
        found = []
        for field in branch.fields:
            offered = Interval(*field.bounds) if field.bounds else self.of(field.source, scope)
            found.append(offered._replace(length=0))
            scope = scope.binding(field.slot, found[-1])
        return [
            offered if field.bounds else self._narrowed(offered, field.slot, branch.where, scope)
            for field, offered in zip(branch.fields, found, strict=True)
        ]

    def of(self, node: ex.Expr, scope: Scope) -> Interval:
        """Holds every value that the expression can have in that scope."""
        lengths: dict[int, float] = {}

        def of(part: ex.Expr, inner: Scope = scope) -> Interval:
            found = self.of(part, inner)
            lengths[id(part)] = found.length
            return found

        found = self._bounds(node, scope, of)
        if isinstance(node, _BUILDERS) and node.type.is_list:
            return found._replace(length=longest(self.program, node, lambda p: lengths[id(p)]))
        return found

    def _bounds(self, node: ex.Expr, scope: Scope, of: Callable[..., Interval]) -> Interval:
        match node:
            case ex.Const():
                return _constant(node.value)
            case ex.Option():
                return _constant(self.program.option_values[node.index])
            case ex.Local():
                return self._local(node.slot, scope)
            case ex.Load():
                stores = self._flow.stores(node.variable)
                values = (self.of(store.value, Scope(routine)) for routine, _, store in stores)
                redraw = self.program.variables[node.variable].redraw
                redrawn = _constant(
                    (redraw[0], redraw[-1]) if type(redraw) is range else (*redraw,)
                )
                guesses = redrawn._replace(length=0)
                return self._once(node.variable, lambda: union((guesses, *values)))
            case ex.Lookup():
                return union(map(_constant, self.program.arrays[node.array]))
            case ex.Length() | ex.Position():
                return Interval(0, of(node.items).length)
            case ex.Need():
                return of(node.value)
            case ex.Item():
                return of(node.items)._replace(length=0)
            case ex.Arithmetic():
                return arithmetic(node.op, of(node.left), of(node.right))
            case ex.Compare() | ex.Logic() | ex.Not():
                return Interval(0, 1)
            case ex.Either():
                return union((of(node.then), of(node.otherwise)))
            case ex.MakeList():
                return union(map(of, node.items))
            case ex.Range():
                low, high = of(node.low).low, of(node.high).high
                return NOTHING if low > high else Interval(low, high, high - low + 1)
            case ex.Concat():
                return union((of(node.left), of(node.right)))
            case ex.Let():
                return self.of(node.body, scope.binding(node.slot, of(node.value)))
            case ex.Fold():
                return self._fold(node, scope, of)
            case ex.Search("distance"):
                return Interval(0, inf if node.has_costs else node.size - 1)
            case ex.Search():
                return Interval(0, 1 if node.op == "joined" else node.size - 1)
            case ex.Kernel("trail"):
                return Interval(0, inf, 1)
            case ex.Call():
                return self._result(node.routine, tuple(map(of, node.arguments)))
        return ANY

    def _once(self, key: Hashable, work: Callable[[], Interval]) -> Interval:
        if key not in self._known:
            self._known[key] = ANY  # Stands in wherever the value depends on itself.
            self._known[key] = work()
        return self._known[key]

    def _fold(self, node: ex.Fold, scope: Scope, of: Callable[..., Interval]) -> Interval:
        source = of(node.source)
        item = source._replace(length=0)
        item = self._narrowed(item, node.slot, node.condition, scope.binding(node.slot, item))
        body, most = of(node.body, scope.binding(node.slot, item)), source.length
        match node.op:
            case "sort" | "least" | "most":
                return item
            case "count":
                return Interval(0, most)
            case "sum":
                return Interval(_times(most, min(body.low, 0)), _times(most, max(body.high, 0)))
            case "any" | "all":
                return Interval(0, 1)
        return body

    def _narrowed(self, item: Interval, slot: int, test: ex.Expr | None, scope: Scope) -> Interval:
        """What the local in `slot` can be where the test holds."""
        if isinstance(test, ex.Logic):
            left = self._narrowed(item, slot, test.left, scope)
            if test.op == "and":
                return self._narrowed(left, slot, test.right, scope)
            return union((left, self._narrowed(item, slot, test.right, scope)))
        if not isinstance(test, ex.Compare) or not any(
            ex.is_local(side, slot) for side in (test.left, test.right)
        ):
            return item
        is_left = ex.is_local(test.left, slot)
        op = test.op if is_left else MIRRORED[test.op]
        limit = self.of(test.right if is_left else test.left, scope)
        return Interval(
            max(item.low, limit.low + (op == ">")) if op in (">", ">=", "==") else item.low,
            min(item.high, limit.high - (op == "<")) if op in ("<", "<=", "==") else item.high,
        )

    def _result(self, routine: int, arguments: tuple[Interval, ...]) -> Interval:
        if routine in self._running:
            return ANY
        self._running.add(routine)
        scope, code = Scope(routine, arguments), self.program.routines[routine].code
        results = (self.of(s.value, scope) for s in code if isinstance(s, ins.Return) and s.value)
        found = self._once((routine, arguments), lambda: union(results))
        self._running.remove(routine)
        return found

    def _local(self, slot: int, scope: Scope) -> Interval:
        if slot in scope.bound:
            return scope.bound[slot]
        outer = scope._replace(bound={})
        return self._once((*outer[:2], slot), lambda: union(self._written(slot, outer)))

    def _written(self, slot: int, scope: Scope) -> Iterable[Interval]:
        routine = self.program.routines[scope.routine]
        if slot < routine.parameters:
            if scope.arguments is not None:
                yield scope.arguments[slot]
            else:
                for use in self._flow.arguments(scope.routine, slot):
                    yield self.of(use.node, Scope(use.routine))
        for step in routine.code:
            match step:
                case ins.SetLocal() if step.slot == slot:
                    yield self.of(step.value, scope)
                case ins.Next() if step.slot == slot:
                    yield self._local(step.items, scope)._replace(length=0)
                case ins.Next() if step.cursor == slot:
                    yield Interval(0, self._local(step.items, scope).length)
                case ins.Roll() if step.slot == slot:
                    yield self.of(step.outcomes, scope)._replace(length=0)
                case ins.Fork() if step.slot == slot:
                    yield Interval(0, self.program.players - 1)
                case ins.Invoke() if step.result == slot:
                    yield self._result(
                        step.routine, tuple(self.of(part, scope) for part in step.arguments)
                    )
                case ins.Ask():
                    for branch in step.branches:
                        slots = [field.slot for field in branch.fields]
                        if slot in slots:
                            yield self.fields(branch, scope)[slots.index(slot)]
