"""How long each list can get."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from math import inf
from typing import TypeAlias

from ruleengine.program.analysis.dataflow import FixedPoint
from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.limits import LIST_LENGTH

_Key: TypeAlias = tuple[str, int, int]
"""A local, a routine's result or a variable."""
_FALLBACK = 256
_RISES_BEFORE_FALLBACK = 8


def longest(program: Program, node: ex.Expr, of: Callable[[ex.Expr], float]) -> float:
    """The most items in the list that an expression builds, given `of` for its operands.

    Infinite for a name, a call or a range, whose lengths the caller must bound in its own way.
    """
    match node:
        case ex.Const(tuple() as items) | ex.MakeList(items):
            return len(items)
        case ex.Lookup():
            rows = program.arrays[node.array]
            return max((len(row) for row in rows if isinstance(row, tuple)), default=0)
        case ex.Contents():
            return len(program.tables[node.table].pieces)
        case ex.Either():
            return max(of(node.then), of(node.otherwise))
        case ex.Let():
            return of(node.body)
        case ex.Concat():
            return of(node.left) + of(node.right)
        case ex.Kernel("ranks" | "rest"):
            return of(node.lists[0])
        case ex.Kernel("fingerprint"):
            return 2
        case ex.Kernel("groups" | "split"):
            return 2 * of(node.lists[0])
        case ex.Kernel("trail"):
            return 1
        case ex.Search():
            return node.size * (2 if node.op == "groups" else 1)
        case ex.Fold("flat"):
            outer, inner = of(node.source), of(node.body)
            return outer * inner if outer and inner else 0
        case ex.Fold():
            return of(node.source)
    return inf


class Capacities:
    """The room that generated C gives each list: a least fixed point, widened to a fallback.

    The C checks every write, so a figure that is too low only costs a rebuild with more `room`.
    No figure depends on an option's value, since one build serves them all.
    """

    def __init__(self, program: Program, room: int = 1) -> None:
        self.program = program
        sizes = [max(len(table.ids), len(table.pieces)) for table in program.tables]
        self.fallback = min(LIST_LENGTH, max([_FALLBACK, *sizes]) * room)
        self._rises: Counter[_Key] = Counter()
        self._lengths: FixedPoint[_Key, int] = FixedPoint(self._equation, 0)
        self._inflows: defaultdict[_Key, list[tuple[int, ex.Expr]]] = defaultdict(list)
        for number in range(len(program.routines)):
            for key, value in self._flows(number):
                if value.type.is_list:
                    self._inflows[key].append((number, value))

    def local(self, routine: int, slot: int) -> int:
        return self._length(("local", routine, slot))

    def result(self, routine: int) -> int:
        return self._length(("result", routine, 0))

    def variable(self, variable: int) -> int:
        return self._length(("variable", variable, 0))

    def of(self, routine: int, node: ex.Expr) -> int:
        """For a list in that routine."""
        match node:
            case ex.Local():
                return self.local(routine, node.slot)
            case ex.Load():
                return self.variable(node.variable)
            case ex.Call():
                return self.result(node.routine)
            case ex.Range(ex.Const(int() as low), high):
                if (highest := self._highest(routine, high)) is not None:
                    return min(LIST_LENGTH, max(0, highest - low + 1))
        length = longest(self.program, node, lambda part: self.of(routine, part))
        may_grow = isinstance(node, ex.Concat) or (isinstance(node, ex.Fold) and node.op == "flat")
        return int(min(self.fallback, length) if may_grow or length == inf else length)

    def proven(self, routine: int, node: ex.Expr) -> float:
        """As `of`, but infinite where that is a guess that nothing has checked."""
        match node:
            case ex.Range(ex.Const(), high) if self._highest(routine, high) is not None:
                lists = [part.items for part in ex.walk(high) if isinstance(part, ex.Length)]
                is_sure = all(self.proven(routine, items) < inf for items in lists)
                return self.of(routine, node) if is_sure else inf
            case ex.Local() | ex.Load() | ex.Call():
                length = self.of(routine, node)
                return length if length < self.fallback else inf
        return longest(self.program, node, lambda part: self.proven(routine, part))

    def _length(self, key: _Key) -> int:
        return self._lengths[key] if key in self._inflows else 0

    def _equation(self, key: _Key) -> int:
        known = self._lengths.so_far(key)
        length = max(self.of(routine, value) for routine, value in self._inflows[key])
        if length <= known:
            return known
        self._rises[key] += 1
        if self._rises[key] <= _RISES_BEFORE_FALLBACK:
            return length
        return known if known >= self.fallback else max(length, self.fallback)

    def _highest(self, routine: int, node: ex.Expr) -> int | None:
        match node:
            case ex.Const(int() as value):
                return value
            case ex.Length():
                return self.of(routine, node.items)
            case ex.Arithmetic("+", left, ex.Const(int() as step)):
                highest = self._highest(routine, left)
                return None if highest is None else highest + step
        return None

    def _flows(self, number: int) -> Iterator[tuple[_Key, ex.Expr]]:
        """Each place in the routine where a value is handed on, and what it is handed to."""
        routine = self.program.routines[number]
        for step in routine.code:
            match step:
                case ins.SetLocal():
                    yield ("local", number, step.slot), step.value
                case ins.Store():
                    yield ("variable", step.variable, 0), step.value
                case ins.Return() if step.value is not None:
                    yield ("result", number, 0), step.value
                case ins.Invoke() if step.result is not None:
                    result = ex.Call(step.routine, (), step.place, routine.locals[step.result])
                    yield ("local", number, step.result), result
            for part in (step, *step.expressions):
                if isinstance(part, ex.Call | ins.Invoke):
                    yield from (
                        (("local", part.routine, n), a) for n, a in enumerate(part.arguments)
                    )
                elif isinstance(part, ex.Let):
                    yield ("local", number, part.slot), part.value
