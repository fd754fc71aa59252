"""How long each list can get. The C checks every write, so a low figure only costs a rebuild."""

from __future__ import annotations

from collections import Counter
from typing import TypeAlias

from ruleengine.program.ir import expressions as ex
from ruleengine.program.ir import instructions as ins
from ruleengine.program.ir.model import Program
from ruleengine.program.limits import LIST_LENGTH

_Key: TypeAlias = tuple[str, int, int]
_FALLBACK = 256
_RISES_BEFORE_FALLBACK = 8


class Capacities:
    """The least fixed point over locals, results and variables, or else a fallback."""

    def __init__(self, program: Program, room: int = 1) -> None:
        self.program = program
        sizes = [max(len(table.ids), len(table.pieces)) for table in program.tables]
        self.fallback = min(LIST_LENGTH, max([_FALLBACK, *sizes]) * room)
        self._known: Counter[_Key] = Counter()
        self._rises: Counter[_Key] = Counter()
        flows = [flow for number in range(len(program.routines)) for flow in self._flows(number)]
        while sum(self._raise(key, self.of(routine, value)) for key, routine, value in flows):
            pass

    def local(self, routine: int, slot: int) -> int:
        return self._known["local", routine, slot]

    def result(self, routine: int) -> int:
        return self._known["result", routine, 0]

    def variable(self, variable: int) -> int:
        return self._known["variable", variable, 0]

    def of(self, routine: int, node: ex.Expr | int) -> int:
        """For a list in that routine. A number stands for the result of the routine it names."""
        match node:
            case int():
                return self.result(node)
            case ex.Const(tuple() as items) | ex.MakeList(items):
                return len(items)
            case ex.Local():
                return self.local(routine, node.slot)
            case ex.Load():
                return self.variable(node.variable)
            case ex.Call():
                return self.result(node.routine)
            case ex.Lookup():
                rows = self.program.arrays[node.array]
                return max((len(row) for row in rows if isinstance(row, tuple)), default=0)
            case ex.Contents():
                return len(self.program.tables[node.table].pieces)
            case ex.Either():
                return max(self.of(routine, node.then), self.of(routine, node.otherwise))
            case ex.Let():
                return self.of(routine, node.body)
            case ex.Concat():
                return min(
                    self.fallback, self.of(routine, node.left) + self.of(routine, node.right)
                )
            case ex.Range(ex.Const(int() as low), high):
                highest = self._highest(routine, high)
                return (
                    self.fallback
                    if highest is None
                    else min(LIST_LENGTH, max(0, highest - low + 1))
                )
            case ex.Fold("flat"):
                return min(
                    self.fallback, self.of(routine, node.source) * self.of(routine, node.body)
                )
            case ex.Fold():
                return self.of(routine, node.source)
        return self.fallback

    def is_list(self, routine: int, node: ex.Expr) -> bool:
        program = self.program
        match node:
            case ex.Const():
                return isinstance(node.value, tuple)
            case ex.Local():
                return program.routines[routine].locals[node.slot].is_list
            case ex.Load():
                return program.variables[node.variable].type.is_list
            case ex.Lookup():
                return any(isinstance(row, tuple) for row in program.arrays[node.array])
            case ex.Call():
                returns = program.routines[node.routine].returns
                return returns is not None and returns.is_list
            case ex.Either():
                return self.is_list(routine, node.then)
            case ex.Let():
                return self.is_list(routine, node.body)
            case ex.Fold():
                return node.op in ("list", "flat", "sort")
        return isinstance(node, ex.Contents | ex.MakeList | ex.Range | ex.Concat)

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

    def _flows(self, number: int) -> list[tuple[_Key, int, ex.Expr | int]]:
        """Each place in the routine where a list is handed on, and what it is handed to."""
        flows: list[tuple[_Key, ex.Expr | int]] = []
        for step in self.program.routines[number].code:
            match step:
                case ins.SetLocal():
                    flows.append((("local", number, step.slot), step.value))
                case ins.Store():
                    flows.append((("variable", step.variable, 0), step.value))
                case ins.Return() if step.value is not None:
                    flows.append((("result", number, 0), step.value))
                case ins.Invoke() if step.result is not None:
                    flows.append((("local", number, step.result), step.routine))
            for call in (step, *ex.walk(step)):
                if isinstance(call, ex.Call | ins.Invoke):
                    flows += [(("local", call.routine, n), a) for n, a in enumerate(call.arguments)]
                elif isinstance(call, ex.Let):
                    flows.append((("local", number, call.slot), call.value))
        return [(k, number, v) for k, v in flows if isinstance(v, int) or self.is_list(number, v)]

    def _raise(self, key: _Key, length: int) -> bool:
        if length <= self._known[key]:
            return False
        self._rises[key] += 1
        keeps_growing = self._rises[key] > _RISES_BEFORE_FALLBACK
        if keeps_growing and self._known[key] >= self.fallback:
            return False
        self._known[key] = max(length, self.fallback) if keeps_growing else length
        return True
